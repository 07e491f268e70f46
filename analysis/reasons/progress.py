"""The gains of one play over another that are the same in every game."""

from collections.abc import Iterator

from blotbook.analysis.reasons.claims import Claim, Gain
from blotbook.analysis.rules.position import Position
from blotbook.notation.actions import BAR, OFF


def progress(before: Position, ours: Position, theirs: Position) -> Iterator[Claim]:
    hits = tuple(p for p in before.points_hit_in(ours) if p not in before.points_hit_in(theirs))
    if hits and ours.them.pips > theirs.them.pips:
        hits_more = ours.them.counts[BAR] > theirs.them.counts[BAR] > before.them.counts[BAR]
        yield Claim(Gain.HITS_TOO if hits_more else Gain.HITS, hits)
    for kind, place, sign in ((Gain.ENTERS, BAR, -1), (Gain.BEARS_OFF, OFF, 1)):
        moved = (
            sign * (each.us.counts[place] - before.us.counts[place]) for each in (ours, theirs)
        )
        number, against = moved
        if number > against:
            yield Claim(kind, number=number, against=against)
