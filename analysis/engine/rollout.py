"""Plays a position out many times, taking the luck of the dice out of each result.

A game is played to its end whatever the cube does. Going back through it then gives its result for
every state of the cube at once, each double and take being decided by what was known at the time.
"""

from random import Random
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, Stakes, follow_cube, offer_cube
from blotbook.analysis.engine.nets.forward import CHANCES
from blotbook.analysis.engine.tree import Tree


class Rollout(NamedTuple):
    """A value, and the standard error of each of its figures."""

    mean: Array
    errors: Array


class _Turn(NamedTuple):
    mover: int
    # The value as the mover knew it when deciding on the cube, and what the dice then added.
    estimate: Array
    luck: Array


def _trial(
    tree: Tree, after: Array, chances: Array, stakes: Stakes, mover: int, rng: Random
) -> Array:
    turns, undoubled = list[_Turn](), mover == THEM
    while len(turns) < tree.horizon and not tree.is_exact(after, stakes):
        mover = 1 - mover
        weights, values = tree.replies(after, stakes, mover)
        outcome = rng.choices(range(len(weights)), weights.tolist())[0]
        seen = values[outcome].copy()
        for value in values if tree.sees_dice else ():
            offer_cube(value, stakes, mover)
        mean = weights @ values / weights.sum()
        turns.append(_Turn(mover, seen if tree.sees_dice else mean, values[outcome] - mean))
        options = tree.options(tree.dealt(after, outcome), stakes, mover)
        best = options.merits.argmax()
        after, chances = options.states[best].copy(), options.chances[best].copy()

    value = tree.static(after, chances, stakes, mover)
    for turn in reversed(turns):
        if tree.sees_dice:
            follow_cube(value, turn.estimate, stakes, turn.mover)
        value -= turn.luck
        if not (tree.sees_dice or (undoubled and turn is turns[0])):
            follow_cube(value, turn.estimate, stakes, turn.mover)
    return value


def roll_out(
    tree: Tree, after: Array, chances: Array, stakes: Stakes, mover: int, trials: int, seed: int
) -> Rollout:
    """The value after a play of ours or, after one of theirs, if we roll without doubling.

    Trial n has the same random numbers for every play, which makes their differences surer.
    """
    dice = (Random(f"{seed} {n}") for n in range(trials))
    values = np.array([_trial(tree, after, chances, stakes, mover, rng) for rng in dice])
    mean = values.mean(axis=0)
    mean[:CHANCES] = mean[:CHANCES].clip(0, 1)
    return Rollout(mean, values.std(axis=0, ddof=1) / trials**0.5)
