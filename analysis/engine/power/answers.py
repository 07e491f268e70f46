"""The ways in which the two thrown dice can share the work of answering a charge."""

from itertools import product

import numpy as np

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.power.state import (
    CHARGE_POINT,
    CHARGE_SIDE,
    CHARGE_SLOTS,
    DICE,
    FACE,
    FITTING,
    HIGH,
    LOW,
    PLACE,
    THROWN_A,
)
from blotbook.analysis.engine.power.steps import shift

# Which thrown die begins, and how many pips it trades before the other takes over. Whether the last
# button comes first. For each thrown die, whether it raises a die that could go either way.
_FIRST, _SHARE, _BACKWARDS, _RAISES = range(4)
# Every share is tried, because each die that trades must be left with a value that it can play.
WAYS = np.array([*product((0, 1), range(5, 0, -1), (0, 1), (1, 0), (1, 0))])


@kernel
def _turned(state: Array, die: int, button: int, thrown: int, way: int) -> bool:
    """Takes a die one pip nearer to what a button asks."""
    face = state[FACE + die]
    raises = WAYS[way, _RAISES + thrown] or face == 1
    if button == HIGH or (button != LOW and face < 6 and raises):
        return shift(state, THROWN_A + thrown, die)
    return shift(state, die, THROWN_A + thrown)


@kernel
def answered(state: Array, point: int, way: int) -> bool:
    """Answers every button on a point, if that row of `WAYS` can."""
    first, share = WAYS[way, _FIRST], WAYS[way, _SHARE]
    for step in range(CHARGE_SLOTS):
        slot = CHARGE_SLOTS - 1 - step if WAYS[way, _BACKWARDS] else step
        button = state[CHARGE_SIDE + slot]
        for die in range(DICE):
            while (
                state[CHARGE_POINT + slot] == point == state[PLACE + die]
                and not FITTING[button, state[FACE + die]]
            ):
                thrown = first if share > 0 else 1 - first
                if not _turned(state, die, button, thrown, way):
                    thrown = 1 - thrown
                    if not _turned(state, die, button, thrown, way):
                        return False
                share -= thrown == first
    return True
