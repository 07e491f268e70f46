"""The weights that a training run starts from."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from blotbook.analysis.engine.nets.forward import CHANCES, Layers


def _layer_sizes(hidden: Sequence[int]) -> Sequence[int]:
    """A single size is the first of three layers, and the other two follow from it."""
    if len(hidden) > 1:
        return hidden
    last = min(hidden[0] // 2, 32)
    return hidden[0], max(hidden[0] // 8, last), last


def random_layers(
    inputs: int, hidden: Sequence[int], rng: np.random.Generator, outputs: int = CHANCES
) -> Layers:
    layers = []
    for before, after in pairwise((inputs, *_layer_sizes(hidden), outputs)):
        weights = rng.normal(0, (1 / before) ** 0.5, (before, after))
        layers += [weights.astype(np.float32), np.zeros(after, np.float32)]
    if outputs == CHANCES:
        # Gammons are rare and backgammons rarer.
        layers[-1][:] = (0, -2, -5, -2, -5)
    return layers


def widened(net: Layers, wide: Layers) -> Layers:
    """`net` inside the random layers `wide`, whose extra units have almost no effect at first."""
    ours, theirs = ([len(bias) for bias in each[1:-1:2]] for each in (net, wide))
    if len(ours) != len(theirs) or any(a > b for a, b in zip(ours, theirs, strict=True)):
        sizes = ",".join(map(str, ours))
        raise ValueError(
            f"a net of {sizes} units cannot start a narrower one, or one of another depth"
        )
    for index, (layer, room) in enumerate(zip(net, wide, strict=True)):
        if index % 2 == 0:
            room[len(layer) :, : layer.shape[1]] *= 0.01
        room[tuple(map(slice, layer.shape))] = layer
    return wide
