"""Which dice a search tries to pick up, out of the mask of those that a move passes."""

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.power.state import DICE, FACE, PLACE
from blotbook.analysis.engine.power.steps import first_alike, has_twin

LIKELY = 3 + DICE


@kernel
def nth_mix(state: Array, mask: int, n: int) -> tuple[int, int]:
    """One of the subsets of a mask that differ by more than a twin, and how many do."""
    subset, count = 0, 1
    for die in range(DICE):
        if mask >> die & 1 and not has_twin(state, die):
            twins = 0
            for other in range(die, DICE):
                twins += first_alike(state, other) == die
            taken = n // count % (twins + 1)
            count *= twins + 1
            for other in range(die, DICE):
                if taken and first_alike(state, other) == die:
                    subset, taken = subset | 1 << other, taken - 1
    return subset, count


@kernel
def _is_weakest(state: Array, die: int) -> bool:
    """Whether it is the first of the lowest dice in its stack."""
    for other in range(DICE):
        is_weaker = (state[FACE + other], other) < (state[FACE + die], die)
        if is_weaker and state[PLACE + other] == state[PLACE + die]:
            return False
    return True


@kernel
def _fewest(state: Array, mask: int, lacking: int) -> int:
    subset = 0
    for face in range(6, 0, -1):
        for die in range(DICE):
            if lacking > 0 and mask >> die & 1 and state[FACE + die] == face:
                subset, lacking = subset | 1 << die, lacking - face
    return subset


@kernel
def nth_likely(state: Array, mask: int, lacking: int, n: int) -> int:
    """One of the `LIKELY` choices, or -1 if it does not apply.

    They are no die, every die, the fewest that bring the power that is `lacking`, and all but one
    die of a stack. That die can pick the others up again, for a second hit.
    """
    if n < 2:
        return mask * n
    if n == 2:
        subset = _fewest(state, mask, lacking)
    elif mask >> n - 3 & 1 and _is_weakest(state, n - 3):
        subset = mask ^ 1 << n - 3
    else:
        return -1
    return subset if 0 < subset < mask else -1
