"""The forward pass of a net, whose first layer is updated incrementally as in NNUE.

A net reads the position just after a play, and gives the mover's five chances.
"""

import math
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array, Record, kernel, lowest_bit, new_record
from blotbook.analysis.engine.nets.layout import MOST_LAYERS, MOST_UNITS
from blotbook.analysis.engine.nets.vectors import FLAGS, ROW_STEP, add_rows, differing, positive

UNIT = 64
"""Inputs are integers, in which this much stands for one."""

# Each chance includes the larger wins or losses after it.
WIN, WIN_GAMMON, WIN_BACKGAMMON, LOSE_GAMMON, LOSE_BACKGAMMON = range(5)
CHANCES = 5
POINTS = np.array([2.0, 1, 1, -1, -1])
"""What each chance adds to the cubeless equity."""

Layers = list[Array]
"""The weights and the biases of each layer in turn. All but the last layer are ReLU."""

MOST_INPUTS = 640
CACHED = 1 << 12
"""How many positions a net remembers, unless it is given another number."""

_WORK = np.dtype(
    [
        ("chances", np.float64, CHANCES),
        ("input_count", np.int64),
        ("layer_count", np.int64),
        ("widths", np.int64, MOST_LAYERS),
        # How many bits of each layer's sums are behind the binary point.
        ("bits", np.int64, MOST_LAYERS),
        ("inputs", np.int16, MOST_INPUTS),
        # The inputs from which the accumulator was summed.
        ("previous", np.int16, MOST_INPUTS),
        ("accumulator", np.int32, MOST_UNITS),
        ("sums", np.int32, MOST_UNITS),
        # The rows of weights that a layer must add up, and what each is multiplied by.
        ("rows", np.uint16, MOST_UNITS),
        ("factors", np.int16, MOST_UNITS),
    ]
)
# The bits behind the binary point. A unit is clipped at 32, and a sum has room up to 256.
_INPUT_BITS, _UNIT_BITS, _MOST_WEIGHT_BITS = UNIT.bit_length() - 1, 10, 13
_LARGEST = np.iinfo(np.int16).max
_ENTRY = np.dtype([("key", np.uint64), ("chances", np.float32, CHANCES)], align=True)
_CACHE_LINE = 64
_LARGEST_LOGIT, _STEPS = 20.0, 64
_NEGATED_LOGITS = _LARGEST_LOGIT - np.arange(2 * _LARGEST_LOGIT * _STEPS + 2) / _STEPS
_SIGMOID = (1 / (1 + np.exp(_NEGATED_LOGITS))).astype(np.float32)


def _aligned(values: Array) -> Array:
    """A flat copy that starts on a cache line, so that no vector straddles two."""
    room = np.empty(values.size + _CACHE_LINE, values.dtype)
    start = -room.ctypes.data % _CACHE_LINE // room.itemsize
    room[start : start + values.size] = values.ravel()
    return room[start : start + values.size]


def _padded(layers: Layers) -> Layers:
    """Pads each layer with zeros to a width that `add_rows` takes."""
    return [
        np.pad(a.astype(np.float32), [(0, -size % ROW_STEP) for size in a.shape]) for a in layers
    ]


class Net(NamedTuple):
    """Quantized weights and working space for one thread.

    Integer sums are exact. So updating the first layer by the inputs that changed gives what
    summing it afresh would, and a position's value does not depend on what was evaluated before.
    """

    # Those of each layer, end to end.
    weights: Array
    biases: Array
    work: Record
    # The chances in recent positions, by a hash of each. Its length is a power of two.
    cache: Array

    @classmethod
    def of(cls, layers: Layers, cached: int = CACHED) -> "Net":
        work, padded, tables, biases = new_record(_WORK), _padded(layers), [], []
        work["input_count"], work["layer_count"] = len(layers[0]), len(layers) // 2
        for layer, (weights, bias) in enumerate(zip(padded[::2], padded[1::2], strict=True)):
            bits = min(int(math.log2(_LARGEST / max(np.abs(weights).max(), 1))), _MOST_WEIGHT_BITS)
            work["widths"][layer] = len(bias)
            work["bits"][layer] = bits + (_UNIT_BITS if layer else _INPUT_BITS)
            tables.append(np.rint(weights * 2.0**bits).astype(np.int16).ravel())
            biases.append(np.rint(bias * 2.0 ** work["bits"][layer]).astype(np.int32))
        work["accumulator"][: work["widths"][0]] = biases[0]
        cache = np.zeros(cached, _ENTRY)
        return cls(_aligned(np.concatenate(tables)), np.concatenate(biases), work, cache)

    def __repr__(self) -> str:
        widths = self.work["widths"][: self.work["layer_count"] - 1]
        return f"<Net {'-'.join(map(str, widths))}>"


