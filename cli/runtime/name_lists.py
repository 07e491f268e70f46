"""The lists of names that a user brings: a roster, and aliases."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from blotbook.analysis.identity.names import Aliases, Roster
from blotbook.cli.runtime.files import Failure, note_guess
from blotbook.cli.runtime.options import Command
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.encoding import decode
from blotbook.notation.formats.roster import names_in_sheets, names_in_text
from blotbook.notation.formats.workbooks import is_workbook, workbook_sheets
from blotbook.notation.limits import MEGABYTE

_LIST_BYTES = 8 * MEGABYTE


def alias_options(command: Command) -> Command:
    command = click.option(
        "--aliases",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A file with one ALIAS = NAME on each line.",
    )(command)
    return click.option(
        "--alias", multiple=True, metavar="ALIAS=NAME", help="Count one name as another."
    )(command)


@contextmanager
def _contents(file: Path, what: str) -> Iterator[bytes]:
    try:
        with file.open("rb") as stream:
            data = stream.read(_LIST_BYTES + 1)
        if len(data) > _LIST_BYTES:
            raise UnreadableError(f"it may be at most {_LIST_BYTES // MEGABYTE} MB")
        yield data
    except (OSError, UnreadableError) as error:
        reason = getattr(error, "strerror", error)
        raise Failure(f"{file} cannot be read as {what}: {reason}") from error


def _text(file: Path, data: bytes) -> str:
    text, encoding = decode(data)
    note_guess(str(file), encoding)
    return text


def read_roster(file: Path) -> Roster:
    with _contents(file, "a roster") as data:
        if is_workbook(data):
            names = names_in_sheets(s.rows for s in workbook_sheets(data) if not s.is_hidden)
        else:
            names = names_in_text(_text(file, data))
    if not names:
        raise Failure(f"{file} names nobody: a roster has one player on each line")
    return Roster(names)


def read_aliases(given: tuple[str, ...], file: Path | None) -> Aliases:
    pairs, lines = [], []
    if file:
        with _contents(file, "a list of aliases") as data:
            lines = _text(file, data).split("\n")
    for line in (*lines, *given):
        alias, _, name = (part.strip() for part in line.partition("="))
        if alias and name and not alias.startswith("#"):
            pairs.append((alias, name))
        elif line.strip() and not alias.startswith("#"):
            raise Failure(f'an alias is written "A. Finch = Ada Finch", not "{line[:60]}"')
    return Aliases(pairs)
