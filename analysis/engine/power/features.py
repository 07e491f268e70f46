"""What the net sees of a power-transfer position, and its evaluation."""

import math

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.nets.forward import (
    UNIT,
    Net,
    recall,
    reconcile,
    remember,
    run,
    settle,
)
from blotbook.analysis.engine.power.inputs import (
    ENTRY_AT,
    ENTRY_SIZE,
    HOUSE_AT,
    OWN,
    OWN_SIZE,
    SHOT,
    SHOT_AT,
    SHOT_SIZE,
    STACK,
    STACK_SIZE,
    TABLE,
    TABLE_AT,
    WAY,
    WAY_AT,
    WAY_SIZE,
)
from blotbook.analysis.engine.power.kinds import has_contact
from blotbook.analysis.engine.power.shots import write_entry, write_shots
from blotbook.analysis.engine.power.state import (
    BUTTONS,
    CHARGE_POINT,
    CHARGE_SIDE,
    CHARGE_SLOTS,
    COUNT,
    DECLARED,
    DICE,
    ENTER_24,
    FACE,
    FITTING,
    HIGH,
    HOUSE,
    LOW,
    NO_TRANSFERS,
    PLACE,
    POWER,
    SIDE,
    cache_key,
)
from blotbook.analysis.engine.power.steps import charged_points, points_won, rearmost
from blotbook.notation.actions import BAR, IN, OFF


