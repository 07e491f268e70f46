"""Between the referee's positions and steps and the kernels' arrays."""

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.power import state as layout
from blotbook.analysis.engine.power.state import (
    BUTTON_SIDES,
    CHARGE,
    CHARGE_SLOTS,
    DICE,
    FACE,
    HOP,
    LIFT,
    PLACE,
    SHIFT,
    SIDE,
    STEP_COUNT,
    STEPS,
    THROWN_A,
)
from blotbook.analysis.engine.power.steps import take
from blotbook.analysis.rules.position import Hop, Lift, Play, Position, Shift, Side, Step
from blotbook.analysis.rules.power.house import House
from blotbook.notation.actions import BAR, IN, OFF, Charge, Piece, Roll

StepCode = tuple[int, int, int, int]
"""A step as the kernels log it."""


def _write_side(side: Side, out: Array) -> None:
    dice = [(place, face) for place in range(BAR, OFF, -1) for face in side.faces[place]]
    dice += [(IN, 0)] * side.counts[IN] + [(OFF, 0)] * side.counts[OFF]
    out[PLACE : PLACE + DICE], out[FACE : FACE + DICE] = zip(*dice, strict=True)
    out[layout.BUTTONS : layout.BUTTONS + 2] = side.buttons
    out[layout.COUNT : layout.COUNT + IN + 1] = side.counts
    out[layout.POWER : layout.POWER + BAR + 1] = [sum(stack) for stack in side.faces]
    for slot, (button, point) in enumerate(side.charges):
        out[layout.CHARGE_POINT + slot] = point
        out[layout.CHARGE_SIDE + slot] = BUTTON_SIDES.index(button)


def after_state(position: Position, house: House, idle: int = 0, *, opening: bool = False) -> Array:
    """The state in which `position.us` has just finished a turn."""
    state = np.zeros(layout.SIZE, np.int16)
    _write_side(position.us, state)
    _write_side(position.them, state[SIDE:])
    state[layout.HOUSE : layout.HOUSE + len(house)] = house
    state[layout.OPENING], state[layout.IDLE] = opening, min(idle, 1000)
    return state


def codes_of(turn: Array) -> list[StepCode]:
    log = turn[STEPS : STEPS + 4 * turn[STEP_COUNT]].reshape(-1, 4)
    return [(kind, first, second, third) for kind, first, second, third in log.tolist()]


def replayed(root: Array, codes: list[StepCode]) -> Array | None:
    """The state after these steps, if they are all legal."""
    state = root.copy()
    return state if all(take(state, *code) for code in codes) else None


def _piece(state: Array, die: int) -> Piece:
    return Piece(int(state[PLACE + die]), int(state[FACE + die]))


def _read_side(cells: list[int]) -> Side:
    dice = sorted(zip(cells[PLACE:][:DICE], cells[FACE:][:DICE], strict=True))
    faces = tuple(tuple(f for p, f in dice if f and p == place) for place in range(BAR + 1))
    points = cells[layout.CHARGE_POINT :][:CHARGE_SLOTS]
    slots = zip(points, cells[layout.CHARGE_SIDE :], strict=False)
    charges = tuple(Charge(BUTTON_SIDES[side], point) for point, side in slots if point)
    buttons = cells[layout.BUTTONS], cells[layout.BUTTONS + 1]
    return Side(tuple(cells[layout.COUNT :][: IN + 1]), faces, charges, buttons)


def position_of(state: Array) -> Position:
    return Position(_read_side(state[:SIDE].tolist()), _read_side(state[SIDE : 2 * SIDE].tolist()))


def renumbered(after: Array) -> Array:
    """The state without any trace of how it was reached."""
    state = np.zeros_like(after)
    for at, side in zip((0, SIDE), position_of(after), strict=True):
        _write_side(side, state[at:])
    state[layout.HOUSE : STEP_COUNT] = after[layout.HOUSE : STEP_COUNT]
    return state


def play_of(root: Array, codes: list[StepCode]) -> Play:
    state = root.copy()
    steps: list[Step] = []
    for kind, first, second, third in codes:
        before = state.copy()
        take(state, kind, first, second, third)
        if kind == SHIFT:
            ends = [d - THROWN_A if d >= THROWN_A else _piece(before, d) for d in (first, second)]
            steps.append(Shift(ends[0], ends[1]))
        elif kind == HOP:
            source, face = _piece(before, second)
            target, entered = _piece(state, second)
            picked = (_piece(before, die) for die in range(DICE) if third >> die & 1)
            pickups = tuple(sorted(picked, reverse=True))
            steps.append(Hop(source, target, face or entered, pickups, first))
        else:
            steps.append(Charge(BUTTON_SIDES[first], second) if kind == CHARGE else Lift(first))
    thrown = root[layout.THROWN : layout.THROWN + 2].tolist()
    roll = Roll(tuple(filter(None, thrown)), tuple(i for i in range(2) if root[layout.RED + i]))
    return Play(roll, tuple(steps), position_of(state))


def _number(state: Array, piece: Piece | int, taken: int = 0) -> int:
    if isinstance(piece, int):
        return THROWN_A + piece
    for die in range(DICE):
        if _piece(state, die) == piece and not taken >> die & 1:
            return die
    raise ValueError(f"the play needs {piece}, which is not there")


def code_of(state: Array, step: Step) -> StepCode:
    if isinstance(step, Shift):
        return SHIFT, _number(state, step.source), _number(state, step.target), 0
    if isinstance(step, Hop):
        pickups = 0
        for piece in step.pickups:
            pickups |= 1 << _number(state, piece, pickups)
        mover = Piece(step.source, 0 if step.source == IN else step.face)
        return HOP, step.die, _number(state, mover), pickups
    if isinstance(step, Lift):
        return LIFT, step.point, 0, 0
    return CHARGE, BUTTON_SIDES.index(step.button), step.point, 0
