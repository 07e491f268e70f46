"""Reads Jellyfish `.mat` and `.txt` match files, as sites and programs really write them."""

import re
from collections.abc import Iterator

from blotbook.notation import limits
from blotbook.notation.actions import Roll, action_count, read_action, read_roll
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.formats.foreign import close_game, mirrored, take_comment
from blotbook.notation.parser import refuse_if_hopeless
from blotbook.notation.records import (
    BLACK,
    WHITE,
    Blank,
    Call,
    CubeAction,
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
)

LENGTH_LINE = re.compile(r"\s*(?:(\d{1,6})[\s-]+points?\s+match|money\s+session)\s*$", re.I)
GAME_LINE = re.compile(r"\s*game\s+(\d{1,6})\s*$", re.I)
_TAG_LINE = re.compile(r'\s*;\s*\[(?:(\w[\w .-]*?)\s*["“](.*)["”]|(\w+) (.*))\s*\]\s*$')
_PLACED_COMMENT = re.compile(r"; Game (\d{1,6}), action (\d{1,6}):(.*)")
_LEFT_SCORE = re.compile(r":\s*(\d{1,6})(?=\s|$)")
_ROW_NUMBER = re.compile(r"\s*\d{1,6}\)")
_CELL_START = re.compile(
    r"(?<![^\s)])(?:\d\d:(?:\s*illegal play\s*\(.*;\s*\))?|\d+\)(?=\s)"
    r"|doubles|beavers|raccoons|takes|accepts|drops|passes|rejects|wins|losses|resigns?)",
    re.I,
)
_POINT = r"(?:2[0-4]|1[0-9]|0?[1-9])"
_WORD = re.compile(
    rf"((?:bar|25|{_POINT})(?:/{_POINT}\*?)*/(?:{_POINT}|off|0)\*?(?:\([1-9]\)\*?)?)(?!\S)|\S+",
    re.I,
)
_NO_MOVE = re.compile(r"(cannot|can['’]?t) move|no (move|play)|\.{3}", re.I)
_CALL = re.compile(r"([a-z]+)(?:\s*(?:=>|to)?\s*(\d{1,7}))?(?:\s+points?)?( and the match)?", re.I)
_CALLS = {call.value: call for call in Call} | {
    "accepts": Call.TAKES,
    "passes": Call.DROPS,
    "rejects": Call.DROPS,
}
_RIGHT_COLUMN = 20

VARIATIONS = {
    "standard": "Backgammon",
    "nackgammon": "NackGammon",
    "hypergammon": "HyperGammon (3)",
    "longgammon": "LongGammon",
}
RENAMED_TAGS = {"EventDate": "Date", "Beaver": "Beavers"}

# DailyGammon starts each game of Nackgammon with an "illegal play" that leads to this board.
_NACKGAMMON = (0, -2, -2, 0, 0, 0, 4, 0, 3, 0, 0, 0, -4, 4, 0, 0, 0, -3, 0, -4, 0, 0, 0, 2, 2, 0)


def _unreadable(text: str, span: Span, at: Span, message: str) -> Unreadable:
    return Unreadable(span, text, Diagnostic(Code.SYNTAX, at, message))


def _snowie_turn(cell: str, span: Span, player: Player, roll: Roll) -> Statement:
    """Reads `Illegal play (...)`, whose position is seen by the player who is to move next."""
    counts = cell.rstrip(" );").split(";")[-28:-2]
    if len(counts) != 26 or not all(re.fullmatch(r"-?\d\d?", count) for count in counts):
        return _unreadable(cell, span, span, "the position of this illegal play cannot be read")
    board = [int(count) for count in counts]
    board[0], board[25] = -abs(board[0]), abs(board[25])
    return Turn(span, player, roll, outcome=mirrored(board))


