"""Which throws can hit each stack, and which can enter, as inputs for the net.

This is an estimate. It looks at two moves, takes a stack's dice to have equal faces, and assumes
that the board always has pips to give.
"""

import numpy as np

from blotbook.analysis.engine.compiling import Array, bit_count, kernel, lowest_bit, top_bit
from blotbook.analysis.engine.nets.forward import UNIT
from blotbook.analysis.engine.power.inputs import ENTRY, OWN, OWN_SIZE, SHOT, STACK, STACK_SIZE
from blotbook.analysis.engine.power.state import (
    BUTTONS,
    CHARGE_POINT,
    CHARGE_SLOTS,
    COUNT,
    DECLARED,
    ENTER_24,
    FREE_TANDEM,
    POWER,
    SIDE,
)
from blotbook.analysis.engine.power.steps import charged_points, free_places
from blotbook.notation.actions import BAR

_MOST_PIPS = 11
_ANY_MOVE = 0
_EVERY_THROW = (1 << 36) - 1
# A charge that takes more pips than this is seldom answered in a turn that also hits.
_EASY_ANSWER = 6
_PIPS_AT_LEAST, _DICE_AT_LEAST = (1, 12, 30, 60, 100), (2, 4, 6)
_CLOSING_MOVES = (0, 1, 2, 4)


def _playable_throws() -> Array:
    """Masks of the 36 throws that can be turned into two values.

    They are indexed by those values, by the pips that must go to the hitting group as well, and by
    the pips that the board has room for.
    """
    values, pips, faces = np.arange(7), np.arange(_MOST_PIPS + 1), np.arange(1, 7)
    first, second, lacking, room, a, b = np.ix_(values, values, pips, pips, faces, faces)
    sent = np.maximum(a - first, 0) + np.maximum(b - second, 0)
    playable = (sent * (1 + (a == b)) >= lacking) & ((a + b - first - second <= room) | (a == b))
    playable |= playable.swapaxes(-1, -2)
    playable[_ANY_MOVE] = playable[1:].any(axis=0)
    return np.asarray(playable.reshape(*playable.shape[:4], 36) @ (1 << np.arange(36)))


