"""The last stage of the search: the charges that end a turn."""

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.power.shortlist import Evaluator, Workspace, priority_of
from blotbook.analysis.engine.power.state import (
    BUTTONS,
    COUNT,
    DECLARED,
    ENTER_24,
    NO_CHARGES,
    SIDE,
    clone,
)
from blotbook.analysis.engine.power.steps import (
    charge,
    charged_points,
    defence,
    points_won,
    stack_fits,
)
from blotbook.notation.actions import BAR

# A button is used once, so it is not spent on a gain that may be only the net's noise.
_LEAST_GAIN = 0.001


@kernel
def add_charges(turn: Array, priority: float, evaluator: Evaluator, space: Workspace) -> float:
    """Adds the button that gains most, for as long as one does. Returns the turn's new priority."""
    trial = space.spare[0]
    # Under `declared-answers` the cost of an answer is unknown, so a charge cannot be valued.
    while not (turn[NO_CHARGES] or turn[DECLARED] or points_won(turn)):
        best, most = -1, priority + _LEAST_GAIN
        for option in range(4, 100):
            point, button = option // 4, option % 4
            if turn[BUTTONS + button // 2] and defence(turn, point):
                clone(turn, trial)
                if not stack_fits(turn, SIDE, 25 - point, button) and charge(trial, button, point):
                    with_charge = priority_of(trial, evaluator)
                    if with_charge > most:
                        best, most = option, with_charge
        if best < 0:
            break
        charge(turn, best % 4, best // 4)
        priority = most
    return priority


@kernel
def close_entries(turn: Array, closed: Array) -> bool:
    """Charges every stack that a die on the bar could enter on. Returns whether it did any.

    Without those charges, such a turn can look too poor to reach `add_charges`.
    """
    if turn[NO_CHARGES] or turn[DECLARED] or not turn[SIDE + COUNT + BAR] or points_won(turn):
        return False
    clone(turn, closed)
    charged, spent = charged_points(turn, SIDE), False
    for point in range(1 + turn[ENTER_24], 7 + turn[ENTER_24]):
        if not defence(turn, point) or charged >> 25 - point & 1:
            continue
        # Even/Odd goes first, since it is worth less.
        for button in range(3, -1, -1):
            if not stack_fits(turn, SIDE, 25 - point, button) and charge(closed, button, point):
                spent = True
                break
    return spent
