"""What the net sees of a checkers position: the board, the shots and the dice in view."""

import math

import numpy as np

from blotbook.analysis.engine.checkers.endings.bearoffs import Bearoffs
from blotbook.analysis.engine.checkers.inputs.held import encode_bearoff, encode_hands
from blotbook.analysis.engine.checkers.inputs.layout import (
    BOARD,
    BOARD_SIZE,
    CHOICE_SIZE,
    HELD_AT,
    SHOTS,
    SHOTS_AT,
    TABLE,
    TABLE_AT,
)
from blotbook.analysis.engine.checkers.inputs.masks import POINTS, Masks, reach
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
from blotbook.analysis.engine.compiling import (
    Array,
    Record,
    bit_count,
    kernel,
    lowest_bit,
    new_record,
    top_bit,
)
from blotbook.analysis.engine.nets.forward import UNIT
from blotbook.analysis.engine.nets.vectors import FLAGS, differing
from blotbook.notation.actions import BAR, IN, OFF

# One side's running totals, and the four masks of `Masks`.
_LEFT, _PIPS, _TO_HOME, _OUTSIDE, _OCCUPIED, _MADE, _OCCUPIED_BACK, _MADE_BACK = range(8)
_BOARD = np.dtype([("counts", np.int8, FLAGS), ("totals", np.int64, (2, 8)), ("is_all", np.int64)])
_PLACES = (1 << IN + 1) - 1
_HOME_POINTS = np.array([mask.bit_count() for mask in range(1 << 7)], np.int8)


def _escapes() -> Array:
    """By the blocked points among the twelve ahead of a checker: the rolls that move it whole."""
    is_open = [np.arange(1 << 12) >> 12 - pips & 1 == 0 for pips in range(13)]
    rolls = ((is_open[a] | is_open[b]) & is_open[a + b] for a in range(1, 7) for b in range(1, 7))
    return np.array(np.sum([*rolls], axis=0), np.int8)


_ESCAPES = _escapes()


def new_board(*, board_only: bool = False) -> Record:
    """What `encode` remembers of the last position. Use it with inputs that start as zeros."""
    board = new_record(_BOARD)
    board["is_all"] = not board_only
    return board


@kernel
def _update_place(place: int, count: int, change: int, totals: Array, out: Array) -> None:
    if place == OFF:
        return
    distance = min(place, BAR)
    totals[_LEFT] += change
    totals[_PIPS] += change * distance
    totals[_TO_HOME] += change * max(distance - 6, 0)
    totals[_OUTSIDE] += change * (place > 6)
    if place < BAR:
        cell = np.uint32(BOARD.points + 4 * (place - 1))
        out[cell], out[cell + 1] = UNIT * (count == 1), UNIT * (count == 2)
        out[cell + 2], out[cell + 3] = UNIT * (count > 2), max(count - 3, 0) * UNIT // 3
        occupies, makes = (count > 0) ^ (count - change > 0), (count > 1) ^ (count - change > 1)
        totals[_OCCUPIED] ^= occupies << place
        totals[_OCCUPIED_BACK] ^= occupies << 25 - place
        totals[_MADE] ^= makes << place
        totals[_MADE_BACK] ^= makes << 25 - place


@kernel
def _write_totals(counts: Array, totals: Array, out: Array) -> None:
    bar, waiting, left, pips = counts[BAR], counts[IN], totals[_LEFT], totals[_PIPS]
    prime, run = 0, totals[_MADE]
    for _ in range(6):
        prime += run != 0
        run &= run << 1
    out[BOARD.on_bar] = UNIT * (bar > 0)
    out[BOARD.two_on_bar] = UNIT * (bar > 1)
    out[BOARD.more_on_bar] = UNIT // 3 * max(bar - 2, 0)
    out[BOARD.any_waiting] = UNIT * (waiting > 0)
    out[BOARD.waiting] = UNIT // 8 * waiting
    out[BOARD.any_off] = UNIT * (counts[OFF] > 0)
    out[BOARD.off] = UNIT // 8 * (15 - left)
    out[BOARD.nearly_off] = UNIT // 4 * max(6 - left, 0)
    out[BOARD.odd_left] = UNIT * (left & 1) * (counts[OFF] > 0)
    out[BOARD.pips] = pips >> 1
    out[BOARD.few_pips] = 2 * max(48 - pips, 0)
    out[BOARD.pips_to_home] = min(totals[_TO_HOME], 96)
    out[BOARD.outside] = UNIT // 8 * min(totals[_OUTSIDE], 8)
    out[BOARD.home_points] = UNIT // 32 * _HOME_POINTS[totals[_MADE] & 127] ** 2
    out[BOARD.prime] = UNIT // 32 * prime * prime


@kernel
def _update_side(after: Array, side: int, changed: int, board: Record, out: Array) -> Masks:
    """Rewrites the inputs of one side's places that have changed, and returns its masks."""
    counts, known, totals = after[side * SIDE :], board.counts[side * SIDE :], board.totals[side]
    places = changed >> side * SIDE & _PLACES
    if places:
        while places:
            place = np.uint32(lowest_bit(places))
            _update_place(int(place), counts[place], counts[place] - known[place], totals, out)
            known[place] = counts[place]
            places &= places - 1
        _write_totals(counts, totals, out)
    occupied = totals[_OCCUPIED] | (counts[BAR] + counts[IN] > 0) << BAR
    return occupied, totals[_MADE], totals[_OCCUPIED_BACK], totals[_MADE_BACK]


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
    escapes = _ESCAPES[blocked << 12 >> rear & 0xFFF]
    exposed = bit_count((occupied & ~ours[1] & POINTS) >> their_rear)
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
def encode(after: Array, tables: Bearoffs, board: Record, out: Array) -> None:
    """Brings the inputs up to date, from the last state that this board and array were given."""
    changed = differing(after, board.counts, 0)
    ours = _update_side(after, 0, changed, board, out)
    theirs = _update_side(after, 1, changed, board, out[BOARD_SIZE:])
    our_pips, their_pips = board.totals[0, _PIPS], board.totals[1, _PIPS]
    contact = top_bit(ours[0]) + top_bit(theirs[0]) > 25
    lead = their_pips - our_pips
    scale = 48 / math.sqrt(our_pips + their_pips + 8)
    out[SHOTS_AT:HELD_AT] = 0
    out[TABLE_AT + TABLE.contact] = UNIT * contact
    out[TABLE_AT + TABLE.lead + contact] = min(max(int((lead - 4) * scale), -256), 256)
    if not board.is_all:
        return
    if contact:
        _contact(ours, theirs, out, 0)
        _contact(theirs, ours, out, BOARD_SIZE)
        if after[PAIRS_HELD]:
            _shots(after[BAR], ours, theirs, out)
        else:
            _shots(after[SIDE + BAR], theirs, ours, out)
    else:
        for at in (0, BOARD_SIZE):
            out[at + BOARD.blocked_rolls : at + BOARD_SIZE] = 0
    if after[PAIRS_HELD]:
        out[HELD_AT:CHOICE_SIZE] = 0
        lead += encode_hands(after, ours, theirs, contact, out)
        scaled = int((lead + 4) * scale)
        out[TABLE_AT + TABLE.lead_with_pairs + contact] = min(max(scaled, -256), 256)
        if after[DOMINOES]:
            _stock(after, out)
        if top_bit(ours[0] | theirs[0]) <= 6:
            encode_bearoff(after, tables, out)
