"""Reads Jellyfish `.mat` and `.txt` match files, as sites and programs really write them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from io import StringIO
from itertools import zip_longest
from typing import TypeGuard

from blotbook.notation import limits
from blotbook.notation.actions import OFF, Action, Roll
from blotbook.notation.blot.lines import parse_play, parse_roll, too_long
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.boards import board_of, has_lines, mirrored, starting_board
from blotbook.notation.dates import spelled_date
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.formats.comments import take_comment
from blotbook.notation.formats.foreign import (
    change_sides,
    close_game,
    has_double,
    is_at_match_point,
    is_classic_move,
    single_legs,
)
from blotbook.notation.records import (
    BLACK,
    THE_MATCH,
    WHITE,
    Aside,
    Blank,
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
    ToPlay,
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
_ROW_NUMBER = re.compile(r"\s*(\d{1,6})\)")
_CELL_START = re.compile(
    r"(?<![^\s)])(?:\d\d:(?:\s*illegal play\s*\(.*;\s*\))?|\d+\)(?=\s)"
    r"|doubles|beavers|raccoons|takes|accepts|drops|passes|rejects|wins|loss?es|(?<!by )resigns?"
    r"|concedes|forfeits|gives up)",
    re.I,
)
_WORD = re.compile(r"\S+")
_TYPICAL_ROW = re.compile(r"\s*(;\s*\[|\d+\)\s+(\d\d:|doubles))", re.I)
_START = re.compile(r"^ *\d+ point match\s+Game \d+ *\n.*:.*:.*\s+1\)", re.M)
_NO_MOVE = re.compile(r"(cannot|can['’]?t) move|no (move|play)|\.{3}", re.I)
_CALL = re.compile(
    r"([a-z]+)(?:\s*(?:[=-]{1,3}>|to)?\s*(\d{1,7}))?(?:\s+points?)?( and the match)?", re.I
)
_MANNER = re.compile(r" (\([a-z ]+\)|by [a-z]+)", re.I)
_RESIGNATION = re.compile(
    r"(?:resign(?:s|ed)?|concedes|forfeits|gives up)"
    r"(?: (?:an? |the )?(normal|single|game|gammon|backgammon|match))?(?: game)?",
    re.I,
)
# Sites write these in the winner's column. `Losses` may stand in either.
_RESIGNED = re.compile(r"resigned\s+(game|match)", re.I)
_MULTIPLES = {"gammon": 2, "backgammon": 3, "match": THE_MATCH}
_GAM_NAMES = re.compile(r"\s*([^\s:;][^:]*?)\s{3,}([^\s:][^:]*?)\s*")
_CALLS = {call.value: call for call in Call} | {
    "accepts": Call.TAKES,
    "passes": Call.DROPS,
    "rejects": Call.DROPS,
}
_RIGHT_COLUMN = 20
# No program that sets out columns starts the right one earlier.
_NARROWEST = 32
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


def _snowie_turn(cell: str, span: Span, player: Player, roll: Roll) -> Statement:
    """Reads `Illegal play (...)`, whose position is seen by the player who is to move next."""
    counts = cell.rstrip(" );").split(";")[-28:-2]
    if len(counts) != 26 or not all(re.fullmatch(r"-?\d\d?", count) for count in counts):
        return syntax_error(span, cell, "the position of this illegal play cannot be read")
    board = [int(count) for count in counts]
    board[0], board[25] = -abs(board[0]), abs(board[25])
    return Turn(span, player, roll, outcome=mirrored(board))


@lru_cache(maxsize=8192)
def _move(word: str) -> Action | None:
    with suppress(ValueError):
        [move] = parse_play(word)
        # In this format, braces and # start no remark.
        return move if is_classic_move(move) and not re.search("[#{]", word) else None
    return None


def _turn(line: str, span: Span, player: Player) -> Statement:
    number, start, end = span.line, span.column + 2, span.end - 1
    cell = line[start - 3 : end]
    if re.fullmatch(r"00:[\s?]*", cell):
        # No dice were rolled, because the game was resigned.
        return Aside(span)
    if cell[:2].strip("123456"):
        return syntax_error(span, cell, "a die shows 1 to 6", Span(number, start - 2, start))
    roll, actions, words = parse_roll(cell[:2]), [], []
    for word in _WORD.finditer(line, start, end):
        at = Span(number, word.start() + 1, word.end() + 1)
        if move := _move(word[0]):
            actions.append(move)
            words.append(at)
            continue
        if word[0] == "0/0":
            # A die that was not needed for the last checker.
            continue
        play = line[start:end].strip()
        if _NO_MOVE.fullmatch(play):
            return Turn(span, player, roll)
        if not play.strip("?"):
            return ToPlay(span, player, roll)
        if play.lower().startswith("illegal play"):
            return _snowie_turn(cell, span, player, roll)
        message = f"expected a move such as 13/7, but found `{word[0][:30]}`"
        return syntax_error(span, cell, message, at)
    turn = Turn(span, player, roll, tuple(actions), tuple(words))
    turn.blank = None if actions else Blank.MIDGAME
    return (len(cell) > 10 and too_long(turn, cell)) or turn


def _call(cell: str, span: Span, player: Player) -> Statement:
    """Reads a cell that is not a turn. `Losses` is a resignation of no stated size."""
    words = _CALL.fullmatch(_MANNER.sub("", " ".join(cell.split())))
    verb = words[1].lower() if words else ""
    value = int(words[2]) if words and words[2] else None
    if verb in _CALLS:
        return CubeAction(span, player, _CALLS[verb], value)
    if verb == "wins" and value is not None:
        return Wins(span, player, value, bool(words and words[3]))
    if resigned := _RESIGNATION.fullmatch(" ".join(cell.split())):
        return Resigns(span, player, _MULTIPLES.get((resigned[1] or "").lower(), 1))
    if verb in ("losses", "loses", "resign", "resigns"):
        return Resigns(span, player)
    message = f"expected a roll and its moves, a cube action or a result, but found `{cell[:30]}`"
    return syntax_error(span, cell, message)


def _may_share_cell(statement: Statement) -> TypeGuard[Turn | ToPlay | CubeAction]:
    """Whether its player's result may follow it directly. After a drop, the other player wins."""
    if isinstance(statement, CubeAction):
        return statement.call is Call.TAKES
    return isinstance(statement, Turn | ToPlay)


