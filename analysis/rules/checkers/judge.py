"""Decides whether a written play of checkers is legal, and if not, which rule it breaks."""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from blotbook.analysis.rules.checkers.moves import (
    Counts,
    after_hit,
    dice_of,
    landing,
    moved,
    playable,
)
from blotbook.analysis.rules.position import Hop, Play, Position, Side
from blotbook.analysis.rules.rulings import Foul, Ruling, hit_mark_warnings, on_place
from blotbook.notation.actions import BAR, IN, OFF, Action, Move, Roll, new_tuple, place_name
from blotbook.notation.diagnostics import Code
from blotbook.notation.wording import counted, listed

# A written leg: its source, its target and the index of its action.
_Leg = tuple[int, int, int]

# Every hop, by its source and target, since looking one up is quicker than making it.
_HOPS = [[Hop(source, target) for target in range(BAR)] for source in range(IN + 1)]


class _Reading(NamedTuple):
    """One way to pay for the written legs with the dice."""

    hops: tuple[Hop, ...]
    us: Counts
    them: Counts
    unused: tuple[int, ...]


def judge(position: Position, roll: Roll, actions: tuple[Action, ...]) -> Ruling:
    us, them = position
    try:
        legs, marks = _legs(us.counts, actions)
    except Foul as foul:
        return Ruling(None, None, foul)
    dice = dice_of(roll)
    reading = _one_die_each(us.counts, them.counts, legs, dice) if len(legs) == len(dice) else None
    if reading is None:
        readings = list(_readings(us.counts, them.counts, legs, dice, ()))
        if not readings:
            return _refuse(position, roll, legs)
        try:
            reading = _choose(position, roll, legs, readings)
        except Foul as foul:
            if foul.code is Code.AMBIGUOUS_MOVE:
                return Ruling(None, None, foul)
            return Ruling(None, _after(them, _fewest_hits(readings)), foul)
    after = _after(them, reading)
    warnings: tuple[Foul, ...] = ()
    if marks or after.them is not them:
        warnings = hit_mark_warnings(_hits(them.counts, reading.hops, legs), marks)
    return new_tuple(Ruling, (new_tuple(Play, (roll, reading.hops, after)), after, None, warnings))


def _after(them: Side, reading: _Reading) -> Position:
    """`them` is kept as the same object unless it was hit."""
    if reading.them is not them.counts:
        them = Side(reading.them)
    return new_tuple(Position, (new_tuple(Side, (reading.us, (), (), (0, 0))), them))


def _fewest_hits(readings: list[_Reading]) -> _Reading:
    return min(readings, key=lambda reading: reading.them[BAR])


def _hits(them: Counts, hops: tuple[Hop, ...], legs: list[_Leg]) -> dict[int, int]:
    """Each point that is hit, with the action that lands on it or else passes over it."""
    hits = {}
    for hop in hops:
        if (point := hop.target) and them[25 - point]:
            _, hits[point] = min(
                [(to != point, i) for source, to, i in legs if source > point >= to]
            )
    return hits


def _legs(us: Counts, actions: tuple[Action, ...]) -> tuple[list[_Leg], dict[int, int]]:
    """The legs in an order that can be played if any can, and the points marked as hits."""
    legs, marks = [], {}
    for index, action in enumerate(actions):
        if type(action) is not Move or action.piece.face:
            raise _not_checkers(action, index)
        source, times = action.piece.place, action.times
        for leg in action.legs:
            target = leg.to
            if leg.pickups:
                raise _not_checkers(action, index)
            legs.append((source, target, index))
            if times > 1:
                legs += legs[-1:] * (times - 1)
            if leg.hit:
                marks[target] = index
            source = target
    legs.sort(reverse=True)
    if us[IN]:
        # In Backgammon Race, `bar/` also enters a waiting piece once no hit piece is left.
        from_bar = [leg for leg in legs if leg[0] == BAR]
        waiting = [(IN, target, index) for _, target, index in from_bar[us[BAR] :]]
        legs = from_bar[: us[BAR]] + waiting + [leg for leg in legs if leg[0] != BAR]
    return legs, marks


