"""The themes that a decision belongs to, each with the filters of `find` that select it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from blotbook.analysis.decisions import Decision, Option
from blotbook.analysis.themes.kinds import kind_of, pick_of, score_kind, table_for
from blotbook.analysis.themes.plans import BOTH, ONE_SIDED, Plan, plan_of
from blotbook.notation.actions import Charge, Transfer

_KINDS = {
    "play": "moving the pieces",
    "double": "the decision to double",
    "take": "takes and passes",
}
_PARTS = {"pair": "the choice of pair", "transfer": "transfers", "charge": "charges"}
_SCORES = {
    "money": "money games",
    "crawford": "the Crawford game",
    "post-crawford": "games after the Crawford game",
    "2-away": "scores where a side is 2-away",
    **{each: f"{each} scores" for each in ("tied", "leading", "trailing")},
}
_PICKS = {
    "spends double": "spending a double instead of keeping it",
    "keeps double": "keeping a double instead of spending it",
    "largest": "picking the largest pair",
    "smallest": "picking the smallest pair",
}
_CUBE_DIRECTIONS = {
    "no double": "missed doubles",
    "double": "doubling too often",
    "pass": "passing too often",
    "take": "taking too often",
    "beaver": "beavering too often",
}


class Theme(NamedTuple):
    name: str
    # The options of `find` that list its decisions, each with its value.
    options: tuple[tuple[str, str], ...]
    # The one part of a turn's loss that it counts, and into how many parts that loss is split.
    part: str | None = None
    parts: int = 1

    def loss_in(self, decision: Decision) -> float:
        return decision.parts[self.part] if self.part else decision.loss

    def weight_of(self, decision: Decision) -> tuple[bool, float]:
        """As an example. A sure mistake comes before any other loss."""
        return decision.is_mistake, self.loss_in(decision)


@cache
def _themes(kind: str, plan: Plan, score: str, pick: str | None) -> tuple[Theme, ...]:
    side = (("side", plan.side or BOTH),) if plan.name in ONE_SIDED else ()
    plan_name = f"{plan} by both sides" if side and not plan.side else str(plan)
    found = [
        Theme(_KINDS[kind], (("kind", kind),)),
        Theme(plan_name, (("plan", plan.name), *side)),
        Theme(_SCORES.get(score, score), (("score", score),)),
    ]
    if pick and kind == "play":
        found.append(Theme(_PICKS[pick], (("pick", pick),)))
    return tuple(found)


def themes_of(decision: Decision) -> Iterator[Theme]:
    table = table_for(decision.event)
    yield from _themes(
        kind_of(decision), plan_of(table), score_kind(table), pick_of(decision.event)
    )
    for part in decision.parts:
        if part in _PARTS and (part != "pair" or len(table.hand) > 1):
            yield Theme(_PARTS[part], (("kind", part),), part, len(decision.parts))


def _count(option: Option, kind: type) -> int:
    """A transfer counts by its pips."""
    actions = (each for each in option.actions if type(each) is kind)
    return sum(each.pips if isinstance(each, Transfer) else 1 for each in actions)


def direction_of(decision: Decision, part: str) -> str | None:
    """Which way one part of a mistake went wrong, where it has two ways."""
    played, best = decision.played, decision.best
    if part == "cube":
        is_overlooked = (played.text, best.text) == ("take", "beaver")
        return "missed beavers" if is_overlooked else _CUBE_DIRECTIONS[played.text]
    if part == "charge" and (more := _count(played, Charge) - _count(best, Charge)):
        return "charging too often" if more > 0 else "missed charges"
    if part == "transfer" and (more := _count(played, Transfer) - _count(best, Transfer)):
        return "transferring too much" if more > 0 else "transferring too little"
    return None
