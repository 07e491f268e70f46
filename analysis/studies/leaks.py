"""Ranks a player's themes by what they lose beyond the usual, and says how sure that is."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from blotbook.analysis.decisions import LEAST_LOSS, RATING, Located
from blotbook.analysis.studies.ratings import Rating, Sample
from blotbook.analysis.studies.themes import Theme

# The fewest decisions in all that a leak can be found from.
FEWEST_DECISIONS = 100
LEAK, SUSPECTED, UNSURE = "leak", "suspected", "unsure"
# Everyone finds some positions a little harder than others. A leak's rating is at least this many
# times the usual one, and this far above it.
_LEAST_RATIO, _LEAST_GAP = 1.5, 3.0
# In standard errors. A leak takes more than two, because some thirty themes are tested at once.
_CLEAR, _SUSPECT = 2.75, 2.0
# An excess of this many standard errors is shrunk by half.
_HALVED_AT = 2.0
# A direction is named if it has this share of what the mistakes lose, and this many of them.
_MOSTLY, _FEWEST_ONE_WAY = 0.75, 2


class Loss(NamedTuple):
    """What one part of a decision lost."""

    themes: tuple[Theme, ...]
    size: float
    is_mistake: bool
    direction: str | None


@dataclass
class Evidence:
    """What one game shows of a player's themes."""

    samples: dict[Theme, Sample]
    losses: list[Loss] = field(default_factory=list)


class Weakness(NamedTuple):
    theme: Theme
    rating: Rating
    # The player's rating in the same variants. One part of a turn has an even share of it.
    usual: float
    # The loss beyond the usual that is left once the themes before it are mended, after shrinkage.
    gain: float
    # Whether those themes account for most of its excess.
    overlaps: bool
    # `LEAK`, `SUSPECTED` or `UNSURE`.
    sureness: str
    # Such as "passing too often", if most of its mistakes go one way.
    direction: str | None
    example: Located

    @property
    def name(self) -> str:
        return self.theme.name

    @property
    def filters(self) -> dict[str, str]:
        """The options with which `find` lists its decisions."""
        return dict(self.theme.options)


class _Excess(NamedTuple):
    loss: float
    expected: float
    # How many standard errors the loss is above the expected one.
    z: float

    @property
    def size(self) -> float:
        return self.loss - self.expected

    @property
    def shrunk(self) -> float:
        """Shrinkage by the squared z-score, in the manner of James and Stein."""
        return max(self.size, 0.0) * self.z**2 / (self.z**2 + _HALVED_AT**2)


def _excess(games: list[Sample], parts: int, variants: Mapping[str, Sample]) -> _Excess:
    """By the deviance of a quasi-Poisson model, since a few mistakes are far from normal."""
    loss = expected = usual_squares = squares = scatter = 0.0
    for game in games:
        whole = variants[game.variant]
        share = game.decisions / max(whole.decisions, 1) / parts
        loss, squares = loss + game.loss, squares + game.squares
        expected += share * whole.loss
        usual_squares += share * whole.squares
        scatter += (game.loss - share * whole.loss) ** 2
    if not 0 < expected < loss - 1e-9:
        return _Excess(loss, expected, 0.0)
    # The size of a typical mistake. One huge blunder, or a run in one game, counts as one.
    dispersion = max(usual_squares / expected, squares / loss, scatter / loss)
    deviance = 2 * (loss * math.log(loss / expected) - loss + expected)
    return _Excess(loss, expected, math.sqrt(max(deviance, 0.0) / dispersion))


def _direction(theme: Theme, losses: list[Loss]) -> str | None:
    ways = defaultdict[str | None, list[float]](list)
    for loss in losses:
        if loss.is_mistake and theme in loss.themes:
            ways[loss.direction].append(loss.size)
    least = _MOSTLY * sum(map(sum, ways.values()))
    repeated = (way for way, sizes in ways.items() if len(sizes) >= _FEWEST_ONE_WAY)
    return next((way for way in repeated if sum(ways[way]) >= least), None)


def _sureness(excess: _Excess, decisions: int, in_all: int) -> str:
    least = max(_LEAST_RATIO * excess.expected, excess.expected + _LEAST_GAP * decisions / RATING)
    if in_all >= FEWEST_DECISIONS and excess.loss >= least and excess.z >= _CLEAR:
        return LEAK
    return SUSPECTED if excess.z >= _SUSPECT else UNSURE


def _example(worst: list[Located], shown: list[Located]) -> Located:
    """One that has not been shown, unless that means giving up a sure mistake."""
    equal = (each for each in worst if each.decision.is_mistake == worst[0].decision.is_mistake)
    return next((each for each in equal if each not in shown), worst[0])


def _mend(theme: Theme, kept: float, game: Evidence) -> None:
    """Scales down the theme's losses, and with them those of the themes that overlap it."""
    for index, loss in enumerate(game.losses):
        if theme in loss.themes:
            game.losses[index] = loss._replace(size=kept * loss.size)
            for sample in map(game.samples.__getitem__, loss.themes):
                sample.loss -= (1 - kept) * loss.size
                sample.squares -= (1 - kept**2) * loss.size**2


def weaknesses(
    games: list[Evidence], variants: Mapping[str, Sample], examples: Mapping[Theme, list[Located]]
) -> Iterator[Weakness]:
    """By forward selection, so that one set of mistakes does not lead under several names.

    `examples` has the worst decisions of each theme that is to be ranked.
    """
    losses = [loss for game in games for loss in game.losses]
    games = [Evidence({t: replace(s) for t, s in g.samples.items()}, [*g.losses]) for g in games]
    samples = {t: [game.samples[t] for game in games if t in game.samples] for t in examples}
    ratings = {theme: Rating.of(some) for theme, some in samples.items()}
    in_all = sum(whole.decisions for whole in variants.values())
    left = {theme: _excess(some, theme.parts, variants) for theme, some in samples.items()}
    at_first, shown = dict(left), list[Located]()

    def rank(theme: Theme) -> tuple[bool, float, float]:
        """A theme with no sure mistake has nothing to drill, so it must stand out to be named."""
        is_worth_naming = examples[theme][0].decision.is_mistake or left[theme].z >= _SUSPECT
        return is_worth_naming, left[theme].shrunk, at_first[theme].size

    while left:
        theme = max(left, key=rank)
        excess, rating = left.pop(theme), ratings[theme]
        shown.append(_example(examples[theme], shown))
        yield Weakness(
            theme,
            rating,
            usual=RATING * excess.expected / max(rating.decisions, 1),
            gain=excess.shrunk,
            overlaps=max(excess.size, 0.0) + LEAST_LOSS < at_first[theme].size / 2,
            sureness=_sureness(excess, rating.decisions, in_all),
            direction=_direction(theme, losses),
            example=shown[-1],
        )
        if excess.z:
            for game in games:
                _mend(theme, excess.expected / excess.loss, game)
            left = {each: _excess(samples[each], each.parts, variants) for each in left}
