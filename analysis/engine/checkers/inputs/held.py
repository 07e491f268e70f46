"""What the net sees of the held pairs: what they do now, after the reply, and in a bear-off."""

import math

from blotbook.analysis.engine.checkers.endings.bearoffs import Bearoffs, number, sooner
from blotbook.analysis.engine.checkers.inputs.layout import (
    COMEBACK,
    COMEBACK_AT,
    COMEBACK_SIZE,
    HELD,
    HELD_AT,
    HELD_SIZE,
    RACE,
    RACE_AT,
    RANKED,
    RANKED_SIZE,
)
from blotbook.analysis.engine.checkers.inputs.masks import Masks, mirrored, reach
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    HIGH,
    LOW,
    NO_PAIR,
    PAIRS_HELD,
    PIPS,
    SIDE,
)
from blotbook.analysis.engine.compiling import Array, kernel, top_bit
from blotbook.analysis.engine.nets.forward import UNIT
from blotbook.notation.actions import BAR


@kernel
def _hand(
    state: Array, side: int, ours: Masks, theirs: Masks, out: Array, at: int
) -> tuple[int, int, int]:
    """Writes what one side's pairs can do. Returns their pips, and the points they hit and make."""
    occupied, made, blots = ours[0], ours[1], theirs[2] & ~theirs[3]
    all_hits = all_made = total = 0
    for index in range(HAND_SIZE):
        pair = state[side + HAND + index]
        if pair == NO_PAIR:
            continue
        rank = 0
        for other in range(HAND_SIZE):
            rival = state[side + HAND + other]
            if rival != NO_PAIR:
                rank += (PIPS[rival], rival, other) > (PIPS[pair], pair, index)
        one, two, lost = reach(
            state[side + BAR], occupied, theirs[3], int(HIGH[pair]), int(LOW[pair])
        )
        hits = one & blots
        if HIGH[pair] == LOW[pair]:
            two &= (made | 1 << BAR) >> HIGH[pair]
        points = (two | one & occupied) & ~made
        all_hits |= hits
        all_made |= points
        total += PIPS[pair]
        out[at + HELD.pairs + pair] += UNIT
        slot = at + HELD.ranked + RANKED_SIZE * rank
        out[slot + RANKED.pips] = 4 * PIPS[pair]
        out[slot + RANKED.pips_lost] = 4 * lost
        out[slot + RANKED.pips_won] = 4 * top_bit(hits)
        out[slot + RANKED.makes_point] = UNIT * (points & 0x1FE != 0)
        out[at + HELD.hitting] += UNIT // 2 * (hits != 0)
        out[at + HELD.dancing] += UNIT // 2 * (one == 0)
        out[at + HELD.any_double_hit] |= UNIT * (hits & (hits - 1) != 0)
        out[at + HELD.any_points_on] |= UNIT * (two & blots != 0)
        out[at + HELD.any_moves] |= UNIT * (one != 0)
        out[at + HELD.any_hits] |= UNIT * (hits != 0)
    out[at + HELD.pips_won] = 4 * top_bit(all_hits)
    out[at + HELD.pips] = 2 * total
    for first, mask in ((HELD.hit_points, all_hits), (HELD.made_points, all_made)):
        while mask:
            point = top_bit(mask)
            out[at + first + point - 1] = UNIT
            mask ^= 1 << point
    return total, all_hits, all_made


