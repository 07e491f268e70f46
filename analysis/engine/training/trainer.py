"""The training loop: play a few turns of every game, learn from them, and keep a checkpoint."""

import json
import math
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from blotbook.analysis.engine.checkers.state import TILES
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.nets.file import USUAL_SETUPS, NetFile, Nets, layout_of
from blotbook.analysis.engine.nets.forward import CHANCES
from blotbook.analysis.engine.training import checkers_games
from blotbook.analysis.engine.training.actors import SELF_PLAY, inputs_of, play_on_cores
from blotbook.analysis.engine.training.layers import random_layers, widened
from blotbook.analysis.engine.training.learner import Learner
from blotbook.analysis.engine.training.plan import Plan, Progress
from blotbook.analysis.engine.training.teacher import (
    SHOWN,
    NetTeacher,
    labelled,
    luck_labelled,
    teacher_named,
)
from blotbook.analysis.engine.training.trajectories import ENDED, UNIFORMS
from blotbook.analysis.engine.training.whole_games import Margin, duel
from blotbook.analysis.rules.variants import VARIANTS, Rules

_CHECKPOINT_SECONDS = 20
_AVERAGED_SHARE = 0.05
_HIDDEN = (256,)
SNAPSHOTS = (0.05, 0.1, 0.25, 0.5)
"""The shares of a run at which a copy of the net is kept, to draw a learning curve from."""


class _ReplayBuffer:
    """The latest turns, as states, which take far less room than their inputs."""

    def __init__(self, turns: int) -> None:
        self._capacity, self._added = turns, 0

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, states: Array, targets: Array) -> None:
        if not self._added:
            self.states = np.empty((self._capacity, *states.shape[1:]), states.dtype)
            self.targets = np.empty((self._capacity, *targets.shape[1:]), np.float32)
        places = np.arange(self._added, self._added + len(states)) % self._capacity
        self.states[places], self.targets[places] = states, targets
        self._added += len(states)


