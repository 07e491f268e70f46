"""A study as one web page: the trend as a graph, and the worst mistakes as a quiz."""

import math
from typing import NamedTuple

from blotbook.analysis.studies.ratings import periods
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
    first: str
    last: str
    width: int = _WIDTH
    height: int = _HEIGHT


def _trend(study: Study) -> Trend | None:
    if not (found := periods(study.games)):
        return None
    figures = [(period.rating.value or 0, period.rating.error or 0) for period in found]
    highest = max(1, *(value + error for value, error in figures))
    unit = 10.0 ** math.floor(math.log10(highest / 4))
    step = next(size * unit for size in (1, 2, 5, 10) if 4 * size * unit >= highest)
    steps, days = math.ceil(highest / step), (found[-1].start - found[0].start).days

    def height(value: float) -> float:
        return round(_BOTTOM - max(value, 0) / (steps * step) * (_BOTTOM - _TOP), 1)

    points = []
    for period, (value, error) in zip(found, figures, strict=True):
        along = (period.start - found[0].start).days / days if days else 0.5
        title = f"{period.name}: {studies.rating_text(period.rating)}"
        x = round(_LEFT + along * (_RIGHT - _LEFT), 1)
        points.append(Point(title, x, *map(height, (value, value + error, value - error))))
    grid = [(height(n * step), n * step) for n in range(steps + 1)]
    return Trend(points, grid, found[0].name, found[-1].name)


def render_study(players: list[Study], level: str) -> str:
    subject = f"{len(players)} players" if players[1:] else players[0].name
    title = f"A study of {subject}"
    return render_with_quiz("study.html", title, level, studies=players, trend_of=_trend)
