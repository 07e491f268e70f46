"""A study as one web page: the trend as a graph, and the worst mistakes as a quiz."""

import math
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from blotbook.analysis.decisions import ERROR, Decision, Located, Option
from blotbook.analysis.review.candidates import as_quiz
from blotbook.analysis.studies.ratings import periods
from blotbook.analysis.studies.study import Study
from blotbook.cli.render import studies
from blotbook.cli.render.pages.boards_page import render_boards
from blotbook.cli.render.pages.frames import Frame, named_candidates
from blotbook.cli.render.svg.board import draw_position
from blotbook.cli.render.svg.plays import draw_play, draw_question
from blotbook.notation.wording import counted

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


class Question(NamedTuple):
    decision: Decision
    # The bare position, and then each play, named as in the table of options.
    frames: list[Frame]
    # In an order that gives nothing away.
    choices: list[tuple[str, Option]]
    # Where it comes from, without the folders of the file.
    place: str


def _question(mistake: Located, level: str) -> Question:
    decision, names = as_quiz(mistake.decision, level), mistake.names
    situation, options = decision.event.before.seen_by(decision.player), named_candidates(decision)
    if decision.player is decision.event.before.player:
        frames = [Frame("", draw_question(situation, names, decision.roll))]
    else:
        frames = [Frame("", draw_position(situation, names, offered=True))]
    for name, option in options:
        if option.roll:
            frames.append(Frame(name, draw_play(situation, names, option.roll, option.actions)))
    place = mistake._replace(path=PurePath(mistake.path).name).place
    return Question(decision, frames, sorted(options, key=lambda each: str(each[1])), place)


def render_study(players: list[Study], level: str) -> str:
    subject = f"{len(players)} players" if players[1:] else players[0].name
    return _render(f"A study of {subject}", players, [], level)


def render_quiz(found: list[Located], level: str) -> str:
    return _render(f"A quiz of {counted(len(found), 'position')}", [], found, level)


def _render(title: str, players: list[Study], found: list[Located], level: str) -> str:
    pieces = render_boards(
        "study.html",
        title=title,
        studies=players,
        found=found,
        level=level,
        error=ERROR,
        words=studies,
        trend_of=_trend,
        question_of=partial(_question, level=level),
    )
    return "".join(pieces)
