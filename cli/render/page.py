"""The annotated match as one web page that needs no network."""

from typing import NamedTuple

from markupsafe import Markup

from blotbook.analysis.review.reasons import verdict
from blotbook.cli.render.frames import frames, overlaid
from blotbook.cli.render.reviews import listed_options, players_table, review_notes
from blotbook.cli.render.story import GameStory, MatchStory
from blotbook.cli.render.svg import definitions
from blotbook.cli.render.svg_layout import HEIGHT, WIDTH
from blotbook.cli.render.web import render


class Graph(NamedTuple):
    width: int
    height: int
    step: float
    xs: list[float]
    ys: list[float]
    # The points of the curve, or nothing for a game with no graded decision.
    line: str


def _graph(game: GameStory) -> Graph:
    width, height, margin = WIDTH, 96, 6
    step = width / len(game.scenes)
    xs, ys, chance = [], [], 0.5
    for index, scene in enumerate(game.scenes):
        chance = chance if scene.white_wins is None else scene.white_wins
        xs.append(round((index + 0.5) * step, 1))
        ys.append(round(margin + (1 - chance) * (height - 2 * margin), 1))
    points = zip((0, *xs, width), (ys[0], *ys, ys[-1]), strict=True)
    line = " ".join(f"{x} {y}" for x, y in points) if game.review.decisions else ""
    return Graph(width, height, step, xs, ys, line)


def render_page(stories: list[MatchStory]) -> str:
    return render(
        "page.html",
        matches=stories,
        notes=dict.fromkeys(note for story in stories for note in review_notes(story.review)),
        definitions=Markup(definitions()),
        size=f"{WIDTH} {HEIGHT}",
        frames_of=frames,
        board=lambda frames: Markup(overlaid(frames)),
        graph_of=_graph,
        listed_options=listed_options,
        players_table=players_table,
        verdict=verdict,
    )
