"""Exactly which blots a roll can hit, by the legal plays that it has."""

from functools import cache

import numpy as np

from blotbook.analysis.engine.checkers.arrays import PAIR_INDEX
from blotbook.analysis.engine.checkers.moves import generate
from blotbook.analysis.engine.checkers.scratch import Scratch
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    HIT,
    HOP_COUNT,
    HOPS,
    NO_PAIR,
    SIDE,
    SIZE,
)
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.rules.position import Position
from blotbook.notation.actions import Pair

_scratch = cache(Scratch.new)


@kernel
def _points_hit(state: Array, work: Array, plays: Array) -> int:
    mask = 0
    for play in plays[: generate(state, work, plays)]:
        for hop in range(play[HOP_COUNT]):
            target = play[HOPS + 2 * hop + 1]
            mask |= (target > HIT) << target % HIT
    return mask


def points_hit(position: Position, pairs: list[Pair]) -> list[list[int]]:
    """For each pair, the points on which the player on turn can hit with it."""
    state, scratch = np.zeros(SIZE, np.int8), _scratch()
    state[:HAND], state[SIDE : SIDE + HAND] = position.us.counts, position.them.counts
    state[HAND : HAND + HAND_SIZE] = NO_PAIR
    found = []
    for pair in pairs:
        state[HAND] = PAIR_INDEX[pair]
        mask = _points_hit(state, scratch.work, scratch.plays)
        found.append([point for point in range(mask.bit_length()) if mask >> point & 1])
    return found