class Trainer:
    """Writes a net into a folder, and resumes from the checkpoint there if it has one."""

    def __init__(self, plan: Plan, folder: Path, *, threads: int, start: Path | None) -> None:
        self.plan, self.folder, self.threads, self.start = plan, folder, threads, start
        self.variant = variant = VARIANTS[plan.variant]
        self.teacher = teacher_named(plan.teacher, variant, start) if plan.teacher else None
        self.games = self._openings(Random(plan.seed), plan.games)
        self.done = Progress(0, 0, 0, 0.0)
        self.checkpoint = folder / f"{plan.name}-checkpoint.npz"

        resumes, outputs = self.checkpoint.exists(), TILES if plan.helper == "luck" else CHANCES
        rng = np.random.default_rng(plan.seed)
        size = layout_of(variant).size
        if source := self.checkpoint if resumes else start:
            layers = NetFile.load(source, variant, or_alike=not resumes, outputs=outputs).layers
            if plan.hidden:
                layers = widened(layers, random_layers(size, plan.hidden, rng, outputs))
        else:
            layers = random_layers(size, plan.hidden or _HIDDEN, rng, outputs)
        self.learner = Learner(layers, sparsity=plan.sparsity, threads=threads)
        self.net = NetFile(variant, [layer.copy() for layer in self.learner.layers])
        if not plan.helper:
            self.net = self.net._replace(
                pruning=f"{plan.name}-pruning.npz", luck=f"{plan.name}-luck.npz"
            )
        # With pairs in view, even a pruning net must see what they can do.
        if plan.helper == "pruning" and not variant.pairs:
            self.net = self.net._replace(board_only=True)
        self.players = self._players(start)
        if resumes:
            self._resume()

    def _players(self, start: Path | None) -> Nets:
        """A helper is for the positions that its teacher reaches. Any other net plays itself."""
        if self.plan.helper:
            if not isinstance(self.teacher, NetTeacher):
                raise ValueError("a pruning net or a luck head can only learn from an .npz net")
            return self.teacher.nets
        nets = Nets.alone(self.net)
        if start and (head := start.with_name(self.net.luck)).is_file():
            return nets._replace(luck=NetFile.load(head, self.variant, outputs=TILES))
        return nets

    def _openings(self, rng: Random, count: int) -> Array:
        if self.teacher and not self.teacher.knows_every_setup:
            return checkers_games.starts(self.variant, rng, count, USUAL_SETUPS)
        return SELF_PLAY[self.variant.family].starts(self.variant, rng, count)

    def _resume(self) -> None:
        with np.load(self.checkpoint) as stored:
            plan, done, self.learner.steps = json.loads(str(stored["state"]))
            ours = json.loads(json.dumps(self.plan))
            if Plan(*plan)._replace(rounds=0) != Plan(*ours)._replace(rounds=0):
                raise ValueError(
                    f"{self.checkpoint} is from a run with other options: {Plan(*plan)}"
                )
            if self.learner.state.keys() - stored.keys():
                raise ValueError(f"{self.checkpoint} is from an earlier release: --start from it")
            self.done, self.games = Progress(*done), stored["games"]
            for name, array in self.learner.state.items():
                array[:] = stored[name]

    def _save_checkpoint(self) -> None:
        state = json.dumps([self.plan, self.done, self.learner.steps])
        self.net.save(self.checkpoint, games=self.games, state=state, **self.learner.state)
        self._export(self.plan.name)

    def _export(self, name: str) -> None:
        halves = [layer.astype(np.float16) for layer in self.net.layers]
        self.net._replace(layers=halves).save(self.folder / f"{name}.npz")

    def _play(self, number: int, rng: np.random.Generator) -> tuple[Array, Array, int]:
        """A round's states and targets, and how many games ended in it."""
        plan, teacher = self.plan, self.teacher
        uniforms = rng.random((plan.turns, plan.games, UNIFORMS), np.float32)
        # About as many as can be needed, so that made-up positions seldom come twice.
        fresh = self._openings(Random(f"{plan.seed} {number}"), plan.turns * plan.games // 64 + 1)
        played = play_on_cores(self.players, self.games, fresh, uniforms, self.threads, self._shown)
        ended = int((played.fates == ENDED).sum())
        if plan.helper == "luck":
            return *luck_labelled(self.players, played, self.threads), ended
        if teacher:
            return *labelled(teacher, played, self.net, self.threads), ended
        return *played.targets(SELF_PLAY[self.variant.family].LAMBDA), ended

    def _update_average(self, number: int) -> None:
        """Polyak averaging: each step's noise cancels out, and a search would find that noise."""
        rounds: float = self.plan.average
        if not self.plan.refines(self.start):
            # The first weights are poor, and must be forgotten quickly.
            rounds = min(rounds, 1 + _AVERAGED_SHARE * number)
        for mean, latest in zip(self.net.layers, self.learner.layers, strict=True):
            mean += (latest - mean) / rounds

    @property
    def _shown(self) -> int:
        return SHOWN if self.teacher and self.plan.helper != "luck" else 1

    def run(self) -> Iterator[Progress]:
        plan, kept = self.plan, time.monotonic()
        size = plan.games * (plan.turns if self.teacher else plan.turns - 1)
        buffer = _ReplayBuffer(plan.memory * size)
        turns = max(plan.batch // self._shown, 1)
        for number in range(self.done.round + 1, plan.rounds + 1):
            rng = np.random.default_rng((plan.seed, number))
            states, targets, ended = self._play(number, rng)
            buffer.add(states, targets)
            errors, rate = [], plan.rate_in(number)
            for _ in range(math.ceil(plan.passes * len(states) / turns)):
                batch = rng.integers(len(buffer), size=turns)
                inputs = inputs_of(self.net, buffer.states[batch])
                errors.append(self.learner.step(inputs, buffer.targets[batch], rate))
            played = self.done.turns + plan.turns * plan.games
            error = fmean(errors) if errors else self.done.error
            self._update_average(number)
            self.done = Progress(number, self.done.games + ended, played, error)
            if any(number == round(share * plan.rounds) for share in SNAPSHOTS):
                self._export(f"{plan.name}-round-{number}")
            if number == plan.rounds or time.monotonic() > kept + _CHECKPOINT_SECONDS:
                self._save_checkpoint()
                kept = time.monotonic()
            yield self.done

    def against_start(self, games: int) -> Margin:
        """Plays the net as it was written against the one that the run started from."""
        assert self.start
        result, start = (
            Nets.alone(NetFile.load(path, self.variant, or_alike=True))
            for path in (self.folder / f"{self.plan.name}.npz", self.start)
        )
        return duel(result, start, Rules.of(self.variant), games, self.plan.seed, self.threads)
