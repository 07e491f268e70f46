"""The best reply to each throw, and the short rollouts that go on from those replies."""

from collections.abc import Callable, Hashable
from functools import cache, partial

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, VALUE_SIZE, CubeInfo, slot
from blotbook.analysis.engine.game import Replies
from blotbook.analysis.engine.nets.forward import Net
from blotbook.analysis.engine.power.arrays import renumbered
from blotbook.analysis.engine.power.features import is_deadlock
from blotbook.analysis.engine.power.search import MEDIUM, NARROW, best_turn
from blotbook.analysis.engine.power.shortlist import Effort, Evaluator, Workspace
from blotbook.analysis.engine.power.state import (
    COUNT,
    NO_CHARGES,
    NO_TRANSFERS,
    OPENING,
    SIDE,
    SIZE,
    throw,
)
from blotbook.analysis.engine.power.steps import points_won
from blotbook.analysis.engine.power.trial import play_on, set_value
from blotbook.analysis.engine.trials import Trial, result
from blotbook.notation.actions import IN

# An outcome is 7a + b, where b is 0 on the first turn. With one die in the boneyard, b is red.
_OUTCOMES = 49
_TURNS = 3
_REMEMBERED = 32
# Where looking ahead changes the net's figure, looking further would change it this much again.
_STILL_TO_MOVE = 0.8


def weights_of(after: Array) -> Array:
    weights = np.zeros((7, 7))
    if after[OPENING]:
        weights[1:, 0] = 1
    elif after[SIDE + COUNT + IN] == 1:
        weights[1:, 1:] = 1
    else:
        weights[1:, 1:] = np.tri(6) + np.tri(6, k=-1)
    return weights.ravel()


def dealt(after: Array, outcome: int) -> Array:
    state = np.zeros(SIZE, np.int16)
    throw(after, *divmod(int(outcome), 7), 1, state)
    state[NO_TRANSFERS] = state[NO_CHARGES] = False
    return state


def is_over(after: Array) -> bool:
    return bool(points_won(after)) or is_deadlock(after)


@cache
def _stratified_dice(trials: int, batch: int) -> Array:
    """By trial and turn. Every turn has the throws in even shares, and every play gets the same."""
    rng = np.random.default_rng(batch)
    return rng.permuted((np.arange(trials)[:, None] + rng.random(_TURNS)) / trials, axis=0)


class ReplySearch:
    def __init__(self, net: Net, workspace: Callable[[Effort], Workspace]) -> None:
        self._net, self._workspace = net, workspace
        self._found: dict[Hashable, dict[int, Array]] = {}

    def _turns(self, after: Array, theirs: CubeInfo, effort: Effort) -> dict[int, Array]:
        """Searched from the replier's side, so that the next turn's luck and cube can use them."""
        start, evaluator = renumbered(after), Evaluator(self._net, theirs, US)
        key = effort, *(np.asarray(each).tobytes() for each in (start, *theirs))
        if key not in self._found:
            if len(self._found) == _REMEMBERED:
                del self._found[next(iter(self._found))]
            outcomes = weights_of(start).nonzero()[0].tolist()
            turns = {outcome: np.zeros(SIZE, np.int16) for outcome in outcomes}
            for outcome, turn in turns.items():
                best_turn(dealt(start, outcome), evaluator, self._workspace(effort), turn)
            self._found[key] = turns
        return self._found[key]

    def replies(self, after: Array, cube_info: CubeInfo, replier: int, effort: Effort) -> Replies:
        evaluator = Evaluator(self._net, cube_info, replier)
        values = np.zeros((_OUTCOMES, VALUE_SIZE))
        for outcome, turn in self._turns(after, cube_info.seen_by(replier), effort).items():
            set_value(turn, evaluator, values[outcome])
        return weights_of(after), values

    def trial_player(self, after: Array, cube_info: CubeInfo, mover: int) -> Callable[[Trial], int]:
        room = self._workspace(NARROW), np.zeros(SIZE, np.int16)
        return partial(play_on, after, mover, self._net, cube_info, *room)

    def rolled(self, after: Array, cube_info: CubeInfo, replier: int, batch: int) -> Array:
        evaluator = Evaluator(self._net, cube_info, replier)
        turns = self._turns(after, cube_info.seen_by(replier), MEDIUM)
        values = np.zeros((_OUTCOMES, VALUE_SIZE))
        trial, dice = Trial.new(_TURNS, sees_dice=False), _stratified_dice(len(turns), batch)
        for (outcome, turn), uniforms in zip(turns.items(), dice, strict=True):
            if is_over(turn):
                set_value(turn, evaluator, values[outcome])
            else:
                trial.dice[:] = uniforms
                play = self.trial_player(turn, cube_info, replier)
                result(trial, play(trial), cube_info, replier, values[outcome])
        return values

    def own_error(self, after: Array, value: Array, cube_info: CubeInfo, mover: int) -> float:
        static, now = np.zeros(VALUE_SIZE), slot(0, cube_info.owner)
        set_value(after, Evaluator(self._net, cube_info, mover), static)
        return _STILL_TO_MOVE * abs(float(value[now] - static[now]))