_THROWS = _playable_throws()
# The throws that can take so many pips off a charged stack.
_ANSWERS = np.array(
    [sum(1 << n for n in range(36) if n // 6 + n % 6 + pips <= 10) for pips in range(_MOST_PIPS)]
)
_MEAN_FACE = np.ceil(np.arange(91) / np.arange(16).clip(1)[:, None]).astype(np.int8)


@kernel
def _throws(first: int, second: int, lacking: int, room: int) -> int:
    return int(_THROWS[first, second, min(max(lacking, 0), _MOST_PIPS), room])


@kernel
def face_of(state: Array, side: int, source: int, value: int) -> int:
    """That of a die that moves from a point, or enters."""
    count = state[side + COUNT + source]
    return int(_MEAN_FACE[count, state[side + POWER + source]]) if count else value


@kernel
def _second_hit(
    state: Array, side: int, target: int, first: int, sources: int, lacking: int, room: int
) -> int:
    """The throws for a hit that gathers dice on one point, for a die left behind to pick up."""
    behind = sources >> first & 0b1111110
    if bit_count(behind) < 2:
        return 0
    left, mover = first + lowest_bit(behind), first + top_bit(behind)
    group, dice = face_of(state, side, mover, mover - first), 1
    for point in range(left, mover):
        if sources >> point & 1:
            group, dice = group + state[side + POWER + point], dice + state[side + COUNT + point]
    if left > target + 6 or 6 * dice < max(lacking, state[SIDE - side + POWER + 25 - first] + 6):
        return 0
    return _throws(mover - first, left - target, lacking - group, room)


@kernel
def _shots(state: Array, side: int, target: int, sources: int, room: int) -> tuple[int, int, int]:
    """The throws with which a side hits a point: by entering, by another move, and by two moves."""
    defence = state[SIDE - side + POWER + 25 - target]
    entering = direct = indirect = power = dice = 0
    for start in range(target + 1, min(target + 6, BAR) + 1):
        value, is_source = start - target, sources >> start & 1
        lacking, is_sure = defence - power, direct | indirect == _EVERY_THROW
        face = face_of(state, side, start, value)
        if 6 * (dice + 1) >= defence:
            if is_source and start == BAR:
                entering = _throws(_ANY_MOVE, value, lacking - face, room)
            elif is_source:
                direct |= _throws(_ANY_MOVE, value, lacking - face, room)
            # A die comes here from further back, and goes on to hit.
            behind = 0 if is_sure else sources >> start & 0b1111110
            while behind:
                first = lowest_bit(behind)
                behind &= behind - 1
                arriving = face_of(state, side, start + first, first)
                if arriving >= state[SIDE - side + POWER + 25 - start]:
                    indirect |= _throws(first, value, lacking - arriving, room)
        if is_source and value > 1 and not is_sure and 6 * (dice + 2) >= defence:
            # A die moves just ahead of this one, to be picked up.
            behind = sources >> start - 1 & 0b1111100 | (state[side + COUNT + start] > 1) << 1
            while behind:
                first = lowest_bit(behind)
                behind &= behind - 1
                joining = face_of(state, side, start - 1 + first, first)
                indirect |= _throws(first, value, lacking - face - joining, room)
        if not is_sure and (state[SIDE - side + POWER + 25 - start] or state[FREE_TANDEM]):
            indirect |= _second_hit(state, side, target, start, sources, lacking, room)
        if is_source:
            power, dice = power + state[side + POWER + start], dice + state[side + COUNT + start]
    return entering, direct, indirect


@kernel
def _sources(state: Array, side: int, out: Array) -> tuple[int, int, int, int]:
    """A side's free places, its easily answered ones, the pips of that answer, and its room."""
    room = easy = pips = 0
    for point in range(1, BAR):
        room += 6 * state[side + COUNT + point] - state[side + POWER + point]
    for slot in range(CHARGE_SLOTS):
        charged = int(state[side + CHARGE_POINT + slot])
        if charged:
            cell = OWN_SIZE * (side > 0) + OWN.stacks + STACK_SIZE * (charged - 1)
            answer = out[cell + STACK.answer_pips] // 12
            if answer <= _EASY_ANSWER:
                easy, pips = easy | 1 << charged, max(pips, answer)
    return free_places(state, side), easy, pips, min(room, _MOST_PIPS)


@kernel
def write_shots(state: Array, side: int, can_enter: bool, out: Array, at: int) -> None:
    """Writes the shots that one side has, once `out` has the charges."""
    free, easy, answer, room = _sources(state, side, out)
    bar, worst, latent = state[side + COUNT + BAR], 0, 0
    out[at + SHOT.room] = 6 * room
    for target in range(1, BAR):
        dice = state[SIDE - side + COUNT + 25 - target]
        if not (dice and (free | easy) >> target + 1 & 0xFFF):
            continue
        entering, direct, indirect = _shots(state, side, target, free, room)
        if easy >> target + 1 & 0xFFF:
            indirect |= _shots(state, side, target, free | easy, room)[1] & _ANSWERS[answer]
        throws, pips = entering | direct | indirect, dice * target
        latent = max(latent, bit_count(throws) * pips)
        if bar:
            throws = entering | direct * (bar == 1 and can_enter)
        if not throws:
            continue
        chance = 2 * bit_count(throws)
        out[at + SHOT.chances + target - 1] = chance
        for size in range(len(_PIPS_AT_LEAST)):
            cell = at + SHOT.by_pips + size
            out[cell] = max(out[cell], chance * (pips >= _PIPS_AT_LEAST[size]))
        for size in range(len(_DICE_AT_LEAST)):
            cell = at + SHOT.by_dice + size
            out[cell] = max(out[cell], chance * (dice >= _DICE_AT_LEAST[size]))
        out[at + SHOT.all_pips] += chance * pips // 64
        if chance * (pips + 6 * dice) > worst:
            worst = chance * (pips + 6 * dice)
            out[at + SHOT.pips], out[at + SHOT.dice] = chance * pips // 48, chance * dice // 4
            out[at + SHOT.direct] = bit_count((entering | direct) & throws) * pips // 24
            out[at + SHOT.in_home] = chance * dice // 4 * (target <= 6)
    out[at + SHOT.latent] = min(latent // 24, 4 * UNIT)


@kernel
def write_entry(state: Array, side: int, hit: int, out: Array, at: int) -> None:
    """Writes how near one side is to being shut out, given its chance of being hit."""
    other, bar = SIDE - side, state[side + COUNT + BAR]
    own = empty = weak = forced = carried = values = 0
    charged = 0 if state[DECLARED] else charged_points(state, side)
    for value in range(1, 7):
        point = BAR - state[ENTER_24] - value
        power, defence = state[side + POWER + point], state[other + POWER + 25 - point]
        if charged >> point & 1 or defence > 6 + carried:
            continue
        own, empty = own + (power > 0), empty + (not power + defence)
        weak, forced = weak + (0 < defence <= 6), forced + (defence > 6)
        carried, values = carried + power, values | 1 << value
    out[at + ENTRY.own], out[at + ENTRY.empty] = UNIT // 2 * own, UNIT // 2 * empty
    out[at + ENTRY.weak], out[at + ENTRY.forced] = UNIT // 2 * weak, UNIT // 2 * forced
    out[at + ENTRY.carried] = 3 * carried
    buttons = (state[other + BUTTONS] + state[other + BUTTONS + 1]) * (not state[DECLARED])
    moves = 2 * empty + weak + max(own - buttons, 0)
    for size in range(len(_CLOSING_MOVES)):
        if moves <= _CLOSING_MOVES[size]:
            out[at + ENTRY.closing + size] = UNIT
            out[at + ENTRY.closing_on_bar + size] = UNIT * (bar > 0)
            out[at + ENTRY.closing_if_hit + size] = hit
    if bar:
        room, throws = min(6 * bar - state[side + POWER + BAR], _MOST_PIPS), 0
        for first in range(1, 7):
            for second in range(first, 7):
                if values >> first & values >> second & 1:
                    throws |= _throws(first, second, 0, room)
        out[at + ENTRY.both], out[at + ENTRY.bar_room] = 2 * bit_count(throws), 6 * room
