"""The whole search for a power-transfer turn."""

import numpy as np

from blotbook.analysis.engine.compiling import Array, argmax, kernel
from blotbook.analysis.engine.power.beam import search_moves
from blotbook.analysis.engine.power.charges import add_charges
from blotbook.analysis.engine.power.exhaustive import enumerate_turn
from blotbook.analysis.engine.power.local_search import improve_transfers
from blotbook.analysis.engine.power.shortlist import (
    Effort,
    Evaluator,
    Shortlist,
    Workspace,
    clear,
    offer,
    priority_of,
)
from blotbook.analysis.engine.power.state import SETS, clone, moves_key
from blotbook.analysis.engine.power.steps import lift_all, may_end

MEDIUM = Effort(width=4, combinations=10, finalists=3, patience=1, thorough=False, states=0)
# For training and rollouts, where the number of turns matters more than their quality.
NARROW = MEDIUM._replace(width=2, combinations=5, finalists=2, either_first=False)
WIDE = Effort(
    width=512,
    combinations=160,
    finalists=1024,
    patience=16,
    thorough=True,
    states=60_000,
    every_plan=True,
    mixes=2048,
)
# A double has three more sets to play, and a good turn may look poor after any of them.
WIDE_DOUBLE = WIDE._replace(width=1024, finalists=128, every_plan=False)
# Without transfers there are few turns, and no local search.
MOVES_ONLY = WIDE_DOUBLE._replace(width=32, combinations=16, finalists=8, states=0)

# A turn is promising if a short local search brings it this close to the best.
_PROMISING = 0.04
_PROMISING_ONE_IN = 12
_CHARGEABLE = 0.1


def wide_effort(root: Array) -> Effort:
    return WIDE_DOUBLE if root[SETS] > 1 else WIDE


def bounded_effort(root: Array) -> Effort:
    """The wide effort, cut down to what `normal` has time for."""
    finalists = 64 if root[SETS] > 1 else 128
    cut = wide_effort(root)._replace(width=256, finalists=finalists, patience=8)
    return cut._replace(states=8000, mixes=48)


@kernel
def _promising(results: Shortlist) -> float:
    """The priority that earns a long local search, raised if too many turns would reach it."""
    floor = results.priorities[argmax(results.priorities)] - _PROMISING
    for priority in results.priorities:
        better = 0
        for other in results.priorities:
            better += other > priority
        if better >= len(results.priorities) // _PROMISING_ONE_IN:
            floor = max(floor, priority)
    return float(floor)


@kernel
def _improve(
    root: Array, floor: float, patience: int, evaluator: Evaluator, space: Workspace
) -> None:
    results = space.results
    for row in range(len(results.priorities)):
        priority = results.priorities[row]
        if priority > floor:
            results.priorities[row] = improve_transfers(
                root, results.states[row], priority, patience, evaluator, space
            )


@kernel
def _charge(evaluator: Evaluator, space: Workspace) -> None:
    """The best charges mostly depend little on the rest, so a narrow search adds them once."""
    turns, priorities = space.results.states, space.results.priorities
    top = argmax(priorities)
    bare = priorities[top]
    priorities[top] = add_charges(turns[top], bare, evaluator, space)
    # Where charges gain much, any other turn may gain more from them.
    floor = -np.inf if priorities[top] > bare + _CHARGEABLE else bare - _CHARGEABLE
    for row in range(len(priorities) if space.effort.thorough else 0):
        if row != top and priorities[row] > floor:
            priorities[row] = add_charges(turns[row], priorities[row], evaluator, space)


@kernel
def search(root: Array, evaluator: Evaluator, space: Workspace) -> bool:
    """Leaves the best turns in `space.results`. Returns whether every turn was looked at."""
    results = space.results
    clear(results)
    lift_all(root)
    count = enumerate_turn(root, space.queue, space.seen, space.spare[0])
    for row in range(count):
        state = space.queue[row]
        if may_end(state):
            offer(results, state, priority_of(state, evaluator), moves_key(state))
    if count:
        return True
    search_moves(root, evaluator, space)
    _improve(root, -np.inf, 1, evaluator, space)
    if space.effort.patience > 1:
        _improve(root, _promising(results), space.effort.patience, evaluator, space)
    _charge(evaluator, space)
    return False


@kernel
def best_turn(root: Array, evaluator: Evaluator, space: Workspace, turn: Array) -> None:
    search(root, evaluator, space)
    clone(space.results.states[argmax(space.results.priorities)], turn)
