"""Makes, widens and fits a net."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.nets.forward import CHANCES, UNIT, Layers

_BETAS = (0.9, 0.99)
_STEPS_ON_THE_AXES = 64
_WEIGHT_DECAY = 0.02
# What each chance adds to the equity.
_POINTS = np.array([2, 1, 1, -1, -1], np.float32)
# An error that the plays of one turn do not share changes the choice, so it counts this much more.
_RIVALS = 4.0


def _layer_sizes(hidden: Sequence[int]) -> tuple[int, ...]:
    """The three hidden layers, of which only the first need be given."""
    last = min(hidden[0] // 2, 32)
    return (*hidden, *(max(hidden[0] // 8, last), last)[len(hidden) - 1 :])


def random_layers(features: int, hidden: Sequence[int], rng: np.random.Generator) -> Layers:
    layers = []
    for inputs, outputs in pairwise((features, *_layer_sizes(hidden), CHANCES)):
        weights = rng.normal(0, (1 / inputs) ** 0.5, (inputs, outputs))
        layers += [weights.astype(np.float32), np.zeros(outputs, np.float32)]
    # Gammons are rare and backgammons rarer.
    layers[-1][:] = (0, -2, -5, -2, -5)
    return layers


def widened(net: Layers, wide: Layers) -> Layers:
    """`net` inside the random layers `wide`, whose extra units have almost no effect at first."""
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


class _Layer:
    """A layer's weights, with its biases as one more row, and what Adam knows of them.

    The inputs are far from independent, so Adam works along the principal axes of the gradient's
    rows. That is the one-sided form of SOAP, which learns more from each position.
    """

    def __init__(self, weights: Array, bias: Array) -> None:
        self.weights = np.vstack([weights, bias])
        self.mean, self.square = np.zeros((2, *self.weights.shape), np.float32)
        self.axes = np.eye(len(self.weights), dtype=np.float32)
        self.spread = np.zeros_like(self.axes)

    def _turn_axes(self) -> None:
        axes = np.linalg.eigh(self.spread)[1]
        turn = axes.T @ self.axes
        self.mean[:], self.square[:] = turn @ self.mean, (turn * turn) @ self.square
        self.axes[:] = axes

    def step(self, gradient: Array, rate: float, steps: int) -> None:
        if steps % 2:
            self.spread *= 0.98
            self.spread += gradient @ gradient.T
        if steps % _STEPS_ON_THE_AXES == 0 or steps in (1, 4, 16):
            self._turn_axes()
        along = self.axes.T @ gradient
        self.mean += (1 - _BETAS[0]) * (along - self.mean)
        self.square += (1 - _BETAS[1]) * (along * along - self.square)
        unbiased = (1 - _BETAS[1] ** steps) ** 0.5 / (1 - _BETAS[0] ** steps)
        self.weights *= 1 - rate * _WEIGHT_DECAY
        step = self.axes @ (self.mean / (np.sqrt(self.square) + 1e-7))
        self.weights -= (rate * unbiased) * step


class Learner:
    def __init__(self, layers: Layers) -> None:
        self._layers = [*map(_Layer, layers[::2], layers[1::2])]
        self.layers = [a for each in self._layers for a in (each.weights[:-1], each.weights[-1])]
        self.steps = 0

    @property
    def memory(self) -> dict[str, Array]:
        """The arrays that a checkpoint must restore, besides the weights."""
        return {
            f"{name}{index}": getattr(layer, name)
            for index, layer in enumerate(self._layers)
            for name in ("mean", "square", "axes", "spread")
        }

    def step(self, features: Array, targets: Array, rate: float) -> Array:
        """Learns by cross-entropy plus squared error in equity, and returns the errors.

        A batch is indexed by turn, and then by the positions that were shown of it.
        """
        flat = features.reshape(-1, features.shape[-1]) * np.float32(1 / UNIT)
        *inputs, chances = activations(self.layers, flat)
        errors: Array = chances - targets.reshape(-1, CHANCES)
        equity = (errors @ _POINTS).reshape(len(features), -1)
        equity += _RIVALS * (equity - equity.mean(axis=1, keepdims=True))
        delta = (errors + np.outer(equity, _POINTS) * chances * (1 - chances)) / len(errors)
        self.steps += 1
        for layer, given in zip(self._layers[::-1], inputs[::-1], strict=True):
            gradient = np.vstack([given.T @ delta, delta.sum(axis=0)])
            if given is not flat:
                delta = (delta @ layer.weights[:-1].T) * (given > 0)
            layer.step(gradient, rate, self.steps)
        return errors
