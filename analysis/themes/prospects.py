"""What a pair of dice can do for the player on turn, by its legal plays."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from blotbook.analysis.rules.checkers.moves import dice_of, legal_plays, playable
from blotbook.analysis.rules.position import Position, opposite
from blotbook.analysis.rules.variants import DICE
from blotbook.notation.actions import BAR, OFF, Pair, Roll

# Points that players fight for: the home board, the bar point and the advanced anchors.
KEY_POINTS = (5, 4, 7, 20, 21, 6, 3, 18)
_DEEP = 2
_THREATS = {
    "win": "bear off all that is left",
    "hit": "hit on the {}-point",
    "enter": "enter",
    "make": "make the {}-point",
    "escape": "free the last back checker",
    "bear off": "bear off {}",
}


def _points_hit(position: Position, pairs: list[Pair]) -> list[list[int]]:
    """The engine is loaded only here, since a saved reason does not need it."""
    from blotbook.analysis.engine.checkers.shots import points_hit

    return points_hit(position, pairs)


def has_contact(position: Position) -> bool:
    return position.us.rearmost + position.them.rearmost > BAR


def has_escaped(position: Position) -> bool:
    """Whether our last checker is past the opponent's 8-point, where a blockade ends."""
    return position.us.rearmost < opposite(8)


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

    # "win", "hit", "enter", "make", "escape" or "bear off".
    kind: str
    # The point, or how many checkers come off.
    number: int = 0

    def __str__(self) -> str:
        """To follow "can"."""
        return _THREATS[self.kind].format(self.number)


def threats(position: Position, pair: Pair) -> Iterator[Threat]:
    """The strongest comes first."""
    afters = results(position, pair)
    if any(after.us.all_off for after in afters):
        yield Threat("win")
    if has_contact(position):
        # A hit deep in our own board is seldom a threat.
        yield from (Threat("hit", point) for point in hits(position, pair) if point > _DEEP)
        if position.us.counts[BAR] and can_move(position, pair):
            yield Threat("enter")
        yield from (Threat("make", point) for point in key_points(position, pair))
        if not has_escaped(position) and any(map(has_escaped, afters)):
            yield Threat("escape")
    elif (off := max(after.us.counts[OFF] for after in afters) - position.us.counts[OFF]) > 1:
        yield Threat("bear off", off)
