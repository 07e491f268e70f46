"""Lessons from Mark Higgins's Open Sage (bgsage), in the plain backgammon that it knows."""

import numpy as np

from blotbook.analysis.engine.checkers.features import encode
from blotbook.analysis.engine.checkers.state import SIDE, SIZE, USUAL_SETUP
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.training.stretch import Stretch
from blotbook.notation.actions import BAR, OFF

SHOWN = 3
"""How many positions of each turn the teacher is asked about: the next one, and two rejected."""


@kernel
def _encode_each(states: Array, features: Array) -> None:
    for index in range(len(states)):
        encode(states[index], features[index])


class Teacher:
    def __init__(self) -> None:
        try:
            import bgbot_cpp
            from bgsage.weights import default_weights
        except ImportError as error:
            raise ValueError('--taught needs bgsage: pip install "blotbook[train]"') from error
        weights = default_weights()
        self._sage = bgbot_cpp
        self._net = bgbot_cpp.create_strategy(
            weights.strategy_type, weights.weight_paths_list, weights.hidden_sizes_list
        )

    @staticmethod
    def known(starts: Array) -> Array:
        """In other setups it misjudges even the positions that it can read."""
        return np.compress(starts[:, USUAL_SETUP], starts, axis=0)

    def chances(self, states: Array, threads: int = 1) -> Array:
        """The mover's, in states after a play."""
        points = states[:, 1:BAR] - states[:, SIDE + 24 : SIDE : -1]
        boards = np.column_stack([states[:, SIDE + BAR], points, states[:, BAR]]).tolist()
        asked = [(board, self._sage.CubeOwner.CENTERED) for board in boards]
        answers = self._sage.batch_evaluate_post_move(asked, self._net, threads)
        return np.array([answer["probs"] for answer in answers], np.float32).reshape(-1, 5)

    def lessons(self, stretch: Stretch, threads: int) -> tuple[Array, Array]:
        """A finished game is never shown to a net, so the turn's own lesson stands in for it."""
        features, targets = (np.repeat(each, SHOWN, axis=0) for each in stretch.lessons())
        states = stretch.shown[:-1].reshape(-1, SIZE)
        known = np.flatnonzero(states[:, OFF] < 15)
        taught = np.zeros((len(known), features.shape[1]), np.int16)
        _encode_each(states[known], taught)
        features[known], targets[known] = taught, self.chances(states[known], threads)
        return features, targets
