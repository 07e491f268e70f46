"""The array that kernels hold a power-transfer turn in. The first side is the mover's.

Each of a side's 15 dice keeps its number for the whole turn, so a turn's steps still make sense
when one of them is changed.
"""

import numpy as np

from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.rules.position import FITS
from blotbook.analysis.rules.power.house import House

DICE = 15

# Within a side: by die, then by kind of button, then by place.
PLACE = 0
FACE = PLACE + DICE
BUTTONS = FACE + DICE
COUNT = BUTTONS + 2
POWER = COUNT + 27
# The opponent's buttons on this side's stacks: each one's point, or 0, and the side it shows.
CHARGE_SLOTS = 6
CHARGE_POINT = POWER + 27
CHARGE_SIDE = CHARGE_POINT + CHARGE_SLOTS
SIDE = CHARGE_SIDE + CHARGE_SLOTS

# By thrown die, as in `Thrown`. A parked die has been turned to a value that has no move.
VALUE, SETS, DIRECTION, THROWN, RED, BOUND, PARKED = range(2 * SIDE, 2 * SIDE + 14, 2)
# The house rules in the order of `House`, then what the search is to leave out.
HOUSE = PARKED + 2
LAST_PIP, ENTER_24, FREE_TANDEM, FREE_PASS, DECLARED = range(HOUSE, HOUSE + len(House._fields))
NO_TRANSFERS = HOUSE + len(House._fields)
NO_CHARGES = NO_TRANSFERS + 1
# No turn has been played, so the next throws one die.
OPENING = NO_CHARGES + 1
# How many turns in a row have moved no die, this one included.
IDLE = OPENING + 1

# The steps so far, in four cells each: the kind, and then
#   SHIFT: giver, taker       HOP: thrown die, mover, mask of pick-ups
#   CHARGE: side, point       LIFT: point
STEP_COUNT = IDLE + 1
STEPS = STEP_COUNT + 1
SHIFT, HOP, CHARGE, LIFT = range(4)
# 24 pips, four hops and six buttons each way.
SIZE = STEPS + 4 * 40

# In a shift, the thrown dice are numbered after the dice in play.
THROWN_A = DICE

BUTTON_SIDES = tuple(FITS)
HIGH, LOW = 0, 1
FITTING = np.array([[face in FITS[side] for face in range(7)] for side in BUTTON_SIDES])

_KEYS = np.random.default_rng(0).integers(1, 1 << 55, (8, 32, 8))
_SETTING_KEYS = np.random.default_rng(1).integers(1, 1 << 55, (1 << len(House._fields), 16))


@kernel
def clone(state: Array, target: Array) -> None:
    copy(state[: STEPS + 4 * state[STEP_COUNT]], target)


@kernel
def position_key(state: Array) -> int:
    """A hash of the board that does not depend on how the dice are numbered."""
    key = 0
    for side in range(2):
        at = side * SIDE
        for die in range(DICE):
            key += _KEYS[side, state[at + PLACE + die], state[at + FACE + die]]
        for slot in range(CHARGE_SLOTS):
            point = state[at + CHARGE_POINT + slot]
            if point:
                key += _KEYS[2 + side, point, state[at + CHARGE_SIDE + slot]]
    return int(key + _KEYS[4, state[BUTTONS], state[BUTTONS + 1]])


@kernel
def cache_key(state: Array) -> np.uint64:
    """A hash of all that the net sees."""
    house = 0
    for rule in range(HOUSE, NO_TRANSFERS):
        house = 2 * house + state[rule]
    theirs = 4 * state[SIDE + BUTTONS] + state[SIDE + BUTTONS + 1]
    return np.uint64(position_key(state) + _SETTING_KEYS[house, theirs])


@kernel
def turn_key(state: Array) -> int:
    """A hash of the board and of what the thrown dice can still do."""
    key = position_key(state)
    for die in range(2):
        if state[SETS + die]:
            kind = 3 * state[SETS + die] + state[DIRECTION + die]
            kind += 8 * state[BOUND + die] + 16 * state[PARKED + die]
            key += _KEYS[5 + die, kind, state[VALUE + die]]
    return key


@kernel
def moves_key(state: Array) -> int:
    """A hash of which dice went where and how many pips were passed, but not of who has them."""
    key = power = 0
    for die in range(DICE):
        key += _KEYS[7, state[PLACE + die], die % 8] * (1 + die // 8)
        power += state[FACE + die]
    for slot in range(CHARGE_SLOTS):
        key += _KEYS[2, state[CHARGE_POINT + slot], 7]
    return int(key + 4096 * state[STEP_COUNT] + 16 * power + state[SIDE + COUNT + 25])


@kernel
def plan_key(state: Array) -> int:
    """Like `moves_key`, with which thrown die made each move and in what order.

    The local search changes neither, and they decide which dice a set can trade with.
    """
    key = 0
    for at in range(STEPS, STEPS + 4 * state[STEP_COUNT], 4):
        if state[at] == HOP:
            key = 37 * key + 16 * state[at + 1] + state[at + 2] + 1
    return int(moves_key(state) + (key << 20))


@kernel
def is_new(table: Array, key: int) -> bool:
    """Adds a key to a hash set, whose size is a power of two. A crowded set forgets."""
    mask = len(table) - 1
    for probe in range(64):
        at = (key + probe) & mask
        if table[at] == key:
            return False
        if table[at] == 0:
            table[at] = key
            return True
    return True


@kernel
def throw(after: Array, a: int, b: int, red: int, state: Array) -> None:
    """Passes the turn, with a and b thrown. `red` is the die that is red if just one is."""
    clone(after, state)
    for i in range(SIDE):
        state[i], state[SIDE + i] = after[SIDE + i], after[i]
    for die in range(2):
        value = b if die else a
        state[VALUE + die] = state[THROWN + die] = value
        state[SETS + die] = 0 if value == 0 else 2 if a == b else 1
        state[RED + die] = state[COUNT + 26] == 1 and die == red
        state[DIRECTION + die] = state[BOUND + die] = state[PARKED + die] = 0
    state[IDLE] = min(state[IDLE] + 1, 1000)
    state[STEP_COUNT] = state[OPENING] = 0


@kernel
def dice_of(after: Array, uniform: float) -> tuple[int, int]:
    """The throw that a random number from 0 to 1 stands for. The first turn has no second die."""
    a, b = divmod(min(int(36 * uniform), 35), 6)
    return a + 1, 0 if after[OPENING] else b + 1
