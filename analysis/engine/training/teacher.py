"""Teachers, which label positions for supervised learning in place of TD(λ) targets."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np
import torch

from blotbook.analysis.engine.checkers.mcts.luck_head import swings
from blotbook.analysis.engine.checkers.state import SIDE, TILES
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import THEM, US
from blotbook.analysis.engine.engine import game_of
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.nets.file import NetFile, Nets
from blotbook.analysis.engine.nets.forward import CHANCES, POINTS, reconcile
from blotbook.analysis.engine.training.actors import SELF_PLAY, inputs_of
from blotbook.analysis.engine.training.learner import chances_by, stacked
from blotbook.analysis.engine.training.trajectories import Trajectories, turned
from blotbook.analysis.engine.trials import Trial
from blotbook.analysis.rules.variants import BACKGAMMON, Variant
from blotbook.notation.actions import BAR, OFF

SHOWN = 3
"""How many positions of each turn a teacher is asked about: the next one, and two rejected."""


class Teacher(Protocol):
    # Whether it knows more than the standard setup and Nackgammon.
    knows_every_setup: bool

    def chances(self, states: Array, pupil: NetFile, threads: int) -> Array:
        """The mover's, in states after a play."""


class SageTeacher:
    """Mark Higgins's Open Sage."""

    knows_every_setup = False

    def __init__(self) -> None:
        try:
            import bgbot_cpp
            from bgsage.weights import default_weights
        except ImportError as error:
            raise ValueError(
                'bgsage is not installed: in a clone, pip install ".[train]"'
            ) from error
        weights = default_weights()
        self._sage = bgbot_cpp
        self._net = bgbot_cpp.create_strategy(
            weights.strategy_type, weights.weight_paths_list, weights.hidden_sizes_list
        )

    def chances(self, states: Array, pupil: NetFile, threads: int) -> Array:
        points = states[:, 1:BAR] - states[:, SIDE + 24 : SIDE : -1]
        boards = np.column_stack([states[:, SIDE + BAR], points, states[:, BAR]]).tolist()
        asked = [(board, self._sage.CubeOwner.CENTERED) for board in boards]
        answers = self._sage.batch_evaluate_post_move(asked, self._net, threads)
        return np.array([answer["probs"] for answer in answers], np.float32).reshape(-1, CHANCES)


