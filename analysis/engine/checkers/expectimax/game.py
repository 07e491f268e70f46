"""Plain backgammon, as the search sees it."""

from collections.abc import Callable, Mapping

import numpy as np

from blotbook.analysis.engine.checkers.endings.at_score import TableAtScore, table_size
from blotbook.analysis.engine.checkers.expectimax.search import Searcher, play_on, search
from blotbook.analysis.engine.checkers.game import CheckersGame
from blotbook.analysis.engine.checkers.kinds import is_race
from blotbook.analysis.engine.checkers.state import SIDE, TILES
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import VALUE_SIZE, CubeInfo, expect
from blotbook.analysis.engine.game import Depth, Level, MoveFilter, Replies, Solve
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import uncertainty
from blotbook.analysis.engine.trials import Trial
from blotbook.analysis.rules.situation import Situation

_FILTERS = {
    Level.FAST: (),
    Level.NORMAL: (
        MoveFilter(Depth.ONE_PLY, 6, 0.1),
        MoveFilter(Depth.TWO_PLY, 3, 0.028, played=0.08, static_weight=0.25, shallower_weight=0.15),
    ),
    Level.DEEP: (
        MoveFilter(Depth.ONE_PLY, 16, 0.2),
        MoveFilter(Depth.WIDE_TWO_PLY, 8, 0.06, static_weight=0.25, shallower_weight=0.15),
        MoveFilter(
            Depth.THREE_PLY,
            4,
            0.02,
            played=0.08,
            reported=0.02,
            cube=0.08,
            # Odd and even plies are biased in opposite directions.
            shallower_weight=0.4,
            cube_shallower_weight=0.5,
        ),
    ),
}
# The net for the other setups is less accurate, so its filters are wider.
_OTHER_SETUPS_FILTERS = {
    level: tuple(each.widened(0.03) for each in filters) for level, filters in _FILTERS.items()
}
_ERRORS = {
    Depth.STATIC: 0.04,
    Depth.NARROW_ONE_PLY: 0.04,
    Depth.ONE_PLY: 0.025,
    Depth.TWO_PLY: 0.01,
    Depth.WIDE_TWO_PLY: 0.01,
    Depth.THREE_PLY: 0.008,
}
_SCALE_IN_A_RACE = 0.3
# A bear-off table costs about as much for this many entries as the solver of races for one play.
_ENTRIES_FOR_A_PLAY, _MOST_ENTRIES = 4, 2_500_000


class PlainGame(CheckersGame):
    sees_dice = False
    errors: Mapping[Depth, float] = _ERRORS

    def __init__(self, nets: Nets, *, other_setups: bool = False) -> None:
        super().__init__(nets)
        self.filters: Mapping[Level, tuple[MoveFilter, ...]] = (
            _OTHER_SETUPS_FILTERS if other_setups else _FILTERS
        )
        self.searcher = Searcher.new(self.evaluator, self.scratch)
        # A turn's cube and its play need the same one.
        self._table: TableAtScore | None = None

    def solver(self, situation: Situation, cube_info: CubeInfo, budget: int) -> Solve | None:
        position = situation.position
        most = min(_ENTRIES_FOR_A_PLAY * budget, _MOST_ENTRIES)
        # As for money, six checkers a side are always solved.
        if budget and all(sum(side.counts[1:]) <= 6 for side in position):
            most = _MOST_ENTRIES
        if not budget or table_size(position) > most:
            return super().solver(situation, cube_info, budget)

        def solve(after: Array, mover: int) -> Replies:
            table = self._table
            if not (table and table.cube_info is cube_info and table.position == position):
                table = self._table = TableAtScore(position, cube_info)
            return table.outcomes(after, after[SIDE:], mover)

        return solve

    def error_scale(self, state: Array, chances: Array, cube_info: CubeInfo) -> float:
        return min(uncertainty(chances), 1) * (_SCALE_IN_A_RACE if is_race(state) else 1)

    def replies(
        self, after: Array, cube_info: CubeInfo, replier: int, depth: Depth = Depth.ONE_PLY
    ) -> Replies:
        if depth == Depth.THREE_PLY:
            return self._three_ply(after, cube_info, replier)
        weights, values = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        search(after, self.searcher, cube_info, replier, int(depth), weights, values)
        return weights, values

    def _three_ply(self, after: Array, cube_info: CubeInfo, replier: int) -> Replies:
        """The best reply to each roll is chosen at 0-ply, and valued at 2-ply."""
        weights, values = self.replies(after, cube_info, replier)
        for outcome in weights.nonzero()[0].tolist():
            reply = self.move_list(self.dealt(after, outcome), cube_info, replier).best_state
            if not self.is_exact(reply, cube_info):
                later = self.replies(reply, cube_info, 1 - replier, Depth.TWO_PLY)
                expect(*later, cube_info, 1 - replier, False, values[outcome])
        return weights, values

    def trial_player(self, after: Array, cube_info: CubeInfo, mover: int) -> Callable[[Trial], int]:
        weights, values = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        return lambda trial: play_on(
            after.copy(), self.searcher, cube_info, mover, trial, weights, values
        )
