"""Values a play by the turns after it: searched, rolled out for a few turns, or solved."""

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, US, VALUE_SIZE, CubeInfo, expect, prefer, slot
from blotbook.analysis.engine.rollout import truncated_rollout
from blotbook.analysis.engine.tree import Tree


class Lookahead:
    """One search, at one score and cube. It may look at `budget` plays to solve an ending."""

    def __init__(self, tree: Tree, cube_info: CubeInfo, budget: int = 0) -> None:
        self.tree = tree
        self.cube_info = cube_info
        self.now = slot(0, cube_info.owner)
        self._solver = tree.solver(cube_info, budget)

    def mean(self, weights: Array, values: Array, side: int) -> Array:
        mean = np.empty(VALUE_SIZE)
        expect(weights, values, self.cube_info, side, self.tree.sees_dice, mean)
        return mean

    def best(self, values: list[Array]) -> Array:
        """Our value, with a choice of these plays."""
        best = values[0].copy()
        for value in values[1:]:
            prefer(best, value, self.cube_info, US)
        return best

    def value(self, after: Array, depth: int) -> Array:
        """The value after our play."""
        return self.mean(*self.tree.replies(after, self.cube_info, THEM, depth), THEM)

    def truncated_rollout(self, after: Array, mover: int) -> Array:
        """What a truncated rollout adds to the deepest search."""
        return truncated_rollout(self.tree, after, self.cube_info, mover)

    def solve(self, after: Array) -> Array | None:
        """The exact value after our play, if the game goes on and its ending is short enough."""
        outcomes = self.solve_outcomes(after, US)
        return self.mean(*outcomes, THEM) if outcomes else None

    def solve_outcomes(self, after: Array, mover: int) -> tuple[Array, Array] | None:
        return self._solver.outcomes(after, mover) if self._solver else None

    def is_close_cube(self, value: Array, margin: float) -> bool:
        """Whether our double, or the answer to it, could go either way."""
        no_double, taken, dropped = (
            value[self.now],
            value[slot(1, THEM)],
            self.cube_info.results[0, US, 0],
        )
        gain = min(taken, dropped) - no_double
        close = abs(gain) < margin or (gain > 0 and abs(taken - dropped) < margin)
        return bool(self.cube_info.alive[0, US] and close)
