"""The pictures of one scene: the play, its alternatives, and their stages in power-transfer."""

from collections.abc import Iterator
from typing import NamedTuple

from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.power.plays import stages
from blotbook.cli.render.narration import sentence
from blotbook.cli.render.reviews import listed_options
from blotbook.cli.render.story import Scene
from blotbook.cli.render.svg import Picture, draw_position
from blotbook.cli.render.svg_plays import draw_play
from blotbook.cli.render.svg_power import draw_stage
from blotbook.notation.records import ToPlay, Turn


class Frame(NamedTuple):
    # "played", or an alternative's place in its list.
    option: str
    picture: Picture
    # What happens, in a frame that shows a single stage.
    action: str = ""
    sentence: str = ""


def played_picture(scene: Scene, names: tuple[str, str]) -> Picture:
    situation, turn = scene.situation, scene.statement
    assert situation is not None
    if isinstance(turn, Turn):
        return draw_play(situation, names, turn.roll, turn.actions)
    return draw_position(situation, names, turn.roll if isinstance(turn, ToPlay) else None)


def _stages(scene: Scene, names: tuple[str, str], option: str, play: Play) -> Iterator[Frame]:
    situation = scene.situation
    if situation and situation.rules.family.red_dice:
        for stage in stages(situation.position, play, situation.rules.house):
            picture = draw_stage(situation, names, stage)
            yield Frame(option, picture, str(stage.action), sentence(stage))


def frames(scene: Scene, names: tuple[str, str]) -> Iterator[Frame]:
    """Of the alternatives, only the one that a mistake missed has its stages."""
    if scene.situation is None:
        return
    yield Frame("played", played_picture(scene, names))
    if scene.play:
        yield from _stages(scene, names, "played", scene.play)
    for decision in scene.decisions:
        for number, option in enumerate(listed_options(decision), 1):
            if (play := option.play) and option is not decision.played:
                yield Frame(
                    str(number), draw_play(scene.situation, names, play.roll, option.actions)
                )
                if option is decision.best and scene.is_mistake(decision):
                    yield from _stages(scene, names, str(number), play)


def overlaid(frames: list[Frame]) -> str:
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
    return "".join(drawn)
