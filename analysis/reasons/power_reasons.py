"""What one power-transfer turn gains against another, and what decides a cube.

The ideas are those of docs/strategy.md.
"""

from collections.abc import Iterator

from blotbook.analysis.reasons.claims import Claim, Fact, Gain
from blotbook.analysis.reasons.progress import progress
from blotbook.analysis.rules.position import FITS, HOME, POINTS, Play, Position, Side, opposite
from blotbook.analysis.rules.power import steps as power
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, IN, Charge, Roll

# A stack that would lose fewer is not worth protecting.
_MANY_PIPS = 12


def _can_hit(position: Position, house: House) -> bool:
    """Whether one thrown die can hit by itself, with no transfer."""
    throws = (power.throw(position, Roll((value,)), house) for value in range(1, 7))
    return any(
        hop.target and position.them.counts[opposite(hop.target)] and throw.allows(hop)
        for throw in throws
        for hop in throw.plain_hops()
    )


def _within_reach(position: Position, point: int) -> int:
    """The most opposing power that one move could bring to our point, before any transfer."""
    them, target = position.them, opposite(point)
    most = passed = 0
    for start in range(target + 1, min(target + 6, BAR) + 1):
        stack = them.faces[start]
        if start == BAR and them.counts[IN] and not stack:
            # A die that enters from the boneyard shows the number of our point.
            stack = (point,)
        if stack:
            most, passed = max(most, passed + max(stack)), passed + sum(stack)
    return most


def _at_risk(position: Position) -> dict[int, int]:
    """Our stacks that the power within reach could hit, with the pips that each would lose."""
    us = position.us
    return {
        point: us.counts[point] * opposite(point)
        for point in POINTS
        if 0 < sum(us.faces[point]) <= _within_reach(position, point)
    }


def _safety(ours: Position, theirs: Position) -> Iterator[Claim]:
    risks, other_risks = _at_risk(ours), _at_risk(theirs)
    if saved := other_risks.keys() - risks.keys():
        point = max(sorted(saved), key=other_risks.__getitem__)
        if sum(other_risks.values()) - sum(risks.values()) < _MANY_PIPS:
            return
        if held := sum(ours.us.faces[point]):
            yield Claim(Gain.OUTWEIGHS, (point,), held, _within_reach(ours, point))
        else:
            held = sum(theirs.us.faces[point])
            yield Claim(Gain.LEAVES_NO_TARGET, (point,), held, _within_reach(theirs, point))


def pips_to_answer(side: Side, point: int) -> int:
    """For the dearest of the buttons on one of its stacks."""
    return max(
        sum(min(abs(face - fit) for fit in FITS[button]) for face in side.faces[point])
        for button, charged in side.charges
        if charged == point
    )


def _charges(turn: Play, other: Play) -> Iterator[Claim]:
    ours, theirs = turn.after, other.after
    if gone := [c.point for c in theirs.us.charges if not ours.us.is_charged(c.point)]:
        yield Claim(Gain.ANSWERS, (gone[0],))
    if charged := [c.point for c in ours.them.charges if not theirs.them.is_charged(c.point)]:
        point = opposite(charged[0])
        if ours.them.counts[BAR] and point <= HOME:
            yield Claim(Gain.CLOSES_ENTRY, (point,))
        else:
            yield Claim(Gain.FREEZES, (point,), pips_to_answer(ours.them, charged[0]))
    spent = [step for step in other.steps if isinstance(step, Charge) and step not in turn.steps]
    if wasted := [step.point for step in spent if not theirs.them.is_charged(opposite(step.point))]:
        yield Claim(Gain.WASTES_NO_BUTTON, (wasted[0],))


def gains(situation: Situation, turn: Play, other: Play) -> Iterator[Claim]:
    ours, theirs = turn.after, other.after
    for claim in progress(situation.position, ours, theirs):
        # A hit is worth what it sends back.
        if claim.kind in (Gain.HITS, Gain.HITS_TOO):
            claim = claim._replace(number=ours.them.pips - theirs.them.pips)
        yield claim
    yield from _charges(turn, other)
    yield from _safety(ours, theirs)


def _power(side: Side) -> int:
    return sum(map(sum, side.faces))


def lesser_gains(situation: Situation, turn: Play, other: Play) -> Iterator[Claim]:
    ours, theirs = turn.after.us, other.after.us
    if (saved := sum(ours.buttons) - sum(theirs.buttons)) > 0:
        is_early = not other.after.them.counts[BAR]
        yield Claim(Gain.SAVES_FOR_THE_BAR if is_early else Gain.SAVES_BUTTONS, number=saved)
    if _power(ours) >= _power(theirs) + 3:
        yield Claim(Gain.GAINS_POWER, number=_power(ours) - _power(theirs))
    if theirs.pips >= ours.pips + 3:
        yield Claim(Gain.GAINS_PIPS, number=theirs.pips - ours.pips)


def assets(table: Situation, *, is_doubler: bool) -> Iterator[Claim]:
    us, them = table.position
    if _can_hit(table.position, table.rules.house):
        yield Claim(Fact.CAN_HIT)
    if _power(us) > _power(them):
        yield Claim(Fact.POWER, number=_power(us), against=_power(them))
