"""Values a play by the turns after it: to a fixed depth, or to the end of a short ending."""

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, US, VALUE_SIZE, Stakes, expect, slot
from blotbook.analysis.engine.nets.forward import CHANCES
from blotbook.analysis.engine.tree import Survey, Tree

# Inside a search, a reply is looked into if it is among this many and this close to the best.
_INNER_PLAYS = 3
_INNER_MARGIN = 0.05
_SOLVED_TURNS = 6
# Asking for a turn's plays at all costs about as much as this many of them.
_PLAYS_A_CALL = 10


class _UnsolvedError(Exception):
    pass


class Lookahead:
    """One search, at one set of stakes."""

    def __init__(self, tree: Tree, stakes: Stakes, budget: int = 0) -> None:
        self.tree = tree
        self.stakes = stakes
        self.now = slot(0, stakes.owner)
        # How many more plays may be looked at to solve an ending.
        self.budget = budget
        self._solved: dict[tuple[object, int], Array] = {}

    def mean(self, weights: Array, values: Array, side: int) -> Array:
        mean = np.empty(VALUE_SIZE)
        expect(weights, values, self.stakes, side, self.tree.sees_dice, mean)
        return mean

    def best(self, values: list[Array], mover: int) -> Array:
        """The mover's best value. Each state of the cube may favour another play."""
        if len(values) == 1:
            return values[0]
        stacked = np.array(values)
        ours = mover == US
        best: Array = stacked.max(axis=0) if ours else stacked.min(axis=0)
        equities = stacked[:, self.now]
        best[:CHANCES] = stacked[equities.argmax() if ours else equities.argmin(), :CHANCES]
        return best

    def outcomes(self, after: Array, mover: int, depth: int) -> tuple[Array, Array]:
        """Each outcome's weight, and the value of the turn that follows it."""
        if depth <= self.tree.reach:
            return self.tree.replies(after, self.stakes, 1 - mover, depth)
        weights = self.tree.weights(after)
        values = np.zeros((len(weights), VALUE_SIZE))
        for outcome in weights.nonzero()[0].tolist():
            options = self._options(after, outcome, 1 - mover)
            rows = (-options.merits).argsort(kind="stable")[:_INNER_PLAYS]
            rows = rows[options.merits[rows] >= options.merits[rows[0]] - _INNER_MARGIN]
            plays = zip(options.states[rows], options.chances[rows], strict=True)
            values[outcome] = self.best(
                [self.value(*play, 1 - mover, depth - 1) for play in plays], 1 - mover
            )
        return weights, values

    def value(self, after: Array, chances: Array, mover: int, depth: int) -> Array:
        if not depth or self.tree.is_exact(after, self.stakes):
            return self.tree.static(after, chances, self.stakes, mover)
        return self.mean(*self.outcomes(after, mover, depth), 1 - mover)

    def solve(self, after: Array) -> Array | None:
        """The exact value after our play, if the game goes on and its ending is short enough."""
        key = self.tree.key(after), US
        if key not in self._solved and (outcomes := self.solve_outcomes(after, US)):
            self._solved[key] = self.mean(*outcomes, THEM)
        return self._solved.get(key)

    def solve_outcomes(self, after: Array, mover: int) -> tuple[Array, Array] | None:
        """Like `outcomes`, but exact, or None."""
        if self.budget <= 0 or not self.tree.is_ending(after):
            return None
        try:
            return self._exact_outcomes(after, mover, _SOLVED_TURNS)
        except _UnsolvedError:
            # The other plays of this turn would cost as much, to no more purpose.
            self.budget = 0
            return None

    def _options(self, after: Array, outcome: int, mover: int) -> Survey:
        return self.tree.options(self.tree.dealt(after, outcome), self.stakes, mover)

    def _distinct(self, options: Survey) -> list[tuple[Array, Array]]:
        """The plays that could be best. Of those whose result is certain, only the first can."""
        plays, settled = [], False
        for row in (-options.merits).argsort(kind="stable").tolist():
            points = self.tree.certain_points(options.states[row])
            if not (points and settled):
                plays.append((options.states[row].copy(), options.chances[row].copy()))
            if points > 0 and len(plays) == 1:
                break
            settled = settled or points != 0
        return plays

    def _exact(self, after: Array, chances: Array, mover: int, turns: int) -> Array:
        if self.tree.is_exact(after, self.stakes):
            return self.tree.static(after, chances, self.stakes, mover)
        key = self.tree.key(after), mover
        if key not in self._solved:
            self._solved[key] = self.mean(*self._exact_outcomes(after, mover, turns), 1 - mover)
        return self._solved[key]

    def _exact_outcomes(self, after: Array, mover: int, turns: int) -> tuple[Array, Array]:
        """The smallest rolls come first, so an ending that is too long shows it at once."""
        if not turns:
            raise _UnsolvedError
        weights = self.tree.weights(after)
        values = np.zeros((len(weights), VALUE_SIZE))
        for outcome in weights.nonzero()[0].tolist():
            options = self._options(after, outcome, 1 - mover)
            self.budget -= _PLAYS_A_CALL + len(options.merits)
            if self.budget < 0:
                raise _UnsolvedError
            plays = self._distinct(options)
            found = [self._exact(*play, 1 - mover, turns - 1) for play in plays]
            values[outcome] = self.best(found, 1 - mover)
        return weights, values
