"""What a reason says, for two plays that are given rather than chosen by the engine."""

import re

import pytest

from blotbook.analysis.decisions import Decision, Option, cube_decision
from blotbook.analysis.engine.advice import Chances, CubeAdvice
from blotbook.analysis.reasons.reasons import reason_for
from blotbook.analysis.reasons.wording import reason, verdict
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.grading import review
from blotbook.notation.records import NOWHERE, ToPlay
from tests.support import record, replayed, situation

NAMES = ("Ana", "Ben")
EVEN = Chances(0.5, 0, 0, 0, 0)
START = "24(2) 13(5) 8(3) 6(5)"


def table_of(white, black, ours="", theirs=""):
    holds = f"W holds {ours}; B holds {theirs}; " if ours else ""
    variant = ("backgammon", "single-choice", "double-choice", "triple-choice")[len(ours.split())]
    return situation(f"W has {white}; B has {black}; {holds}W to play", Variant=variant)


def decided(table, best, played, chances=EVEN, parts=None):
    options = [
        Option(text.partition(": ")[2], 0.0, each, table.parse_play(text).roll)
        for text, each in ((best, chances), (played, EVEN))
    ]
    event = Event(ToPlay(NOWHERE, table.player), table, 0)
    return Decision(event, table.player, options[1], tuple(options), parts or {"play": 0.1})


def why(*decision, **more):
    return reason(decided(*decision, **more), NAMES)


def test_a_return_shot_is_not_passed_off_as_a_threat():
    white, black = "21 18 13(4) 11 8(3) 6(5)", "24 23 18 13(5) 8(2) 6(5)"
    found = why(table_of(white, black, "53 52 53", "31 42 22"), "53: 21/18 13/8", "53: 21/18 11/6")
    assert "lets the 52 hit on the 11-point if Ben hits" in found


def test_the_better_play_comes_first_with_what_it_gains():
    found = why(table_of(START, START), "31: 8/5 6/5", "31: 24/21 24/23")
    assert found.startswith("31: 8/5 6/5 makes the 5-point.")


def test_the_rolls_that_punish_a_plain_play_are_named_and_counted():
    table = table_of("10 6(4) 3(5) 2(5)", "24 6(4) 5(2) 4(2) 3(2) 2(2) 1(2)")
    # The blot is 6 away.
    found = why(table, "43: 10/3", "43: 10/7 6/2")
    assert "After 43: 10/7 6/2, Ben hits on the 7-point with any 6, " in found


def test_the_kept_pair_is_named_with_what_it_will_do():
    table = table_of(START, START, "31 65", "21 21")
    found = why(table, "65: 24/13", "31: 13/9", parts={"pair": 0.1})
    assert "keeps the 31 to make the 5-point next turn" in found


def test_the_kept_pair_is_no_reason_if_the_search_blames_the_play():
    table = table_of(START, START, "31 65", "21 21")
    assert "the 31" not in why(table, "65: 24/13", "31: 13/9")


def test_a_use_that_both_kept_pairs_have_is_no_reason():
    table = table_of("24 13(5) 8(4) 6(5)", START, "43 32", "51 51")
    assert "enter" not in why(table, "43: 13/6", "32: 13/8", parts={"pair": 0.1})


def test_the_line_that_refutes_a_play_is_given():
    table = table_of("24 13(5) 8(3) 6(6)", "13(2) 8(3) 6(2) 5(2) 4(2) 3(2) 2(2)", "65 43", "21 21")
    decision = decided(table, "65: 24/13", "65: 24/18 13/8")
    found = reason_for(decision)
    assert reason(decision, NAMES).endswith(
        "After 65: 24/18 13/8, Ben hits on the 18-point with 21, and Ana's 43 cannot enter."
    )
    assert found.reply.startswith("21: ")
    assert "7*" in found.reply


def test_the_reply_that_is_blocked():
    table = table_of("8(3) 6(6) 4(3) 3(3)", "bar 6(14)", "31", "65")
    found = why(table, "31: 8/5 6/5", "31: 8/4")
    assert found.startswith("31: 8/5 6/5 builds a 4-point prime, and Ben's 65 cannot enter.")


def test_a_blot_is_not_blamed_when_the_better_play_leaves_two_to_the_same_pair():
    table = table_of(START, START, "31 63 22", "41 32 31")
    assert why(table, "31: 8/5 6/5", "31: 24/23 24/21") == "31: 8/5 6/5 makes the 5-point."


def test_running_both_back_checkers_is_named_before_a_point_that_is_kept():
    table = table_of(START, START, "65 53 44", "54 33 41")
    assert why(table, "44: 24/16(2)", "44: 24/20(2) 8/4(2)").startswith(
        "44: 24/16(2) frees the back checkers, with a lead of 16 pips."
    )