def read_row(line: str, number: int, margin: int = _RIGHT_COLUMN) -> list[Statement]:
    """The actions of one row, with the left column as White. The right one starts past `margin`."""
    label = _ROW_NUMBER.match(line)
    body = label.end() if label else 0
    starts = [found.start() for found in _CELL_START.finditer(line, body)]
    first = len(line) - len(line[body:].lstrip())
    if first < len(line) and first not in starts:
        starts.insert(0, first)
    row: list[Statement] = []
    player = BLACK if len(line[:first].expandtabs()) > _RIGHT_COLUMN else WHITE
    for start, stop in zip(starts, [*starts[1:], len(line)], strict=False):
        cell = line[start:stop].rstrip()
        span = Span(number, start + 1, start + 1 + len(cell))
        if cell[2:3] == ":" and cell[:2].isdecimal():
            row.append(_turn(line, span, player))
        elif _ROW_NUMBER.fullmatch(cell):
            # Galaxy repeats the row number before a result.
            continue
        else:
            said = _call(cell, span, player)
            if isinstance(said, Wins | Resigns) and row and _may_share_cell(last := row[-1]):
                own_cell = last.player is BLACK or len(line[:start].expandtabs()) <= margin
                said.player = player = last.player if own_cell else player
            if isinstance(said, Resigns) and _RESIGNED.match(cell):
                said.player = player.opponent
            row.append(said)
        player = player.opponent
    return [statement for statement in row if not isinstance(statement, Aside)]


def reread(old: Statement, line: str, scribe: Scribe) -> Statement | None:
    new = next((s for s in read_row(line, old.span.line) if s.span.column == old.span.column), None)
    if isinstance(new, Turn) and isinstance(old, Turn):
        new.player = old.player
    return new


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
        games = self.match.games
        statements = games[-1].statements if games else self.match.header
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
        elif _ROW_NUMBER.match(line) or (games and not self._is_postscript(line)):
            if not games:
                self._take_lone_names()
            if not games:
                games.append(Game(Heading(span, 1)))
            self._take_row(line, span.line)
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
                self.match.games.append(Game(Heading(last.span, 1)))
                self._take_score(last.span, names, scored[1] if scored else (0, 0))

    def _is_postscript(self, line: str) -> bool:
        """Whether this is free text after a game's result."""
        ended = isinstance(last_said(self.match.games[-1].statements), Wins)
        return ended and not _CELL_START.match(line.lstrip())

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
        elif not all(map(_may_be_one_name, names, self.names)):
            message = f"this game has {' v '.join(names)}, and the first {' v '.join(self.names)}"
            fault = Diagnostic(Code.WRONG_NAMES, span, f"{message}: give each match its own file")
            self.match.header.append(Unreadable(span, self.match.lines[span.line], fault))
        game.heading.span, game.heading.score = span, score
        # Names that are set out in columns mean that the rows are too.
        if self.margin is None and self.match.lines[span.line].rfind(written[1]) >= _NARROWEST:
            self.margin = _NARROWEST - 4

    def _take_row(self, line: str, number: int) -> None:
        statements = self.match.games[-1].statements
        row = read_row(line, number, _RIGHT_COLUMN if self.margin is None else self.margin)
        label = _ROW_NUMBER.match(line)
        self.empty_rows += not row
        for statement in row:
            if type(statement) is Turn:
                if label:
                    statement.number = 2 * (int(label[1]) - self.empty_rows) - 1 + statement.player
                if statement.player is BLACK:
                    left = len(line[: statement.span.column].expandtabs()) - 4
                    self.margin = min(left, self.margin or left)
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
                    statements.remove(resigns)

    def _credit_the_finisher(self, game: Game, following: Heading | None) -> None:
        """Some sites put `Wins` in the cell after the last bear-off, whoever has won."""
        match [s for s in game.statements if not isinstance(s, Aside)][-2:]:
            case [Turn() as turn, Wins() as wins] if wins.span.line == turn.span.line:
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
    for number, line in enumerate(StringIO(text), first_line):
        line, words = line.removesuffix("\n"), line.strip()
        if not words:
            continue
        column = line.index(words[0]) + 1
        span = Span(number, column, column + len(words))
        found, tag = _TAG_LINE.match(line), length_tag(line, span)
        # Among the games, only a quoted value tells a tag from a comment in brackets.
        if found and (found[1] or not (reader.match.games or found[5].strip())):
            tag = _translate_tag(span, found[1] or found[3], found[2] or found[4] or "")
        is_repeated = tag and tag.name in ("Length", "Result") and tag.name.lower() in reader.tags
        if tag and (reader.match.games or is_repeated):
            yield reader.finish()
            reader = _Reader()
        reader.match.lines[number] = line
        if tag:
            reader.set_tag(tag)
            if found and found[5].strip():
                take_comment(reader.match.header, span, found[5], public=False)
        else:
            reader.read(line, span)
        limits.check_match(len(reader.match.lines), reader.unreadable, number)
    yield reader.finish()
