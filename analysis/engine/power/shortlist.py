"""The best few turns found so far, and the working space of a search."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import Stakes, merit
from blotbook.analysis.engine.nets.forward import Net
from blotbook.analysis.engine.power.features import evaluate
from blotbook.analysis.engine.power.state import DICE, IDLE, SIZE, STEP_COUNT, clone
from blotbook.analysis.engine.power.steps import points_won

# Of two turns that are worth the same, the shorter is listed, and a win comes before all else.
_PER_STEP = 1e-7
_FOR_A_WIN = 100.0
# Passing for ever wins nothing. So after this many turns without a move, one more is worth next to
# nothing to the player who is ahead. In the end the other gives in too, or no game need finish.
_LEADERS_PATIENCE, _TRAILERS_PATIENCE = 2, 40
# One cube efficiency serves every position.
ANY_KIND = 0.0


class Shortlist(NamedTuple):
    """At most one state for each key. An empty row has a score of minus infinity."""

    states: Array
    scores: Array
    keys: Array
    # The row that would go first.
    worst: Array

    @classmethod
    def new(cls, size: int) -> "Shortlist":
        states = np.zeros((size, SIZE), np.int16)
        return cls(states, np.zeros(size), np.zeros(size, np.int64), np.zeros(1, np.int64))


@kernel
def clear(shortlist: Shortlist) -> None:
    shortlist.scores[:] = -np.inf
    shortlist.keys[:] = 0
    shortlist.worst[0] = 0


@kernel
def offer(shortlist: Shortlist, state: Array, score: float, key: int) -> None:
    scores, row = shortlist.scores, shortlist.worst[0]
    if score <= scores[row]:
        return
    for other in range(len(scores)):
        if shortlist.keys[other] == key:
            row = other
    if score > scores[row]:
        clone(state, shortlist.states[row])
        scores[row], shortlist.keys[row] = score, key
        for other in range(len(scores)):
            if scores[other] < scores[row]:
                row = other
        shortlist.worst[0] = row


@kernel
def best_row(shortlist: Shortlist) -> int:
    best = 0
    for row in range(len(shortlist.scores)):
        if shortlist.scores[row] > shortlist.scores[best]:
            best = row
    return best


class Judge(NamedTuple):
    """What it takes to say how much the mover likes a state."""

    net: Net
    stakes: Stakes
    mover: int


@kernel
def worth(state: Array, judge: Judge) -> float:
    evaluate(state, judge.net)
    return merit(judge.net.chances, ANY_KIND, judge.stakes, judge.mover)


@kernel
def stalls(state: Array, equity: float) -> bool:
    return bool(state[IDLE] > (_LEADERS_PATIENCE if equity >= 0 else _TRAILERS_PATIENCE))


@kernel
def score_turn(state: Array, judge: Judge) -> float:
    score = worth(state, judge)
    if stalls(state, score):
        score = score / 1000 - _FOR_A_WIN * (state[IDLE] > _TRAILERS_PATIENCE)
    return float(score + _FOR_A_WIN * (points_won(state) > 0) - _PER_STEP * state[STEP_COUNT])


class Effort(NamedTuple):
    # How many part-played turns go on to their next set.
    width: int
    # How many finished turns have their pips moved about, and are then tried with charges.
    polished: int
    # How long the polishing of the most promising turns goes on without a gain.
    patience: int
    # Every mix of transfers and of pick-ups is tried, or else every choice among this many.
    thorough: bool
    pickups: int
    # A turn with no more states than this is enumerated instead.
    states: int
    # Either thrown die may move first. Otherwise b goes first only if a cannot.
    either_first: bool = True
    # The same moves are kept apart if they are made in another order, or by the other die.
    every_plan: bool = False


class Workspace(NamedTuple):
    effort: Effort
    beam: Array
    next_beam: Shortlist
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
            np.zeros((effort.width, SIZE), np.int16),
            Shortlist.new(effort.width),
            Shortlist.new(effort.polished),
            Shortlist.new(effort.patience),
            np.zeros(1 << (3 * max(800 * effort.width, effort.states)).bit_length(), np.int64),
            np.zeros((effort.states, SIZE), np.int16),
            np.zeros((2, DICE)),
            np.zeros((4, SIZE), np.int16),
            np.zeros(SIZE, np.int16),
        )
