"""The games played with checkers, as the search sees them."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from blotbook.analysis.engine.checkers import endings
from blotbook.analysis.engine.checkers.arrays import PAIR_INDEX, play_of, state_of
from blotbook.analysis.engine.checkers.search import Scratch, value_plays, value_replies
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    PLAYED,
    SIDE,
    TILES,
    chance_weight,
    deal,
    give_up,
)
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, VALUE_SIZE, Stakes
from blotbook.analysis.engine.nets.forward import Net
from blotbook.analysis.engine.tree import Level, Survey
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Variant
from blotbook.notation.actions import Roll


class CheckersTree:
    depths: ClassVar[Mapping[Level, int]] = {Level.FAST: 0, Level.NORMAL: 1, Level.DEEP: 2}
    horizon = 400

    def __init__(self, net: Net, variant: Variant) -> None:
        self.net = net
        self.sees_dice = variant.pairs > 0
        self.scratch = Scratch.new()

    def on_turn(self, situation: Situation, roll: Roll | None) -> Array:
        return state_of(situation, roll)

    def before_roll(self, situation: Situation) -> Array:
        return state_of(situation.seen_by(situation.player.opponent))

    def after(self, situation: Situation, play: Play) -> Array:
        state = state_of(situation.with_position(play.after), play.roll)
        give_up(state, state[HAND : HAND + HAND_SIZE].tolist().index(PAIR_INDEX[play.roll.pair]))
        return state

    def options(self, state: Array, stakes: Stakes, mover: int) -> Survey:
        scratch = self.scratch
        count = value_plays(state, self.net, stakes, mover, scratch)
        return Survey(scratch.plays[:count], scratch.merits[:count], scratch.chances[:count])

    def survey(
        self, state: Array, stakes: Stakes, level: Level, *, varied: bool, played: Play | None
    ) -> Survey:
        states, merits, chances = (array.copy() for array in self.options(state, stakes, US)[:3])
        pairs = states[:, PLAYED]
        held = dict.fromkeys(pairs.tolist()) if self.sees_dice else ()
        groups = tuple((pairs == pair).nonzero()[0] for pair in held)
        row = None
        if played:
            us, them = (np.array(side.counts, np.int8) for side in played.after)
            same = (states[:, :HAND] == us).all(1) & (states[:, SIDE : SIDE + HAND] == them).all(1)
            rows = (same & (pairs == PAIR_INDEX[played.roll.pair])).nonzero()[0]
            if not len(rows):
                raise ValueError("`played` is not a legal play here")
            row = int(rows[0])
        return Survey(states, merits, chances, True, groups, row)

    def play(self, state: Array, after: Array) -> Play:
        return play_of(after)

    def key(self, after: Array) -> object:
        return after[:PLAYED].tobytes()

    def weights(self, after: Array) -> Array:
        return np.array([chance_weight(after, pair) for pair in range(TILES)], float)

    def outcome(self, after: Array, roll: Roll) -> int:
        return PAIR_INDEX[roll.pair]

    def dealt(self, after: Array, outcome: int) -> Array:
        state = np.empty_like(after)
        deal(after, outcome, state)
        return state

    def replies(self, after: Array, stakes: Stakes, replier: int) -> tuple[Array, Array]:
        weights, values = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        value_replies(after, self.net, stakes, replier, self.scratch, weights, values)
        return weights, values

    def certain_points(self, after: Array) -> int:
        return endings.certain_points(after)

    def is_ending(self, after: Array) -> bool:
        return endings.is_ending(after)


TREE = CheckersTree
