"""What one power-transfer turn gains against another, and what decides a cube."""

from collections.abc import Iterator

from blotbook.analysis.reasons.claims import Claim, Fact, Gain
from blotbook.analysis.reasons.progress import progress
from blotbook.analysis.rules.position import Play, Position, Side, opposite
from blotbook.analysis.rules.power import steps as power
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Charge, Roll


def _can_hit(position: Position, house: House) -> bool:
    """Whether one thrown die can hit by itself, with no transfer."""
    throws = (power.throw(position, Roll((value,)), house) for value in range(1, 7))
    return any(
        hop.target and position.them.counts[opposite(hop.target)] and throw.allows(hop)
        for throw in throws
        for hop in throw.plain_hops()
    )


def gains(situation: Situation, turn: Play, other: Play) -> Iterator[Claim]:
    ours, theirs = turn.after, other.after
    yield from progress(situation.position, ours, theirs)
    if gone := [c.point for c in theirs.us.charges if not ours.us.is_charged(c.point)]:
        yield Claim(Gain.ANSWERS, (gone[0],))
    if charged := [c.point for c in ours.them.charges if not theirs.them.is_charged(c.point)]:
        yield Claim(Gain.FREEZES, (opposite(charged[0]),))
    spent = [step for step in other.steps if isinstance(step, Charge) and step not in turn.steps]
    if wasted := [step.point for step in spent if not theirs.them.is_charged(opposite(step.point))]:
        yield Claim(Gain.WASTES_NO_BUTTON, (wasted[0],))


def _power(side: Side) -> int:
    return sum(map(sum, side.faces))


def lesser_gains(situation: Situation, turn: Play, other: Play) -> Iterator[Claim]:
    ours, theirs = turn.after.us, other.after.us
    if (saved := sum(ours.buttons) - sum(theirs.buttons)) > 0:
        yield Claim(Gain.SAVES_BUTTONS, number=saved)
    if _power(ours) >= _power(theirs) + 3:
        yield Claim(Gain.GAINS_POWER, number=_power(ours) - _power(theirs))


def assets(table: Situation, *, is_doubler: bool) -> Iterator[Claim]:
    us, them = table.position
    if _can_hit(table.position, table.rules.house):
        yield Claim(Fact.CAN_HIT)
    if _power(us) > _power(them):
        yield Claim(Fact.POWER, number=_power(us), against=_power(them))
