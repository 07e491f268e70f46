"""What one play of checkers gains against another, and what decides a cube."""

from collections.abc import Iterator
from itertools import groupby

from blotbook.analysis.reasons.claims import Claim, Fact, Gain
from blotbook.analysis.reasons.progress import progress
from blotbook.analysis.rules.position import HOME, POINTS, Hop, Play, Position, Side, opposite
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.themes.prospects import BACK, KEY_POINTS, has_contact, has_escaped, shots
from blotbook.notation.actions import BAR, OFF

# The least prime, home board and number of shots in 36 that count as a threat.
_PRIME, _STRONG_BOARD, _MANY_SHOTS = 4, 3, 8
_WORTH_KEEPING = (*KEY_POINTS, 22)
_ADVANCED_ANCHORS = (20, 21, 18, 22)
# A lead of this many pips is a reason to run.
_RACE_LEAD = 8
_RACE_LOST = 30
_DEEP = 2


def _made(side: Side) -> list[int]:
    return [point for point in POINTS if side.counts[point] > 1]


def _in_play(position: Position) -> range:
    """Our points that an opposing checker has yet to pass."""
    return range(max(opposite(position.them.rearmost), OFF) + 1, BAR)


def _prime(position: Position) -> int:
    """Our longest run of points in front of the opponent's last checker."""
    runs = groupby(position.us.counts[point] > 1 for point in _in_play(position))
    return max((len(list(run)) for made, run in runs if made), default=0)


def _blots(position: Position) -> int:
    """Those that can still be hit, but for those in the opponent's home."""
    return sum(position.us.counts[p] == 1 for p in _in_play(position) if p < opposite(HOME))


def _lead(position: Position) -> int:
    """Ours in the race, if it is worth telling."""
    lead = position.them.pips - position.us.pips
    return lead if lead >= _RACE_LEAD else 0


def _points_gained(before: Position, ours: Position, theirs: Position) -> list[tuple[int, ...]]:
    """Those that only our play makes, and those that only it keeps."""
    # A deep point takes checkers out of play, and helps only against one on the bar.
    deepest = 1 if ours.them.counts[BAR] else _DEEP + 1
    extra = [p for p in _made(ours.us) if theirs.us.counts[p] < 2 and p >= deepest]
    new = tuple(point for point in extra if before.us.counts[point] < 2)
    return [new, tuple(point for point in extra if point not in new)]


def gains(situation: Situation, play: Play, other: Play) -> Iterator[Claim]:
    before, ours, theirs = situation.position, play.after, other.after
    yield from progress(before, ours, theirs)
    if has_contact(ours) != has_contact(theirs):
        kind = Gain.KEEPS_CONTACT if has_contact(ours) else Gain.BREAKS_CONTACT
        lead = -_lead(ours.flipped()) if has_contact(ours) else _lead(ours)
        yield Claim(kind, against=lead)
    if not has_contact(ours):
        return
    new, held = _points_gained(before, ours, theirs)
    # A point behind the opponent's last checker blocks nothing.
    useful = _in_play(ours) if has_escaped(ours) else POINTS
    if (prime := _prime(ours)) > max(_prime(theirs), _PRIME - 1):
        yield Claim(Gain.BUILDS_PRIME if prime > _prime(before) else Gain.KEEPS_PRIME, number=prime)
    elif key := tuple(point for point in KEY_POINTS if point in new and point in useful):
        yield Claim(Gain.MAKES, key)
    # Even a low anchor is worth keeping as the last one of a player who has lost the race.
    is_last = max(theirs.us.counts[BACK + 1 : BAR]) < 2 and _lead(ours.flipped()) >= _RACE_LOST
    worthy = (*_WORTH_KEEPING, 23, 24) if is_last else _WORTH_KEEPING
    if key := tuple(point for point in held if point in worthy and point in useful):
        yield Claim(Gain.KEEPS, key)
    if has_escaped(ours) and not has_escaped(theirs):
        yield Claim(Gain.FREES, number=sum(before.us.counts[BACK:]), against=_lead(ours))


