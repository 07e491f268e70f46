"""The games played with checkers, as the search sees them."""

from collections.abc import Mapping
from types import ModuleType

import numpy as np

from blotbook.analysis.engine.checkers import choice, endings, plain
from blotbook.analysis.engine.checkers.arrays import PAIR_INDEX, play_of, state_of
from blotbook.analysis.engine.checkers.evaluator import (
    Evaluator,
    add_cubeful_equities,
    is_exact,
)
from blotbook.analysis.engine.checkers.kinds import KINDS, is_race, kind_of
from blotbook.analysis.engine.checkers.search import Scratch, find_play, value_plays
from blotbook.analysis.engine.checkers.solver import Solver
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    PLAYED,
    TILES,
    chance_weight,
    deal,
    give_up,
)
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, VALUE_SIZE, CubeInfo, new_value
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import uncertainty
from blotbook.analysis.engine.tree import Depth, Level, MoveFilter, MoveList
from blotbook.analysis.engine.trials import Trial
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import OFF, Roll

# A margin wide enough for the best play of every pair to pass.
_EVERY_PAIR = 10.0
_CHOICE_FILTERS = {
    Level.FAST: (),
    Level.NORMAL: (
        MoveFilter(Depth.ONE_PLY, 7, 0.22, 2, _EVERY_PAIR),
        MoveFilter(Depth.TWO_PLY, 3, 0.08, 1, 0.1, reported=0, cube=0.3, static_weight=0.3),
        MoveFilter(Depth.WIDE_TWO_PLY, 1, 0, played=0.06, unmarked=0.015, reported=0, cube=0.03),
    ),
    Level.DEEP: (
        MoveFilter(Depth.ONE_PLY, 24, 0.45, 6, _EVERY_PAIR),
        MoveFilter(Depth.TWO_PLY, 10, 0.22, 2, 0.3, static_weight=0.3),
        MoveFilter(
            Depth.WIDE_TWO_PLY, 5, 0.1, 1, 0.1, played=0.3, unmarked=0.015, reported=0.1, cube=0.2
        ),
        MoveFilter(
            Depth.TRUNCATED_ROLLOUT, 3, 0.02, played=0.06, unmarked=0.015, reported=0.02, cube=0.06
        ),
    ),
}
# One pair is always searched widely, and its few plays leave time to search more of them.
_SINGLE_FILTERS = {
    Level.FAST: (),
    Level.NORMAL: (
        MoveFilter(Depth.ONE_PLY, 10, 0.26),
        MoveFilter(Depth.TWO_PLY, 5, 0.1, static_weight=0.3, shallower_weight=0.1),
    ),
    Level.DEEP: (
        MoveFilter(Depth.ONE_PLY, 24, 0.45),
        MoveFilter(Depth.TWO_PLY, 10, 0.22, static_weight=0.3, shallower_weight=0.1),
        _CHOICE_FILTERS[Level.DEEP][-1],
    ),
}
_PLAIN_FILTERS = {
    Level.FAST: (),
    Level.NORMAL: (
        MoveFilter(Depth.ONE_PLY, 6, 0.1),
        MoveFilter(Depth.TWO_PLY, 3, 0.028, played=0.08, static_weight=0.25, shallower_weight=0.15),
    ),
    Level.DEEP: (
        MoveFilter(Depth.ONE_PLY, 16, 0.2),
        MoveFilter(Depth.WIDE_TWO_PLY, 8, 0.06, static_weight=0.25, shallower_weight=0.15),
        MoveFilter(
            Depth.THREE_PLY, 4, 0.02, played=0.08, reported=0.02, cube=0.08, shallower_weight=0.4
        ),
    ),
}
# With no dice in view and no contact, the net's errors shrink to this share.
_DOUBT_IN_A_RACE = 0.3


class CheckersTree:
    reach, horizon = 2, 400
    kinds: tuple[str, ...] = KINDS

    def __init__(self, nets: Nets) -> None:
        pairs = nets.full.variant.pairs
        self.sees_dice = pairs > 0
        by_pairs = {0: _PLAIN_FILTERS, 1: _SINGLE_FILTERS}
        self.filters: Mapping[Level, tuple[MoveFilter, ...]] = by_pairs.get(pairs, _CHOICE_FILTERS)
        self.evaluator = Evaluator.new(nets)
        self.scratch = Scratch.new()
        self._kernels: ModuleType = choice if self.sees_dice else plain
        self.searcher = self._kernels.Searcher.new(self.evaluator, self.scratch)

    def on_turn(self, situation: Situation, roll: Roll | None) -> Array:
        return state_of(situation, roll)

    def before_roll(self, situation: Situation) -> Array:
        return state_of(situation.seen_by(situation.player.opponent))

    def after(self, situation: Situation, play: Play) -> Array:
        state = state_of(situation.with_position(play.after), play.roll)
        give_up(state, state[HAND : HAND + HAND_SIZE].tolist().index(PAIR_INDEX[play.roll.pair]))
        return state

    def move_list(self, state: Array, cube_info: CubeInfo, mover: int) -> MoveList:
        scratch = self.scratch
        count = value_plays(state, self.evaluator, cube_info, mover, scratch)
        return MoveList(scratch.plays[:count], scratch.equities[:count], scratch.chances[:count])

    def root_moves(
        self, state: Array, cube_info: CubeInfo, level: Level, *, varied: bool, played: Play | None
    ) -> MoveList:
        states, equities, chances = (
            array.copy() for array in self.move_list(state, cube_info, US)[:3]
        )
        pairs = states[:, PLAYED]
        in_hand = dict.fromkeys(pairs.tolist()) if self.sees_dice else ()
        groups = tuple((pairs == pair).nonzero()[0] for pair in in_hand)
        row = None
        if played:
            counts = np.array([side.counts for side in played.after], np.int8)
            if (row := find_play(states, PAIR_INDEX[played.roll.pair], counts)) < 0:
                raise ValueError("`played` is not a legal play here")
        best = equities.argmax()
        doubt = min(uncertainty(chances[best]), 1)
        if not self.sees_dice and is_race(state):
            doubt *= _DOUBT_IN_A_RACE
        return MoveList(states, equities, chances, True, groups, row, doubt)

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

    def static(self, after: Array, chances: Array, cube_info: CubeInfo, mover: int) -> Array:
        value = new_value(chances)
        add_cubeful_equities(after, self.evaluator.tables, cube_info, mover, value)
        return value

    def replies(
        self, after: Array, cube_info: CubeInfo, replier: int, depth: int = Depth.ONE_PLY
    ) -> tuple[Array, Array]:
        weights, values = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        self._kernels.search(after, self.searcher, cube_info, replier, int(depth), weights, values)
        return weights, values

    def play_on(self, after: Array, cube_info: CubeInfo, mover: int, trial: Trial) -> int:
        room = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        return int(
            self._kernels.play_on(after.copy(), self.searcher, cube_info, mover, trial, *room)
        )

    def is_exact(self, after: Array, cube_info: CubeInfo) -> bool:
        return is_exact(after, cube_info)

    def kind(self, after: Array) -> float:
        return kind_of(after)

    def borne_off(self, after: Array) -> int:
        return int(after[OFF])

    def certain_points(self, after: Array) -> int:
        return endings.certain_points(after)

    def solver(self, cube_info: CubeInfo, budget: int) -> Solver:
        return Solver(self.evaluator.tables, cube_info, budget)
