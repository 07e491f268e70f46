"""Which rolls the player on turn can have."""

from blotbook.analysis.replay.results import Situation
from blotbook.analysis.rules.power.steps import red_choices
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.variants import DICE, Variant
from blotbook.notation.actions import Roll
from blotbook.notation.diagnostics import Code


def check_dice(variant: Variant, roll: Roll, *, opening: bool) -> None:
    """Raises `Foul` unless a turn of this variant can be rolled like this."""
    if opening and variant.white_opens:
        if len(roll.dice) != 1:
            raise Foul(Code.OPENING_ROLL, "the first turn throws one die")
    elif len(roll.dice) != 2:
        raise Foul(Code.OPENING_ROLL, "this turn needs two dice")
    if 0 in roll.dice and not variant.pairs:
        raise Foul(Code.BAD_ROLL, "a die shows 1 to 6: only dominoes have blanks")
    if roll.red and not variant.pieces.have_faces:
        raise Foul(Code.BAD_ROLL, "only power-transfer has red dice")
    if opening and roll.is_double and not variant.pairs:
        raise Foul(Code.OPENING_ROLL, "the opening roll is one die each, and is never a double")


def check_roll(situation: Situation, roll: Roll) -> None:
    """Raises `Foul` unless the player on turn can have this roll."""
    check_dice(situation.rules.variant, roll, opening=situation.opening)
    if situation.hand:
        situation.holdings.picked(situation.player, roll.pair)
    elif situation.rules.variant.pieces.have_faces:
        red_choices(situation.position, roll)


def possible_rolls(situation: Situation) -> list[Roll]:
    """The held pairs that are known, or else everything that could be rolled."""
    if situation.hand:
        return [Roll(pair) for pair in dict.fromkeys(situation.hand) if pair]
    if situation.opening and situation.rules.variant.white_opens:
        return [Roll((die,)) for die in range(1, 7)]
    return [Roll(pair) for pair in DICE["dice"] if not (situation.opening and pair[0] == pair[1])]
