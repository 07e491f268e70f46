"""Teachers, which value positions for a net that does not learn from its games' own course."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Protocol

import numpy as np

from blotbook.analysis.engine.checkers.bearoffs import Bearoffs, bearoffs
from blotbook.analysis.engine.checkers.features import encode
from blotbook.analysis.engine.checkers.moves import points_won
from blotbook.analysis.engine.checkers.state import SIDE, SIZE
from blotbook.analysis.engine.checkers.tree import CheckersTree
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import THEM
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.nets.file import NetFile, layout_of
from blotbook.analysis.engine.nets.forward import CHANCES, UNIT, Layers, Net
from blotbook.analysis.engine.training.checkers_games import LAMBDA
from blotbook.analysis.engine.training.learner import activations
from blotbook.analysis.engine.training.trajectories import Trajectories
from blotbook.analysis.rules.variants import BACKGAMMON, Variant
from blotbook.notation.actions import BAR

SAGE, SEARCH = "bgsage", "search"

SHOWN = 3
"""How many positions of each turn a teacher is asked about: the next one, and two rejected."""


class Teacher(Protocol):
    def chances(self, states: Array, features: Array, pupil: Layers, threads: int) -> Array:
        """The mover's, in states after a play."""


class SageTeacher:
    """Mark Higgins's Open Sage."""

    def __init__(self, variant: Variant) -> None:
        if variant != BACKGAMMON:
            raise ValueError("bgsage knows only plain backgammon")
        try:
            import bgbot_cpp
            from bgsage.weights import default_weights
        except ImportError as error:
            raise ValueError('bgsage is not installed: pip install "blotbook[train]"') from error
        weights = default_weights()
        self._sage = bgbot_cpp
        self._net = bgbot_cpp.create_strategy(
            weights.strategy_type, weights.weight_paths_list, weights.hidden_sizes_list
        )

    def chances(self, states: Array, features: Array, pupil: Layers, threads: int) -> Array:
        points = states[:, 1:BAR] - states[:, SIDE + 24 : SIDE : -1]
        boards = np.column_stack([states[:, SIDE + BAR], points, states[:, BAR]]).tolist()
        asked = [(board, self._sage.CubeOwner.CENTERED) for board in boards]
        answers = self._sage.batch_evaluate_post_move(asked, self._net, threads)
        return np.array([answer["probs"] for answer in answers], np.float32).reshape(-1, CHANCES)


class NetTeacher:
    """Another net, such as one too large to search with."""

    def __init__(self, variant: Variant, path: Path) -> None:
        self.layers = NetFile.load(path, variant, or_alike=True).layers

    def chances(self, states: Array, features: Array, pupil: Layers, threads: int) -> Array:
        return activations(self.layers, features * np.float32(1 / UNIT))[-1]


class SearchTeacher:
    """The pupil itself, at 1-ply."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant

    def chances(self, states: Array, features: Array, pupil: Layers, threads: int) -> Array:
        def work(some: Array) -> list[Array]:
            tree, cube_info = CheckersTree(Net.of(pupil), self.variant), money_cube_info()
            replies = (tree.replies(state, cube_info, THEM) for state in some)
            return [weights @ values[:, :CHANCES] / weights.sum() for weights, values in replies]

        with ThreadPoolExecutor(threads) as pool:
            found = pool.map(work, np.array_split(states, threads))
            return np.array([chances for some in found for chances in some]).reshape(-1, CHANCES)


def teacher_named(name: str, variant: Variant) -> Teacher:
    if variant.family != BACKGAMMON.family:
        raise ValueError(f"{variant.name} has no teacher")
    if name in (SAGE, SEARCH):
        return (SageTeacher if name == SAGE else SearchTeacher)(variant)
    return NetTeacher(variant, Path(name))


@kernel
def _encode_each(states: Array, tables: Bearoffs, features: Array, going: Array) -> None:
    for index in range(len(states)):
        encode(states[index], tables, features[index])
        going[index] = not points_won(states[index])


def targets(
    teacher: Teacher, trajectories: Trajectories, variant: Variant, pupil: Layers, threads: int
) -> tuple[Array, Array]:
    """A finished game is never shown to a net, so the turn's own target stands in for it."""
    features, targets = (np.repeat(each, SHOWN, axis=0) for each in trajectories.targets(LAMBDA))
    states = trajectories.shown[:-1].reshape(-1, SIZE)
    shown = np.zeros((len(states), layout_of(variant).size), np.int16)
    going = np.zeros(len(states), np.bool_)
    _encode_each(states, bearoffs(), shown, going)
    features[going] = shown[going]
    targets[going] = teacher.chances(states[going], shown[going], pupil, threads)
    return features, targets
