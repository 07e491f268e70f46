"""Plays a position out many times, taking the luck of the dice out of each result."""

from random import Random
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, Stakes, equity
from blotbook.analysis.engine.nets.forward import CHANCES, WIN
from blotbook.analysis.engine.tree import Tree

_STEP = 1e-4


class Rollout(NamedTuple):
    chances: Array
    equity: float
    equity_error: float
    win_error: float
    trials: int


def _trial(tree: Tree, after: Array, chances: Array, stakes: Stakes, rng: Random) -> Array:
    luck, mover = np.zeros(CHANCES), US
    for _ in range(tree.horizon):
        if tree.certain_points(after):
            break
        mover = 1 - mover
        weights, values = tree.replies(after, stakes, mover)
        outcome = rng.choices(range(len(weights)), weights.tolist())[0]
        luck += values[outcome, :CHANCES] - weights @ values[:, :CHANCES] / weights.sum()
        options = tree.options(tree.dealt(after, outcome), stakes, mover)
        best = options.merits.argmax()
        after, chances = options.states[best].copy(), options.chances[best].copy()
    return np.asarray(chances - luck)


def roll_out(
    tree: Tree, after: Array, chances: Array, stakes: Stakes, trials: int, seed: int
) -> Rollout:
    """Games run on without the cube, and the cube model turns their chances into an equity.

    Trial n has the same random numbers for every play, which makes their differences surer.
    """
    results = np.array(
        [_trial(tree, after, chances, stakes, Random(f"{seed} {n}")) for n in range(trials)]
    )
    mean = results.mean(axis=0).clip(0, 1)

    def worth(estimate: Array) -> float:
        return equity(estimate, stakes, 0, stakes.owner)

    # The equity's error follows from the chances', by its slope in each of them.
    steps = np.where(mean > 0.5, -_STEP, _STEP)
    slopes = np.array([worth(mean + step) - worth(mean) for step in np.diag(steps)]) / steps
    spread = np.array([(results @ slopes).std(ddof=1), results[:, WIN].std(ddof=1)]) / trials**0.5
    return Rollout(mean, worth(mean), float(spread[0]), float(spread[1]), trials)
