"""A small net that says what each re-roll is worth, so that its luck can be taken off a result.

Luck is measured in log-odds, so it comes to less in a game that is nearly decided. Its mean is
subtracted, so taking it off adds no bias, however wrong the head may be.
"""

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import Evaluator
from blotbook.analysis.engine.checkers.features import encode
from blotbook.analysis.engine.checkers.state import TILES, chance_weight
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.nets.forward import POINTS, forward


def swings(chances: Array) -> Array:
    """How far a unit of the player's luck moves each of these chances."""
    return np.sign(POINTS) * chances * (1 - chances)  # type: ignore[no-any-return]


@kernel
def reroll_luck(after: Array, pair: int, evaluator: Evaluator) -> float:
    """What this re-roll is worth to the mover, above the average one."""
    net = evaluator.luck.net
    encode(after, evaluator.tables, evaluator.luck.board, net.work.inputs)
    scale, mean, total = forward(net), 0.0, 0
    for other in range(TILES):
        weight = chance_weight(after, other)
        mean += weight * net.work.sums[other]
        total += weight
    return float(scale * (net.work.sums[pair] - mean / total))
