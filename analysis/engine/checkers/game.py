"""The games played with checkers, as the search sees them."""

import numpy as np

from blotbook.analysis.engine.checkers.arrays import PAIR_INDEX, play_of, state_of
from blotbook.analysis.engine.checkers.endings.certain import certain_points
from blotbook.analysis.engine.checkers.endings.solver import Solver
from blotbook.analysis.engine.checkers.evaluator import (
    Evaluator,
    add_cubeful_equities,
    is_exact,
)
from blotbook.analysis.engine.checkers.kinds import KINDS, kind_of
from blotbook.analysis.engine.checkers.scratch import Scratch, find_play, value_plays
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HAND_SIZE,
    PLAYED,
    TILES,
    chance_weight,
    deal,
    give_up,
)
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import US, CubeInfo, new_value
from blotbook.analysis.engine.game import Level, MoveList, ShortRollout, Solve
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import CACHED
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import OFF, Roll


class CheckersGame:
    """What plain backgammon and the choice variants share. Each adds its own search."""

    sees_dice: bool
    simpler_within = 0.0
    short_rollout: ShortRollout | None = None
    horizon = 400
    kinds: tuple[str, ...] = KINDS
    kind = staticmethod(kind_of)
    is_exact = staticmethod(is_exact)
    certain_points = staticmethod(certain_points)

    def __init__(self, nets: Nets, cached: int = CACHED) -> None:
        self.evaluator = Evaluator.new(nets, cached)
        self.scratch = Scratch.new()

    def on_turn(self, situation: Situation, roll: Roll | None) -> Array:
        return state_of(situation, roll)

    def before_roll(self, situation: Situation) -> Array:
        return state_of(situation, mover=situation.player.opponent)

    def after(self, situation: Situation, play: Play) -> Array:
        state = state_of(situation.with_position(play.after), play.roll)
        give_up(state, state[HAND : HAND + HAND_SIZE].tolist().index(PAIR_INDEX[play.roll.pair]))
        return state

    def move_list(self, state: Array, cube_info: CubeInfo, mover: int) -> MoveList:
        scratch = self.scratch
        count = value_plays(state, self.evaluator, cube_info, mover, scratch)
        return MoveList(scratch.plays[:count], scratch.equities[:count], scratch.chances[:count])

    def root_moves(
        self, state: Array, cube_info: CubeInfo, level: Level, *, played: Play | None
    ) -> MoveList:
        moves = self.move_list(state, cube_info, US)
        states, equities, chances = moves.states.copy(), moves.equities.copy(), moves.chances.copy()
        groups: tuple[Array, ...] = ()
        if self.sees_dice:
            pairs = states[:, PLAYED]
            groups = tuple((pairs == pair).nonzero()[0] for pair in dict.fromkeys(pairs.tolist()))
        row = None
        if played:
            (us, them), pair = played.after, PAIR_INDEX[played.roll.pair]
            if (row := find_play(states, pair, bytes(us.counts), bytes(them.counts))) < 0:
                raise ValueError("`played` is not a legal play here")
        return MoveList(states, equities, chances, True, groups, row)

    def play(self, state: Array, after: Array) -> Play:
        return play_of(after)

    def key(self, after: Array) -> object:
        return after.tobytes()[:PLAYED]

    def weights(self, after: Array) -> Array:
        return np.array([chance_weight(after, pair) for pair in range(TILES)], float)

    def outcome(self, after: Array, roll: Roll) -> int:
        return PAIR_INDEX[roll.pair]

    def dealt(self, after: Array, outcome: int) -> Array:
        state = np.empty_like(after)
        deal(after, outcome, state)
        return state

    def static(self, after: Array, chances: Array, cube_info: CubeInfo, mover: int) -> Array:
        value = new_value(chances)
        add_cubeful_equities(after, self.evaluator.tables, cube_info, mover, value)
        return value

    def borne_off(self, after: Array) -> int:
        return int(after[OFF])

    def solver(self, situation: Situation, cube_info: CubeInfo, budget: int) -> Solve | None:
        return Solver(self.evaluator.tables, cube_info, budget).outcomes if budget else None
