"""The whole search for a power-transfer turn."""

import numpy as np

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.power.beam import search_moves
from blotbook.analysis.engine.power.exhaustive import enumerate_turn
from blotbook.analysis.engine.power.polish import add_charges, move_pips
from blotbook.analysis.engine.power.shortlist import (
    Effort,
    Judge,
    Shortlist,
    Workspace,
    best_row,
    clear,
    offer,
    score_turn,
)
from blotbook.analysis.engine.power.state import SETS, moves_key
from blotbook.analysis.engine.power.steps import lift_all, may_end

NARROW = Effort(width=3, polished=2, patience=1, thorough=False, pickups=2, states=0)
# For training, where more turns teach more than better ones do.
HASTY = NARROW._replace(width=2, polished=1, pickups=1, either_first=False)
MEDIUM = Effort(width=8, polished=4, patience=1, thorough=False, pickups=3, states=0)
WIDE = Effort(
    width=512, polished=1024, patience=16, thorough=True, pickups=9, states=60_000, every_plan=True
)
# A double has three more sets to play, and a good turn may look poor after any of them.
WIDE_DOUBLE = WIDE._replace(width=1024, polished=128, pickups=7, every_plan=False)
# Without transfers there are few turns, and nothing to polish.
MOVES_ONLY = WIDE_DOUBLE._replace(width=32, polished=8, states=0)

# A turn is promising if a first polish brings it this close to the best.
_PROMISING = 0.04
_PROMISING_ONE_IN = 12
_CHARGEABLE = 0.1


def wide_effort(root: Array) -> Effort:
    return WIDE_DOUBLE if root[SETS] > 1 else WIDE


@kernel
def _promising(results: Shortlist) -> float:
    """The score to beat for a long polish. Only a share may, or a flat position takes too long."""
    floor = results.scores[best_row(results)] - _PROMISING
    for score in results.scores:
        better = 0
        for other in results.scores:
            better += other > score
        if better >= len(results.scores) // _PROMISING_ONE_IN:
            floor = max(floor, score)
    return float(floor)


@kernel
def _polish(root: Array, floor: float, patience: int, judge: Judge, space: Workspace) -> None:
    results = space.results
    for row in range(len(results.scores)):
        score = results.scores[row]
        if score > floor:
            results.scores[row] = move_pips(
                root, results.states[row], score, patience, judge, space
            )


@kernel
def search(root: Array, judge: Judge, space: Workspace) -> bool:
    """Leaves the best turns in `space.results`. Returns whether every turn was looked at."""
    results = space.results
    clear(results)
    lift_all(root)
    count = enumerate_turn(root, space.queue, space.seen, space.spare[0])
    for row in range(count):
        state = space.queue[row]
        if may_end(state):
            offer(results, state, score_turn(state, judge), moves_key(state))
    if count:
        return True
    search_moves(root, judge, space)
    _polish(root, -np.inf, 1, judge, space)
    if space.effort.patience > 1:
        _polish(root, _promising(results), space.effort.patience, judge, space)
    # The best charges depend little on the rest of the turn, so a narrow search adds them once.
    top = best_row(results)
    floor = results.scores[top] - _CHARGEABLE
    for row in range(len(results.scores)):
        if row == top or (space.effort.thorough and results.scores[row] > floor):
            results.scores[row] = add_charges(
                results.states[row], results.scores[row], judge, space
            )
    return False
