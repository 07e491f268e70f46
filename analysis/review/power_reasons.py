"""What one power-transfer turn gains or costs against another. Every claim is computed."""

from collections.abc import Iterator

from blotbook.analysis.review.progress import progress
from blotbook.analysis.rules.position import Play, Position, opposite
from blotbook.analysis.rules.power import steps as power
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.rulings import the_points
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll
from blotbook.notation.wording import counted


def _direct_hits(after: Position, house: House) -> list[int]:
    """Our stacks that one opposing die can hit by itself, with no transfer."""
    theirs = after.flipped()
    throws = (power.throw(theirs, Roll((value,)), house) for value in range(1, 7))
    landings = {
        hop.target for t in throws for hop in t.plain_hops() if hop.target and t.allows(hop)
    }
    return sorted(opposite(point) for point in landings if after.us.counts[opposite(point)])


def gains(situation: Situation, turn: Play, other: Play, opponent: str) -> Iterator[str]:
    ours, theirs = turn.after, other.after
    yield from progress(situation, turn, other)
    if gone := [c.point for c in theirs.us.charges if not ours.us.is_charged(c.point)]:
        yield f"is rid of the charge on {the_points(gone[:1])}"
    if charged := [c.point for c in ours.them.charges if not theirs.them.is_charged(c.point)]:
        yield f"has a charge on {the_points([opposite(charged[0])])}"
    if (saved := sum(ours.us.buttons) - sum(theirs.us.buttons)) > 0:
        yield f"keeps {counted(saved, 'more button')}"
    if (stronger := sum(map(sum, ours.us.faces)) - sum(map(sum, theirs.us.faces))) >= 2:
        yield f"ends with {stronger} more power in play"
    if (further := theirs.us.pips - ours.us.pips) >= 3:
        yield f"moves {further} pips further"


def costs(situation: Situation, turn: Play, other: Play, opponent: str) -> Iterator[str]:
    ours, theirs = (_direct_hits(each.after, situation.rules.house) for each in (turn, other))
    if len(ours) > len(theirs):
        point = next(p for p in ours if p not in theirs)
        yield (
            f"leaves a power of {sum(turn.after.us.faces[point])} on the {point}-point, "
            f"which one of {opponent}'s dice can hit"
        )


def cube_claims(situation: Situation, for_doubler: bool, names: tuple[str, str]) -> Iterator[str]:
    side = situation.seen_by(situation.player if for_doubler else situation.player.opponent)
    (us, them), name, opponent = side.position, names[side.player], names[side.player.opponent]
    if targets := _direct_hits(side.position.flipped(), situation.rules.house):
        yield f"One of {name}'s dice can hit on {the_points([opposite(targets[0])])}."
    ours, theirs = (sum(map(sum, each.faces)) for each in (us, them))
    yield f"{name} has a power of {ours} in play, and {opponent} {theirs}."
