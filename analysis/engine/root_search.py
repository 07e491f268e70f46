"""Searches a turn's plays one depth after another, through ever narrower move filters.

The contenders for best play are the same whoever asks. A report adds the played move and other
plays to list, which do not affect which contenders go on.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.advice import NO_LOSS
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US
from blotbook.analysis.engine.game import Depth, MoveFilter, MoveList
from blotbook.analysis.engine.lookahead import Lookahead

_SOLVED_PLAYS = 100
# At 0-ply these few are still kept, so that a tie can be broken as a player would.
_TIES = MoveFilter(Depth.ONE_PLY, 4, 0.01)
# With pairs in view the net can overlook a tactic, so its favourite is searched unless it leads by
# `_CLEAR_LEAD`. If the search lowers the best equity by `_FAIL_LOW`, the filters are widened.
_CLEAR_LEAD, _FAIL_LOW = 0.5, 0.12
# A best play that the filters drop makes every double look worse than it is. So if the cube is
# within the first margin, the later filters are widened by the second.
_CLOSE_CUBE, _FOR_THE_CUBE = 0.15, 0.04


class Wanted(NamedTuple):
    # At least this many plays, and the best of every group however far behind it is.
    listed: int = 1
    report: bool = False
    # The best play's value decides on the cube.
    cube: bool = False
    # This many more plays, at whatever depth they had reached when the filters dropped them.
    runners_up: int = 0


@dataclass(slots=True)
class SearchedPlay:
    """A play's value at each depth that it has reached. An exact one holds at any depth."""

    values: dict[Depth, Array]
    is_exact: bool = False
    depth: Depth = Depth.STATIC

    @property
    def value(self) -> Array:
        return self.values[self.depth]

    def is_shallower(self, other: "SearchedPlay") -> bool:
        return not self.is_exact and self.depth < other.depth

    def behind(self, other: "SearchedPlay", slot: int) -> float:
        """The difference in equity, at the greatest depth that both have reached."""
        if self.is_exact or other.is_exact or self.depth == other.depth:
            return float(other.value[slot] - self.value[slot])
        depth = max(self.values.keys() & other.values.keys())
        return float(other.values[depth][slot] - self.values[depth][slot])


class RootSearch:
    """After `run`, `plays` has the contenders and the added plays, by their move list's rows."""

    def __init__(
        self, search: Lookahead, state: Array, move_list: MoveList, wanted: Wanted
    ) -> None:
        self.search, self.game, self.move_list, self.wanted = search, search.game, move_list, wanted
        self._favourite = favourite = move_list.equities.argmax()
        # The filters' margins are scaled by this.
        self.error_scale = self.game.error_scale(
            state, move_list.chances[favourite], search.cube_info
        )
        self.contenders: list[int] = []
        self.plays: dict[int, SearchedPlay] = {}
        self._dropped: dict[int, SearchedPlay] = {}
        # Rows that reach the same position are merged into one, which is the played row if any is.
        self._played = [] if move_list.played is None else [move_list.played]
        self._rows = {self.game.key(move_list.states[row]): row for row in self._played}

    @property
    def leader(self) -> SearchedPlay:
        if len(self.contenders) == 1:
            return self.plays[self.contenders[0]]
        plays = (self.plays[row] for row in self.contenders)
        return max(plays, key=lambda play: play.value[self.search.now])

    def _row(self, row: int) -> int:
        return self._rows.setdefault(self.game.key(self.move_list.states[row]), row)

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
            best_first = (-equities[group]).argsort(kind="stable")
            rows = group[best_first[: move_filter.most_of_group]].tolist()
            group_margin = np.inf if every_group else self.error_scale * move_filter.group_margin
            if equities[rows[0]] > best - group_margin:
                floor = equities[rows[0]] - margin / 3
                kept |= dict.fromkeys(self._row(row) for row in rows if equities[row] >= floor)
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

    def _begin(self, filters: tuple[MoveFilter, ...]) -> None:
        states, equities = self.move_list[:2]
        favourite, cube_info = states[self._favourite], self.search.cube_info
        # In a short ending the net is no judge of which plays to leave out.
        is_known = self.game.is_exact(favourite, cube_info)
        is_short = is_known or self.search.solve(favourite) is not None
        least = _SOLVED_PLAYS if is_short else 1
        rows = self._filter(equities, equities, filters[0] if filters else _TIES, least)
        self.plays = {row: self._unsearched(row) for row in rows}

    def _unsearched(self, row: int) -> SearchedPlay:
        state, cube_info = self.move_list.states[row], self.search.cube_info
        is_known = self.game.is_exact(state, cube_info)
        if not is_known and (solved := self.search.solve(state)) is not None:
            return SearchedPlay({Depth.STATIC: solved}, is_exact=True)
        value = self.game.static(state, self.move_list.chances[row], cube_info, US)
        return SearchedPlay({Depth.STATIC: value}, is_known)

    def _may_hide_a_tactic(self) -> bool:
        equities = self.move_list.equities
        return self.game.sees_dice and int((equities > equities.max() - _CLEAR_LEAD).sum()) > 1

    def _due(self, move_filter: MoveFilter) -> list[int]:
        """The rows to search: none, unless that could change a verdict or somebody asks for it."""
        leader, wanted, depth = self.leader, self.wanted, move_filter.depth
        behind = {row: play.behind(leader, self.search.now) for row, play in self.plays.items()}
        widest = max(
            move_filter.played, NO_LOSS + self.search.error(leader.depth, self.error_scale)
        )

        def is_due(row: int, loss: float) -> bool:
            if row in self._played:
                return move_filter.unmarked <= loss <= widest
            return loss <= move_filter.reported

        rows = [row for row, loss in behind.items() if row in self.contenders or is_due(row, loss)]
        # A list goes as deep as any played move would take it, so that both give the same figures.
        is_listed = wanted.listed > 1 and (depth <= Depth.TWO_PLY or move_filter.played == np.inf)
        if not (
            len(rows) > 1
            or is_listed
            or (wanted.report and depth == Depth.ONE_PLY)
            or (depth <= Depth.TWO_PLY and self._may_hide_a_tactic())
            or (wanted.cube and self.search.is_close_cube(leader.value, move_filter.cube))
        ):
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
        first, later = self.search.filters[:2], self.search.filters[2:]
        self._begin(first)
        if not first:
            return
        self._apply(first)
        fall = self.move_list.equities[self._favourite] - self.leader.value[self.search.now]
        is_solved = any(play.is_exact for play in self.plays.values())
        if fall > _FAIL_LOW and self._may_hide_a_tactic() and not is_solved:
            first = tuple(move_filter.widened(fall) for move_filter in first)
            self._begin(first)
            self._apply(first)
        if self.wanted.cube and self.search.is_close_cube(self.leader.value, _CLOSE_CUBE):
            later = tuple(move_filter.widened(_FOR_THE_CUBE) for move_filter in later)
        self._apply(later)

    def runners_up(self) -> list[tuple[int, SearchedPlay]]:
        """After `run`: the best of the dropped plays and of the net's next choices, by row."""
        if not (count := self.wanted.runners_up):
            return []
        leader, now = self.leader, self.search.now
        found = {row: play for row, play in self._dropped.items() if row not in self.plays}
        for row in map(self._row, (-self.move_list.equities).argsort(kind="stable").tolist()):
            if len(found) >= count:
                break
            if row not in self.plays and row not in found:
                found[row] = self._unsearched(row)
        return sorted(found.items(), key=lambda item: item[1].behind(leader, now))[:count]
