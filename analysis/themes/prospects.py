"""What a pair of dice can do for the player on turn, by its legal plays."""

from collections.abc import Iterator
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from blotbook.analysis.rules.checkers.moves import dice_of, legal_plays, playable
from blotbook.analysis.rules.position import Position, opposite
from blotbook.analysis.rules.variants import DICE
from blotbook.notation.actions import BAR, OFF, Pair, Roll

# Points that players fight for: the home board, the bar point and the advanced anchors.
KEY_POINTS = (5, 4, 7, 20, 21, 6, 3, 18)
_DEEP = 2
# A checker from here on has yet to pass the opponent's 8-point, where a blockade ends.
BACK = opposite(8)
# With so many of the six points ahead of it taken, a back checker needs the right pair to run.
_BLOCKADE = 3


class Deed(StrEnum):
    """What a roll or a pair can achieve, the weightiest first."""

    WIN = auto()
    HIT = auto()
    # A hit in the hitter's own home costs the other few pips.
    ATTACK = auto()
    ENTER = auto()
    ANCHOR = auto()
    MAKE = auto()
    ESCAPE = auto()
    RUN = auto()
    SAVE_GAMMON = auto()
    BEAR_OFF = auto()
    MOVE = auto()


def _points_hit(position: Position, pairs: list[Pair]) -> list[list[int]]:
    """The engine is loaded only here, since a saved reason does not need it."""
    from blotbook.analysis.engine.checkers.shots import points_hit

    return points_hit(position, pairs)


def has_contact(position: Position) -> bool:
    return position.us.rearmost + position.them.rearmost > BAR


def has_escaped(position: Position) -> bool:
    return position.us.rearmost < BACK


def pips_of(pair: Pair) -> int:
    return sum(dice_of(Roll(pair)))


def can_move(position: Position, pair: Pair) -> bool:
    return playable(position, dice_of(Roll(pair))) > 0


def hits(position: Position, pair: Pair) -> list[int]:
    """The points on which it can hit, the one that costs the opponent most first."""
    return _points_hit(position, [pair])[0][::-1]


def results(position: Position, pair: Pair) -> list[Position]:
    return [play.after for play in legal_plays(position, Roll(pair))]


def key_points(position: Position, pair: Pair) -> list[int]:
    """The key points that it can make."""
    afters, lacking = results(position, pair), (p for p in KEY_POINTS if position.us.counts[p] < 2)
    return [point for point in lacking if any(after.us.counts[point] > 1 for after in afters)]


@lru_cache(maxsize=4)
def shots(position: Position) -> int:
    """How many rolls in 36 can hit."""
    rolls = list(DICE["dice"])
    found = zip(rolls, _points_hit(position, rolls), strict=True)
    return sum(1 if high == low else 2 for (high, low), points in found if points)


class Threat(NamedTuple):
    """What a pair can do as the board stands."""

    deed: Deed
    points: tuple[int, ...] = ()
    # How many checkers come off.
    number: int = 0


def _is_blocked(position: Position) -> bool:
    rear = min(position.us.rearmost, BAR)
    taken = (position.them.counts[opposite(rear - pips)] > 1 for pips in range(1, 7))
    return sum(taken) >= _BLOCKADE


def threats(position: Position, pair: Pair) -> Iterator[Threat]:
    """The strongest comes first."""
    afters = results(position, pair)
    if any(after.us.all_off for after in afters):
        yield Threat(Deed.WIN)
    if not has_contact(position):
        if (off := max(after.us.counts[OFF] for after in afters) - position.us.counts[OFF]) > 1:
            yield Threat(Deed.BEAR_OFF, number=off)
        return
    # A hit deep in our own board is seldom a threat.
    yield from (Threat(Deed.HIT, (point,)) for point in hits(position, pair) if point > _DEEP)
    if position.us.counts[BAR] and can_move(position, pair):
        yield Threat(Deed.ENTER)
    yield from (Threat(Deed.MAKE, (point,)) for point in key_points(position, pair))
    was, fewest = sum(position.us.counts[BACK:]), min(sum(a.us.counts[BACK:]) for a in afters)
    if fewest < was and not fewest:
        yield Threat(Deed.ESCAPE)
    elif fewest < was and _is_blocked(position):
        yield Threat(Deed.RUN)
