"""What the net sees of a checkers position: the board, the shots, and what held pairs can do.

Sets of points are bit masks in the numbering of the side that would move.
"""

import math

import numpy as np

from blotbook.analysis.engine.checkers.inputs import (
    BOARD,
    BOARD_SIZE,
    HELD,
    HELD_AT,
    HELD_SIZE,
    RANKED,
    RANKED_SIZE,
    SHOTS,
    SHOTS_AT,
    TABLE,
    TABLE_AT,
)
from blotbook.analysis.engine.checkers.state import (
    BLANKS,
    DISCARD,
    DOMINOES,
    HAND,
    HAND_SIZE,
    HIGH,
    LOW,
    NO_PAIR,
    PAIRS_HELD,
    SIDE,
    TILES,
    chance_weight,
)
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.nets.forward import UNIT
from blotbook.notation.actions import BAR, IN, OFF

_POINTS = (1 << 25) - 2
_PIPS = np.where(HIGH == LOW, 4 * HIGH, HIGH + LOW).astype(np.int8)
_TOP_BIT = np.array([max(n.bit_length() - 1, 0) for n in range(1 << 9)], np.int8)

# A side's points with a checker, its points with two or more, and both as the other side counts.
_Masks = tuple[int, int, int, int]


@kernel
def _top_bit(mask: int) -> int:
    shift = 18 if mask >> 18 else 9 if mask >> 9 else 0
    return int(shift + _TOP_BIT[mask >> shift])


@kernel
def _board(state: Array, side: int, out: Array, at: int) -> tuple[_Masks, int]:
    """Writes one side's checkers. Returns its masks and its pips."""
    held = made = held_back = made_back = 0
    bar, waiting = state[side + BAR], state[side + IN]
    left = outside = bar + waiting
    pips = 25 * left
    to_home = 19 * left
    prime = longest = home_points = 0
    for point in range(1, 25):
        n = state[side + point]
        prime = prime + 1 if n > 1 else 0
        if n:
            cell = at + BOARD.points + 4 * (point - 1)
            out[cell + min(n, 3) - 1] = UNIT
            out[cell + 3] = max(n - 3, 0) * UNIT // 3
            held |= 1 << point
            held_back |= 1 << (25 - point)
            made |= (n > 1) << point
            made_back |= (n > 1) << (25 - point)
            left += n
            pips += n * point
            outside += n * (point > 6)
            to_home += n * max(point - 6, 0)
            home_points += n > 1 and point <= 6
            longest = max(longest, prime)
    out[at + BOARD.on_bar] = UNIT * (bar > 0)
    out[at + BOARD.two_on_bar] = UNIT * (bar > 1)
    out[at + BOARD.more_on_bar] = UNIT // 3 * max(bar - 2, 0)
    out[at + BOARD.any_waiting] = UNIT * (waiting > 0)
    out[at + BOARD.waiting] = UNIT // 8 * waiting
    out[at + BOARD.any_off] = UNIT * (state[side + OFF] > 0)
    out[at + BOARD.off] = UNIT // 8 * (15 - left)
    out[at + BOARD.nearly_off] = UNIT // 4 * max(6 - left, 0)
    out[at + BOARD.odd_left] = UNIT * (left % 2) * (state[side + OFF] > 0)
    out[at + BOARD.pips] = pips // 2
    out[at + BOARD.few_pips] = 2 * max(48 - pips, 0)
    out[at + BOARD.pips_to_home] = min(to_home, 96)
    out[at + BOARD.outside] = UNIT // 8 * min(outside, 8)
    out[at + BOARD.home_points] = UNIT // 32 * home_points * home_points
    out[at + BOARD.prime] = UNIT // 32 * min(longest, 6) ** 2
    return (held | (bar + waiting > 0) << BAR, made, held_back, made_back), pips


