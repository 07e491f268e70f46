"""Self-play with checkers."""

from collections.abc import Collection
from random import Random

import numpy as np

from blotbook.analysis.engine.checkers.arrays import state_of
from blotbook.analysis.engine.checkers.endings.bearoffs import Bearoffs, bearoffs
from blotbook.analysis.engine.checkers.endings.certain import certain_points
from blotbook.analysis.engine.checkers.evaluator import BoardNet, Evaluator, is_bearoff
from blotbook.analysis.engine.checkers.inputs.features import encode, new_board
from blotbook.analysis.engine.checkers.mcts.luck_head import reroll_luck
from blotbook.analysis.engine.checkers.moves import rearmost
from blotbook.analysis.engine.checkers.scratch import Scratch, value_plays
from blotbook.analysis.engine.checkers.state import HAND, NO_PAIR, PAIRS_HELD, deal, draw
from blotbook.analysis.engine.compiling import Array, Record, argmax, copy, kernel
from blotbook.analysis.engine.cube import US, CubeInfo
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import MOST_INPUTS, UNIT
from blotbook.analysis.engine.training.rare import rare_position
from blotbook.analysis.engine.training.trajectories import ENDED, GOES_ON, JUMPED, Trajectories
from blotbook.analysis.rules.dealing import deal_opening
from blotbook.analysis.rules.variants import Rules, Variant

LAMBDA = 0.7
_SETUPS = {"standard": 62, "nackgammon": 14, "hypergammon": 12, "longgammon": 6, "race": 6}
_DICE = {"dice": 70, "dominoes": 18, "dominoes-no-blanks": 12}
# A net must also value the plays that it rejects, so this share of turns takes one of them:
# one of the runners-up, or now and then any play at all.
_EXPLORED = 0.12
_RUNNERS_UP = 4
# This share of standard games starts from a structure that self-play seldom reaches.
_RARE = 0.2


def workspace(nets: Nets) -> tuple[Evaluator, BoardNet, Scratch]:
    return Evaluator.new(nets), BoardNet.of(nets.luck), Scratch.new()


@kernel
def _encode_each(states: Array, tables: Bearoffs, board: Record, row: Array, inputs: Array) -> None:
    for index in range(len(states)):
        encode(states[index], tables, board, row)
        for cell in range(inputs.shape[1]):
            inputs[index, cell] = row[cell] * np.float32(1 / UNIT)


def write_inputs(states: Array, inputs: Array, board_only: bool) -> None:
    board, row = new_board(board_only=board_only), np.zeros(MOST_INPUTS, np.int16)
    _encode_each(states, bearoffs(), board, row, inputs)


def starts(variant: Variant, rng: Random, count: int, setups: Collection[str] = _SETUPS) -> Array:
    """States before a first turn, over the setups and every kind of dice."""
    states = []
    for setup in rng.choices(list(setups), [_SETUPS[name] for name in setups], k=count):
        dice = rng.choices(list(_DICE), list(_DICE.values()))[0] if variant.pairs else "dice"
        rules = Rules(variant, setup, dice, discard=dice != "dice" and rng.random() < 0.4)
        situation = deal_opening(rules, rng)
        if setup == "standard" and rng.random() < _RARE:
            situation = situation.with_position(rare_position(rng))
        state = state_of(situation)
        state[HAND] = NO_PAIR
        states.append(state)
    return np.array(states)


@kernel
def flag_undecided(states: Array, flags: Array) -> None:
    for index in range(len(states)):
        flags[index] = not (certain_points(states[index]) or is_bearoff(states[index]))


@kernel
def _take_best(equities: Array, count: int) -> int:
    """The best play that has not been taken yet."""
    best = argmax(equities[:count])
    equities[best] = -np.inf
    return best


@kernel
def _exploratory_play(equities: Array, count: int, uniform: float) -> int:
    rank, rest = divmod(uniform * (_RUNNERS_UP + 1), 1)
    chosen = min(int(rest * count), count - 1)
    if rank < min(_RUNNERS_UP, count - 1):
        for _ in range(int(rank) + 1):
            chosen = _take_best(equities, count)
    return chosen


@kernel
def play(
    game: int,
    games: Array,
    fresh: Array,
    uniforms: Array,
    trajectories: Trajectories,
    cube_info: CubeInfo,
    evaluator: Evaluator,
    luck_head: BoardNet,
    scratch: Scratch,
) -> None:
    after = games[game]
    for turn in range(len(uniforms)):
        pair = draw(after, uniforms[turn, game, 0])
        if after[PAIRS_HELD]:
            trajectories.lucks[turn, game] = reroll_luck(after, pair, luck_head, evaluator.tables)
        deal(after, pair, scratch.state)
        count = value_plays(scratch.state, evaluator, cube_info, US, scratch)
        best = chosen = _take_best(scratch.equities, count)
        if uniforms[turn, game, 2] < _EXPLORED:
            chosen = _exploratory_play(scratch.equities, count, uniforms[turn, game, 2] / _EXPLORED)
        copy(scratch.plays[chosen], after)
        copy(scratch.chances[best], trajectories.chances[turn, game])
        trajectories.fates[turn, game] = GOES_ON if chosen == best else JUMPED
        if not rearmost(after, 0):
            trajectories.fates[turn, game] = ENDED
            copy(fresh[min(int(uniforms[turn, game, 1] * len(fresh)), len(fresh) - 1)], after)
        for index in range(trajectories.shown.shape[2]):
            shown = after
            if index:
                # The first is the runner-up, which is the play that most needs telling apart.
                uniform = uniforms[turn, game, 1] * (index > 1)
                shown = scratch.plays[_exploratory_play(scratch.equities, count, uniform)]
            copy(shown, trajectories.shown[turn, game, index])
