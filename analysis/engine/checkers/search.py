"""What the compiled searches share: room for the plays of a turn, and their valuing."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import Evaluator, score
from blotbook.analysis.engine.checkers.moves import MOST_PLAYS, generate
from blotbook.analysis.engine.checkers.state import (
    SIZE,
)
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import Stakes
from blotbook.analysis.engine.nets.forward import CHANCES


class Scratch(NamedTuple):
    state: Array
    work: Array
    plays: Array
    merits: Array
    chances: Array
    guesses: Array

    @classmethod
    def new(cls) -> "Scratch":
        return cls(
            np.zeros(SIZE, np.int8),
            np.zeros(SIZE, np.int8),
            np.zeros((MOST_PLAYS, SIZE), np.int8),
            np.zeros(MOST_PLAYS),
            np.zeros((MOST_PLAYS, CHANCES)),
            np.zeros(MOST_PLAYS),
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
def take_best(merits: Array, count: int) -> int:
    """The best play that has not been taken yet."""
    best = 0
    for index in range(count):
        if merits[index] > merits[best]:
            best = index
    merits[best] = -np.inf
    return best
