"""Plays checkers games in lockstep, with the plays of all of them valued in one matrix product.

That suits a GPU, where each function below runs as one thread for each index. The move generator
and the features are the engine's own kernels.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from blotbook.analysis.engine.checkers.features import encode
from blotbook.analysis.engine.checkers.moves import generate, points_won
from blotbook.analysis.engine.checkers.state import SIDE, SIZE, deal, draw
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.net import UNIT, Layers, cubeless_points, reconcile, settle
from blotbook.analysis.engine.training.checkers_games import go_on
from blotbook.analysis.engine.training.learner import activations
from blotbook.analysis.engine.training.stretch import Stretch
from blotbook.notation.actions import OFF

Launch = Callable[[Callable[..., None], int, tuple[Array, ...]], None]
"""Calls a function with each index below a count, and the same arrays."""

_BLOCK = 64
# Plays are valued this many at a time, to bound the memory of the hidden layers.
_SLICE = 1 << 20


@kernel
def _count(game: int, arrays: tuple[Array, ...]) -> None:
    games, uniforms, states, work, counts = arrays
    deal(games[game], draw(games[game], uniforms[game, 0]), states[game])
    counts[game + 1] = generate(states[game], work[game], work[:0])


@kernel
def _generate(game: int, arrays: tuple[Array, ...]) -> None:
    states, work, ends, plays = arrays
    generate(states[game], work[game], plays[ends[game] : ends[game + 1]])


@kernel
def _encode(index: int, arrays: tuple[Array, ...]) -> None:
    plays, columns = arrays
    encode(plays[index], columns[:, index])


@kernel
def _correct(index: int, arrays: tuple[Array, ...]) -> None:
    plays, chances, points = arrays
    after = plays[index]
    reconcile(chances[index], after[OFF] > 0, after[SIDE + OFF] > 0)
    if points_won(after):
        settle(chances[index], points_won(after))
    points[index] = cubeless_points(chances[index])


@kernel
def _choose(game: int, arrays: tuple[Array, ...]) -> None:
    ends, plays, points, games = arrays
    best = ends[game]
    for index in range(ends[game], ends[game + 1]):
        if points[index] > points[best]:
            best = index
    copy(plays[best], games[game])


@kernel
def _go_on(game: int, arrays: tuple[Array, ...]) -> None:
    games, fresh, uniforms, features, fates = arrays
    fates[game] = go_on(games[game], fresh, uniforms[game, 1], features[game])


@cache
def cuda_kernel(function: Callable[..., None]) -> Any:
    from numba import cuda

    def threads(count: int, arrays: tuple[Array, ...]) -> None:
        index = cuda.grid(1)
        if index < count:
            function(index, arrays)

    return cuda.jit(threads)


def launch_on_gpu(function: Callable[..., None], count: int, arrays: tuple[Array, ...]) -> None:
    from numba import cuda

    # CuPy and Numba both work on the default stream, so neither need wait for the other.
    views = tuple(cuda.as_cuda_array(array, sync=False) for array in arrays)
    cuda_kernel(function)[-(-count // _BLOCK), _BLOCK](count, views)


def _valued(xp: Any, launch: Launch, layers: Layers, plays: Array) -> tuple[Array, Array]:
    """The chances and the cubeless points after each play."""
    pieces = []
    for start in range(0, len(plays), _SLICE):
        some = plays[start : start + _SLICE]
        columns = xp.zeros((len(layers[0]), len(some)), np.int16)
        launch(_encode, len(some), (some, columns))
        inputs = xp.multiply(columns, layers[0].dtype.type(1 / UNIT), dtype=layers[0].dtype)
        pieces.append(activations(xp, layers, inputs.T)[-1])
    chances, points = xp.concatenate(pieces), xp.empty(len(plays), np.float32)
    launch(_correct, len(plays), (plays, chances, points))
    return chances, points


def play_in_lockstep(
    xp: Any, launch: Launch, layers: Layers, games: Array, fresh: Array, uniforms: Array
) -> Stretch:
    count = len(games)
    stretch = Stretch.new(xp, len(uniforms), count, len(layers[0]))
    states, work = xp.empty_like(games), xp.empty_like(games)
    counts = xp.zeros(count + 1, np.int64)
    # Half precision is enough to choose a play by, but not to learn from.
    rough = [layer.astype(np.float16) for layer in layers]
    for turn, draws in enumerate(uniforms):
        launch(_count, count, (games, draws, states, work, counts))
        ends = counts.cumsum()
        plays = xp.empty((int(ends[-1]), SIZE), np.int8)
        launch(_generate, count, (states, work, ends, plays))
        launch(_choose, count, (ends, plays, _valued(xp, launch, rough, plays)[1], games))
        stretch.chances[turn] = _valued(xp, launch, layers, games)[0]
        launch(_go_on, count, (games, fresh, draws, stretch.features[turn], stretch.fates[turn]))
    return stretch
