"""Each claim of a reason, held against the two boards by a check that is written apart from it."""

from functools import cache
from typing import NamedTuple

import pytest

from blotbook.analysis.reasons.claims import Fact, Gain, Sequel
from blotbook.analysis.reasons.reasons import reason_for
from blotbook.analysis.reasons.wording import reason
from blotbook.analysis.review.grading import review
from blotbook.analysis.themes.prospects import Deed
from blotbook.notation.actions import Roll
from tests.support import EVERY_KIND, random_match, replayed

BAR, OFF = 25, 0


class Case(NamedTuple):
    decision: object
    # Positions: before the turn, after the better play, and after the other.
    was: object
    a: object
    b: object


def at(position, first, last=26):
    return sum(position.us.counts[first : last + 1])


def owns(position, point):
    return position.us.counts[point] >= 2


def in_contact(position):
    return position.us.rearmost > 25 - position.them.rearmost


def prime(position):
    points = range(max(26 - position.them.rearmost, 1), 25)
    made = "".join("x" if owns(position, point) else " " for point in points)
    return max(map(len, made.split()), default=0)


def blots(position):
    return sum(position.us.counts[p] == 1 and 25 - p < position.them.rearmost for p in range(1, 19))


def hit(case, position, point):
    return position.them.counts[25 - point] < case.was.them.counts[25 - point]


def lead_is_true(claim, position):
    return claim.against in (0, position.them.pips - position.us.pips)


def power(side):
    return sum(face for stack in side.faces for face in stack)


def moves(table, position, pair):
    return any(play.steps for play in table.rules.legal_plays(position, Roll(pair)))


def keeps(claim, case):
    hand, spent = list(case.decision.event.before.hand), case.decision.best.roll.pair
    hand.remove(spent)
    return claim.pairs[0] in hand


def edge(name, sign=1):
    def holds(claim, case):
        ours, theirs = (
            getattr(o.chances, name) for o in (case.decision.best, case.decision.played)
        )
        return claim.share == pytest.approx(sign * (ours - theirs)) and claim.share > 0

    return holds


def spares(position):
    return sum(position.us.counts[point] in (1, *range(3, 16)) for point in range(7, 12))


def charges(claim, case):
    point = 25 - claim.points[0]
    return case.a.them.is_charged(point) > case.b.them.is_charged(point)


def cheapest_answer(side, point):
    costs = {
        "high": (3, 2, 1, 0, 0, 0),
        "low": (0, 0, 0, 1, 2, 3),
        "even": (1, 0) * 3,
        "odd": (0, 1) * 3,
    }
    buttons = (button for button, place in side.charges if place == point)
    return max(sum(costs[button][face - 1] for face in side.faces[point]) for button in buttons)


def strongest_attack(position, point):
    """One die from each place that it could start from, with all that it passes."""
    them, target = position.them, 25 - point
    starts = [
        (p, face) for p in range(target + 1, min(target + 6, BAR) + 1) for face in them.faces[p]
    ]
    if point <= 6 and them.counts[26] and not them.counts[BAR]:
        starts.append((BAR, point))
    return max((face + sum(map(sum, them.faces[target + 1 : p])) for p, face in starts), default=0)


