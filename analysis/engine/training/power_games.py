"""Self-play in power-transfer."""

from random import Random

import numpy as np

from blotbook.analysis.engine.compiling import Array, argmax, copy, kernel
from blotbook.analysis.engine.cube import US, CubeInfo
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import UNIT, Net, settle
from blotbook.analysis.engine.power.arrays import after_state
from blotbook.analysis.engine.power.features import encode, evaluate, is_deadlock
from blotbook.analysis.engine.power.search import MEDIUM, NARROW, best_turn
from blotbook.analysis.engine.power.shortlist import Evaluator, Shortlist, Workspace
from blotbook.analysis.engine.power.state import (
    BUTTONS,
    CHARGE_POINT,
    CHARGE_SLOTS,
    DICE,
    IDLE,
    NO_TRANSFERS,
    PLACE,
    SIDE,
    STEP_COUNT,
    THROWN_A,
    clone,
    dice_of,
    throw,
)
from blotbook.analysis.engine.power.steps import charge, hop, may_end, points_won, shift
from blotbook.analysis.engine.training.trajectories import ENDED, GOES_ON, JUMPED, Trajectories
from blotbook.analysis.rules.position import Position
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.variants import Rules, Variant
from blotbook.notation.actions import BAR

# A game is hundreds of turns, so each result has to reach further back than with checkers.
LAMBDA = 0.75
# The chance that a turn is followed by a change of buttons, and by a new game. Without the first,
# the net would never see a charge that it thinks bad or a button kept longer than it likes.
_RANDOM_BUTTONS = 0.03
_RESTART = 0.001
# People reach positions that the engine never would. So one game in five is untidy, with the first
# share of careless turns, and the others have the second.
_UNTIDY_ONE_IN, _CARELESS_IF_UNTIDY, _CARELESS = 5, 0.5, 0.02
# This share of careless turns has no transfers, and the rest are random.
_WITHOUT_TRANSFERS = 0.6
_RANDOM_STEPS = 200
# This share of games may have house rules, and then has each with this chance.
_ANY_HOUSE_RULES, _EACH_HOUSE_RULE = 0.5, 0.3
# A game in which nothing has moved for this long counts as a deadlock.
_DEADLOCK = 60
# A teacher is also shown some of the turns that this search rejects.
_WITH_RIVALS = MEDIUM._replace(finalists=6)


def workspace(nets: Nets) -> tuple[Net, Workspace, Workspace]:
    return Net.of(nets.full.layers), Workspace.new(NARROW), Workspace.new(_WITH_RIVALS)


@kernel
def flag_undecided(states: Array, flags: Array) -> None:
    for index in range(len(states)):
        flags[index] = not (points_won(states[index]) or is_deadlock(states[index]))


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
def _played_at_random(turn: Array, seed: int) -> bool:
    """Tries random transfers and moves. Returns whether they came to a legal turn."""
    np.random.seed(seed)
    for _ in range(_RANDOM_STEPS):
        thrown, die, kind = np.random.randint(2), np.random.randint(DICE), np.random.randint(6)
        if kind == 0:
            shift(turn, die, THROWN_A + thrown)
        elif kind == 1:
            shift(turn, THROWN_A + thrown, die)
        elif hop(turn, thrown, die, 0) and may_end(turn):
            return True
    return False


@kernel
def _play_carelessly(uniform: float, evaluator: Evaluator, space: Workspace, after: Array) -> None:
    """Replaces `after` with a lesser turn from the workspace's root."""
    root = space.root
    if uniform < _WITHOUT_TRANSFERS:
        root[NO_TRANSFERS] = True
        best_turn(root, evaluator, space, after)
        after[NO_TRANSFERS] = False
    elif _played_at_random(root, int(uniform * (1 << 24))):
        clone(root, after)


@kernel
def _show_rivals(results: Shortlist, shown: Array) -> None:
    """Fills all but the first row. The finalists are in no order, and the best fills any gap."""
    best, index = argmax(results.priorities), 1
    for row in range(len(results.priorities)):
        if index < len(shown) and row != best and results.priorities[row] > -np.inf:
            clone(results.states[row], shown[index])
            index += 1
    for rest in range(index, len(shown)):
        clone(results.states[best], shown[rest])


@kernel
def play(
    game: int,
    games: Array,
    fresh: Array,
    uniforms: Array,
    trajectories: Trajectories,
    cube_info: CubeInfo,
    net: Net,
    narrow: Workspace,
    with_rivals: Workspace,
) -> None:
    after, evaluator = games[game], Evaluator(net, cube_info, US)
    space = with_rivals if trajectories.shown.shape[2] > 1 else narrow
    careless = _CARELESS if game % _UNTIDY_ONE_IN else _CARELESS_IF_UNTIDY
    for turn in range(len(uniforms)):
        dice, fate = uniforms[turn, game, 0], uniforms[turn, game, 1]
        detail = uniforms[turn, game, 2]
        a, b = dice_of(after, dice)
        throw(after, a, b, 1, space.root)
        best_turn(space.root, evaluator, space, after)
        _show_rivals(space.results, trajectories.shown[turn, game])
        evaluate(after, net)
        drawn = after[IDLE] > _DEADLOCK or is_deadlock(after)
        if drawn:
            settle(net.work.chances, 0)
        copy(net.work.chances, trajectories.chances[turn, game])
        ended = drawn or points_won(after) > 0
        jumped = fate < _RANDOM_BUTTONS + careless
        trajectories.fates[turn, game] = ENDED if ended else JUMPED if jumped else GOES_ON
        if ended or fate < _RESTART:
            clone(fresh[min(int(detail * len(fresh)), len(fresh) - 1)], after)
        elif fate < _RANDOM_BUTTONS:
            _randomise_buttons(after, detail)
        elif jumped:
            _play_carelessly(detail, evaluator, space, after)
            # A careless turn may still win, and no turn follows a win.
            if points_won(after):
                clone(fresh[0], after)
        clone(after, trajectories.shown[turn, game, 0])
