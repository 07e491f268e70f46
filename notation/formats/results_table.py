"""Reads results from a table: a header, and then one match a row."""

import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice

from blotbook.notation.diagnostics import Span, UnreadableError, UnrelatedError
from blotbook.notation.formats.tables import (
    DELIMITERS,
    HEADER_WITHIN,
    Row,
    split_row,
    text_rows,
    title_words,
)
from blotbook.notation.formats.unrecognised import (
    STANDINGS,
    has_turns,
    headless_results,
    resemble_results,
    resembles_result,
)
from blotbook.notation.formats.workbooks import workbook_sheets
from blotbook.notation.records import BOTH, Format, Match, Player, Tag, Unreadable, syntax_error
from blotbook.notation.wording import folded

_SIDES = r"(?:white|w|player ?[1a]|p1|home)", r"(?:black|b|player ?[2b]|p2|away)"
_RECORD = re.compile(r'^[ \t]*+(?:game \d+ *(?:$|\()|;? ?\[\w+ ")', re.I | re.M)
_PLAYERS = re.compile(r"white|player|winner|won by|home|\b(w|p1)\b", re.I)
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
    "loser": "loser|lost by",
    "score": r"(?:final |match )?(?:score|result|outcome)s?(?: w b)?",
    "Round": r"(?:round|rd|rnd)(?: no| number)?",
    "Length": r"(?:match )?length|(?:match|played) to",
    **{name: name.lower() for name in ("Event", "Date", "Time", "Variant", "Site")},
    "Match ID": "match id",
}
# A table with no other columns than these and the players' is a list of pairings.
_PAIRING = re.compile(r"|no|nr|(?:table|board|match|start|time|room|note|comment)s?(?: \w+)?")
_ROUND_TITLE = re.compile(
    r"""\W*((?:round|rnd|rd|r)\.?[ ]?\d{1,3} | \d\d?(?:st|nd|rd|th)[ ]round
    | (?:last|round[ ]of)[ ]\d+
    | (?:(?:grand|consolation|plate)[ ])?(?:(?:semi|quarter)[- ]?)?finals?
    | (?:third|3rd)[- ]place(?:[ ]play-?off)? | play-?offs?)\s*(?:[-–—:(,].*|\W*)""",
    re.I | re.X,
)
_ERROR_CELL = re.compile(r"#(?:N/?[AVD]|[¡¿]?[^\W\d]+(?:/0)?[!?]|#+)|Err:\d+")
_TOTAL = re.compile(r"(grand )?(totals?|sum|average)\W*", re.I)
_SCORE = re.compile(r"(0|[1-9]\d{0,5})\s*(?:[-‐‑–—−:/]|to)\s*(0|[1-9]\d{0,5})", re.I)
_MANGLED = re.compile(
    r"\d+([-/.:])\d+\1\d+.*|\d{5}(\.0*)?|0\d[-/.:]\d+|\d+[-/.:]0\d"
    r"|\d+[-. ]+[^\W\d]{3,9}\.?([- ]\d+)?|[^\W\d]{3,9}[- ]\d+"
)
_NO_COLUMNS = "this looks like a result, but does not have the columns of the header"
_NO_HEADER = "this looks like a result, but no header above it has a score"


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


def _player_called(name: str, match: Match) -> Player | None:
    """By the whole name, or else by a colour or a word of the name. Raises `ValueError`."""
    words, names = title_words(folded(name)), [title_words(folded(n)) for n in match.names]
    found = [player for player in Player if names[player] == words] or [
        player
        for player in Player
        if words in (player.name.lower(), player.letter.lower(), *names[player].split())
    ]
    if len(found) > 1:
        raise ValueError(f"the winner, {name[:40]}, could be either player: write the whole name")
    return found[0] if found else None


def _result(row: dict[str, str], match: Match) -> str:
    """The value of a `Result` tag, or nothing if none is given. Raises `ValueError`."""
    written = row.get("score", "")
    points = row.get("white points", ""), row.get("black points", "")
    written = "-".join(points) if any(points) else written
    by_winner = row.get("winner points", ""), row.get("loser points", "")
    named = row.get("winner", "").strip("-*?")
    winner = _player_called(named, match) if named else None
    if named and winner is None:
        raise ValueError(f"the winner, {named[:40]}, is not one of the two players")
    if any(by_winner) and not written:
        written = "-".join(by_winner[::-1] if winner is Player.BLACK else by_winner)
    present = [p for p in BOTH if match.tag(p.name).lower() not in ("", "bye", "-")]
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
    if winner is None:
        winner = _player_called(written.removesuffix(" wins"), match)
        if winner is not None:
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
    match = Match([tag for tag in tags if tag.name[0].isupper()], format=Format.CSV)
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


def _are_names(cells: list[str]) -> bool:
    """A row of standings has figures, and a note is a sentence."""
    return len(cells) > 1 and all(cell[0].isupper() and cell.count(" ") < 4 for cell in cells)


