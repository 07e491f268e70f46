"""Checks a mistake with a short rollout of the played move and of the best one.

In power-transfer one hit leads to another, and 1-ply stops in the middle of that exchange.
"""

import numpy as np

from blotbook.analysis.engine.cube import THEM
from blotbook.analysis.engine.filtering import FilteredSearch
from blotbook.analysis.engine.game import Depth

# A smaller loss is not worth the time.
_LEAST_LOSS = 0.06
# The rollout is noisy, so the 1-ply figure keeps the rest of the weight.
_WEIGHT = 0.8
# What lies beyond the rollout leaves an error of this share of the loss.
_SHARE_OF_LOSS = 0.25


class VerifiedSearch(FilteredSearch):
    _measured_error: float | None = None

    def verify(self, best: int, depth: Depth) -> None:
        """After `run`, given the play that is to be recommended."""
        search, plays, played = self.search, self.plays, self.move_list.played
        if played is None or plays[played].behind(plays[best], search.now) < _LEAST_LOSS:
            return
        if plays[best].is_exact or plays[played].is_exact:
            return
        corrections, moved = {}, []
        for row in (best, played):
            state = self.move_list.states[row]
            weights, outcomes = search.replies(state, THEM, depth)
            moved.append((outcomes - search.replies(state, THEM)[1])[:, search.now])
            corrections[row] = search.mean(weights, outcomes, THEM) - plays[row].value
        # The same moves with other transfers or charges lead to much the same game.
        if best not in self.move_list.like_played:
            for row in self.move_list.like_played:
                if row in plays and plays[row].depth == plays[played].depth:
                    corrections[row] = corrections[played]
        for row, correction in corrections.items():
            plays[row].values[depth] = plays[row].value + _WEIGHT * correction
            plays[row].depth = depth
        self.contenders = [best]

        # Each roll has its own trials, so their spread gives the noise of the mean.
        shares = weights / weights.sum()
        variance = np.cov(moved[0] - moved[1], aweights=weights) * (shares @ shares)
        beyond = _SHARE_OF_LOSS * abs(plays[played].behind(plays[best], search.now))
        usual = search.error(depth, self.error_scale)
        self._measured_error = usual + _WEIGHT * variance**0.5 + beyond

    def error(self, best: int, other: int) -> float:
        if self._measured_error is None:
            return super().error(best, other)
        return float(self._measured_error)
