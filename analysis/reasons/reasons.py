"""Finds why the better choice is better.

A claim must be true of one of the two plays alone, and must account for a fair part of the loss.
The score comes first if it decides, then what the better play gains, and then what follows the
other.
"""

import marshal
import math
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple, Protocol

from blotbook.analysis.decisions import ERROR, Decision, Option
from blotbook.analysis.reasons import checkers_reasons, pair_reasons, power_reasons, score_reasons
from blotbook.analysis.reasons.claims import FAIR_PART, KINDS, Claim, Fact, Gain
from blotbook.analysis.reasons.replies import Line, telling_rolls
from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.store.answers import question, remembered, table_of
from blotbook.analysis.themes.kinds import aways_of
from blotbook.analysis.themes.prospects import Deed

Gains = Callable[[Situation, Play, Play], Iterator[Claim]]
"""What the first play gains and the second does not, weightiest first."""


class FamilyReasons(Protocol):
    def gains(self, situation: Situation, play: Play, other: Play, /) -> Iterator[Claim]: ...

    def lesser_gains(self, situation: Situation, play: Play, other: Play, /) -> Iterator[Claim]:
        """These are given only if nothing weightier can be said."""

    def assets(self, table: Situation, *, is_doubler: bool) -> Iterator[Claim]:
        """What speaks for the player on turn when the cube is decided on."""


_REASONS: dict[Family, FamilyReasons] = {CHECKERS: checkers_reasons, POWER: power_reasons}


class Reason(NamedTuple):
    claims: list[Claim]
    # Where dice are in view: the reply that the claims tell of, such as "64: 24/14*".
    reply: str = ""


def _better_chances(decision: Decision) -> list[Claim]:
    """The largest edge, and then any that are at least half as large."""
    ours, theirs, table = decision.best.chances, decision.played.chances, decision.event.before
    edges = {Gain.MORE_WINS: ours.win - theirs.win}
    # A gammon is no use to a side that a single game takes to the end of the match.
    we_need, they_need = aways_of(table) or (math.inf, math.inf)
    if we_need > table.cube.value:
        edges[Gain.MORE_GAMMONS] = ours.win_gammon - theirs.win_gammon
    if they_need > table.cube.value:
        edges[Gain.FEWER_GAMMONS] = theirs.lose_gammon - ours.lose_gammon
    if they_need > 2 * table.cube.value:
        edges[Gain.FEWER_BACKGAMMONS] = theirs.lose_backgammon - ours.lose_backgammon
    least = max(0.002, max(edges.values()) / 2)
    largest_first = sorted(edges.items(), key=lambda item: -item[1])
    return [Claim(kind, share=edge) for kind, edge in largest_first if edge >= least]


def _line(decision: Decision, option: Option) -> Line:
    """A loss that is too small to mark is too small for the replies to explain."""
    situation = decision.event.before
    play = option.play_in(situation)
    if decision.loss < ERROR:
        return Line(play, [])
    from blotbook.analysis.engine.engine import engine_for

    return Line(play, engine_for(situation.rules.variant, "fast").replies(situation, play))


def _rivals(decision: Decision) -> list[Option]:
    """The other plays of the best roll or pair that make up nearly all of the loss."""
    best, others = decision.best, (*decision.options[1:], *decision.runners_up)
    floor, pair = best.equity - FAIR_PART * decision.loss, best.roll and best.roll.pair
    close = (each for each in others if each.equity > floor and each != decision.played)
    return [each for each in close if each.roll and each.roll.pair == pair]


def _that_account(gains: Gains, decision: Decision, better: Play, poor: Play) -> Iterator[Claim]:
    """A gain explains little if another play does about as well without it.

    A weighty gain stands if that play has a weighty idea of its own.
    """

    def idea(claim: Claim) -> object:
        return claim[:2] if claim.kind in (Gain.MAKES, Gain.KEEPS) else claim.kind

    situation = decision.event.before
    rivals = [each.play_in(situation) for each in _rivals(decision)]
    if gains == _REASONS[situation.rules.family].gains:
        rivals = [each for each in rivals if not any(gains(situation, each, better))]
    shared = [{*map(idea, gains(situation, each, poor))} for each in rivals]
    for claim in gains(situation, better, poor):
        if all(idea(claim) in ideas for ideas in shared):
            yield claim


