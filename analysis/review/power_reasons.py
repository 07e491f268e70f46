"""How one power-transfer turn falls short of another. Every claim is computed."""

from collections.abc import Iterator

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


def claims(situation: Situation, turn: Play, better: Play, opponent: str) -> Iterator[str]:
    played, best, house = turn.after, better.after, situation.rules.house
    ours, theirs = _direct_hits(played, house), _direct_hits(best, house)
    if len(ours) > len(theirs):
        point = next(p for p in ours if p not in theirs)
        strength = sum(played.us.faces[point])
        yield (
            f"leaves a power of {strength} on the {point}-point, "
            f"which one of {opponent}'s dice can hit"
        )
    if unanswered := [c.point for c in played.us.charges if not best.us.is_charged(c.point)]:
        yield f"leaves the charge on {the_points(unanswered[:1])} unanswered"
    if sum(played.us.buttons) < sum(best.us.buttons):
        yield "spends a button that the better turn keeps"
    elif uncharged := [c.point for c in best.them.charges if not played.them.is_charged(c.point)]:
        yield f"does not charge {the_points([opposite(uncharged[0])])}"
    weaker = sum(map(sum, best.us.faces)) - sum(map(sum, played.us.faces))
    if weaker >= 2:
        yield f"ends with {weaker} less power in play"
    if (slower := played.us.pips - best.us.pips) >= 3:
        yield f"moves {counted(slower, 'pip')} less far"
