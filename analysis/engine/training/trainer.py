"""The training loop: play a few turns of every game, learn from it, and keep a checkpoint."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.nets.file import NetFile, layout_of
from blotbook.analysis.engine.nets.forward import CHANCES, WIN
from blotbook.analysis.engine.training.actors import play_on_cores, self_play
from blotbook.analysis.engine.training.learner import Learner
from blotbook.analysis.engine.training.plan import Plan, Progress
from blotbook.analysis.engine.training.teacher import targets, teacher_named
from blotbook.analysis.engine.training.trajectories import ENDED, UNIFORMS, Trajectories
from blotbook.analysis.rules.variants import VARIANTS

_CHECKPOINT_SECONDS = 20
SNAPSHOTS = (0.05, 0.1, 0.25, 0.5)
"""The shares of a run at which a copy of the net is kept, to draw a learning curve from."""


class Trainer:
    """Writes `<variant>.npz` into a folder, and resumes from the checkpoint there if it has one."""

    def __init__(self, plan: Plan, folder: Path, *, threads: int, start: Path | None) -> None:
        self.plan, self.folder, self.threads = plan, folder, threads
        self.variant = variant = VARIANTS[plan.variant]
        self.teacher = teacher_named(plan.teacher, variant) if plan.teacher else None
        self.fresh = plan.openings()
        self.games = self.fresh[np.arange(plan.games) % len(self.fresh)]
        self.done = Progress(0, 0, 0, 0.0)
        self.checkpoint = folder / f"{plan.variant}-checkpoint.npz"

        resumes = self.checkpoint.exists()
        source = self.checkpoint if resumes else start
        self.learner = Learner(plan.first_layers(source, or_alike=not resumes))
        if resumes:
            self._resume()

    def _resume(self) -> None:
        with np.load(self.checkpoint) as stored:
            plan, done, self.learner.steps = json.loads(str(stored["state"]))
            ours = json.loads(json.dumps(self.plan))
            if Plan(*plan)._replace(rounds=0) != Plan(*ours)._replace(rounds=0):
                raise ValueError(
                    f"{self.checkpoint} is from a run with other options: {Plan(*plan)}"
                )
            self.done, self.games = Progress(*done), stored["games"]
            for name, array in self.learner.memory.items():
                array[:] = stored[name]

    def _keep(self) -> None:
        state = json.dumps([self.plan, self.done, self.learner.steps])
        net = NetFile(self.variant, self.learner.layers)
        net.save(self.checkpoint, games=self.games, state=state, **self.learner.memory)
        self._export(self.plan.variant)

    def _export(self, name: str) -> None:
        self.plan.export(self.learner.layers, self.folder / f"{name}.npz")

    def _play(self, rng: np.random.Generator) -> Trajectories:
        uniforms = rng.random((self.plan.turns, self.plan.games, UNIFORMS), np.float32)
        layers = self.learner.layers
        return play_on_cores(
            self.variant, layers, self.games, self.fresh, uniforms, self.threads, self.plan.shown
        )

    def _targets(self, trajectories: Trajectories) -> tuple[Array, Array]:
        if not self.teacher:
            return trajectories.targets(self_play(self.variant).lambda_)
        return targets(self.teacher, trajectories, self.variant, self.learner.layers, self.threads)

    def run(self) -> Iterator[Progress]:
        plan = self.plan
        size, shown = (plan.turns - 1) * plan.games, max(plan.shown, 1)
        features = np.empty((plan.memory * size, shown, layout_of(self.variant).size), np.int16)
        targets = np.empty((plan.memory * size, shown, CHANCES), np.float32)
        turns = max(plan.batch // shown, 1)
        kept = time.monotonic()
        for played, number in enumerate(range(self.done.round + 1, plan.rounds + 1)):
            rng = np.random.default_rng((plan.seed, number))
            trajectories = self._play(rng)
            oldest = played % plan.memory * size
            features[oldest : oldest + size], targets[oldest : oldest + size] = (
                each.reshape(size, shown, -1) for each in self._targets(trajectories)
            )
            remembered = min(played + 1, plan.memory) * size
            steps = math.ceil(plan.passes * size / turns)
            for batch in rng.integers(remembered, size=(steps, turns)):
                errors = self.learner.step(features[batch], targets[batch], plan.rate_in(number))
            self.done = Progress(
                number,
                self.done.games + int((trajectories.fates == ENDED).sum()),
                self.done.turns + plan.turns * plan.games,
                float((errors[:, WIN] ** 2).mean()) ** 0.5,
            )
            if any(number == round(share * plan.rounds) for share in SNAPSHOTS):
                self._export(f"{plan.variant}-round-{number}")
            if number == plan.rounds or time.monotonic() > kept + _CHECKPOINT_SECONDS:
                self._keep()
                kept = time.monotonic()
            yield self.done
