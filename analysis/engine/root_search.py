"""What the searches of a turn's plays have in common.

The contenders for best play are the same whoever asks. A report adds the played move and other
plays to list, which do not affect which contenders go on.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US
from blotbook.analysis.engine.game import Depth, MoveList
from blotbook.analysis.engine.lookahead import CUBE_ERROR_SCALE, Lookahead

_SOLVED_PLAYS = 100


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


class RootSearch(ABC):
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

    def _least(self) -> int:
        """How many plays to look at. In a short ending the net cannot tell which to leave out."""
        favourite = self.move_list.states[self._favourite]
        is_known = self.game.is_exact(favourite, self.search.cube_info)
        return _SOLVED_PLAYS if is_known or self.search.solve(favourite) is not None else 1

    def _unsearched(self, row: int) -> SearchedPlay:
        state, cube_info = self.move_list.states[row], self.search.cube_info
        is_known = self.game.is_exact(state, cube_info)
        if not is_known and (solved := self.search.solve(state)) is not None:
            return SearchedPlay({Depth.STATIC: solved}, is_exact=True)
        value = self.game.static(state, self.move_list.chances[row], cube_info, US)
        return SearchedPlay({Depth.STATIC: value}, is_known)

    @abstractmethod
    def run(self) -> None: ...

    def error(self, best: int, other: int) -> float:
        """That of a loss is that of the shallower search. An exact value has none."""
        plays = {row: self.plays[row] for row in (best, other) if not self.plays[row].is_exact}
        if not plays:
            return 0.0
        depth = min(play.depth for play in plays.values())
        searched = ((self.move_list.states[row], play.value) for row, play in plays.items())
        return self.search.error(depth, self.error_scale, searched)

    def cube_errors(self) -> tuple[float, float]:
        """Those of the decision to double, and of the answer."""
        leader = self.leader
        error = self.search.error(leader.depth, CUBE_ERROR_SCALE * self.error_scale)
        return (0.0, 0.0) if leader.is_exact else (error, error)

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
