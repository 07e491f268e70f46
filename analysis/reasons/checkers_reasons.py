"""What one play of checkers gains or costs against another, and what decides a cube."""

from collections.abc import Iterator
from itertools import groupby

from blotbook.analysis.reasons import pair_reasons
from blotbook.analysis.reasons.progress import progress
from blotbook.analysis.rules.position import HOME, POINTS, Play, Position, Side, opposite
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.themes.prospects import KEY_POINTS, has_contact, has_escaped, shots
from blotbook.notation.actions import BAR, OFF
from blotbook.notation.wording import counted, the_points

# The least prime, home board and number of shots in 36 that count as a threat.
_PRIME, _STRONG_BOARD, _MANY_SHOTS = 4, 3, 8
_WORTH_KEEPING = (*KEY_POINTS, 22)
# A lead of this many pips is a reason to run.
_RACE_LEAD = 8
_BACK = opposite(8)


def _made(side: Side) -> list[int]:
    return [point for point in POINTS if side.counts[point] > 1]


def _prime(position: Position) -> int:
    """Our longest run of points in front of the opponent's last checker."""
    ahead = range(max(opposite(position.them.rearmost), OFF) + 1, BAR)
    runs = groupby(position.us.counts[point] > 1 for point in ahead)
    return max((len(list(run)) for made, run in runs if made), default=0)


def _blots(position: Position) -> list[int]:
    """Ours that an opposing checker has yet to pass, but for those in the opponent's home."""
    ahead = range(max(opposite(position.them.rearmost), OFF) + 1, opposite(HOME))
    return [point for point in ahead if position.us.counts[point] == 1]


def _points_gained(before: Position, ours: Position, theirs: Position) -> list[list[int]]:
    """Those that only our play makes, and those that only it keeps."""
    extra = [point for point in _made(ours.us) if theirs.us.counts[point] < 2]
    new = [point for point in extra if before.us.counts[point] < 2]
    return [new, [point for point in extra if point not in new]]


def _running(before: Position, ours: Position, theirs: Position) -> Iterator[str]:
    was, back, their_back = (sum(each.us.counts[_BACK:]) for each in (before, ours, theirs))
    lead = ours.them.pips - ours.us.pips
    ahead = f", with a lead of {lead} pips" if lead >= _RACE_LEAD else ""
    if has_escaped(ours) and not has_escaped(theirs):
        yield f"frees the {'back checkers' if was > 1 else 'last back checker'}{ahead}"
    elif back < min(was, their_back) and not _blots(ours):
        yield f"brings a back checker to safety{ahead}"


def _structure(before: Position, ours: Position, theirs: Position) -> Iterator[str]:
    new, held = _points_gained(before, ours, theirs)
    if _prime(ours) > max(_prime(theirs), _PRIME - 1):
        verb = "builds" if _prime(ours) > _prime(before) else "keeps"
        yield f"{verb} a {_prime(ours)}-point prime"
    elif key := [point for point in KEY_POINTS if point in new]:
        yield f"makes {the_points(key)}"
    if key := [point for point in held if point in _WORTH_KEEPING]:
        yield f"keeps {the_points(key)}"
    yield from _running(before, ours, theirs)


def gains(situation: Situation, play: Play, other: Play) -> Iterator[str]:
    before, ours, theirs = situation.position, play.after, other.after
    yield from progress(situation, play, other)
    if has_contact(ours) != has_contact(theirs):
        yield "keeps contact" if has_contact(ours) else "makes it a race"
    if has_contact(ours):
        yield from _structure(before, ours, theirs)


def _coming_home(ours: Position, theirs: Position) -> Iterator[str]:
    """This matters in a race, and to a player who may lose a gammon."""
    outside, their_outside = (sum(each.us.counts[HOME + 1 :]) for each in (ours, theirs))
    if outside < their_outside:
        yield f"brings {counted(their_outside - outside, 'more checker')} home"
    if ours.us.pips < theirs.us.pips:
        yield f"gains {counted(theirs.us.pips - ours.us.pips, 'pip')} in the race"


def _builders(side: Side) -> int:
    """How many points of the outer board have a checker to spare."""
    return sum(side.counts[point] not in (0, 2) for point in range(HOME + 1, 12))


def _building(before: Side, ours: Side, theirs: Side) -> Iterator[str]:
    for point in (5, 4, 7):
        if ours.counts[point] == 1 and before.counts[point] == theirs.counts[point] == 0:
            yield f"slots {the_points([point])}"
    if _builders(ours) > max(_builders(before), _builders(theirs)):
        yield "adds a builder"
    if sum(ours.counts[OFF + 1 : 3]) < sum(theirs.counts[OFF + 1 : 3]):
        yield "buries fewer checkers on the 1- and 2-points"


def _at_the_back(before: Position, ours: Position, theirs: Position) -> Iterator[str]:
    was, back, their_back = (each.us.counts[opposite(HOME) :] for each in (before, ours, theirs))
    if their_back == was != back and max(was) > 1 >= max(back):
        yield "splits the back checkers"
    elif their_back == was != back:
        yield "gets a back checker moving"
    elif sum(back) > sum(their_back) == 0 and ours.us.pips > ours.them.pips + _RACE_LEAD:
        yield "stays back for a shot while behind in the race"


def lesser_gains(situation: Situation, play: Play, other: Play) -> Iterator[str]:
    before, ours, theirs = situation.position, play.after, other.after
    if not has_contact(ours) or (has_escaped(ours) and ours.them.pips < ours.us.pips):
        yield from _coming_home(ours, theirs)
    if not has_contact(ours):
        return
    new, held = _points_gained(before, ours, theirs)
    if new:
        yield f"makes {the_points(new)}"
    if has_escaped(before) and ours.us.rearmost < theirs.us.rearmost == before.us.rearmost:
        yield f"clears {the_points([before.us.rearmost])}"
    if held:
        yield f"keeps {the_points(held)}"
    yield from _at_the_back(before, ours, theirs)
    if not has_escaped(ours.flipped()) and ours.us.rearmost > HOME:
        yield from _building(before.us, ours.us, theirs.us)


def _assets(position: Position, name: str, opponent: str) -> Iterator[str]:
    us, them = position
    board = sum(point <= HOME for point in _made(us))
    if them.counts[BAR] and board >= _STRONG_BOARD:
        yield f"{opponent} has {them.counts[BAR]} on the bar against a {board}-point board."
    if _prime(position) >= _PRIME:
        yield f"{opponent} is behind a {_prime(position)}-point prime."


def cube_claims(situation: Situation, for_doubler: bool, names: tuple[str, str]) -> Iterator[str]:
    side = situation.seen_by(situation.player if for_doubler else situation.player.opponent)
    position, name, opponent = side.position, names[side.player], names[side.player.opponent]
    if situation.hand:
        yield from pair_reasons.deciding_pair(situation, for_doubler, names)
    elif for_doubler and (count := shots(position)) >= _MANY_SHOTS:
        yield f"{name} threatens to hit with {counted(count, 'roll')} in 36."
    us, them = position
    if has_contact(position):
        yield from _assets(position, name, opponent)
        if not for_doubler and {*_made(us)} & {18, 20, 21, 22}:
            yield f"{name} has an advanced anchor."
    if us.pips < them.pips or not has_contact(position):
        yield f"{name} has {counted(us.pips, 'pip')} to go, and {opponent} {them.pips}."
