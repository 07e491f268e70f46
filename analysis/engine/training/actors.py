"""Plays a stretch of many games on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import Protocol

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.match_equity import money_stakes
from blotbook.analysis.engine.nets.file import layout_of
from blotbook.analysis.engine.nets.forward import Layers, Net
from blotbook.analysis.engine.training.stretch import Stretch
from blotbook.analysis.rules.variants import Variant


class SelfPlay(Protocol):
    """A family's module of games."""

    TRACE: float
    starts: Callable[[Variant, Random, int], Array]
    play: Callable[..., None]
    workspace: Callable[[Net, Variant], tuple[object, object]]


def self_play(variant: Variant) -> SelfPlay:
    return variant.family.module("blotbook.analysis.engine.training.{}_games")


def play_on_cores(
    variant: Variant,
    layers: Layers,
    games: Array,
    fresh: Array,
    uniforms: Array,
    threads: int,
    shown: int,
) -> Stretch:
    """Advances `games`. Each has its own random numbers, so threads do not affect the result."""
    stretch = Stretch.new(len(uniforms), games, layout_of(variant).size, shown)
    family, waiting = self_play(variant), iter(range(len(games)))

    def work(_: int) -> None:
        stakes, workspace = money_stakes(), family.workspace(Net.of(layers), variant)
        for game in waiting:
            family.play(game, games, fresh, uniforms, stretch, stakes, *workspace)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
    return stretch
