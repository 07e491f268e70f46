"""The pictures of one scene: the play, its alternatives, and their stages in power-transfer."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from blotbook.analysis.decisions import Decision, Option
from blotbook.analysis.reasons.reasons import reason_for
from blotbook.analysis.reasons.wording import sequel_text
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.pages.scenes import Scene
from blotbook.cli.render.svg.board import Picture, draw_position
from blotbook.cli.render.svg.plays import draw_play, draw_question, draw_statement, drawing


class Frame(NamedTuple):
    # "played", or an alternative's place in its list. A last + means the position after it.
    option: str
    picture: Picture
    # What happens, in a frame that shows a single stage.
    action: str = ""
    sentence: str = ""
    # It shows the opponent's likely reply, and no part of the play.
    is_reply: bool = False


def _stages(
    situation: Situation, names: tuple[str, str], option: str, play: Play
) -> Iterator[Frame]:
    return (Frame(option, *each) for each in drawing(situation).draw_stages(situation, names, play))


def _after(situation: Situation, play: Play) -> Situation:
    """The opponent is on turn, and any re-roll is still unknown."""
    player, holdings = situation.player, situation.holdings
    if situation.hand:
        holdings = holdings.picked(player, play.roll.pair).put_back(situation.rules, play.roll.pair)
        holdings = holdings.with_hand(player, (*holdings.hands[player], None))
    table = situation.with_position(play.after)
    return table._replace(player=player.opponent, holdings=holdings, first_turn=False)


def _result(situation: Situation, names: tuple[str, str], option: str, play: Play) -> Frame:
    table = _after(situation, play).seen_by(situation.player)
    return Frame(f"{option}+", draw_position(table, names))


def _refutation(decision: Decision, names: tuple[str, str]) -> Iterator[Frame]:
    """The reply that a reason tells of, and the board after it, numbered as the reason has them."""
    situation, found = decision.event.before, reason_for(decision)
    if not (found.reply and decision.event.play):
        return
    faced = _after(situation, decision.event.play)
    reply = faced.parse_play(found.reply)
    reached = _after(faced, reply)
    after = draw_question(reached, names, None)
    picture = draw_play(faced, names, reply.roll, faced.rules.notate(faced.position, reply))
    picture.table[1] = after.table[1]
    yield Frame(
        "played", picture, "", f"{sequel_text(found.claims, decision, names)}.", is_reply=True
    )
    yield Frame("played", after, "", f"{names[situation.player]} is on turn again.", is_reply=True)


def named_candidates(decision: Decision) -> list[tuple[str, Option]]:
    return [
        ("played" if option is decision.played else str(number), option)
        for number, option in enumerate(decision.candidates, 1)
    ]


def _played(scene: Scene, situation: Situation, names: tuple[str, str]) -> Iterator[Frame]:
    picture = draw_statement(situation, names, scene.drawn)
    for best in (decision.best for decision in scene.mistakes):
        if best.roll:
            _, under, _, over = draw_play(situation, names, best.roll, best.actions)
            picture.over.append(f'<g class="best">{"".join(under + over)}</g>')
    yield Frame("played", picture)
    if scene.play:
        yield from _stages(situation, names, "played", scene.play)
        for decision in scene.mistakes:
            yield from _refutation(decision, names)
        yield _result(situation, names, "played", scene.play)


def frames(scene: Scene, names: tuple[str, str]) -> Iterator[Frame]:
    """Of the alternatives, only the one that a mistake missed has its stages."""
    if (situation := scene.situation) is None:
        return
    yield from _played(scene, situation, names)
    for decision in scene.decisions:
        for name, option in named_candidates(decision):
            if option.roll and option is not decision.played:
                play = option.play_in(situation)
                yield Frame(name, draw_play(situation, names, option.roll, option.actions))
                if option is decision.best and decision in scene.mistakes:
                    yield from _stages(situation, names, name, play)
                yield _result(situation, names, name, play)


def overlaid(frames: list[Frame]) -> Markup:
    """All the frames as one drawing, in which a part says which of them it belongs to."""
    drawn = []
    for layers in zip(*(frame.picture for frame in frames), strict=True):
        owners: dict[str, list[str]] = {}
        for number, layer in enumerate(layers):
            for part in filter(None, dict.fromkeys(layer)):
                owners.setdefault(part, []).append(str(number))
        for part, numbers in owners.items():
            unseen = ' class="unseen"' if numbers[0] != "0" else ""
            always = len(numbers) == len(frames)
            drawn.append(part if always else f'<g data-in="{" ".join(numbers)}"{unseen}>{part}</g>')
    return Markup("".join(drawn))