@kernel
def _stacks(state: Array, side: int, out: Array, at: int) -> int:
    """Writes one side's stacks and how open they are to a hit. Returns its pips."""
    other = SIDE - side
    pips = worst = exposed = wall = longest = strong = home = 0
    # The opposing power within one move of each point. Its dice enter from our point 0.
    entering = state[other + POWER + BAR] + 6 * (state[other + COUNT + IN] > 0)
    near = entering
    for point in range(1, 25):
        if point > 1:
            near += state[other + POWER + 26 - point]
        if point == 7:
            near -= entering
        elif point > 7:
            near -= state[other + POWER + 32 - point]
        count, power = state[side + COUNT + point], state[side + POWER + point]
        wall = wall + 1 if power > 6 else 0
        if not count:
            continue
        cell = at + OWN.stacks + STACK_SIZE * (point - 1)
        out[cell + STACK.occupied] = UNIT
        out[cell + STACK.more_dice] = UNIT // 2 * (count - 1)
        out[cell + STACK.power] = 10 * min(power, 7)
        out[cell + STACK.strong] = UNIT * (power > 6)
        out[cell + STACK.more_power] = 5 * max(power - 7, 0)
        if near:
            # Transfers add a few pips to any attack.
            danger = min(max(near + 5 - power, 0), 8)
            out[cell + STACK.danger] = 8 * danger
            loss = danger * count * (25 - point)
            worst, exposed = max(worst, loss), exposed + loss
        pips += count * point
        longest, strong = max(longest, wall), strong + (power > 6)
        home += min(power, 12) * (point <= 6)
    out[at + OWN.worst_loss] = min(worst // 4, 255)
    out[at + OWN.exposed] = min(exposed // 8, 255)
    out[at + OWN.wall] = UNIT // 4 * longest
    out[at + OWN.strong_points] = UNIT // 4 * strong
    out[at + OWN.home_power] = 2 * home
    return int(pips + 25 * (state[side + COUNT + BAR] + state[side + COUNT + IN]))


@kernel
def _totals(state: Array, side: int, pips: int, out: Array, at: int) -> int:
    """Writes one side's faces, bar, boneyard and buttons. Returns the pips its faces can spare."""
    spare = outside = 0
    for die in range(DICE):
        face = state[side + FACE + die]
        outside += state[side + PLACE + die] > 6
        if face:
            out[at + OWN.faces + face - 1] += UNIT // 4
            spare += face - 1
    bar, boneyard = state[side + COUNT + BAR], state[side + COUNT + IN]
    off = state[side + COUNT + OFF]
    out[at + OWN.spare_pips] = 2 * spare
    out[at + OWN.on_bar] = UNIT * (bar > 0)
    out[at + OWN.two_on_bar] = UNIT * (bar > 1)
    out[at + OWN.more_on_bar] = UNIT // 3 * max(bar - 2, 0)
    out[at + OWN.bar_power] = 6 * state[side + POWER + BAR]
    out[at + OWN.in_boneyard] = UNIT * (boneyard > 0)
    out[at + OWN.two_in_boneyard] = UNIT * (boneyard > 1)
    out[at + OWN.boneyard] = UNIT // 8 * boneyard
    out[at + OWN.any_off] = UNIT * (off > 0)
    out[at + OWN.off] = UNIT // 8 * off
    out[at + OWN.nearly_off] = UNIT // 4 * max(off - 9, 0)
    out[at + OWN.even_off] = UNIT * (off % 2 == 0 and off > 0)
    out[at + OWN.pips] = pips // 3
    out[at + OWN.few_pips] = 2 * max(60 - pips, 0)
    out[at + OWN.outside] = UNIT // 8 * outside
    out[at + OWN.rearmost] = 3 * rearmost(state, side)
    for kind in range(2):
        out[at + OWN.buttons + kind] = UNIT // 2 * state[side + BUTTONS + kind]
        out[at + OWN.any_buttons + kind] = UNIT * (state[side + BUTTONS + kind] > 0)
    return spare


@kernel
def _charges(state: Array, side: int, out: Array, at: int) -> None:
    """Writes where one side is charged, and how many pips the answers take."""
    for slot in range(CHARGE_SLOTS):
        point, button = state[side + CHARGE_POINT + slot], state[side + CHARGE_SIDE + slot]
        if not point:
            continue
        up = down = either = 0
        for die in range(DICE):
            face = state[side + FACE + die]
            if state[side + PLACE + die] == point and not FITTING[button, face]:
                if button == HIGH or face == 1:
                    up += 4 - face if button == HIGH else 1
                elif button == LOW or face == 6:
                    down += face - 3 if button == LOW else 1
                else:
                    either += 1
        cell = at + OWN.stacks + STACK_SIZE * (point - 1)
        out[cell + STACK.charged] = UNIT
        out[cell + STACK.answer_pips] += 12 * (up + down + either)
        out[at + OWN.charges] += UNIT // 2
        out[at + OWN.answers_up] += 10 * up
        out[at + OWN.answers_down] += 10 * down
        out[at + OWN.answers_either] += 10 * either
        out[at + OWN.worst_answer] = max(out[at + OWN.worst_answer], 10 * max(up, down))


@kernel
def _entries(state: Array, side: int) -> tuple[int, int, int]:
    """How many entry points are open, how many could be forced, and the weakest one's power."""
    other, face = SIDE - side, 0
    if state[side + COUNT + BAR]:
        for die in range(DICE):
            face = max(face, state[side + FACE + die] * (state[side + PLACE + die] == BAR))
    charged = 0 if state[DECLARED] else charged_points(state, side)
    plain = helped = 0
    weakest, carried = 60, 0
    for point in range(24, 18 - state[ENTER_24], -1):
        if charged >> point & 1:
            continue
        value, defence = BAR - state[ENTER_24] - point, state[other + POWER + 25 - point]
        if value:
            plain += (face or value) >= defence
            helped += (6 if face else value) + carried >= defence
            weakest = min(weakest, defence)
        carried += state[side + POWER + point]
    return plain, helped, weakest


@kernel
def is_deadlock(state: Array) -> bool:
    """The usual deadlock: both players are on the bar, and neither could force an entry."""
    barred = state[COUNT + BAR] and state[SIDE + COUNT + BAR]
    return bool(barred) and not (_entries(state, 0)[1] or _entries(state, SIDE)[1])


@kernel
def _way(state: Array, side: int, out: Array, at: int) -> None:
    plain, helped, weakest = _entries(state, side)
    out[at + WAY.entries] = UNIT // 4 * plain
    out[at + WAY.helped_entries] = UNIT // 4 * helped
    out[at + WAY.shut_out] = UNIT * (state[side + COUNT + BAR] > 0 and not helped)
    out[at + WAY.weakest_entry] = 4 * min(weakest, 24)
    last = 24
    while last and not state[side + COUNT + last]:
        last -= 1
    for point in range(max(last - 6, 1), last):
        defence = state[SIDE - side + POWER + 25 - point]
        out[at + WAY.strong_ahead] += UNIT // 4 * (defence > 6)
        out[at + WAY.power_ahead] += 2 * min(defence, 18)


@kernel
def encode(after: Array, out: Array) -> None:
    """Writes the features of a state after a turn into an array of zeros."""
    lead = spare = total = 0
    for index in range(2):
        side, at, sign = index * SIDE, index * OWN_SIZE, 2 * index - 1
        pips = _stacks(after, side, out, at)
        spare -= sign * _totals(after, side, pips, out, at)
        _charges(after, side, out, at)
        _way(after, side, out, WAY_AT + index * WAY_SIZE)
        can_enter = not out[WAY_AT + index * WAY_SIZE + WAY.shut_out]
        write_shots(after, side, can_enter, out, SHOT_AT + index * SHOT_SIZE)
        lead, total = lead + sign * pips, total + pips
    for index in range(2):
        hit = out[SHOT_AT + (1 - index) * SHOT_SIZE + SHOT.by_pips]
        write_entry(after, index * SIDE, hit, out, ENTRY_AT + index * ENTRY_SIZE)
    for rule in range(NO_TRANSFERS - HOUSE):
        out[HOUSE_AT + rule] = UNIT * after[HOUSE + rule]
    contact = has_contact(after)
    scale = 32 / math.sqrt(total + 8)
    out[TABLE_AT + TABLE.contact] = UNIT * contact
    out[TABLE_AT + TABLE.lead + contact] = min(max(int((lead - 4) * scale), -256), 256)
    with_faces = int((lead + spare - 4) * scale)
    out[TABLE_AT + TABLE.lead_with_faces + contact] = min(max(with_faces, -256), 256)


@kernel
def evaluate(after: Array, net: Net) -> None:
    """Sets `net.work.chances` to the mover's."""
    points = points_won(after)
    if points or is_deadlock(after):
        settle(net.work.chances, points)
        return
    key = cache_key(after)
    if not recall(net, key):
        net.work.inputs[: net.work.input_count] = 0
        encode(after, net.work.inputs)
        run(net)
        remember(net, key)
    reconcile(net.work.chances, after[COUNT + OFF] > 0, after[SIDE + COUNT + OFF] > 0)
