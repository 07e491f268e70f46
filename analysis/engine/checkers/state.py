"""The array that kernels hold a checkers position in, and the dice's part in it.

The first side is the mover's. A state "on turn" has the pairs to pick from in the mover's hand:
in plain backgammon, the one roll. A state "after" a play lacks the pair that was played.
"""

import numpy as np

from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.rules.variants import PAIRS

# Within a side, places 0 to 26 are counted as in `Side.counts`.
HAND = 27
HAND_SIZE = 3
SIDE = 30

PAIRS_HELD = 2 * SIDE
DOMINOES = PAIRS_HELD + 1
BLANKS = PAIRS_HELD + 2
DISCARD = PAIRS_HELD + 3
# A flag for each tile that is set aside.
ASIDE = PAIRS_HELD + 4
TILES = len(PAIRS)
# The play that led here: its pair, its number of hops, and each hop's source and target. It starts
# on a word boundary, so that the cells before it can be hashed as whole words.
PLAYED = (ASIDE + TILES + 7) // 8 * 8
HOP_COUNT = PLAYED + 1
HOPS = PLAYED + 2
SIZE = PLAYED + 16
# Added to a hop's target when it hit.
HIT = 32

# The multiplier of Fibonacci hashing.
MIXER = np.uint64(0x9E3779B97F4A7C15)

# A pair is its index in PAIRS.
NO_PAIR = -1
HIGH = np.array([high for high, _ in PAIRS], np.int8)
LOW = np.array([low for _, low in PAIRS], np.int8)
PIPS = np.where(HIGH == LOW, 4 * HIGH, HIGH + LOW).astype(np.int8)


@kernel
def chance_weight(after: Array, pair: int) -> int:
    """The relative probability that the next roll or draw is this pair."""
    if LOW[pair] == 0 and not after[BLANKS]:
        return 0
    if not after[DOMINOES]:
        return 1 if HIGH[pair] == LOW[pair] else 2
    for i in range(HAND, HAND + HAND_SIZE):
        if after[i] == pair or after[SIDE + i] == pair:
            return 0
    return 0 if after[ASIDE + pair] else 1


@kernel
def draw(after: Array, uniform: float) -> int:
    """The pair that a random number from 0 to 1 stands for."""
    total = 0
    for pair in range(TILES):
        total += chance_weight(after, pair)
    left = min(int(uniform * total), total - 1)
    for pair in range(TILES):
        left -= chance_weight(after, pair)
        if left < 0:
            return pair
    return NO_PAIR


@kernel
def give_up(state: Array, index: int) -> None:
    """Takes a pair out of the mover's hand, to be played."""
    pair = state[HAND + index]
    state[HAND + index], state[PLAYED], state[HOP_COUNT] = NO_PAIR, pair, 0
    if state[DISCARD]:
        state[ASIDE + pair] = 1
        in_stock = 0
        for tile in range(TILES):
            in_stock += chance_weight(state, tile)
        if not in_stock:
            for tile in range(TILES):
                state[ASIDE + tile] = 0


@kernel
def deal(after: Array, pair: int, state: Array) -> None:
    """Passes the turn. The pair is the last mover's re-roll, or else the new mover's roll."""
    copy(after, state)
    for i in range(SIDE):
        state[i], state[SIDE + i] = after[SIDE + i], after[i]
    hand = SIDE + HAND if after[PAIRS_HELD] else HAND
    for i in range(hand, hand + HAND_SIZE):
        if state[i] == NO_PAIR:
            state[i] = pair
            return


@kernel
def restate(play: Array, state: Array) -> None:
    """Gives the state after a play the hands and stock of `state`, less the pair it played."""
    index, hops = 0, play[HOP_COUNT]
    for i in range(HAND_SIZE):
        play[HAND + i], play[SIDE + HAND + i] = state[HAND + i], state[SIDE + HAND + i]
        if state[HAND + i] == play[PLAYED]:
            index = i
    if state[DISCARD]:
        for tile in range(TILES):
            play[ASIDE + tile] = state[ASIDE + tile]
    give_up(play, index)
    play[HOP_COUNT] = hops