def _gains(decision: Decision, better: Line, poor: Line) -> list[Claim]:
    situation = decision.event.before
    gains = _REASONS[situation.rules.family].gains
    found: list[Claim | None] = [*_that_account(gains, decision, better.play, poor.play)]
    if situation.hand and decision.parts.get("pair", 0) >= FAIR_PART * decision.loss:
        found.insert(1, pair_reasons.kept(situation, better, poor))
    if situation.hand and not (any(found) or any(gains(situation, better.play, poor.play))):
        found.append(pair_reasons.prepared(situation, better, poor))
    return [*filter(None, found)][:2]


def _play_reason(decision: Decision) -> Reason:
    situation = decision.event.before
    better, poor = _line(decision, decision.best), _line(decision, decision.played)
    if better.play.after.us.all_off and not poor.play.after.us.all_off:
        return Reason([Claim(Gain.WINS)])
    score, gains = score_reasons.for_a_play(decision), _gains(decision, better, poor)
    if score or not gains:
        # Where the board shows little, the search's figures still say what kind of gain it is.
        lesser = _REASONS[situation.rules.family].lesser_gains
        gains = gains[:1] or [*islice(_that_account(lesser, decision, better.play, poor.play), 1)]
        gains = [*gains, *_better_chances(decision)][:2]
    claims = [Claim(score), *gains] if score else gains
    if not situation.hand:
        return Reason([*claims, *filter(None, [telling_rolls(better, poor, decision.loss)])])
    claims += filter(None, [pair_reasons.shut_out(situation, better, poor)])
    if (sequels := pair_reasons.refutation(situation, better, poor)) and (reply := poor.likeliest):
        text = f"{reply.roll}: {situation.rules.play_text(poor.faced, reply)}"
        return Reason(claims + sequels, text)
    return Reason(claims)


def _cube_claims(decision: Decision) -> Iterator[Claim]:
    situation, best = decision.event.before, decision.best
    if score_reasons.is_free_double(decision):
        yield Claim(Fact.FREE_DOUBLE)
        return
    if is_unlike_money := score_reasons.is_unlike_money(decision):
        yield Claim(Fact.UNLIKE_MONEY)
    # A cash is worth 1, so a player who does better without doubling is too good.
    if is_too_good := best.text == "no double" and best.equity > 1:
        yield Claim(Fact.TOO_GOOD)
    yield Claim(Fact.CHANCES, share=score_reasons.needed_to_take(decision))
    if is_unlike_money:
        return
    is_underrated = best.text in ("double", "pass") or is_too_good
    is_underrated |= (best.text, decision.played.text) == ("take", "beaver")
    helped = situation.player if is_underrated else situation.player.opponent
    assets = _REASONS[situation.rules.family].assets(
        situation.seen_by(helped), is_doubler=is_underrated
    )
    pairs = pair_reasons.deciding_pair(situation, helped, decision.player) if situation.hand else ()
    whose = (each._replace(is_theirs=helped is not decision.player) for each in assets)
    yield from islice(chain(pairs, whose), 2)


def _packed(decision: Decision) -> bytes:
    is_play = decision.kind == "play"
    claims, reply = _play_reason(decision) if is_play else Reason([*_cube_claims(decision)])
    plain = (
        (str(c.kind), *c[1:4], float(c.share), c.pairs, c.deed and str(c.deed), *c[7:])
        for c in claims
    )
    return marshal.dumps(([*plain], reply))


def reason_for(decision: Decision) -> Reason:
    if decision.kind == "resignation":
        return Reason([Claim(Fact.CHANCES)])
    compared = decision.played, decision.best, *_rivals(decision)
    options = [(str(each), float(each.equity), tuple(each.chances)) for each in compared]
    parts = [*map(float, decision.parts.values())]
    key = question("reason", table_of(decision.event.before), options, parts)
    rows, reply = marshal.loads(remembered(key, lambda: _packed(decision), is_cheap=True))
    claims = (Claim(KINDS[row[0]], *row[1:]) for row in rows)
    return Reason([each._replace(deed=each.deed and Deed(each.deed)) for each in claims], reply)
