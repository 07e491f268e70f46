"""Rollouts that judge power-transfer's verdicts, and the positions that they start from."""

from functools import cache
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.engine.match_equity import cube_info_of
from blotbook.analysis.engine.rollout import roll_out

WHOLE_GAME = 800
# A batch has each first throw twice.
BATCH = 72
_LEAST_BATCHES = 4


class Estimate(NamedTuple):
    mean: float
    error: float

    @classmethod
    def of(cls, values):
        return cls(fmean(values), stdev(values) / len(values) ** 0.5)


@cache
def _roller():
    return Engine("power-transfer", "fast")


def rolled(table, after, mover, turns, seed, trials=BATCH):
    """The value of a state, for the player on turn at the table. One seed gives the same dice."""
    engine = _roller()
    engine.game.horizon = turns
    return roll_out(engine.game, after, cube_info_of(table, engine.model), mover, trials, seed)[0]


def until_known(batch, is_known, most):
    """Estimates each figure that `batch(seed)` gives, from as many batches as `is_known` needs."""
    found = []
    while True:
        found.append(batch(len(found)))
        if len(found) >= _LEAST_BATCHES:
            estimates = [Estimate.of(column) for column in np.transpose(found).tolist()]
            if len(found) >= most or is_known(*estimates):
                return estimates