class PureTdTeacher:
    """The five-output net of Alex Strehl's PureTD. Its chances are those of the side on roll."""

    knows_every_setup = False
    # A point's four inputs, by the checkers on it.
    _POINT = np.array([(n > 0, n > 1, n > 2, max(n - 3, 0) / 2) for n in range(16)], np.float32)

    def __init__(self, path: Path) -> None:
        try:
            stored = torch.load(path, weights_only=True)["state_dict"]
            names = [name for name in stored if name.startswith("trunk.") and "weight" in name]
            self._weights = [
                torch.vstack([stored[name].T, stored[name.replace("weight", "bias")]])
                for name in (*names, "head.weight")
            ]
        except (KeyError, TypeError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
            raise ValueError(f"{path} is not a net of PureTD") from error
        if (len(self._weights[0]), self._weights[-1].shape[1]) != (197, CHANCES):
            raise ValueError(f"{path} is not PureTD's net with 196 inputs and five outputs")

    def chances(self, states: Array, pupil: NetFile, threads: int) -> Array:
        # Both sides' points are counted as the side on roll counts them.
        sides = (SIDE, states[:, SIDE + 1 : SIDE + BAR]), (0, states[:, 24:0:-1])
        columns: list[Array] = []
        for side, points in sides:
            board = self._POINT[points].reshape(-1, 96)
            columns += [board, states[:, side + BAR] / 2, states[:, side + OFF] / 15]
        return turned(chances_by(self._weights, np.column_stack(columns).astype(np.float32)))


class NetTeacher:
    """Another of our nets."""

    knows_every_setup = True

    def __init__(self, variant: Variant, path: Path) -> None:
        self.nets = Nets.load(path, variant, or_alike=True)
        self._weights = stacked(self.nets.full.layers)

    def chances(self, states: Array, pupil: NetFile, threads: int) -> Array:
        return chances_by(self._weights, inputs_of(self.nets.full, states))


def _one_ply(nets: Nets, states: Array, threads: int) -> tuple[Array, Array]:
    """By state and roll: the roll's probability, and the mover's chances after the best reply."""
    shares = np.zeros((len(states), TILES), np.float32)
    chances = np.zeros((len(states), TILES, CHANCES), np.float32)

    def work(first: int) -> None:
        game, cube_info = game_of(nets), money_cube_info()
        for row in range(first, len(states), threads):
            weights, values = game.replies(states[row], cube_info, THEM)
            shares[row], chances[row] = weights / weights.sum(), values[:, :CHANCES]

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
    return shares, chances


class SearchTeacher:
    """The pupil itself at 1-ply, with the pruning net of the net that it started from."""

    knows_every_setup = True

    def __init__(self, variant: Variant, start: Path | None) -> None:
        self._start = Nets.load(start, variant, or_alike=True) if start else None

    def chances(self, states: Array, pupil: NetFile, threads: int) -> Array:
        nets = Nets.alone(pupil)
        if self._start and self._start.pruning is not self._start.full:
            nets = nets._replace(pruning=self._start.pruning)
        mean: Array = np.einsum("sr,src->sc", *_one_ply(nets, states, threads))
        return mean


class SampledSearchTeacher:
    """The pupil itself at 1-ply over a few throws, for power-transfer, where a reply is slow.

    A turn and its rivals get the same throws, so most of the noise cancels between them.
    """

    knows_every_setup = True
    _THROWS = 7

    def chances(self, states: Array, pupil: NetFile, threads: int) -> Array:
        offsets = np.random.default_rng(0).random(len(states) // SHOWN)
        chances = np.zeros((len(states), self._THROWS, CHANCES), np.float32)

        def work(first: int) -> None:
            game, cube_info = game_of(Nets.alone(pupil)), money_cube_info()
            trial = Trial.new(1, sees_dice=False)
            for turn in range(first, len(offsets), threads):
                for row in range(SHOWN * turn, SHOWN * (turn + 1)):
                    play = game.trial_player(states[row], cube_info, US)
                    for throw in range(self._THROWS):
                        trial.dice[0] = (throw + offsets[turn]) / self._THROWS
                        play(trial)
                        chances[row, throw] = trial.reached[0, :CHANCES]

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(work, range(threads)))
        mean: Array = chances.mean(axis=1)
        return mean


def teacher_named(name: str, variant: Variant, start: Path | None) -> Teacher:
    if variant.family != BACKGAMMON.family:
        if name != "search":
            raise ValueError(f"the only teacher of {variant.name} is search")
        return SampledSearchTeacher()
    if name == "search":
        return SearchTeacher(variant, start)
    if name != "bgsage" and not name.endswith(".pt"):
        return NetTeacher(variant, Path(name))
    if variant != BACKGAMMON:
        raise ValueError(f"{name} knows only plain backgammon")
    return SageTeacher() if name == "bgsage" else PureTdTeacher(Path(name))


@kernel
def _reconcile_each(states: Array, chances: Array) -> None:
    for index in range(len(states)):
        reconcile(chances[index], states[index, OFF] > 0, states[index, SIDE + OFF] > 0)


def _undecided(variant: Variant, trajectories: Trajectories) -> Array:
    """Each turn's states, without the turns that a table or a result decides."""
    *_, shown, size = trajectories.shown.shape
    flags = np.zeros(trajectories.shown.size // size, np.bool_)
    SELF_PLAY[variant.family].flag_undecided(trajectories.shown.reshape(-1, size), flags)
    turns: Array = trajectories.shown.reshape(-1, shown, size)[flags.reshape(-1, shown).all(axis=1)]
    return turns


def labelled(
    teacher: Teacher, trajectories: Trajectories, pupil: NetFile, threads: int
) -> tuple[Array, Array]:
    """Each turn's states with their chances."""
    turns = _undecided(pupil.variant, trajectories)
    states = turns.reshape(-1, turns.shape[-1])
    chances = np.ascontiguousarray(teacher.chances(states, pupil, threads))
    if pupil.variant.family == BACKGAMMON.family:
        _reconcile_each(states, chances)
    return turns, chances.reshape(-1, SHOWN, CHANCES)


def luck_labelled(nets: Nets, trajectories: Trajectories, threads: int) -> tuple[Array, Array]:
    """Each turn's state, with three figures for each re-roll.

    They are its probability, the equity that a unit of luck is worth, and its luck in equity.
    """
    turns = _undecided(nets.full.variant, trajectories)
    shares, chances = _one_ply(nets, turns[:, 0], threads)
    mean = np.einsum("sr,src->sc", shares, chances)[:, None]
    figures = np.broadcast_arrays(shares, swings(mean) @ POINTS, (chances - mean) @ POINTS)
    return turns, np.stack(figures, axis=1, dtype=np.float32)
