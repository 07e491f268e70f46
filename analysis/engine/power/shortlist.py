"""The best few turns found so far, and the working space of a search."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import CubeInfo, movers_equity
from blotbook.analysis.engine.nets.forward import Net
from blotbook.analysis.engine.power.features import evaluate
from blotbook.analysis.engine.power.kinds import kind_of
from blotbook.analysis.engine.power.state import DICE, IDLE, SIZE, STEP_COUNT, clone
from blotbook.analysis.engine.power.steps import points_won

# Of two turns that are worth the same, the shorter is listed, and a win comes before all else.
_PER_STEP = 1e-7
_FOR_A_WIN = 100.0
# After this many turns without a move, the leader's search values another pass at next to nothing.
# After the second number so does the trailer's, so that every game ends.
_LEADERS_PATIENCE, _TRAILERS_PATIENCE = 2, 40


class Shortlist(NamedTuple):
    """At most one state for each key. An empty row has a priority of minus infinity."""

    states: Array
    priorities: Array
    keys: Array
    # The row with the lowest priority, which is the next to be replaced.
    worst: Array

    @classmethod
    def new(cls, size: int) -> "Shortlist":
        states = np.zeros((size, SIZE), np.int16)
        return cls(states, np.zeros(size), np.zeros(size, np.int64), np.zeros(1, np.int64))


@kernel
def clear(shortlist: Shortlist) -> None:
    shortlist.priorities[:] = -np.inf
    shortlist.keys[:] = 0
    shortlist.worst[0] = 0


@kernel
def offer(shortlist: Shortlist, state: Array, priority: float, key: int) -> None:
    priorities, row = shortlist.priorities, shortlist.worst[0]
    if priority <= priorities[row]:
        return
    for other in range(len(priorities)):
        if shortlist.keys[other] == key:
            row = other
    if priority > priorities[row]:
        clone(state, shortlist.states[row])
        priorities[row], shortlist.keys[row] = priority, key
        for other in range(len(priorities)):
            if priorities[other] < priorities[row]:
                row = other
        shortlist.worst[0] = row


class Evaluator(NamedTuple):
    """What it takes to give the mover's equity in a state."""

    net: Net
    cube_info: CubeInfo
    mover: int


@kernel
def equity_of(state: Array, evaluator: Evaluator) -> float:
    evaluate(state, evaluator.net)
    chances = evaluator.net.work.chances
    return movers_equity(chances, kind_of(state), evaluator.cube_info, evaluator.mover)


@kernel
def stalls(state: Array, equity: float) -> bool:
    return bool(state[IDLE] > (_LEADERS_PATIENCE if equity >= 0 else _TRAILERS_PATIENCE))


@kernel
def priority_of(state: Array, evaluator: Evaluator) -> float:
    """The equity by which turns are ordered, with a bonus for a win and a penalty for stalling."""
    priority = equity_of(state, evaluator)
    if stalls(state, priority):
        priority = priority / 1000 - _FOR_A_WIN * (state[IDLE] > _TRAILERS_PATIENCE)
    return float(priority + _FOR_A_WIN * (points_won(state) > 0) - _PER_STEP * state[STEP_COUNT])


class Effort(NamedTuple):
    # How many part-played turns go on to their next set.
    width: int
    # How many more go on because they still have a big hit, and only to hit.
    combinations: int
    # How many finished turns get a local search, and are then tried with charges.
    finalists: int
    # How many steps the local search of a promising turn goes on without a gain.
    patience: int
    # Every mix of transfers is tried, and not only the likely ones.
    thorough: bool
    # A turn with no more states than this is enumerated instead.
    states: int
    # Either thrown die may move first. Otherwise b goes first only if a cannot.
    either_first: bool = True
    # The same moves are kept apart if they are made in another order, or by the other die.
    every_plan: bool = False
    # A move with fewer mixes of pick-ups than this tries them all, and not only the likely ones.
    mixes: int = 0

    @property
    def table_size(self) -> int:
        """For the hashes of the states that the search has seen."""
        return 1 << (3 * max(800 * self.width, self.states)).bit_length()


class Workspace(NamedTuple):
    effort: Effort
    beam: Array
    next_beam: Shortlist
    combinations: Shortlist
    results: Shortlist
    neighbours: Shortlist
    seen: Array
    queue: Array
    # What the mover gains when each die loses a pip, and when it gains one.
    prices: Array
    spare: Array
    root: Array

    @classmethod
    def new(cls, effort: Effort) -> "Workspace":
        return cls(
            effort,
            np.zeros((effort.width + effort.combinations, SIZE), np.int16),
            Shortlist.new(effort.width),
            Shortlist.new(effort.combinations),
            Shortlist.new(effort.finalists),
            Shortlist.new(effort.patience),
            np.zeros(effort.table_size, np.int64),
            np.zeros((effort.states, SIZE), np.int16),
            np.zeros((2, DICE)),
            np.zeros((4, SIZE), np.int16),
            np.zeros(SIZE, np.int16),
        )
