"""The compiled search of plain backgammon, at 1-ply and 2-ply."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import (
    Evaluator,
    add_cubeful_equities,
    is_bearoff,
    is_exact,
    pruning_equity,
)
from blotbook.analysis.engine.checkers.moves import generate
from blotbook.analysis.engine.checkers.search import Scratch, value_play
from blotbook.analysis.engine.checkers.state import (
    HOP_COUNT,
    HOPS,
    PLAYED,
    SIZE,
    TILES,
    chance_weight,
    deal,
)
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import US, VALUE_SIZE, CubeInfo, expect
from blotbook.analysis.engine.nets.forward import CHANCES, WIN
from blotbook.analysis.engine.tree import Depth
from blotbook.analysis.engine.trials import Trial, record_turn

# The full net sees at most this many plays of a roll, within this margin of the pruning net's best.
# The rows are for a narrow search, a first ply and a last ply.
_WIDTHS = ((2, 0.05), (5, 0.16), (3, 0.05))
_NARROW, _FIRST, _LAST = range(3)
# Most first replies leave the second ply's plays as they were. So a history table skips a play that
# has failed this often to be among this many, and within this margin, of its roll's best.
_FAILURES, _HOPEFUL, _HOPELESS = 2, 5, 0.09
_HISTORY_SIZE = 1 << 14


class Searcher(NamedTuple):
    evaluator: Evaluator
    scratch: Scratch
    # The best reply to each roll.
    replies: Array
    # The values of the rolls that follow one, and room for one more.
    values: Array
    other: Array
    # By a hash of a play: how often it has failed, or -1 once it has been among the best.
    history: Array

    @classmethod
    def new(cls, evaluator: Evaluator, scratch: Scratch) -> "Searcher":
        spaces = np.zeros((TILES, SIZE), np.int8), np.zeros((TILES, VALUE_SIZE))
        return cls(
            evaluator, scratch, *spaces, np.zeros(VALUE_SIZE), np.zeros(_HISTORY_SIZE, np.int8)
        )


@kernel
def _history_index(play: Array) -> int:
    key = int(play[PLAYED])
    for cell in range(HOPS, HOPS + 2 * play[HOP_COUNT]):
        key = (key * 61 + play[cell]) * 0x9E3779B1 & 0xFFFFFFF
    return key >> 14


@kernel
def _prune_with_history(count: int, searcher: Searcher, cube_info: CubeInfo, mover: int) -> None:
    """Estimates each play of the last ply that the history table does not rule out."""
    plays, estimates, history = searcher.scratch.plays, searcher.scratch.estimates, searcher.history
    best, seen = -np.inf, 0
    for row in range(count):
        estimates[row] = -np.inf
        seen += history[_history_index(plays[row])] < 0
    for row in range(count):
        # With the good plays blocked, a hopeless one may be the best that is left.
        if not seen or history[_history_index(plays[row])] < _FAILURES:
            estimates[row] = pruning_equity(plays[row], searcher.evaluator, cube_info, mover)
            best = max(best, estimates[row])
    for row in range(count):
        entry, ahead = _history_index(plays[row]), 0
        for other in range(count if estimates[row] > best - _HOPELESS else 0):
            ahead += estimates[other] > estimates[row]
        if estimates[row] > best - _HOPELESS and ahead < _HOPEFUL:
            history[entry] = -1
        elif 0 <= history[entry] < _FAILURES:
            history[entry] += 1


@kernel
def _best_reply(count: int, searcher: Searcher, cube_info: CubeInfo, mover: int, kind: int) -> int:
    """The row of the best of the scratch's plays."""
    scratch, estimates = searcher.scratch, searcher.scratch.estimates
    most, margin = _WIDTHS[kind]
    if count == 1 or is_bearoff(scratch.state):
        estimates[:count], most = 0, count
    elif kind == _LAST:
        _prune_with_history(count, searcher, cube_info, mover)
    else:
        for row in range(count):
            estimates[row] = pruning_equity(
                scratch.plays[row], searcher.evaluator, cube_info, mover
            )
    best, floor = 0, 0.0
    for rank in range(min(most, count)):
        row = 0
        for index in range(count):
            if estimates[index] > estimates[row]:
                row = index
        if not rank:
            best, floor = row, estimates[row] - margin
        if estimates[row] < floor:
            break
        estimates[row] = -np.inf
        if value_play(row, searcher.evaluator, cube_info, mover, scratch) > scratch.equities[best]:
            best = row
    return best


@kernel
def _best_for_each_cube(
    count: int, searcher: Searcher, cube_info: CubeInfo, mover: int, value: Array
) -> None:
    """To be exact, each state of the cube must have its own best play, and so must no cube."""
    scratch, other, sign = searcher.scratch, searcher.other, 1 if mover == US else -1
    for row in range(count):
        if is_exact(scratch.plays[row], cube_info):
            other[:] = 0
            copy(scratch.chances[row], other)
            add_cubeful_equities(
                scratch.plays[row], searcher.evaluator.tables, cube_info, mover, other
            )
            for k in range(VALUE_SIZE):
                if (k == WIN or k >= CHANCES) and sign * other[k] > sign * value[k]:
                    value[k] = other[k]


@kernel
def _reply(
    after: Array,
    pair: int,
    searcher: Searcher,
    cube_info: CubeInfo,
    mover: int,
    kind: int,
    value: Array,
) -> int:
    """Sets the value of the best reply to one roll, and returns its row."""
    scratch = searcher.scratch
    deal(after, pair, scratch.state)
    count = generate(scratch.state, scratch.work, scratch.plays)
    best = _best_reply(count, searcher, cube_info, mover, kind)
    for k in range(CHANCES):
        value[k] = scratch.chances[best, k]
    add_cubeful_equities(scratch.plays[best], searcher.evaluator.tables, cube_info, mover, value)
    if is_bearoff(scratch.state) and is_exact(scratch.plays[best], cube_info):
        _best_for_each_cube(count, searcher, cube_info, mover, value)
    return best


@kernel
def search(
    after: Array,
    searcher: Searcher,
    cube_info: CubeInfo,
    replier: int,
    depth: int,
    weights: Array,
    values: Array,
) -> None:
    """Each roll's weight, and the value of the best reply to it."""
    for pair in range(TILES):
        weights[pair] = chance_weight(after, pair)
    first = _NARROW if depth == Depth.NARROW_ONE_PLY else _FIRST
    if depth > 1:
        searcher.history[:] = 0
    for pair in range(TILES):
        if not weights[pair]:
            continue
        best = _reply(after, pair, searcher, cube_info, replier, first, values[pair])
        reply = searcher.replies[pair]
        copy(searcher.scratch.plays[best], reply)
        if depth > 1 and not is_exact(reply, cube_info):
            for later in range(TILES):
                if weights[later]:
                    value = searcher.values[later]
                    _reply(reply, later, searcher, cube_info, 1 - replier, _LAST, value)
            expect(weights, searcher.values, cube_info, 1 - replier, False, values[pair])


@kernel
def play_on(
    after: Array,
    searcher: Searcher,
    cube_info: CubeInfo,
    mover: int,
    trial: Trial,
    weights: Array,
    values: Array,
) -> int:
    """As in `choice`. One kernel that took the search as an argument could not be cached."""
    for turn in range(len(trial.dice)):
        mover = 1 - mover
        search(after, searcher, cube_info, mover, 1, weights, values)
        copy(searcher.replies[record_turn(trial, turn, weights, values, cube_info, mover)], after)
        if is_exact(after, cube_info):
            return turn + 1
    return len(trial.dice)