@kernel
def _update_accumulator(net: Net) -> None:
    work, count = net.work, 0
    for start in range(0, work.input_count, FLAGS):
        flags = differing(work.inputs, work.previous, start)
        while flags:
            at, row = np.uint32(count), np.uint32(start + lowest_bit(flags))
            work.rows[at], work.factors[at] = row, work.inputs[row] - work.previous[row]
            work.previous[row] = work.inputs[row]
            flags &= flags - 1
            count += 1
    add_rows(work.accumulator, net.weights, work.widths[0], work.rows, work.factors, count)


@kernel
def _list_active(sums: Array, layer: int, work: Record) -> int:
    """Applies the ReLU by listing the positive units. Most are not, and cost nothing further."""
    width, shift, count = work.widths[layer], work.bits[layer] - _UNIT_BITS - 1, 0
    for start in range(0, width, FLAGS):
        flags = positive(sums, start)
        if width - start < FLAGS:
            flags &= (1 << width - start) - 1
        while flags:
            at, row = np.uint32(count), np.uint32(start + lowest_bit(flags))
            work.rows[at], work.factors[at] = row, min((sums[row] >> shift) + 1 >> 1, _LARGEST)
            flags &= flags - 1
            count += 1
    return count


@kernel
def _sigmoid(logit: float) -> np.float32:
    """Interpolated in a table, which is right to 1 part in 30,000 and quicker than `exp`."""
    steps = (min(max(logit, -_LARGEST_LOGIT), _LARGEST_LOGIT) + _LARGEST_LOGIT) * _STEPS
    below = np.uint32(steps)
    return np.float32(_SIGMOID[below] + (steps - below) * (_SIGMOID[below + 1] - _SIGMOID[below]))


@kernel
def forward(net: Net) -> float:
    """Sets the work's `sums` to the outputs, and returns what a sum of 1 stands for."""
    work, weights, biases = net.work, net.weights, net.biases
    _update_accumulator(net)
    inputs = (work.input_count + ROW_STEP - 1) // ROW_STEP * ROW_STEP
    for layer in range(work.layer_count - 1):
        count = _list_active(work.sums if layer else work.accumulator, layer, work)
        units, width = work.widths[layer], work.widths[layer + 1]
        weights, biases, inputs = weights[inputs * units :], biases[units:], units
        for unit in range(width):
            work.sums[unit] = biases[unit]
        add_rows(work.sums, weights, width, work.rows, work.factors, count)
    return float(1 / (1 << work.bits[work.layer_count - 1]))


@kernel
def run(net: Net) -> None:
    """Sets the work's `chances` from its `inputs`."""
    scale = forward(net)
    for k in range(CHANCES):
        net.work.chances[k] = _sigmoid(net.work.sums[k] * scale)


@kernel
def _place(net: Net, key: np.uint64) -> np.uint64:
    return key >> np.uint64(38) & np.uint64(len(net.cache) - 1)


@kernel
def recall(net: Net, key: np.uint64) -> bool:
    """Sets the work's `chances` if the cache has the position."""
    entry = net.cache[_place(net, key)]
    if entry.key != key:
        return False
    for k in range(CHANCES):
        net.work.chances[k] = entry.chances[k]
    return True


@kernel
def remember(net: Net, key: np.uint64) -> None:
    entry = net.cache[_place(net, key)]
    entry.key = key
    for k in range(CHANCES):
        entry.chances[k] = net.work.chances[k]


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

    0 stands for a deadlock, which counts as an even game.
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
