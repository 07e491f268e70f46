"""Chooses the plays that are worth a deeper look."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.tree import Sieve, Survey, Tree


class Sifter(NamedTuple):
    tree: Tree
    options: Survey
    # At least this many go on, and the best of every group however far behind it is.
    least: int
    every_group: bool

    def keep(self, merits: Array, sieve: Sieve) -> list[int]:
        """Rows, no two of which come to the same. A row that is already out has no finite merit."""
        states, played = self.options.states, self.options.played
        kept = {} if played is None else {self.tree.key(states[played]): played}
        best = merits.max()
        leaders: set[object] = set()
        for row in (-merits).argsort(kind="stable").tolist():
            close = len(leaders) < sieve.most and merits[row] >= best - sieve.margin
            if merits[row] == -np.inf or not (close or len(leaders) < self.least):
                break
            key = self.tree.key(states[row])
            leaders.add(key)
            kept.setdefault(key, row)
        for group in self.options.groups:
            rows = group[(-merits[group]).argsort(kind="stable")[: sieve.most_of_group]].tolist()
            if self.every_group or merits[rows[0]] >= best - sieve.group_margin:
                for row in rows:
                    if merits[row] >= merits[rows[0]] - sieve.margin / 3:
                        kept.setdefault(self.tree.key(states[row]), row)
        return list(kept.values())
