"""The search of the choice variants: a Monte Carlo tree search over the re-rolls.

1. The opponent's replies are evaluated after every re-roll. That alone is a 1-ply search.
2. Each sample deals further re-rolls, and follows the most promising plays one step beyond the
   tree. Plays that turn out well are followed more often, and so further.
3. Each node on the way learns its correction: by how much the best play after it has beaten the
   net's figure for it, once the luck of the re-roll is taken off.
4. At the end the same is done for whole values, so that either player may double at every turn.

No play is chosen with knowledge of a later re-roll, as it would be if each sample were searched
as a game of perfect information.
"""

import math
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import BoardNet, Evaluator, equity_by
from blotbook.analysis.engine.checkers.kinds import kind_of
from blotbook.analysis.engine.checkers.mcts.luck_head import add_luck, luck_in_value, reroll_luck
from blotbook.analysis.engine.checkers.mcts.tree import (
    CUBELESS,
    UNEXPANDED,
    SearchTree,
    add_node,
    add_visit,
    best_evaluation,
    evaluate_plays,
    has_room,
)
from blotbook.analysis.engine.checkers.state import (
    HOP_COUNT,
    HOPS,
    SIZE,
    TILES,
    chance_weight,
    deal,
    draw,
    restate,
)
from blotbook.analysis.engine.compiling import Array, Record, copy, kernel, new_record
from blotbook.analysis.engine.cube import (
    US,
    VALUE_SIZE,
    CubeInfo,
    cubeless_equity,
    fill_equities,
    offer_cube,
)
from blotbook.analysis.engine.nets.file import Nets

# Re-rolls follow low-discrepancy sequences: irrational steps spread any number of them evenly.
_NEXT_VISIT, _NEXT_PAIR, _NEXT_PLAY = (5**0.5 - 1) / 2, 2**0.5 - 1, 3**0.5 - 1
# A new node costs as much as several visits, so a play beyond the replies must first be picked
# this often.
_PICKS_TO_EXPAND = 3
# A play is evaluated if it may come this close to the best. The second is added each time that
# the node's visits double.
_MARGIN, _WIDENING = 0.03, 0.01
# If the net's favourite replies are refuted, the best may be one that the margin left out. So that
# widens by this multiple of their fall.
_FAIL_LOW = 2.0
# Shrinkage towards zero: a mean error is taken as if this many more visits had found none. The
# first is for a node's mean over all re-rolls, and the second for each re-roll's deviation from it.
_PRIOR_VISITS, _PRIOR_VISITS_OF_PAIR = 1.5, 1.0

_SCRATCH = np.dtype(
    [
        ("after", np.int8, SIZE),
        ("path", np.int64, 16),
        ("found", np.float64, VALUE_SIZE),
        ("expected", np.float64, VALUE_SIZE),
        ("luck", np.float64, VALUE_SIZE),
    ]
)
ROOT = np.dtype(
    [("node", np.int64), ("replier", np.int64), ("samples", np.int64), ("visits", np.int64, TILES)]
)
"""The tree of one play: its first node, how far it has grown, and that node's visit by re-roll."""


class Searcher(NamedTuple):
    tree: SearchTree
    evaluator: Evaluator
    luck_head: BoardNet
    scratch: Record

    @classmethod
    def new(cls, evaluator: Evaluator, nets: Nets) -> "Searcher":
        return cls(SearchTree.new(), evaluator, BoardNet.of(nets.luck), new_record(_SCRATCH))


@kernel
def _exploration(visits: int) -> float:
    return math.sqrt(math.log(2 + visits))


@kernel
def _fall(tree: SearchTree, visit: Record) -> float:
    """How far the search's best equity lies below the net's best equity."""
    unsearched = -np.inf
    for index in range(visit.first, visit.end):
        unsearched = max(unsearched, tree.evaluations[index].equity)
    return float(max(unsearched - best_evaluation(tree, visit, 0.0)[1], 0.0))