HOLDS = {
    Gain.WINS: lambda c, k: at(k.a, 1) == 0 < at(k.b, 1),
    Gain.HITS: lambda c, k: (
        all(hit(k, k.a, p) and not hit(k, k.b, p) for p in c.points)
        and c.number in (0, k.a.them.pips - k.b.them.pips)
    ),
    Gain.HITS_TOO: lambda c, k: (
        HOLDS[Gain.HITS](c, k) and k.a.them.counts[BAR] > k.b.them.counts[BAR] > 0
    ),
    Gain.ENTERS: lambda c, k: at(k.b, BAR, BAR) - at(k.a, BAR, BAR) == c.number - c.against > 0,
    Gain.BEARS_OFF: lambda c, k: at(k.b, 1) - at(k.a, 1) == c.number - c.against > 0,
    Gain.KEEPS_CONTACT: lambda c, k: in_contact(k.a) > in_contact(k.b) and lead_is_true(c, k.a),
    Gain.BREAKS_CONTACT: lambda c, k: in_contact(k.a) < in_contact(k.b) and lead_is_true(c, k.a),
    Gain.BUILDS_PRIME: lambda c, k: prime(k.a) == c.number > max(prime(k.b), prime(k.was)),
    Gain.KEEPS_PRIME: lambda c, k: prime(k.was) >= prime(k.a) == c.number > prime(k.b),
    Gain.MAKES: lambda c, k: all(owns(k.a, p) > (owns(k.b, p) or owns(k.was, p)) for p in c.points),
    Gain.KEEPS: lambda c, k: all(
        (owns(k.a, p) and owns(k.was, p)) > owns(k.b, p) for p in c.points
    ),
    Gain.FREES: lambda c, k: at(k.a, 17) == 0 < at(k.b, 17) and c.number == at(k.was, 17),
    Gain.RUNS: lambda c, k: (
        at(k.a, 17) < min(at(k.b, 17), at(k.was, 17))
        and c.points[0] < 17
        and k.a.us.counts[c.points[0]] > 0
        and lead_is_true(c, k.a)
    ),
    Gain.SPLITS: lambda c, k: (
        at(k.a, 17) == at(k.b, 17) == at(k.was, 17)
        and max(k.a.us.counts[17:]) == 1 < max(k.b.us.counts[17:])
    ),
    Gain.MOVES_UP: lambda c, k: (
        at(k.a, 17) == at(k.b, 17)
        and all(k.a.us.counts[p] > k.was.us.counts[p] == k.b.us.counts[p] for p in c.points)
        and min(c.points) >= 17
    ),
    Gain.STAYS_BACK: lambda c, k: at(k.a, 17) > at(k.b, 17) and lead_is_true(c, k.a),
    Gain.FEWER_BLOTS: lambda c, k: blots(k.a) == c.number < c.against == blots(k.b),
    Gain.COMES_HOME: lambda c, k: at(k.a, OFF, 6) - at(k.b, OFF, 6) == c.number > 0,
    Gain.GAINS_PIPS: lambda c, k: k.b.us.pips - k.a.us.pips == c.number > 0,
    Gain.CLEARS: lambda c, k: at(k.a, c.points[0]) == 0 < k.b.us.counts[c.points[0]],
    Gain.SLOTS: lambda c, k: [each.us.counts[c.points[0]] for each in k[1:]] == [0, 1, 0],
    Gain.ADDS_BUILDER: lambda c, k: spares(k.a) > max(spares(k.b), spares(k.was)),
    Gain.BURIES_FEWER: lambda c, k: at(k.a, 1, 2) < at(k.b, 1, 2),
    Gain.KEEPS_PAIR: lambda c, k: keeps(c, k) and c.pairs[0] == k.decision.played.roll.pair,
    Gain.SAVES_PAIR: lambda c, k: HOLDS[Gain.KEEPS_PAIR](c, k),
    Gain.TRADES_PAIR: lambda c, k: c.pairs[0] == k.decision.best.roll.pair and sum(c.pairs[0]) <= 5,
    Gain.PREPARES: keeps,
    Gain.SHUTS_OUT: lambda c, k: (
        [
            any(moves(k.decision.event.before, each.flipped(), pair) for pair in c.pairs)
            for each in (k.a, k.b)
        ]
        == [False, True]
    ),
    Gain.ANSWERS: lambda c, k: k.a.us.is_charged(*c.points) < k.b.us.is_charged(*c.points),
    Gain.FREEZES: lambda c, k: (
        charges(c, k) and c.number == cheapest_answer(k.a.them, 25 - c.points[0])
    ),
    Gain.CLOSES_ENTRY: lambda c, k: charges(c, k) and c.points[0] <= 6 and k.a.them.counts[BAR] > 0,
    Gain.OUTWEIGHS: lambda c, k: (
        sum(k.a.us.faces[c.points[0]]) == c.number > c.against == strongest_attack(k.a, *c.points)
        and 0 < sum(k.b.us.faces[c.points[0]]) <= strongest_attack(k.b, *c.points)
    ),
    Gain.LEAVES_NO_TARGET: lambda c, k: (
        k.a.us.counts[c.points[0]] == 0
        and sum(k.b.us.faces[c.points[0]])
        == c.number
        <= c.against
        == strongest_attack(k.b, *c.points)
    ),
    Gain.SAVES_FOR_THE_BAR: lambda c, k: (
        HOLDS[Gain.SAVES_BUTTONS](c, k) and not k.b.them.counts[BAR]
    ),
    Gain.WASTES_NO_BUTTON: lambda c, k: (
        sum(k.b.us.buttons) < sum(k.was.us.buttons) and not k.b.them.is_charged(25 - c.points[0])
    ),
    Gain.SAVES_BUTTONS: lambda c, k: sum(k.a.us.buttons) - sum(k.b.us.buttons) == c.number > 0,
    Gain.GAINS_POWER: lambda c, k: power(k.a.us) - power(k.b.us) == c.number > 0,
    Gain.MORE_WINS: edge("win"),
    Gain.MORE_GAMMONS: edge("win_gammon"),
    Gain.FEWER_GAMMONS: edge("lose_gammon", -1),
    Gain.FEWER_BACKGAMMONS: edge("lose_backgammon", -1),
}


