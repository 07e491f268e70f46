"""The kinds of position that differ in how well a double can be timed."""

from blotbook.analysis.engine.checkers.moves import rearmost
from blotbook.analysis.engine.checkers.state import SIDE
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.notation.actions import BAR, IN

LAST_ROLL = "last roll"
KINDS = (
    *(LAST_ROLL, "short bear-off", "long bear-off", "race"),
    *("late contact", "middle game", "on the bar"),
)
_LATE_CONTACT, _MIDDLE_GAME, _ON_THE_BAR = 4, 5, 6
# The pips of each kind of race. A shorter race is more volatile, so its cube is less efficient.
_RACE_PIPS = (3, 10, 35, 80)
_MIDPOINT = 13


@kernel
def is_race(state: Array) -> bool:
    return rearmost(state, 0) + rearmost(state, SIDE) <= BAR


@kernel
def kind_of(after: Array) -> float:
    """An index of KINDS. A race lies between two, by the pips of the side that has fewer."""
    if not is_race(after):
        if min(rearmost(after, 0), rearmost(after, SIDE)) <= _MIDPOINT:
            return _LATE_CONTACT
        return _ON_THE_BAR if after[BAR] or after[SIDE + BAR] else _MIDDLE_GAME
    ours = theirs = 0
    for place in range(1, IN + 1):
        ours, theirs = ours + place * after[place], theirs + place * after[SIDE + place]
    kind = 0.0
    for index in range(1, len(_RACE_PIPS)):
        fewer, more = _RACE_PIPS[index - 1], _RACE_PIPS[index]
        kind += min(max((min(ours, theirs) - fewer) / (more - fewer), 0.0), 1.0)
    return kind
