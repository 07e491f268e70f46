"""The gains of one play over another that read the same in every game."""

from collections.abc import Iterator

from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, OFF
from blotbook.notation.wording import the_points


def progress(situation: Situation, play: Play, other: Play) -> Iterator[str]:
    before, ours, theirs = situation.position, play.after, other.after
    hits = [p for p in before.points_hit_in(ours) if p not in before.points_hit_in(theirs)]
    if hits and ours.them.pips > theirs.them.pips:
        both_hit = theirs.them.pips > before.them.pips
        if both_hit and ours.them.counts[BAR] > theirs.them.counts[BAR]:
            yield f"hits on {the_points(hits)} as well"
        else:
            yield f"hits on {the_points(hits)}"
    if ours.us.counts[BAR] < theirs.us.counts[BAR]:
        some = theirs.us.counts[BAR] < before.us.counts[BAR]
        yield "enters more from the bar" if some else "enters from the bar"
    if (more := ours.us.counts[OFF] - theirs.us.counts[OFF]) > 0:
        some = theirs.us.counts[OFF] > before.us.counts[OFF]
        yield f"bears off {more} more" if some else f"bears off {more}"
