"""The compiled search of plain backgammon, one or two turns ahead.

A small net picks out the few replies that the evaluator need look at.
"""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import (
    Evaluator,
    appraise,
    by_net,
    is_bearoff,
    is_exact,
)
from blotbook.analysis.engine.checkers.moves import generate
from blotbook.analysis.engine.checkers.search import Scratch, value_play
from blotbook.analysis.engine.checkers.state import SIZE, TILES, chance_weight, deal
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import US, VALUE_SIZE, Stakes, dead_equity, expect, turn_around
from blotbook.analysis.engine.nets.forward import CHANCES, WIN, Net

# The evaluator sees at most this many plays of a roll, and those this close to the small net's
# best. A reply that is searched on is worth more care than the last one.
_FIRST = (5, 0.16)
_LAST = (3, 0.06)


class Searcher(NamedTuple):
    evaluator: Evaluator
    rough: Net
    scratch: Scratch
    # The first reply, and the values of the rolls that follow it.
    reply: Array
    values: Array
    other: Array

    @classmethod
    def new(cls, evaluator: Evaluator, rough: Net, scratch: Scratch) -> "Searcher":
        spaces = np.zeros(SIZE, np.int8), np.zeros((TILES, VALUE_SIZE))
        return cls(evaluator, rough, scratch, *spaces, np.zeros(VALUE_SIZE))


@kernel
def _guess(
    count: int, rough: Net, stakes: Stakes, mover: int, plays: Array, guesses: Array
) -> None:
    for index in range(count):
        by_net(plays[index], rough)
        if mover != US:
            turn_around(rough.chances)
        guesses[index] = dead_equity(rough.chances, stakes) * (1 if mover == US else -1)


@kernel
def _best_reply(
    count: int, searcher: Searcher, stakes: Stakes, mover: int, most: int, margin: float
) -> int:
    """The row of the best of the scratch's plays."""
    scratch, guesses = searcher.scratch, searcher.scratch.regrets
    if count == 1 or is_bearoff(scratch.state):
        guesses[:count], most = 0, count
    else:
        _guess(count, searcher.rough, stakes, mover, scratch.plays, guesses)
    best, floor = 0, 0.0
    for rank in range(min(most, count)):
        row = 0
        for index in range(count):
            if guesses[index] > guesses[row]:
                row = index
        if not rank:
            best, floor = row, guesses[row] - margin
        if guesses[row] < floor:
            break
        guesses[row] = -np.inf
        if value_play(row, searcher.evaluator, stakes, mover, scratch) > scratch.merits[best]:
            best = row
    return best


@kernel
def _best_for_each_cube(
    count: int, searcher: Searcher, stakes: Stakes, mover: int, value: Array
) -> None:
    """To be exact, each state of the cube must have its own best play, and so must no cube."""
    scratch, other, sign = searcher.scratch, searcher.other, 1 if mover == US else -1
    for row in range(count):
        if is_exact(scratch.plays[row], stakes):
            other[:] = 0
            copy(scratch.chances[row], other)
            appraise(scratch.plays[row], searcher.evaluator.tables, stakes, mover, other)
            for k in range(VALUE_SIZE):
                if (k == WIN or k >= CHANCES) and sign * other[k] > sign * value[k]:
                    value[k] = other[k]


@kernel
def _reply(
    after: Array,
    pair: int,
    searcher: Searcher,
    stakes: Stakes,
    mover: int,
    last: bool,
    value: Array,
) -> int:
    """Sets the value of the best reply to one roll, and returns its row."""
    scratch = searcher.scratch
    deal(after, pair, scratch.state)
    most, margin = _LAST if last else _FIRST
    count = generate(scratch.state, scratch.work, scratch.plays)
    best = _best_reply(count, searcher, stakes, mover, most, margin)
    for k in range(CHANCES):
        value[k] = scratch.chances[best, k]
    appraise(scratch.plays[best], searcher.evaluator.tables, stakes, mover, value)
    if is_bearoff(scratch.state) and is_exact(scratch.plays[best], stakes):
        _best_for_each_cube(count, searcher, stakes, mover, value)
    return best


@kernel
def search_rolls(
    after: Array,
    searcher: Searcher,
    stakes: Stakes,
    replier: int,
    depth: int,
    weights: Array,
    values: Array,
) -> None:
    """Each roll's weight, and the value of the best reply to it."""
    for pair in range(TILES):
        weights[pair] = chance_weight(after, pair)
    for pair in range(TILES):
        if not weights[pair]:
            continue
        best = _reply(after, pair, searcher, stakes, replier, False, values[pair])
        copy(searcher.scratch.plays[best], searcher.reply)
        if depth > 1 and not is_exact(searcher.reply, stakes):
            for later in range(TILES):
                if weights[later]:
                    value = searcher.values[later]
                    _reply(searcher.reply, later, searcher, stakes, 1 - replier, True, value)
            expect(weights, searcher.values, stakes, 1 - replier, False, values[pair])
