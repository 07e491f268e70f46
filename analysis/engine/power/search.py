"""The whole search for a power-transfer turn."""

import numpy as np

from blotbook.analysis.engine.compiling import Array, argmax, kernel
from blotbook.analysis.engine.power.beam import search_moves
from blotbook.analysis.engine.power.exhaustive import enumerate_turn
from blotbook.analysis.engine.power.local_search import add_charges, improve_transfers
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

NARROW = Effort(width=3, finalists=2, patience=1, thorough=False, pickups=2, states=0)
# For training, where the number of turns matters more than their quality.
HASTY = NARROW._replace(width=2, finalists=1, pickups=1, either_first=False)
MEDIUM = Effort(width=8, finalists=4, patience=1, thorough=False, pickups=3, states=0)
WIDE = Effort(
    width=512, finalists=1024, patience=16, thorough=True, pickups=9, states=60_000, every_plan=True
)
# A double has three more sets to play, and a good turn may look poor after any of them.
WIDE_DOUBLE = WIDE._replace(width=1024, finalists=128, pickups=7, every_plan=False)
# Without transfers there are few turns, and no local search.
MOVES_ONLY = WIDE_DOUBLE._replace(width=32, finalists=8, states=0)

# A turn is promising if a short local search brings it this close to the best.
_PROMISING = 0.04
_PROMISING_ONE_IN = 12
_CHARGEABLE = 0.1
# How many states a medium search meets in a turn that has many ways to be played.
_CROWDED, _VERY_CROWDED = 300, 800


def wide_effort(root: Array) -> Effort:
    return WIDE_DOUBLE if root[SETS] > 1 else WIDE


def bounded_effort(root: Array, evaluator: Evaluator, trial: Workspace) -> Effort:
    """A cheaper wide effort, cut down further if a `MEDIUM` search in `trial` finds many turns."""
    search(root.copy(), evaluator, trial)
    effort, states = wide_effort(root), np.count_nonzero(trial.seen)
    # The beam stays wide, since a narrower one misses the rare turn that is far the best.
    effort = effort._replace(finalists=min(effort.finalists, 256), patience=8, states=12_000)
    if states > _CROWDED:
        effort = effort._replace(finalists=effort.finalists // 2)
    if states > _VERY_CROWDED:
        effort = effort._replace(width=effort.width // 2)
    return effort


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
    # The best charges depend little on the rest of the turn, so a narrow search adds them once.
    top = argmax(results.priorities)
    floor = results.priorities[top] - _CHARGEABLE
    for row in range(len(results.priorities)):
        if row == top or (space.effort.thorough and results.priorities[row] > floor):
            results.priorities[row] = add_charges(
                results.states[row], results.priorities[row], evaluator, space
            )
    return False


@kernel
def best_turn(root: Array, evaluator: Evaluator, space: Workspace, turn: Array) -> None:
    search(root, evaluator, space)
    clone(space.results.states[argmax(space.results.priorities)], turn)
