"""What a reason says, for two plays that are given rather than chosen by the engine."""

import re

import pytest

from blotbook.analysis.engine.advice import Chances
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.decisions import Decision, Option
from blotbook.analysis.review.grading import review
from blotbook.analysis.review.reasons import reason, verdict
from blotbook.notation.blot.lines import parse_roll
from tests.support import EVERY_KIND, random_match, record, replayed, situation

NAMES = ("Ana", "Ben")
EVEN = Chances(0.5, 0, 0, 0, 0)
START = "24(2) 13(5) 8(3) 6(5)"


def table_of(white, black, ours="", theirs=""):
    holds = f"W holds {ours}; B holds {theirs}; " if ours else ""
    variant = ("backgammon", "single-choice", "double-choice", "triple-choice")[len(ours.split())]
    return situation(f"W has {white}; B has {black}; {holds}W to play", Variant=variant)


def why(table, best, played, chances=EVEN):
    options = [
        Option(text.partition(": ")[2], 0.0, each, table.parse_play(text).roll)
        for text, each in ((best, chances), (played, EVEN))
    ]
    event = Event._make([None] * len(Event._fields))._replace(before=table)
    return reason(Decision(event, table.player, options[1], tuple(options), {"play": 0.1}), NAMES)


def test_each_play_is_named_with_what_it_gains():
    assert why(table_of(START, START), "31: 8/5 6/5", "31: 24/21 24/23").startswith(
        "31: 8/5 6/5 makes the 5-point and keeps the 24-point. "
        "31: 24/21 24/23 gets a back checker moving, but leaves "
    )


def test_the_kept_pair_comes_first_with_what_it_will_do():
    table = table_of(START, START, "31 65", "21 21")
    assert why(table, "65: 24/13", "31: 13/9").startswith(
        "65: 24/13 keeps the 31 (which threatens to make the 5-point)"
    )


def test_a_use_that_both_kept_pairs_have_is_no_reason():
    table = table_of("24 13(5) 8(4) 6(5)", START, "43 32", "51 51")
    assert "enters" not in why(table, "43: 13/6", "32: 13/8")


def test_a_kept_pair_that_answers_a_hit():
    table = table_of("13(2) 6(5) 5(4) 4(4)", "24 6(5) 5(5) 4(4)", "21 65", "63 63")
    found = why(table, "65: 13/7 13/8", "21: 13/10")
    assert found.startswith("65: 13/7 13/8 keeps the 21 (which enters if Ben hits)")
    assert found.endswith("but leaves a blot on the 10-point that Ben's 63 hits.")


def test_the_pair_that_is_stuck():
    table = table_of("24(2) 8 6(6) 5(6)", "7(2) 6(5) 5(4) 4(4)", "66 21", "21 21")
    found = why(table, "66: 8/2", "21: 8/5")
    assert found.endswith("but is left holding the 66, which cannot move.")


def test_the_reply_that_is_blocked():
    table = table_of("8(3) 6(6) 4(3) 3(3)", "bar 6(14)", "31", "65")
    assert why(table, "31: 8/5 6/5", "31: 8/4").startswith(
        "31: 8/5 6/5 keeps Ben's 65 from entering and builds a 4-point prime."
    )


def test_the_point_that_the_reply_makes():
    table = table_of(START, START, "44", "31")
    assert why(table, "44: 24/20(2) 13/9(2)", "44: 13/9(2) 8/4(2)").endswith(
        "lets Ben's 31 make Ben's 5-point."
    )


def test_a_pair_kept_for_the_last_turn():
    table = table_of("6 5 2 1", "6(9)", "65 21", "21 21")
    assert why(table, "21: 2/off 1/off", "65: 6/off 5/off") == (
        "21: 2/off 1/off keeps the 65 (11 pips) and trades the small 21 for a new pair. "
        "65: 6/off 5/off moves 8 pips further."
    )
    assert why(table, "65: 6/off 5/off", "21: 6/3").startswith(
        "65: 6/off 5/off keeps the 21 (which can then bear off all that is left) and bears off 2."
    )


def test_figures_stand_in_where_the_board_shows_nothing():
    table = table_of("6(3) 5(3) 4(3)", "6(9)")
    found = why(table, "21: 6/4 5/4", "21: 6/3", EVEN._replace(win=0.53))
    assert found == "21: 6/4 5/4 wins 3.0% more games."


def cube_reasons(body, **tags):
    [game] = review(replayed(record(body, **tags))).games
    return [verdict(d, NAMES) for d in game.decisions if d.kind == "cube" and d.mark]


def test_the_pair_that_decides_a_cube_is_named_in_either_hand():
    race = "W has 6(4); B has 5(4); W holds {}; B holds {}; W doubles; B {}"
    [wrong_take] = cube_reasons(race.format("66", "21", "takes"), Variant="single-choice")[-1:]
    assert "is Ana's 66, which can bear off all that is left: Ana wins" in wrong_take
    [wrong_double, *_] = cube_reasons(race.format("65", "55", "takes"), Variant="single-choice")
    assert "is Ben's 55, which can bear off all that is left: Ben wins" in wrong_double


def test_the_threat_that_decides_a_plain_cube_is_named():
    body = (
        "W has 9(2) 8(2) 6(3) 5(3) 4(3) 3(2); B has bar(2) 24 13(4) 8(3) 6(5); W doubles; B takes"
    )
    assert "Ben has 2 on the bar against a 4-point board." in cube_reasons(body)[-1]


@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_claims_about_hits_and_points_are_true_of_the_play_that_they_name(tags):
    [game] = review(replayed(random_match(4, games=1, turns=30, **tags)), "fast").games
    marked = [d for d in game.decisions if d.mark and d.kind == "play"]
    assert marked
    for decision in marked:
        table, text = decision.event.before, reason(decision, NAMES, "It")
        assert text, decision
        for sentence in text.split(". "):
            option = decision.best if sentence.startswith("It ") else decision.played
            after = option.play_in(table).after
            for point in re.findall(r"(?:makes|keeps) the (\d+)-point", sentence):
                assert after.us.counts[int(point)] > 1
            for point in re.findall(r"hits on the (\d+)-point", sentence):
                assert int(point) in table.position.points_hit_in(after)
            for point, pair in re.findall(r"blot on the (\d+)-point that \w+'s (\d+)", sentence):
                replies = table.rules.legal_plays(after.flipped(), parse_roll(pair))
                assert any(not reply.after.them.counts[int(point)] for reply in replies)
