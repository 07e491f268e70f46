"""The compiled move generator. Property tests hold it equal to the referee."""

from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    HIGH,
    HIT,
    HOP_COUNT,
    HOPS,
    LOW,
    NO_PAIR,
    PLAYED,
    SIDE,
    give_up,
)
from blotbook.analysis.engine.compiling import Array, copy, kernel, top_bit
from blotbook.analysis.engine.nets.vectors import positive
from blotbook.notation.actions import BAR, IN, OFF

# A double moves four of at most 16 stacks, in 3,876 ways, and a hand may hold three doubles.
MOST_PLAYS = 3 * 3876


@kernel
def rearmost(state: Array, side: int) -> int:
    return top_bit(positive(state, 0) >> side & (2 << IN) - 1)


@kernel
def loss_multiple(state: Array, side: int) -> int:
    if state[side + OFF]:
        return 1
    return 3 if rearmost(state, side) >= 19 else 2


@kernel
def _landing(state: Array, source: int, die: int) -> int:
    """Where a die takes a checker, or -1."""
    if state[BAR] and source != BAR:
        return -1
    target = min(source, BAR) - die
    if target > OFF:
        return target if state[SIDE + 25 - target] < 2 else -1
    return OFF if rearmost(state, 0) <= (6 if target == OFF else source) else -1


@kernel
def _make(work: Array, source: int, target: int) -> None:
    work[source] -= 1
    work[target] += 1
    if target and work[SIDE + 25 - target]:
        work[SIDE + 25 - target] = 0
        work[SIDE + BAR] += 1
        target += HIT
    at = HOPS + 2 * work[HOP_COUNT]
    work[at], work[at + 1] = source, target
    work[HOP_COUNT] += 1


@kernel
def _unmake(work: Array) -> int:
    """Takes back the last hop, and returns its source."""
    work[HOP_COUNT] -= 1
    at = HOPS + 2 * work[HOP_COUNT]
    source, target = int(work[at]), int(work[at + 1])
    if target > HIT:
        target -= HIT
        work[SIDE + 25 - target] = 1
        work[SIDE + BAR] -= 1
    work[source] += 1
    work[target] -= 1
    return source


@kernel
def _repeats_high_first(work: Array, high: int) -> bool:
    """Whether one checker took the low die and then the high, and the other order is the same."""
    if work[HOP_COUNT] != 2 or work[HOPS + 1] != work[HOPS + 2] or work[HOPS + 3] == OFF:
        return False
    return bool(work[SIDE + 25 - (min(work[HOPS], BAR) - high)] == 0)


@kernel
def generate_pair(state: Array, slot: int, work: Array, plays: Array, start: int) -> int:
    """Like `generate`, for one place in the hand. It writes from the row `start` on."""
    copy(state, work)
    give_up(work, slot)
    high, low = int(HIGH[work[PLAYED]]), int(LOW[work[PLAYED]])
    dice = 0 if high == 0 else 4 if high == low else 2 if low else 1
    most, count = 0, start
    for low_first in range(2 if dice == 2 else 1):
        high_plays = most > 0
        # Hops are tried from the rearmost checker down. Any legal play can be made in that order.
        source = IN
        while True:
            depth = work[HOP_COUNT]
            die = low if (depth + low_first) % 2 else high
            target = -1
            while depth < dice and source > OFF:
                target = _landing(work, source, die) if work[source] else -1
                if target >= 0:
                    break
                source -= 1
            if target < 0:
                if depth == 0:
                    break
                source = _unmake(work) - 1
                continue
            _make(work, source, target)
            if depth + 1 > most:
                most, count = depth + 1, start
            outranked = low_first and (
                high_plays if depth == 0 else _repeats_high_first(work, high)
            )
            if depth + 1 == most and not outranked:
                if count < len(plays):
                    copy(work, plays[count])
                count += 1
            source = IN if source == BAR else source - low_first
    if most == 0:
        if count < len(plays):
            copy(work, plays[count])
        count += 1
    return count


@kernel
def is_new_pair(state: Array, slot: int) -> bool:
    """Whether this place in the hand has a pair that no earlier place has."""
    is_new = state[HAND + slot] != NO_PAIR
    for earlier in range(slot):
        is_new &= state[HAND + earlier] != state[HAND + slot]
    return bool(is_new)


@kernel
def generate(state: Array, work: Array, plays: Array) -> int:
    """Writes the state after each play of each pair in hand, as far as `plays` has room.

    Returns how many there are. A few bear-offs are listed twice.
    """
    count = 0
    for slot in range(HAND_SIZE):
        if is_new_pair(state, slot):
            count = generate_pair(state, slot, work, plays, count)
    return count
