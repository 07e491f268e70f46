"""What sort of mistake a loss is, and at which score and with which pair."""

from blotbook.analysis.decisions import Decision
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.situation import Situation

KINDS = (
    *("pair", "play", "transfer", "charge"),
    *("missed double", "wrong double", "wrong take", "wrong pass"),
)
SCORES = (
    *("money", "double match point", "crawford", "post-crawford"),
    *("2-away", "tied", "leading", "trailing"),
)
PICKS = ("spends double", "keeps double", "largest", "smallest")
_CUBE_KINDS = {"no double": "missed double", "double": "wrong double", "pass": "wrong pass"}


def kinds_of(decision: Decision) -> dict[str, float]:
    """The loss by kind. A beaver is a take, so one that is wrong or missed is a wrong take."""
    if decision.kind == "cube":
        return {_CUBE_KINDS.get(decision.played.text, "wrong take"): decision.loss}
    return {"play" if part == "move" else part: loss for part, loss in decision.parts.items()}


def kind_of(decision: Decision) -> str:
    """One of "play", "double" and "take"."""
    if decision.kind == "play":
        return "play"
    return "double" if decision.player is decision.event.before.player else "take"


def table_for(event: Event) -> Situation:
    """As the player who decides sees it, who may be answering a double."""
    return event.before.seen_by(event.statement.player)


def aways_of(situation: Situation) -> tuple[int, int] | None:
    """The points that the player on turn needs, and the other. None for money."""
    length, score, player = situation.rules.length, situation.score, situation.player
    return (length - score[player], length - score[player.opponent]) if length else None


def score_kind(situation: Situation) -> str:
    """The first of `SCORES` that fits, for the player on turn."""
    if not (aways := aways_of(situation)):
        return "money"
    ours, theirs = aways
    if ours == theirs == 1:
        return "double match point"
    if min(aways) == 1:
        return "crawford" if situation.crawford else "post-crawford"
    if min(aways) == 2:
        return "2-away"
    return "tied" if ours == theirs else "leading" if ours < theirs else "trailing"


def pick_of(event: Event) -> str | None:
    """Which of `PICKS` a turn is, if it had a choice of that kind."""
    hand = [pair for pair in event.before.hand if pair]
    if not (event.play and hand):
        return None
    doubles, totals = [high == low for high, low in hand], [*map(sum, hand)]
    if all(doubles):
        return None
    if any(doubles):
        return "spends double" if event.play.roll.is_double else "keeps double"
    if min(totals) == max(totals):
        return None
    return {max(totals): "largest", min(totals): "smallest"}.get(sum(event.play.roll.pair))
