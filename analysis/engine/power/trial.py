"""One game of a power-transfer rollout.

The luck of a throw is not taken off. That takes a search of all 21, and 21 times as many trials
leave less noise.
"""

from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import CubeInfo, fill_equities
from blotbook.analysis.engine.nets.forward import Net
from blotbook.analysis.engine.power.features import is_deadlock
from blotbook.analysis.engine.power.kinds import kind_of
from blotbook.analysis.engine.power.search import best_turn
from blotbook.analysis.engine.power.shortlist import Evaluator, Workspace, equity_of
from blotbook.analysis.engine.power.state import clone, dice_of, throw
from blotbook.analysis.engine.power.steps import points_won
from blotbook.analysis.engine.trials import Trial


@kernel
def set_value(after: Array, evaluator: Evaluator, value: Array) -> None:
    """At 0-ply. A deadlock is worth nothing, whatever the cube."""
    value[:] = 0
    equity_of(after, evaluator)
    copy(evaluator.net.work.chances, value)
    if not is_deadlock(after):
        fill_equities(value, kind_of(after), evaluator.cube_info)


@kernel
def play_on(
    start: Array,
    mover: int,
    net: Net,
    cube_info: CubeInfo,
    space: Workspace,
    after: Array,
    trial: Trial,
) -> int:
    """From the state after this mover's turn. Returns the number of turns."""
    clone(start, after)
    set_value(after, Evaluator(net, cube_info, mover), trial.estimates[0])
    for turn in range(len(trial.dice)):
        if turn:
            copy(trial.reached[turn - 1], trial.estimates[turn])
        evaluator = Evaluator(net, cube_info, (mover + turn + 1) % 2)
        a, b = dice_of(after, trial.dice[turn])
        throw(after, a, b, 1, space.root)
        best_turn(space.root, evaluator, space, after)
        set_value(after, evaluator, trial.reached[turn])
        if points_won(after) or is_deadlock(after):
            return turn + 1
    return len(trial.dice)
