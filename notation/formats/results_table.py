"""Reads results from a table: a header, and then one match a row."""

import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice

from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Span, UnreadableError, UnrelatedError
from blotbook.notation.formats.tables import (
    DELIMITERS,
    HEADER_WITHIN,
    Row,
    split_row,
    text_rows,
    title_words,
    workbook_sheets,
)
from blotbook.notation.formats.unrecognised import (
    STANDINGS,
    has_turns,
    headless_results,
    resemble_results,
    resembles_result,
)
from blotbook.notation.records import Format, Match, Player, Tag, Unreadable, syntax_error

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
    "winner points": rf"winn(?:er|ing)(?: s)? {_POINTS}",
    "loser points": rf"los(?:er|ing)(?: s)? {_POINTS}",
    "winner": "winner|won by",
    "loser": "loser",
    "score": r"(?:final |match )?(?:score|result|outcome)s?(?: w b)?",
    "Round": r"(?:round|rd|rnd)(?: no| number)?",
    "Length": r"(?:match )?length|(?:match|played) to",
    **{name: name.lower() for name in ("Event", "Date", "Variant", "Site")},
}
# A table with no other columns than these and the players' is a list of pairings.
_PAIRING = re.compile(r"|no|nr|(?:table|board|match|start|time|room|note|comment)s?(?: \w+)?")
_ROUND_TITLE = re.compile(r"round \d{1,3}", re.I)
_TOTAL = re.compile(r"(grand )?(totals?|sum|average)\W*", re.I)
_SCORE = re.compile(r"(0|[1-9]\d{0,5})\s*(?:[-‐‑–—−:/]|to)\s*(0|[1-9]\d{0,5})", re.I)
_MANGLED = re.compile(
    r"\d+([-/.:])\d+\1\d+.*|\d{5}(\.0*)?|0\d[-/.:]\d+|\d+[-/.:]0\d"
    r"|\d+[-. ]+[^\W\d]{3,9}\.?([- ]\d+)?|[^\W\d]{3,9}[- ]\d+"
)


def _column(title: str) -> str:
    words = title_words(title)
    return next((name for name, shape in _COLUMNS.items() if re.fullmatch(shape, words)), "")


def _columns(row: Row) -> list[str] | None:
    """What each column holds, if this row is a header."""
    if not _PLAYERS.search(row.text):
        return None
    columns = [*map(_column, row.cells)]
    has_players = {"White", "Black"} <= {*columns} or {"winner", "loser"} <= {*columns}
    # Two people may be called White and Black.
    return columns if has_players and not any(map(_SCORE.fullmatch, row.cells)) else None


def _header(text: str) -> tuple[int, str] | None:
    """How many lines come before the first header, and its delimiter."""
    for number, line in enumerate(islice(StringIO(text[:30_000]), HEADER_WITHIN)):
        for delimiter in DELIMITERS:
            if delimiter in line and _columns(split_row(line, delimiter)):
                return number, delimiter
    return None


def recognise(text: str) -> float:
    # A comment in a record may well read like a header.
    return float(not _RECORD.search(text) and bool(_header(text)) and not has_turns(text))


def _result(row: dict[str, str], match: Match) -> str:
    """The value of a `Result` tag, or nothing if none is given. Raises `ValueError`."""
    scribe, written = Scribe(match), row.get("score", "")
    points = row.get("white points", ""), row.get("black points", "")
    written = "-".join(points) if any(points) else written
    by_winner = row.get("winner points", ""), row.get("loser points", "")
    named = row.get("winner", "").strip("-*?")
    winner = scribe.called(named)
    if named and winner is None:
        raise ValueError(f"the winner, {named[:40]}, is not one of the two players")
    if any(by_winner) and not written:
        written = "-".join(by_winner[::-1] if winner is Player.BLACK else by_winner)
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
    if written in ("", "-", "*", "?"):
        return "" if winner is None else f"{winner.letter} wins"
    if winner is None and (winner := scribe.called(written.removesuffix(" wins"))) is not None:
        return f"{winner.letter} wins"
    if _MANGLED.fullmatch(written):
        raise ValueError(
            f"the spreadsheet seems to have made a date or a time of this score, {written[:30]}: "
            "format the column as text, and type it again"
        )
    raise ValueError(
        f"a score is written 5-3, or W or B for the winner of a forfeit, not {written[:30]}"
    )


def _fault(row: Row, message: str) -> Unreadable:
    span = Span(row.line, 1, len(row.text) + 1)
    return syntax_error(span, row.text, message)


