"""The neural net: its weights, and an incrementally updated evaluation, as in NNUE.

A net reads the position just after a move and gives the mover's five chances.
"""

import math
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array, kernel

UNIT = 64
"""Features are integers, in which this much stands for one."""

# Each chance includes the larger wins or losses after it.
WIN, WIN_GAMMON, WIN_BACKGAMMON, LOSE_GAMMON, LOSE_BACKGAMMON = range(5)
CHANCES = 5

Layers = list[Array]
"""The weights and the biases of each layer in turn. All but the last layer are ReLU."""


class Net(NamedTuple):
    """Weights and working space for one thread.

    The first layer is integer, so updating it by the features that changed is exact: a position's
    value does not depend on what was evaluated before it.
    """

    w1: Array
    w2: Array
    b2: Array
    w3: Array
    b3: Array
    w4: Array
    b4: Array
    features: Array
    # The inputs from which `accumulator` was summed.
    previous: Array
    feature_quads: Array
    previous_quads: Array
    accumulator: Array
    hidden2: Array
    hidden3: Array
    logits: Array
    rows: Array
    chances: Array

    @classmethod
    def of(cls, layers: Layers) -> "Net":
        w1, b1, w2, b2, w3, b3, w4, b4 = (np.ascontiguousarray(a, np.float32) for a in layers)
        scale = min(32767 / float(np.abs(w1).max()), 16384)
        features, previous = np.zeros((2, len(w1)), np.int16)
        return cls(
            np.rint(w1 * scale).astype(np.int16),
            (w2 / (scale * UNIT)).astype(np.float32),
            b2,
            w3,
            b3,
            w4,
            b4,
            features=features,
            previous=previous,
            feature_quads=features.view(np.int64),
            previous_quads=previous.view(np.int64),
            accumulator=np.rint(b1 * scale * UNIT).astype(np.int32),
            hidden2=np.zeros(len(b2), np.float32),
            hidden3=np.zeros(len(b3), np.float32),
            logits=np.zeros(CHANCES, np.float32),
            rows=np.zeros(max(w1.shape) + 4, np.uint32),
            chances=np.zeros(CHANCES),
        )

    def __repr__(self) -> str:
        return f"<Net {'-'.join(map(str, (*self.w1.shape, *self.w3.shape)))}>"


@kernel
def _changed(net: Net) -> int:
    """Lists the features that differ from the last position's in `rows`, four at a glance."""
    count = 0
    for quad in range(len(net.feature_quads)):
        if net.feature_quads[quad] != net.previous_quads[quad]:
            for i in range(4 * quad, 4 * quad + 4):
                net.rows[np.uint32(count)] = i
                count += net.features[np.uint32(i)] != net.previous[np.uint32(i)]
    return count


@kernel
def _first_layer(
    w: Array, features: Array, previous: Array, accumulator: Array, rows: Array, count: int
) -> None:
    # Four rows at a time, so that the accumulator is loaded and stored a quarter as often.
    for n in range(0, count, 4):
        last = count - 1
        a, b, c, d = rows[n], rows[min(n + 1, last)], rows[min(n + 2, last)], rows[min(n + 3, last)]
        da = np.int16(features[a] - previous[a])
        previous[a] = features[a]
        db = np.int16(features[b] - previous[b])
        previous[b] = features[b]
        dc = np.int16(features[c] - previous[c])
        previous[c] = features[c]
        dd = np.int16(features[d] - previous[d])
        previous[d] = features[d]
        wa, wb, wc, wd = w[a], w[b], w[c], w[d]
        for j in range(len(accumulator)):
            accumulator[j] += np.int32(da * wa[j] + db * wb[j] + dc * wc[j] + dd * wd[j])


@kernel
def _relu_layer(inputs: Array, w: Array, bias: Array, outputs: Array, rows: Array) -> None:
    """Rectifies the inputs and multiplies them out. Most are negative, and cost nothing."""
    count = np.uint32(0)
    for i in range(len(inputs)):
        rows[count] = i
        count = np.uint32(count + (inputs[i] > 0))
    for j in range(len(outputs)):
        outputs[j] = bias[j]
    whole = count - count % 4
    for n in range(0, whole, 4):
        a, b, c, d = rows[n], rows[n + 1], rows[n + 2], rows[n + 3]
        xa, xb = np.float32(inputs[a]), np.float32(inputs[b])
        xc, xd = np.float32(inputs[c]), np.float32(inputs[d])
        wa, wb, wc, wd = w[a], w[b], w[c], w[d]
        for j in range(len(outputs)):
            outputs[j] += (xa * wa[j] + xb * wb[j]) + (xc * wc[j] + xd * wd[j])
    for n in range(whole, count):
        x, row = np.float32(inputs[rows[n]]), w[rows[n]]
        for j in range(len(outputs)):
            outputs[j] += x * row[j]


@kernel
def run(net: Net) -> None:
    """Sets `net.chances` from `net.features`."""
    _first_layer(net.w1, net.features, net.previous, net.accumulator, net.rows, _changed(net))
    _relu_layer(net.accumulator, net.w2, net.b2, net.hidden2, net.rows)
    _relu_layer(net.hidden2, net.w3, net.b3, net.hidden3, net.rows)
    _relu_layer(net.hidden3, net.w4, net.b4, net.logits, net.rows)
    for k in range(CHANCES):
        net.chances[k] = 1 / (1 + math.exp(-net.logits[k]))


@kernel
def reconcile(chances: Array, we_are_off: bool, they_are_off: bool) -> None:
    """Makes the chances agree with each other, and with who has borne a piece off."""
    chances[WIN_GAMMON] = 0 if they_are_off else min(chances[WIN_GAMMON], chances[WIN])
    chances[LOSE_GAMMON] = 0 if we_are_off else min(chances[LOSE_GAMMON], 1 - chances[WIN])
    chances[WIN_BACKGAMMON] = min(chances[WIN_BACKGAMMON], chances[WIN_GAMMON])
    chances[LOSE_BACKGAMMON] = min(chances[LOSE_BACKGAMMON], chances[LOSE_GAMMON])


@kernel
def settle(chances: Array, points: int) -> None:
    """Sets the chances of a certain result: 1 to 3 for a win, or as much below zero.

    A game without a score counts as an even one.
    """
    chances[WIN] = points > 0 if points else 0.5
    chances[WIN_GAMMON] = points > 1
    chances[WIN_BACKGAMMON] = points > 2
    chances[LOSE_GAMMON] = points < -1
    chances[LOSE_BACKGAMMON] = points < -2


@kernel
def cubeless_points(chances: Array) -> float:
    wins = 2 * chances[WIN] - 1 + chances[WIN_GAMMON] + chances[WIN_BACKGAMMON]
    return float(wins - chances[LOSE_GAMMON] - chances[LOSE_BACKGAMMON])


def uncertainty(chances: Array) -> float:
    """The standard deviation of the game's result, in points."""
    _, gammon, backgammon, lost_gammon, lost_backgammon = chances[:CHANCES].tolist()
    mean = cubeless_points(chances)
    square = 1 + 3 * (gammon + lost_gammon) + 5 * (backgammon + lost_backgammon)
    return math.sqrt(max(square - mean * mean, 0))
