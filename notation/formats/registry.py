"""Every format that a record can be in, and the way from a file's content to its matches."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from blotbook.notation import limits
from blotbook.notation.blot import habits, parser, writer
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Fix, NotARecordError, UnrelatedError
from blotbook.notation.encoding import UndecodableError, decode
from blotbook.notation.formats import (
    mat_reader,
    mat_rows,
    mat_writer,
    results_table,
    sgf_reader,
    sgf_writer,
    sheet_reader,
    sheet_writer,
    unrecognised,
    workbooks,
    xg_reader,
)
from blotbook.notation.formats.pasted import read_pasted
from blotbook.notation.records import Format, Match, Statement, Tag

_SNIFFED_CHARACTERS = 200_000
_SNIFFED_LINES, _CONVINCING_LINES = 60, 10
# Prose that merely quotes a record is not one.
_LEAST_SHARE = 0.2


class Editing(NamedTuple):
    """What repairs need, in a format whose lines people write."""

    # A statement as it reads once its line has another text.
    reread: Callable[[Statement, str, Scribe], Statement | None]
    tag_line: Callable[[Tag], str | None]


class TextFormat(NamedTuple):
    # The share of a text that looks like this format, from 0 to 1.
    recognise: Callable[[str], float]
    # From the text and the number of its first line.
    read: Callable[[str, int], Iterator[Match]]
    # The text of each match in turn. Raises `UnwritableError` for what the format cannot hold.
    write: Callable[[Iterable[Match]], Iterator[str]] | None = None
    editing: Editing | None = None


class BinaryFormat(NamedTuple):
    recognise: Callable[[bytes], bool]
    read: Callable[[bytes], Iterator[Match]]


def _share(text: str, resembles: Callable[[str], object]) -> float:
    """The share of the first lines, remarks aside, that resemble a format."""
    bare = re.sub(r"\{[^{}]*\}", "", text)
    rows = re.finditer(r"^[^\S\n]*+(?:[^\s#;]|;\s*\[).{0,200}", bare, re.M)
    found = [bool(resembles(row[0])) for row in islice(rows, _CONVINCING_LINES)]
    if not all(found):
        found += [bool(resembles(row[0])) for row in islice(rows, _SNIFFED_LINES - len(found))]
    return sum(found) / max(len(found), 1)


_BINARY_FORMATS = (
    BinaryFormat(lambda data: data.startswith(b"RGMH"), xg_reader.read_xg),
    BinaryFormat(workbooks.is_workbook, results_table.read_workbook),
)
TEXT_FORMATS = {
    Format.SGF: TextFormat(sgf_reader.recognise, sgf_reader.read_sgf, sgf_writer.sgf_texts),
    Format.CSV: TextFormat(results_table.recognise, results_table.read_results),
    Format.SHEET: TextFormat(
        sheet_reader.recognise,
        sheet_reader.read_sheet,
        sheet_writer.sheet_texts,
        Editing(sheet_reader.reread, writer.statement_text),
    ),
    Format.MAT: TextFormat(
        lambda text: _share(mat_reader.without_preface(text), mat_reader.resembles_row),
        mat_reader.read_mat,
        mat_writer.mat_texts,
        Editing(mat_rows.reread, mat_writer.tag_line),
    ),
    Format.BLOT: TextFormat(
        lambda text: _share(text, habits.resembles_statement),
        parser.parse_blot,
        writer.blot_texts,
        Editing(habits.reread, writer.statement_text),
    ),
}
"""In the order in which they are tried."""

SUFFIXES = {".blot", ".sheet", ".mat", ".sgf", ".gam", ".xg", ".xgp"}
"""A file with one of these is meant to be a record."""


def binary_format(data: bytes) -> BinaryFormat | None:
    return next((format for format in _BINARY_FORMATS if format.recognise(data)), None)


def editing(match: Match) -> Editing | None:
    return TEXT_FORMATS[match.format].editing if match.format in TEXT_FORMATS else None


def with_lines(match: Match, fixes: Iterable[Fix]) -> Iterator[Match]:
    """What a match's text reads as, with these fixes."""
    first, lines = min(match.lines), match.lines | {fix.line: fix.text for fix in fixes}
    text = "\n".join(lines.get(number, "") for number in range(first, max(lines) + 1))
    return TEXT_FORMATS[match.format].read(text, first)


def _text_format(text: str) -> TextFormat:
    if not text.strip():
        raise NotARecordError("the file is empty")
    if unrecognised.is_published(text):
        raise UnrelatedError("this is a report or an article that blotbook wrote, and not a record")
    best, most = None, _LEAST_SHARE
    for format in TEXT_FORMATS.values():
        if most <= 0.5 and (share := format.recognise(text[:_SNIFFED_CHARACTERS])) >= most:
            best, most = format, share
    if best is None:
        raise NotARecordError(
            "this is not a backgammon record: .blot, .mat, .sgf, .xg, a score sheet, or a table "
            "with the columns white, black and score"
        )
    return best


def require_record(head: bytes) -> None:
    """Raises `NotARecordError` unless a file that starts like this is a record, in any encoding."""
    try:
        if not binary_format(head):
            _text_format(re.sub(rb"[\0\x80-\xff]", b"", head).decode().replace("\r", "\n"))
    except NotARecordError:
        if b"\0" in head:
            raise NotARecordError("this is a binary file, not a backgammon record") from None
        raise


def parse(text: str, first_line: int = 1) -> Iterator[Match]:
    """The matches in a text of any format. Raises `UnreadableError` if it holds no record."""
    format = _text_format(text)
    if format.editing:
        limits.check_lines(text, first_line)
    return format.read(text, first_line)


def _record_or_ids(text: str, first_line: int) -> Iterator[Match]:
    if text.lstrip()[:5].upper() == "XGID=" and (positions := list(read_pasted(text, first_line))):
        return iter(positions)
    try:
        return parse(text, first_line)
    except UnrelatedError:
        raise
    except NotARecordError:
        if positions := list(read_pasted(text, first_line)):
            return iter(positions)
        raise


def _matches(data: bytes, first_line: int, ids: bool) -> Iterator[Match]:
    if binary := binary_format(data):
        yield from binary.read(data)
        return
    try:
        text, encoding = decode(data, first_line)
    except UndecodableError:
        require_record(data[:_SNIFFED_CHARACTERS])
        raise
    for match in (_record_or_ids if ids else parse)(text, first_line):
        match.encoding = encoding
        yield match


def parse_bytes(
    data: bytes, first_line: int = 1, *, suffix: str = "", ids: bool = False
) -> Iterator[Match]:
    """With `ids`, a text that is no record may hold position IDs.

    The file's `suffix` serves only to name a format that is not read.
    """
    try:
        yield from _matches(data, first_line, ids)
    except UnrelatedError:
        raise
    except NotARecordError as error:
        raise unrecognised.explained(error, data[:_SNIFFED_CHARACTERS], suffix) from None
