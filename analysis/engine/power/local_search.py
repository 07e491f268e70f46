"""The second stage of the search: a local search for better partners for a turn's pips."""

import numpy as np

from blotbook.analysis.engine.compiling import Array, argmax, kernel
from blotbook.analysis.engine.power.shortlist import (
    Evaluator,
    Workspace,
    clear,
    offer,
    priority_of,
)
from blotbook.analysis.engine.power.state import (
    DICE,
    FACE,
    PLACE,
    SHIFT,
    STEP_COUNT,
    STEPS,
    THROWN_A,
    clone,
    is_new,
    plan_key,
    position_key,
)
from blotbook.analysis.engine.power.steps import (
    may_end,
    take,
)


@kernel
def _replayed(
    root: Array, turn: Array, first: int, last: int, partner: int, before: int, trial: Array
) -> bool:
    """Replays a turn with its shifts `first` to `last` made with another die in play.

    They are made just before step `before`.
    """
    clone(root, trial)
    count = turn[STEP_COUNT]
    for step in range(root[STEP_COUNT], count):
        if step == before:
            for changed in range(first, last + 1):
                at = STEPS + 4 * changed
                giver, taker = int(turn[at + 1]), int(turn[at + 2])
                giver, taker = (partner, taker) if giver < THROWN_A else (giver, partner)
                if not take(trial, SHIFT, giver, taker, 0):
                    return False
        at = STEPS + 4 * step
        kind, a, b, c = int(turn[at]), int(turn[at + 1]), int(turn[at + 2]), int(turn[at + 3])
        if not (first <= step <= last or take(trial, kind, a, b, c)):
            return False
    return may_end(trial)


@kernel
def _trader(turn: Array, step: int) -> int:
    """The thrown die that a step trades with a die in play, or 0 if it is no such step."""
    at = STEPS + 4 * step
    if step >= turn[STEP_COUNT] or turn[at] != SHIFT or min(turn[at + 1], turn[at + 2]) >= THROWN_A:
        return 0
    return int(max(turn[at + 1], turn[at + 2]))


@kernel
def _is_duplicate(root: Array, turn: Array, die: int) -> bool:
    """Whether an earlier die begins and ends the turn just as this one does."""
    for other in range(die):
        alike = True
        for field in (PLACE, FACE):
            alike &= root[field + other] == root[field + die]
            alike &= turn[field + other] == turn[field + die]
        if alike:
            return True
    return False


@kernel
def _offer_partners(
    root: Array, turn: Array, salt: int, evaluator: Evaluator, space: Workspace
) -> None:
    """Offers `space.neighbours` the turn with each shift, or run of shifts, given a new partner."""
    trial, start = space.spare[0], int(root[STEP_COUNT])
    for first in range(start, turn[STEP_COUNT]):
        for last in range(first, turn[STEP_COUNT] if space.effort.thorough else first + 1):
            if not _trader(turn, first) or _trader(turn, last) != _trader(turn, first):
                break
            for partner in range(DICE):
                if _is_duplicate(root, turn, partner):
                    continue
                # Trading at the start of the turn reaches a die before it is borne off.
                legal = _replayed(root, turn, first, last, partner, first, trial) or (
                    first > start and _replayed(root, turn, first, last, partner, start, trial)
                )
                if legal and is_new(space.seen, position_key(trial) + salt):
                    priority = priority_of(trial, evaluator)
                    offer(space.neighbours, trial, priority, position_key(trial))


@kernel
def improve_transfers(
    root: Array, turn: Array, priority: float, patience: int, evaluator: Evaluator, space: Workspace
) -> float:
    """Finds the turn better partners, and returns its new priority.

    It always goes on from the best turn not yet tried, even a worse one, and stops after `patience`
    tries in a row have gained nothing. A gain often needs several pips to move at once.
    """
    neighbours, current, salt = space.neighbours, space.spare[1], plan_key(turn) + patience
    clear(neighbours)
    clone(turn, current)
    is_new(space.seen, position_key(turn) + salt)
    fruitless = 0
    while fruitless < patience:
        _offer_partners(root, current, salt, evaluator, space)
        row = argmax(neighbours.priorities)
        if neighbours.priorities[row] == -np.inf:
            break
        clone(neighbours.states[row], current)
        fruitless += 1
        if neighbours.priorities[row] > priority:
            clone(current, turn)
            priority, fruitless = neighbours.priorities[row], 0
        neighbours.priorities[row], neighbours.worst[0] = -np.inf, row
    return priority
