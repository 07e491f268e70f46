"""Fits a net to batches of positions, with PyTorch."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.nets.forward import CHANCES, POINTS, Layers

_BETAS = (0.9, 0.99)
_STEPS_BETWEEN_ROTATIONS = 64
_WEIGHT_DECAY = 0.02
_POINTS = torch.tensor(POINTS, dtype=torch.float32)
# An error common to all plays of a turn cannot change which is chosen. So each play's deviation
# from its turn's mean error is penalised again, with this weight.
_DEVIATION_WEIGHT = 4.0
# The penalty for sparsity stops growing here, so it switches off only weakly active units.
_FAINT = 0.06
# Where the processor has it, layers with this many weights are multiplied in bfloat16.
_LARGE_LAYER = 1 << 15
_HAS_BFLOAT16 = any(torch.cpu.get_capabilities().get(name) for name in ("bf16", "avx512_bf16"))


def forward(weights: list[Tensor], inputs: Tensor, *, exact: bool = False) -> tuple[Tensor, Tensor]:
    """The logits, and the first layer's units. Each layer has its biases as a last row."""
    outputs = [inputs]
    for layer in weights:
        is_half = _HAS_BFLOAT16 and not exact and layer.numel() >= _LARGE_LAYER
        kind = torch.bfloat16 if is_half else torch.float32
        table = layer.to(kind)
        sums = torch.addmm(table[-1], outputs[-1].to(kind), table[:-1])
        outputs.append(sums if layer is weights[-1] else sums.relu_())
    return outputs[-1].float(), outputs[1]


def stacked(layers: Layers) -> list[Tensor]:
    pairs = zip(layers[::2], layers[1::2], strict=True)
    return [torch.tensor(np.vstack(pair), dtype=torch.float32) for pair in pairs]


def chances_by(weights: list[Tensor], inputs: Array) -> Array:
    with torch.no_grad():
        batches = torch.from_numpy(inputs).split(1024)
        logits = [forward(weights, batch, exact=True)[0] for batch in batches]
        chances: Array = torch.cat(logits).sigmoid().numpy()
    return chances


class _Soap:
    """One-sided SOAP for one layer: Adam, in the eigenbasis of the gradient's rows.

    A net's inputs are far from independent, and this learns more from each position than Adam.
    """

    def __init__(self, weights: Tensor) -> None:
        self.weights = weights
        self.mean, self.square = torch.zeros_like(weights), torch.zeros_like(weights)
        self.basis = torch.eye(len(weights))
        self.covariance = torch.zeros_like(self.basis)

    def _rotate(self) -> None:
        basis = torch.linalg.eigh(self.covariance.double())[1].float()
        turn = basis.T @ self.basis
        self.mean[:], self.square[:] = turn @ self.mean, turn.square() @ self.square
        self.basis[:] = basis

    def step(self, gradient: Tensor, rate: float, steps: int) -> None:
        if steps % 2:
            self.covariance.addmm_(gradient, gradient.T, beta=0.98)
        if steps % _STEPS_BETWEEN_ROTATIONS == 0 or steps in (1, 4, 16):
            self._rotate()
        rotated = self.basis.T @ gradient
        self.mean.lerp_(rotated, 1 - _BETAS[0])
        self.square.lerp_(rotated.square(), 1 - _BETAS[1])
        unbiased = (1 - _BETAS[1] ** steps) ** 0.5 / (1 - _BETAS[0] ** steps)
        step = self.mean / (self.square.sqrt() + 1e-9)
        self.weights.addmm_(self.basis, step, beta=1 - rate * _WEIGHT_DECAY, alpha=-rate * unbiased)


def _loss_in_chances(logits: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """Cross-entropy plus squared error in equity, and the errors in equity.

    The targets are indexed by turn, and then by the positions that were shown of it.
    """
    wanted = targets.view(-1, CHANCES)
    errors = ((logits.sigmoid() - wanted) @ _POINTS).view(len(targets), -1)
    deviations = errors - errors.mean(dim=1, keepdim=True)
    loss = binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
    return loss + (
        errors.square().sum() + _DEVIATION_WEIGHT * deviations.square().sum()
    ) / 2, errors


def _loss_in_luck(lucks: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
    """The same for a luck head, whose targets are those of `luck_labelled`."""
    shares, swing, wanted = targets.unbind(dim=1)
    errors = swing * (lucks - (shares * lucks).sum(dim=1, keepdim=True)) - wanted
    squares = (shares * errors.square()).sum(dim=1)
    return squares.sum(), squares.sqrt()


class Learner:
    """`sparsity` is the penalty on the first layer's active units, which slow a search."""

    def __init__(self, layers: Layers, *, sparsity: float = 0.0, threads: int = 1) -> None:
        torch.set_num_threads(threads)
        self._weights = [layer.requires_grad_() for layer in stacked(layers)]
        self._optimisers = [_Soap(layer.detach()) for layer in self._weights]
        arrays = [layer.detach().numpy() for layer in self._weights]
        # These are views, which follow the learning.
        self.layers: Layers = [part for array in arrays for part in (array[:-1], array[-1])]
        self.sparsity, self.steps = sparsity, 0

    @property
    def state(self) -> dict[str, Array]:
        """Views of what a checkpoint must restore."""
        return {
            f"{name}{index}": getattr(optimiser, name).numpy()
            for index, optimiser in enumerate(self._optimisers)
            for name in ("weights", "mean", "square", "basis", "covariance")
        }

    def step(self, inputs: Array, targets: Array, rate: float) -> float:
        """Returns the root mean square error in equity."""
        outputs, units = forward(self._weights, torch.from_numpy(inputs))
        loss_of = _loss_in_chances if outputs.shape[1] == CHANCES else _loss_in_luck
        loss, errors = loss_of(outputs, torch.from_numpy(targets))
        if self.sparsity:
            loss = loss + self.sparsity * units.clamp(max=_FAINT).sum().float()
        gradients = torch.autograd.grad(loss / len(inputs), self._weights)
        self.steps += 1
        for optimiser, gradient in zip(self._optimisers, gradients, strict=True):
            optimiser.step(gradient, rate, self.steps)
        return float(errors.detach().square().mean().sqrt())