@kernel
def _reach(bar: int, held: int, blocked: int, high: int, low: int) -> tuple[int, int, int]:
    """Roughly what a pair can do: where one checker can land, where two can, and the pips lost."""
    free = _POINTS & ~blocked
    first = 1 << BAR if bar else held
    if high == low:
        one, lost, front = 0, 4 * high, first
        for move in range(4):
            landed = front >> high & free
            if not landed:
                break
            one |= landed
            lost -= high
            front = first if move + 1 < bar else landed | (held & _POINTS if bar else held)
            front |= one * (move + 1 >= bar)
        return one, (first if bar > 1 else held) >> high & one, lost
    by_high = first >> high & free
    by_low = first >> low & free if low else 0
    one = by_high | by_low
    if bar < 2 and low:
        others = held & _POINTS if bar else held
        then_high = (others | by_low) >> high & free if by_low else 0
        then_low = (others | by_high) >> low & free if by_high else 0
        two = (by_high & others >> low) | (by_low & others >> high)
        lost = 0 if then_high | then_low else low if by_high else high if by_low else high + low
        return one | then_high | then_low, two, lost
    return one, 0, high * (by_high == 0) + low * (by_low == 0)


@kernel
def _pip_loss(hits: int) -> int:
    """What the worst of these hits costs the other side. Our 24-point is their 1-point."""
    return _top_bit(hits) if hits else 0


@kernel
def _shots(bar: int, ours: _Masks, theirs: _Masks, out: Array) -> None:
    held, made, blots, blocked = ours[0], ours[1], theirs[2] & ~theirs[3], theirs[3]
    shots = loss = double_shots = pointing = covers = lost_pips = dances = 0
    for high in range(1, 7):
        for low in range(1, high + 1):
            weight = 1 if high == low else 2
            one, two, lost = _reach(bar, held, blocked, high, low)
            hits = one & blots
            shots += weight * (hits != 0)
            loss += weight * _pip_loss(hits)
            double_shots += weight * (hits & (hits - 1) != 0)
            pointing += weight * (two & blots != 0)
            covers += weight * ((two | one & held) & ~made & 0x1FE != 0)
            lost_pips += weight * lost
            dances += weight * (one == 0)
    out[SHOTS_AT + SHOTS.hits] = 3 * shots
    out[SHOTS_AT + SHOTS.pips_won] = loss // 4
    out[SHOTS_AT + SHOTS.double_hits] = 3 * double_shots
    out[SHOTS_AT + SHOTS.points_on] = 3 * pointing
    out[SHOTS_AT + SHOTS.covers] = 2 * covers
    out[SHOTS_AT + SHOTS.pips_lost] = lost_pips // 3
    out[SHOTS_AT + SHOTS.dances] = 2 * dances


@kernel
def _contact(ours: _Masks, theirs: _Masks, out: Array, at: int) -> None:
    """How one side's rearmost checkers stand against the other's blockade."""
    held, blocked = ours[0], theirs[3]
    rear = _top_bit(held)
    their_rear = 25 - _top_bit(theirs[0])
    escapes = 0
    for high in range(1, 7):
        for low in range(1, high + 1):
            stopped = blocked >> max(rear - high, 0) & blocked >> max(rear - low, 0)
            escapes += (2 - (high == low)) * (~(stopped | blocked >> max(rear - high - low, 0)) & 1)
    blots, exposed = (held & ~ours[1] & _POINTS) >> their_rear, 0
    while blots:
        blots &= blots - 1
        exposed += 1
    out[at + BOARD.blocked_rolls] = 2 * (36 - escapes)
    out[at + BOARD.rearmost] = 3 * rear
    out[at + BOARD.anchor] = 3 * _top_bit(ours[1])
    out[at + BOARD.exposed] = UNIT // 4 * exposed


