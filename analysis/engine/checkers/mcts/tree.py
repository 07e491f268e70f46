"""The tree that the search of the choice variants grows.

A re-roll changes how good each play is, but not which plays the kept pairs have. So a node is a
sequence of plays, whatever was re-rolled on the way, and its plays are generated only once. Each
visit deals one re-roll, and evaluates the few plays that could be best after it.
"""

import math
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.endings.certain import certain_points
from blotbook.analysis.engine.checkers.evaluator import BoardNet, Evaluator, equity_by
from blotbook.analysis.engine.checkers.moves import MOST_PLAYS, generate_pair, is_new_pair
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    PLAYED,
    SIZE,
    TILES,
    restate,
)
from blotbook.analysis.engine.compiling import Array, Record, copy, kernel, new_record
from blotbook.analysis.engine.cube import VALUE_SIZE, CubeInfo
from blotbook.analysis.engine.nets.forward import CHANCES

UNEXPANDED = 0
"""The first node stands for every play that has not been searched, and has no corrections."""
CUBELESS = VALUE_SIZE
"""The row of a node's corrections that steers the search. The rows before it correct a value."""

_NODE = np.dtype(
    [
        # The root of its tree, and the side that plays next.
        ("root", np.int32),
        ("mover", np.int32),
        # By pair: its plays among the tree's, and the one that the net liked best last time.
        ("first", np.int32, TILES),
        ("count", np.int32, TILES),
        ("favourite", np.int32, TILES),
        ("visit_count", np.int32),
        ("last_visit", np.int32),
        # Where its low-discrepancy sequence of re-rolls starts, and where its children's do.
        ("phase", np.float64),
        ("next_phase", np.float64),
        # By the re-roll before its play: the visits, and what the search adds to the net's figure.
        ("times", np.int32, TILES),
        ("corrections", np.float32, (VALUE_SIZE + 1, TILES)),
    ]
)
_PLAY = np.dtype(
    [
        ("node", np.int32),
        ("picks", np.int32),
        # Its smallest loss so far against the best play of its pair, without corrections.
        ("least_loss", np.float32),
        ("is_evaluated", np.int32),
    ]
)
_VISIT = np.dtype(
    [
        ("previous", np.int32),
        # The evaluation that led here, and the re-roll before that.
        ("source", np.int32),
        ("earlier_pair", np.int32),
        # The re-roll, its luck, and the equity that the net and the luck head expect of it.
        ("pair", np.int32),
        ("luck", np.float32),
        ("expected", np.float32),
        # The weight of the UCB bonus for plays that have seldom been searched.
        ("exploration", np.float32),
        # Its evaluations.
        ("first", np.int32),
        ("end", np.int32),
    ]
)
_EVALUATION = np.dtype(
    [
        ("play", np.int32),
        ("is_exact", np.int32),
        # The mover's cubeless equity, and our chances.
        ("equity", np.float32),
        ("chances", np.float32, CHANCES),
    ]
)
_SIZES = np.dtype([(name, np.int64) for name in ("nodes", "plays", "visits", "evaluations")])

# The bonus for a play that has seldom been searched, and seldom after this re-roll.
_UNTRIED, _UNTRIED_AFTER_PAIR = 0.06, 0.03
# The margin is wider by this much for a play that only the pruning net has seen.
_PRUNING_ERROR = 0.1
# If a re-roll leaves each pair's favourite play below the equity before it, a safer play that has
# ranked low may now be best. So the margin also widens by this multiple of the shortfall.
_FAIL_LOW = 1.2


class SearchTree(NamedTuple):
    """It has a root for each play that is searched. Memory is only taken up as it is filled."""

    nodes: Array
    plays: Array
    # The state after each play, with the pairs of the visit that evaluated it last.
    states: Array
    visits: Array
    evaluations: Array
    used: Record
    # The state on turn at the present visit, and room for the move generator.
    state: Array
    work: Array

    @classmethod
    def new(cls) -> "SearchTree":
        plays, (state, work) = 1 << 19, np.zeros((2, SIZE), np.int8)
        return cls(
            np.zeros(1 << 13, _NODE),
            np.zeros(plays, _PLAY),
            np.zeros((plays, SIZE), np.int8),
            np.zeros(1 << 17, _VISIT),
            np.zeros(1 << 21, _EVALUATION),
            new_record(_SIZES),
            state,
            work,
        )

    def clear(self) -> None:
        for name in ("plays", "visits", "evaluations"):
            self.used[name] = 0
        self.used["nodes"] = UNEXPANDED + 1


@kernel
def has_room(tree: SearchTree) -> bool:
    """Whether two more visits with their nodes fit: one for the search, and one for a rollout."""
    used = tree.used
    return bool(
        used.nodes + 2 <= len(tree.nodes)
        and used.visits + 2 <= len(tree.visits)
        and used.plays + 2 * MOST_PLAYS <= len(tree.plays)
        and used.evaluations + 2 * MOST_PLAYS <= len(tree.evaluations)
    )


@kernel
def add_node(tree: SearchTree, mover: int) -> int:
    node = tree.nodes[tree.used.nodes]
    node.mover, node.visit_count, node.last_visit = mover, 0, -1
    node.phase = node.next_phase = 0.0
    node.count[:] = node.times[:] = node.corrections[CUBELESS, :] = 0
    tree.used.nodes += 1
    return int(tree.used.nodes - 1)


