"""The few plays of a turn that are worth valuing again for each re-roll."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import Evaluator, evaluate, pruning_equity
from blotbook.analysis.engine.checkers.moves import generate_some
from blotbook.analysis.engine.checkers.search import Scratch, take_best
from blotbook.analysis.engine.checkers.state import SIZE, restate
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import CubeInfo
from blotbook.analysis.engine.nets.forward import CHANCES

ROOM = 32


class Width(NamedTuple):
    # The pruning net passes this many plays, if they come this close to its best.
    most: int
    margin: float
    # After the first few re-rolls, a play stays in if it has come this close to the best.
    regret: float
    # The full net does the pruning instead.
    by_full_net: bool = False


class Pool(NamedTuple):
    plays: Array
    # How far behind the best each was at its closest.
    regrets: Array
    equities: Array
    chances: Array

    @classmethod
    def new(cls) -> "Pool":
        equities, regrets = np.zeros((2, ROOM))
        return cls(np.zeros((ROOM, SIZE), np.int8), regrets, equities, np.zeros((ROOM, CHANCES)))


@kernel
def prune(
    probes: Array,
    slots: int,
    width: Width,
    pool: Pool,
    evaluator: Evaluator,
    cube_info: CubeInfo,
    mover: int,
    scratch: Scratch,
) -> int:
    """Fills a pool with the plays that look good in any of a few states."""
    count = generate_some(probes[0], slots, scratch.work, scratch.plays)
    closest, estimates = scratch.equities, scratch.estimates
    closest[:count] = -np.inf if count > 1 else 0
    if count > 1:
        for probe in range(len(probes)):
            best = -np.inf
            for row in range(count):
                estimates[row] = -np.inf
                if not probe or closest[row] > -1.5 * width.margin:
                    restate(scratch.plays[row], probes[probe])
                    if width.by_full_net:
                        estimates[row] = evaluate(scratch.plays[row], evaluator, cube_info, mover)
                    else:
                        estimates[row] = pruning_equity(
                            scratch.plays[row], evaluator, cube_info, mover
                        )
                    best = max(best, estimates[row])
            for row in range(count):
                closest[row] = max(closest[row], estimates[row] - best)
    copy(closest[:count], estimates)
    for size in range(min(count, width.most)):
        row = take_best(estimates, count)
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
    cube_info: CubeInfo,
    mover: int,
) -> int:
    """Values the plays that have come within `regret` of the best, and returns the best's row."""
    best = 0
    for row in range(size):
        pool.equities[row] = -np.inf
        if pool.regrets[row] <= regret:
            restate(pool.plays[row], state)
            pool.equities[row] = evaluate(pool.plays[row], evaluator, cube_info, mover)
            copy(evaluator.chances, pool.chances[row])
        if pool.equities[row] > pool.equities[best]:
            best = row
    for row in range(size):
        pool.regrets[row] = min(pool.regrets[row], pool.equities[best] - pool.equities[row])
    return best