@kernel
def _evaluate_replies(
    after: Array,
    root: Record,
    visits: Array,
    margin: float,
    searcher: Searcher,
    cube_info: CubeInfo,
) -> None:
    """The full net ranks the replies, since a play whose refutation is pruned would look best."""
    tree, evaluator = searcher.tree, searcher.evaluator
    usual = -equity_by(evaluator.full, after, evaluator, cube_info, 1 - root.mover)
    is_grown = root.visit_count > 0
    for pair in range(TILES):
        if chance_weight(after, pair) and has_room(tree):
            wider = margin + (_FAIL_LOW * _fall(tree, tree.visits[visits[pair]]) if is_grown else 0)
            visits[pair] = tree.used.visits
            visit = add_visit(tree, root, pair)
            deal(after, pair, tree.state)
            evaluate_plays(tree, root, visit, usual, wider, evaluator.full, evaluator, cube_info)


@kernel
def _expand(tree: SearchTree, parent: Record, play: int) -> None:
    """Sibling nodes get the same re-rolls (common random numbers), so luck cancels between them."""
    tree.plays[play].node = add_node(tree, 1 - parent.mover)
    node, after = tree.nodes[tree.plays[play].node], tree.states[play]
    node.root, node.phase, node.next_phase = parent.root, parent.next_phase, parent.next_phase
    for index in range(2 * after[HOP_COUNT]):
        node.next_phase += _NEXT_PLAY * after[HOPS + index] * (index + 1)


@kernel
def _visit(
    node: Record, source: int, earlier_pair: int, searcher: Searcher, cube_info: CubeInfo
) -> Record:
    """Deals the node's next re-roll to `scratch.after`, and evaluates the plays that follow."""
    tree, evaluator, luck_head, scratch = searcher
    phase = node.phase + _NEXT_VISIT * node.times[earlier_pair] + _NEXT_PAIR * earlier_pair
    margin = _MARGIN + _WIDENING * math.log2(1 + node.visit_count)
    visit = add_visit(tree, node, draw(scratch.after, phase % 1))
    visit.source, visit.earlier_pair = source, earlier_pair
    visit.exploration = _exploration(node.visit_count - 1)
    node.times[earlier_pair] += 1

    sign = 1 if node.mover == US else -1
    visit.luck = -sign * reroll_luck(scratch.after, visit.pair, luck_head, evaluator.tables)
    copy(tree.evaluations[source].chances, scratch.expected)
    add_luck(scratch.expected, visit.luck)
    visit.expected = sign * cubeless_equity(scratch.expected, cube_info)

    deal(scratch.after, visit.pair, tree.state)
    usual = -tree.evaluations[source].equity
    evaluate_plays(tree, node, visit, usual, margin, evaluator.pruning, evaluator, cube_info)
    return visit


@kernel
def _shrink(node: Record, row: int) -> None:
    """Turns summed errors into corrections: the shrunk mean, plus each re-roll's deviation."""
    sums, common = node.corrections[row], 0.0
    for pair in range(TILES):
        common += sums[pair] / (node.visit_count + _PRIOR_VISITS)
    for pair in range(TILES):
        times = node.times[pair]
        sums[pair] = common + (sums[pair] - times * common) / (times + _PRIOR_VISITS_OF_PAIR)


@kernel
def _back_up(tree: SearchTree, node: Record) -> None:
    """Every visit is judged afresh, since its best play may have changed."""
    node.corrections[CUBELESS, :] = 0
    index = node.last_visit
    while index >= 0:
        visit = tree.visits[index]
        error = visit.expected - best_evaluation(tree, visit, 0.0)[1]
        node.corrections[CUBELESS, visit.earlier_pair] += error
        index = visit.previous
    _shrink(node, CUBELESS)


