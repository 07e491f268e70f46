"""Reads one row of a `.mat` file: the turns, cube actions and results in its cells."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import TypeGuard

from blotbook.notation.actions import Action, Roll, new_tuple
from blotbook.notation.blot.lines import parse_play, parse_roll, too_long
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.boards import mirrored
from blotbook.notation.diagnostics import Span
from blotbook.notation.formats.foreign import is_classic_move
from blotbook.notation.records import (
    BLACK,
    THE_MATCH,
    WHITE,
    Blank,
    Call,
    CubeAction,
    Player,
    Resigns,
    Statement,
    ToPlay,
    Turn,
    Wins,
    syntax_error,
)

RIGHT_COLUMN = 20
"""A row's first cell is in the right column if it starts past this offset."""

ROW_NUMBER = re.compile(r"\s*+(\d{1,6})\)\s*")
CELL_START = re.compile(
    r"(?<![^\s)])(?:\d\d:(?:\s*illegal play\s*\(.*;\s*\))?|\d+\)(?=\s)"
    r"|doubles|beavers|raccoons|takes|accepts|drops|passes|rejects|wins|loss?es|(?<!by )resigns?"
    r"|concedes|forfeits|gives up)",
    re.I,
)
# A word that starts no cell. Its first form, such as 13/7, is only there for speed.
_LATER_WORD = rf" [0-9/*]++(?!\S)|\s*+(?!{CELL_START.pattern})(?:[^\s)]++|\))"
_CELL = re.compile(rf"((?:{CELL_START.pattern}|\S)(?:{_LATER_WORD})*+)\s*", re.I)
_ROLLS = {f"{first}{second}:" for first in range(1, 7) for second in range(1, 7)}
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
_CALLS = {call.value: call for call in Call} | {
    "accepts": Call.TAKES,
    "passes": Call.DROPS,
    "rejects": Call.DROPS,
}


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


def _turn(cell: str, span: Span, player: Player) -> Statement:
    number, column, _ = span
    roll, actions, words, end = parse_roll(cell[:2]), [], [], 3
    for word in cell[3:].split():
        start = cell.index(word, end)
        end = start + len(word)
        at = new_tuple(Span, (number, column + start, column + end))
        if move := _move(word):
            actions.append(move)
            words.append(at)
        # `0/0` is a die that was not needed for the last checker.
        elif word != "0/0":
            message = f"expected a move such as 13/7, but found `{word[:30]}`"
            return _without_moves(cell, span, player, roll) or syntax_error(span, cell, message, at)
    if not actions:
        return Turn(span, player, roll, blank=Blank.MIDGAME)
    turn = Turn(span, player, roll, tuple(actions), tuple(words))
    return too_long(turn, cell) or turn


def _without_moves(cell: str, span: Span, player: Player, roll: Roll) -> Statement | None:
    """A dance, a play that is not known, or one that is given as a position."""
    play = cell[3:].strip()
    if _NO_MOVE.fullmatch(play):
        return Turn(span, player, roll)
    if not play.strip("?"):
        return ToPlay(span, player, roll)
    if play.lower().startswith("illegal play"):
        return _snowie_turn(cell, span, player, roll)
    return None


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
        multiple = _MULTIPLES.get((resigned[1] or "").lower(), 1)
        return Resigns(span, player, multiple, implied=verb == "forfeits")
    if verb in ("losses", "loses", "resign", "resigns"):
        return Resigns(span, player, implied=verb in ("losses", "loses"))
    message = f"expected a roll and its moves, a cube action or a result, but found `{cell[:30]}`"
    return syntax_error(span, cell, message)


def _may_share_cell(statement: Statement | None) -> TypeGuard[Turn | ToPlay | CubeAction]:
    """Whether its player's result may follow it directly. After a drop, the other player wins."""
    if isinstance(statement, CubeAction):
        return statement.call is Call.TAKES
    return isinstance(statement, Turn | ToPlay)


def read_row(
    line: str, number: int, label: re.Match[str] | None, margin: int = RIGHT_COLUMN
) -> list[Statement]:
    """The actions after a row's number. The left column is White's, and ends at `margin`."""
    first = label.end() if label else len(line) - len(line.lstrip())
    row: list[Statement] = []
    player = BLACK if len(line[:first].expandtabs()) > RIGHT_COLUMN else WHITE
    said: Statement | None = None
    for found in _CELL.finditer(line, first):
        cell, start, last = found[1], found.start(), said
        span = new_tuple(Span, (number, start + 1, start + 1 + len(cell)))
        if cell[:3] in _ROLLS:
            said = _turn(cell, span, player)
        elif ROW_NUMBER.fullmatch(cell):
            # Galaxy repeats the row number before a result.
            continue
        elif re.fullmatch(r"00:[\s?]*", cell):
            # No dice were rolled, because the game was resigned.
            said = None
        elif cell[2:3] == ":" and cell[:2].isdecimal():
            said = syntax_error(span, cell, "a die shows 1 to 6", span._replace(end=start + 3))
        else:
            said = _call(cell, span, player)
            if isinstance(said, Wins | Resigns) and _may_share_cell(last):
                own_cell = last.player is BLACK or len(line[:start].expandtabs()) <= margin
                said.player = player = last.player if own_cell else player
            if isinstance(said, Resigns) and _RESIGNED.match(cell):
                said.player = player.opponent
        if said:
            row.append(said)
        player = player.opponent
    return row


def reread(old: Statement, line: str, scribe: Scribe) -> Statement | None:
    row = read_row(line, old.span.line, ROW_NUMBER.match(line))
    new = next((s for s in row if s.span.column == old.span.column), None)
    if isinstance(new, Turn) and isinstance(old, Turn):
        new.player = old.player
    return new
