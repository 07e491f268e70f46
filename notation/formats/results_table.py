"""Reads results from a spreadsheet's CSV: a header, and then one match a row."""

import csv
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice
from typing import NamedTuple

from blotbook.notation import limits
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Code, Diagnostic, NotARecordError, Span, UnreadableError
from blotbook.notation.records import Format, Match, Player, Tag, Unreadable

_SIDES = r"(?:white|w|player ?[1a]|p1|home)", r"(?:black|b|player ?[2b]|p2|away)"
_RECORD = re.compile(r'^[ \t]*+(?:game \d+ *(?:$|\()|;? ?\[\w+ ")', re.I | re.M)
_PLAYERS = re.compile(r"white|player|winner|home|\b(w|p1)\b", re.I)
_POINTS = r"(?:score|points|pts)"
# A bare W or B names no column, since a drawn board has those between its bars.
_COLUMNS = {
    "White": rf"(?!w$){_SIDES[0]}(?: player| name)?",
    "Black": rf"(?!b$){_SIDES[1]}(?: player| name)?",
    "white points": rf"{_SIDES[0]}(?: s)? {_POINTS}|{_POINTS} ?(?:{_SIDES[0]}|1)",
    "black points": rf"{_SIDES[1]}(?: s)? {_POINTS}|{_POINTS} ?(?:{_SIDES[1]}|2)",
    "winner": "winner|won by",
    "loser": "loser",
    "score": r"(?:final |match )?(?:score|result)s?(?: w b)?",
    "Round": r"(?:round|rd|rnd)(?: no| number)?",
    "Length": r"(?:match )?length|(?:match|played) to",
    **{name: name.lower() for name in ("Event", "Date", "Variant", "Site")},
}
# A title and notes may come above the header.
_HEADER_WITHIN = 30
_SCORE = re.compile(r"(0|[1-9]\d{0,5})\s*(?:[-‐‑–—−:/]|to)\s*(0|[1-9]\d{0,5})", re.I)
_MANGLED = re.compile(
    r"\d+([-/.:])\d+\1\d+.*|\d{5}(\.0*)?|0\d[-/.:]\d+|\d+[-/.:]0\d"
    r"|\d+[-. ]+[^\W\d]{3,9}\.?([- ]\d+)?|[^\W\d]{3,9}[- ]\d+"
)


class _Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def _column(title: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", title.lower()))
    return next((name for name, shape in _COLUMNS.items() if re.fullmatch(shape, words)), "")


def _header(text: str) -> _Header | None:
    for number, line in enumerate(islice(StringIO(text[:30_000]), _HEADER_WITHIN)):
        for delimiter in ",;\t|" if _PLAYERS.search(line) else "":
            if delimiter in line:
                columns = [_column(title) for title in line.split(delimiter)[:100]]
                if {"White", "Black"} <= {*columns} or {"winner", "loser"} <= {*columns}:
                    titles = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
                    return _Header(number, delimiter, [*map(_column, titles)])
    return None


def recognise(text: str) -> float:
    # A comment in a record may well read like a header.
    return float(not _RECORD.search(text) and bool(_header(text)))


def _plain(cell: str) -> str:
    """Without what keeps a spreadsheet from reading a cell as a date, or adds to a number."""
    return re.sub(r"^=\"(.*)\"$|^'(\d.*)|^(\d+)[.,]0+$", r"\1\2\3", " ".join(cell.split()))


def _result(row: dict[str, str], match: Match) -> str:
    """The value of a `Result` tag, or nothing if none is given. Raises `ValueError`."""
    scribe, written = Scribe(match), row.get("score", "")
    points = row.get("white points", ""), row.get("black points", "")
    written = "-".join(points) if any(points) else written
    winner = scribe.who(row.get("winner", ""))
    if row.get("winner") and winner is None:
        raise ValueError(f"the winner, {row['winner'][:40]}, is not one of the two players")
    present = [p for p in Player if match.tag(p.name).lower() not in ("", "bye", "-")]
    if len(present) == 1 and "bye" in (*map(str.lower, match.names), written.lower()):
        return present[0].letter
    if score := _SCORE.fullmatch(written):
        white, black = map(int, score.groups())
        if "White" not in row:
            white, black = max(white, black), min(white, black)
        if winner is not None and (white == black or winner is not Player(black > white)):
            raise ValueError(
                f"the score {written} has White's points first, but {row['winner']} wins"
            )
        return f"{white}-{black}"
    if written.lower() in ("w", "b") or (winner is not None and "forfeit" in written.lower()):
        return written.upper() if winner is None else winner.letter
    if written in ("", "-", "*", "?") and winner is None:
        return ""
    if _MANGLED.fullmatch(written):
        raise ValueError(
            f"the spreadsheet seems to have made a date or a time of this score, {written[:30]}: "
            "format the column as text, and type it again"
        )
    found = f", not {written[:30]}" if written else ""
    raise ValueError(f"a score is written 5-3, or W or B for the winner of a forfeit{found}")


def _match(row: dict[str, str], span: Span, line: str) -> Match:
    sides = {} if "White" in row else {"White": row.get("winner"), "Black": row.get("loser")}
    tags = (Tag(span, name, value) for name, value in (sides | row).items() if value)
    match = Match([tag for tag in tags if tag.name.istitle()], format=Format.CSV)
    match.lines[span.line] = line
    try:
        match.header.append(Tag(span, "Result", _result(row, match) or "*"))
    except ValueError as error:
        match.header.append(Unreadable(span, line, Diagnostic(Code.SYNTAX, span, str(error))))
    return match


def read_results(text: str, first_line: int = 1) -> Iterator[Match]:
    header = _header(text)
    assert header is not None
    named = [column for column in header.columns if column]
    if not ("score" in named or {"white points", "black points"} <= {*named}):
        raise NotARecordError("this table names the players, but has no column called score")
    if twice := next((column for column in named if named.count(column) > 1), None):
        message = f"two columns both give the {twice.lower()}: rename one"
        raise UnreadableError(message, line=first_line + header.line)
    limits.check_lines(text, first_line)
    lines = text.split("\n")
    body = (f"{line}\n" for line in lines[header.line + 1 :])
    reader = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    at, stage, count = header.line + 1, "", 0
    try:
        for cells in reader:
            line, number, at = lines[at], first_line + at, header.line + 1 + reader.line_num
            row = dict(zip(header.columns, map(_plain, cells + [""] * 100), strict=False))
            row.pop("", None)
            # A merged cell is saved in its first row only.
            row["Round"] = stage = row.get("Round") or stage
            players = [row.get(name, "") for name in ("White", "Black", "winner", "loser")]
            is_header = [*map(_column, cells)][: len(header.columns)] == header.columns
            is_note = line.startswith("#") or sum(bool(cell.strip()) for cell in cells) < 2
            is_total = any(re.match(r"(?i)(grand )?(totals?|sum)\W*$", cell) for cell in cells)
            if not any(players) or is_header or is_total or is_note:
                continue
            span = Span(number, 1, len(line) + 1)
            if any(map(str.strip, cells[len(header.columns) :])):
                message = "this row has more cells than the header: does a name need quotes?"
                fault = Unreadable(span, line, Diagnostic(Code.SYNTAX, span, message))
                yield Match([fault], format=Format.CSV, lines={number: line})
            else:
                yield _match(row, span, line)
            count += 1
    except csv.Error as error:
        raise UnreadableError(f"a quote is out of place: {error}", line=first_line + at) from error
    if not count:
        raise NotARecordError("this table has no results yet")