class _Table:
    """Reads rows in order. Each header holds until the next one."""

    def __init__(self) -> None:
        self._columns: list[str] = []
        self._players: set[str] = set()
        self._in_standings = False
        # The round of the rows that give none, and whether it is from a title.
        self._round, self._is_titled = "", False
        # A merged cell is saved in its first row only, so it never repeats the one above.
        self._has_merged_rounds = True

    def read(self, row: Row) -> Match | None:
        """None for a row that is a header, a title, a note or a total."""
        filled = [cell for cell in row.cells if cell]
        names_a_player = not self._players.isdisjoint(filled)
        if found := _columns(row):
            self._columns, self._in_standings = found if _has_results(row, found) else [], False
            self._round = self._round if self._is_titled else ""
            self._has_merged_rounds = True
        elif STANDINGS.search(row.text) and not (names_a_player or resembles_result(row.text)):
            self._columns, self._in_standings = [], True
        elif len(filled) == 1 and not (names_a_player and self._columns):
            if resembles_result(row.text):
                return _refused(row, _NO_COLUMNS if self._columns else _NO_HEADER)
            self._read_title(filled[0])
        elif self._columns:
            return self._read_row(row, names_a_player)
        elif resembles_result(row.text) or (self._in_standings and _are_names(filled)):
            return _refused(row, _NO_HEADER)
        return None

    def _read_title(self, title: str) -> None:
        if found := _ROUND_TITLE.fullmatch(title):
            self._round, self._is_titled = found[1].strip(), True
        elif title.count(" ") < 3 or re.search(r"round|final", title, re.I):
            # It may start another round, and a wrong round would part a row from its transcript.
            self._round = ""

    def _round_of(self, written: str) -> str:
        if written:
            if written == self._round and not self._is_titled:
                self._has_merged_rounds = False
            self._round, self._is_titled = written, False
        return written or (self._round if self._is_titled or self._has_merged_rounds else "")

    def _read_row(self, row: Row, names_a_player: bool) -> Match | None:
        width = len(self._columns)
        values = dict(zip(self._columns, row.cells + [""] * width, strict=False))
        values.pop("", None)
        values["Round"] = self._round_of(values.get("Round", ""))
        sides = ("White", "Black") if "White" in values else ("winner", "loser")
        names = [values[side] for side in sides if values[side]]
        has_result = any(v for c, v in values.items() if c.islower() and c not in sides)
        if error := next(filter(_ERROR_CELL.fullmatch, values.values()), None):
            return _refused(row, f"a cell of this row shows the spreadsheet's error {error}")
        if row.cells and row.cells[0].startswith("# "):
            message = "a result that starts with # is not counted: delete the # or the row"
            return _refused(row, message) if has_result or resembles_result(row.text) else None
        is_total = len(names) < 2 and any(map(_TOTAL.fullmatch, row.cells))
        if is_total or not re.search(r"\w", row.text):
            return None
        if not (names or _SCORE.fullmatch(values.get("score", ""))):
            return _refused(row, _NO_COLUMNS) if resembles_result(row.text) else None
        if len(names) == 1 and not has_result and _ROUND_TITLE.fullmatch(names[0]):
            self._read_title(names[0])
            return None
        # A sentence that was typed with a comma in it.
        is_prose = any(n.count(" ") > 2 for n in names) and any(n[0].islower() for n in names)
        if is_prose and not (has_result or names_a_player or "bye" in names):
            message = "this row may be a result or a note: start a note with # and a space"
            return None if "White" in values else _refused(row, message)
        if any(row.cells[width:]):
            message = "this row has more cells than the header: does a name need quotes?"
            return _refused(row, message)
        if "White" not in values and [*map(str.isdecimal, names)] == [False, True]:
            return _refused(row, f"the loser is a number, {names[1][:30]}: is this another table?")
        self._players.update(names)
        return _match(row, values)


def _read_table(rows: Iterable[Row]) -> Iterator[Match]:
    return filter(None, map(_Table().read, rows))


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
    sheets = workbook_sheets(data)
    hidden = [each for each in sheets if each.is_hidden and any(map(_columns, each.rows))]
    left_out = [f"the hidden sheet {each.name}" for each in hidden]
    for rows in (each.rows for each in sheets if not each.is_hidden):
        if has_turns("\n".join(row.text for row in rows)):
            message = "this spreadsheet has moves in it: save that sheet as .csv"
            raise UnreadableError(message, line=rows[0].line)
        if any(map(_columns, rows)):
            for match in _read_table(rows):
                match.dropped, left_out = left_out, []
                yield match
        elif resemble_results(row.text for row in rows):
            raise headless_results(rows[0].line)


def read_workbook(data: bytes) -> Iterator[Match]:
    reason = "this spreadsheet has no results under a header such as white, black, score"
    return _not_empty(_read_sheets(data), reason)
