"""The choice variants, as the search sees them."""

from collections.abc import Callable, Mapping

import numpy as np

from blotbook.analysis.engine.checkers.game import CheckersGame
from blotbook.analysis.engine.checkers.kinds import is_race
from blotbook.analysis.engine.checkers.mcts.luck_head import luck_in_value
from blotbook.analysis.engine.checkers.mcts.search import ROOT, Searcher, grow
from blotbook.analysis.engine.checkers.mcts.tree import UNEXPANDED, has_room
from blotbook.analysis.engine.checkers.mcts.trial import play_on
from blotbook.analysis.engine.checkers.state import HAND_SIZE, PAIRS_HELD, TILES
from blotbook.analysis.engine.compiling import Array, Record, new_record
from blotbook.analysis.engine.cube import US, VALUE_SIZE, CubeInfo, mean_value, slot
from blotbook.analysis.engine.game import Depth, Level, MoveFilter, MoveList, Replies
from blotbook.analysis.engine.halving import halving
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import CHANCES, POINTS
from blotbook.analysis.engine.trials import Trial
from blotbook.analysis.rules.position import Play

SAMPLES = {
    Depth.ONE_PLY: 0,
    Depth.TWO_PLY: 30,
    Depth.THREE_PLY: 120,
    Depth.FOUR_PLY: 300,
    Depth.FIVE_PLY: 1080,
    Depth.SIX_PLY: 3240,
}
"""With fewer than three pairs there are more: a sample is cheaper, and a re-roll matters more."""
# A reply is evaluated after each re-roll if it has come within a margin of the best. The margin
# grows by the first figure with each depth, and by the second for each pair that is not held.
_WIDENING, _FOR_A_PAIR = 0.35, 0.15
# Each depth evaluates the replies again, so the cache must last from one to the next.
_CACHED = 1 << 16
_FILTERS = {
    Level.FAST: (),
    Level.NORMAL: halving([*SAMPLES][:4]),
    Level.DEEP: halving([*SAMPLES]),
}
_ERRORS = {
    Depth.STATIC: 0.16,
    Depth.ONE_PLY: 0.095,
    Depth.TWO_PLY: 0.065,
    Depth.THREE_PLY: 0.05,
    Depth.FOUR_PLY: 0.04,
    Depth.FIVE_PLY: 0.03,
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
        self._roots: dict[object, tuple[Record, Depth, CubeInfo]] = {}
        self._forget()

    def error_scale(self, state: Array, chances: Array, cube_info: CubeInfo) -> float:
        """The net errs in log-odds, so its errors cost most where luck is worth most."""
        value, swing = self.static(state, chances, cube_info, US), np.empty(VALUE_SIZE)
        luck_in_value(value, 1.0, self.kind(state), cube_info, swing)
        # Past a cash point the equity is flat, but the true position may lie short of that point.
        worth = max(swing[slot(0, cube_info.owner)], swing[:CHANCES] @ POINTS / 2)
        share = worth / _USUAL_SWING * (_SCALE_IN_A_RACE if is_race(state) else 1)
        return float(_LEAST_SCALE + (1 - _LEAST_SCALE) * share)

    def root_moves(
        self, state: Array, cube_info: CubeInfo, level: Level, *, played: Play | None
    ) -> MoveList:
        self._forget()
        return super().root_moves(state, cube_info, level, played=played)

    def _forget(self) -> None:
        self.searcher.tree.clear()
        self._roots.clear()

    def _grown(
        self, after: Array, cube_info: CubeInfo, replier: int, depth: Depth
    ) -> tuple[Record, Replies]:
        """A tree goes through every depth, so its figures do not depend on how it was asked for."""
        # An entry keeps its cube info alive, so that no other can have the same `id`.
        key, held = (self.key(after), id(cube_info), replier), int(after[PAIRS_HELD])
        root, reached, _ = self._roots.get(key, (None, Depth.STATIC, None))
        if root is None or reached >= depth:
            root, reached = new_record(ROOT), Depth.STATIC
            root["replier"] = replier
        self._roots[key] = root, depth, cube_info
        replies = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        for step, (each, samples) in enumerate(SAMPLES.items()):
            if reached < each <= depth:
                margin = _WIDENING * step + _FOR_A_PAIR * (HAND_SIZE - held)
                more = samples * HAND_SIZE // held
                grow(after, root, more, margin, self.searcher, cube_info, *replies)
        if not has_room(self.searcher.tree):
            # It may have been cut short, so it is grown again with all the room to itself.
            is_alone = len(self._roots) == 1 and root["node"] == UNEXPANDED + 1
            if not is_alone:
                self._forget()
                return self._grown(after, cube_info, replier, depth)
        return root, replies

    def replies(
        self, after: Array, cube_info: CubeInfo, replier: int, depth: Depth = Depth.ONE_PLY
    ) -> Replies:
        return self._grown(after, cube_info, replier, max(depth, Depth.ONE_PLY))[1]

    def trial_player(self, after: Array, cube_info: CubeInfo, mover: int) -> Callable[[Trial], int]:
        root, replies = self._grown(after, cube_info, 1 - mover, Depth.FIVE_PLY)
        chances, node = mean_value(*replies)[:CHANCES].clip(0, 1), root["node"]
        return lambda trial: play_on(after, node, chances, trial, self.searcher, cube_info)
