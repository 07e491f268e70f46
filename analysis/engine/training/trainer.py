"""The training loop: play a stretch of every game, learn from it, and keep a checkpoint."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.nets.file import NetFile, layout_of
from blotbook.analysis.engine.nets.forward import CHANCES, WIN
from blotbook.analysis.engine.training.actors import play_on_cores, self_play
from blotbook.analysis.engine.training.learner import Learner, random_layers, widened
from blotbook.analysis.engine.training.stretch import ENDED, UNIFORMS, Stretch
from blotbook.analysis.engine.training.teacher import SHOWN, Teacher
from blotbook.analysis.rules.variants import BACKGAMMON, VARIANTS

_STARTS = 4096
_WARM_UP = 0.01
_FINAL_RATE = 0.02
_CHECKPOINT_SECONDS = 20
SNAPSHOTS = (0.05, 0.1, 0.25, 0.5)
"""The shares of a run at which a copy of the net is kept, to draw a learning curve from."""


class Plan(NamedTuple):
    variant: str
    seed: int
    rounds: int
    # A round plays this many turns in each of this many games.
    games: int
    turns: int
    hidden: int
    batch: int
    rate: float
    # Each round's positions are learned from this often, over this many rounds.
    passes: float
    memory: int
    taught: bool = False


class Progress(NamedTuple):
    round: int
    games: int
    turns: int
    # The root mean square difference between the winning chances and their targets.
    error: float


class Trainer:
    """Writes `<variant>.npz` into a folder, and resumes from the checkpoint there if it has one."""

    def __init__(self, plan: Plan, folder: Path, *, threads: int, start: Path | None) -> None:
        self.plan, self.folder, self.threads = plan, folder, threads
        self.variant = variant = VARIANTS[plan.variant]
        if plan.taught and variant != BACKGAMMON:
            raise ValueError("the teacher knows only plain backgammon")
        self.teacher = Teacher() if plan.taught else None
        self.shown = SHOWN * plan.taught
        self.inputs = layout_of(variant).size
        self.fresh = self_play(variant).starts(variant, Random(plan.seed), _STARTS)
        self.fresh = Teacher.known(self.fresh) if plan.taught else self.fresh
        self.games = self.fresh[np.arange(plan.games) % len(self.fresh)]
        self.done = Progress(0, 0, 0, 0.0)
        self.checkpoint = folder / f"{plan.variant}-checkpoint.npz"

        layers = random_layers(self.inputs, plan.hidden, np.random.default_rng(plan.seed))
        source = self.checkpoint if self.checkpoint.exists() else start
        if source:
            layers = widened(NetFile.load(source, variant, or_alike=source is start).layers, layers)
        self.learner = Learner(layers)
        if self.checkpoint.exists():
            self._resume()

    def _resume(self) -> None:
        with np.load(self.checkpoint) as stored:
            plan, done, self.learner.steps = json.loads(str(stored["state"]))
            if Plan(*plan)._replace(rounds=0) != self.plan._replace(rounds=0):
                raise ValueError(
                    f"{self.checkpoint} is from a run with other options: {Plan(*plan)}"
                )
            self.done, self.games = Progress(*done), stored["games"]
            self.learner.moments[:] = stored["moments"]

    def _keep(self) -> None:
        state = json.dumps([self.plan, self.done, self.learner.steps])
        net = NetFile(self.variant, self.learner.layers)
        net.save(self.checkpoint, moments=self.learner.moments, games=self.games, state=state)
        self._export(self.plan.variant)

    def _export(self, name: str) -> None:
        layers = [layer.astype(np.float16) for layer in self.learner.layers]
        NetFile(self.variant, layers).save(self.folder / f"{name}.npz")

    def _play(self, rng: np.random.Generator) -> Stretch:
        uniforms = rng.random((self.plan.turns, self.plan.games, UNIFORMS), np.float32)
        layers = self.learner.layers
        return play_on_cores(
            self.variant, layers, self.games, self.fresh, uniforms, self.threads, self.shown
        )

    def _rate(self, share: float) -> float:
        decay = _FINAL_RATE + (1 - _FINAL_RATE) * (1 + math.cos(math.pi * share)) / 2
        return self.plan.rate * min(share / _WARM_UP, decay)

    def run(self) -> Iterator[Progress]:
        plan = self.plan
        size = (plan.turns - 1) * plan.games * max(self.shown, 1)
        features = np.empty((plan.memory * size, self.inputs), np.int16)
        targets = np.empty((plan.memory * size, CHANCES), np.float32)
        kept = time.monotonic()
        for played, number in enumerate(range(self.done.round + 1, plan.rounds + 1)):
            rng = np.random.default_rng((plan.seed, number))
            stretch = self._play(rng)
            oldest = played % plan.memory * size
            lessons = (
                self.teacher.lessons(stretch, self.threads) if self.teacher else stretch.lessons()
            )
            features[oldest : oldest + size], targets[oldest : oldest + size] = lessons
            remembered = min(played + 1, plan.memory) * size
            steps = math.ceil(plan.passes * size / plan.batch)
            for batch in rng.integers(remembered, size=(steps, plan.batch)):
                errors = self.learner.step(
                    features[batch], targets[batch], self._rate(number / plan.rounds)
                )
            self.done = Progress(
                number,
                self.done.games + int((stretch.fates == ENDED).sum()),
                self.done.turns + plan.turns * plan.games,
                float((errors[:, WIN] ** 2).mean()) ** 0.5,
            )
            if any(number == round(share * plan.rounds) for share in SNAPSHOTS):
                self._export(f"{plan.variant}-round-{number}")
            if number == plan.rounds or time.monotonic() > kept + _CHECKPOINT_SECONDS:
                self._keep()
                kept = time.monotonic()
            yield self.done
