"""Says in words why the better choice is better.

A claim must be true of one of the two plays alone, and must speak for the verdict. The score comes
first if it decides, then what the better play gains, and then what follows the other.
"""

import json
import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from blotbook.analysis.decisions import ERROR, LEAST_LOSS, Decision, Option
from blotbook.analysis.reasons import checkers_reasons, pair_reasons, power_reasons, score_reasons
from blotbook.analysis.reasons.replies import Line, telling_rolls
from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.store.answers import question, remembered, table_of
from blotbook.analysis.themes.kinds import aways_of
from blotbook.notation.wording import listed

# A turn that takes more characters than this to write is called "the better turn" instead.
_LONGEST_NAME = 48
# A saved reason holds no names. These stand in for the player, the opponent and the best play.
_PLAYER, _OPPONENT, _BEST = "\0", "\1", "\2"

Claims = Callable[[Situation, Play, Play], Iterator[str]]
"""What the first play gains and the second does not, weightiest first."""


class FamilyReasons(NamedTuple):
    gains: Claims
    # These are given only if nothing else can be said.
    lesser_gains: Claims
    # What speaks for the player on turn, or else for the other, when the cube is decided on.
    # These name no points, since the board may be shown from either side.
    cube_claims: Callable[[Situation, bool, tuple[str, str]], Iterator[str]]


_REASONS: dict[Family, FamilyReasons] = {
    family: FamilyReasons(module.gains, module.lesser_gains, module.cube_claims)
    for family, module in ((CHECKERS, checkers_reasons), (POWER, power_reasons))
}


class Reason(NamedTuple):
    text: str
    # Where dice are in view: the reply that the text tells of, such as "64: 24/14*", and its words.
    reply: str = ""
    reply_words: str = ""


def _better_chances(decision: Decision) -> list[str]:
    """The largest edge, and then any that are at least half as large."""
    ours, theirs, table = decision.best.chances, decision.played.chances, decision.event.before
    edges = {"wins {:.1%} more games": ours.win - theirs.win}
    # A gammon is no use to a side that a single game takes to the end of the match.
    we_need, they_need = aways_of(table) or (math.inf, math.inf)
    if we_need > table.cube.value:
        edges["wins {:.1%} more gammons"] = ours.win_gammon - theirs.win_gammon
    if they_need > table.cube.value:
        edges["loses {:.1%} fewer gammons"] = theirs.lose_gammon - ours.lose_gammon
    if they_need > 2 * table.cube.value:
        edges["loses {:.1%} fewer backgammons"] = theirs.lose_backgammon - ours.lose_backgammon
    least = max(0.002, max(edges.values()) / 2)
    largest_first = sorted(edges.items(), key=lambda item: -item[1])
    return [words.format(edge) for words, edge in largest_first if edge >= least]


def _name(option: Option, role: str) -> str:
    return str(option) if len(str(option)) <= _LONGEST_NAME else f"{role} turn"


def _line(decision: Decision, option: Option) -> Line:
    """A loss that is too small to mark is too small for the replies to explain."""
    situation = decision.event.before
    play = option.play_in(situation)
    if decision.loss < ERROR:
        return Line(play, [])
    from blotbook.analysis.engine.engine import engine_for

    return Line(play, engine_for(situation.rules.variant, "fast").replies(situation, play))


def _gains(decision: Decision, better: Line, poor: Line) -> list[str]:
    """What the better play achieves, the weightiest first."""
    situation = decision.event.before
    gains = [*_REASONS[situation.rules.family].gains(situation, better.play, poor.play)]
    if situation.hand:
        # The kept pair is a reason only if the search blames the choice of pair.
        if decision.parts.get("pair", 0) >= decision.loss / 3:
            gains[1:1] = pair_reasons.kept(situation, better, poor, _OPPONENT)
        if not gains:
            gains += islice(pair_reasons.prepared(situation, better, poor, _OPPONENT), 1)
    return gains[:2]


def _play_reason(decision: Decision) -> Reason:
    situation, best, played = decision.event.before, decision.best, decision.played
    better, poor = _line(decision, best), _line(decision, played)
    if better.play.after.us.all_off and not poor.play.after.us.all_off:
        return Reason(f"{_BEST} wins the game at once.")
    if situation.hand:
        then = pair_reasons.shut_out(situation, better, poor, _OPPONENT)
        follows, reply = pair_reasons.refutation(situation, better, poor, _PLAYER, _OPPONENT)
    else:
        then, follows, reply = "", telling_rolls(better, poor, _OPPONENT, decision.loss), None
    score, gains = score_reasons.for_a_play(decision, _PLAYER), _gains(decision, better, poor)
    if score or not gains:
        # Where the board shows little, the search's figures still say what kind of gain it is.
        lesser = _REASONS[situation.rules.family].lesser_gains(situation, better.play, poor.play)
        gains = [*(gains[:1] or islice(lesser, 1)), *_better_chances(decision)]
        del gains[2:]
    sentences = [score] if score else []
    if gains:
        sentences.append(f"{_BEST} {listed(gains)}{f', and {then}' if then else ''}.")
    if follows:
        sentences.append(f"After {_name(played, 'the played')}, {follows}.")
    if reply is None:
        return Reason(" ".join(sentences))
    reply_text = f"{reply.roll}: {situation.rules.play_text(poor.faced, reply)}"
    return Reason(" ".join(sentences), reply_text, f"{follows}.")


def _cube_reason(decision: Decision, names: tuple[str, str]) -> str:
    situation, chances, best = decision.event.before, decision.played.chances, decision.best
    score = score_reasons.for_the_cube(decision, names)
    if score_reasons.is_free_double(decision):
        return score
    figures = (
        f"{names[decision.player]} wins {chances.win:.0%} of games, with "
        f"{chances.win_gammon:.0%} gammons for and {chances.lose_gammon:.0%} against"
        f"{score_reasons.needed_to_take(decision)}."
    )
    # A cash is worth 1, so a player who does better without doubling is too good.
    underrated = best.text in ("double", "pass") or (best.text == "no double" and best.equity > 1)
    underrated |= (best.text, decision.played.text) == ("take", "beaver")
    if best.text == "no double" and best.equity > 1:
        figures = f"{names[decision.player]} is too good to double. {figures}"
    claims = _REASONS[situation.rules.family].cube_claims(situation, underrated, names)
    return " ".join([score, figures] if score else [figures, *islice(claims, 2)])


def reason_with_reply(decision: Decision, names: tuple[str, str], best_name: str = "") -> Reason:
    def work_out() -> bytes:
        if decision.kind == "cube":
            found = Reason(
                _cube_reason(
                    decision, (_OPPONENT, _PLAYER) if decision.player else (_PLAYER, _OPPONENT)
                )
            )
        else:
            found = _play_reason(decision)
        return json.dumps(found).encode()

    options = [
        (str(each), float(each.equity), tuple(each.chances))
        for each in (decision.played, decision.best)
    ]
    parts = [*map(float, decision.parts.values())]
    key = question("reason", table_of(decision.event.before), options, parts)
    best_name = best_name or _name(decision.best, "The better")
    player = decision.player
    blanks = str.maketrans(
        {_PLAYER: names[player], _OPPONENT: names[player.opponent], _BEST: best_name}
    )
    return Reason(
        *(text.translate(blanks) for text in json.loads(remembered(key, work_out, is_cheap=True)))
    )


def reason(decision: Decision, names: tuple[str, str], best_name: str = "") -> str:
    return reason_with_reply(decision, names, best_name).text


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
    why = reason(decision, names, "It")
    return f"{best} is better by {decision.loss:.3f}{split}. {why}".strip()
