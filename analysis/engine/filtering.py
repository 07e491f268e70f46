"""Searches a turn's plays one depth after another, through ever narrower move filters."""

from collections.abc import Iterable

import numpy as np

from blotbook.analysis.engine.advice import NO_LOSS
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.game import Depth, MoveFilter
from blotbook.analysis.engine.root_search import RootSearch

# At 0-ply these few are still kept, so that a tie can be broken as a player would.
_TIES = MoveFilter(Depth.ONE_PLY, 4, 0.01)


class FilteredSearch(RootSearch):
    def _passing(
        self, equities: Array, move_filter: MoveFilter, least: int, *, every_group: bool
    ) -> list[int]:
        """A row that is already out has an equity of minus infinity."""
        order = (-equities).argsort(kind="stable").tolist()
        kept, best = dict[int, None](), equities[order[0]]
        margin = self.error_scale * move_filter.margin
        for row in order:
            close = len(kept) < move_filter.most and equities[row] >= best - margin
            if equities[row] == -np.inf or not (close or len(kept) < least):
                break
            kept[self._row(row)] = None
        for group in self.move_list.groups:
            row = int(group[equities[group].argmax()])
            group_margin = np.inf if every_group else self.error_scale * move_filter.group_margin
            if equities[row] > best - group_margin:
                kept[self._row(row)] = None
        return list(kept)

    def _filter(
        self, contending: Array, everyone: Array, move_filter: MoveFilter, least: int = 1
    ) -> list[int]:
        """Chooses the contenders by the first equities, and returns them with the added rows."""
        self.contenders = rows = self._passing(contending, move_filter, least, every_group=False)
        if self.wanted.report and (self.wanted.listed > 1 or self.move_list.groups):
            rows = rows + self._passing(everyone, move_filter, self.wanted.listed, every_group=True)
        return list(dict.fromkeys(rows + self._played))

    def _equities(self, rows: Iterable[int], static_weight: float) -> Array:
        """For a filter, measured from the leader's so that all depths can be compared."""
        leader, now, static = self.leader, self.search.now, self.move_list.equities
        equities = np.full(len(static), -np.inf)
        for row in rows:
            searched = leader.value[now] - self.plays[row].behind(leader, now)
            equities[row] = searched + static_weight * (static[row] - searched)
        return equities

    def _due(self, move_filter: MoveFilter) -> list[int]:
        """The rows to search: none, unless that could change a verdict or somebody asks for it."""
        leader, wanted, depth = self.leader, self.wanted, move_filter.depth
        behind = {row: play.behind(leader, self.search.now) for row, play in self.plays.items()}
        widest = max(
            move_filter.played, NO_LOSS + self.search.error(leader.depth, self.error_scale)
        )

        def is_due(row: int, loss: float) -> bool:
            if row in self._played:
                return loss <= widest
            return loss <= move_filter.reported

        rows = [row for row, loss in behind.items() if row in self.contenders or is_due(row, loss)]
        # A list goes as deep as any played move would take it, so that both give the same figures.
        is_listed = wanted.listed > 1 and (depth <= Depth.TWO_PLY or move_filter.played == np.inf)
        if not (len(rows) > 1 or is_listed or (wanted.report and depth == Depth.ONE_PLY)):
            return []
        if wanted.listed > 1:
            return [*behind]
        # The played move and the best of its group go as deep, so that losses compare like figures.
        for played in self._played:
            groups = (group.tolist() for group in self.move_list.groups if played in group)
            leaders = (min(behind.keys() & group, key=behind.__getitem__) for group in groups)
            rows += [played, *leaders]
        return list(dict.fromkeys(rows))

    def _search(self, row: int, move_filter: MoveFilter) -> None:
        play, state, depth = self.plays[row], self.move_list.states[row], move_filter.depth
        if play.is_exact:
            return
        change = self.search.value(state, depth) - play.value
        play.values[depth] = play.value + (1 - move_filter.shallower_weight) * change
        play.depth = depth

    def _apply(self, filters: Iterable[MoveFilter]) -> None:
        for move_filter in filters:
            if move_filter.depth > Depth.ONE_PLY:
                weight = move_filter.static_weight
                contending = self._equities(self.contenders, weight)
                everyone = self._equities(self.plays, weight)
                self._dropped |= self.plays
                passing = self._filter(contending, everyone, move_filter)
                self.plays = {row: self.plays[row] for row in passing}
            for row in self._due(move_filter):
                self._search(row, move_filter)
            # The leader may have fallen below a play that was left at a shallower depth.
            leader, now = self.leader, self.search.now
            for row, play in self.plays.items():
                is_shallower = play.depth < leader.depth == move_filter.depth
                if is_shallower and play.value[now] > leader.value[now]:
                    self._search(row, move_filter)

    def run(self) -> None:
        filters, equities = self.search.filters, self.move_list.equities
        rows = self._filter(equities, equities, filters[0] if filters else _TIES, self._least())
        self.plays = {row: self._unsearched(row) for row in rows}
        self._apply(filters)