@kernel
def _comeback(
    state: Array, side: int, ours: Masks, theirs: Masks, hit: int, shut: int, out: Array
) -> None:
    """Writes what one side's pairs do after the other's have hit it, or have made their points."""
    at, bar = COMEBACK_AT + COMEBACK_SIZE * (side > 0), state[side + BAR]
    blots, blocked = theirs[2] & ~theirs[3] | hit, theirs[3] | shut
    for index in range(HAND_SIZE):
        pair = state[side + HAND + index]
        if pair == NO_PAIR:
            continue
        high, low = int(HIGH[pair]), int(LOW[pair])
        if hit:
            one, _, lost = reach(bar + 1, ours[0], theirs[3], high, low)
            out[at + COMEBACK.entering] += UNIT // 2 * (one != 0)
            out[at + COMEBACK.any_enters] |= UNIT * (one != 0)
            out[at + COMEBACK.any_played_whole] |= UNIT * (lost == 0)
            out[at + COMEBACK.hits_the_hitter] |= UNIT * (one & hit != 0)
            out[at + COMEBACK.pips_won] = max(out[at + COMEBACK.pips_won], 4 * top_bit(one & blots))
        if shut:
            one, _, lost = reach(bar + (hit != 0), ours[0], blocked, high, low)
            out[at + COMEBACK.shut_out] += UNIT // 2 * (one == 0)
            out[at + COMEBACK.pips_shut_out] += 2 * lost
            out[at + COMEBACK.hits_anyway] |= UNIT * (one & blots != 0)


@kernel
def encode_hands(after: Array, ours: Masks, theirs: Masks, contact: bool, out: Array) -> int:
    """Returns by how many pips the mover's pairs are the larger."""
    our_pips, our_hits, our_points = _hand(after, 0, ours, theirs, out, HELD_AT)
    pips, hits, points = _hand(after, SIDE, theirs, ours, out, HELD_AT + HELD_SIZE)
    if contact:
        _comeback(after, 0, ours, theirs, mirrored(hits), mirrored(points), out)
        _comeback(after, SIDE, theirs, ours, mirrored(our_hits), mirrored(our_points), out)
    out[RACE_AT + RACE.one_pair] = UNIT * (after[PAIRS_HELD] == 1)
    out[RACE_AT + RACE.two_pairs] = UNIT * (after[PAIRS_HELD] == 2)
    return our_pips - pips


@kernel
def _borne_off_with(position: int, pair: int, tables: Bearoffs) -> int:
    for move in range(4 if HIGH[pair] == LOW[pair] else 2):
        die = HIGH[pair] if move % 2 else LOW[pair]
        if die:
            position = tables.quickest[position, die - 1]
    return position


@kernel
def _spend_pairs(after: Array, side: int, tables: Bearoffs) -> tuple[int, int]:
    """Plays each pair that beats an unseen roll. Returns how many, and the position that is left.

    A full hand has no unseen roll to wait for, so it plays one pair however small.
    """
    position, spent, turns = number(after, side), 0, 0
    while position:
        best, chosen = position, -1
        for index in range(HAND_SIZE):
            pair = after[side + HAND + index]
            if pair != NO_PAIR and not spent >> index & 1:
                left = _borne_off_with(position, pair, tables)
                if chosen < 0 or tables.means[left] < tables.means[best]:
                    best, chosen = left, index
        gains = tables.means[best] + 0.999 < tables.means[position]
        if chosen < 0 or not (gains or (side and not turns)):
            break
        position, spent, turns = best, spent | 1 << chosen, turns + 1
    return turns, position


@kernel
def encode_bearoff(after: Array, tables: Bearoffs, out: Array) -> None:
    """Writes how the race stands by the one-sided table, once the good pairs are played."""
    our_turns, ours = _spend_pairs(after, 0, tables)
    their_turns, theirs = _spend_pairs(after, SIDE, tables)
    wins = sooner(tables.all_off[ours], tables.all_off[theirs], their_turns - our_turns)
    ours_left, theirs_left = our_turns + tables.means[ours], their_turns + tables.means[theirs]
    out[RACE_AT + RACE.bearing_off] = UNIT
    out[RACE_AT + RACE.turns] = int(12 * ours_left)
    out[RACE_AT + RACE.turns + 1] = int(12 * theirs_left)
    out[RACE_AT + RACE.turns_ahead] = min(max(int(UNIT * (theirs_left - ours_left)), -256), 256)
    out[RACE_AT + RACE.wins] = int(2 * UNIT * (2 * wins - 1))
    out[RACE_AT + RACE.odds] = int(UNIT // 2 * math.log((wins + 0.001) / (1.001 - wins)))