def test_a_pair_kept_for_the_last_turn():
    table = table_of("6 5 2 1", "6(9)", "65 21", "21 21")
    assert why(table, "65: 6/off 5/off", "21: 6/3", parts={"pair": 0.1}) == (
        "65: 6/off 5/off bears off 2 and keeps the 21 to bear off all that is left next turn."
    )


def test_figures_stand_in_where_the_board_shows_nothing():
    table = table_of("6(3) 5(3) 4(3)", "6(9)")
    found = why(table, "21: 6/4 5/4", "21: 6/3", EVEN._replace(win=0.53))
    assert found == "21: 6/4 5/4 wins 3.0% more games."
    assert why(table, "21: 6/4 5/4", "21: 6/3") == ""


def test_gammons_are_no_reason_at_a_score_where_they_do_not_count():
    table, chances = table_of("6(3) 5(3) 4(3)", "6(9)"), Chances(0.51, 0.2, 0, 0, 0)
    assert "gammons" in why(table.at_score(2, 2), "21: 6/4 5/4", "21: 6/3", chances)
    assert "gammons" not in why(table.at_score(1, 2), "21: 6/4 5/4", "21: 6/3", chances)


def test_entering_is_not_held_against_the_play_that_hit():
    table = table_of(
        "24 23 13(4) 8(2) 6(3) 4(2) 3(2)", "24 15 13(3) 10(2) 8(2) 6(4) 4(2)"
    ).at_score(1, 2)
    assert "enters" not in why(table, "43: 24/20 23/20", "43: 13/10*/6")


def test_the_score_comes_first_where_it_decides():
    table = table_of(START, START).at_score(1, 1)
    chances = Chances(0.51, 0, 0, 0.2, 0)
    assert why(table, "31: 8/5 6/5", "31: 24/21 24/23", chances).startswith(
        "At 1-away 1-away only wins count, and gammons do not. 31: 8/5 6/5 makes the 5-point"
    )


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


def test_a_trailer_is_told_that_the_crawford_game_is_over():
    table = table_of(START, START, "21", "31").at_score(4, 1)
    advice = CubeAdvice(no_double=0.5, take=0.55, drop=1.0, chances=EVEN)
    event = Event(ToPlay(NOWHERE, table.player), table, 0)
    missed = cube_decision(event, "no double", advice, answering=False)
    assert reason(missed, NAMES).startswith("The Crawford game is over")


def test_a_take_is_given_with_the_wins_that_it_needs():
    [wrong_pass] = cube_reasons("W has 6(3) 5(3) 4(3); B has 6(3) 5(3) 4(3); W doubles; B drops")[
        -1:
    ]
    wins, needs = re.search(r"wins (\d+)% .* needs about (\d+)% to take", wrong_pass).groups()
    assert int(wins) > int(needs)
    assert 19 <= int(needs) <= 25


@pytest.mark.parametrize(
    ("white", "black", "best", "played", "said"),
    [
        (
            "21(2) 13(2) 9 8(2) 6(4) 5(2) 4(2)",
            "24 22(2) 13(4) 8(3) 6(2) 5(2) 3",
            *("53: 21/13", "53: 9/1*", "runs a back checker to the midpoint"),
        ),
        (
            "bar 20(2) 6(3) 5(2) 4 3(3) 2(2) 1",
            "6(2) 4(2) 3(3) 2(4) 1(4)",
            *("54: bar/16", "54: bar/20 6/2", "runs a back checker to the 16-point"),
        ),
        (START, START, "21: 24/23 13/11", "21: 13/10", "splits the back checkers"),
    ],
)
def test_a_back_checkers_move_gets_its_usual_name(white, black, best, played, said):
    assert why(table_of(white, black), best, played).startswith(f"{best} {said}")


def test_a_pair_that_matters_for_a_back_checker_is_not_praised_for_its_pips():
    body = (
        "W has 21(2) 15 8 6(2) 5(2) 4(2) 2(2) 1(3); B has bar 22(2) 9(2) 7(2) 6(2) 5(2) 2(4); "
        "W holds 31 61 53; B holds 63 22 64; W doubles; B takes"
    )
    [game] = review(replayed(record(body, Variant="triple-choice"))).games
    text = reason(game.decisions[-1], NAMES)
    assert "Ana's 61, which can free a back checker: " in text


def test_a_gain_is_no_reason_if_a_like_play_does_as_well_without_it():
    table = table_of(START, START)
    decision = decided(table, "21: 24/23 13/11", "21: 6/3")
    assert "splits" in reason(decision, NAMES)
    rival = Option("13/10", -0.01, EVEN, decision.best.roll)
    assert "splits" not in reason(decision._replace(runners_up=(rival,)), NAMES)
