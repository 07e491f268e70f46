"""What could legally come next in a half-typed line."""

from itertools import islice

from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Action, Roll


def forced_play(situation: Situation, roll: Roll) -> str | None:
    """The only legal play of a roll, if it has just one."""
    try:
        play, *others = islice(situation.legal_plays(roll), 2)
    except ValueError:
        return None
    return None if others else situation.play_text(play)


def next_moves(situation: Situation, roll: Roll, begun: tuple[Action, ...]) -> list[str]:
    """The moves that could follow those typed, in a play of this roll."""
    rules = situation.rules
    moves = rules.family.next_moves(situation.position, roll, begun, rules.house)
    return list(dict.fromkeys(map(str, moves)))
