"""A small net that says what each re-roll is worth, so that its luck can be taken off a result.

Luck is measured in log-odds, so it comes to less in a game that is nearly decided. Its mean is
subtracted, so taking it off adds no bias, however wrong the head may be.
"""

import numpy as np

from blotbook.analysis.engine.checkers.endings.bearoffs import Bearoffs
from blotbook.analysis.engine.checkers.evaluator import BoardNet
from blotbook.analysis.engine.checkers.inputs.features import encode
from blotbook.analysis.engine.checkers.state import TILES, chance_weight
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import CubeInfo, fill_equities
from blotbook.analysis.engine.nets.forward import CHANCES, POINTS, forward

_SMALL_LUCK = 0.1


def swings(chances: Array, points: Array = POINTS) -> Array:
    """How far a unit of the player's luck moves each of these chances."""
    return np.sign(points) * chances * (1 - chances)  # type: ignore[no-any-return]


_swing = kernel(swings)


@kernel
def reroll_luck(after: Array, pair: int, head: BoardNet, tables: Bearoffs) -> float:
    """What this re-roll is worth to the mover, above the average one."""
    net = head.net
    encode(after, tables, head.board, net.work.inputs)
    scale, mean, total = forward(net), 0.0, 0
    for other in range(TILES):
        weight = chance_weight(after, other)
        mean += weight * net.work.sums[other]
        total += weight
    return float(scale * (net.work.sums[pair] - mean / total))


@kernel
def add_luck(chances: Array, luck: float) -> None:
    for k in range(CHANCES):
        chances[k] += luck * _swing(chances[k], POINTS[k])


@kernel
def luck_in_value(value: Array, luck: float, kind: float, cube_info: CubeInfo, out: Array) -> None:
    """What our luck adds to a static value. It is linear in the luck, to keep its mean at zero."""
    copy(value, out)
    add_luck(out, _SMALL_LUCK)
    fill_equities(out, kind, cube_info)
    for k in range(len(out)):
        out[k] = (out[k] - value[k]) * luck / _SMALL_LUCK
