"""A few turns of self-play in many games at once, and their TD(λ) targets."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.mcts.luck_head import swings
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.nets.forward import (
    CHANCES,
    LOSE_BACKGAMMON,
    LOSE_GAMMON,
    WIN,
    WIN_BACKGAMMON,
    WIN_GAMMON,
)

GOES_ON, JUMPED, ENDED = range(3)
"""What became of a game after a turn. Unless it goes on, the next position does not follow."""

UNIFORMS = 3
"""How many random numbers a turn may use."""


def turned(chances: Array) -> Array:
    """Rows of chances as the other player sees them."""
    theirs = chances[:, [WIN, LOSE_GAMMON, LOSE_BACKGAMMON, WIN_GAMMON, WIN_BACKGAMMON]]
    theirs[:, WIN] = 1 - theirs[:, WIN]
    return theirs


class Trajectories(NamedTuple):
    """Each array is indexed by turn, then by game."""

    # The mover's chances after the turn's best play.
    chances: Array
    # By the luck head: what the re-roll before the turn was worth to the player who made it.
    lucks: Array
    fates: Array
    # The state that the next turn starts from, and then any rejected ones for a teacher.
    shown: Array

    @classmethod
    def new(cls, turns: int, games: Array, shown: int) -> "Trajectories":
        count, size = games.shape
        return cls(
            np.zeros((turns, count, CHANCES), np.float32),
            np.zeros((turns, count), np.float32),
            np.zeros((turns, count), np.int8),
            np.zeros((turns, count, shown, size), games.dtype),
        )

    def targets(self, lambda_: float) -> tuple[Array, Array]:
        """Each turn's state with its λ-return, less the luck. The last has no future yet."""
        targets = np.empty_like(self.chances[1:])
        later = self.chances[-1]
        for turn in range(len(targets), 0, -1):
            weight = np.float32(lambda_) * (self.fates[turn] == GOES_ON)[:, None]
            later = turned(self.chances[turn] + weight * (later - self.chances[turn]))
            later -= self.lucks[turn, :, None] * swings(self.chances[turn - 1])
            targets[turn - 1] = later
        states = self.shown[:-1].reshape(-1, *self.shown.shape[2:])
        return states, targets.reshape(-1, 1, CHANCES)
