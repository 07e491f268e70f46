"""Rows of cells, and how they are read from delimited text."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from blotbook.notation import limits
from blotbook.notation.diagnostics import UnreadableError

DELIMITERS = "\t;|,"
HEADER_WITHIN = 30
"""A title and notes may take up this many rows above a table's header."""

_WRAPPED_CELL = re.compile(r"=\"(.*)\"|'(\d.*)|(\d+)[.,]0+")


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str


def title_words(cell: str) -> str:
    """A column's title without its case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


def plain_cell(cell: str) -> str:
    """Without what keeps a spreadsheet from reading a cell as a date, or adds to a number."""
    cell = " ".join(cell.split())
    return "".join(found.groups("")) if (found := _WRAPPED_CELL.fullmatch(cell)) else cell


def split_row(line: str, delimiter: str, number: int = 1) -> Row:
    """One line by itself, in which a stray quote does no harm."""
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return Row(number, [*map(plain_cell, cells)], line)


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
            yield Row(first_line + at, [*map(plain_cell, cells)], lines[at])
            at = titles + reader.line_num
    except csv.Error as error:
        raise UnreadableError(f"a quote is out of place: {error}", line=first_line + at) from error
