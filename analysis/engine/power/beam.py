"""The first stage of the search: a beam search over the moves, one thrown die at a time.

The pips that a value needs go to or come from the dice where they are priced best. `local_search`
improves on that for the turns that come out on top.
"""

import numpy as np

from blotbook.analysis.engine.compiling import Array, bit_count, kernel
from blotbook.analysis.engine.power.answers import WAYS, answered
from blotbook.analysis.engine.power.charges import close_entries
from blotbook.analysis.engine.power.combinations import biggest_hit, hittable
from blotbook.analysis.engine.power.pickups import LIKELY, nth_likely, nth_mix
from blotbook.analysis.engine.power.shortlist import (
    Evaluator,
    Shortlist,
    Workspace,
    clear,
    equity_of,
    offer,
    priority_of,
)
from blotbook.analysis.engine.power.state import (
    BOUND,
    CHARGE_POINT,
    CHARGE_SLOTS,
    COUNT,
    DICE,
    DIRECTION,
    FACE,
    FREE_PASS,
    LAST_PIP,
    NO_TRANSFERS,
    PARKED,
    PLACE,
    POWER,
    RED,
    SETS,
    SIDE,
    STEP_COUNT,
    THROWN,
    THROWN_A,
    VALUE,
    clone,
    is_new,
    moves_key,
    plan_key,
    turn_key,
)
from blotbook.analysis.engine.power.steps import (
    can_play,
    can_turn,
    defence,
    first_alike,
    group_power,
    has_twin,
    hop,
    landing,
    may_end,
    passed,
    shift,
)
from blotbook.notation.actions import BAR, IN, OFF

_URGENT = 10.0
# A turn that is likely to prove illegal goes on only if the beam has room.
_STRANDED = 10.0
_ANYWHERE = -1
# What a hit that is still to come adds to the priority of a part-played turn.
_PER_PIP_HIT = 0.04


@kernel
def _price_pips(root: Array, evaluator: Evaluator, space: Workspace) -> float:
    """Fills in the prices, and returns what a pip that is still on a thrown die is worth."""
    space.prices[:] = 0
    if root[NO_TRANSFERS]:
        return 0.0
    trial, base = space.spare[0], equity_of(root, evaluator)
    total, count = 0.0, 0
    for die in range(DICE):
        place, twin = root[PLACE + die], first_alike(root, die)
        if not OFF < place < IN:
            continue
        for gains in range(2):
            change = 2 * gains - 1
            if 1 <= root[FACE + die] + change <= 6:
                if twin == die:
                    clone(root, trial)
                    trial[FACE + die] += change
                    trial[POWER + place] += change
                    space.prices[gains, die] = equity_of(trial, evaluator) - base
                space.prices[gains, die] = space.prices[gains, twin]
                total, count = total + change * space.prices[gains, die], count + 1
    return max(total / max(count, 1), 0.0)


