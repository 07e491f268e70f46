"""Plays a position out many times: to the end, or truncated after a few turns."""

from functools import cache
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, VALUE_SIZE, CubeInfo
from blotbook.analysis.engine.tree import TRUNCATED_TURNS, Tree
from blotbook.analysis.engine.trials import Trial, result

_TRUNCATED_TRIALS = 72


class Rollout(NamedTuple):
    """A value, and the standard error of each of its figures."""

    mean: Array
    errors: Array


def roll_out(
    tree: Tree, after: Array, cube_info: CubeInfo, mover: int, trials: int, seed: int
) -> Rollout:
    """The value after a play of ours or, after one of theirs, if we roll without doubling.

    Trial n has the same random numbers for every play, which makes their differences surer.
    """
    trial, values = (
        Trial.new(tree.horizon, sees_dice=tree.sees_dice),
        np.zeros((trials, VALUE_SIZE)),
    )
    dice = np.random.default_rng([seed < 0, abs(seed)])
    for value in values:
        dice.random(out=trial.dice)
        result(trial, tree.play_on(after, cube_info, mover, trial), cube_info, mover, value)
    return Rollout(values.mean(axis=0), values.std(axis=0, ddof=1) / trials**0.5)


@cache
def _even_dice() -> Array:
    """Stratified dice: at each turn, every roll comes up as often as it should."""
    evenly = np.tile((np.arange(_TRUNCATED_TRIALS) + 0.5) / _TRUNCATED_TRIALS, (TRUNCATED_TURNS, 1))
    return np.random.default_rng(0).permuted(evenly, axis=1).T


def truncated_rollout(tree: Tree, after: Array, cube_info: CubeInfo) -> Array:
    """What to add to the searched value of our play.

    Each trial's result after the searched plies is subtracted, so those plies add no noise.
    """
    trial = Trial.new(TRUNCATED_TURNS, sees_dice=tree.sees_dice)
    far, near = np.zeros((2, _TRUNCATED_TRIALS, VALUE_SIZE))
    for number, dice in enumerate(_even_dice()):
        trial.dice[:] = dice
        turns = tree.play_on(after, cube_info, US, trial)
        result(trial, turns, cube_info, US, far[number])
        result(trial, min(turns, tree.reach), cube_info, US, near[number])
    return np.mean(far - near, axis=0)  # type: ignore[no-any-return]
