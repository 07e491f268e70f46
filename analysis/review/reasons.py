"""Says in words how a mistake differs from the better choice. Every claim is computed."""

from collections.abc import Iterator

from blotbook.analysis.engine.checkers.shots import points_hit
from blotbook.analysis.review.decisions import Decision
from blotbook.analysis.rules.checkers import moves as checkers
from blotbook.analysis.rules.position import POINTS, Play, Position, opposite
from blotbook.analysis.rules.power import steps as power
from blotbook.analysis.rules.rulings import House
from blotbook.analysis.rules.variants import DICE
from blotbook.notation.actions import BAR, OFF, Pair, Roll, pair_name
from blotbook.notation.wording import counted, listed

_MOST_REASONS = 2
# Points that players fight for: the home board, the bar point and the advanced anchors.
_KEY_POINTS = (5, 4, 7, 20, 21, 6, 3, 18)


def _points(points: list[int]) -> str:
    return "the " + listed(f"{point}-point" for point in points)


def _hit_points(before: Position, after: Position) -> list[int]:
    return [p for p in POINTS if after.them.counts[opposite(p)] < before.them.counts[opposite(p)]]


def _exposed_to(after: Position, pair: Pair) -> list[int]:
    """Our blots that some legal play of the opponent's pair hits."""
    return sorted(map(opposite, points_hit(after.flipped(), [pair])[0]))


def _shots(after: Position) -> int:
    rolls = list(DICE["dice"])
    hits = zip(rolls, points_hit(after.flipped(), rolls), strict=True)
    return sum(1 + (high != low) for (high, low), points in hits if points)


def _progress(before: Position, played: Position, best: Position) -> Iterator[str]:
    if best.us.all_off and not played.us.all_off:
        yield "misses a play that wins the game at once"
    missed = [p for p in _hit_points(before, best) if p not in _hit_points(before, played)]
    if missed:
        yield f"misses the hit on {_points(missed)}"
    if played.us.counts[BAR] > best.us.counts[BAR]:
        yield "stays on the bar when it could have entered"
    if (fewer := best.us.counts[OFF] - played.us.counts[OFF]) > 0:
        yield f"bears off {fewer} fewer"


def _danger(decision: Decision, played: Position, best: Position, opponent: str) -> Iterator[str]:
    situation = decision.event.before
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
                    f"leaves a blot on {_points(blots[:1])} that "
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
        yield f"does not make {_points(unmade)}"
    if broken := [p for p in lacking if before.us.counts[p] > 1]:
        yield f"gives up {_points(broken)}"


def _pair_spent(played: Play, best: Play) -> Iterator[str]:
    ours, theirs = (sum(checkers.dice_of(play.roll)) for play in (played, best))
    if played.roll.is_double and ours > theirs:
        yield f"spends the {played.roll}, which the better choice keeps in hand"
    elif theirs <= 4 < ours:
        yield f"keeps the small {best.roll} in hand instead of re-rolling it"


def _direct_hits(after: Position, house: House) -> list[int]:
    """Our stacks that one opposing die can hit by itself, with no transfer."""
    theirs = after.flipped()
    throws = (power.throw(theirs, Roll((value,)), house) for value in range(1, 7))
    landings = {
        hop.target for t in throws for hop in t.plain_hops() if hop.target and t.allows(hop)
    }
    return sorted(opposite(point) for point in landings if after.us.counts[opposite(point)])


def _power(decision: Decision, played: Position, best: Position, opponent: str) -> Iterator[str]:
    house = decision.event.before.rules.house
    ours, theirs = _direct_hits(played, house), _direct_hits(best, house)
    if len(ours) > len(theirs):
        point = next(p for p in ours if p not in theirs)
        strength = sum(played.us.faces[point])
        yield (
            f"leaves a power of {strength} on the {point}-point, "
            f"which one of {opponent}'s dice can hit"
        )
    if unanswered := [c.point for c in played.us.charges if not best.us.is_charged(c.point)]:
        yield f"leaves the charge on {_points(unanswered[:1])} unanswered"
    if sum(played.us.buttons) < sum(best.us.buttons):
        yield "spends a button that the better turn keeps"
    elif uncharged := [c.point for c in best.them.charges if not played.them.is_charged(c.point)]:
        yield f"does not charge {_points([opposite(uncharged[0])])}"
    weaker = sum(map(sum, best.us.faces)) - sum(map(sum, played.us.faces))
    if weaker >= 2:
        yield f"ends with {weaker} less power in play"
    if (slower := played.us.pips - best.us.pips) >= 3:
        yield f"moves {counted(slower, 'pip')} less far"


def reason(decision: Decision, names: tuple[str, str]) -> str:
    """A sentence about a mistake, or nothing where the position shows no plain cause."""
    played, best = decision.played.play, decision.best.play
    if played is None or best is None:
        chances = decision.played.chances
        return (
            f"{names[decision.player]} wins {chances.win:.0%} of games, with "
            f"{chances.win_gammon:.0%} gammons for and {chances.lose_gammon:.0%} against."
        )
    situation, opponent = decision.event.before, names[decision.player.opponent]
    before = situation.position
    claims = list(_progress(before, played.after, best.after))
    if situation.rules.variant.pieces.have_faces:
        claims += _power(decision, played.after, best.after, opponent)
    else:
        claims += _danger(decision, played.after, best.after, opponent)
        claims += _structure(before, played.after, best.after)
        claims += _pair_spent(played, best)
    return f"The play {', and '.join(claims[:_MOST_REASONS])}." if claims else ""


def named_losses(parts: dict[str, float]) -> list[str]:
    """Such as "pair 0.050", for each part that does not round to nothing."""
    return [f"{part} {loss:.3f}" for part, loss in parts.items() if loss >= 0.0005]


def verdict(decision: Decision) -> str:
    """Such as "44: 8/4(2) 13/9(2) is better by 0.061 (pair 0.050, play 0.011)"."""
    parts = named_losses(decision.parts)
    split = f" ({', '.join(parts)})" if len(parts) > 1 else ""
    best = str(decision.best)
    if decision.kind == "cube":
        best = {"no double": "Not doubling", "double": "Doubling"}.get(best, f"A {best}")
    return f"{best} is better by {decision.loss:.3f}{split}."