def _turn(line: str, span: Span, player: Player) -> Statement:
    number, start, end = span.line, span.column + 2, span.end - 1
    roll = read_roll(line[start - 3 : start - 1])
    cell = line[start - 3 : end]
    if max(roll.dice) > 6 or 0 in roll.dice:
        return _unreadable(cell, span, Span(number, start - 2, start), "a die shows 1 to 6")
    actions, words = [], []
    for word in _WORD.finditer(line, start, end):
        at = Span(number, word.start() + 1, word.end() + 1)
        if word[1]:
            actions.append(read_action(word[1]))
            words.append(at)
            continue
        play = line[start:end].strip()
        if _NO_MOVE.fullmatch(play):
            return Turn(span, player, roll)
        if not play.strip("?"):
            return ToPlay(span, player, roll)
        if play.lower().startswith("illegal play"):
            return _snowie_turn(cell, span, player, roll)
        message = f"expected a move such as 13/7, but found `{word[0][:30]}`"
        return _unreadable(cell, span, at, message)
    turn = Turn(span, player, roll, tuple(actions), tuple(words))
    if not actions:
        turn.blank = Blank.MIDGAME
    elif len(cell) > 40 and action_count(turn.actions) > limits.TURN_ACTIONS:
        message = f"a turn may have at most {limits.TURN_ACTIONS} actions"
        return Unreadable(span, cell, Diagnostic(Code.TOO_LARGE, span, message))
    return turn


def _call(cell: str, span: Span, player: Player) -> Statement:
    """Reads a cell that is not a turn. `Losses` is a resignation of no stated size."""
    words = _CALL.fullmatch(" ".join(cell.split()))
    verb = words[1].lower() if words else ""
    value = int(words[2]) if words and words[2] else None
    if verb in _CALLS:
        return CubeAction(span, player, _CALLS[verb], value)
    if verb == "wins" and value is not None:
        return Wins(span, player, value, bool(words and words[3]))
    if verb in ("losses", "resign", "resigns"):
        return Resigns(span, player)
    message = f"expected a roll and its moves, a cube action or a result, but found `{cell[:30]}`"
    return _unreadable(cell, span, span, message)


def read_row(line: str, number: int) -> list[Statement]:
    """The actions of one row, with the left column as White."""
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
            row.append(_call(cell, span, player))
        player = player.opponent
    return row


def _read_score(line: str) -> tuple[tuple[str, str], tuple[int, int]] | None:
    rest, _, right = line.rpartition(":")
    left = _LEFT_SCORE.search(rest)
    if not left or not re.fullmatch(r"\s*\d{1,6}\s*", right):
        return None
    names = (rest[: left.start()], rest[left.end() :])
    first, second = (re.sub(r",\s?\d+(\.\d+)?$", "", name.strip()) for name in names)
    return (first, second), (int(left[1]), int(right))


def _translate_tag(span: Span, name: str, value: str) -> Tag:
    """A foreign tag as the `.blot` tag that means the same."""
    key = name.lower()
    if key == "variation":
        spelled = re.sub(r"\W", "", value.lower())
        setups = {re.sub(r"\W", "", v.lower()): setup for setup, v in VARIATIONS.items()}
        return Tag(span, "Setup", setups.get(spelled, value))
    if key == "cubelimit" and value == "1":
        return Tag(span, "Cube", "off")
    return Tag(span, RENAMED_TAGS.get(name, name), value)