def _not_checkers(action: Action, index: int) -> Foul:
    message = f'`{action}` is power-transfer notation, which needs [Variant "power-transfer"]'
    return Foul(Code.SYNTAX, message, index)


def _one_die_each(
    us: Counts, them: Counts, legs: list[_Leg], dice: tuple[int, ...]
) -> _Reading | None:
    """The common case of `_readings`, in which each leg takes one die and none is left."""
    ours, unused, hops = [*us], [*dice], []
    for source, target, _ in legs:
        die = (source if source < BAR else BAR) - target
        if die not in unused:
            # Bearing off, a larger die may do.
            die = unused[0]
        if landing(ours, them, source, die) != target:
            return None
        unused.remove(die)
        ours[source] -= 1
        ours[target] += 1
        if target and them[25 - target]:
            them = after_hit(them, target)
        hops.append(_HOPS[source][target])
    return new_tuple(_Reading, (tuple(hops), tuple(ours), them, ()))


def _readings(
    us: Counts, them: Counts, legs: list[_Leg], dice: tuple[int, ...], hops: tuple[Hop, ...]
) -> Iterator[_Reading]:
    """Every way to play the legs by legal single moves. There are at most two dice to try."""
    if not legs:
        yield _Reading(hops, us, them, dice)
        return
    if len(legs) > len(dice):
        return
    (source, target, index), *rest = legs
    for die in dict.fromkeys(dice):
        stop = landing(us, them, source, die)
        if stop is None or stop < target:
            continue
        onward = rest
        if stop > target:
            onward = [*rest, (stop, target, index)]
            onward.sort(key=lambda leg: (leg[0] != BAR, -leg[0]))
        unused = dice[1:] if die == dice[0] else dice[:1]
        after = moved(us, them, source, stop)
        yield from _readings(*after, onward, unused, (*hops, _HOPS[source][stop]))


def _choose(position: Position, roll: Roll, legs: list[_Leg], readings: list[_Reading]) -> _Reading:
    """The one reading that is a whole legal play."""
    dice = dice_of(roll)
    fewest = min([len(reading.unused) for reading in readings])
    readings = [reading for reading in readings if len(reading.unused) == fewest]
    if fewest:
        used, most = len(dice) - fewest, playable(position, dice)
        if used < most:
            raise Foul(Code.UNPLAYED_DIE, _unplayed(roll, used, most))
        if len(dice) == 2 and used == 1 and playable(position, dice[:1]):
            readings = [reading for reading in readings if reading.unused == dice[1:]]
            if not readings:
                message = (
                    f"only one die can be played, so it must be the {dice[0]}, not the {dice[1]}"
                )
                raise Foul(Code.HIGHER_DIE, message, 0)
    if len(readings) == 1:
        return readings[0]
    reading = _fewest_hits(readings)
    rivals = [r for r in readings if r.them != reading.them and r.them[BAR] == reading.them[BAR]]
    if rivals:
        source, target, index = legs[0]
        routes = [
            f"{place_name(source)}/{r.hops[0].target}*/{place_name(target)}"
            for r in (reading, rivals[0])
        ]
        message = f"each route hits a different checker: write {listed(routes, 'or')}"
        raise Foul(Code.AMBIGUOUS_MOVE, message, index)
    return reading


def _unplayed(roll: Roll, used: int, most: int) -> str:
    if not used:
        return f"{{us}} has a legal move with {roll} and must play it"
    if roll.is_double:
        return f"{{us}} can play {most} of the {roll.dice[0]}s, but played {used}"
    return f"{{us}} can play both dice of {roll}, but played only one"


def _refuse(position: Position, roll: Roll, legs: list[_Leg]) -> Ruling:
    """Names the rule behind a play that has no reading."""
    try:
        after = _by_hand(position, legs)
    except Foul as impossible:
        return Ruling(None, None, impossible)
    foul = (
        _wrong_distance(roll, legs)
        or _bar_first(position.us, after.us, legs)
        or _bad_bear_off(after.us, roll, legs)
        or _no_route(position, roll, legs)
    )
    return Ruling(None, after, foul)


