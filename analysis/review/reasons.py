"""Says in words how a mistake differs from the better choice. Every claim is computed."""

from collections.abc import Iterator

from blotbook.analysis.review.decisions import Decision
from blotbook.analysis.rules.position import Position
from blotbook.analysis.rules.rulings import the_points
from blotbook.notation.actions import BAR, OFF

_MOST_REASONS = 2


def _progress(before: Position, played: Position, best: Position) -> Iterator[str]:
    if best.us.all_off and not played.us.all_off:
        yield "misses a play that wins the game at once"
    missed = [p for p in before.points_hit_in(best) if p not in before.points_hit_in(played)]
    if missed:
        yield f"misses the hit on {the_points(missed)}"
    if played.us.counts[BAR] > best.us.counts[BAR]:
        yield "stays on the bar when it could have entered"
    if (fewer := best.us.counts[OFF] - played.us.counts[OFF]) > 0:
        yield f"bears off {fewer} fewer"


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
    claims = list(_progress(situation.position, played.after, best.after))
    own = situation.rules.family.module("blotbook.analysis.review.{}_reasons")
    claims += own.claims(situation, played, best, opponent)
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
