"""Walks every state of a turn, one step at a time: for small turns, and to find a win."""

from blotbook.analysis.engine.compiling import Array, kernel, lowest_bit
from blotbook.analysis.engine.power.state import (
    BUTTONS,
    COUNT,
    DECLARED,
    DICE,
    FACE,
    NO_CHARGES,
    PLACE,
    SETS,
    SIDE,
    THROWN_A,
    VALUE,
    clone,
    is_new,
    turn_key,
)
from blotbook.analysis.engine.power.steps import (
    charge,
    defence,
    has_twin,
    hop,
    landing,
    may_end,
    passed,
    points_won,
    rearmost,
    shift,
    stack_fits,
)
from blotbook.notation.actions import OFF


@kernel
def could_win(state: Array) -> bool:
    """Whether enough sets are left: one to bear off each die, and more to bring the last home."""
    left = DICE - state[COUNT + OFF]
    return bool(not left or left + (rearmost(state, 0) - 1) // 6 <= state[SETS] + state[SETS + 1])


@kernel
def _twins(node: Array, mask: int) -> int:
    """For each die of a mask, in four bits: its nearest earlier twin, or itself."""
    twins, rest = 0, mask
    while rest:
        twin = die = lowest_bit(rest)
        for other in range(die):
            if node[PLACE + other] == node[PLACE + die] and node[FACE + other] == node[FACE + die]:
                twin = other
        twins |= twin << 4 * die
        rest &= rest - 1
    return twins


@kernel
def _takes_twins_in_order(pickups: int, twins: int) -> bool:
    """A tall stack has thousands of subsets, but few that differ."""
    needed = 0
    for die in range(DICE):
        needed |= (pickups >> die & 1) << (twins >> 4 * die & 15)
    return not needed & ~pickups


@kernel
def _push(trial: Array, queue: Array, end: int, seen: Array, winning: bool) -> int:
    if (winning and not could_win(trial)) or not is_new(seen, turn_key(trial)):
        return end
    if end < len(queue):
        clone(trial, queue[end])
    return end + 1


@kernel
def _push_steps(
    node: Array, trial: Array, queue: Array, end: int, seen: Array, winning: bool
) -> int:
    """Adds the states one step on. Returns the queue's new length, which may be past its room."""
    for thrown in range(2):
        this = THROWN_A + thrown
        if not node[SETS + thrown]:
            continue
        for die in range(THROWN_A + 2):
            if die < DICE and has_twin(node, die):
                continue
            for giver, taker in ((this, die), (die, this)):
                clone(node, trial)
                if shift(trial, giver, taker):
                    end = _push(trial, queue, end, seen, winning)
    for thrown in range(2):
        if not node[SETS + thrown]:
            continue
        for die in range(DICE):
            target = landing(node, thrown, die, int(node[VALUE + thrown]))
            if target < 0 or has_twin(node, die):
                continue
            mask = pickups = passed(node, die, target)
            twins = _twins(node, mask)
            while pickups >= 0:
                if _takes_twins_in_order(pickups, twins):
                    clone(node, trial)
                    if hop(trial, thrown, die, pickups):
                        end = _push(trial, queue, end, seen, winning)
                pickups = (pickups - 1) & mask if pickups else -1
    charging = not (winning or node[NO_CHARGES] or node[DECLARED] or points_won(node))
    if charging and node[BUTTONS] + node[BUTTONS + 1] and may_end(node):
        for option in range(4, 100):
            point, button = option // 4, option % 4
            if defence(node, point) and not stack_fits(node, SIDE, 25 - point, button):
                clone(node, trial)
                if charge(trial, button, point):
                    end = _push(trial, queue, end, seen, winning)
    return end


@kernel
def enumerate_turn(root: Array, queue: Array, seen: Array, trial: Array) -> int:
    """Fills the queue with every state, fewest steps first. Returns how many, or 0 if too many.

    A button that would be answered at once is left out.
    """
    if not len(queue):
        return 0
    seen[:] = 0
    end, head = _push(root, queue, 0, seen, False), 0
    # Give up early once the unexpanded states take a quarter of the queue: it would overflow.
    while head < end <= min(len(queue), head + len(queue) // 4):
        end = _push_steps(queue[head], trial, queue, end, seen, False)
        head += 1
    return end if head == end else 0


@kernel
def find_win(root: Array, stack: Array, seen: Array, node: Array, trial: Array) -> bool:
    """Leaves a turn that ends the game in `node`, if there is one."""
    seen[:] = 0
    end = _push(root, stack, 0, seen, True)
    while end:
        end -= 1
        clone(stack[end], node)
        if points_won(node):
            return True
        end = min(_push_steps(node, trial, stack, end, seen, True), len(stack))
    return False
