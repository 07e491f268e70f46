"""Plays that are given only by where their checkers land, as in `43 20 10`."""

import re
from collections import Counter
from itertools import cycle, permutations
from typing import NamedTuple

from blotbook.analysis.rules.position import Hop, Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, OFF, Move, Roll

_LANDING = r"(?:[0-9]{1,2}|off|o)\*?"
_SHORTHAND = re.compile(
    rf"(?:([0-6])-?([0-6])[: ])?[\s,]*({_LANDING}(?:[\s,]+{_LANDING})*)\s*(?:(?:->|>)\s*(\S*))?",
    re.I,
)


class Landed(NamedTuple):
    play: Play
    # As it was typed, if it was.
    reroll: str


def _lands_on(situation: Situation, play: Play, points: list[int]) -> bool:
    """The points are those of each die, or of each checker. One that repeats may be given once."""
    hops = [step.target for step in play.steps if isinstance(step, Hop)]
    actions = situation.rules.notate(situation.position, play)
    moves = [each for each in actions if isinstance(each, Move)]
    ends = [move.legs[-1].to for move in moves for _ in range(move.times)]
    stops = [leg.to for move in moves for leg in move.legs for _ in range(move.times)]
    return any(Counter(points) in (Counter(each), Counter({*each})) for each in (hops, ends, stops))


def _points(words: list[str]) -> list[int]:
    return [OFF if word[0] in "oO" else int(word.rstrip("*")) for word in words]


def _fitting(
    situation: Situation, rolls: list[Roll], words: list[str], reroll: str
) -> list[Landed]:
    points, rules, position = _points(words), situation.rules, situation.position
    plays = (play for roll in rolls for play in rules.legal_plays(position, roll))
    return [Landed(play, reroll) for play in plays if points and _lands_on(situation, play, points)]


def _can_be_played(situation: Situation, roll: Roll) -> bool:
    try:
        return bool(situation.rolls(roll))
    except ValueError:
        return False


def landed(
    situation: Situation, typed: str, rolled: list[Roll], *, rerolls: bool
) -> list[Landed] | None:
    """The legal plays that fit. None if the text is not of this kind.

    `rolled` has the rolls that may be left out of it. With `rerolls`, it may end in one.
    """
    found = _SHORTHAND.fullmatch(typed.strip())
    if not found or situation.rules.family.has_transfers:
        return None
    high, low, text, reroll = found.groups()
    words, roll = re.split(r"[\s,]+", text), Roll((int(high), int(low))) if high else None
    if rolled and not (roll and roll.pair in (each.pair for each in rolled)):
        return _fitting(situation, rolled, [high + low, *words] if high else words, reroll or "")
    if roll is None or not _can_be_played(situation, roll):
        return None
    if rerolls and reroll is None and re.fullmatch("[0-6]{2}", words[-1]):
        # With no landing before it, the line is a pass and its re-roll.
        if len(words) == 1:
            return _fitting(situation, [roll], words, "") or None
        if fitting := _fitting(situation, [roll], words[:-1], words[-1]):
            return fitting
    return _fitting(situation, [roll], words, reroll or "")


def roll_of(situation: Situation, typed: str) -> Roll | None:
    """The roll that a text of this kind starts with."""
    found = _SHORTHAND.fullmatch(typed.strip())
    if not (found and found[1]) or situation.rules.family.has_transfers:
        return None
    return Roll((int(found[1]), int(found[2])))


def attempted(situation: Situation, typed: str) -> str:
    """Moves of the player's checkers that would land as typed, legal or not, if there are any."""
    found, roll = _SHORTHAND.fullmatch(typed.strip()), roll_of(situation, typed)
    if not (found and roll):
        return ""
    points = _points(re.split(r"[\s,]+", found[3]))
    if situation.hand and found[4] is None:
        points = points[:-1] or points
    counts, dice = situation.position.us.counts, roll.dice * (2 if roll.is_double else 1)
    for steps in (*permutations(dice), [sum(dice)]):
        moves = [(min(to + pips, BAR), to) for pips, to in zip(steps, cycle(points))]
        if len(steps) >= len(points) and all(counts[at] or at in points for at, _ in moves):
            return " ".join(f"{at}/{to}" for at, to in sorted(moves, reverse=True))
    return ""
