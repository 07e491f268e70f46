"""Plays a position out many times."""

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import VALUE_SIZE, CubeInfo
from blotbook.analysis.engine.game import Game
from blotbook.analysis.engine.trials import Trial, result


def roll_out(
    game: Game, after: Array, cube_info: CubeInfo, mover: int, trials: int, seed: int
) -> tuple[Array, Array]:
    """The value after a play, and its standard errors. After a play of theirs, we do not double.

    Every play gets the same dice (common random numbers), so luck cancels in their differences.
    """
    trial = Trial.new(game.horizon, sees_dice=game.sees_dice)
    dice, values = np.random.default_rng([seed < 0, abs(seed)]), np.zeros((trials, VALUE_SIZE))
    play = game.trial_player(after, cube_info, mover)
    for number, value in enumerate(values):
        dice.random(out=trial.dice)
        # The first roll matters most, so its outcomes get even shares (stratified sampling).
        trial.dice[0] = (number + trial.dice[0]) / trials
        result(trial, play(trial), cube_info, mover, value)
    return values.mean(axis=0), values.std(axis=0, ddof=1) / trials**0.5