@kernel
def _sample(
    after: Array, root: Record, number: int, searcher: Searcher, cube_info: CubeInfo
) -> None:
    tree, scratch = searcher.tree, searcher.scratch
    pair = draw(after, (0.5 + number * _NEXT_VISIT) % 1)
    node, visit, length = tree.nodes[root.node], tree.visits[root.visits[pair]], 0
    visit.exploration = _exploration(number)
    deal(after, pair, tree.state)
    while length < len(scratch.path) and has_room(tree):
        source = best_evaluation(tree, visit, visit.exploration)[0]
        evaluation = tree.evaluations[source]
        play = tree.plays[evaluation.play]
        play.picks += 1
        if evaluation.is_exact or (length and play.picks < _PICKS_TO_EXPAND):
            break
        copy(tree.states[evaluation.play], scratch.after)
        restate(scratch.after, tree.state)
        if not play.node:
            _expand(tree, node, evaluation.play)
        node, scratch.path[length] = tree.nodes[play.node], play.node
        visit = _visit(node, source, visit.pair, searcher, cube_info)
        length += 1
        if node.visit_count == 1:
            break
    for step in range(length - 1, -1, -1):
        node = tree.nodes[scratch.path[step]]
        # One more visit changes little once there are many.
        if node.visit_count % max(node.visit_count // 8, 1) == 0:
            _back_up(tree, node)


@kernel
def _static_value(tree: SearchTree, evaluation: Record, cube_info: CubeInfo, value: Array) -> None:
    value[:] = 0
    copy(evaluation.chances, value)
    fill_equities(value, kind_of(tree.states[evaluation.play]), cube_info)


@kernel
def best_value(tree: SearchTree, visit: Record, cube_info: CubeInfo, value: Array) -> Record:
    """Sets the corrected value of a visit's best play, and returns its evaluation."""
    evaluation = tree.evaluations[best_evaluation(tree, visit, 0.0)[0]]
    _static_value(tree, evaluation, cube_info, value)
    if not evaluation.is_exact:
        node = tree.nodes[tree.plays[evaluation.play].node]
        for k in range(VALUE_SIZE):
            value[k] += node.corrections[k, visit.pair]
    return evaluation


@kernel
def _back_up_values(tree: SearchTree, node: Record, scratch: Record, cube_info: CubeInfo) -> None:
    _back_up(tree, node)
    node.corrections[:VALUE_SIZE] = 0
    index = node.last_visit
    while index >= 0:
        visit = tree.visits[index]
        source = tree.evaluations[visit.source]
        best_value(tree, visit, cube_info, scratch.found)
        offer_cube(scratch.found, cube_info, node.mover)
        _static_value(tree, source, cube_info, scratch.expected)
        kind = kind_of(tree.states[source.play])
        luck_in_value(scratch.expected, visit.luck, kind, cube_info, scratch.luck)
        for k in range(VALUE_SIZE):
            error = scratch.found[k] - scratch.luck[k] - scratch.expected[k]
            node.corrections[k, visit.earlier_pair] += error
        index = visit.previous
    for row in range(VALUE_SIZE):
        _shrink(node, row)


@kernel
def grow(
    after: Array,
    root: Record,
    samples: int,
    margin: float,
    searcher: Searcher,
    cube_info: CubeInfo,
    weights: Array,
    values: Array,
) -> None:
    """Takes a tree to this many samples. Sets each re-roll's weight, and its best reply's value."""
    tree, scratch = searcher.tree, searcher.scratch
    if root.node == UNEXPANDED:
        root.node = add_node(tree, root.replier)
        tree.nodes[root.node].root = root.node
    _evaluate_replies(after, tree.nodes[root.node], root.visits, margin, searcher, cube_info)
    for number in range(root.samples, samples):
        _sample(after, root, number, searcher, cube_info)
    root.samples = samples
    # A node comes after its parent.
    for index in range(tree.used.nodes - 1, root.node, -1):
        if tree.nodes[index].root == root.node:
            _back_up_values(tree, tree.nodes[index], scratch, cube_info)
    for pair in range(TILES):
        weights[pair] = chance_weight(after, pair)
        if weights[pair]:
            best_value(tree, tree.visits[root.visits[pair]], cube_info, values[pair])
