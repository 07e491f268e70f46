"""Plays a few turns of many games on all cores."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import Any, Protocol

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.nets.file import NetFile, Nets
from blotbook.analysis.engine.training import checkers_games, power_games
from blotbook.analysis.engine.training.trajectories import Trajectories
from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.variants import Variant


class SelfPlay(Protocol):
    """The module that plays a family's games."""

    LAMBDA: float

    def starts(self, variant: Variant, rng: Random, count: int) -> Array: ...
    def workspace(self, nets: Nets) -> tuple[object, ...]: ...
    def play(self, *arguments: Any, **named: Any) -> None: ...
    def flag_undecided(self, states: Array, flags: Array) -> None: ...
    def write_inputs(self, states: Array, inputs: Array, board_only: bool) -> None: ...


SELF_PLAY: dict[Family, SelfPlay] = {CHECKERS: checkers_games, POWER: power_games}


def inputs_of(net: NetFile, states: Array) -> Array:
    """What a net reads of each state, scaled for PyTorch."""
    flat = states.reshape(-1, states.shape[-1])
    inputs = np.empty((len(flat), len(net.layers[0])), np.float32)
    SELF_PLAY[net.variant.family].write_inputs(flat, inputs, net.board_only)
    return inputs


def play_on_cores(
    nets: Nets, games: Array, fresh: Array, uniforms: Array, threads: int, shown: int
) -> Trajectories:
    """Advances `games`. Each has its own random numbers, so threads do not affect the result."""
    trajectories = Trajectories.new(len(uniforms), games, shown)
    family, waiting = SELF_PLAY[nets.full.variant.family], iter(range(len(games)))

    def work(_: int) -> None:
        cube_info, workspace = money_cube_info(), family.workspace(nets)
        for game in waiting:
            family.play(game, games, fresh, uniforms, trajectories, cube_info, *workspace)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
    return trajectories
