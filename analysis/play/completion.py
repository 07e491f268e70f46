"""What could legally come next in a half-typed line."""

import re
from itertools import islice

from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Action, Roll
from blotbook.notation.blot.grammar import Draft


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


def split_last_word(typed: str) -> tuple[str, str]:
    """What has been typed before the word that is to be completed, and that word."""
    word = re.split(r"[\s:|]", typed)[-1]
    return typed[: len(typed) - len(word)], word


def openers(situation: Situation) -> list[str]:
    """What a line could start with, after its player."""
    if situation.doubler is not None:
        return ["takes", "drops", "beavers"] if situation.rules.beavers else ["takes", "drops"]
    rolls = [f"{each}: " for each in situation.possible_rolls()]
    return [*rolls, "doubles", "resigns"] if situation.may_double else [*rolls, "resigns"]


def continuations(situation: Situation, draft: Draft, *, rerolls: bool = True) -> list[str]:
    """What could follow a roll and its first moves. Raises `ValueError` if the roll cannot be."""
    if draft.roll is None or draft.reroll or draft.annotated:
        return []
    situation.rolls(draft.roll)
    moves = [f"{move} " for move in next_moves(situation, draft.roll, draft.actions or ())]
    return moves or (["-> "] if situation.hand and rerolls else [])
