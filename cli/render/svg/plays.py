"""Draws a roll or a play on its position, in the way of its family."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.svg import checkers, power
from blotbook.cli.render.svg.board import Picture, draw_position, pair_of_dice
from blotbook.cli.render.svg.layout import hand_place
from blotbook.cli.render.svg.shapes import label
from blotbook.notation.actions import Action, Roll
from blotbook.notation.records import Call, CubeAction, Statement, ToPlay, Turn


class FamilyDrawing(NamedTuple):
    draw_roll: Callable[[Situation, Roll], list[str]]
    # A whole play, which may be an illegal one, on the position before it.
    mark_play: Callable[[Picture, Situation, Roll, tuple[Action, ...]], Picture]
    # The position after each action of a play, with its notation and a sentence.
    draw_stages: Callable[[Situation, tuple[str, str], Play], Iterator[tuple[Picture, str, str]]]


_DRAWINGS: dict[Family, FamilyDrawing] = {
    CHECKERS: FamilyDrawing(checkers.draw_roll, checkers.mark_play, checkers.draw_stages),
    POWER: FamilyDrawing(power.draw_roll, power.mark_play, power.draw_stages),
}


def drawing(situation: Situation) -> FamilyDrawing:
    return _DRAWINGS[situation.rules.family]


def draw_question(situation: Situation, names: tuple[str, str], roll: Roll | None) -> Picture:
    picture = draw_position(situation, names)
    picture.pieces.extend(drawing(situation).draw_roll(situation, roll) if roll else ())
    return picture


def draw_play(
    situation: Situation, names: tuple[str, str], roll: Roll, actions: tuple[Action, ...]
) -> Picture:
    picture = draw_question(situation, names, roll)
    return drawing(situation).mark_play(picture, situation, roll, actions)


def draw_statement(
    situation: Situation, names: tuple[str, str], statement: Statement | None
) -> Picture:
    """What a line of the record does, with its re-roll beside the held pairs."""
    if isinstance(statement, CubeAction):
        is_offered = statement.call is Call.DOUBLES or situation.doubler is not None
        return draw_position(situation, names, offered=is_offered)
    if not isinstance(statement, Turn):
        roll = statement.roll if isinstance(statement, ToPlay) else None
        return draw_question(situation, names, roll)
    picture = draw_play(situation, names, statement.roll, statement.actions)
    if situation.hand and (statement.reroll or statement.missed):
        rules, player = situation.rules, situation.player
        x, y = hand_place(player, -1, rules.variant.pairs)
        dice = pair_of_dice(statement.reroll, x - 8, y, player, domino=rules.dominoes)
        # The outline keeps it from passing for one more held pair.
        box = f'<rect x="{x - 108}" y="{y - 20}" width="138" height="40" rx="9" class="used"/>'
        picture.pieces.append(box + label(x - 74, y + 6, "re-roll", "caption") + dice)
    return picture
