"""What one power-transfer turn gains or costs against another. Every claim is computed."""

from collections.abc import Iterator

from blotbook.analysis.reasons.progress import progress
from blotbook.analysis.rules.position import Play, Position, opposite
from blotbook.analysis.rules.power import steps as power
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Charge, Roll
from blotbook.notation.wording import counted, the_points


def _can_hit(position: Position, house: House) -> bool:
    """Whether one thrown die can hit by itself, with no transfer."""
    throws = (power.throw(position, Roll((value,)), house) for value in range(1, 7))
    return any(
        hop.target and position.them.counts[opposite(hop.target)] and throw.allows(hop)
        for throw in throws
        for hop in throw.plain_hops()
    )


def gains(situation: Situation, turn: Play, other: Play) -> Iterator[str]:
    ours, theirs = turn.after, other.after
    yield from progress(situation, turn, other)
    if gone := [c.point for c in theirs.us.charges if not ours.us.is_charged(c.point)]:
        yield f"answers the charge on {the_points(gone[:1])}"
    if charged := [c.point for c in ours.them.charges if not theirs.them.is_charged(c.point)]:
        yield f"freezes the stack on {the_points([opposite(charged[0])])} with a charge"
    spent = [step for step in other.steps if isinstance(step, Charge)]
    if wasted := [step.point for step in spent if not theirs.them.is_charged(opposite(step.point))]:
        yield f"does not waste a button on {the_points(wasted[:1])}, whose stack fits it already"


def lesser_gains(situation: Situation, turn: Play, other: Play) -> Iterator[str]:
    ours, theirs = turn.after, other.after
    if (saved := sum(ours.us.buttons) - sum(theirs.us.buttons)) > 0:
        yield f"saves {counted(saved, 'button')} for later"
    if (stronger := sum(map(sum, ours.us.faces)) - sum(map(sum, theirs.us.faces))) >= 3:
        yield f"ends with {stronger} more power in play"


def cube_claims(situation: Situation, for_doubler: bool, names: tuple[str, str]) -> Iterator[str]:
    side = situation.seen_by(situation.player if for_doubler else situation.player.opponent)
    (us, them), name, opponent = side.position, names[side.player], names[side.player.opponent]
    if _can_hit(side.position, situation.rules.house):
        yield f"{name} threatens to hit."
    ours, theirs = (sum(map(sum, each.faces)) for each in (us, them))
    if ours > theirs:
        yield f"{name} has a power of {ours} in play, and {opponent} {theirs}."
