"""Working space for the plays of one turn, and their evaluation at 0-ply."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import Evaluator, set_chances
from blotbook.analysis.engine.checkers.kinds import kind_of
from blotbook.analysis.engine.checkers.moves import MOST_PLAYS, generate
from blotbook.analysis.engine.checkers.state import HAND, PLAYED, SIDE, SIZE
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import CubeInfo, movers_equity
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
    """The mover's cubeful equity after a play. Sets the play's `chances` to ours.

    It leaves out a double next turn, which would make all plays that lead to a cash look alike.
    """
    after, chances = scratch.plays[index], scratch.chances[index]
    set_chances(after, evaluator.full, evaluator.tables, chances)
    scratch.equities[index] = movers_equity(chances, kind_of(after), cube_info, mover)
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
def find_play(plays: Array, pair: int, ours: bytes, theirs: bytes) -> int:
    """The first play of this pair that leaves each side with these counts, or -1."""
    for row in range(len(plays)):
        is_same = plays[row, PLAYED] == pair
        for place in range(HAND):
            is_same &= plays[row, place] == ours[place]
            is_same &= plays[row, SIDE + place] == theirs[place]
        if is_same:
            return row
    return -1
