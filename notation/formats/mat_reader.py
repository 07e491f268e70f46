"""Reads Jellyfish `.mat` and `.txt` match files, as sites and programs really write them."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from blotbook.notation import limits
from blotbook.notation.actions import OFF
from blotbook.notation.boards import board_of, has_lines, starting_board
from blotbook.notation.dates import spelled_date
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.formats.comments import take_comment
from blotbook.notation.formats.foreign import (
    change_sides,
    close_game,
    has_double,
    is_at_match_point,
    single_legs,
)
from blotbook.notation.formats.mat_rows import CELL_START, RIGHT_COLUMN, ROW_NUMBER, read_row
from blotbook.notation.records import (
    BLACK,
    THE_MATCH,
    WHITE,
    Aside,
    Call,
    CubeAction,
    CubeAt,
    Format,
    Game,
    Heading,
    Match,
    Player,
    Resigns,
    Statement,
    Tag,
    Turn,
    Unreadable,
    Wins,
    last_said,
    syntax_error,
)
from blotbook.notation.wording import folded

_LENGTH_LINE = re.compile(r"\s*(?:(\d{1,6})[\s-]+points?\s+match|money\s+session)\s*$", re.I)
_GAME_LINE = re.compile(r"\s*game\s+(\d{1,6})\s*$", re.I)
_TAG_LINE = re.compile(r'\s*;\s*\[(?:(\w[\w .-]*?)\s*["“](.*)["”]|(\w+) (.*))\s*\]([^\]]*)$')
_PLACED_COMMENT = re.compile(r"; Game (\d{1,6}), action (\d{1,6}):(.*)")
_SET_POSITION = re.compile(r";\s*set pos\s*=\s*(?:([-a-o]{26})/(-?\d\d?)\s*$)?", re.I)
_RATING = re.compile(r",\s?(\d{3,}(?:\.\d+)?)$")
_LEFT_SCORE = re.compile(r":\s*(\d{1,6})(?=\s|$)")
_TYPICAL_ROW = re.compile(r"\s*(;\s*\[|\d+\)\s+(\d\d:|doubles))", re.I)
_START = re.compile(r"^ *\d+ point match\s+Game \d+ *\n.*:.*:.*\s+1\)", re.M)
_GAM_NAMES = re.compile(r"\s*([^\s:;][^:]*?)\s{3,}([^\s:][^:]*?)\s*")
# No program that sets out columns starts the right one earlier.
_NARROWEST = 32
# A second one of these tags starts another match.
_ONCE = ("Length", "Result")
_NACKGAMMON = starting_board("nackgammon")

VARIATIONS = {
    "standard": "Backgammon",
    "nackgammon": "NackGammon",
    "hypergammon": "HyperGammon (3)",
    "longgammon": "LongGammon",
}
RENAMED_TAGS = {"EventDate": "Date", "Beaver": "Beavers"}
# Without this tag, a first game at match point is the Crawford game unless it has a double.
POST_CRAWFORD = "PostCrawford"


def column_name(name: str) -> str:
    """A name as a score line can hold it, where a colon ends it and a comma starts a rating."""
    return " ".join(re.sub(r"[:;]|,(?=\s*\d)", " ", name).split())


def resembles_row(line: str) -> bool:
    return any(shape.match(line) for shape in (_TYPICAL_ROW, _LENGTH_LINE, _GAME_LINE))


def without_preface(text: str) -> str:
    """A report of any length may come before a match."""
    return text[start.start() :] if (start := _START.search(text)) else text


def length_tag(line: str, span: Span) -> Tag | None:
    """What a line such as `5 point match` says."""
    length = _LENGTH_LINE.match(line)
    return Tag(span, "Length", str(int(length[1] or 0))) if length else None


def read_score(line: str) -> tuple[tuple[str, str], tuple[int, int]] | None:
    rest, _, right = line.rpartition(":")
    left = _LEFT_SCORE.search(rest)
    if not left or not re.fullmatch(r"\s*\d{1,6}\s*", right):
        return None
    return (rest[: left.start()].strip(), rest[left.end() :].strip()), (int(left[1]), int(right))


def _may_be_one_name(first: str, second: str) -> bool:
    """A score line may cut a name short, or leave it out."""
    shorter, longer = sorted((folded(first), folded(second)), key=len)
    return longer.startswith(shorter)


def _translate_tag(span: Span, name: str, value: str) -> Tag:
    """A foreign tag as the `.blot` tag that means the same."""
    key = name.lower()
    if key == "variation":
        spelled = re.sub(r"\W", "", value.lower())
        setups = {re.sub(r"\W", "", v.lower()): setup for setup, v in VARIATIONS.items()}
        return Tag(span, "Setup", setups.get(spelled, value))
    if key == "cubelimit" and value == "1":
        return Tag(span, "Cube", "off")
    name = next((ours for theirs, ours in RENAMED_TAGS.items() if theirs.lower() == key), name)
    return Tag(span, name, spelled_date(value, "-") if name.lower() == "date" else value)


def _tag(line: str, span: Span, *, among_games: bool) -> tuple[Tag | None, str]:
    """The tag on a line, if it has one, and the text that follows it."""
    found = _TAG_LINE.match(line)
    # Among the games, only a quoted value tells a tag from a comment in brackets.
    if found and (found[1] or not (among_games or found[5].strip())):
        tag = _translate_tag(span, found[1] or found[3], found[2] or found[4] or "")
        return tag, found[5].strip()
    return length_tag(line, span), ""


class _Reader:
    def __init__(self) -> None:
        self.match = Match(format=Format.MAT)
        self.tags: dict[str, Tag] = {}
        self.names: tuple[str, ...] = ()
        # The games that have the players in the other columns.
        self.swapped: list[Game] = []
        self.unreadable = 0
        # The last offset that is known to belong to the left column, once a right cell has shown.
        self.margin: int | None = None
        # How many of this game's numbered rows had no action.
        self.empty_rows = 0
        # Comments from the header, by the game and the number of actions that they follow.
        self.placed: dict[tuple[int, int], list[tuple[Span, str]]] = {}

    def set_tag(self, tag: Tag) -> None:
        if old := self.tags.get(tag.name.lower()):
            old.span, old.value = tag.span, tag.value
        else:
            self.tags[tag.name.lower()] = tag
            self.match.header.append(tag)

    def read(self, line: str, span: Span) -> None:
        """Any line but a tag."""
        games = self.match.games
        statements = games[-1].statements if games else self.match.header
        label = ROW_NUMBER.match(line)
        if position := _SET_POSITION.match(line.strip()):
            statements += self._set_position(position, span)
        elif not games and (placed := _PLACED_COMMENT.match(line)):
            self.placed.setdefault((int(placed[1]), int(placed[2])), []).append((span, placed[3]))
        elif line[span.column - 1] == ";":
            take_comment(statements, span, line[span.column :], public=False)
        elif heading := _GAME_LINE.match(line):
            games.append(Game(Heading(span, int(heading[1]))))
            self.empty_rows = 0
        elif games and games[-1].heading.score is None and (score := read_score(line)):
            self._take_score(span, *score)
        elif label or (games and not self._is_postscript(line)):
            if not games:
                games.append(Game(Heading(span, 1)))
                self._take_lone_names()
            self.take_row(line, span.line, label)
        else:
            take_comment(statements, span, line, public=False)

    def _set_position(self, position: re.Match[str], span: Span) -> list[Statement]:
        """XG's line has the left player's board, and the cube as a power of two with its owner."""
        if not (position[1] and self.match.games):
            message = (
                "`Set Pos` goes inside a game, with a board of 26 letters, a slash and the cube"
            )
            return [syntax_error(span, position.string, message)]
        board, cube = board_of(position[1]), int(position[2])
        begun = last_said(self.match.games[-1].statements)
        if board == starting_board(self.match.tag("Setup")) and not (cube or begun):
            return []
        owned = [CubeAt(span, 2 ** abs(cube), BLACK if cube > 0 else WHITE)] if cube else []
        return [*has_lines(span, board), *owned]

    def _take_lone_names(self) -> None:
        """A `.gam` file is one game, with nothing but the names above its columns."""
        last = self.match.header[-1] if self.match.header else None
        if isinstance(last, Aside):
            line = self.match.lines[last.span.line]
            scored, found = read_score(line), _GAM_NAMES.fullmatch(line)
            if names := scored[0] if scored else found and (found[1], found[2]):
                self.match.header.pop()
                self._take_score(last.span, names, scored[1] if scored else (0, 0))

    def _is_postscript(self, line: str) -> bool:
        """Whether this is free text after a game's result."""
        ended = isinstance(last_said(self.match.games[-1].statements), Wins)
        return ended and not CELL_START.match(line.lstrip())

    def _take_score(self, span: Span, written: tuple[str, str], score: tuple[int, int]) -> None:
        names, game = tuple(_RATING.sub("", name) for name in written), self.match.games[-1]
        if not self.names:
            self.names = names
            for side, name, rated in zip(("White", "Black"), names, written, strict=True):
                # A tag has the full name, where the score line could not hold it.
                if name and name != column_name(self.match.tag(side)):
                    self.set_tag(Tag(span, side, name))
                if rating := _RATING.search(rated):
                    self.set_tag(Tag(span, f"{side}Rating", rating[1]))
        if names != self.names and names[::-1] == self.names:
            self.swapped.append(game)
        elif names != self.names and not all(map(_may_be_one_name, names, self.names)):
            message = f"this game has {' v '.join(names)}, and the first {' v '.join(self.names)}"
            fault = Diagnostic(Code.WRONG_NAMES, span, f"{message}: give each match its own file")
            self.match.header.append(Unreadable(span, self.match.lines[span.line], fault))
        game.heading.span, game.heading.score = span, score
        # Names that are set out in columns mean that the rows are too.
        if self.margin is None and self.match.lines[span.line].rfind(written[1]) >= _NARROWEST:
            self.margin = _NARROWEST - 4

    def take_row(self, line: str, number: int, label: re.Match[str] | None) -> None:
        statements = self.match.games[-1].statements
        row = read_row(line, number, label, RIGHT_COLUMN if self.margin is None else self.margin)
        self.empty_rows += not row
        left_number = 2 * (int(label[1]) - self.empty_rows) - 1 if label else None
        for statement in row:
            if type(statement) is Turn:
                if left_number is not None:
                    statement.number = left_number + statement.player
                if statement.player is BLACK:
                    left = len(line[: statement.span.column].expandtabs()) - 4
                    if not self.margin or left < self.margin:
                        self.margin = left
                # DailyGammon starts each game of Nackgammon with an "illegal play" that sets it up.
                if statement.outcome == _NACKGAMMON and Turn not in map(type, statements):
                    self.set_tag(Tag(statement.span, "Setup", "nackgammon"))
                    continue
            else:
                self.unreadable += isinstance(statement, Unreadable)
                if isinstance(statement, CubeAction) and self._answers_resignation(statement):
                    continue
                self._follow(statements, statement)
            statements.append(statement)

    def _answers_resignation(self, answer: CubeAction) -> bool:
        """A resignation that is rejected is no part of the game."""
        statements = self.match.games[-1].statements
        offer = last_said(statements)
        if not (isinstance(offer, Resigns) and answer.call in (Call.TAKES, Call.DROPS)):
            return False
        if answer.call is Call.DROPS:
            statements.remove(offer)
        return True

    def _follow(self, statements: list[Statement], statement: Statement) -> None:
        previous = last_said(statements)
        match previous, statement:
            case CubeAction(call=Call.BEAVERS | Call.RACCOONS), CubeAction() as answer:
                if answer.call is Call.BEAVERS:
                    answer.call = Call.RACCOONS
            case Resigns() as resigns, Wins() as wins:
                # `Wins` gives the size. Only `Resigns` is sure to be in the loser's column.
                cell = self.match.lines[resigns.span.line][resigns.span.column - 1 :]
                if resigns.player is not wins.player or re.match("losses|resigned", cell, re.I):
                    wins.and_match |= resigns.multiple == THE_MATCH
                    wins.resigned = not resigns.implied
                    statements.remove(resigns)

    def _credit_the_finisher(self, game: Game, following: Heading | None) -> None:
        """Some sites put `Wins` in the cell after the last bear-off, whoever has won."""
        said = (s for s in reversed(game.statements) if not isinstance(s, Aside))
        match next(said, None), next(said, None):
            case Wins() as wins, Turn() as turn if wins.span.line == turn.span.line:
                before, after = game.heading.score, following and following.score
                is_confirmed = before and after and after[wins.player] > before[wins.player]
                if not is_confirmed and self._has_borne_off(turn.player, game.statements):
                    wins.player = turn.player

    def _has_borne_off(self, player: Player, statements: list[Statement]) -> bool:
        turns = (s for s in statements if isinstance(s, Turn) and s.player is player)
        off = sum(leg.to == OFF for turn in turns for _, leg in single_legs(turn))
        return off == sum(count for count in starting_board(self.match.tag("Setup")) if count > 0)

    def _place_comments(self) -> None:
        for number, game in enumerate(self.match.games, 1):
            written, game.statements = game.statements, []
            for actions in range(len(written) + 1):
                game.statements += written[max(actions - 1, 0) : actions]
                for span, text in self.placed.pop((number, actions), ()):
                    take_comment(game.statements, span, text, public=False)
        for (number, actions), comments in self.placed.items():
            for span, text in comments:
                astray = f"Game {number}, action {actions}: {text}"
                take_comment(self.match.header, span, astray, public=False)

    def finish(self) -> Match:
        match = self.match
        for game in self.swapped:
            change_sides(game)
        if self.placed:
            self._place_comments()
        for game, following in zip_longest(match.games, (g.heading for g in match.games[1:])):
            self._credit_the_finisher(game, following)
            close_game(game)
        galaxy = "galaxy" in match.tag("Site").lower()
        if galaxy and match.tag("Length") == "16" and len(match.games) == 1:
            # That is how Backgammon Galaxy exports a money game.
            self.set_tag(Tag(match.tags["length"].span, "Length", "0"))
            self.set_tag(Tag(match.tags["length"].span, "Jacoby", "on"))
        unwanted = {POST_CRAWFORD.lower(), "" if match.round else "round"}
        if match.games:
            first = match.games[0]
            stated = match.tag(POST_CRAWFORD).lower()
            past = stated == "on" if stated else has_double(first)
            first.heading.crawford = is_at_match_point(match, first) and not past
        match.header = [
            s for s in match.header if not (type(s) is Tag and s.name.lower() in unwanted)
        ]
        leading = {"white": 0, "black": 1}
        match.header.sort(key=lambda s: leading.get(s.name.lower(), 2) if type(s) is Tag else 2)
        return match


def read_mat(text: str, first_line: int = 1) -> Iterator[Match]:
    reader = _Reader()
    for number, line in enumerate(text.split("\n"), first_line):
        games = reader.match.games
        # Nearly every line is a numbered row under a score line, so that is tried first.
        if games and games[-1].heading.score and (label := ROW_NUMBER.match(line)):
            reader.match.lines[number] = line
            reader.take_row(line, number, label)
        elif words := line.strip():
            column = line.index(words[0]) + 1
            span = Span(number, column, column + len(words))
            tag, remark = _tag(line, span, among_games=bool(games))
            if tag and (games or (tag.name in _ONCE and tag.name.lower() in reader.tags)):
                yield reader.finish()
                reader = _Reader()
            reader.match.lines[number] = line
            if tag:
                reader.set_tag(tag)
            else:
                reader.read(line, span)
            if remark:
                take_comment(reader.match.header, span, remark, public=False)
        limits.check_match(len(reader.match.lines), reader.unreadable, number)
    yield reader.finish()
