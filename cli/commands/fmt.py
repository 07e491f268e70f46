"""`blotbook fmt`"""

import sys
from pathlib import Path
from typing import NamedTuple

import click

from blotbook.analysis.referee import replay
from blotbook.analysis.transcribe import as_blot
from blotbook.cli.render.diagnostics import headline
from blotbook.cli.render.diffs import render_diff
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import (
    CLEAN,
    FAILED,
    FAULTY,
    Failure,
    emit,
    unchanged,
    write_atomically,
)
from blotbook.cli.runtime.options import paths_argument
from blotbook.notation import limits
from blotbook.notation.blot.parser import parse_blot
from blotbook.notation.blot.writer import write_blot
from blotbook.notation.diagnostics import (
    Diagnostic,
    NotARecordError,
    UnreadableError,
    UnwritableError,
)
from blotbook.notation.encoding import decode, rewritten
from blotbook.notation.records import Match, Unreadable
from blotbook.notation.sources import Source, find_sources
from blotbook.notation.wording import counted


class _Tidied(NamedTuple):
    old: bytes
    new: bytes
    # The lines that could not be read, and were kept.
    unreadable: list[Diagnostic]


def _unreadable(match: Match) -> list[Diagnostic]:
    return [s.diagnostic for s in match.statements() if isinstance(s, Unreadable)]


def _require_readable(text: str, unreadable: int) -> None:
    try:
        limits.check_lines(text)
        if sum(len(_unreadable(match)) for match in parse_blot(text)) > unreadable:
            raise UnreadableError("a line could not be read again")
    except UnreadableError as error:
        raise UnwritableError(f"its tidy form would be refused, since {error}") from error


def _tidied(source: Source) -> _Tidied:
    olds, news, unreadable = [], [], list[Diagnostic]()

    def tidy(match: Match) -> Match:
        if not match.is_native:
            raise NotARecordError("this is not a .blot file: use `blotbook convert`")
        unreadable.extend(_unreadable(match))
        return as_blot(replay(match, repair=False))

    if source.archived:
        raise NotARecordError("a file inside an archive cannot be rewritten")
    parts = list(source.parts())
    for part in parts:
        known = len(unreadable)
        text = write_blot(map(tidy, part.matches())) + "\n" * (part is not parts[-1])
        olds.append(part.data)
        news.append(rewritten(part.data, text))
        if news[-1] != part.data:
            _require_readable(text, len(unreadable) - known)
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
            unwritable = Failure(f"{source.name} is left as it is: {error}")
            (error if isinstance(error, Failure) else unwritable).show()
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
