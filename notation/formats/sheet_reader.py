"""Reads the two-column score sheet: the `.mat` layout, with `.blot` statements in its cells."""

import re
from collections.abc import Callable, Iterator

from blotbook.notation.blot import habits
from blotbook.notation.blot.lines import ANNOTATION, lift_remarks
from blotbook.notation.blot.parser import gather
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.formats.mat_reader import length_tag, read_score
from blotbook.notation.formats.sheet_layout import Layout, Place, left_player, with_tabs
from blotbook.notation.records import (
    BLACK,
    WHITE,
    Aside,
    Format,
    Game,
    Heading,
    Match,
    Player,
    Remark,
    Score,
    Statement,
    Tag,
    Turn,
    Unreadable,
    last_said,
)
from blotbook.notation.wording import listed, with_plain_spaces

_OPENER = r"[0-6]r?-?[0-6]?r?(?::|\s|$)|holds?|(?:re)?double|take|drop|pass|beaver|resign|win"
# In a cell of its own, a row's number needs no stop.
_NUMBER = r"(\d{1,6}) *(?:[.)]|(?=[\t|][ \t|]*+(?:[0-6]-?[0-6][: \t]|[dtrwh][a-z]{2}|$)))"
_LABEL = re.compile(rf"[\s|]*+{_NUMBER}", re.I)
_CELL_START = re.compile(rf"{_OPENER}|accept|raccoon|has\b|to play", re.I)
_NUMBERS_TITLE = re.compile(r"^[\s|]*(turn|move|row|no\.?)(?= {3}| *[\t|])", re.I)
_GAP = re.compile(r"[ \t|]+")
_UNNUMBERED = r"[0-6][0-6]:? \S*/.*?(?: {3}|[\t|])[ \t|]*+"
_ROW = re.compile(rf"^[ \t|]*+(?:{_NUMBER}[ \t|]++|{_UNNUMBERED})(?:{_OPENER})", re.I | re.M)
_GAME = re.compile(r"^[ \t]*+game[ \t]*\d", re.I | re.M)
# This much is looked at, on each side of the first game's start.
_SNIFFED = 1000
_SCORES = re.compile(r"^[ \t]*+game.*+\s++[^\n:]++: *\d+ [^\n:]++: *\d+ *$", re.I | re.M)
_PLAYERS_LINE = re.compile(r"^[ \t]*+(?:\d{1,6}[.)])?[ \t]*+[^\W\d][^\n:/]*+:[^\n:]*/", re.M)
# No program writes any of these into a `.mat` file.
_NOT_MAT = re.compile(
    r"^[ \t]*+(?:\[(?:white|black|variant|length)\b|;\s*\[variant \"?(?!\"|backgammon)"
    r"|holds? \d|\d+\)[^;\n]*(?:-> ?\d\d|\bin/\d)|\d+\.[ \t]+\d\d:"
    r"|(?:white|black)(?: *:[ \t]*+[^\d\s]|\b.*\bscore\b)"
    r"|[0-6][0-6]:? \S*/|[ |]*\d+\)?[^;\n]*[\t|][ \t|]*\d\d[: \t])",
    re.I | re.M,
)
# A gap this wide parts two cells, wherever each makes sense by itself.
_WIDE = 3
_TRIED_GAPS = 8
_MEASURED_LINES, _MEASURED_ROWS = 80, 6


def recognise(text: str) -> float:
    text = re.sub(ANNOTATION, "", text)
    game = _GAME.search(text)
    start = game.start() if game else 0
    text = with_tabs(with_plain_spaces(text[max(start - _SNIFFED, 0) : start + _SNIFFED]))
    if not _NOT_MAT.search(text):
        return 0.0
    rows = len(_ROW.findall(text)) + len(_SCORES.findall(text))
    return float(rows > len(_PLAYERS_LINE.findall(text)))


def _moved(span: Span, line: int, by: int) -> Span:
    if span.line != line:
        return span
    return Span(line, max(span.column + by, 1), span.end + by)


def _joined(cell: str) -> str:
    """A roll, its play and its re-roll may each have a column."""
    if "|" not in cell:
        return cell
    letters = zip(cell, lift_remarks(cell)[0], strict=True)
    return "".join(" " if bare == "|" else letter for letter, bare in letters)


