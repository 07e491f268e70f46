"""Plays a few turns of many games on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import NamedTuple

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.nets.file import layout_of
from blotbook.analysis.engine.nets.forward import Layers, Net
from blotbook.analysis.engine.training import checkers_games, power_games
from blotbook.analysis.engine.training.trajectories import Trajectories
from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.variants import Variant


class SelfPlay(NamedTuple):
    """How a family's games are played."""

    lambda_: float
    starts: Callable[[Variant, Random, int], Array]
    play: Callable[..., None]
    workspace: Callable[[Net, Variant], tuple[object, object]]


_SELF_PLAY: dict[Family, SelfPlay] = {
    CHECKERS: SelfPlay(
        checkers_games.LAMBDA, checkers_games.starts, checkers_games.play, checkers_games.workspace
    ),
    POWER: SelfPlay(
        power_games.LAMBDA, power_games.starts, power_games.play, power_games.workspace
    ),
}


def self_play(variant: Variant) -> SelfPlay:
    return _SELF_PLAY[variant.family]


def play_on_cores(
    variant: Variant,
    layers: Layers,
    games: Array,
    fresh: Array,
    uniforms: Array,
    threads: int,
    shown: int,
) -> Trajectories:
    """Advances `games`. Each has its own random numbers, so threads do not affect the result."""
    trajectories = Trajectories.new(len(uniforms), games, layout_of(variant).size, shown)
    family, waiting = self_play(variant), iter(range(len(games)))

    def work(_: int) -> None:
        cube_info, workspace = money_cube_info(), family.workspace(Net.of(layers), variant)
        for game in waiting:
            family.play(game, games, fresh, uniforms, trajectories, cube_info, *workspace)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
    return trajectories