def is_done(claim, before, after):
    """Both positions are the replier's."""
    own = [25 - point for point in claim.points]
    return {
        Deed.WIN: lambda: at(after, 1) == 0,
        Deed.HIT: lambda: after.them.pips > before.them.pips,
        Deed.ATTACK: lambda: after.them.pips > before.them.pips,
        Deed.ENTER: lambda: at(after, BAR, BAR) == 0 < at(before, BAR, BAR),
        Deed.ANCHOR: lambda: any(owns(after, p) > owns(before, p) for p in own or range(18, 25)),
        Deed.MAKE: lambda: any(owns(after, p) > owns(before, p) for p in own or range(3, 8)),
        Deed.ESCAPE: lambda: at(after, 17) == 0 < at(before, 17),
        Deed.SAVE_GAMMON: lambda: before.us.counts[OFF] == 0 < after.us.counts[OFF],
    }[claim.deed]() and (
        claim.deed not in (Deed.HIT, Deed.ATTACK)
        or all(after.them.counts[p] < before.them.counts[p] for p in claim.points)
    )


@cache
def cases(kind):
    """The marked plays of random games."""
    found, tags = [], EVERY_KIND[kind]
    for seed in (4, 5):
        turns = 24 if tags.get("Variant") == "power-transfer" else 60
        text = random_match(seed, games=1, turns=turns, **tags)
        [game] = review(replayed(text), "fast").games
        for decision in (d for d in game.decisions if d.mark and d.kind == "play"):
            table = decision.event.before
            afters = (each.play_in(table).after for each in (decision.best, decision.played))
            found.append((Case(decision, table.position, *afters), reason_for(decision)))
    return found


KINDS = pytest.mark.parametrize("kind", range(len(EVERY_KIND)), ids=map(str, EVERY_KIND))


@KINDS
def test_a_gain_is_true_of_the_better_play_and_not_of_the_other(kind):
    for case, found in cases(kind):
        for claim in (each for each in found.claims if isinstance(each.kind, Gain)):
            assert HOLDS[claim.kind](claim, case), (claim, case)


@KINDS
def test_what_is_said_to_follow_the_poor_play_can_be_played(kind):
    for case, found in cases(kind):
        table, faced = case.decision.event.before, case.b.flipped()
        for claim in found.claims:
            if claim.kind is Sequel.MORE_ROLLS:
                assert claim.number > claim.against >= 0
            if claim.kind is Sequel.REPLY:
                assert claim.pairs[0] in table.holdings.hands[table.player.opponent]
            if claim.kind in (Sequel.MORE_ROLLS, Sequel.REPLY) and not faced.us.faces:
                for pair in claim.pairs:
                    replies = table.rules.legal_plays(faced, Roll(pair))
                    assert any(is_done(claim, faced, each.after) for each in replies), (claim, case)
            if claim.kind is Sequel.STUCK:
                reply = table.with_position(case.b).seen_by(table.player.opponent)
                reached = reply.parse_play(found.reply).after.flipped()
                assert not any(moves(table, reached, pair) for pair in claim.pairs), (claim, case)


@KINDS
def test_most_mistakes_get_a_reason_in_whole_sentences(kind):
    texts = [reason(case.decision, ("Ana", "Ben"), "It") for case, _ in cases(kind)]
    assert sum(map(bool, texts)) >= 0.8 * len(texts) > 0
    for text in filter(None, texts):
        assert text.startswith(("At ", "It ", "After ")), text
        assert text.endswith("."), text


def test_the_checks_are_tried_on_most_kinds_of_claim():
    assert set(HOLDS) == set(Gain)
    reasons = (found for kind in range(len(EVERY_KIND)) for _, found in cases(kind))
    seen = {claim.kind for found in reasons for claim in found.claims} - set(Fact)
    assert set(Sequel) <= seen
    assert len(seen & set(Gain)) >= 0.8 * len(Gain), set(Gain) - seen
