"""A study as one web page: the themes, each variant's trend as a graph, and a quiz."""

import math
from pathlib import PurePath
from typing import NamedTuple

from blotbook.analysis.decisions import Located
from blotbook.analysis.studies.ratings import Rating, Sample, change, periods
from blotbook.analysis.studies.study import Study
from blotbook.cli.render import studies
from blotbook.cli.render.pages.quiz import render_with_quiz

_WIDTH, _HEIGHT = 420, 190
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 396, 12, 160


class Point(NamedTuple):
    title: str
    x: float
    y: float
    # The ends of its error bar.
    top: float
    bottom: float


class Trend(NamedTuple):
    points: list[Point]
    # The height and the value of each line of the grid.
    grid: list[tuple[float, float]]
    # The heights at which the fitted line starts and ends, if there is one.
    fitted: tuple[float, ...]
    first: str
    last: str
    width: int = _WIDTH
    height: int = _HEIGHT
    left: int = _LEFT
    right: int = _RIGHT


def _fitted(games: list[Sample], days: list[int]) -> tuple[float, ...]:
    """The line's rating on the first day and on the last. It passes through the mean."""
    if not (moved := change(games)):
        return ()
    whole = Rating.of(games)
    middle = (
        sum(day * game.decisions for day, game in zip(days, games, strict=True)) / whole.decisions
    )
    start = (whole.value or 0) - moved.value * (middle - min(days)) / (max(days) - min(days))
    return start, start + moved.value


def _trend(games: list[Sample]) -> Trend:
    """For the games of one variant, some of which have a date."""
    games = [game for game in games if game.day and game.decisions]
    days, found = [game.day.toordinal() for game in games if game.day], periods(games)
    fitted = _fitted(games, days)
    figures = [(period.rating.value or 0, period.rating.error or 0) for period in found]
    highest = max(1, *fitted, *(value + error for value, error in figures))
    unit = 10.0 ** math.floor(math.log10(highest / 4))
    step = next(size * unit for size in (1, 2, 5, 10) if 4 * size * unit >= highest)
    steps, span = math.ceil(highest / step), max(days) - min(days)

    def height(value: float) -> float:
        return round(_BOTTOM - max(value, 0) / (steps * step) * (_BOTTOM - _TOP), 1)

    points = []
    for period, (value, error) in zip(found, figures, strict=True):
        along = (period.start.toordinal() - min(days)) / span if span else 0.5
        title = f"{period.name}: {studies.rating_text(period.rating)}"
        x = round(_LEFT + along * (_RIGHT - _LEFT), 1)
        points.append(Point(title, x, *map(height, (value, value + error, value - error))))
    grid = [(height(n * step), n * step) for n in range(steps + 1)]
    return Trend(points, grid, tuple(map(height, fitted)), found[0].name, found[-1].name)


def _without_folders(example: Located) -> Located:
    return example._replace(path=PurePath(example.path).name)


def render_study(players: list[Study], level: str, command: studies.Command) -> str:
    subject = f"{len(players)} players" if players[1:] else players[0].name
    title = f"A study of {subject}"
    return render_with_quiz(
        "study.html",
        title,
        level,
        studies=players,
        trend_of=_trend,
        command=command,
        without_folders=_without_folders,
    )
