"""The lists of names that a user brings: a roster, and aliases."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from blotbook.analysis.batch.reading import guess_note
from blotbook.analysis.identity.names import Aliases, Roster
from blotbook.analysis.running.failures import Failure
from blotbook.analysis.studies.filter_options import Several, several
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.encoding import decode
from blotbook.notation.formats.roster import names_in_sheets, names_in_text
from blotbook.notation.formats.workbooks import is_workbook, workbook_sheets
from blotbook.notation.limits import MEGABYTE

File = str | PathLike[str]
_LIST_BYTES = 8 * MEGABYTE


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


def _text(file: Path, data: bytes, notes: list[str]) -> str:
    text, encoding = decode(data)
    notes += guess_note(str(file), encoding)
    return text


def read_roster(given: File | Iterable[str], notes: list[str]) -> Roster:
    if not isinstance(given, str | PathLike):
        return Roster(given)
    file = Path(given)
    with _contents(file, "a roster") as data:
        if is_workbook(data):
            names = names_in_sheets(s.rows for s in workbook_sheets(data) if not s.is_hidden)
        else:
            names = names_in_text(_text(file, data, notes))
    if not names:
        raise Failure(f"{file} names nobody: a roster has one player on each line")
    return Roster(names)


def read_aliases(given: Several, file: File | None, notes: list[str]) -> Aliases:
    pairs, lines = [], []
    if file:
        with _contents(Path(file), "a list of aliases") as data:
            lines = _text(Path(file), data, notes).split("\n")
    for line in (*lines, *several(given)):
        alias, _, name = (part.strip() for part in line.partition("="))
        if alias and name and not alias.startswith("#"):
            pairs.append((alias, name))
        elif line.strip() and not alias.startswith("#"):
            raise Failure(f'an alias is written "A. Finch = Ada Finch", not "{line[:60]}"')
    return Aliases(pairs)
