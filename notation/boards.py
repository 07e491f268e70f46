"""The setups, and the signed boards in which other programs give a position.

A board has places 0 to 25 as one player counts them. The opponent's checkers are negative, and
the opponent's bar is place 0.
"""

from collections.abc import Sequence

from blotbook.notation.actions import BAR, IN, Piece
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import BLACK, WHITE, Has, Statement

Board = tuple[int, ...]

SETUPS: dict[str, dict[int, int]] = {
    "standard": {24: 2, 13: 5, 8: 3, 6: 5},
    "nackgammon": {24: 2, 23: 2, 13: 4, 8: 3, 6: 4},
    "hypergammon": {24: 1, 23: 1, 22: 1},
    "longgammon": {24: 15},
    "race": {IN: 15},
}


def starting_board(setup: str) -> Board:
    """An unknown setup is reported with the tags, and until then counts as the standard one."""
    side = SETUPS.get(setup.lower(), SETUPS["standard"])
    return tuple(side.get(place, 0) - side.get(BAR - place, 0) for place in range(BAR + 1))


def mirrored(board: Sequence[int]) -> Board:
    """The board from the other side."""
    return tuple(-count for count in reversed(board))


def board_of(letters: str) -> Board:
    """XG's spelling: a letter counts checkers, and capitals are ours."""
    return tuple(0 if c == "-" else ord(c) - 64 if c.isupper() else 96 - ord(c) for c in letters)


def pieces_of(board: Sequence[int]) -> tuple[tuple[Piece, int], ...]:
    """Our checkers, as a `has` line lists them."""
    return tuple((Piece(place), board[place]) for place in range(BAR, 0, -1) if board[place] > 0)


def has_lines(span: Span, board: Sequence[int]) -> list[Statement]:
    """Both players' lines, from White's board."""
    return [Has(span, WHITE, pieces_of(board)), Has(span, BLACK, pieces_of(mirrored(board)))]
