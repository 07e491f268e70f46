"""Says in words what a mistake and the better choice each gain. Every claim is computed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from blotbook.analysis.engine.advice import Chances
from blotbook.analysis.review import checkers_reasons, power_reasons
from blotbook.analysis.review.decisions import LEAST_LOSS, Decision, Option
from blotbook.analysis.review.saved import question, remembered, table_of
from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.wording import listed

# A turn that takes more characters than this to write is named by its part in the verdict.
_LONGEST_NAME = 48

Claims = Callable[[Situation, Play, Play, str], Iterator[str]]
"""What is true of the first play and not of the second, weightiest first. It names the opponent."""


class FamilyReasons(NamedTuple):
    gains: Claims
    costs: Claims
    # What speaks for the player on turn, or else for the other, when the cube is decided on.
    cube_claims: Callable[[Situation, bool, tuple[str, str]], Iterator[str]]


_REASONS: dict[Family, FamilyReasons] = {
    CHECKERS: FamilyReasons(
        checkers_reasons.gains, checkers_reasons.costs, checkers_reasons.cube_claims
    ),
    POWER: FamilyReasons(power_reasons.gains, power_reasons.costs, power_reasons.cube_claims),
}


def _better_chances(ours: Chances, theirs: Chances) -> Iterator[str]:
    edges = {
        "wins {:.1%} more games": ours.win - theirs.win,
        "wins {:.1%} more gammons": ours.win_gammon - theirs.win_gammon,
        "loses {:.1%} fewer gammons": theirs.lose_gammon - ours.lose_gammon,
        "wins {:.1%} more backgammons": ours.win_backgammon - theirs.win_backgammon,
        "loses {:.1%} fewer backgammons": theirs.lose_backgammon - ours.lose_backgammon,
    }
    return (words.format(edge) for words, edge in edges.items() if edge >= 0.002)


def _sentence(name: str, gains: Iterable[str], costs: Iterable[str] = ()) -> str:
    clauses = [" and ".join(claims) for claims in (gains, costs)]
    return f"{name} {', but '.join(filter(None, clauses))}." if any(clauses) else ""


def _name(option: Option, role: str) -> str:
    return str(option) if len(str(option)) <= _LONGEST_NAME else f"The {role} turn"


def _play_reason(decision: Decision, opponent: str, best_name: str) -> str:
    situation, best, played = decision.event.before, decision.best, decision.played
    better, worse = best.play_in(situation), played.play_in(situation)
    if better.after.us.all_off and not worse.after.us.all_off:
        return f"{best_name} wins the game at once."
    family = _REASONS[situation.rules.family]
    for_best = [*islice(family.gains(situation, better, worse, opponent), 2)]
    for_played = [*islice(family.gains(situation, worse, better, opponent), 1)]
    against = [*islice(family.costs(situation, worse, better, opponent), 1)]
    # Where the board shows no gain, the search's figures still say what kind it is.
    if not for_best and (edges := [*_better_chances(best.chances, played.chances)]):
        for_best = [listed(edges)]
    for_played = for_played or [*islice(_better_chances(played.chances, best.chances), 1)]
    sentences = (
        _sentence(best_name, for_best),
        _sentence(_name(played, "played"), for_played, against),
    )
    return " ".join(filter(None, sentences))


def _cube_reason(decision: Decision, names: tuple[str, str]) -> str:
    situation, chances, best = decision.event.before, decision.played.chances, decision.best
    figures = (
        f"{names[decision.player]} wins {chances.win:.0%} of games, with "
        f"{chances.win_gammon:.0%} gammons for and {chances.lose_gammon:.0%} against."
    )
    # A cash is worth 1, so a player who does better without doubling is too good.
    underrated = best.text in ("double", "pass") or (best.text == "no double" and best.equity > 1)
    underrated |= (best.text, decision.played.text) == ("take", "beaver")
    if best.text == "no double" and best.equity > 1:
        figures = f"{names[decision.player]} is too good to double. {figures}"
    claims = islice(_REASONS[situation.rules.family].cube_claims(situation, underrated, names), 2)
    return " ".join([figures, *claims])


def reason(decision: Decision, names: tuple[str, str], best_name: str = "") -> str:
    """A sentence about each of the two plays, or about what decides the cube."""
    # It is saved with a control character for each name: 0 for the player's, 1 for the other's.
    player = decision.player
    blanks = ("\1", "\0") if player else ("\0", "\1")

    def work_out() -> bytes:
        if decision.kind == "cube":
            return _cube_reason(decision, blanks).encode()
        return _play_reason(decision, "\1", best_name or _name(decision.best, "better")).encode()

    options = [
        (str(each), float(each.equity), tuple(each.chances))
        for each in (decision.played, decision.best)
    ]
    key = question("reason", table_of(decision.event.before), options, best_name)
    return (
        remembered(key, work_out).decode().translate({0: names[player], 1: names[player.opponent]})
    )


def named_losses(parts: dict[str, float]) -> list[str]:
    """Such as "pair 0.050", for each part that does not round to nothing."""
    return [f"{part} {loss:.3f}" for part, loss in parts.items() if loss >= LEAST_LOSS]


def verdict(decision: Decision, names: tuple[str, str]) -> str:
    """Such as "44: 8/4(2) 13/9(2) is better by 0.061 (pair 0.050, play 0.011)", and the reason."""
    parts = named_losses(decision.parts)
    split = f" ({', '.join(parts)})" if len(parts) > 1 else ""
    best = str(decision.best)
    if decision.kind == "cube":
        best = {"no double": "Not doubling", "double": "Doubling"}.get(best, f"A {best}")
    return (
        f"{best} is better by {decision.loss:.3f}{split}. {reason(decision, names, 'It')}".strip()
    )
