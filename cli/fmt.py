"""`blotbook fmt`"""

from pathlib import Path

import click

from blotbook.analysis.referee import replay
from blotbook.analysis.rules.rulings import counted
from blotbook.analysis.transcribe import as_blot
from blotbook.cli.files import CLEAN, FAILED, FAULTY, emit, write_atomically
from blotbook.cli.options import paths_argument
from blotbook.cli.render.diagnostics import headline
from blotbook.cli.render.diffs import render_diff
from blotbook.cli.render.text import printable
from blotbook.notation.diagnostics import Diagnostic, UnreadableError
from blotbook.notation.reading import NotARecordError, decode
from blotbook.notation.records import Format, Unreadable
from blotbook.notation.sources import Source, find_sources
from blotbook.notation.writer import write_blot


def _tidied(source: Source) -> tuple[bytes, str, list[Diagnostic]]:
    """A file's bytes, its tidy text, and the lines that could not be read and were kept."""
    data, texts, unreadable = [], [], []
    for part in source.parts():
        matches = list(part.matches())
        if matches[0].format is not Format.BLOT:
            raise NotARecordError("this is not a .blot file: use `blotbook convert`")
        statements = (statement for match in matches for statement in match.statements())
        unreadable += [s.diagnostic for s in statements if isinstance(s, Unreadable)]
        data.append(part.data)
        texts.append(write_blot(as_blot(replay(match, repair=False)) for match in matches))
    return b"".join(data), "\n".join(texts), unreadable


@click.command()
@paths_argument
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if a file is untidy.")
@click.option("--diff", is_flag=True, help="Like --check, but show what would change.")
@click.pass_context
def fmt(ctx: click.Context, paths: tuple[str, ...], check: bool, diff: bool) -> None:
    """Tidy .blot files in place. With - as the PATH, tidy standard input to standard output.

    A line that cannot be read is kept as it is, and reported.
    """
    tidy = changed = 0
    outcome = CLEAN
    for path in paths:
        for source in find_sources(path):
            try:
                if source.archived:
                    raise NotARecordError("a file inside an archive cannot be rewritten")
                old, new, unreadable = _tidied(source)
            except UnreadableError as error:
                if not (isinstance(error, NotARecordError) and Path(path).is_dir()):
                    click.echo(headline(source.name, error.diagnostic), err=True)
                    outcome = FAILED
                continue
            for diagnostic in unreadable:
                click.echo(headline(source.name, diagnostic), err=True)
                outcome = max(outcome, FAULTY)
            differs = old != new.encode()
            changed, tidy = changed + differs, tidy + (not differs)
            if diff and differs:
                click.echo(render_diff(source.name, decode(old), new))
            elif check and differs:
                click.echo(f"{printable(source.name)} would be tidied")
            elif not (check or diff) and source.name == "-":
                emit(new, None)
            elif not (check or diff) and differs:
                write_atomically(source.name, new)
    verb = "would be tidied" if check or diff else "tidied"
    click.echo(f"{counted(changed, 'file')} {verb}, {tidy} already tidy.", err=True)
    if not changed + tidy:
        outcome = FAILED
    ctx.exit(max(outcome, FAULTY if changed and (check or diff) else CLEAN))
