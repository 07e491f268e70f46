"""Searches a turn's plays one depth after another, leaving out more of them each time.

The contenders for best play are the same whoever asks. A report adds the played move and others to
list, which have no say in which contenders go on.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.nets.forward import WIN
from blotbook.analysis.engine.tree import Depth, MoveFilter, MoveList

_SOLVED_PLAYS = 100
# Without a search, these few are still compared as a player would.
_TIES = MoveFilter(Depth.ONE_PLY, 4, 0.01)
# The search cannot tell plays apart by less than this, so an added play that is no further ahead
# counts as equal to the best contender. One level then has one best play.
_TOO_CLOSE = 0.01
# So does any play that is no further behind than this, which leaves the tie to a player's habits.
_NOISE = 0.0001
# A played move that is less far behind gets no mark, so the dearest searches need not verify it.
_UNMARKED = 0.015
# With pairs in view the net can overlook a tactic. So its favourite is searched unless it leads by
# this much, and if the search takes this much away, the filters are widened.
_CLEAR_LEAD, _LET_DOWN = 0.5, 0.12
# A smaller change in the winning chance does no harm to any play.
_SOME_WINS = 0.01


class Wanted(NamedTuple):
    # At least this many plays, and the best of every group however far behind it is.
    listed: int = 1
    report: bool = False
    # The best play's value decides on the cube.
    cube: bool = False


class RootSearch:
    def __init__(self, search: Lookahead, move_list: MoveList, wanted: Wanted) -> None:
        self.search, self.tree, self.move_list, self.wanted = search, search.tree, move_list, wanted
        self.contenders: list[int] = []
        self.values: dict[int, Array] = {}
        self.exact: set[int] = set()
        self._searched = cache(lambda row, depth: search.value(move_list.states[row], depth))
        # One row stands for all that come to the same, and the played one for its own.
        self._played = [] if move_list.played is None else [move_list.played]
        self._rows = {self.tree.key(move_list.states[row]): row for row in self._played}

    def _row(self, row: int) -> int:
        return self._rows.setdefault(self.tree.key(self.move_list.states[row]), row)

    def _kept(
        self, equities: Array, move_filter: MoveFilter, least: int, *, every_group: bool
    ) -> list[int]:
        """A row that is already out has no finite equity."""
        kept, best = dict[int, None](), equities.max()
        for row in (-equities).argsort(kind="stable").tolist():
            close = len(kept) < move_filter.most and equities[row] >= best - move_filter.margin
            if equities[row] == -np.inf or not (close or len(kept) < least):
                break
            kept[self._row(row)] = None
        for group in self.move_list.groups:
            rows = group[
                (-equities[group]).argsort(kind="stable")[: move_filter.most_of_group]
            ].tolist()
            if equities[rows[0]] > (-np.inf if every_group else best - move_filter.group_margin):
                near = (
                    row
                    for row in rows
                    if equities[row] >= equities[rows[0]] - move_filter.margin / 3
                )
                kept |= dict.fromkeys(map(self._row, near))
        return list(kept)

    def _filter(
        self, theirs: Array, equities: Array, move_filter: MoveFilter, least: int = 1
    ) -> list[int]:
        """Chooses the contenders by their own equities, and returns them with the added rows."""
        move_filter = move_filter.scaled(self.move_list.doubt)
        self.contenders = rows = self._kept(theirs, move_filter, least, every_group=False)
        if self.wanted.report:
            rows = rows + self._kept(equities, move_filter, self.wanted.listed, every_group=True)
        return list(dict.fromkeys(rows + self._played))

    def _equities(self, rows: list[int], static_weight: float) -> Array:
        equities = np.full(len(self.move_list.equities), -np.inf)
        equities[rows] = [self.values[row][self.search.now] for row in rows]
        equities[rows] += static_weight * (self.move_list.equities[rows] - equities[rows])
        return equities

    def _begin(self, filters: tuple[MoveFilter, ...]) -> None:
        tree, cube_info, (states, equities, chances, *_) = (
            self.tree,
            self.search.cube_info,
            self.move_list,
        )
        leader, self.values = states[equities.argmax()], {}
        # In a short ending the net is no judge of which plays to leave out.
        short = tree.is_exact(leader, cube_info) or self.search.solve(leader) is not None
        for row in self._filter(
            equities, equities, (*filters, _TIES)[0], _SOLVED_PLAYS if short else 1
        ):
            known = tree.is_exact(states[row], cube_info)
            solved = None if known else self.search.solve(states[row])
            self.values[row] = (
                tree.static(states[row], chances[row], cube_info, US) if solved is None else solved
            )
            if known or solved is not None:
                self.exact.add(row)

    def _is_suspect(self) -> bool:
        equities = self.move_list.equities
        return self.tree.sees_dice and int((equities > equities.max() - _CLEAR_LEAD).sum()) > 1

    def _worth_searching(self, move_filter: MoveFilter, first: int) -> list[int]:
        """The rows to search, if their figures could change a verdict or somebody asks for them."""
        search, values, wanted = self.search, self.values, self.wanted
        listing = wanted.listed > 1 and move_filter.depth <= Depth.TWO_PLY

        def is_near(row: int) -> bool:
            behind = float(values[first][search.now] - values[row][search.now])
            if row not in self._played:
                return behind <= move_filter.reported
            return behind <= move_filter.played and (
                move_filter.depth < Depth.WIDE_TWO_PLY or behind >= _UNMARKED
            )

        rows = [row for row in values if listing or row in self.contenders or is_near(row)]
        figure = listing or (wanted.report and move_filter.depth == Depth.ONE_PLY)
        figure |= move_filter.depth <= Depth.TWO_PLY and self._is_suspect()
        cube = wanted.cube and search.is_close_cube(values[first], move_filter.cube)
        return [row for row in rows if row not in self.exact] if rows[1:] or figure or cube else []

    def _deepen(self, move_filter: MoveFilter) -> None:
        search, values, states = self.search, self.values, self.move_list.states
        first = max(self.contenders, key=lambda row: values[row][search.now])
        changes = {
            row: search.truncated_rollout(states[row], US)
            if move_filter.depth == Depth.TRUNCATED_ROLLOUT
            else self._searched(row, move_filter.depth) - values[row]
            for row in self._worth_searching(move_filter, first)
        }
        borrowed = changes.get(first, np.zeros_like(values[first]))
        for row in values.keys() - self.exact:
            change = changes.get(row, borrowed)
            # The leader's fall is no estimate for a play that has far less to lose.
            if row not in changes and -borrowed[WIN] > _SOME_WINS + values[row][WIN] / 2:
                depth = min(move_filter.depth, Depth.TWO_PLY)
                change = self._searched(row, depth) - values[row]
            values[row] = values[row] + (1 - move_filter.shallower_weight) * change

    def _apply(self, filters: Iterable[MoveFilter]) -> float:
        """Returns the best contender's equity."""
        for move_filter in filters:
            if move_filter.depth > Depth.ONE_PLY:
                contenders = self._equities(self.contenders, move_filter.static_weight)
                kept = self._filter(
                    contenders,
                    self._equities([*self.values], move_filter.static_weight),
                    move_filter,
                )
                self.values = {row: self.values[row] for row in kept}
            self._deepen(move_filter)
        return float(max(self.values[row][self.search.now] for row in self.contenders))

    def run(self, filters: tuple[MoveFilter, ...]) -> None:
        """Leaves in `values` the contenders that pass every filter, and the added rows."""
        first, later, now = filters[:2], filters[2:], self.search.now
        self._begin(first)
        fall = self.move_list.equities.max() - self._apply(first)
        if fall > _LET_DOWN and self._is_suspect() and not self.exact:
            first = tuple(move_filter.widened(fall) for move_filter in first)
            self._begin(first)
            self._apply(first)
        best = self._apply(later)
        for row in self.values.keys() - self.exact:
            if best - _NOISE < self.values[row][now] < best + _TOO_CLOSE:
                self.values[row][now] = best
