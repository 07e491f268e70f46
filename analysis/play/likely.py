"""A roll's likeliest plays, at once: nobody who is transcribing should wait for the engine."""

import threading
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from blotbook.analysis.rules.position import HOME, POINTS, Play, Side, opposite
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Variant
from blotbook.notation.actions import BAR, OFF, Roll

if TYPE_CHECKING:
    from blotbook.analysis.engine.engine import Engine

_MOST_PLAYS = 500
# What a rule of thumb gives for each point that is made.
_MADE = {6: 5, 5: 5, 4: 4, 20: 4, 7: 3.5, 21: 3.5, 18: 3, 8: 3, 3: 2.5, 22: 2, 9: 2, 13: 2, 2: 1.5}


def _in_a_race(us: Side) -> float:
    """Checkers off and filled home points are good, and pips left outside are bad."""
    outside = sum(count * max(place - HOME + 2, 0) for place, count in enumerate(us.counts))
    return 4 * us.counts[OFF] - outside / 2 + sum(map(bool, us.counts[1 : HOME + 1]))


def rule_of_thumb(play: Play) -> float:
    """Points, hits and pieces off are good. Blots within reach and buried pieces are bad."""
    us, them = play.after
    last = opposite(min(them.rearmost, BAR))
    if us.rearmost < last:
        return _in_a_race(us)
    made = sum(_MADE.get(point, 1) for point in POINTS if us.counts[point] > 1)
    blots = sum(0.3 + opposite(p) / 12 for p in POINTS if us.counts[p] == 1 and last < p < 18)
    buried = us.counts[1] + us.counts[2] / 2
    hits = 2 * them.counts[BAR] + them.pips / 6
    return made - blots - buried + hits + 1.5 * us.counts[OFF] - us.rearmost / 12


class _NotCompiledError(Exception):
    pass


class LikelyPlays:
    """The net ranks them once a thread has loaded it. If it would have to be compiled, or until
    then, a rule of thumb does."""

    def __init__(self, variant: Variant) -> None:
        self._engine: Engine | None = None
        self.loading = threading.Thread(target=self._load, args=(variant,))

    def _load(self, variant: Variant) -> None:
        from blotbook.analysis.engine.compiling import on_compile
        from blotbook.analysis.engine.engine import Engine

        def give_up(under_way: int) -> None:
            if under_way and threading.current_thread() is self.loading:
                raise _NotCompiledError

        on_compile(give_up)
        with suppress(_NotCompiledError):
            engine = Engine(variant, "fast")
            engine.warm_up()
            self._engine = engine

    def of(self, situation: Situation, roll: Roll, count: int) -> list[Play]:
        """Best first."""
        if self._engine and situation.holdings.known:
            return self._engine.static_plays(situation, roll, count)
        plays = islice(situation.legal_plays(roll), _MOST_PLAYS)
        return sorted(plays, key=rule_of_thumb, reverse=True)[:count]
