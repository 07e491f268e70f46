"""What the net sees of a checkers position: the board, the shots and the dice in view."""

import math

from blotbook.analysis.engine.checkers.bearoffs import Bearoffs
from blotbook.analysis.engine.checkers.held import encode_bearoff, encode_hands
from blotbook.analysis.engine.checkers.inputs import (
    BOARD,
    BOARD_SIZE,
    SHOTS,
    SHOTS_AT,
    TABLE,
    TABLE_AT,
)
from blotbook.analysis.engine.checkers.masks import POINTS, Masks, reach, top_bit
from blotbook.analysis.engine.checkers.state import (
    BLANKS,
    DISCARD,
    DOMINOES,
    HIGH,
    LOW,
    PAIRS_HELD,
    PIPS,
    SIDE,
    TILES,
    chance_weight,
)
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.nets.forward import UNIT
from blotbook.notation.actions import BAR, IN, OFF


@kernel
def _board(state: Array, side: int, out: Array, at: int) -> tuple[Masks, int]:
    """Writes one side's checkers. Returns its masks and its pips."""
    occupied = made = occupied_back = made_back = 0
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
            occupied |= 1 << point
            occupied_back |= 1 << (25 - point)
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
    return (occupied | (bar + waiting > 0) << BAR, made, occupied_back, made_back), pips


@kernel
def _shots(bar: int, ours: Masks, theirs: Masks, out: Array) -> None:
    occupied, made, blots, blocked = ours[0], ours[1], theirs[2] & ~theirs[3], theirs[3]
    shots = loss = double_shots = pointing = covers = lost_pips = dances = 0
    for high in range(1, 7):
        for low in range(1, high + 1):
            weight = 1 if high == low else 2
            one, two, lost = reach(bar, occupied, blocked, high, low)
            hits = one & blots
            shots += weight * (hits != 0)
            loss += weight * top_bit(hits)
            double_shots += weight * (hits & (hits - 1) != 0)
            pointing += weight * (two & blots != 0)
            covers += weight * ((two | one & occupied) & ~made & 0x1FE != 0)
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
def _contact(ours: Masks, theirs: Masks, out: Array, at: int) -> None:
    """How one side's rearmost checkers stand against the other's blockade."""
    occupied, blocked = ours[0], theirs[3]
    rear = top_bit(occupied)
    their_rear = 25 - top_bit(theirs[0])
    escapes = 0
    for high in range(1, 7):
        for low in range(1, high + 1):
            stopped = blocked >> max(rear - high, 0) & blocked >> max(rear - low, 0)
            escapes += (2 - (high == low)) * (~(stopped | blocked >> max(rear - high - low, 0)) & 1)
    blots, exposed = (occupied & ~ours[1] & POINTS) >> their_rear, 0
    while blots:
        blots &= blots - 1
        exposed += 1
    out[at + BOARD.blocked_rolls] = 2 * (36 - escapes)
    out[at + BOARD.rearmost] = 3 * rear
    out[at + BOARD.anchor] = 3 * top_bit(ours[1])
    out[at + BOARD.exposed] = UNIT // 4 * exposed


@kernel
def _stock(after: Array, out: Array) -> None:
    tiles = pips = doubles = 0
    for tile in range(TILES):
        if chance_weight(after, tile):
            tiles += 1
            pips += PIPS[tile]
            doubles += HIGH[tile] == LOW[tile]
    out[TABLE_AT + TABLE.dominoes] = UNIT
    out[TABLE_AT + TABLE.blanks] = UNIT * after[BLANKS]
    out[TABLE_AT + TABLE.discard] = UNIT * after[DISCARD]
    out[TABLE_AT + TABLE.stock_pips] = 16 * pips // max(tiles, 1) - 128
    out[TABLE_AT + TABLE.stock_doubles] = UNIT * doubles // max(tiles, 1)
    out[TABLE_AT + TABLE.stock_size] = 2 * tiles * after[DISCARD]


@kernel
def encode(after: Array, tables: Bearoffs, out: Array) -> None:
    """Writes the features of a state after a play into an array of zeros."""
    ours, our_pips = _board(after, 0, out, 0)
    theirs, their_pips = _board(after, SIDE, out, BOARD_SIZE)
    contact = top_bit(ours[0]) + top_bit(theirs[0]) > 25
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
        lead += encode_hands(after, ours, theirs, contact, out)
        out[TABLE_AT + TABLE.lead_with_pairs + contact] = min(
            max(int((lead + 4) * scale), -256), 256
        )
        if after[DOMINOES]:
            _stock(after, out)
        if top_bit(ours[0] | theirs[0]) <= 6:
            encode_bearoff(after, tables, out)
