"""The pictures of one scene: the play, its alternatives, and their stages in power-transfer."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.scenes import Scene
from blotbook.cli.render.svg.board import Picture
from blotbook.cli.render.svg.plays import draw_play, draw_statement, drawing


class Frame(NamedTuple):
    # "played", or an alternative's place in its list.
    option: str
    picture: Picture
    # What happens, in a frame that shows a single stage.
    action: str = ""
    sentence: str = ""


def _stages(
    situation: Situation, names: tuple[str, str], option: str, play: Play
) -> Iterator[Frame]:
    return (Frame(option, *each) for each in drawing(situation).draw_stages(situation, names, play))


def frames(scene: Scene, names: tuple[str, str]) -> Iterator[Frame]:
    """Of the alternatives, only the one that a mistake missed has its stages."""
    if (situation := scene.situation) is None:
        return
    yield Frame("played", draw_statement(situation, names, scene.drawn))
    if scene.play:
        yield from _stages(situation, names, "played", scene.play)
    for decision in scene.decisions:
        for number, option in enumerate(decision.listed, 1):
            if option.roll and option is not decision.played:
                yield Frame(str(number), draw_play(situation, names, option.roll, option.actions))
                if option is decision.best and decision in scene.mistakes:
                    yield from _stages(situation, names, str(number), option.play_in(situation))


def overlaid(frames: list[Frame]) -> Markup:
    """All the frames as one drawing, in which a part says which of them it belongs to."""
    drawn = []
    for layers in zip(*(frame.picture for frame in frames), strict=True):
        owners: dict[str, list[str]] = {}
        for number, layer in enumerate(layers):
            for part in filter(None, dict.fromkeys(layer)):
                owners.setdefault(part, []).append(str(number))
        for part, numbers in owners.items():
            unseen = ' class="unseen"' * (numbers[0] != "0")
            always = len(numbers) == len(frames)
            drawn.append(part if always else f'<g data-in="{" ".join(numbers)}"{unseen}>{part}</g>')
    return Markup("".join(drawn))
