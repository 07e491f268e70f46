"""Between the referee's positions and the kernels' arrays."""

import numpy as np

from blotbook.analysis.engine.checkers import state as layout
from blotbook.analysis.engine.checkers.state import HAND_SIZE, HIT, HOPS, NO_PAIR, SIDE
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.rules.dice import Hand
from blotbook.analysis.rules.position import Hop, Play, Position, Side
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import PAIRS
from blotbook.notation.actions import IN, Roll

PAIR_INDEX = {pair: index for index, pair in enumerate(PAIRS)}


def _hand(hand: Hand) -> list[int]:
    return ([PAIR_INDEX[pair] for pair in hand if pair] + [NO_PAIR & 0xFF] * HAND_SIZE)[:HAND_SIZE]


def state_of(situation: Situation, roll: Roll | None = None) -> Array:
    """The state on turn. The roll is for plain backgammon, which has no hand."""
    rules, (us, them), holdings = situation.rules, situation.position, situation.holdings
    hand = situation.hand or ((roll.pair,) if roll else ())
    # Bytes are much quicker to fill than an array.
    state = bytearray(layout.SIZE)
    state[: layout.ASIDE] = (
        *us.counts,
        *_hand(hand),
        *them.counts,
        *_hand(holdings.hands[situation.player.opponent]),
        rules.variant.pairs,
        rules.dominoes,
        rules.dice == "dominoes",
        rules.discard,
    )
    for tile in holdings.aside or ():
        state[layout.ASIDE + PAIR_INDEX[tile]] = 1
    return np.frombuffer(state, np.int8)


def play_of(after: Array) -> Play:
    cells = after.tolist()
    hops = cells[HOPS : HOPS + 2 * cells[layout.HOP_COUNT]]
    steps = tuple(Hop(s, t % HIT) for s, t in zip(hops[::2], hops[1::2], strict=True))
    sides = (Side(tuple(cells[at : at + IN + 1])) for at in (0, SIDE))
    return Play(Roll(PAIRS[cells[layout.PLAYED]]), steps, Position(*sides))
