"""Self-play in power-transfer."""

from random import Random

import numpy as np

from blotbook.analysis.engine.compiling import Array, argmax, copy, kernel
from blotbook.analysis.engine.cube import US, CubeInfo
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import UNIT, Net, settle
from blotbook.analysis.engine.power.arrays import after_state
from blotbook.analysis.engine.power.features import encode, evaluate, is_deadlock
from blotbook.analysis.engine.power.search import HASTY, search
from blotbook.analysis.engine.power.shortlist import Evaluator, Workspace
from blotbook.analysis.engine.power.state import (
    BUTTONS,
    CHARGE_POINT,
    CHARGE_SLOTS,
    IDLE,
    OPENING,
    PLACE,
    SIDE,
    STEP_COUNT,
    clone,
    throw,
)
from blotbook.analysis.engine.power.steps import charge, points_won
from blotbook.analysis.engine.training.trajectories import ENDED, GOES_ON, JUMPED, Trajectories
from blotbook.analysis.rules.position import Position
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.variants import Rules, Variant
from blotbook.notation.actions import BAR

# A game is hundreds of turns, so each result has to reach further back than with checkers.
LAMBDA = 0.75
# The chance that a turn is followed by a change of buttons, and by a new game. Without the first,
# the net would never see a charge that it thinks bad or a button kept longer than it likes.
_RANDOM_BUTTONS = 0.04
_RESTART = 0.001
# This share of games may have house rules, and then has each with this chance.
_ANY_HOUSE_RULES, _EACH_HOUSE_RULE = 0.5, 0.3
# A game in which nothing has moved for this long counts as a deadlock.
_DEADLOCK = 60


def workspace(nets: Nets) -> tuple[Net, Workspace]:
    return Net.of(nets.full.layers), Workspace.new(HASTY)


@kernel
def _encode_each(states: Array, row: Array, inputs: Array) -> None:
    for index in range(len(states)):
        row[:] = 0
        encode(states[index], row)
        for cell in range(len(row)):
            inputs[index, cell] = row[cell] * np.float32(1 / UNIT)


def write_inputs(states: Array, inputs: Array, board_only: bool) -> None:
    _encode_each(states, np.zeros(inputs.shape[1], np.int16), inputs)


def _house(rng: Random) -> House:
    chance = _EACH_HOUSE_RULE if rng.random() < _ANY_HOUSE_RULES else 0
    return House(*(rng.random() < chance for _ in House._fields))


def starts(variant: Variant, rng: Random, count: int) -> Array:
    side = Rules.of(variant).starting_side()
    return np.array(
        [after_state(Position(side, side), _house(rng), opening=True) for _ in range(count)]
    )


@kernel
def _randomise_buttons(after: Array, uniform: float) -> None:
    """Hands the mover some buttons back, and half the time places one at random."""
    bits = int(uniform * (1 << 20))
    placed = 0
    for slot in range(CHARGE_SLOTS):
        placed += after[SIDE + CHARGE_POINT + slot] > 0
    for kind in range(2):
        after[BUTTONS + kind] = min(bits >> 2 * kind & 3, (CHARGE_SLOTS - placed) // 2)
    point = after[SIDE + PLACE + (bits >> 8) % 15]
    if bits >> 4 & 1 and 0 < point < BAR:
        after[STEP_COUNT] = 0
        charge(after, bits >> 5 & 3, 25 - point)


@kernel
def play(
    game: int,
    games: Array,
    fresh: Array,
    uniforms: Array,
    trajectories: Trajectories,
    cube_info: CubeInfo,
    net: Net,
    space: Workspace,
) -> None:
    after, evaluator = games[game], Evaluator(net, cube_info, US)
    root = space.root
    for turn in range(len(uniforms)):
        dice, fate = uniforms[turn, game, 0], uniforms[turn, game, 1]
        detail = uniforms[turn, game, 2]
        a, b = divmod(min(int(36 * dice), 35), 6)
        throw(after, a + 1, 0 if after[OPENING] else b + 1, 1, root)
        search(root, evaluator, space)
        clone(space.results.states[argmax(space.results.priorities)], after)
        evaluate(after, net)
        drawn = after[IDLE] > _DEADLOCK or is_deadlock(after)
        if drawn:
            settle(net.work.chances, 0)
        copy(net.work.chances, trajectories.chances[turn, game])
        ended = drawn or points_won(after) > 0
        trajectories.fates[turn, game] = (
            ENDED if ended else JUMPED if fate < _RANDOM_BUTTONS else GOES_ON
        )
        if ended or fate < _RESTART:
            clone(fresh[min(int(detail * len(fresh)), len(fresh) - 1)], after)
        elif fate < _RANDOM_BUTTONS:
            _randomise_buttons(after, detail)
        clone(after, trajectories.shown[turn, game, 0])
