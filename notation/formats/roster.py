"""Reads the names in a list of players: one a line, or a column of a table."""

import re
from collections.abc import Iterable

from blotbook.notation import limits
from blotbook.notation.formats.tables import (
    DELIMITERS,
    HEADER_WITHIN,
    Row,
    split_row,
    text_rows,
    title_words,
)

_NAME = re.compile(r"(?:full |player s |players? )?names?|players?|roster|participants?|entrants?")
_FIRST_NAME = re.compile(r"(?:first|given|fore) ?names?|first")
_LAST_NAME = re.compile(r"(?:last|family|sur) ?names?|last")
_BULLET = re.compile(r"^(\d+[.)]|[-*•])\s+|[\s,;]+$")
_COMMENT = re.compile(r"#(?!\d)")
_NOT_A_NAME = re.compile(rf"{_COMMENT.pattern}|(?i:(grand )?totals?)\W*$")


def _name_columns(row: Row) -> list[int]:
    """The columns that make up a name, if this row is a header."""
    titles = [*map(title_words, row.cells)]

    def columns(shape: re.Pattern[str]) -> list[int]:
        return [index for index, title in enumerate(titles) if shape.fullmatch(title)]

    # Where both are there, Player is a number and Name the name.
    whole = sorted(columns(_NAME), key=lambda index: "name" not in titles[index])[:1]
    first, last = columns(_FIRST_NAME)[:1], columns(_LAST_NAME)[:1]
    if last and (first or whole):
        return (first or whole) + last
    return first + whole if first and whole else whole


def _header(rows: list[Row]) -> int | None:
    """A title may be the word Players alone, so the header is the widest row that could be one."""
    found = [index for index, row in enumerate(rows[:HEADER_WITHIN]) if _name_columns(row)]
    return max(found, key=lambda at: (sum(map(bool, rows[at].cells)), at), default=None)


def names_in_rows(rows: list[Row]) -> list[str]:
    """Without a header, a row's name is its first cell that has a letter."""
    if (header := _header(rows)) is None:
        found = (next((c for c in row.cells if re.search(r"[^\W\d]", c)), "") for row in rows)
    else:
        columns = _name_columns(rows[header])
        body = (row.cells for row in rows[header + 1 :] if not _name_columns(row))
        found = (" ".join(cells[at] for at in columns if at < len(cells)) for cells in body)
    names = (_BULLET.sub("", name.strip()) for name in found)
    return [name for name in names if re.search(r"\w", name) and not _NOT_A_NAME.match(name)]


def names_in_sheets(sheets: Iterable[list[Row]]) -> list[str]:
    """The first sheet that has a column of names, or else the first sheet."""
    filled = [rows for rows in sheets if rows]
    headed = [rows for rows in filled if _header(rows) is not None]
    return next(map(names_in_rows, headed or filled), [])


def _is_table(lines: list[str], delimiter: str) -> bool:
    if (header := _header([split_row(line, delimiter) for line in lines])) is not None:
        return delimiter in lines[header]
    # "Ruiz, Ana" is one name, but no spreadsheet puts a space after its commas.
    between = ",(?! )" if delimiter == "," else re.escape(delimiter)
    written = [line for line in lines if line.strip() and not _COMMENT.match(line)]
    return all(re.search(between, line) for line in written)


def names_in_text(text: str) -> list[str]:
    limits.check_lines(text)
    lines = text.split("\n")
    for delimiter in DELIMITERS:
        if _is_table(lines[:HEADER_WITHIN], delimiter):
            titles = _header([split_row(line, delimiter) for line in lines[:HEADER_WITHIN]])
            return names_in_rows([*text_rows(text, delimiter, titles=titles or 0)])
    return names_in_rows([*text_rows(text, "\0", titles=len(lines))])
