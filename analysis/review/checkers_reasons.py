"""How one play of checkers falls short of another. Every claim is computed."""

from collections.abc import Iterator

from blotbook.analysis.engine.checkers.shots import points_hit
from blotbook.analysis.rules.checkers import moves as checkers
from blotbook.analysis.rules.position import POINTS, Play, Position, opposite
from blotbook.analysis.rules.rulings import the_points
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import DICE
from blotbook.notation.actions import Pair, Roll, pair_name

# Points that players fight for: the home board, the bar point and the advanced anchors.
_KEY_POINTS = (5, 4, 7, 20, 21, 6, 3, 18)


def _exposed_to(after: Position, pair: Pair) -> list[int]:
    """Our blots that some legal play of the opponent's pair hits."""
    return sorted(map(opposite, points_hit(after.flipped(), [pair])[0]))


def _shots(after: Position) -> int:
    rolls = list(DICE["dice"])
    hits = zip(rolls, points_hit(after.flipped(), rolls), strict=True)
    return sum(1 + (high != low) for (high, low), points in hits if points)


def _danger(situation: Situation, played: Position, best: Position, opponent: str) -> Iterator[str]:
    hand = [
        pair for pair in dict.fromkeys(situation.holdings.hands[situation.player.opponent]) if pair
    ]
    if not hand:
        ours, theirs = _shots(played), _shots(best)
        if ours >= theirs + 3:
            yield f"leaves {ours} shots in 36, against {theirs or 'none'}"
    if not any(_exposed_to(best, pair) for pair in hand):
        for pair in hand:
            if blots := _exposed_to(played, pair):
                yield (
                    f"leaves a blot on {the_points(blots[:1])} that "
                    f"{opponent}'s {pair_name(pair)} hits"
                )
                break
    for pair in hand:
        dice = checkers.dice_of(Roll(pair))
        if checkers.playable(played.flipped(), dice) and not checkers.playable(
            best.flipped(), dice
        ):
            yield f"lets {opponent} play the {pair_name(pair)}, which the better play blocks"
            break


def _structure(before: Position, played: Position, best: Position) -> Iterator[str]:
    if played.us.rearmost + played.them.rearmost <= 25:
        return
    lacking = [p for p in POINTS if best.us.counts[p] > 1 and played.us.counts[p] < 2]
    if unmade := [p for p in _KEY_POINTS if p in lacking and before.us.counts[p] < 2]:
        yield f"does not make {the_points(unmade)}"
    if broken := [p for p in lacking if before.us.counts[p] > 1]:
        yield f"gives up {the_points(broken)}"


def _pair_spent(played: Play, best: Play) -> Iterator[str]:
    ours, theirs = (sum(checkers.dice_of(play.roll)) for play in (played, best))
    if played.roll.is_double and ours > theirs:
        yield f"spends the {played.roll}, which the better choice keeps in hand"
    elif theirs <= 4 < ours:
        yield f"keeps the small {best.roll} in hand instead of re-rolling it"


def claims(situation: Situation, played: Play, best: Play, opponent: str) -> Iterator[str]:
    yield from _danger(situation, played.after, best.after, opponent)
    yield from _structure(situation.position, played.after, best.after)
    yield from _pair_spent(played, best)