def _landing(play: Play) -> int:
    """Where the first checker that leaves the back ends up."""
    hops = [step for step in play.steps if isinstance(step, Hop)]
    point = next(hop.target for hop in hops if hop.source >= BACK > hop.target)
    for hop in hops:
        if hop.source == point:
            point = hop.target
    return point


def _at_the_back(before: Position, play: Play, theirs: Position) -> Iterator[Claim]:
    ours = play.after
    was, back, their_back = (each.us.counts[BACK:] for each in (before, ours, theirs))
    risen = tuple(p for p in range(BACK, BAR) if ours.us.counts[p] > theirs.us.counts[p])
    if sum(back) < min(sum(was), sum(their_back)):
        yield Claim(Gain.RUNS, (_landing(play),), against=_lead(ours))
    elif sum(back) > sum(their_back):
        if _lead(ours.flipped()):
            yield Claim(Gain.STAYS_BACK, against=-_lead(ours.flipped()))
    elif their_back == was != back and not before.us.counts[BAR]:
        yield Claim(Gain.SPLITS if max(was) > 1 >= max(back) else Gain.MOVES_UP, risen)


def _builders(side: Side) -> int:
    """How many points of the outer board have a checker to spare."""
    return sum(side.counts[point] not in (0, 2) for point in range(HOME + 1, 12))


def _building(before: Side, ours: Side, theirs: Side) -> Iterator[Claim]:
    for point in (5, 4, 7):
        if ours.counts[point] == 1 and before.counts[point] == theirs.counts[point] == 0:
            yield Claim(Gain.SLOTS, (point,))
    has_points_to_make = any(ours.counts[point] < 2 for point in (5, 4))
    if has_points_to_make and _builders(ours) > max(_builders(before), _builders(theirs)):
        yield Claim(Gain.ADDS_BUILDER)
    if sum(ours.counts[OFF + 1 : 3]) < sum(theirs.counts[OFF + 1 : 3]):
        yield Claim(Gain.BURIES_FEWER)


def _coming_home(ours: Side, theirs: Side) -> Iterator[Claim]:
    if (more := sum(theirs.counts[HOME + 1 :]) - sum(ours.counts[HOME + 1 :])) > 0:
        yield Claim(Gain.COMES_HOME, number=more)
    if ours.pips < theirs.pips:
        yield Claim(Gain.GAINS_PIPS, number=theirs.pips - ours.pips)


def lesser_gains(situation: Situation, play: Play, other: Play) -> Iterator[Claim]:
    before, ours, theirs = situation.position, play.after, other.after
    if not has_contact(ours):
        yield from _coming_home(ours.us, theirs.us)
        return
    new, held = _points_gained(before, ours, theirs)
    if has_escaped(before) and ours.us.rearmost < theirs.us.rearmost == before.us.rearmost:
        yield Claim(Gain.CLEARS, (before.us.rearmost,))
    if new:
        yield Claim(Gain.MAKES, new)
    yield from _at_the_back(before, play, theirs)
    if _blots(ours) < _blots(theirs):
        yield Claim(Gain.FEWER_BLOTS, number=_blots(ours), against=_blots(theirs))
    if held:
        yield Claim(Gain.KEEPS, held)
    if not has_escaped(ours.flipped()) and ours.us.rearmost > HOME:
        yield from _building(before.us, ours.us, theirs.us)
    if has_escaped(ours) and ours.them.pips < ours.us.pips:
        yield from _coming_home(ours.us, theirs.us)


def assets(table: Situation, *, is_doubler: bool) -> Iterator[Claim]:
    position = us, them = table.position
    if is_doubler and not table.hand and (count := shots(position)) >= _MANY_SHOTS:
        yield Claim(Fact.SHOTS, number=count)
    if has_contact(position):
        board = sum(point <= HOME for point in _made(us))
        if them.counts[BAR] and board >= _STRONG_BOARD:
            yield Claim(Fact.BOARD, number=them.counts[BAR], against=board)
        if _prime(position) >= _PRIME:
            yield Claim(Fact.PRIME, number=_prime(position))
        if not is_doubler and any(us.counts[point] > 1 for point in _ADVANCED_ANCHORS):
            yield Claim(Fact.ANCHOR)
    if us.pips < them.pips or not has_contact(position):
        yield Claim(Fact.RACE, number=us.pips, against=them.pips)
