"""What the rules say of one written play."""

from typing import NamedTuple

from blotbook.analysis.rules.position import Play, Position
from blotbook.notation.actions import BAR, IN
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import Player


class Foul(Exception):
    """A broken rule. In the message, {us} is the player who acts and {them} the other."""

    def __init__(self, code: Code, message: str, action: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        # The index of the offending action, or None for the statement as a whole.
        self.action = action

    def worded(self, names: tuple[str, str], player: Player) -> str:
        return self.message.format(us=names[player], them=names[player.opponent])


class Ruling(NamedTuple):
    """A legal play, or a foul and the position it leaves if a real board could show it."""

    play: Play | None
    after: Position | None
    foul: Foul | None = None
    warnings: tuple[Foul, ...] = ()


def on_place(place: int) -> str:
    return {BAR: "on the bar", IN: "waiting to enter"}.get(place, f"on the {place}-point")


def hit_mark_warnings(hits: dict[int, int], marks: dict[int, int]) -> tuple[Foul, ...]:
    """Compares the points hit with the points starred. Both map a point to its action."""
    warnings = []
    for point, action in hits.items():
        if point not in marks:
            message = f"this hits {{them}} on the {point}-point, but has no *"
            warnings.append(Foul(Code.UNMARKED_HIT, message, action))
    for point, action in marks.items():
        if point not in hits:
            message = f"there is nothing to hit on the {point}-point"
            warnings.append(Foul(Code.FALSE_HIT, message, action))
    return tuple(warnings)
