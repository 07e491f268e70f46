"""One game of a rollout, with variance reduction: each roll's luck is subtracted from its result.

A game is played on whatever the cube does. Going back through it then gives its result for every
state of the cube at once, each double and take being decided by what was known at the time.
"""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import (
    CENTRED,
    SEARCHED_LEVELS,
    THEM,
    VALUE_SIZE,
    CubeInfo,
    decided,
    slot,
    weighted_mean,
)


class Trial(NamedTuple):
    """Each array is indexed by turn."""

    # The random numbers that stand for the dice.
    dice: Array
    # The value as the mover knew it when deciding on the cube, and what the dice added.
    estimates: Array
    lucks: Array
    # The value after the play.
    reached: Array
    sees_dice: bool

    @classmethod
    def new(cls, turns: int, *, sees_dice: bool) -> "Trial":
        estimates, lucks, reached = np.zeros((3, turns, VALUE_SIZE))
        return cls(np.zeros(turns), estimates, lucks, reached, sees_dice)


@kernel
def record_turn(trial: Trial, turn: int, weights: Array, values: Array) -> int:
    """Records a turn without held pairs, given each roll's value. Returns the one that came up."""
    outcome, left = 0, trial.dice[turn] * weights.sum() - weights[0]
    while left >= 0:
        outcome += 1
        left -= weights[outcome]
    copy(values[outcome], trial.reached[turn])
    mean = trial.estimates[turn]
    weighted_mean(weights, values, mean)
    for k in range(VALUE_SIZE):
        trial.lucks[turn, k] = values[outcome, k] - mean[k]
    return outcome


@kernel
def _follow_cube(value: Array, estimate: Array, cube_info: CubeInfo, side: int) -> None:
    """Like `offer_cube`, for a side that must decide by an estimate, not by how the game went."""
    for level in range(SEARCHED_LEVELS - 1):
        if cube_info.alive[level, side]:
            taken, dropped = slot(level + 1, 1 - side), cube_info.results[level, side, 0]
            for owner in (side, CENTRED):
                no_double = estimate[slot(level, owner)]
                chosen = decided(no_double, estimate[taken], dropped, side)
                if chosen != no_double:
                    value[slot(level, owner)] = dropped if chosen == dropped else value[taken]


@kernel
def result(trial: Trial, turns: int, cube_info: CubeInfo, mover: int, value: Array) -> None:
    """Sets `value` to a trial's result after `turns` turns, with the cube and without the luck."""
    copy(trial.reached[turns - 1], value)
    for turn in range(turns - 1, -1, -1):
        side = (mover + turn + 1) % 2
        if trial.sees_dice:
            _follow_cube(value, trial.estimates[turn], cube_info, side)
        for k in range(VALUE_SIZE):
            value[k] -= trial.lucks[turn, k]
        if not trial.sees_dice and (turn or mover != THEM):
            _follow_cube(value, trial.estimates[turn], cube_info, side)
