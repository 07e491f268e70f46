"""Where a player loses clearly more than on average."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from blotbook.analysis.decisions import Decision
from blotbook.analysis.studies.ratings import Rating, Sample
from blotbook.analysis.themes.kinds import pick_of, score_kind, table_for
from blotbook.analysis.themes.plans import plan_of

# The fewest decisions that a leak can be found from: in all, and in one theme.
FEWEST_DECISIONS, _FEWEST_OF_A_THEME = 100, 20
# Everyone finds some positions a little harder than others, and that is no leak.
_LEAST_RATIO = 1.5
# Standard errors. It is more than the usual two, because some thirty themes are tested at once.
_STANDARD_ERRORS = 2.5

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


class Theme(NamedTuple):
    name: str
    # The options of `find` that list its decisions, each with its value.
    options: tuple[tuple[str, str], ...]


def themes_of(decision: Decision) -> Iterator[Theme]:
    table = table_for(decision.event)
    plan, score = plan_of(table), score_kind(table)
    side = (("side", plan.side),) if plan.side else ()
    yield Theme(str(plan), (("plan", plan.name), *side))
    score_name = _SCORES.get(score, score)
    yield Theme(score_name, (("score", score),))
    if decision.kind == "cube":
        yield Theme(f"the cube in {score_name}", (("kind", "cube"), ("score", score)))
    elif pick := pick_of(decision.event):
        yield Theme(_PICKS[pick], (("pick", pick),))


class Leak(NamedTuple):
    theme: Theme
    rating: Rating
    # The player's rating in the same variants, each weighted by its share of the theme.
    usual: float

    @property
    def excess(self) -> float:
        """How much more equity was lost than at the usual rating."""
        return self.rating.loss * (1 - self.usual / (self.rating.value or self.usual))

    @property
    def is_clear(self) -> bool:
        value, error, decisions, _ = self.rating
        if not value or error is None or decisions < _FEWEST_OF_A_THEME:
            return False
        return value >= max(_LEAST_RATIO * self.usual, self.usual + _STANDARD_ERRORS * error)


def leaks(themes: Mapping[Theme, list[Sample]], variants: Mapping[str, Rating]) -> list[Leak]:
    """The costliest first. Each theme has a sample for every game in which it came up."""
    found = []
    for theme, games in themes.items():
        rating = Rating.of(games)
        expected = sum(game.decisions * (variants[game.variant].value or 0) for game in games)
        found.append(Leak(theme, rating, expected / max(rating.decisions, 1)))
    return sorted((leak for leak in found if leak.is_clear), key=lambda leak: -leak.excess)
