"""The compiled expectimax search of plain backgammon, at 1-ply and 2-ply."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import (
    Evaluator,
    add_cubeful_equities,
    equity_by,
    is_bearoff,
    is_exact,
)
from blotbook.analysis.engine.checkers.expectimax.history import entry_index, forget, new_history
from blotbook.analysis.engine.checkers.moves import generate
from blotbook.analysis.engine.checkers.scratch import Scratch, value_play
from blotbook.analysis.engine.checkers.state import (
    SIZE,
    TILES,
    chance_weight,
    deal,
)
from blotbook.analysis.engine.compiling import Array, argmax, copy, kernel
from blotbook.analysis.engine.cube import US, VALUE_SIZE, CubeInfo, cubeless_equity, expect
from blotbook.analysis.engine.game import Depth
from blotbook.analysis.engine.nets.forward import CHANCES, WIN
from blotbook.analysis.engine.trials import Trial, record_turn


class Widths(NamedTuple):
    """How many plays of a roll are looked at, and how far behind the best they may be."""

    # The full net sees at most this many plays, if the pruning net puts them within this margin:
    # in a narrow 1-ply search, at the first ply of any other, and at the second ply.
    narrow: tuple[int, float]
    first: tuple[int, float]
    last: tuple[int, float]
    # The margin for a play of the last ply whose estimate has been corrected before.
    corrected: float
    # A play is skipped if it lost this much when estimated once, or always when estimated more.
    once: float
    often: float


_USUAL = Widths((1, 0.0), (5, 0.15), (3, 0.07), corrected=0.03, once=0.18, often=0.06)
_WIDE = Widths((1, 0.0), (8, 0.2), (4, 0.12), corrected=0.12, once=0.4, often=0.2)
_NARROW, _FIRST, _LAST = range(3)


class Searcher(NamedTuple):
    evaluator: Evaluator
    scratch: Scratch
    # The best reply to each roll.
    replies: Array
    # The values of the rolls that follow one, and room for one more.
    values: Array
    history: Array
    # For each of the scratch's plays, its entry there.
    entries: Array

    @classmethod
    def new(cls, evaluator: Evaluator, scratch: Scratch) -> "Searcher":
        spaces = np.zeros((TILES, SIZE), np.int8), np.zeros((TILES + 1, VALUE_SIZE))
        entries = np.zeros(len(scratch.plays), np.uint32)
        return cls(evaluator, scratch, *spaces, new_history(), entries)


@kernel
def _estimate_with_history(
    count: int, widths: Widths, searcher: Searcher, cube_info: CubeInfo, mover: int
) -> None:
    """Estimates each play of the last ply that the history table does not rule out."""
    plays, estimates = searcher.scratch.plays, searcher.scratch.estimates
    history, entries, evaluator = searcher.history, searcher.entries, searcher.evaluator
    # If the usual best play is blocked, the others are measured from the best that is left.
    closest, best = np.inf, -np.inf
    for row in range(count):
        entries[row] = entry_index(plays[row], history)
        closest = min(closest, history[entries[row]].least_loss)
    for row in range(count):
        entry, estimates[row] = history[entries[row]], -np.inf
        margin = widths.once if entry.visits == 1 else widths.often
        if not entry.visits or entry.least_loss <= closest + margin:
            estimate = equity_by(evaluator.pruning, plays[row], evaluator, cube_info, mover)
            estimates[row] = estimate + entry.correction
            best = max(best, estimates[row])
    for row in range(count):
        if estimates[row] > -np.inf:
            entry = history[entries[row]]
            entry.least_loss, entry.visits = (
                min(entry.least_loss, best - estimates[row]),
                entry.visits + 1,
            )


@kernel
def _best_reply(
    count: int, widths: Widths, searcher: Searcher, cube_info: CubeInfo, mover: int, ply: int
) -> int:
    """The row of the best of the scratch's plays."""
    scratch, estimates, evaluator = searcher.scratch, searcher.scratch.estimates, searcher.evaluator
    most, margin = (widths.narrow, widths.first, widths.last)[ply]
    has_history = ply == _LAST
    if count == 1 or is_bearoff(scratch.state):
        estimates[:count], most, has_history = 0, count, False
    elif has_history:
        _estimate_with_history(count, widths, searcher, cube_info, mover)
    else:
        for row in range(count):
            play = scratch.plays[row]
            estimates[row] = equity_by(evaluator.pruning, play, evaluator, cube_info, mover)
    best, top, usual_error = -1, 0.0, 0.0
    for rank in range(min(most, count)):
        row = argmax(estimates[:count])
        estimate, estimates[row] = estimates[row], -np.inf
        entry, top = searcher.history[searcher.entries[row]], top if rank else estimate
        if estimate < top - margin:
            break
        if has_history and entry.is_corrected and estimate < top - widths.corrected:
            continue
        equity = value_play(row, searcher.evaluator, cube_info, mover, scratch)
        if not rank or equity > scratch.equities[best]:
            best = row
        if has_history:
            # The error in the favourite's estimate is assumed common to all the roll's plays.
            sign = 1 if mover == US else -1
            error = sign * cubeless_equity(scratch.chances[row], cube_info) - estimate
            usual_error = usual_error if rank else error
            entry.correction += (error - usual_error) / (1 + entry.is_corrected)
            entry.is_corrected = 1
    return best


@kernel
def _best_for_each_cube(
    count: int, searcher: Searcher, cube_info: CubeInfo, mover: int, value: Array
) -> None:
    """Picks the best play separately for each state of the cube, as an exact value needs."""
    scratch, other, sign = searcher.scratch, searcher.values[TILES], 1 if mover == US else -1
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
    widths: Widths,
    searcher: Searcher,
    cube_info: CubeInfo,
    mover: int,
    ply: int,
    value: Array,
) -> int:
    """Sets the value of the best reply to one roll, and returns its row."""
    scratch = searcher.scratch
    deal(after, pair, scratch.state)
    count = generate(scratch.state, scratch.work, scratch.plays)
    best = _best_reply(count, widths, searcher, cube_info, mover, ply)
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
    widths = _WIDE if depth == Depth.WIDE_TWO_PLY else _USUAL
    if depth > 1:
        forget(searcher.history)
    for pair in range(TILES):
        if not weights[pair]:
            continue
        best = _reply(after, pair, widths, searcher, cube_info, replier, first, values[pair])
        reply = searcher.replies[pair]
        copy(searcher.scratch.plays[best], reply)
        if depth > 1 and not is_exact(reply, cube_info):
            for later in range(TILES):
                if weights[later]:
                    value = searcher.values[later]
                    _reply(reply, later, widths, searcher, cube_info, 1 - replier, _LAST, value)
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
    """Plays a trial on from a state, which it changes. Returns the number of turns."""
    for turn in range(len(trial.dice)):
        mover = 1 - mover
        search(after, searcher, cube_info, mover, 1, weights, values)
        copy(searcher.replies[record_turn(trial, turn, weights, values)], after)
        if is_exact(after, cube_info):
            return turn + 1
    return len(trial.dice)
