"""`blotbook fmt`"""

import sys
from pathlib import Path
from typing import NamedTuple

import click

from blotbook.analysis.running.failures import CLEAN, FAILED, FAULTY, Failure
from blotbook.analysis.running.writing import unchanged, write_atomically
from blotbook.analysis.tidying import require_readable, tidy_text
from blotbook.cli.options.common import paths_argument
from blotbook.cli.output.console import emit, tell
from blotbook.cli.render.terminal.diagnostics import headline
from blotbook.cli.render.terminal.diffs import render_diff
from blotbook.cli.render.text import printable
from blotbook.notation.diagnostics import (
    Diagnostic,
    NotARecordError,
    UnreadableError,
    UnwritableError,
)
from blotbook.notation.encoding import decode, rewritten
from blotbook.notation.sources import Source, find_sources
from blotbook.notation.wording import counted


class _Tidied(NamedTuple):
    old: bytes
    new: bytes
    # The lines that could not be read, and were kept.
    unreadable: list[Diagnostic]


def _tidied(source: Source) -> _Tidied:
    if source.archived:
        raise NotARecordError("a file inside an archive cannot be rewritten")
    olds, news, unreadable, parts = [], [], list[Diagnostic](), list(source.parts())
    for part in parts:
        matches = list(part.matches())
        text = tidy_text(matches) + ("" if part is parts[-1] else "\n")
        olds.append(part.data)
        news.append(rewritten(part.data, text))
        if news[-1] != part.data:
            require_readable(text, matches)
        unreadable += [fault for match in matches for fault in match.unreadable]
    return _Tidied(b"".join(olds), b"".join(news), unreadable)


def _save(name: str, file: _Tidied) -> None:
    if name == "-" and sys.stdout.isatty():
        emit([decode(file.new)[0]])
    elif name == "-":
        sys.stdout.buffer.write(file.new)
    elif file.new != file.old:
        write_atomically(name, file.new, unchanged(name, file.old))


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
    for path, source in ((given, found) for given in paths for found in find_sources(given)):
        try:
            file = _tidied(source)
            if not (check or diff):
                _save(source.name, file)
        except UnreadableError as error:
            is_other = isinstance(error, NotARecordError) or not source.expected
            if not (is_other and Path(path).is_dir()):
                click.echo(headline(source.name, error.diagnostic), err=True)
                outcome = FAILED
            continue
        except (UnwritableError, Failure) as error:
            tell(
                error if isinstance(error, Failure) else f"{source.name} is left as it is: {error}",
                "Error",
            )
            outcome = FAILED
            continue
        for diagnostic in file.unreadable:
            click.echo(headline(source.name, diagnostic), err=True)
            outcome = max(outcome, FAULTY)
        differs = file.old != file.new
        changed, tidy = changed + differs, tidy + (not differs)
        if diff and differs:
            click.echo(render_diff(source.name, decode(file.old)[0], decode(file.new)[0]))
        elif check and differs:
            click.echo(f"{printable(source.name)} would be tidied")
    verb = "would be tidied" if check or diff else "tidied"
    click.echo(f"{counted(changed, 'file')} {verb}, {tidy} already tidy.", err=True)
    if not changed + tidy:
        outcome = FAILED
    ctx.exit(max(outcome, FAULTY if changed and (check or diff) else CLEAN))
