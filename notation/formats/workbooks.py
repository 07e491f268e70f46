"""Rows of cells from a spreadsheet's own file."""

import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from io import BytesIO
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from blotbook.notation import limits
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.formats.tables import Row, plain_cell

# How the file starts, and what tells it from a document or an archive that starts the same way.
_WORKBOOKS = {
    b"PK\3\4": re.compile(rb"xl/workbook|opendocument\.spreadsheet"),
    b"\xd0\xcf\x11\xe0": re.compile("Workbook".encode("utf-16-le")),
}
_XLSX_CELL = re.compile(rb"<(?:\w+:)?c [^<>]*?\br=[\"']([A-Z]{1,3})(\d{1,9})[^<>]*(?<!/)>(?!</)")
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([\s/][^<>]*)?>")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.S)


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    # Without the empty ones. Their numbers run on from one sheet to the next.
    rows: list[Row]


def is_workbook(data: bytes) -> bool:
    return data[:4] in _WORKBOOKS and bool(_WORKBOOKS[data[:4]].search(data))


def _xlsx_span(xml: bytes) -> tuple[int, int]:
    rows, letters = 0, b""
    for cell in _XLSX_CELL.finditer(xml):
        rows, letters = max(rows, int(cell[2])), max(letters, cell[1].rjust(3, b"@"))
    return rows, sum((letter - ord("@")) * 26**at for at, letter in enumerate(letters[::-1]))


def _ods_spans(xml: bytes) -> Iterator[tuple[int, int]]:
    row = column = rows = columns = 0
    for element in _ODS_ELEMENT.finditer(xml):
        name, attributes = element[1], element[2] or b""
        repeated = re.search(rb"-repeated=[\"'](\d{1,18})", attributes)
        count = int(repeated[1]) if repeated else 1
        if name == b"table":
            yield rows, columns
            row = rows = columns = 0
        elif name == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value-type" in attributes:
                rows, columns = row, max(columns, column)
    yield rows, columns


def _spans(data: bytes) -> Iterator[tuple[int, int]]:
    """The rows and columns of each sheet, up to its last filled cell."""
    if not data.startswith(b"PK"):
        for found in _XLS_DIMENSIONS.finditer(data):
            _, rows, _, columns = struct.unpack("<IIHH", found[1])
            yield rows, columns
        return
    archive = zipfile.ZipFile(BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
        megabytes = limits.FILE_BYTES // limits.MEGABYTE
        raise limits.too_large(f"a spreadsheet may unpack to at most {megabytes} MB")
    for name in archive.namelist():
        if name == "content.xml":
            yield from _ods_spans(archive.read(name))
        elif name.lower().endswith(".xml"):
            yield _xlsx_span(archive.read(name))


def _require_small(data: bytes) -> None:
    """The library takes memory for every cell up to the last, so this must come before it."""
    spans = [*_spans(data)]
    if sum(rows * columns for rows, columns in spans) > limits.SPREADSHEET_CELLS:
        rows, columns = max(spans, key=lambda span: span[0] * span[1])
        raise limits.too_large(
            f"a spreadsheet may span at most {limits.SPREADSHEET_CELLS:,} cells, and a sheet of "
            f"this one reaches row {rows:,} and column {columns:,}: is there a stray cell?"
        )


def _cell_text(cell: object) -> str:
    # An error such as #N/A must not pass for an empty cell.
    value = getattr(cell, "value", cell)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return plain_cell(str(value)) if value != "" else ""


def _sheets(data: bytes) -> Iterator[Sheet]:
    _require_small(data)
    workbook, line = CalamineWorkbook.from_filelike(BytesIO(data)), 0
    for about in workbook.sheets_metadata:
        sheet, rows = workbook.get_sheet_by_name(about.name, load_merged_cells=False), []
        for values in sheet.iter_rows(preserve_errors=True) if sheet.start else ():
            line += 1
            if values.count("") < len(values):
                cells = [*map(_cell_text, values)]
                rows.append(Row(line, cells, ",".join(cells)))
        yield Sheet(about.name, about.visible != SheetVisibleEnum.Visible, rows)


def workbook_sheets(data: bytes) -> list[Sheet]:
    try:
        return [*_sheets(data)]
    except UnreadableError:
        raise
    except OverflowError as error:
        message = "a cell has a date or a time that is out of range: clear it, or make it text"
        raise UnreadableError(message) from error
    except BaseException as error:
        damage = CalamineError, zipfile.BadZipFile, zlib.error, ValueError, EOFError, RuntimeError
        # The library's panics are of a class that cannot be imported.
        if isinstance(error, (*damage, OSError)) or type(error).__name__ == "PanicException":
            raise UnreadableError(f"the spreadsheet cannot be read: {error}") from error
        raise
