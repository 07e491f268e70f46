"""A player's page on a site: their results, and their Elo rating over time."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from blotbook.analysis.batch.standings import Entry
from blotbook.analysis.tournament.elo import START, Step
from blotbook.cli.render.pages.web import render
from blotbook.cli.render.standings import Report, result_of
from blotbook.notation.dates import read_date


class Plot(NamedTuple):
    """Heights and distances are percentages of the plot, from its top left."""

    points: list[tuple[float, float]]
    # The height of each rating that has a line.
    levels: dict[int, float]


@lru_cache(4096)
def _day(written: str) -> str:
    """A date that could be either of two days stays as it is written."""
    return str(read_date(written) or written)


def _plot(steps: list[Step]) -> Plot:
    ratings = [START, *(step.elo for step in steps)]
    low, high = 10 * floor(min(ratings) / 10), 10 * ceil(max(ratings) / 10)

    def height(rating: float) -> float:
        return round(100 * (high - rating) / (high - low), 1)

    points = [(round(100 * n / len(steps), 2), height(each)) for n, each in enumerate(ratings)]
    # Near an edge, its label would run into that edge's.
    start = [int(START)] if 15 < height(START) < 85 else []
    return Plot(points, {level: height(level) for level in (high, *start, low)})


def render_player_page(
    report: Report, entry: Entry, home: str, links: Mapping[str, str], players: Mapping[str, str]
) -> Iterator[str]:
    rated = [step for step in entry.history or () if step.change is not None]
    return render(
        "player.html",
        report=report,
        entry=entry,
        rated=rated,
        plot=_plot(rated) if rated else None,
        day=_day,
        result_of=result_of,
        home=home,
        links=links,
        players=players,
    )