@kernel
def _hand(state: Array, side: int, ours: _Masks, theirs: _Masks, out: Array, at: int) -> int:
    """Writes what one side's held pairs are and can do. Returns their pips."""
    held, made, blots = ours[0], ours[1], theirs[2] & ~theirs[3]
    all_hits = all_made = total = 0
    for index in range(HAND_SIZE):
        pair = state[side + HAND + index]
        if pair == NO_PAIR:
            continue
        rank = 0
        for other in range(HAND_SIZE):
            rival = state[side + HAND + other]
            if rival != NO_PAIR:
                rank += (_PIPS[rival], rival, other) > (_PIPS[pair], pair, index)
        one, two, lost = _reach(state[side + BAR], held, theirs[3], int(HIGH[pair]), int(LOW[pair]))
        hits = one & blots
        if HIGH[pair] == LOW[pair]:
            two &= (made | 1 << BAR) >> HIGH[pair]
        points = (two | one & held) & ~made
        all_hits |= hits
        all_made |= points
        total += _PIPS[pair]
        out[at + HELD.pairs + pair] += UNIT
        slot = at + HELD.ranked + RANKED_SIZE * rank
        out[slot + RANKED.pips] = 4 * _PIPS[pair]
        out[slot + RANKED.pips_lost] = 4 * lost
        out[slot + RANKED.pips_won] = 4 * _pip_loss(hits)
        out[slot + RANKED.makes_point] = UNIT * (points & 0x1FE != 0)
        out[at + HELD.hitting] += UNIT // 2 * (hits != 0)
        out[at + HELD.dancing] += UNIT // 2 * (one == 0)
        out[at + HELD.any_double_hit] |= UNIT * (hits & (hits - 1) != 0)
        out[at + HELD.any_points_on] |= UNIT * (two & blots != 0)
        out[at + HELD.any_moves] |= UNIT * (one != 0)
        out[at + HELD.any_hits] |= UNIT * (hits != 0)
    out[at + HELD.pips_won] = 4 * _pip_loss(all_hits)
    out[at + HELD.pips] = 2 * total
    for first, mask in ((HELD.hit_points, all_hits), (HELD.made_points, all_made)):
        while mask:
            point = _top_bit(mask)
            out[at + first + point - 1] = UNIT
            mask ^= 1 << point
    return total


@kernel
def _stock(after: Array, out: Array) -> None:
    tiles = pips = doubles = 0
    for tile in range(TILES):
        if chance_weight(after, tile):
            tiles += 1
            pips += _PIPS[tile]
            doubles += HIGH[tile] == LOW[tile]
    out[TABLE_AT + TABLE.dominoes] = UNIT
    out[TABLE_AT + TABLE.blanks] = UNIT * after[BLANKS]
    out[TABLE_AT + TABLE.discard] = UNIT * after[DISCARD]
    out[TABLE_AT + TABLE.stock_pips] = 16 * pips // max(tiles, 1) - 128
    out[TABLE_AT + TABLE.stock_doubles] = UNIT * doubles // max(tiles, 1)
    out[TABLE_AT + TABLE.stock_size] = 2 * tiles * after[DISCARD]


@kernel
def encode(after: Array, out: Array) -> None:
    """Writes the features of a state after a play into an array of zeros."""
    ours, our_pips = _board(after, 0, out, 0)
    theirs, their_pips = _board(after, SIDE, out, BOARD_SIZE)
    contact = _top_bit(ours[0]) + _top_bit(theirs[0]) > 25
    lead = their_pips - our_pips
    scale = 48 / math.sqrt(our_pips + their_pips + 8)
    out[TABLE_AT + TABLE.contact] = UNIT * contact
    out[TABLE_AT + TABLE.lead + contact] = min(max(int((lead - 4) * scale), -256), 256)
    if contact:
        _contact(ours, theirs, out, 0)
        _contact(theirs, ours, out, BOARD_SIZE)
        if after[PAIRS_HELD]:
            _shots(after[BAR], ours, theirs, out)
        else:
            _shots(after[SIDE + BAR], theirs, ours, out)
    if after[PAIRS_HELD]:
        lead += _hand(after, 0, ours, theirs, out, HELD_AT)
        lead -= _hand(after, SIDE, theirs, ours, out, HELD_AT + HELD_SIZE)
        out[TABLE_AT + TABLE.lead_with_pairs + contact] = min(
            max(int((lead + 4) * scale), -256), 256
        )
        if after[DOMINOES]:
            _stock(after, out)