def _by_hand(position: Position, legs: list[_Leg]) -> Position:
    """The position after making the moves on a real board, whatever the dice say."""
    us, them = position.us.counts, position.them.counts
    pending = list(legs)
    while pending:
        leg = next((leg for leg in pending if us[leg[0]]), pending[0])
        source, target, index = leg
        if not us[source]:
            had = position.us.counts[source]
            has = f"only {counted(had, 'checker')}" if had else "no checker"
            raise Foul(Code.NO_PIECE, f"{{us}} has {has} {on_place(source)}", index)
        if target and them[25 - target] > 1:
            message = f"{{them}} holds the {target}-point with {them[25 - target]} checkers"
            raise Foul(Code.BLOCKED, message, index)
        us, them = moved(us, them, source, target)
        pending.remove(leg)
    return Position(Side(us), Side(them))


def _pays(leg: _Leg, dice: tuple[int, ...]) -> bool:
    """Whether these dice, in this order, are the length of a leg on an empty board."""
    pips = min(leg[0], BAR) - leg[1]
    return sum(dice[:-1]) < pips <= sum(dice) if leg[1] == OFF else pips == sum(dice)


def _payable(legs: list[_Leg], dice: tuple[int, ...]) -> bool:
    return not legs or any(
        _pays(legs[0], order[:count]) and _payable(legs[1:], order[count:])
        for order in set(permutations(dice))
        for count in range(1, len(dice) + 1)
    )


def _wrong_distance(roll: Roll, legs: list[_Leg]) -> Foul | None:
    dice = dice_of(roll)
    if _payable(legs, dice):
        return None
    written = sorted(legs, key=lambda leg: leg[2])
    misfit = next((leg for leg in written if not _payable([leg], dice)), None)
    # A leg that takes several dice is likelier to be the slip than one that takes one.
    compound = next((leg for leg in written if not any(_pays(leg, (die,)) for die in dice)), None)
    source, target, index = misfit or compound or written[-1]
    name, pips = f"{place_name(source)}/{place_name(target)}", min(source, BAR) - target
    if pips <= 0:
        message = f"{name} does not move forward: {{us}} plays from 24 down to 1"
    elif misfit:
        message = f"{name} is {counted(pips, 'pip')}, which a roll of {roll} cannot make"
    else:
        message = (
            f"{name} is {counted(pips, 'pip')}, which {roll} cannot make as well as the other moves"
        )
    return Foul(Code.WRONG_DISTANCE, message, index)


def _bar_first(before: Side, after: Side, legs: list[_Leg]) -> Foul | None:
    if not after.counts[BAR]:
        return None
    for source, target, index in legs:
        if source != BAR or BAR - target > 6:
            waiting = counted(before.counts[BAR], "checker")
            return Foul(Code.BAR_FIRST, f"{{us}} has {waiting} on the bar to enter first", index)
    return None


def _bad_bear_off(after: Side, roll: Roll, legs: list[_Leg]) -> Foul | None:
    borne = [leg for leg in legs if leg[1] == OFF]
    if not borne:
        return None
    source, _, index = borne[-1]
    rear = after.rearmost
    if not after.all_home:
        message = f"{{us}} cannot bear off with a checker {on_place(rear)}"
    elif rear > source:
        message = (
            f"{roll} cannot bear off from the {source}-point while {{us}} has a checker "
            f"{on_place(rear)}: an oversized die takes from the highest point"
        )
    else:
        return None
    return Foul(Code.BAD_BEAR_OFF, message, index)


def _no_route(position: Position, roll: Roll, legs: list[_Leg]) -> Foul:
    dice = dice_of(roll)
    for source, target, index in legs:
        start = min(source, BAR)
        stops = {start - sum(order[:n]) for order in (dice, dice[::-1]) for n in (1, 2, 3)}
        held = [p for p in stops if p > target and position.them.counts[25 - p] > 1]
        if held:
            points = listed(f"the {point}-point" for point in sorted(held, reverse=True))
            message = f"there is nowhere to touch down: {{them}} holds {points}"
            return Foul(Code.BLOCKED, message, index)
    if position.us.counts[BAR] > 1:
        message = "{us} must enter every checker before moving one on"
        return Foul(Code.BAR_FIRST, message, legs[0][2])
    return Foul(Code.BAD_BEAR_OFF, f"no order of {roll} bears off like this", legs[-1][2])
