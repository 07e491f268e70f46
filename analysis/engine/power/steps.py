"""The compiled rules of power-transfer. Property tests hold them equal to the referee.

A step is made and logged if it is legal. Otherwise it returns False and changes nothing.
"""

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.power.state import (
    BOUND,
    BUTTONS,
    CHARGE,
    CHARGE_POINT,
    CHARGE_SIDE,
    CHARGE_SLOTS,
    COUNT,
    DECLARED,
    DICE,
    DIRECTION,
    ENTER_24,
    FACE,
    FITTING,
    FREE_PASS,
    FREE_TANDEM,
    HOP,
    IDLE,
    LAST_PIP,
    LIFT,
    NO_TRANSFERS,
    PARKED,
    PLACE,
    POWER,
    RED,
    SETS,
    SHIFT,
    SIDE,
    STEP_COUNT,
    STEPS,
    THROWN,
    THROWN_A,
    VALUE,
)
from blotbook.notation.actions import BAR, IN, OFF


@kernel
def _log(state: Array, kind: int, first: int, second: int, third: int) -> bool:
    at = STEPS + 4 * state[STEP_COUNT]
    state[at], state[at + 1], state[at + 2], state[at + 3] = kind, first, second, third
    state[STEP_COUNT] += 1
    return True


@kernel
def rearmost(state: Array, side: int) -> int:
    place = IN
    while place > OFF and not state[side + COUNT + place]:
        place -= 1
    return place


@kernel
def points_won(after: Array) -> int:
    """1, 2 or 3 if the mover has borne everything off, and otherwise 0."""
    if after[COUNT + OFF] < DICE:
        return 0
    if after[SIDE + COUNT + OFF]:
        return 1
    return 3 if rearmost(after, SIDE) >= 19 else 2


@kernel
def is_charged(state: Array, point: int) -> bool:
    charged = False
    for slot in range(CHARGE_SLOTS):
        charged |= state[CHARGE_POINT + slot] == point
    return charged and point != OFF


@kernel
def charged_points(state: Array, side: int) -> int:
    mask = 0
    for slot in range(CHARGE_SLOTS):
        mask |= 1 << state[side + CHARGE_POINT + slot]
    return mask & ~1


@kernel
def free_places(state: Array, side: int) -> int:
    """The mask of the places that a side can move from. The boneyard counts as the bar."""
    mask = (state[side + COUNT + BAR] + state[side + COUNT + IN] > 0) << BAR
    for point in range(1, BAR):
        mask |= (state[side + COUNT + point] > 0) << point
    return int(mask & ~charged_points(state, side))


@kernel
def stack_fits(state: Array, side: int, point: int, button: int) -> bool:
    fits = True
    for die in range(DICE):
        fits &= state[side + PLACE + die] != point or FITTING[button, state[side + FACE + die]]
    return fits


@kernel
def first_alike(state: Array, die: int) -> int:
    """The lowest number of a die in the same place with the same face, which can stand for it."""
    place, face, other = state[PLACE + die], state[FACE + die], 0
    while state[PLACE + other] != place or state[FACE + other] != face:
        other += 1
    return other


@kernel
def has_twin(state: Array, die: int) -> bool:
    return first_alike(state, die) < die


@kernel
def _spend(state: Array, thrown: int) -> None:
    state[SETS + thrown] -= 1
    state[VALUE + thrown] = state[THROWN + thrown]
    state[BOUND + thrown] = state[PARKED + thrown] = 0


@kernel
def can_turn(state: Array, die: int, change: int) -> bool:
    """Whether a die, in play or thrown, may gain or lose a pip."""
    if die >= THROWN_A:
        thrown = die - THROWN_A
        if not state[SETS + thrown] or state[DIRECTION + thrown] == -change:
            return False
        return bool(1 - state[LAST_PIP] <= state[VALUE + thrown] + change <= 6)
    place = state[PLACE + die]
    if not OFF < place < IN or (state[COUNT + BAR] and place != BAR):
        return False
    return bool(1 <= state[FACE + die] + change <= 6)


@kernel
def _turn(state: Array, die: int, change: int) -> None:
    if die >= THROWN_A:
        thrown = die - THROWN_A
        state[VALUE + thrown] += change
        state[DIRECTION + thrown] = change
        state[BOUND + thrown] = not state[FREE_PASS]
        if not state[VALUE + thrown]:
            _spend(state, thrown)
        return
    place = state[PLACE + die]
    state[FACE + die] += change
    state[POWER + place] += change
    for slot in range(CHARGE_SLOTS):
        answerable = state[CHARGE_POINT + slot] == place and not state[DECLARED]
        if answerable and stack_fits(state, 0, place, state[CHARGE_SIDE + slot]):
            state[CHARGE_POINT + slot] = 0


@kernel
def shift(state: Array, giver: int, taker: int) -> bool:
    if state[NO_TRANSFERS] or giver == taker or max(giver, taker) < THROWN_A:
        return False
    if not (can_turn(state, giver, -1) and can_turn(state, taker, 1)):
        return False
    _turn(state, giver, -1)
    _turn(state, taker, 1)
    return _log(state, SHIFT, giver, taker, 0)


