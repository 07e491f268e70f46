"""One game of a rollout in the choice variants.

It follows the search's tree for as long as that reaches, and then plays at 0-ply. The tree's
values and the luck head take the place of a search of every re-roll.
"""

from blotbook.analysis.engine.checkers.kinds import kind_of
from blotbook.analysis.engine.checkers.mcts.luck_head import luck_in_value, reroll_luck
from blotbook.analysis.engine.checkers.mcts.search import Searcher, best_value
from blotbook.analysis.engine.checkers.mcts.tree import add_node, add_visit, evaluate_plays
from blotbook.analysis.engine.checkers.state import deal, draw
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import US, CubeInfo, cubeless_equity, fill_equities
from blotbook.analysis.engine.trials import Trial

_MARGIN = 0.05


@kernel
def play_on(
    start: Array, root: int, chances: Array, trial: Trial, searcher: Searcher, cube_info: CubeInfo
) -> int:
    """From the state that the tree was searched for, with our chances there. Returns the turns."""
    tree, evaluator, luck_head, scratch = searcher
    after, static, used = scratch.after, scratch.expected, tree.used
    searched, mover = root, tree.nodes[root].mover
    copy(start, after)
    static[:] = 0
    copy(chances, static)
    for turn in range(len(trial.dice)):
        pair, kind = draw(after, trial.dice[turn]), kind_of(after)
        luck = reroll_luck(after, pair, luck_head, evaluator.tables) * (-1 if mover == US else 1)
        fill_equities(static, kind, cube_info)
        luck_in_value(static, luck, kind, cube_info, trial.lucks[turn])

        sizes = used.nodes, used.plays, used.visits, used.evaluations
        node = tree.nodes[add_node(tree, mover)]
        if searched:
            # The turn works on a copy, so that the tree does not grow.
            copy(tree.nodes[searched].first, node.first)
            copy(tree.nodes[searched].count, node.count)
            copy(tree.nodes[searched].favourite, node.favourite)
        visit = add_visit(tree, node, pair)
        deal(after, pair, tree.state)
        usual = cubeless_equity(static, cube_info) * (1 if mover == US else -1)
        evaluate_plays(tree, node, visit, usual, _MARGIN, evaluator.pruning, evaluator, cube_info)
        best = best_value(tree, visit, cube_info, trial.reached[turn])
        copy(trial.reached[turn], trial.estimates[turn])
        copy(tree.states[best.play], after)
        copy(best.chances, static)
        searched, mover = tree.plays[best.play].node, 1 - mover
        used.nodes, used.plays, used.visits, used.evaluations = sizes
        if best.is_exact:
            return turn + 1
    return len(trial.dice)
