"""The choice variants, as the search sees them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.game import CheckersGame
from blotbook.analysis.engine.checkers.kinds import is_race
from blotbook.analysis.engine.checkers.mcts.luck_head import luck_in_value
from blotbook.analysis.engine.checkers.mcts.search import Searcher, search
from blotbook.analysis.engine.checkers.mcts.trial import play_on
from blotbook.analysis.engine.checkers.state import HAND_SIZE, PAIRS_HELD, TILES
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, VALUE_SIZE, CubeInfo, mean_value, slot
from blotbook.analysis.engine.game import Depth, Level, MoveFilter, Replies
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import CHANCES, POINTS
from blotbook.analysis.engine.trials import Trial


class Effort(NamedTuple):
    samples: int
    # A reply is evaluated after each re-roll if it has come this close to the best.
    margin: float

    def with_pairs(self, held: int) -> "Effort":
        """With fewer pairs a sample is cheaper and each re-roll matters more, so search more."""
        return Effort(self.samples * HAND_SIZE // held, self.margin + 0.15 * (HAND_SIZE - held))


_EFFORTS = {
    Depth.ONE_PLY: Effort(0, 0.0),
    Depth.TWO_PLY: Effort(30, 0.5),
    Depth.THREE_PLY: Effort(140, 0.7),
    Depth.FOUR_PLY: Effort(390, 1.0),
    Depth.FIVE_PLY: Effort(2000, 1.0),
    # No level goes this far. It is for benchmarks to judge the others by.
    Depth.SIX_PLY: Effort(8000, 1.0),
}
# A search fails low if it lowers the replier's equity by more than the first figure. It is then
# repeated, with the margin widened by the second figure times that fall.
_FAIL_LOW, _WIDENING = 0.2, 2.0
# Each depth evaluates the replies again, so the cache must last from one to the next.
_CACHED = 1 << 16
# A margin wide enough for the best play of every pair to pass.
_EVERY_PAIR = 10.0
_FILTERS = {
    Level.FAST: (),
    Level.NORMAL: (
        MoveFilter(Depth.ONE_PLY, 20, 0.4, 2, _EVERY_PAIR),
        MoveFilter(Depth.TWO_PLY, 6, 0.16, 1, 0.16, reported=0),
        MoveFilter(Depth.THREE_PLY, 3, 0.05, reported=0, cube=0.2),
        MoveFilter(Depth.FOUR_PLY, 1, 0, played=0, unmarked=0.012, reported=0, cube=0.05),
    ),
    Level.DEEP: (
        MoveFilter(Depth.ONE_PLY, 50, 0.7, 4, _EVERY_PAIR),
        MoveFilter(Depth.TWO_PLY, 16, 0.3, 2, 0.4),
        MoveFilter(Depth.THREE_PLY, 8, 0.16, 1, 0.2, reported=0.1),
        MoveFilter(Depth.FOUR_PLY, 4, 0.08, reported=0, cube=0.4),
        MoveFilter(Depth.FIVE_PLY, 3, 0.03, played=0.12, reported=0, cube=0.15),
    ),
}
_ERRORS = {
    Depth.STATIC: 0.17,
    Depth.ONE_PLY: 0.11,
    Depth.TWO_PLY: 0.08,
    Depth.THREE_PLY: 0.06,
    Depth.FOUR_PLY: 0.03,
    Depth.FIVE_PLY: 0.028,
    Depth.SIX_PLY: 0.025,
}
# What a unit of luck is worth in an open game without the cube.
_USUAL_SWING = 0.65
_SCALE_IN_A_RACE, _LEAST_SCALE = 0.35, 0.4


class ChoiceGame(CheckersGame):
    sees_dice = True
    filters: Mapping[Level, tuple[MoveFilter, ...]] = _FILTERS
    errors: Mapping[Depth, float] = _ERRORS

    def __init__(self, nets: Nets) -> None:
        super().__init__(nets, _CACHED)
        self.searcher = Searcher.new(self.evaluator, nets)

    def error_scale(self, state: Array, chances: Array, cube_info: CubeInfo) -> float:
        """The net errs in log-odds, so its errors cost most where luck is worth most."""
        value, swing = self.static(state, chances, cube_info, US), np.empty(VALUE_SIZE)
        luck_in_value(value, 1.0, self.kind(state), cube_info, swing)
        # Past a cash point the equity is flat, but the true position may lie short of that point.
        worth = max(swing[slot(0, cube_info.owner)], swing[:CHANCES] @ POINTS / 2)
        share = worth / _USUAL_SWING * (_SCALE_IN_A_RACE if is_race(state) else 1)
        return float(_LEAST_SCALE + (1 - _LEAST_SCALE) * share)

    def replies(
        self, after: Array, cube_info: CubeInfo, replier: int, depth: Depth = Depth.ONE_PLY
    ) -> Replies:
        weights, values = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        samples, margin = _EFFORTS[depth].with_pairs(int(after[PAIRS_HELD]))
        rest = self.searcher, cube_info, weights, values
        # If the net's favourite replies are refuted, the best may be one that the margin left out.
        if (fall := search(after, replier, samples, margin, *rest)) > _FAIL_LOW:
            search(after, replier, samples, margin + _WIDENING * fall, *rest)
        return weights, values

    def trial_player(self, after: Array, cube_info: CubeInfo, mover: int) -> Callable[[Trial], int]:
        value = mean_value(*self.replies(after, cube_info, 1 - mover, Depth.FOUR_PLY))
        chances = value[:CHANCES].clip(0, 1)
        return lambda trial: play_on(after, chances, trial, self.searcher, cube_info)
