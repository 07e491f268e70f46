"""Plays a position out many times."""

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import CubeInfo
from blotbook.analysis.engine.game import Game
from blotbook.analysis.engine.trials import results


def roll_out(
    game: Game, after: Array, cube_info: CubeInfo, mover: int, trials: int, seed: int
) -> tuple[Array, Array]:
    """The value after a play, and its standard errors. After a play of theirs, we do not double.

    Every play gets the same dice (common random numbers), so luck cancels in their differences.
    """
    dice = np.random.default_rng([seed < 0, abs(seed)]).random((trials, game.horizon))
    # The first roll matters most, so its outcomes get even shares (stratified sampling).
    dice[:, 0] = (np.arange(trials) + dice[:, 0]) / trials
    play = game.trial_player(after, cube_info, mover)
    values = results(play, dice, cube_info, mover, sees_dice=game.sees_dice)
    return values.mean(axis=0), values.std(axis=0, ddof=1) / trials**0.5
