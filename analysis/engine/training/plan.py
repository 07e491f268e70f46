"""What a training run is to do, and what it starts from."""

import math
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.nets.file import USUAL_SETUPS, NetFile, layout_of
from blotbook.analysis.engine.nets.forward import Layers
from blotbook.analysis.engine.training import checkers_games
from blotbook.analysis.engine.training.actors import self_play
from blotbook.analysis.engine.training.learner import random_layers, widened
from blotbook.analysis.engine.training.teacher import SAGE, SHOWN
from blotbook.analysis.rules.variants import VARIANTS

_STARTS = 4096
_WARM_UP = 0.01
_FINAL_RATE = 0.02


class Plan(NamedTuple):
    variant: str
    seed: int
    rounds: int
    # A round plays this many turns in each of this many games.
    games: int
    turns: int
    hidden: tuple[int, ...]
    batch: int
    rate: float
    # Each round's positions are learned from this often, over this many rounds.
    passes: float
    memory: int
    teacher: str | None = None

    @property
    def shown(self) -> int:
        return SHOWN if self.teacher else 0

    def first_layers(self, start: Path | None, *, or_alike: bool = True) -> Layers:
        variant, rng = VARIANTS[self.variant], np.random.default_rng(self.seed)
        layers = random_layers(layout_of(variant).size, self.hidden, rng)
        if not start:
            return layers
        return widened(NetFile.load(start, variant, or_alike=or_alike).layers, layers)

    def openings(self) -> Array:
        """The states from which games start."""
        variant, rng = VARIANTS[self.variant], Random(self.seed)
        # In other setups bgsage misjudges even the positions that it can read.
        if self.teacher == SAGE:
            return checkers_games.starts(variant, rng, _STARTS, USUAL_SETUPS)
        return self_play(variant).starts(variant, rng, _STARTS)

    def rate_in(self, round_number: int) -> float:
        share = round_number / self.rounds
        decay = _FINAL_RATE + (1 - _FINAL_RATE) * (1 + math.cos(math.pi * share)) / 2
        return self.rate * min(share / _WARM_UP, decay)

    def export(self, layers: Layers, path: Path) -> None:
        NetFile(VARIANTS[self.variant], [layer.astype(np.float16) for layer in layers]).save(path)


class Progress(NamedTuple):
    round: int
    games: int
    turns: int
    # The root mean square difference between the winning chances and their targets.
    error: float
