"""Finds the hits that a part-played turn still has.

The net values a position as if the turn were over. So a move that prepares a big hit can look like
the worst of all, and a beam would drop it.
"""

from blotbook.analysis.engine.compiling import Array, kernel, lowest_bit
from blotbook.analysis.engine.power.shots import face_of
from blotbook.analysis.engine.power.state import (
    COUNT,
    DIRECTION,
    ENTER_24,
    POWER,
    SETS,
    SIDE,
    VALUE,
)
from blotbook.analysis.engine.power.steps import free_places
from blotbook.notation.actions import BAR


@kernel
def _can_hit(state: Array, target: int, free: int) -> bool:
    defence, power, dice = state[SIDE + POWER + 25 - target], 0, 1
    for start in range(target + 1, min(target + 6 + state[ENTER_24], BAR) + 1):
        if not free >> start & 1:
            continue
        value = start - target - (start == BAR and state[ENTER_24])
        may_move = 1 <= value <= 6 and (start == BAR or not state[COUNT + BAR])
        if may_move and 6 * dice >= defence:
            lacking = defence - power - face_of(state, 0, start, value)
            for thrown in range(2):
                spare = state[VALUE + thrown] - value
                reaches = state[SETS + thrown] and spare * state[DIRECTION + thrown] <= 0
                if reaches and lacking <= max(spare, 0):
                    return True
        power, dice = power + state[POWER + start], dice + state[COUNT + start]
    return False


@kernel
def hittable(state: Array) -> int:
    """The mask of the points that one of the unplayed sets can probably hit."""
    free, theirs, found = free_places(state, 0), 0, 0
    for point in range(1, BAR):
        theirs |= (state[SIDE + COUNT + 25 - point] > 0) << point
    while theirs:
        target = lowest_bit(theirs)
        theirs &= theirs - 1
        found |= _can_hit(state, target, free) << target
    return found


@kernel
def biggest_hit(state: Array, targets: int) -> int:
    """The pips that it sends back, with some more for each die that has to enter again."""
    size = 0
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        size = max(size, state[SIDE + COUNT + 25 - target] * (target + 10))
    return size
