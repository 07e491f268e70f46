"""What sort of mistake a loss is, and in which phase of the game it was made."""

from blotbook.analysis.review.decisions import Decision
from blotbook.analysis.review.prospects import has_contact

KINDS = (
    *("pair", "play", "transfer", "charge"),
    *("missed double", "wrong double", "wrong take", "wrong pass"),
)
PHASES = ("opening", "middle game", "race", "bear-off")
_CUBE_KINDS = {"no double": "missed double", "double": "wrong double", "pass": "wrong pass"}
# Five turns of each player.
_OPENING_TURNS = 10


def kinds_of(decision: Decision) -> dict[str, float]:
    """The loss by kind. A beaver is a take, so one that is wrong or missed is a wrong take."""
    if decision.kind == "cube":
        return {_CUBE_KINDS.get(decision.played.text, "wrong take"): decision.loss}
    return {"play" if part == "move" else part: loss for part, loss in decision.parts.items()}


def phase_of(decision: Decision, *, from_setup: bool) -> str:
    """A game that is taken up from a position has no opening."""
    position = decision.event.before.seen_by(decision.player).position
    if position.us.all_home:
        return "bear-off"
    if not has_contact(position):
        return "race"
    return "opening" if from_setup and decision.event.turn <= _OPENING_TURNS else "middle game"