def _cell(text: str, line: int, start: int, end: int, player: Player, scribe: Scribe) -> Statement:
    """The statement in a stretch of a row, with its places and fixes in terms of the row."""
    said = f"{player.letter} {_joined(text[start:end])}"
    statement = habits.read_line(said.rstrip(" \t|"), line, scribe)
    statement.span = _moved(statement.span, line, start - 2)._replace(column=start + 1)
    if isinstance(statement, Turn):
        statement.words = tuple(_moved(word, line, start - 2) for word in statement.words)
    elif isinstance(statement, Unreadable):
        fault, kept = statement.diagnostic, start + len(statement.text) - 2
        fixes = (
            fix._replace(text=text[:start] + fix.text[2:] + text[kept:]) for fix in fault.fixes
        )
        statement.diagnostic = fault._replace(
            span=_moved(fault.span, line, start - 2), fixes=(*fixes,) if "\n" not in text else ()
        )
    return statement


def _is_cell(text: str) -> bool:
    return habits.readable(f"W {_joined(text)}", 1, Scribe()) is not None


def _split(bare: str, start: int) -> int | None:
    """Where the right cell starts, in a row that has two."""
    end = len(bare.rstrip(" \t|\n"))

    def width(gap: re.Match[str]) -> int:
        return len(gap[0].replace("|", "\t").expandtabs())

    gaps = sorted(_GAP.finditer(bare, start, end), key=width, reverse=True)
    likely = [gap for gap in gaps if _CELL_START.match(bare, gap.end())][:_TRIED_GAPS]
    whole = _is_cell(bare[start:end])
    for gap in likely:
        parts = bare[start : gap.start()], bare[gap.end() : end]
        if (width(gap) >= _WIDE or not whole) and all(map(_is_cell, parts)):
            return gap.end()
    rolls = (gap for gap in likely if re.match(r"\S{1,5}:", bare[gap.end() :]))
    faulty = [*(gap for gap in gaps[:1] if width(gap) >= _WIDE), *rolls]
    return faulty[0].end() if faulty and not whole else None


def _starts(bare: str) -> list[int]:
    """Where each of a row's cells starts."""
    label = _LABEL.match(bare)
    start = len(bare) - len(bare[label.end() if label else 0 :].lstrip(" \t|\n"))
    if start == len(bare):
        return []
    return [start] if (right := _split(bare, start)) is None else [start, right]


def _cells(
    text: str, line: int, scribe: Scribe, left: Player, layout: Callable[[], Layout]
) -> list[Statement]:
    bare, remarks = lift_remarks(text)
    if not (starts := _starts(bare)):
        return [Aside(Span(line, 1, len(text) + 1), remarks=remarks)] if remarks else []
    start, right = starts[0], starts[-1]
    if right > start:
        gap = len(bare[:right].rstrip(" \t|"))
        # A remark between the cells is the left one's.
        end = max(gap, len(text[:right].rstrip(" \t|")))
        cells = [
            _cell(text, line, start, end, left, scribe),
            _cell(text, line, right, len(text), left.opponent, scribe),
        ]
    else:
        player = left.opponent if layout().is_right(Place.after(bare[:start])) else left
        cells = [_cell(text, line, start, len(text), player, scribe)]
    if early := lift_remarks(text[:start])[1]:
        cells[0].remarks = early + cells[0].remarks
    return cells


def reread(old: Statement, text: str, scribe: Scribe) -> Statement | None:
    """The cell keeps its column and its player, whatever the row's other cell says."""
    player, start = getattr(old, "player", None), old.span.column - 1
    if isinstance(old, Unreadable) and old.text[:2] in ("W ", "B "):
        player = Player("WB".index(old.text[0]))
    if player is None:
        return habits.reread(old, text, scribe)
    end = _split(lift_remarks(text)[0], start) or len(text)
    if not _is_cell(text[start:end]):
        return None
    cell = _cell(text, old.span.line, start, end, player, scribe)
    if isinstance(cell, Turn) and isinstance(old, Turn):
        cell.number = old.number
    return cell


