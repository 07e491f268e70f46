"""How sure a rating is, and whether it changes with time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import NamedTuple

from blotbook.analysis.decisions import RATING

# With more dates than this, a trend goes by months, or else by years.
_MOST_PERIODS = 24
_FEWEST_DATES = 3


@dataclass
class Sample:
    """One player's decisions in one game."""

    variant: str
    day: date | None
    decisions: int = 0
    loss: float = 0.0
    squares: float = 0.0

    def add(self, counts: bool, loss: float) -> None:
        self.decisions += counts
        self.loss += loss
        self.squares += loss**2

    @classmethod
    def total(cls, samples: list["Sample"]) -> "Sample":
        """Of one variant."""
        decisions, loss = sum(s.decisions for s in samples), sum(s.loss for s in samples)
        return cls(
            samples[0].variant, samples[0].day, decisions, loss, sum(s.squares for s in samples)
        )


class Rating(NamedTuple):
    value: float | None
    # The standard error. It is None for fewer than two decisions.
    error: float | None
    decisions: int
    loss: float

    @classmethod
    def of(cls, games: Iterable[Sample]) -> "Rating":
        games = [*games]
        count, loss = sum(game.decisions for game in games), sum(game.loss for game in games)
        error = RATING * math.sqrt(_variance(games) / count) if count > 1 else None
        return cls(RATING * loss / count if count else None, error, count, loss)


def _variance(games: list[Sample]) -> float:
    """Of one decision's loss. Mistakes come in runs, so whole games may show a larger one."""
    games = [game for game in games if game.decisions]
    count = sum(game.decisions for game in games)
    mean = sum(game.loss for game in games) / count
    single = (sum(game.squares for game in games) - count * mean**2) / max(count - 1, 1)
    scatter = sum((game.loss - mean * game.decisions) ** 2 for game in games)
    grouped = scatter / count * len(games) / (len(games) - 1) if len(games) > 1 else 0.0
    return max(single, grouped, 0.0)


class Period(NamedTuple):
    # A day, a month or a year, such as 2026-03.
    name: str
    start: date
    rating: Rating


def periods(games: Iterable[Sample]) -> list[Period]:
    dated = sorted(((g.day, g) for g in games if g.day and g.decisions), key=lambda each: each[0])
    sizes = (n for n in (10, 7) if len({str(day)[:n] for day, _ in dated}) <= _MOST_PERIODS)
    letters = next(sizes, 4)
    found = []
    for name, group in groupby(dated, lambda each: str(each[0])[:letters]):
        days, some = zip(*group, strict=True)
        found.append(Period(name, days[0], Rating.of(some)))
    return found


class Change(NamedTuple):
    """How far the rating moves from the first date to the last, along a fitted line."""

    value: float
    error: float

    @property
    def is_clear(self) -> bool:
        return abs(self.value) > 2 * self.error


def change(games: Iterable[Sample]) -> Change | None:
    """Each variant has a level of its own, or taking up a harder one would look like decline."""
    dated = [(game.day.toordinal(), game) for game in games if game.day and game.decisions]
    days = {day for day, _ in dated}
    spread = covariance = noise = 0.0
    for variant in sorted({game.variant for _, game in dated}):
        own = [(day, game) for day, game in dated if game.variant == variant]
        middle = sum(day * g.decisions for day, g in own) / sum(g.decisions for _, g in own)
        squares = sum(game.decisions * (day - middle) ** 2 for day, game in own)
        spread += squares
        covariance += sum((day - middle) * game.loss for day, game in own)
        noise += squares * _variance([game for _, game in own])
    if len(days) < _FEWEST_DATES or not spread:
        return None
    scale = (max(days) - min(days)) / spread
    return Change(RATING * covariance * scale, RATING * math.sqrt(noise) * scale)
