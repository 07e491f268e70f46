"""Values a play by the turns after it, which are searched or solved."""

from collections.abc import Hashable, Iterable
from math import hypot

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, US, VALUE_SIZE, CubeInfo, expect, prefer, slot
from blotbook.analysis.engine.game import Depth, Game, Level, Replies, Solve

Recent = dict[Hashable, tuple[CubeInfo, Replies]]

_RECENT_SEARCHES = 128
CUBE_ERROR_SCALE = 1.5
"""The errors of two plays partly cancel in their difference. Those of a cube decision do not."""


class Lookahead:
    """The search of one decision, at one score and cube."""

    def __init__(
        self,
        game: Game,
        cube_info: CubeInfo,
        level: Level = Level.FAST,
        solver: Solve | None = None,
        recent: Recent | None = None,
    ) -> None:
        """A turn's cube, play and luck need some of the same searches, which `recent` keeps."""
        self.game, self.cube_info, self.level = game, cube_info, level
        self.filters = game.filters[level]
        # The depth at which luck is measured, and a cube is first looked at.
        self.shallowest = Depth.ONE_PLY if self.filters else Depth.NARROW_ONE_PLY
        self.now = slot(0, cube_info.owner)
        self.solver = solver
        self._recent = {} if recent is None else recent

    def replies(self, after: Array, replier: int, depth: Depth = Depth.ONE_PLY) -> Replies:
        state = self.game.key(after) if self.game.sees_dice else after.tobytes()
        # An entry keeps its cube info alive, so that no other can have the same `id`.
        key = state, id(self.cube_info), replier, depth
        if key not in self._recent:
            if len(self._recent) == _RECENT_SEARCHES:
                del self._recent[next(iter(self._recent))]
            found = self.game.replies(after, self.cube_info, replier, depth)
            self._recent[key] = self.cube_info, found
        weights, values = self._recent[key][1]
        return weights, values.copy()

    def mean(self, weights: Array, values: Array, side: int) -> Array:
        mean = np.empty(VALUE_SIZE)
        expect(weights, values, self.cube_info, side, self.game.sees_dice, mean)
        return mean

    def best(self, values: list[Array]) -> Array:
        """Our value, with a choice of these plays."""
        best = values[0].copy()
        for value in values[1:]:
            prefer(best, value, self.cube_info, US)
        return best

    def value(self, after: Array, depth: Depth) -> Array:
        """The value after our play."""
        return self.mean(*self.replies(after, THEM, depth), THEM)

    def solve(self, after: Array) -> Array | None:
        """The exact value after our play, if the game goes on and its ending is short enough."""
        outcomes = self.solver and self.solver(after, US)
        return self.mean(*outcomes, THEM) if outcomes else None

    def error(
        self,
        depth: Depth,
        error_scale: float,
        searched: Iterable[tuple[Array, Array]] = (),
        mover: int = US,
    ) -> float:
        """The standard error of a loss at this depth, between these states with their values."""
        error = error_scale * self.game.errors[depth]
        if rollout := self.game.short_rollout:
            error += hypot(*(rollout.own_error(*each, self.cube_info, mover) for each in searched))
        return error

    def is_close_cube(self, value: Array, margin: float) -> bool:
        """Whether our double, or the answer to it, could go either way."""
        no_double, taken = value[self.now], value[slot(1, THEM)]
        dropped = self.cube_info.results[0, US, 0]
        gain = min(taken, dropped) - no_double
        close = abs(gain) < margin or (gain > 0 and abs(taken - dropped) < margin)
        return bool(self.cube_info.alive[0, US] and close)
