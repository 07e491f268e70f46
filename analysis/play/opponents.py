"""Opponents that a person can beat. They misjudge close decisions often, and clear ones seldom."""

from math import exp
from random import Random
from typing import NamedTuple

from blotbook.analysis.engine.advice import Candidate, Chances, CubeAdvice, Ranking
from blotbook.analysis.play import WEAKER
from blotbook.analysis.play.selfplay import next_action, turn_of
from blotbook.analysis.review.grading import start_engine
from blotbook.analysis.rules.dealing import roll_dice
from blotbook.analysis.rules.position import Hop, Play, Shift
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.themes.prospects import has_contact
from blotbook.notation.actions import Charge, Roll
from blotbook.notation.records import ANSWERS, NOWHERE, Call, CubeAction, Turn

_PLAYS_CONSIDERED = 8
# A play that loses more than this many temperatures is never made.
_WORST_LOSS = 3
# With a smaller chance of an upset the game is decided, and any slip would look like random play.
_DECIDED = 0.02
# People see simple turns first, so each pip passed makes a turn this much less likely.
_PER_PIP = 0.7


def _openness(chances: Chances) -> float:
    """1 in an even game and 0 in a decided one. The gaps between plays shrink in much this way."""
    return 4 * chances.win * (1 - chances.win) if _DECIDED < chances.win < 1 - _DECIDED else 0.0


def _count(play: Play, kind: type) -> int:
    return [*map(type, play.steps)].count(kind)


def _is_natural(play: Play, best: Play) -> bool:
    """People overlook a transfer or a charge. They do not add a pointless one, or pass idly."""
    is_fussier = any(_count(play, kind) > _count(best, kind) for kind in (Shift, Charge))
    return _count(play, Hop) > 0 and not is_fussier


class Skill(NamedTuple):
    # In an even game, a play that loses this much equity is chosen 1/e times as often as the best.
    temperature: float
    # The engine that lists the plays, and how far it looks ahead.
    level: str = "fast"
    plies: int = 0

    def rank(self, situation: Situation, roll: Roll | None) -> Ranking:
        engine = start_engine(situation.rules.variant, self.level)
        return engine.glance(situation, roll, _PLAYS_CONSIDERED, self.plies)

    def choose(self, situation: Situation, ranking: Ranking, whims: Random) -> Play:
        """By a softmax policy over the better plays. A race or a decided game gets the best."""
        best = ranking.candidates[0]
        temperature = self.temperature * _openness(best.chances)
        if not (temperature and has_contact(situation.position)):
            return best.play

        def weight(each: Candidate) -> float:
            # Past a cash point all plays have one equity, but their chances still tell them apart.
            wins = best.chances.win - each.chances.win
            loss = max(best.equity - each.comparable_equity, 2 * wins, 0.0) / temperature
            if each is not best and (loss > _WORST_LOSS or not _is_natural(each.play, best.play)):
                return 0.0
            return exp(-loss) * _PER_PIP ** _count(each.play, Shift)

        return whims.choices(ranking.candidates, [*map(weight, ranking.candidates)])[0].play


# Each variant's, in the order of `WEAKER`, tuned with the benchmark `opponent-ratings`.
# In the variants `fast` already loses too much for the better opponents, so they search further.
SKILLS = {
    "backgammon": (Skill(0.16), Skill(0.093), Skill(0.057)),
    "single-choice": (Skill(0.18), Skill(0.112, "normal", 1), Skill(0.078, "normal", 2)),
    "double-choice": (Skill(0.145), Skill(0.1, "normal", 1), Skill(0.082, "normal", 2)),
    "triple-choice": (Skill(0.11), Skill(0.065, "normal", 1), Skill(0.064, "normal", 2)),
    "power-transfer": (Skill(1.2), Skill(0.12), Skill(0.26, "normal")),
}
# The most by which each misjudges the equity after a take.
_CUBE_ERRORS = {"beginner": 1.1, "casual": 0.8, "club": 0.55}


def _misjudged(advice: CubeAdvice, error: float, whims: Random) -> CubeAdvice:
    """An opponent may overlook a beaver, but never invents one."""
    take = advice.take + error * _openness(advice.chances) * whims.triangular(-1, 1)
    return advice._replace(take=take, beavers=advice.answer == "beaver")


def _doubles(advice: CubeAdvice, error: float, whims: Random) -> bool:
    """Sometimes early or late, but never early with a position that is no advantage."""
    # Misjudging a position also moves the equity without a double, which cancels half the error.
    is_tempted = _misjudged(advice, error / 2, whims).should_double
    return is_tempted and (advice.should_double or advice.take > 0)


def engine_line(level: str, situation: Situation, dice: Random, whims: Random) -> Turn | CubeAction:
    """The answer to a double, a double or a play, by an opponent or by a level of the engine.

    `dice` gives only the roll and the re-roll, each after the decisions that come before it.
    """
    variant, player = situation.rules.variant, situation.player
    if level not in WEAKER:
        return next_action(start_engine(variant, level), situation, dice)
    skill, error = SKILLS[variant.name][WEAKER.index(level)], _CUBE_ERRORS[level]
    ranking = skill.rank(situation, None) if situation.hand else None
    advice = ranking.cube if ranking else start_engine(variant, skill.level).cube(situation)
    if situation.doubler is not None:
        call = ANSWERS[_misjudged(advice, error, whims).answer] if advice else Call.TAKES
        return CubeAction(NOWHERE, player.opponent, call)
    if advice and situation.is_cube_alive and _doubles(advice, error, whims):
        return CubeAction(NOWHERE, player, Call.DOUBLES)
    ranking = ranking or skill.rank(situation, roll_dice(situation, dice))
    return turn_of(situation, skill.choose(situation, ranking, whims), dice)
