"""Between the referee's positions and the kernels' arrays."""

from functools import cache

import numpy as np

from blotbook.analysis.engine.checkers import state as layout
from blotbook.analysis.engine.checkers.state import HAND, HAND_SIZE, HIT, HOPS, NO_PAIR, SIDE
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.rules.dice import Hand
from blotbook.analysis.rules.position import Hop, Play, Position, Side
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import PAIRS
from blotbook.notation.actions import Roll
from blotbook.notation.records import Player

PAIR_INDEX = {pair: index for index, pair in enumerate(PAIRS)}
_NO_PAIR = np.int8(NO_PAIR).tobytes()


@cache
def _hand(hand: Hand) -> bytes:
    return bytes(PAIR_INDEX[pair] for pair in hand if pair).ljust(HAND_SIZE, _NO_PAIR)


def state_of(situation: Situation, roll: Roll | None = None, mover: Player | None = None) -> Array:
    """The state on turn. The roll is for plain backgammon, which has no hand."""
    rules, sides, holdings = situation.rules, situation.sides, situation.holdings
    us = situation.player if mover is None else mover
    # Bytes are much quicker to fill than an array.
    state = bytearray(sides[us].counts)
    state += _hand(holdings.hands[us] or ((roll.pair,) if roll else ()))
    state += bytes(sides[1 - us].counts) + _hand(holdings.hands[1 - us])
    state += bytes((rules.variant.pairs, rules.dominoes, rules.dice == "dominoes", rules.discard))
    state += bytes(layout.SIZE - layout.ASIDE)
    for tile in holdings.aside or ():
        state[layout.ASIDE + PAIR_INDEX[tile]] = 1
    return np.frombuffer(state, np.int8)


def play_of(after: Array) -> Play:
    cells = after.tobytes()
    end = HOPS + 2 * cells[layout.HOP_COUNT]
    steps = tuple(Hop(cells[at], cells[at + 1] % HIT) for at in range(HOPS, end, 2))
    us, them = Side(tuple(cells[:HAND])), Side(tuple(cells[SIDE : SIDE + HAND]))
    return Play(Roll(PAIRS[cells[layout.PLAYED]]), steps, Position(us, them))