class _Reader:
    def __init__(self, lines: dict[int, str]) -> None:
        self.match = Match(format=Format.MAT, lines=lines)
        self.tags: dict[str, Tag] = {}
        self.names: tuple[str, str] | None = None
        # This game has the players in the other columns.
        self.swapped = False
        self.unreadable = 0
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
        if line[span.column - 1] == ";":
            placed = None if games else _PLACED_COMMENT.match(line)
            if placed:
                self.placed.setdefault((int(placed[1]), int(placed[2])), []).append(
                    (span, placed[3])
                )
            else:
                take_comment(statements, span, line[span.column :])
        elif heading := GAME_LINE.match(line):
            games.append(Game(Heading(span, int(heading[1]))))
        elif games and games[-1].heading.score is None and (score := _read_score(line)):
            self._take_score(span, *score)
        elif _ROW_NUMBER.match(line) or (games and not self._is_postscript(line)):
            if not games:
                games.append(Game(Heading(span, 1)))
            self._take_row(read_row(line, span.line))
        else:
            take_comment(statements, span, line)

    def _is_postscript(self, line: str) -> bool:
        """Whether this is free text after a game's result."""
        ended = isinstance(last_said(self.match.games[-1].statements), Wins)
        return ended and not _CELL_START.match(line.lstrip())

    def _take_score(self, span: Span, names: tuple[str, str], score: tuple[int, int]) -> None:
        if self.names is None:
            self.names = names
            for side, name in zip(("White", "Black"), names, strict=True):
                if name:
                    self.set_tag(Tag(span, side, name))
        self.swapped = names != self.names and names[::-1] == self.names
        heading = self.match.games[-1].heading
        heading.span, heading.score = span, (score[1], score[0]) if self.swapped else score

    def _take_row(self, row: list[Statement]) -> None:
        statements = self.match.games[-1].statements
        for statement in row:
            if isinstance(statement, Unreadable):
                self.unreadable += 1
                refuse_if_hopeless(self.unreadable, statement.span.line)
            elif self.swapped and isinstance(
                statement, Turn | ToPlay | CubeAction | Resigns | Wins
            ):
                statement.player = statement.player.opponent
            if type(statement) is Turn:
                if statement.outcome == _NACKGAMMON and Turn not in map(type, statements):
                    self.set_tag(Tag(statement.span, "Setup", "nackgammon"))
                    continue
            else:
                self._follow(statements, statement)
            statements.append(statement)

    @staticmethod
    def _follow(statements: list[Statement], statement: Statement) -> None:
        previous = last_said(statements)
        match previous, statement:
            case CubeAction(call=Call.BEAVERS | Call.RACCOONS), CubeAction(
                call=Call.BEAVERS
            ) as raccoon:
                raccoon.call = Call.RACCOONS
            case Resigns() as resigns, Wins():
                # `Wins` gives the size, and sites put `Losses` in either column.
                statements.remove(resigns)

    def _place_comments(self) -> None:
        for number, game in enumerate(self.match.games, 1):
            written, game.statements = game.statements, []
            for actions in range(len(written) + 1):
                game.statements += written[max(actions - 1, 0) : actions]
                for span, text in self.placed.pop((number, actions), ()):
                    take_comment(game.statements, span, text)
        for (number, actions), comments in self.placed.items():
            for span, text in comments:
                take_comment(self.match.header, span, f"Game {number}, action {actions}: {text}")

    def finish(self) -> Match:
        match = self.match
        if self.placed:
            self._place_comments()
        for game in match.games:
            close_game(game)
        galaxy = "galaxy" in match.tag("Site").lower()
        if galaxy and match.tag("Length") == "16" and len(match.games) == 1:
            # That is how Backgammon Galaxy exports a money game.
            self.set_tag(Tag(match.tags["length"].span, "Length", "0"))
            self.set_tag(Tag(match.tags["length"].span, "Jacoby", "on"))
        leading = {"white": 0, "black": 1}
        match.header.sort(key=lambda s: leading.get(s.name.lower(), 2) if type(s) is Tag else 2)
        return match


def read_mat(lines: dict[int, str]) -> Iterator[Match]:
    reader = _Reader(lines)
    for number, line in lines.items():
        text = line.strip()
        if not text:
            continue
        column = line.index(text[0]) + 1
        span = Span(number, column, column + len(text))
        found = _TAG_LINE.match(line)
        # Among the games, only a quoted value tells a tag from a comment in brackets.
        if found and (found[1] or not reader.match.games):
            tag = _translate_tag(span, found[1] or found[3], found[2] or found[4] or "")
        elif length := LENGTH_LINE.match(line):
            tag = Tag(span, "Length", str(int(length[1] or 0)))
        else:
            reader.read(line, span)
            continue
        if reader.match.games or (
            tag.name in ("Length", "Result") and tag.name.lower() in reader.tags
        ):
            yield reader.finish()
            reader = _Reader(lines)
        reader.set_tag(tag)
    yield reader.finish()
