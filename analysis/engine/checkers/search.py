"""The compiled inner loops of the search: value every play, and every reply to one."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import Evaluator, appraise, score
from blotbook.analysis.engine.checkers.moves import MOST_PLAYS, generate
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    SIDE,
    SIZE,
    TILES,
    chance_weight,
    deal,
)
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import Stakes
from blotbook.analysis.engine.nets.forward import CHANCES

# In a choice variant the replies are the same after every re-roll. All are tried after a few
# re-rolls, and only the best of them after the rest.
_PROBES = 3
_SCREENED = 10


class Scratch(NamedTuple):
    state: Array
    work: Array
    plays: Array
    merits: Array
    chances: Array
    regrets: Array
    order: Array

    @classmethod
    def new(cls) -> "Scratch":
        return cls(
            np.zeros(SIZE, np.int8),
            np.zeros(SIZE, np.int8),
            np.zeros((MOST_PLAYS, SIZE), np.int8),
            np.zeros(MOST_PLAYS),
            np.zeros((MOST_PLAYS, CHANCES)),
            np.zeros(MOST_PLAYS),
            np.zeros(MOST_PLAYS, np.int64),
        )


@kernel
def value_play(
    index: int, evaluator: Evaluator, stakes: Stakes, mover: int, scratch: Scratch
) -> float:
    scratch.merits[index] = score(scratch.plays[index], evaluator, stakes, mover)
    for k in range(CHANCES):
        scratch.chances[index, k] = evaluator.net.chances[k]
    return float(scratch.merits[index])


@kernel
def value_plays(
    state: Array, evaluator: Evaluator, stakes: Stakes, mover: int, scratch: Scratch
) -> int:
    """Fills the scratch's `plays`, `merits` and `chances`, and returns how many there are."""
    count = generate(state, scratch.work, scratch.plays)
    for index in range(count):
        value_play(index, evaluator, stakes, mover, scratch)
    return count


@kernel
def _best_of(count: int, evaluator: Evaluator, stakes: Stakes, mover: int, scratch: Scratch) -> int:
    """The best of the plays that the start of `order` lists."""
    best, most = 0, -np.inf
    for index in scratch.order[:count]:
        liked = value_play(index, evaluator, stakes, mover, scratch)
        if liked > most:
            best, most = index, liked
    return best


@kernel
def _keep_least_regretted(count: int, scratch: Scratch) -> int:
    order, regrets = scratch.order, scratch.regrets
    for kept in range(min(count, _SCREENED)):
        for i in range(kept + 1, count):
            if regrets[order[i]] < regrets[order[kept]]:
                order[i], order[kept] = order[kept], order[i]
    return min(count, _SCREENED)


@kernel
def value_replies(
    after: Array,
    evaluator: Evaluator,
    stakes: Stakes,
    replier: int,
    scratch: Scratch,
    weights: Array,
    values: Array,
) -> None:
    """Where pairs are held: each re-roll's weight, and the value of the best reply."""
    count = tried = 0
    # Stepping by eleven makes the first pairs, which do the screening, differ widely.
    for step in range(TILES):
        pair = (13 + 11 * step) % TILES
        weights[pair] = chance_weight(after, pair)
        if not weights[pair]:
            continue
        deal(after, pair, scratch.state)
        if not tried:
            count = generate(scratch.state, scratch.work, scratch.plays)
            for index in range(count):
                scratch.order[index], scratch.regrets[index] = index, np.inf
        else:
            _hand_over(scratch.state, count, scratch)
        best = _best_of(count, evaluator, stakes, replier, scratch)
        for k in range(CHANCES):
            values[pair, k] = scratch.chances[best, k]
        appraise(scratch.plays[best], evaluator.tables, stakes, replier, values[pair])
        tried += 1
        if tried <= _PROBES:
            for index in range(count):
                regret = scratch.merits[best] - scratch.merits[index]
                scratch.regrets[index] = min(scratch.regrets[index], regret)
            if tried == _PROBES:
                count = _keep_least_regretted(count, scratch)


@kernel
def _hand_over(state: Array, count: int, scratch: Scratch) -> None:
    """Shows the replies another re-roll, without generating them again."""
    for index in scratch.order[:count]:
        for i in range(SIDE + HAND, SIDE + HAND + HAND_SIZE):
            scratch.plays[index, i] = state[i]