@kernel
def add_visit(tree: SearchTree, node: Record, pair: int) -> Record:
    visit = tree.visits[tree.used.visits]
    visit.previous, visit.pair, visit.exploration = node.last_visit, pair, 0.0
    node.last_visit = tree.used.visits
    node.visit_count += 1
    tree.used.visits += 1
    return visit


@kernel
def _ucb_term(tree: SearchTree, play: int, pair: int, exploration: float) -> float:
    """What to add to a play's equity for its upper confidence bound (UCB)."""
    node = tree.nodes[tree.plays[play].node]
    ucb_term = float(node.corrections[CUBELESS, pair])
    if exploration:
        ucb_term += exploration * _UNTRIED / math.sqrt(2 + tree.plays[play].picks)
        ucb_term += exploration * _UNTRIED_AFTER_PAIR / math.sqrt(1 + node.times[pair])
    return ucb_term


@kernel
def best_evaluation(tree: SearchTree, visit: Record, exploration: float) -> tuple[int, float]:
    """The index of a visit's best play, and its corrected equity with the bonus for exploring."""
    best, most = 0, -np.inf
    for index in range(visit.first, visit.end):
        evaluation = tree.evaluations[index]
        equity = float(evaluation.equity)
        if not evaluation.is_exact:
            equity += _ucb_term(tree, evaluation.play, visit.pair, exploration)
        if equity > most:
            best, most = index, equity
    return best, most


@kernel
def _generate(
    tree: SearchTree,
    node: Record,
    slot: int,
    net: BoardNet,
    evaluator: Evaluator,
    cube_info: CubeInfo,
) -> None:
    """Adds the plays of one held pair, with the loss that this net gives each."""
    first, pair, best = tree.used.plays, tree.state[HAND + slot], -np.inf
    count = generate_pair(tree.state, slot, tree.work, tree.states[first:], 0)
    node.first[pair], node.count[pair] = first, count
    tree.used.plays += count
    for index in range(first, first + count):
        play, equity = tree.plays[index], 0.0
        if count > 1:
            equity = equity_by(net, tree.states[index], evaluator, cube_info, node.mover)
        play.node, play.picks, play.least_loss, play.is_evaluated = UNEXPANDED, 0, -equity, False
        if equity > best:
            node.favourite[pair], best = index, equity
    for index in range(first, first + count):
        tree.plays[index].least_loss += best


@kernel
def _evaluate(
    tree: SearchTree, play: int, mover: int, evaluator: Evaluator, cube_info: CubeInfo
) -> float:
    after, evaluation = tree.states[play], tree.evaluations[tree.used.evaluations]
    restate(after, tree.state)
    evaluation.play, evaluation.is_exact = play, certain_points(after) != 0
    evaluation.equity = equity_by(evaluator.full, after, evaluator, cube_info, mover)
    copy(evaluator.chances, evaluation.chances)
    tree.used.evaluations += 1
    return float(evaluation.equity)


@kernel
def _note_loss(tree: SearchTree, index: int, best: float) -> None:
    evaluation = tree.evaluations[index]
    play, loss = tree.plays[evaluation.play], best - evaluation.equity
    play.least_loss = min(play.least_loss, loss) if play.is_evaluated else loss
    play.is_evaluated = True


@kernel
def evaluate_plays(
    tree: SearchTree,
    node: Record,
    visit: Record,
    usual: float,
    margin: float,
    net: BoardNet,
    evaluator: Evaluator,
    cube_info: CubeInfo,
) -> None:
    """Evaluates each pair's favourite in the tree's `state`, and then the plays that could win.

    `usual` is the mover's static equity before the re-roll, and `net` ranks a pair's
    plays when they are first generated.
    """
    visit.first, best, bound = tree.used.evaluations, -np.inf, -np.inf
    for slot in range(HAND_SIZE):
        if is_new_pair(tree.state, slot):
            pair = tree.state[HAND + slot]
            if not node.count[pair]:
                _generate(tree, node, slot, net, evaluator, cube_info)
            equity = _evaluate(tree, node.favourite[pair], node.mover, evaluator, cube_info)
            ucb_term = _ucb_term(tree, node.favourite[pair], visit.pair, visit.exploration)
            best, bound = max(best, equity), max(bound, equity + ucb_term)
    margin += _FAIL_LOW * max(usual - best, 0)

    for index in range(visit.first, tree.used.evaluations):
        favourite, rivals = tree.evaluations[index], tree.used.evaluations
        pair, best = tree.states[favourite.play, PLAYED], favourite.equity
        for play in range(node.first[pair], node.first[pair] + node.count[pair]):
            ucb_term = _ucb_term(tree, play, visit.pair, visit.exploration)
            upper_bound = favourite.equity - tree.plays[play].least_loss + ucb_term + margin
            if not tree.plays[play].is_evaluated:
                upper_bound += _PRUNING_ERROR
            if upper_bound >= bound and play != favourite.play:
                equity = _evaluate(tree, play, node.mover, evaluator, cube_info)
                bound = max(bound, equity + ucb_term)
                if equity > best:
                    node.favourite[pair], best = play, equity
        _note_loss(tree, index, best)
        for rival in range(rivals, tree.used.evaluations):
            _note_loss(tree, rival, best)
    visit.end = tree.used.evaluations
