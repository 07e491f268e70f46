"""Sets of points as bit masks, in the numbering of the side that would move."""

from blotbook.analysis.engine.compiling import kernel, top_bit
from blotbook.notation.actions import BAR

POINTS = (1 << 25) - 2

Masks = tuple[int, int, int, int]
"""A side's points with a checker, those with two or more, and both as the other side counts."""


@kernel
def mirrored(mask: int) -> int:
    """The same points as the other side counts."""
    theirs = 0
    while mask:
        point = top_bit(mask)
        theirs |= 1 << (25 - point)
        mask ^= 1 << point
    return theirs


@kernel
def reach(bar: int, occupied: int, blocked: int, high: int, low: int) -> tuple[int, int, int]:
    """Roughly what a pair can do: where one checker can land, where two can, and the pips lost."""
    free = POINTS & ~blocked
    first = 1 << BAR if bar else occupied
    if high == low:
        one, lost, front = 0, 4 * high, first
        for move in range(4):
            landed = front >> high & free
            if not landed:
                break
            one |= landed
            lost -= high
            front = first if move + 1 < bar else landed | (occupied & POINTS if bar else occupied)
            front |= one * (move + 1 >= bar)
        return one, (first if bar > 1 else occupied) >> high & one, lost
    by_high = first >> high & free
    by_low = first >> low & free if low else 0
    one = by_high | by_low
    if bar < 2 and low:
        others = occupied & POINTS if bar else occupied
        then_high = (others | by_low) >> high & free if by_low else 0
        then_low = (others | by_high) >> low & free if by_high else 0
        two = (by_high & others >> low) | (by_low & others >> high)
        lost = 0 if then_high | then_low else low if by_high else high if by_low else high + low
        return one | then_high | then_low, two, lost
    return one, 0, high * (by_high == 0) + low * (by_low == 0)
