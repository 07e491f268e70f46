"""Working space for the plays of one turn, and their evaluation at 0-ply."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import Evaluator, evaluate
from blotbook.analysis.engine.checkers.moves import MOST_PLAYS, generate
from blotbook.analysis.engine.checkers.state import HAND, PLAYED, SIDE, SIZE
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import CubeInfo
from blotbook.analysis.engine.nets.forward import CHANCES


class Scratch(NamedTuple):
    state: Array
    work: Array
    plays: Array
    equities: Array
    chances: Array
    estimates: Array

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
    index: int, evaluator: Evaluator, cube_info: CubeInfo, mover: int, scratch: Scratch
) -> float:
    scratch.equities[index] = evaluate(scratch.plays[index], evaluator, cube_info, mover)
    for k in range(CHANCES):
        scratch.chances[index, k] = evaluator.chances[k]
    return float(scratch.equities[index])


@kernel
def value_plays(
    state: Array, evaluator: Evaluator, cube_info: CubeInfo, mover: int, scratch: Scratch
) -> int:
    """Fills the scratch's `plays`, `equities` and `chances`, and returns how many there are."""
    count = generate(state, scratch.work, scratch.plays)
    for index in range(count):
        value_play(index, evaluator, cube_info, mover, scratch)
    return count


@kernel
def find_play(plays: Array, pair: int, counts: Array) -> int:
    """The first play of this pair that leaves each side with these counts, or -1."""
    for row in range(len(plays)):
        is_same = plays[row, PLAYED] == pair
        for place in range(HAND):
            is_same &= plays[row, place] == counts[0, place]
            is_same &= plays[row, SIDE + place] == counts[1, place]
        if is_same:
            return row
    return -1


@kernel
def take_best(equities: Array, count: int) -> int:
    """The best play that has not been taken yet."""
    best = 0
    for index in range(count):
        if equities[index] > equities[best]:
            best = index
    equities[best] = -np.inf
    return best
