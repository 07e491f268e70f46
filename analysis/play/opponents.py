"""Opponents that a person can beat. They choose among the better plays with a temperature."""

from functools import cache
from math import exp
from random import Random

from blotbook.analysis.play.selfplay import answer_double, take_turn, turn_of
from blotbook.analysis.review.grading import start_engine
from blotbook.analysis.rules.dealing import roll_dice
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.records import NOWHERE, Call, CubeAction, Turn

OPPONENTS = {"beginner": 0.12, "casual": 0.06, "club": 0.03}

# `start_engine` grades a turn each time that it is called.
_engine = cache(start_engine)


def engine_line(level: str, situation: Situation, dice: Random, whims: Random) -> Turn | CubeAction:
    """The answer to a double, a double or a play. Only rolls and re-rolls come from `dice`."""
    engine = _engine(situation.rules.variant, "fast" if level in OPPONENTS else level)
    if situation.doubler is not None:
        return answer_double(engine, situation)
    if level not in OPPONENTS:
        return take_turn(engine, situation, dice)
    if (advice := engine.cube(situation)) and advice.should_double:
        return CubeAction(NOWHERE, situation.player, Call.DOUBLES)
    roll = None if situation.hand else roll_dice(situation, dice)
    ranked = engine.rank(situation, roll, count=8).candidates
    weights = [exp((each.equity - ranked[0].equity) / OPPONENTS[level]) for each in ranked]
    return turn_of(situation, whims.choices(ranked, weights)[0].play, dice)
