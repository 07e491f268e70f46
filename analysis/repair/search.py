"""A best-first beam search for the cheapest explanation of a game.

An explanation is replayed until it meets an error, and is then extended by each slip that gets past
it. So a wrong repair of one error is found out by the turns that follow, whatever other slips they
have.
"""

from collections import Counter
from heapq import heappop, heappush
from itertools import count
from math import inf

from blotbook.analysis.repair.editor import Editor
from blotbook.analysis.repair.explanations import Explanation, Slip, Trial
from blotbook.analysis.repair.suspects import Stage, Suspects
from blotbook.notation.records import Match

MOST_SLIPS = 10
# An explanation comes close to another if it costs less than this much more.
CLOSE = 0.75
# The work allowed for one stage of one error, about 0.2 s. The whole search may do twice this
# much, and as much again for each slip that it has found.
WORK = 12_000
# Of the explanations with the same number of slips, this many are extended.
_WIDTH = 8
# This many other repairs of each error are tried in the place of the best.
_ALTERNATIVES = 12


class Search:
    def __init__(self, match: Match, trial: Trial, most_slips: int) -> None:
        self.trial, self.editor = trial, Editor(match, trial)
        self.most_slips = min(most_slips, MOST_SLIPS)
        self.leader = trial.run(())
        self.seen = [self.leader]
        # No likely slip was left untried for lack of time.
        self.is_thorough = True
        # The cost of the cheapest explanation that reaches the end.
        self.bound = inf
        self._queue: list[tuple[float, int, Stage, Explanation, Suspects | None]] = []
        self._order, self._extended = count(), Counter[int]()

    def _postpone(self, stopped: Explanation, stage: Stage, suspects: Suspects | None) -> None:
        # The later stages take far more work, so their cost counts twice.
        priority = stopped.cost + 2 * stage
        heappush(self._queue, (priority, next(self._order), stage, stopped, suspects))

    def _add(self, explanation: Explanation) -> None:
        self.seen.append(explanation)
        self.leader = min(self.leader, explanation, key=lambda each: each.cost)
        if not explanation.error:
            self.bound = min(self.bound, explanation.cost)
        elif len(explanation.slips) < self.most_slips:
            self._postpone(explanation, Stage.TYPOS, None)

    def _begin(self, stopped: Explanation) -> Suspects | None:
        """Extends an explanation in the ways that need no search, if the beam has room for it."""
        self._extended[len(stopped.slips)] += 1
        if self._extended[len(stopped.slips)] > _WIDTH:
            return None
        suspects = Suspects(stopped, self.editor)
        evident = suspects.evident()
        for extended in [evident] if evident else suspects.unexplained():
            self._add(extended)
        if evident or not suspects.can_be_edited:
            return None
        self._postpone(stopped, Stage.WRONG_MOVES, suspects)
        self._postpone(stopped, Stage.FAR_FETCHED, suspects)
        return suspects

    def _search(self) -> None:
        trial = self.trial
        self._postpone(self.leader, Stage.TYPOS, None)
        while self._queue:
            _, _, stage, stopped, suspects = heappop(self._queue)
            if sum(slip.cost for slip in stopped.slips) + stage >= self.bound + CLOSE:
                continue
            typos = sum(slip.cost < Stage.WRONG_MOVES for slip in stopped.slips)
            slips = max(len(self.leader.slips), min(typos, 2), 1)
            allowed = WORK * min(2 + slips, 2 * self.most_slips - 1)
            trial.work_limit = min(trial.work + WORK, allowed)
            if not trial.is_spent and (suspects := suspects or self._begin(stopped)):
                for extended in suspects.searched(stage):
                    self._add(extended)
            if trial.is_spent and stage is Stage.TYPOS:
                self.is_thorough = False

    def _alternatives(self, best: Explanation, slip: Slip) -> list[Explanation]:
        """The best explanation with other repairs in the place of one slip."""
        place = best.slips.index(slip)
        before, after = best.slips[:place], best.slips[place + 1 :]
        others = [
            other
            for other in self.seen
            if other.slips[place:] and other.slips[-1].referee is slip.referee
            if other.slips[-1].guess and other.slips[-1] is not slip
        ]
        others = sorted(others, key=lambda other: other.cost)[:_ALTERNATIVES]
        if not after:
            return others
        return [self.trial.run((*before, other.slips[-1], *after)) for other in others]

    def run(self) -> tuple[Explanation, list[Explanation]]:
        """The best explanation, and those near it or one slip from it, cheapest first."""
        self._search()
        ended = [explanation for explanation in self.seen if not explanation.error]
        cut_short = self.trial.run(self.leader.slips, to_the_end=True)
        best = min([*ended, cut_short], key=lambda each: round(each.cost, 6))
        others = [each for each in ended if each is not best and each.cost < best.cost + 2 * CLOSE]
        others += [other for slip in best.slips for other in self._alternatives(best, slip)]
        return best, sorted(others, key=lambda other: other.cost)