@kernel
def landing(state: Array, thrown: int, die: int, value: int) -> int:
    """Where a value would take a die, whatever stands there, or -1 if it may not go."""
    source = int(state[PLACE + die])
    if (
        source == OFF
        or (state[COUNT + BAR] and source != BAR)
        or (source == IN and state[RED + thrown])
    ):
        return -1
    target = (source if source < BAR else BAR - state[ENTER_24]) - value
    if target <= OFF and rearmost(state, 0) > (6 if target == OFF else source):
        return -1
    return -1 if is_charged(state, source) or is_charged(state, target) else max(target, OFF)


@kernel
def defence(state: Array, target: int) -> int:
    return int(state[SIDE + POWER + 25 - target]) if target else 0


@kernel
def passed(state: Array, die: int, target: int) -> int:
    """The mask of the dice that a move could pick up."""
    mask = 0
    if target and (state[FREE_TANDEM] or defence(state, target)):
        for other in range(DICE):
            place = state[PLACE + other]
            if target < place < min(state[PLACE + die], BAR) and not is_charged(state, place):
                mask |= 1 << other
    return mask


@kernel
def group_power(state: Array, die: int, value: int, pickups: int) -> int:
    power = value if state[PLACE + die] == IN else state[FACE + die]
    if pickups:
        for other in range(DICE):
            power += state[FACE + other] * (pickups >> other & 1)
    return int(power)


@kernel
def _carry(state: Array, side: int, die: int, target: int, face: int) -> None:
    source = state[side + PLACE + die]
    state[side + COUNT + source] -= 1
    state[side + POWER + source] -= state[side + FACE + die]
    state[side + PLACE + die], state[side + FACE + die] = target, face
    state[side + COUNT + target] += 1
    state[side + POWER + target] += face


@kernel
def hop(state: Array, thrown: int, die: int, pickups: int) -> bool:
    value = int(state[VALUE + thrown])
    target = landing(state, thrown, die, value) if state[SETS + thrown] else -1
    if target < 0 or (pickups and pickups & ~passed(state, die, target)):
        return False
    if group_power(state, die, value, pickups) < defence(state, target):
        return False
    if defence(state, target):
        for other in range(DICE):
            if state[SIDE + PLACE + other] == 25 - target:
                _carry(state, SIDE, other, BAR, int(state[SIDE + FACE + other]))
        for slot in range(SIDE + CHARGE_POINT, SIDE + CHARGE_POINT + CHARGE_SLOTS):
            if state[slot] == 25 - target:
                state[slot] = 0
    face = 0 if target == OFF else value if state[PLACE + die] == IN else int(state[FACE + die])
    _carry(state, 0, die, target, face)
    if pickups:
        for other in range(DICE):
            if pickups >> other & 1:
                _carry(state, 0, other, target, int(state[FACE + other]))
    _spend(state, thrown)
    state[IDLE] = 0
    return _log(state, HOP, thrown, die, pickups)


@kernel
def charge(state: Array, button: int, point: int) -> bool:
    if state[COUNT + BAR] or not state[BUTTONS + button // 2] or not defence(state, point):
        return False
    state[BUTTONS + button // 2] -= 1
    if state[DECLARED] or not stack_fits(state, SIDE, 25 - point, button):
        for slot in range(CHARGE_SLOTS):
            if not state[SIDE + CHARGE_POINT + slot]:
                state[SIDE + CHARGE_POINT + slot] = 25 - point
                state[SIDE + CHARGE_SIDE + slot] = button
                break
    return _log(state, CHARGE, button, point, 0)


@kernel
def lift(state: Array, point: int) -> bool:
    if state[DECLARED] and point:
        for slot in range(CHARGE_SLOTS):
            if state[CHARGE_POINT + slot] == point:
                state[CHARGE_POINT + slot] = 0
                return _log(state, LIFT, point, 0, 0)
    return False


@kernel
def lift_all(state: Array) -> None:
    """Declares every answer, where the house rule lets a record do that."""
    for slot in range(CHARGE_SLOTS):
        lift(state, int(state[CHARGE_POINT + slot]))


@kernel
def take(state: Array, kind: int, first: int, second: int, third: int) -> bool:
    if kind == SHIFT:
        return shift(state, first, second)
    if kind == HOP:
        return hop(state, first, second, third)
    return charge(state, first, second) if kind == CHARGE else lift(state, first)


@kernel
def can_play(state: Array, thrown: int, value: int) -> bool:
    """Whether a thrown die would have a move without pick-ups, at this value."""
    for die in range(DICE):
        target = landing(state, thrown, die, value)
        if target >= 0 and group_power(state, die, value, 0) >= defence(state, target):
            return True
    return False


@kernel
def may_end(state: Array) -> bool:
    for thrown in range(2):
        if state[BOUND + thrown] and not points_won(state):
            return False
        if state[SETS + thrown] and can_play(state, thrown, int(state[VALUE + thrown])):
            return False
    return True