@kernel
def _pay(state: Array, thrown: int, pips: int, group: int, lacking: int, prices: Array) -> bool:
    """Turns a thrown die up or down by `pips`, trading with the dice in play.

    The `group` that is about to move is `lacking` that much power for its hit.
    """
    change = -1 if pips > 0 else 1
    for _ in range(abs(pips)):
        best, most = -1, -np.inf
        for die in range(DICE):
            if can_turn(state, die, change):
                price = prices[(change + 1) // 2, die]
                if group >> die & 1 and lacking >= (change > 0):
                    price += change * _URGENT
                if price > most:
                    best, most = die, price
        giver, taker = (best, THROWN_A + thrown) if pips > 0 else (THROWN_A + thrown, best)
        if best < 0 or not shift(state, giver, taker):
            return False
        lacking -= change * (group >> best & 1)
    return True


@kernel
def _is_stranded(state: Array, thrown: int) -> bool:
    """Whether a set that must be played has no plain move at any value that it can still reach."""
    if not state[BOUND + thrown] or (state[LAST_PIP] and state[DIRECTION + thrown] < 0):
        return False
    value = int(state[VALUE + thrown])
    while 1 <= value <= 6 and not can_play(state, thrown, value):
        value += state[DIRECTION + thrown]
    return not 1 <= value <= 6


@kernel
def _consider(state: Array, pip_value: float, evaluator: Evaluator, space: Workspace) -> None:
    every_plan = space.effort.every_plan
    plan = plan_key(state) if every_plan else moves_key(state)
    key = turn_key(state) + plan * every_plan
    if not is_new(space.seen, key + state[STEP_COUNT]):
        return
    priority = priority_of(state, evaluator)
    if may_end(state):
        offer(space.results, state, priority, plan)
        closed = space.spare[0]
        if space.effort.thorough and close_entries(state, closed):
            # One for each size of hit is enough, and leaves room for the turns without charges.
            offer(space.results, closed, priority_of(closed, evaluator), closed[SIDE + COUNT + BAR])
    unplayed = 0
    for thrown in range(2):
        if state[SETS + thrown]:
            unplayed += state[VALUE + thrown] + (state[SETS + thrown] - 1) * state[THROWN + thrown]
            priority -= _STRANDED * _is_stranded(state, thrown)
    if unplayed:
        offer(space.next_beam, state, priority + pip_value * unplayed, key)
        size = biggest_hit(state, hittable(state))
        if size:
            offer(space.combinations, state, priority + _PER_PIP_HIT * size, moves_key(state))


@kernel
def _moved(state: Array, thrown: int, pips: int, die: int, pickups: int, prices: Array) -> bool:
    """Pays for a value and moves a die by it, drawing on the other thrown die for a hit."""
    value = state[VALUE + thrown] + pips
    target = landing(state, thrown, die, value)
    group = pickups | 1 << die
    if target == OFF:
        # Pips on a die that is borne off are lost, so it is the first to give them up.
        prices[0, die] += _URGENT
    lacking = defence(state, target) - group_power(state, die, value, pickups)
    paid = _pay(state, thrown, pips, group if defence(state, target) else 0, lacking, prices)
    if target == OFF:
        prices[0, die] -= _URGENT
    if not paid:
        return False
    lacking = defence(state, target) - group_power(state, die, value, pickups)
    if lacking > 0 and not _pay(state, 1 - thrown, -lacking, group, lacking, prices):
        return False
    return hop(state, thrown, die, pickups)


@kernel
def _try_moves(
    node: Array,
    thrown: int,
    pips: int,
    targets: int,
    pip_value: float,
    evaluator: Evaluator,
    space: Workspace,
) -> bool:
    """Plays one value of a thrown die to a mask of targets. Returns whether it has any move."""
    value, child = node[VALUE + thrown] + pips, space.spare[2]
    playable = False
    for die in range(DICE):
        target = landing(node, thrown, die, value)
        if target < 0 or has_twin(node, die):
            continue
        needed = defence(node, target)
        lacking = needed - group_power(node, die, value, 0)
        playable |= lacking <= 0
        if not targets >> target & 1:
            continue
        mask = passed(node, die, target)
        # Tall stacks have few mixes, and a hit with nearly all their dice can decide the game.
        mixes = nth_mix(node, mask, 0)[1] if space.effort.mixes else 0
        by_mix = mixes < space.effort.mixes
        for n in range(mixes if by_mix else LIKELY if mask else 1):
            pickups = nth_mix(node, mask, n)[0] if by_mix else nth_likely(node, mask, lacking, n)
            if pickups >= 0 and 6 * (bit_count(pickups) + 1) >= needed:
                clone(node, child)
                if _moved(child, thrown, pips, die, pickups, space.prices):
                    _consider(child, pip_value, evaluator, space)
    return playable


@kernel
def _expand(
    node: Array, targets: int, pip_value: float, evaluator: Evaluator, space: Workspace
) -> None:
    """Plays one more set: either thrown die, at any value, with any share of the other's pips."""
    base, child = space.spare[1], space.spare[2]
    twins = True
    for field in (VALUE, SETS, DIRECTION, RED, BOUND, PARKED):
        twins &= node[field] == node[field + 1]
    played = False
    for thrown in range(1 if twins else 2):
        if played and not space.effort.either_first:
            return
        this, other = THROWN_A + thrown, THROWN_A + 1 - thrown
        if not node[SETS + thrown]:
            continue
        for value in range(1 - node[LAST_PIP], 7):
            pips = value - node[VALUE + thrown]
            sign = 1 if pips > 0 else -1
            if pips and (node[NO_TRANSFERS] or node[DIRECTION + thrown] == -sign):
                continue
            clone(node, base)
            for direct in range(abs(pips) + 1):
                if direct and not (
                    shift(base, other, this) if pips > 0 else shift(base, this, other)
                ):
                    break
                rest = pips - sign * direct
                if direct and rest and not space.effort.thorough and can_turn(base, other, -sign):
                    continue
                if value and _try_moves(base, thrown, rest, targets, pip_value, evaluator, space):
                    played = True
                    continue
                if pips and not node[PARKED + thrown] and (node[FREE_PASS] or not value):
                    clone(base, child)
                    if _pay(child, thrown, rest, 0, 0, space.prices):
                        child[PARKED + thrown] = value > 0
                        _consider(child, pip_value, evaluator, space)


@kernel
def _moved_out(shortlist: Shortlist, states: Array) -> int:
    """Empties a shortlist into an array, and returns how many states it had."""
    count = 0
    for row in range(len(shortlist.priorities)):
        if shortlist.priorities[row] > -np.inf:
            clone(shortlist.states[row], states[count])
            count += 1
    clear(shortlist)
    return count


@kernel
def search_moves(root: Array, evaluator: Evaluator, space: Workspace) -> None:
    """Offers finished turns to `space.results`."""
    pip_value = _price_pips(root, evaluator, space)
    space.seen[:] = 0
    clear(space.next_beam)
    clear(space.combinations)
    _consider(root, pip_value, evaluator, space)
    freed = space.spare[3]
    # The beam may end without a legal turn, so one is made first.
    clone(root, freed)
    while not may_end(freed):
        for option in range(2 * DICE):
            hop(freed, option % 2, option // 2, 0)
    offer(space.results, freed, priority_of(freed, evaluator), moves_key(freed))
    while True:
        count = _moved_out(space.next_beam, space.beam)
        if not count:
            return
        for row in range(count, count + _moved_out(space.combinations, space.beam[count:])):
            node = space.beam[row]
            _expand(node, hittable(node), pip_value, evaluator, space)
        for row in range(count):
            node = space.beam[row]
            _expand(node, _ANYWHERE, pip_value, evaluator, space)
            for slot in range(CHARGE_SLOTS):
                if not node[CHARGE_POINT + slot]:
                    continue
                for way in range(len(WAYS)):
                    clone(node, freed)
                    point = int(node[CHARGE_POINT + slot])
                    if answered(freed, point, way) and is_new(space.seen, -turn_key(freed)):
                        if may_end(freed):
                            priority = priority_of(freed, evaluator)
                            offer(space.results, freed, priority, moves_key(freed))
                        _expand(freed, _ANYWHERE, pip_value, evaluator, space)
