"""The annotated match as one web page that needs no network."""

from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from blotbook.analysis.review.reasons import verdict
from blotbook.cli.render.reviews import listed_options, players_table, review_notes
from blotbook.cli.render.story import GameStory, MatchStory, Scene
from blotbook.cli.render.svg import TEMPLATES, definitions, draw_position
from blotbook.cli.render.svg_layout import HEIGHT, WIDTH
from blotbook.cli.render.svg_plays import draw_play
from blotbook.notation.records import ToPlay, Turn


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


def _board(scene: Scene, names: tuple[str, str]) -> Markup:
    """The position, with a layer for the play and for each alternative."""
    situation, turn = scene.situation, scene.statement
    assert situation is not None
    parts = [
        draw_position(situation, names, turn.roll if isinstance(turn, Turn | ToPlay) else None)
    ]
    if isinstance(turn, Turn):
        play = draw_play(situation, turn.roll, turn.actions)
        parts.append(f'<g class="play shown" data-option="played">{play}</g>')
    for decision in scene.decisions:
        for number, option in enumerate(listed_options(decision), 1):
            if option.play and option is not decision.played:
                play = draw_play(situation, option.play.roll, option.actions)
                parts.append(f'<g class="play" data-option="{number}">{play}</g>')
    return Markup("".join(parts))


def render_page(stories: list[MatchStory]) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("page.html").render(
        matches=stories,
        notes=dict.fromkeys(note for story in stories for note in review_notes(story.review)),
        definitions=Markup(definitions()),
        size=f"{WIDTH} {HEIGHT}",
        board=_board,
        graph_of=_graph,
        listed_options=listed_options,
        players_table=players_table,
        verdict=verdict,
    )