class _Reader:
    def __init__(self, text: str, first_line: int) -> None:
        self._lines, self._first_line = text.split("\n"), first_line
        self._layout = Layout()
        # Headings that have been reported, which a sheet may repeat in every game.
        self._strangers: list[str] = []
        self._game: Game | None = None
        self._new_game(None, Match(), first_line)

    def _new_game(self, game: Game | None, match: Match, line: int) -> None:
        self._game, self._start, self._is_measured = game, line, False
        self.empty_rows = 0
        # On paper, two names that share a line stand over their columns.
        white, black = (match.tags.get(side, match).span for side in ("white", "black"))
        self.left = BLACK if white.line == black.line and black < white else WHITE

    def _following(self, line: int) -> list[str]:
        at = line - self._first_line
        return self._lines[at : at + _MEASURED_LINES]

    def _measure(self) -> Layout:
        """From the rows of this game that have two cells. Without any, the last layout stays."""
        if self._is_measured:
            return self._layout
        pairs, lone = list[list[Place]](), list[Place]()
        for text in self._following(self._start):
            if len(pairs) == _MEASURED_ROWS or (pairs and _GAME.match(text)):
                break
            if _ROW.match(bare := lift_remarks(text)[0]):
                places = [Place.after(bare[:start]) for start in _starts(bare)]
                if len(places) == 2:
                    pairs.append(places)
                else:
                    lone += places
        if pairs:
            left, right = zip(*pairs, strict=True)
            self._layout = Layout(left, right, tuple(lone))
        self._is_measured = True
        return self._layout

    def __call__(self, text: str, line: int, scribe: Scribe) -> list[Statement]:
        match = scribe.match
        game = match.games[-1] if match.games else None
        if game is None or game is not self._game:
            self._new_game(game, match, line)
        words = text.strip()
        span = Span(line, text.index(words[0]) + 1, len(text.rstrip()) + 1)
        if tag := length_tag(text, span):
            return [tag] if game or match.tag("Length") != tag.value else []
        if re.match(r";\s*\[", words):
            return [habits.read_line(text.replace(";", " ", 1), line, scribe)]
        if words[0] == ";":
            return [Aside(span, remarks=(Remark(words[1:]),))]
        if not words.strip("-=_+|: \t"):
            return []
        if whole := habits.readable(text, line, scribe):
            return [whole]
        if words[0] == "[":
            return [habits.read_line(text, line, scribe)]
        if game and last_said(game.statements):
            return self._row(text, line, scribe)
        if self._take_names(text, span, match):
            scribe.forget_names()
            return []
        is_row = game or _ROW.match(text) or _CELL_START.match(words.lstrip("| "))
        if not (is_row or "/" in words[:12]):
            # Any other text above the first game is a title.
            return [Aside(span, remarks=(Remark(f" {words}"),))]
        return self._row(text, line, scribe)

    def _headings(self, text: str, line: int) -> tuple[list[str], Score | None] | None:
        """The two names at the head of the columns, with or without the score."""
        if _LABEL.match(text):
            return None
        if scored := read_score(text.replace("|", " ")):
            return [*scored[0]], scored[1]
        names = re.split(r"\s*[\t|][\s|]*|\s{3,}", _NUMBERS_TITLE.sub("", text).strip(" \t|#"))
        if len(names) != 2 or any(map(_is_cell, names)) or re.search(r"[:/]|\d\d \d", text):
            return None
        # A title may have two parts as well, but more of the header follows it.
        following = next((each for each in self._following(line + 1) if each.strip()), "")
        return None if re.match(r"(?i)\s*(\[|[\w ]+:\s*[^\W\d])", following) else (names, None)

    def _take_names(self, text: str, span: Span, match: Match) -> bool:
        if not (found := self._headings(text, span.line)):
            return False
        written, score = found
        if not match.games:
            match.games.append(Game(Heading(span, 1)))
            self._new_game(match.games[0], match, span.line)
        if (left := left_player(written, match)) is not None:
            self.left = left
        elif written != self._strangers:
            self._strangers = written
            message = (
                f"the columns are headed {listed(written)}, but the tags name "
                f"{listed(match.names)}: write the same names in both"
            )
            match.header.append(Unreadable(span, text, Diagnostic(Code.WRONG_NAMES, span, message)))
        for player, name in zip((self.left, self.left.opponent), written, strict=True):
            side = player.name.title()
            if name and not match.tag(side) and name.lower() not in (side.lower(), side[0].lower()):
                match.header.append(Tag(span, side, name))
        if score:
            heading = match.games[-1].heading
            heading.span, heading.score = span, (score[self.left], score[self.left.opponent])
        if all(written):
            leads = text[: text.find(written[0])], text[: text.rfind(written[1])]
            self._layout = Layout((Place.after(leads[0]),), (Place.after(leads[1]),))
        return True

    def _row(self, text: str, line: int, scribe: Scribe) -> list[Statement]:
        cells, label = _cells(text, line, scribe, self.left, self._measure), _LABEL.match(text)
        self.empty_rows += not cells
        for turn in cells:
            if label and isinstance(turn, Turn):
                turn.number = 2 * (int(label[1]) - self.empty_rows) - (turn.player is self.left)
        return cells


def read_sheet(text: str, first_line: int = 1) -> Iterator[Match]:
    text = with_tabs(with_plain_spaces(text))
    return gather(text, first_line, _Reader(text, first_line), Format.SHEET)
