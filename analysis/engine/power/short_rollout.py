"""The few trials by which power-transfer looks beyond 1-ply."""

from collections.abc import Callable
from functools import cache

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import VALUE_SIZE, CubeInfo
from blotbook.analysis.engine.trials import Trial, result

_TURNS = 3


@cache
def stratified_dice(trials: int) -> Array:
    """By trial and turn. Every turn has all throws in even shares, and every play gets the same."""
    shares = np.tile((np.arange(trials)[:, None] + 0.5) / max(trials, 1), _TURNS)
    return np.random.default_rng(0).permuted(shares, axis=0)


def mean_result(
    play: Callable[[Trial], int], dice: list[Array], cube_info: CubeInfo, mover: int
) -> Array:
    trial, total = Trial.new(_TURNS, sees_dice=False), np.zeros(VALUE_SIZE)
    value = np.zeros(VALUE_SIZE)
    for uniforms in dice:
        trial.dice[:] = uniforms
        result(trial, play(trial), cube_info, mover, value)
        total += value
    return total / len(dice)
