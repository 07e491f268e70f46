"""Searches a turn's plays by sequential halving, where each depth adds samples to a kept tree.

Each depth takes half as many plays as the one before, and a play that was dropped comes back if
those ahead of it fall. A play's error is measured by how far its last step moved its figures.
"""

from collections.abc import Callable, Sequence
from math import ceil, hypot

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, VALUE_SIZE, slot
from blotbook.analysis.engine.game import Depth, MoveFilter, MoveList
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.root_search import RootSearch, Wanted

# A play goes to the last depth if it is within this many of its errors of the best. Each depth
# before that is cheaper, and allows the second figure more.
_LAST_MARGIN, _MARGIN_STEP = 0.4, 0.9
# The weights in a play's error of how far its figures moved, and of the usual error at its depth.
_OWN, _USUAL = 0.28, 0.18
# A mark is in doubt while the loss is within this many errors of where a mistake begins.
_IN_DOUBT, _MISTAKE = 1.3, 0.03
# A cube decision is in doubt while it is within this many errors of being another.
_CLOSE_CUBE = 0.8
# With a larger error, the best play's own figure is in doubt.
_UNSETTLED = 0.08


def halving(depths: Sequence[Depth]) -> tuple[MoveFilter, ...]:
    """The filters, whose margins are in errors."""
    return tuple(
        MoveFilter(depth, ceil(1.25 * 2**left), _LAST_MARGIN + _MARGIN_STEP * left)
        for depth, left in zip(depths, reversed(range(len(depths))), strict=True)
    )


class HalvingSearch(RootSearch):
    def __init__(
        self, search: Lookahead, state: Array, move_list: MoveList, wanted: Wanted
    ) -> None:
        super().__init__(search, state, move_list, wanted)
        self._depths = [each.depth for each in search.filters]
        self._equities = move_list.equities.copy()
        # By row: its value after each re-roll, and the error of each of its equities.
        self._outcomes: dict[int, Array] = {}
        self._errors: dict[int, Array] = {}

    def _usual_error(self, depth: Depth) -> float:
        return self.error_scale * self.game.errors[depth]

    def _add(self, row: int) -> None:
        if row not in self.plays:
            play = self.plays[row] = self._unsearched(row)
            self._equities[row] = play.value[self.search.now]
            self._errors[row] = np.full(VALUE_SIZE, 0.0 if play.is_exact else self._static_error)

    @property
    def _static_error(self) -> float:
        return self._usual_error(Depth.STATIC) / 2**0.5

    def _best(self, count: int, among: Array | None = None) -> list[int]:
        rows = np.arange(len(self._equities)) if among is None else among
        found: dict[int, None] = {}
        for row in rows[(-self._equities[rows]).argsort(kind="stable")].tolist():
            if len(found) == count:
                break
            if self._row(row) == row:
                found[row] = None
        return [*found]

    def _deepen(self, row: int) -> None:
        play = self.plays[row]
        depth = next(each for each in self._depths if each > play.depth)
        weights, outcomes = self.search.replies(self.move_list.states[row], THEM, depth)
        play.values[depth], play.depth = self.search.mean(weights, outcomes, THEM), depth
        self._equities[row], usual = play.value[self.search.now], self._usual_error(depth)
        if row in self._outcomes:
            moved = np.sqrt(weights @ (outcomes - self._outcomes[row]) ** 2 / weights.sum())
            self._errors[row] = _OWN * moved + _USUAL * usual
        else:
            self._errors[row] = np.full(VALUE_SIZE, usual / 2**0.5)
        self._outcomes[row] = outcomes

    def _step(self, rows: Sequence[int], depth: Depth) -> bool:
        """Takes those that are short of this depth one step further, and says if there were any."""
        for row in rows:
            self._add(row)
        plays = {row: self.plays[row] for row in rows}
        due = [row for row, play in plays.items() if play.depth < depth and not play.is_exact]
        for row in due:
            self._deepen(row)
        return bool(due)

    def _passing(self, move_filter: MoveFilter) -> list[int]:
        rows, now = self._best(move_filter.most), self.search.now
        best, close = self._equities[rows[0]], []
        for row in rows:
            error = self._errors[row][now] if row in self._errors else self._static_error
            if best - self._equities[row] <= move_filter.margin * error:
                close.append(row)
        # With pairs in view the net can overlook a tactic, so even a clear leader is searched.
        if len(close) == 1 and move_filter.depth > Depth.TWO_PLY:
            return []
        reached = {row for row, play in self.plays.items() if play.depth >= move_filter.depth}
        # Once a depth has had its share of plays, only a new leader comes back to it.
        # 1-ply is cheap enough to need no such limit.
        room = max(move_filter.most - len(reached), rows[0] not in reached)
        due = [row for row in close if row not in reached]
        return due if move_filter.depth == Depth.ONE_PLY else due[:room]

    def _compared(self) -> list[int]:
        """The best play, and those that a report sets against it."""
        searched = np.array([*self.plays])
        rows = [*self.contenders, *self._best(self.wanted.listed, searched), *self._played]
        # The best of the played pair tells the loss by the pair from the loss by the play.
        for group in self.move_list.groups:
            if self.move_list.played in group:
                rows += self._best(1, np.intersect1d(group, searched))
        return rows

    def _is_in_doubt(self, rows: list[int]) -> bool:
        """The first row is the best play. The played move matters only if it is among the rest."""
        best, equities = rows[0], self._equities
        if self._errors[best][self.search.now] > _UNSETTLED:
            return True
        margin = _CLOSE_CUBE * max(self.cube_errors())
        if self.wanted.cube and self.search.is_close_cube(self.plays[best].value, margin):
            return True
        return any(
            abs(equities[best] - equities[row] - _MISTAKE) < _IN_DOUBT * self.error(best, row)
            for row in rows[1:]
            if row in self._played
        )

    def _settle(self, compared: Callable[[], list[int]]) -> None:
        """Takes the best play and these to one depth, and on while a verdict is in doubt."""
        # Somebody who asks for a list can wait for one depth more than a grade gets.
        least = self._depths[-2:][-1 if self.wanted.listed > 1 else 0]
        while True:
            rows = [*dict.fromkeys([*self._best(1), *compared()])]
            depth = max(play.depth for play in self.plays.values())
            if self._step(rows, max(depth, least) if rows[1:] else depth):
                continue
            if not (self._is_in_doubt(rows) and self._step(rows, self._depths[-1])):
                return

    def run(self) -> None:
        for row in self._best(self._least()):
            self._add(row)
        # The net is better at ranking the plays of one pair than at ranking the pairs.
        groups = self.move_list.groups
        self._step([row for group in groups for row in self._best(2, group)], Depth.ONE_PLY)
        while any(self._step(self._passing(each), each.depth) for each in self.search.filters):
            pass
        self._settle(list)
        self.contenders = self._best(1)
        if self.wanted.report:
            self._step([*self._best(self.wanted.listed), *self._played], Depth.ONE_PLY)
            self._settle(self._compared)

    def error(self, best: int, other: int) -> float:
        return hypot(*(self._errors[row][self.search.now] for row in (best, other)))

    def cube_errors(self) -> tuple[float, float]:
        errors = self._errors[self._best(1)[0]]
        return float(errors[self.search.now]), float(errors[slot(1, THEM)])
