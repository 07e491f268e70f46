"""A two-sided bear-off table for one position, one score and one cube, by retrograde analysis.

A side is packed into one integer, with four bits for each point. Every move lowers that number.
The table has a column for our wins, one for the present cube, and two for each higher cube.
"""

from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import (
    LEVELS,
    SEARCHED_LEVELS,
    THEM,
    US,
    VALUE_SIZE,
    CubeInfo,
    decided,
    slot,
)
from blotbook.analysis.engine.game import Replies
from blotbook.analysis.engine.nets.forward import WIN
from blotbook.analysis.rules.position import HOME, Position
from blotbook.analysis.rules.variants import PAIRS
from blotbook.notation.actions import OFF

_ROLLS = [index for index, (_, low) in enumerate(PAIRS) if low]
_WAYS = np.array([(2 - (high == low)) * (low > 0) for high, low in PAIRS], float)
_SHARES = (_WAYS[_ROLLS] / 36).astype(np.float32)
_WINS, _NOW = 0, 1


def _packed(counts: Array | tuple[int, ...]) -> int:
    return sum(int(counts[point]) << 4 * point for point in range(1, HOME + 1))


@lru_cache(maxsize=1 << 15)
def _moves(side: int, die: int) -> frozenset[int]:
    points = [point for point in range(1, HOME + 1) if side >> 4 * point & 15]
    sources = [point for point in points if point >= die] or points[-1:]
    afters = (side - (1 << 4 * at) + (1 << 4 * (at - die) if at > die else 0) for at in sources)
    return frozenset(afters) or frozenset([0])


@lru_cache(maxsize=1 << 12)
def _plays(side: int) -> tuple[Array, list[int], set[int]]:
    """The results of one roll after another, how many each roll has, and the set of them all."""

    def reached(*dice: int) -> set[int]:
        found = {side}
        for die in dice:
            found = set().union(*(_moves(before, die) for before in found))
        return found

    rolls = (PAIRS[index] for index in _ROLLS)
    runs = [reached(a, a, a, a) if a == b else reached(a, b) | reached(b, a) for a, b in rolls]
    return np.array([each for run in runs for each in run]), [*map(len, runs)], set().union(*runs)


@cache
def _count_ahead(side: int) -> int:
    """At least as many positions as it can reach: those in which no checker is further back."""
    ways = [1] + [0] * HOME
    for point in range(1, HOME + 1):
        for _ in range(side >> 4 * point & 15):
            ways = [*accumulate(ways[: point + 1]), *[0] * (HOME - point)]
    return sum(ways)


def table_size(position: Position) -> float:
    """Infinite unless both sides are bearing off, and neither can lose a gammon.

    It goes by the longer side alone, since listing a side's plays costs more than an entry does.
    """
    if not all(side.all_home and side.counts[OFF] for side in position):
        return np.inf
    return max(_count_ahead(_packed(side.counts)) for side in position) ** 2


class _Reach(NamedTuple):
    """The positions that one side can reach, in rising order."""

    sides: Array
    # The indices of each roll's results in each position, and where each run of them starts.
    results: Array
    starts: Array

    @classmethod
    def of(cls, side: int) -> "_Reach":
        found, waiting = {side}, [side]
        while waiting:
            waiting += (new := _plays(waiting.pop())[2] - found)
            found |= new
        sides = np.array(sorted(found))
        results, counts, _ = zip(*map(_plays, sides.tolist()), strict=True)
        return cls(
            sides, sides.searchsorted(np.concatenate(results)), np.cumsum(np.append(0, counts))
        )

    def best(self, index: int, values: Array, choose: np.ufunc) -> Array:
        """For each roll, the best of these values among its results."""
        starts = self.starts[index * len(_ROLLS) :][: len(_ROLLS) + 1]
        return choose.reduceat(
            values[self.results[starts[0] : starts[-1]]], starts[:-1] - starts[0]
        )


