"""What one play of checkers gains or costs against another, and what decides a cube."""

from collections.abc import Iterator
from itertools import groupby

from blotbook.analysis.review import pair_reasons
from blotbook.analysis.review.progress import progress
from blotbook.analysis.review.prospects import KEY_POINTS, has_contact, has_escaped, shots
from blotbook.analysis.rules.position import HOME, POINTS, Play, Position, Side, opposite
from blotbook.analysis.rules.rulings import the_points
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, OFF
from blotbook.notation.wording import counted

# Fewer shots than this are no reason, and a shorter prime or a weaker board is no threat.
_MORE_SHOTS, _PRIME, _STRONG_BOARD = 3, 4, 3


def _made(side: Side) -> list[int]:
    return [point for point in POINTS if side.counts[point] > 1]


def _prime(position: Position) -> int:
    """Our longest run of points in front of the opponent's last checker."""
    ahead = range(max(opposite(position.them.rearmost), OFF) + 1, BAR)
    runs = groupby(position.us.counts[point] > 1 for point in ahead)
    return max((len(list(run)) for made, run in runs if made), default=0)


def _structure(before: Position, ours: Position, theirs: Position) -> Iterator[str]:
    if _prime(ours) > max(_prime(theirs), _PRIME - 1):
        verb = "builds" if _prime(ours) > _prime(before) else "keeps"
        yield f"{verb} a {_prime(ours)}-point prime"
    extra = [point for point in _made(ours.us) if theirs.us.counts[point] < 2]
    new = [point for point in extra if before.us.counts[point] < 2]
    if key := [point for point in KEY_POINTS if point in new]:
        yield f"makes {the_points(key)}"
    if held := [point for point in extra if point not in new and point > 2]:
        yield f"keeps {the_points(held)}"
    if has_escaped(ours) and not has_escaped(theirs):
        yield "frees the last back checker"
    if lesser := [point for point in new if point not in key]:
        yield f"makes {the_points(lesser)}"


def _placing(before: Position, ours: Position, theirs: Position) -> Iterator[str]:
    """The smaller things: where the spare checkers stand, and the race."""
    was, back, their_back = (each.us.counts[opposite(HOME) :] for each in (before, ours, theirs))
    if has_contact(ours) and their_back == was != back:
        yield "gets a back checker moving"
    if has_contact(ours) and sum(ours.us.counts[OFF + 1 : 3]) < sum(theirs.us.counts[OFF + 1 : 3]):
        yield "puts fewer checkers out of play on the 1- and 2-points"
    outside, their_outside = (sum(each.us.counts[HOME + 1 :]) for each in (ours, theirs))
    if not has_contact(ours) and outside < their_outside:
        yield f"brings {counted(their_outside - outside, 'more checker')} home"
    if (further := theirs.us.pips - ours.us.pips) >= 4:
        yield f"moves {further} pips further"


def gains(situation: Situation, play: Play, other: Play, opponent: str) -> Iterator[str]:
    before, ours, theirs = situation.position, play.after, other.after
    if situation.hand:
        yield from pair_reasons.kept(situation, play, other, opponent)
    yield from progress(situation, play, other)
    yield from pair_reasons.blocked(situation, play, other, opponent)
    if has_contact(ours) != has_contact(theirs):
        yield "keeps contact" if has_contact(ours) else "makes it a race"
    if has_contact(ours):
        yield from _structure(before, ours, theirs)
    yield from _placing(before, ours, theirs)


def costs(situation: Situation, play: Play, other: Play, opponent: str) -> Iterator[str]:
    if situation.hand:
        yield from pair_reasons.stuck(situation, play, other)
        yield from pair_reasons.replies(situation, play, other, opponent)
        return
    ours, theirs = shots(play.after.flipped()), shots(other.after.flipped())
    if ours >= theirs + _MORE_SHOTS:
        yield f"leaves {ours} shots in 36, against {theirs or 'none'}"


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
    elif for_doubler and (count := shots(position)):
        yield f"{name} threatens to hit with {counted(count, 'roll')} in 36."
    us, them = position
    if has_contact(position):
        yield from _assets(position, name, opponent)
        if not for_doubler and (anchors := [p for p in _made(us) if p >= opposite(HOME + 1)]):
            yield f"{name} holds {the_points(anchors)}."
    if us.pips < them.pips or not (for_doubler and has_contact(position)):
        yield f"{name} has {counted(us.pips, 'pip')} to go, and {opponent} {them.pips}."
