"""The games played with checkers, as the search sees them."""

from collections.abc import Mapping

import numpy as np

from blotbook.analysis.engine.checkers import endings
from blotbook.analysis.engine.checkers.arrays import PAIR_INDEX, play_of, state_of
from blotbook.analysis.engine.checkers.evaluator import (
    Evaluator,
    appraise,
    cube_share,
    evaluator_for,
    is_exact,
)
from blotbook.analysis.engine.checkers.plain import Searcher, search_rolls
from blotbook.analysis.engine.checkers.search import Scratch, value_plays, value_replies
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    PLAYED,
    SIDE,
    TILES,
    USUAL_SETUP,
    chance_weight,
    deal,
    give_up,
)
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, VALUE_SIZE, Stakes, new_value
from blotbook.analysis.engine.nets.file import WEIGHTS, NetFile
from blotbook.analysis.engine.nets.forward import Net
from blotbook.analysis.engine.tree import Level, Sieve, Survey, Tree
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Variant
from blotbook.notation.actions import OFF, Roll

_ONE_TURN = Sieve(6, 0.12, 2, 0.3)
_CHOICE_SIEVES = {
    Level.FAST: (),
    Level.NORMAL: (_ONE_TURN,),
    Level.DEEP: (_ONE_TURN, Sieve(3, 0.05, 1, 0.1)),
}
_PLAIN_SIEVES = {
    Level.FAST: (),
    Level.NORMAL: (Sieve(6, 0.09), Sieve(4, 0.03)),
    Level.DEEP: (Sieve(16, 0.2), Sieve(8, 0.08), Sieve(3, 0.02)),
}


class CheckersTree:
    """With pairs held."""

    sees_dice, reach, horizon = True, 1, 400
    sieves: Mapping[Level, tuple[Sieve, ...]] = _CHOICE_SIEVES

    def __init__(self, net: Net, variant: Variant) -> None:
        self.net = net
        self.evaluator = evaluator_for(net, variant)
        self.scratch = Scratch.new()

    def _evaluator(self, state: Array) -> Evaluator:
        return self.evaluator

    def on_turn(self, situation: Situation, roll: Roll | None) -> Array:
        return state_of(situation, roll)

    def before_roll(self, situation: Situation) -> Array:
        return state_of(situation.seen_by(situation.player.opponent))

    def after(self, situation: Situation, play: Play) -> Array:
        state = state_of(situation.with_position(play.after), play.roll)
        give_up(state, state[HAND : HAND + HAND_SIZE].tolist().index(PAIR_INDEX[play.roll.pair]))
        return state

    def options(self, state: Array, stakes: Stakes, mover: int) -> Survey:
        scratch = self.scratch
        count = value_plays(state, self._evaluator(state), stakes, mover, scratch)
        return Survey(scratch.plays[:count], scratch.merits[:count], scratch.chances[:count])

    def survey(
        self, state: Array, stakes: Stakes, level: Level, *, varied: bool, played: Play | None
    ) -> Survey:
        states, merits, chances = (array.copy() for array in self.options(state, stakes, US)[:3])
        pairs = states[:, PLAYED]
        held = dict.fromkeys(pairs.tolist()) if self.sees_dice else ()
        groups = tuple((pairs == pair).nonzero()[0] for pair in held)
        row = None
        if played:
            us, them = (np.array(side.counts, np.int8) for side in played.after)
            same = (states[:, :HAND] == us).all(1) & (states[:, SIDE : SIDE + HAND] == them).all(1)
            rows = (same & (pairs == PAIR_INDEX[played.roll.pair])).nonzero()[0]
            if not len(rows):
                raise ValueError("`played` is not a legal play here")
            row = int(rows[0])
        return Survey(states, merits, chances, True, groups, row)

    def play(self, state: Array, after: Array) -> Play:
        return play_of(after)

    def key(self, after: Array) -> object:
        return after[:PLAYED].tobytes()

    def weights(self, after: Array) -> Array:
        return np.array([chance_weight(after, pair) for pair in range(TILES)], float)

    def outcome(self, after: Array, roll: Roll) -> int:
        return PAIR_INDEX[roll.pair]

    def dealt(self, after: Array, outcome: int) -> Array:
        state = np.empty_like(after)
        deal(after, outcome, state)
        return state

    def static(self, after: Array, chances: Array, stakes: Stakes, mover: int) -> Array:
        value = new_value(chances)
        appraise(after, self.evaluator.tables, stakes, mover, value)
        return value

    def replies(
        self, after: Array, stakes: Stakes, replier: int, depth: int = 1
    ) -> tuple[Array, Array]:
        weights, values = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        value_replies(after, self.evaluator, stakes, replier, self.scratch, weights, values)
        return weights, values

    def is_exact(self, after: Array, stakes: Stakes) -> bool:
        return is_exact(after, stakes)

    def cube_share(self, after: Array) -> float:
        return cube_share(after)

    def borne_off(self, after: Array) -> int:
        return int(after[OFF])

    def certain_points(self, after: Array) -> int:
        return endings.certain_points(after)

    def is_ending(self, after: Array) -> bool:
        return endings.is_ending(after)


class PlainTree(CheckersTree):
    """The taught net knows the usual setups only, so the others have a net of their own."""

    sees_dice, reach = False, 2
    sieves = _PLAIN_SIEVES

    def __init__(self, net: Net, variant: Variant) -> None:
        super().__init__(net, variant)
        rough, other = (
            Net.of(NetFile.load(WEIGHTS / f"{variant.name}-{kind}.npz", variant).layers)
            for kind in ("rough", "other")
        )
        self._searchers = (
            Searcher.new(evaluator_for(other, variant), other, self.scratch),
            Searcher.new(self.evaluator, rough, self.scratch),
        )

    def _evaluator(self, state: Array) -> Evaluator:
        return self._searchers[int(state[USUAL_SETUP])].evaluator

    def replies(
        self, after: Array, stakes: Stakes, replier: int, depth: int = 1
    ) -> tuple[Array, Array]:
        weights, values = np.empty(TILES), np.zeros((TILES, VALUE_SIZE))
        searcher = self._searchers[int(after[USUAL_SETUP])]
        search_rolls(after, searcher, stakes, replier, depth, weights, values)
        return weights, values


def tree_for(net: Net, variant: Variant) -> Tree:
    return (CheckersTree if variant.pairs else PlainTree)(net, variant)
