"""Rows of cells, from delimited text or from a spreadsheet's own file."""

import csv
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from blotbook.notation import limits
from blotbook.notation.diagnostics import UnreadableError

DELIMITERS = "\t;|,"
HEADER_WITHIN = 30
"""A title and notes may take up this many rows above a table's header."""

# How the file starts, and what tells it from a document or an archive that starts the same way.
_WORKBOOKS = {
    b"PK\3\4": re.compile(rb"xl/workbook|opendocument\.spreadsheet"),
    b"\xd0\xcf\x11\xe0": re.compile("Workbook".encode("utf-16-le")),
}


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str


def title_words(cell: str) -> str:
    """A column's title without its case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


def _plain(cell: str) -> str:
    """Without what keeps a spreadsheet from reading a cell as a date, or adds to a number."""
    return re.sub(r"^=\"(.*)\"$|^'(\d.*)|^(\d+)[.,]0+$", r"\1\2\3", " ".join(cell.split()))


def split_row(line: str, delimiter: str, number: int = 1) -> Row:
    """One line by itself, in which a stray quote does no harm."""
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return Row(number, [*map(_plain, cells)], line)


def text_rows(text: str, delimiter: str, first_line: int = 1, titles: int = 0) -> Iterator[Row]:
    """The first `titles` lines may have been typed by hand, with no care for quotes."""
    limits.check_lines(text, first_line)
    lines = text.split("\n")
    for number, line in enumerate(lines[:titles], first_line):
        yield split_row(line, delimiter, number)
    body = (f"{line}\n" for line in lines[titles:])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    at = titles
    try:
        for cells in reader:
            yield Row(first_line + at, [*map(_plain, cells)], lines[at])
            at = titles + reader.line_num
    except csv.Error as error:
        raise UnreadableError(f"a quote is out of place: {error}", line=first_line + at) from error


def is_workbook(data: bytes) -> bool:
    return data[:4] in _WORKBOOKS and bool(_WORKBOOKS[data[:4]].search(data))


def _cell_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return _plain(str(value))


def _require_small(data: bytes) -> None:
    if data.startswith(b"PK"):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(BytesIO(data)).infolist())
        if unpacked > limits.FILE_BYTES:
            megabytes = limits.FILE_BYTES // limits.MEGABYTE
            raise limits.too_large(f"a spreadsheet may unpack to at most {megabytes} MB")


def workbook_sheets(data: bytes) -> Iterator[list[Row]]:
    """The rows of each sheet. Their numbers run on from one sheet to the next."""
    line, cells = 1, 0
    try:
        _require_small(data)
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            cells += (sheet.total_height + 1) * (sheet.total_width + 1)
            if cells > limits.SPREADSHEET_CELLS:
                most = limits.SPREADSHEET_CELLS
                raise limits.too_large(f"a spreadsheet may span at most {most:,} cells")
            # An error such as #N/A must not pass for an empty cell.
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            texts = [[_cell_text(getattr(each, "value", each)) for each in row] for row in values]
            yield [Row(number, row, ",".join(row)) for number, row in enumerate(texts, line)]
            line += len(texts)
    except (CalamineError, zipfile.BadZipFile, ValueError) as error:
        raise UnreadableError(f"the spreadsheet cannot be read: {error}") from error
