"""Fits a net to targets with Adam."""

from itertools import pairwise

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.nets.forward import CHANCES, UNIT, Layers

_BETAS = (0.9, 0.995)
_WEIGHT_DECAY = 0.02
# What each chance adds to the equity.
_POINTS = np.array([2, 1, 1, -1, -1], np.float32)


def random_layers(features: int, hidden: int, rng: np.random.Generator) -> Layers:
    layers, last = [], min(hidden // 2, 32)
    for inputs, outputs in pairwise((features, hidden, max(hidden // 8, last), last, CHANCES)):
        weights = rng.normal(0, (1 / inputs) ** 0.5, (inputs, outputs))
        layers += [weights.astype(np.float32), np.zeros(outputs, np.float32)]
    # Gammons are rare and backgammons rarer.
    layers[-1][:] = (0, -2, -5, -2, -5)
    return layers


def widened(net: Layers, wide: Layers) -> Layers:
    """`net` inside the random layers `wide`, whose extra units have next to no say at first."""
    for index, (layer, room) in enumerate(zip(net, wide, strict=True)):
        if any(size > limit for size, limit in zip(layer.shape, room.shape, strict=True)):
            raise ValueError(f"a net of {len(net[1])} units cannot start a narrower one")
        if index % 2 == 0:
            room[len(layer) :, : layer.shape[1]] *= 0.01
        room[tuple(map(slice, layer.shape))] = layer
    return wide


def activations(layers: Layers, inputs: Array) -> list[Array]:
    """The inputs of each layer, then the chances."""
    found = [inputs]
    for weights, bias in zip(layers[::2], layers[1::2], strict=True):
        sums = found[-1].dot(weights)
        sums += bias
        found.append(np.maximum(sums, 0, out=sums) if bias is not layers[-1] else sums)
    found[-1] = 1 / (1 + np.exp(-np.clip(found[-1], -30, 30)))
    return found


class Learner:
    """All the parameters lie in one array, so that a step of Adam is a few operations."""

    def __init__(self, layers: Layers) -> None:
        self.parameters = np.concatenate([layer.ravel() for layer in layers])
        self.gradient = np.zeros_like(self.parameters)
        self.moments = np.zeros((2, len(self.parameters)), np.float32)
        self.steps = 0
        ends = [0, *np.cumsum([layer.size for layer in layers]).tolist()]
        places = [
            (slice(*span), layer.shape) for span, layer in zip(pairwise(ends), layers, strict=True)
        ]
        self.layers = [self.parameters[span].reshape(shape) for span, shape in places]
        self._gradients = [self.gradient[span].reshape(shape) for span, shape in places]

    def step(self, features: Array, targets: Array, rate: float) -> Array:
        """Learns from a batch by cross-entropy plus squared error in equity. Returns its errors."""
        *inputs, chances = activations(self.layers, features * np.float32(1 / UNIT))
        errors = chances - targets
        in_equity = np.outer(errors @ _POINTS, _POINTS) * chances * (1 - chances)
        delta = (errors + in_equity) * np.float32(1 / len(targets))
        for index in reversed(range(len(inputs))):
            self._gradients[2 * index][:] = inputs[index].T.dot(delta)
            self._gradients[2 * index + 1][:] = delta.sum(axis=0)
            if index:
                delta = delta.dot(self.layers[2 * index].T) * (inputs[index] > 0)
        self.steps += 1
        mean, square = self.moments
        mean += (1 - _BETAS[0]) * (self.gradient - mean)
        square += (1 - _BETAS[1]) * (self.gradient * self.gradient - square)
        unbiased = (1 - _BETAS[1] ** self.steps) ** 0.5 / (1 - _BETAS[0] ** self.steps)
        self.parameters *= 1 - rate * _WEIGHT_DECAY
        self.parameters -= (rate * unbiased) * mean / (np.sqrt(square) + 1e-8)
        return errors
