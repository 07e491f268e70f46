"""Checks a mistake or a close cube with a short rollout.

In power-transfer one hit leads to another, and 1-ply stops in the middle of that exchange.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, US, mean_value
from blotbook.analysis.engine.filtering import FilteredSearch
from blotbook.analysis.engine.game import Depth, Level
from blotbook.analysis.engine.lookahead import Lookahead


class _Effort(NamedTuple):
    # The depth that the rollout counts as.
    depth: Depth
    batches: int
    # It stops early once the loss, less its error, is this large.
    enough: float
    # It does not start if that is this large at 1-ply, since the mark could hardly change.
    obvious: float


_EFFORTS = {
    Level.NORMAL: _Effort(Depth.TWO_PLY, 2, 0.04, 0.25),
    Level.DEEP: _Effort(Depth.THREE_PLY, 14, np.inf, np.inf),
}
# A smaller loss is not worth the time.
_LEAST_LOSS = 0.06
# The rollout is noisy, so the 1-ply figure keeps the rest of the weight.
_WEIGHT = 0.8
# What lies beyond the rollout leaves an error of this share of a loss.
_SHARE_OF_LOSS = 0.25
# In a cube decision it leaves this error, and this share of how far the rollout moved the equity.
_CUBE_ERROR, _STILL_TO_MOVE = 0.25, 0.25


def verifies(search: Lookahead) -> bool:
    return search.game.short_rollout is not None and search.level in _EFFORTS


def _rolled(search: Lookahead, after: Array, replier: int) -> Iterator[Array]:
    """The value of each outcome of the dice, as the mean of ever more batches."""
    rollout, batches = search.game.short_rollout, []
    assert rollout
    for batch in range(_EFFORTS[search.level].batches):
        batches.append(rollout.rolled(after, search.cube_info, replier, batch))
        yield np.mean(batches, axis=0)


def verified_cube(search: Lookahead, waiting: Array, value: Array) -> tuple[Array, Depth, float]:
    """Our value before rolling with its depth and its error, given the value at 1-ply."""
    *_, outcomes = _rolled(search, waiting, US)
    rolled = mean_value(search.game.weights(waiting), outcomes)
    error = _CUBE_ERROR + _STILL_TO_MOVE * abs(float((rolled - value)[search.now]))
    return rolled, _EFFORTS[search.level].depth, error


class VerifiedSearch(FilteredSearch):
    _measured_error: float | None = None

    def verify(self, best: int) -> None:
        """After `run`, given the play that is to be recommended."""
        search, plays, played = self.search, self.plays, self.move_list.played
        if played is None or plays[best].is_exact or plays[played].is_exact:
            return
        effort, loss = _EFFORTS[search.level], plays[played].behind(plays[best], search.now)
        if loss < _LEAST_LOSS:
            return
        self._measured_error = self.error(best, played) + _SHARE_OF_LOSS * loss
        if loss - self._measured_error > effort.obvious:
            return
        states = self.move_list.states[[best, played]]
        (weights, ours), (_, others) = (search.replies(state, THEM) for state in states)
        shares, usual = weights / weights.sum(), search.error(effort.depth, self.error_scale)
        for rolled in zip(*(_rolled(search, state, THEM) for state in states), strict=True):
            corrections = {
                row: _WEIGHT * (search.mean(weights, outcomes.copy(), THEM) - plays[row].value)
                for row, outcomes in zip((best, played), rolled, strict=True)
            }
            gap = plays[best].value + corrections[best] - plays[played].value - corrections[played]
            # Each roll has its own trials, so their spread gives the noise of the mean.
            moved = (rolled[0] - ours - rolled[1] + others)[:, search.now]
            noise = (np.cov(moved, aweights=weights) * (shares @ shares)) ** 0.5
            loss = float(gap[search.now])
            self._measured_error = usual + _WEIGHT * noise + _SHARE_OF_LOSS * abs(loss)
            if loss - self._measured_error > effort.enough:
                break
        # The same moves with other transfers or charges lead to much the same game.
        if best not in self.move_list.like_played:
            for row in self.move_list.like_played:
                if row in plays and plays[row].depth == plays[played].depth:
                    corrections[row] = corrections[played]
        for row, correction in corrections.items():
            plays[row].values[effort.depth] = plays[row].value + correction
            plays[row].depth = effort.depth
        self.contenders = [best]

    def error(self, best: int, other: int) -> float:
        if self._measured_error is None:
            return super().error(best, other)
        return float(self._measured_error)
