"""The few plays of a turn that are worth valuing again for each re-roll."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import Evaluator, guess, score
from blotbook.analysis.engine.checkers.moves import generate_some
from blotbook.analysis.engine.checkers.search import Scratch, take_best
from blotbook.analysis.engine.checkers.state import SIZE, restate
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import Stakes
from blotbook.analysis.engine.nets.forward import CHANCES

ROOM = 32


class Width(NamedTuple):
    # The small net passes this many plays, if they come this close to its best.
    most: int
    margin: float
    # After the first few re-rolls, a play stays in if it has come this close to the best.
    regret: float
    # The full net does the screening instead.
    careful: bool = False


class Pool(NamedTuple):
    plays: Array
    # How far behind the best each was at its closest.
    regrets: Array
    merits: Array
    chances: Array

    @classmethod
    def new(cls) -> "Pool":
        merits, regrets = np.zeros((2, ROOM))
        return cls(np.zeros((ROOM, SIZE), np.int8), regrets, merits, np.zeros((ROOM, CHANCES)))


@kernel
def screen(
    probes: Array,
    slots: int,
    width: Width,
    pool: Pool,
    evaluator: Evaluator,
    stakes: Stakes,
    mover: int,
    scratch: Scratch,
) -> int:
    """Fills a pool with the plays that look good in any of a few states."""
    count = generate_some(probes[0], slots, scratch.work, scratch.plays)
    closest, guesses = scratch.merits, scratch.guesses
    closest[:count] = -np.inf if count > 1 else 0
    for probe in range(len(probes) if count > 1 else 0):
        best = -np.inf
        for row in range(count):
            guesses[row] = -np.inf
            if not probe or closest[row] > -1.5 * width.margin:
                restate(scratch.plays[row], probes[probe])
                if width.careful:
                    guesses[row] = score(scratch.plays[row], evaluator, stakes, mover)
                else:
                    guesses[row] = guess(scratch.plays[row], evaluator, stakes, mover)
                best = max(best, guesses[row])
        for row in range(count):
            closest[row] = max(closest[row], guesses[row] - best)
    copy(closest[:count], guesses)
    for size in range(min(count, width.most)):
        row = take_best(guesses, count)
        if closest[row] < -width.margin:
            return size
        copy(scratch.plays[row], pool.plays[size])
        pool.regrets[size] = np.inf
    return min(count, width.most)


@kernel
def best_in(
    pool: Pool,
    size: int,
    regret: float,
    state: Array,
    evaluator: Evaluator,
    stakes: Stakes,
    mover: int,
) -> int:
    """Values the plays that have come within `regret` of the best, and returns the best's row."""
    best = 0
    for row in range(size):
        pool.merits[row] = -np.inf
        if pool.regrets[row] <= regret:
            restate(pool.plays[row], state)
            pool.merits[row] = score(pool.plays[row], evaluator, stakes, mover)
            copy(evaluator.net.chances, pool.chances[row])
        if pool.merits[row] > pool.merits[best]:
            best = row
    for row in range(size):
        pool.regrets[row] = min(pool.regrets[row], pool.merits[best] - pool.merits[row])
    return best
