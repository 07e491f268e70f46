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
from blotbook.analysis.engine.tree import Depth, Sieve, Survey

_SOLVED_PLAYS = 100
# Without a search, these few are still compared as a player would.
_TIES = Sieve(Depth.ONE_TURN, 4, 0.01)
# The search cannot tell plays apart by less than this, so an added play that is no further ahead
# counts as equal to the best contender. One level then has one best play.
_TOO_CLOSE = 0.01
# So does any play that is no further behind than this, which leaves the tie to a player's habits.
_NOISE = 0.0001
# A played move that is less far behind gets no mark, so the dearest searches need not verify it.
_UNMARKED = 0.015
# With pairs in view the net can overlook a tactic. So its favourite is searched unless it leads by
# this much, and if the search takes this much away, more plays are sifted.
_CLEAR_LEAD, _LET_DOWN = 0.5, 0.12
# A smaller change in the winning chance does no harm to any play.
_SOME_WINS = 0.01


class Wanted(NamedTuple):
    # At least this many plays, and the best of every group however far behind it is.
    listed: int = 1
    report: bool = False
    # The best play's value decides on the cube.
    cube: bool = False


class Sifter:
    def __init__(self, search: Lookahead, options: Survey, wanted: Wanted) -> None:
        self.search, self.tree, self.options, self.wanted = search, search.tree, options, wanted
        self.contenders: list[int] = []
        self.values: dict[int, Array] = {}
        self.exact: set[int] = set()
        self._searched = cache(lambda row, depth: search.value(options.states[row], depth))
        # One row stands for all that come to the same, and the played one for its own.
        self._played = [] if options.played is None else [options.played]
        self._rows = {self.tree.key(options.states[row]): row for row in self._played}

    def _row(self, row: int) -> int:
        return self._rows.setdefault(self.tree.key(self.options.states[row]), row)

    def _kept(self, merits: Array, sieve: Sieve, least: int, *, every_group: bool) -> list[int]:
        """A row that is already out has no finite merit."""
        kept, best = dict[int, None](), merits.max()
        for row in (-merits).argsort(kind="stable").tolist():
            close = len(kept) < sieve.most and merits[row] >= best - sieve.margin
            if merits[row] == -np.inf or not (close or len(kept) < least):
                break
            kept[self._row(row)] = None
        for group in self.options.groups:
            rows = group[(-merits[group]).argsort(kind="stable")[: sieve.most_of_group]].tolist()
            if merits[rows[0]] > (-np.inf if every_group else best - sieve.group_margin):
                near = (row for row in rows if merits[row] >= merits[rows[0]] - sieve.margin / 3)
                kept |= dict.fromkeys(map(self._row, near))
        return list(kept)

    def _sift(self, theirs: Array, merits: Array, sieve: Sieve, least: int = 1) -> list[int]:
        """Chooses the contenders by their own merits, and returns them with the added rows."""
        sieve = sieve.scaled(self.options.doubt)
        self.contenders = rows = self._kept(theirs, sieve, least, every_group=False)
        if self.wanted.report:
            rows = rows + self._kept(merits, sieve, self.wanted.listed, every_group=True)
        return list(dict.fromkeys(rows + self._played))

    def _merits(self, rows: list[int], net_share: float) -> Array:
        merits = np.full(len(self.options.merits), -np.inf)
        merits[rows] = [self.values[row][self.search.now] for row in rows]
        merits[rows] += net_share * (self.options.merits[rows] - merits[rows])
        return merits

    def _begin(self, sieves: tuple[Sieve, ...]) -> None:
        tree, stakes, (states, merits, chances, *_) = self.tree, self.search.stakes, self.options
        leader, self.values = states[merits.argmax()], {}
        # In a short ending the net is no judge of which plays to leave out.
        short = tree.is_exact(leader, stakes) or self.search.solve(leader) is not None
        for row in self._sift(merits, merits, (*sieves, _TIES)[0], _SOLVED_PLAYS if short else 1):
            known = tree.is_exact(states[row], stakes)
            solved = None if known else self.search.solve(states[row])
            self.values[row] = (
                tree.static(states[row], chances[row], stakes, US) if solved is None else solved
            )
            if known or solved is not None:
                self.exact.add(row)

    def _is_suspect(self) -> bool:
        merits = self.options.merits
        return self.tree.sees_dice and int((merits > merits.max() - _CLEAR_LEAD).sum()) > 1

    def _worth_searching(self, sieve: Sieve, first: int) -> list[int]:
        """The rows to search, if their figures could change a verdict or somebody asks for them."""
        search, values, wanted = self.search, self.values, self.wanted
        listing = wanted.listed > 1 and sieve.depth <= Depth.TWO_TURNS

        def is_near(row: int) -> bool:
            behind = float(values[first][search.now] - values[row][search.now])
            if row not in self._played:
                return behind <= sieve.reported
            return behind <= sieve.played and (sieve.depth < Depth.WIDE or behind >= _UNMARKED)

        rows = [row for row in values if listing or row in self.contenders or is_near(row)]
        figure = listing or (wanted.report and sieve.depth == Depth.ONE_TURN)
        figure |= sieve.depth <= Depth.TWO_TURNS and self._is_suspect()
        cube = wanted.cube and search.is_close_cube(values[first], sieve.cube)
        return [row for row in rows if row not in self.exact] if rows[1:] or figure or cube else []

    def _deepen(self, sieve: Sieve) -> None:
        search, values, states = self.search, self.values, self.options.states
        first = max(self.contenders, key=lambda row: values[row][search.now])
        changes = {
            row: search.beyond(states[row], US)
            if sieve.depth == Depth.SHORT_ROLLOUTS
            else self._searched(row, sieve.depth) - values[row]
            for row in self._worth_searching(sieve, first)
        }
        borrowed = changes.get(first, np.zeros_like(values[first]))
        for row in values.keys() - self.exact:
            change = changes.get(row, borrowed)
            # The leader's fall is no estimate for a play that has far less to lose.
            if row not in changes and -borrowed[WIN] > _SOME_WINS + values[row][WIN] / 2:
                depth = min(sieve.depth, Depth.TWO_TURNS)
                change = self._searched(row, depth) - values[row]
            values[row] = values[row] + (1 - sieve.last_share) * change

    def _pass_through(self, sieves: Iterable[Sieve]) -> float:
        """Returns the best contender's equity."""
        for sieve in sieves:
            if sieve.depth > Depth.ONE_TURN:
                contenders = self._merits(self.contenders, sieve.net_share)
                kept = self._sift(contenders, self._merits([*self.values], sieve.net_share), sieve)
                self.values = {row: self.values[row] for row in kept}
            self._deepen(sieve)
        return float(max(self.values[row][self.search.now] for row in self.contenders))

    def run(self, sieves: tuple[Sieve, ...]) -> None:
        """Leaves in `values` the contenders that pass every sieve, and the added rows."""
        first, later, now = sieves[:2], sieves[2:], self.search.now
        self._begin(first)
        fall = self.options.merits.max() - self._pass_through(first)
        if fall > _LET_DOWN and self._is_suspect() and not self.exact:
            first = tuple(sieve.widened(fall) for sieve in first)
            self._begin(first)
            self._pass_through(first)
        best = self._pass_through(later)
        for row in self.values.keys() - self.exact:
            if best - _NOISE < self.values[row][now] < best + _TOO_CLOSE:
                self.values[row][now] = best
