"""The kinds of power-transfer position that have their own cube efficiency."""

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.power.state import COUNT, SIDE
from blotbook.analysis.engine.power.steps import rearmost
from blotbook.notation.actions import BAR, IN, OFF

KINDS = ("entering", "middle game", "late contact", "race")
_ENTERING, _MIDDLE_GAME, _LATE_CONTACT, _RACE = map(float, range(len(KINDS)))


@kernel
def has_contact(after: Array) -> bool:
    return min(rearmost(after, 0), BAR) + min(rearmost(after, SIDE), BAR) > 25


@kernel
def kind_of(after: Array) -> float:
    if after[COUNT + IN] and after[SIDE + COUNT + IN]:
        return _ENTERING
    if not has_contact(after):
        return _RACE
    return _LATE_CONTACT if after[COUNT + OFF] or after[SIDE + COUNT + OFF] else _MIDDLE_GAME
