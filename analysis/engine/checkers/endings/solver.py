"""Solves a short race exactly, cube included, by trying every play of every roll."""

from functools import cached_property

import numpy as np

from blotbook.analysis.engine.checkers.endings.bearoffs import Bearoffs
from blotbook.analysis.engine.checkers.endings.certain import certain_points, is_ending
from blotbook.analysis.engine.checkers.evaluator import add_cubeful_equities, is_exact, look_up
from blotbook.analysis.engine.checkers.moves import generate, loss_multiple
from blotbook.analysis.engine.checkers.state import (
    HAND,
    PAIRS_HELD,
    PLAYED,
    SIDE,
    SIZE,
    TILES,
    chance_weight,
    deal,
)
from blotbook.analysis.engine.compiling import Array, Record, copy, kernel, new_record
from blotbook.analysis.engine.cube import THEM, VALUE_SIZE, CubeInfo, expect, prefer, turn_around

_TURNS = 6
_MOST_PLAYS = 256
_REMEMBERED = 1 << 15
# Zobrist keys, for each count in each cell. A hand's cells share keys, to ignore its order.
_HASHES = np.random.default_rng(0).integers(1, 1 << 56, (PLAYED, TILES + 1))
_HASHES[HAND:SIDE], _HASHES[SIDE + HAND : 2 * SIDE] = _HASHES[HAND], _HASHES[SIDE + HAND]
_PATH = np.dtype(
    [
        # The stack of the depth-first search, with a row for each turn.
        ("afters", np.int8, (_TURNS, SIZE)),
        ("weights", np.float64, (_TURNS, TILES)),
        ("values", np.float64, (_TURNS, TILES, VALUE_SIZE)),
        # The roll being searched, its plays, how many there are and how many have been valued.
        ("pairs", np.int64, _TURNS),
        ("plays", np.int8, (_TURNS, _MOST_PLAYS, SIZE)),
        ("counts", np.int64, _TURNS),
        ("done", np.int64, _TURNS),
        ("state", np.int8, SIZE),
        ("work", np.int8, SIZE),
        ("value", np.float64, VALUE_SIZE),
    ]
)


@kernel
def _place(after: Array, mover: int, keys: Array) -> tuple[int, int]:
    """A state's key, and its place in the transposition table."""
    key = mover
    for cell in range(PLAYED):
        key += _HASHES[cell, after[cell] + 1]
    place = key % _REMEMBERED
    while keys[place] and keys[place] != key:
        place = (place + 1) % _REMEMBERED
    return key, place


@kernel
def _begin_turn(after: Array, turn: int, path: Record) -> None:
    copy(after, path.afters[turn])
    path.pairs[turn], path.counts[turn], path.done[turn] = -1, 0, 0
    for pair in range(TILES):
        path.weights[turn, pair] = chance_weight(after, pair)


@kernel
def _list_plays(turn: int, path: Record) -> int:
    """Lists the plays of the roll being searched, or just one if it wins the most possible."""
    plays = path.plays[turn]
    deal(path.afters[turn], path.pairs[turn], path.state)
    path.counts[turn] = count = generate(path.state, path.work, plays)
    for row in range(min(count, len(plays))):
        play = plays[row]
        if certain_points(play) == loss_multiple(play, SIDE):
            copy(play, plays[0])
            path.counts[turn] = 1
            break
    return count


@kernel
def _solve(
    after: Array,
    mover: int,
    budget: int,
    path: Record,
    keys: Array,
    solved: Array,
    tables: Bearoffs,
    cube_info: CubeInfo,
) -> int:
    """Fills the path's first turn. Returns the budget that is left, or -1 if it is too long.

    The smallest rolls come first, so an ending that is too long shows it at once.
    """
    turn, value = 0, path.value
    _begin_turn(after, turn, path)
    while budget >= 0:
        side = (mover + turn + 1) % 2
        if path.done[turn] < path.counts[turn]:
            play = path.plays[turn, path.done[turn]]
            key, place = _place(play, side, keys)
            if is_exact(play, cube_info):
                value[:] = 0
                look_up(play, tables, value)
                if side == THEM:
                    turn_around(value)
                add_cubeful_equities(play, tables, cube_info, side, value)
            elif keys[place]:
                copy(solved[place], value)
            elif turn + 1 < _TURNS:
                turn += 1
                _begin_turn(play, turn, path)
                continue
            else:
                break
            if not path.done[turn]:
                copy(value, path.values[turn, path.pairs[turn]])
            prefer(path.values[turn, path.pairs[turn]], value, cube_info, side)
            path.done[turn] += 1
        elif path.pairs[turn] + 1 < TILES:
            path.pairs[turn] += 1
            path.counts[turn] = path.done[turn] = 0
            count = _list_plays(turn, path) if path.weights[turn, path.pairs[turn]] else 0
            # The 3 makes every turn cost something, so the budget ends before the table is full.
            budget = budget - count - 3 if count <= _MOST_PLAYS else -1
        elif turn:
            key, place = _place(path.afters[turn], 1 - side, keys)
            keys[place], sees_dice = key, after[PAIRS_HELD] > 0
            expect(path.weights[turn], path.values[turn], cube_info, side, sees_dice, solved[place])
            turn -= 1
        else:
            return budget
    return -1


class Solver:
    """For one decision. It remembers what it has solved, and stops at a budget of plays."""

    def __init__(self, tables: Bearoffs, cube_info: CubeInfo, budget: int) -> None:
        self.tables, self.cube_info = tables, cube_info
        self.budget = min(budget, 3 * TILES * (_REMEMBERED - 1))

    @cached_property
    def _memory(self) -> tuple[Record, Array, Array]:
        keys, solved = np.zeros(_REMEMBERED, np.int64), np.empty((_REMEMBERED, VALUE_SIZE))
        return new_record(_PATH), keys, solved

    def outcomes(self, after: Array, mover: int) -> tuple[Array, Array] | None:
        # A failure uses up the budget, since the turn's other plays would fail as well.
        if self.budget <= 0 or not is_ending(after):
            return None
        path, keys, solved = self._memory
        self.budget = _solve(
            after, mover, self.budget, path, keys, solved, self.tables, self.cube_info
        )
        return None if self.budget < 0 else (path["weights"][0].copy(), path["values"][0].copy())