@kernel
def _offer_cube(row: Array, cube_info: CubeInfo, side: int) -> None:
    for level in range(len(row) // 2 - 1):
        if cube_info.alive[level, side] and (level or cube_info.owner != 1 - side):
            column, taken = 2 * level + side if level else _NOW, row[2 * level + 3 - side]
            row[column] = decided(row[column], taken, cube_info.results[level, side, 0], side)


@kernel
def _we_roll(
    at: int, ours: _Reach, table: Array, cube_info: CubeInfo, out: Array, best: Array
) -> None:
    """From our position `at`, against each of theirs. The first of those is a game that we lost."""
    sums, width = out[1:].reshape(-1), table.shape[2]
    sums[:] = 0
    for roll in range(len(_SHARES)):
        run, share = at * len(_SHARES) + roll, _SHARES[roll]
        best[:] = -np.inf
        for index in range(ours.starts[run], ours.starts[run + 1]):
            values = table[ours.results[index], 1:].reshape(-1)
            for k in range(len(sums)):
                best[k] = values[k] if values[k] > best[k] else best[k]
        for k in range(len(sums)):
            sums[k] += share * best[k]
    for other in range(1, len(sums) // width + 1):
        _offer_cube(out[other], cube_info, US)


@kernel
def _they_roll(theirs: _Reach, we_roll: Array, cube_info: CubeInfo, out: Array) -> None:
    for at in range(1, len(out)):
        for column in range(0, out.shape[1], 2):
            first = second = np.float32(0)
            for roll in range(len(_SHARES)):
                run = at * len(_SHARES) + roll
                one = other = np.float32(np.inf)
                for index in range(theirs.starts[run], theirs.starts[run + 1]):
                    after = theirs.results[index]
                    one = min(one, we_roll[after, column])
                    other = min(other, we_roll[after, column + 1])
                first, second = first + _SHARES[roll] * one, second + _SHARES[roll] * other
            out[at, column], out[at, column + 1] = first, second
        _offer_cube(out[at], cube_info, THEM)


class TableAtScore:
    """It holds our equity with the opponent on roll, in all that can follow from a position."""

    def __init__(self, position: Position, cube_info: CubeInfo) -> None:
        self.position, self.cube_info = position, cube_info
        self.ours, self.theirs = (_Reach.of(_packed(side.counts)) for side in position)
        doubles = min(int(cube_info.alive.any(axis=1).sum()), LEVELS - 1)
        won, lost = cube_info.results[: doubles + 1, :, 0].repeat(2, axis=0).T
        shape = len(self.ours.sides), len(self.theirs.sides), len(won)
        self.table = np.empty(shape, np.float32)
        self._row, self._best = np.empty((2, *shape[1:]), np.float32)
        self.table[0], self._row[0] = won, lost
        self.table[0, :, _WINS], self._row[0, _WINS] = 1, 0
        for at in range(1, len(self.table)):
            _they_roll(self.theirs, self._with_us_on_roll(at), cube_info, self.table[at])

    def _with_us_on_roll(self, at: int) -> Array:
        _we_roll(at, self.ours, self.table, self.cube_info, self._row, self._best.reshape(-1))
        return self._row

    def outcomes(self, movers: Array, others: Array, mover: int) -> Replies:
        """After a play that leaves the mover and the other with these counts."""
        us, them = (movers, others) if mover == US else (others, movers)
        ours = int(self.ours.sides.searchsorted(_packed(us)))
        theirs = int(self.theirs.sides.searchsorted(_packed(them)))
        if mover == US:
            rows = self.theirs.best(theirs, self._with_us_on_roll(ours), np.minimum)
        else:
            rows = self.ours.best(ours, self.table[:, theirs], np.maximum)
        higher = (slot(level, owner) for level in range(1, SEARCHED_LEVELS) for owner in (US, THEM))
        slots = [WIN, slot(0, self.cube_info.owner), *higher][: rows.shape[1]]
        values = np.zeros((len(PAIRS), VALUE_SIZE))
        values[np.ix_(_ROLLS, slots)] = rows[:, : len(slots)]
        return _WAYS, values