def _refused(row: Row, message: str) -> Match:
    return Match([_fault(row, message)], format=Format.CSV, lines={row.line: row.text})


def _match(row: Row, values: dict[str, str]) -> Match:
    span = Span(row.line, 1, len(row.text) + 1)
    sides = {} if "White" in values else {"White": values["winner"], "Black": values["loser"]}
    tags = (Tag(span, name, value) for name, value in (sides | values).items() if value)
    match = Match([tag for tag in tags if tag.name.istitle()], format=Format.CSV)
    match.lines[row.line] = row.text
    try:
        match.header.append(Tag(span, "Result", _result(values, match) or "*"))
    except ValueError as error:
        match.header.append(_fault(row, str(error)))
    return match


def _has_results(header: Row, columns: list[str]) -> bool:
    """False for a list of pairings. Raises `UnreadableError` for a header that is unclear."""
    named = [column for column in columns if column]
    if twice := next((column for column in named if named.count(column) > 1), None):
        message = f"two columns both give the {twice.lower()}: rename one"
        raise UnreadableError(message, line=header.line)
    if "score" in named or "winner" in named or {"white points", "black points"} <= {*named}:
        return True
    for title, column in zip(header.cells, columns, strict=True):
        if "points" in column or not (column or _PAIRING.fullmatch(title_words(title))):
            message = "this table names the players, but has no column called score or winner"
            raise UnreadableError(message, line=header.line)
    return False


def _read_row(row: Row, values: dict[str, str], width: int) -> Match | None:
    """None for a row that is a title, a note or a total."""
    sides = ("White", "Black") if "White" in values else ("winner", "loser")
    names = [values[side] for side in sides if values[side]]
    results = [values.get(name) for name in ("score", "white points", "black points")]
    if row.cells and row.cells[0].startswith("# "):
        is_result = any(results) or resembles_result(row.text)
        message = "a result that starts with # is not counted: delete the # or the row"
        return _refused(row, message) if is_result else None
    is_total = len(names) < 2 and any(map(_TOTAL.fullmatch, row.cells))
    # A sentence that was typed with a comma in it.
    is_note = len(row.cells) < width and not any(results) and any(n.count(" ") > 2 for n in names)
    if is_total or is_note or not re.search(r"\w", row.text):
        return None
    if sum(map(bool, row.cells)) < 2 or not (names or _SCORE.fullmatch(values.get("score", ""))):
        message = "this looks like a result, but does not have the columns of the header"
        return _refused(row, message) if resembles_result(row.text) else None
    if any(row.cells[width:]):
        return _refused(row, "this row has more cells than the header: does a name need quotes?")
    return _match(row, values)


def _read_table(rows: Iterable[Row]) -> Iterator[Match]:
    """Each header holds until the next one."""
    columns, stage, is_titled = list[str](), "", False
    for row in rows:
        if found := _columns(row):
            columns = found if _has_results(row, found) else []
            stage = stage if is_titled else ""
        elif STANDINGS.search(row.text) and not resembles_result(row.text):
            columns = []
        elif _ROUND_TITLE.fullmatch(title := "".join(row.cells)):
            stage, is_titled = title, True
        elif columns:
            values = dict(zip(columns, row.cells + [""] * len(columns), strict=False))
            values.pop("", None)
            # A merged cell is saved in its first row only.
            values["Round"] = stage = values.get("Round") or stage
            if match := _read_row(row, values, len(columns)):
                yield match
        elif resembles_result(row.text):
            yield _refused(row, "this looks like a result, but no header above it has a score")


def _not_empty(matches: Iterator[Match], reason: str) -> Iterator[Match]:
    if (first := next(matches, None)) is None:
        raise UnrelatedError(reason)
    yield first
    yield from matches


def read_results(text: str, first_line: int = 1) -> Iterator[Match]:
    header = _header(text)
    assert header is not None
    titles, delimiter = header
    rows = text_rows(text, delimiter, first_line, titles)
    return _not_empty(_read_table(rows), "this table names players, but has no results")


def _read_sheets(data: bytes) -> Iterator[Match]:
    for rows in workbook_sheets(data):
        if has_turns("\n".join(row.text for row in rows)):
            message = "this spreadsheet has moves in it: save that sheet as .csv"
            raise UnreadableError(message, line=rows[0].line)
        if any(map(_columns, rows)):
            yield from _read_table(rows)
        elif resemble_results(row.text for row in rows):
            raise headless_results(rows[0].line)


def read_workbook(data: bytes) -> Iterator[Match]:
    reason = "this spreadsheet has no results under a header such as white, black, score"
    return _not_empty(_read_sheets(data), reason)
