from itertools import islice

import pytest

from blotbook.analysis.rules.position import Shift
from blotbook.notation.actions import IN
from blotbook.notation.blot.lines import parse_roll
from tests.support import CASES, POWER, codes, course, plays, record, replayed, result, situation

FAR = "4@1 in(14)"


def turn(white, black, play, **tags):
    """What is reported about one turn of White's."""
    return codes(f"W has {white}; B has {black}; W {play}", **POWER, **tags)


def after(white, black, play, **tags):
    return situation(f"W has {white}; B has {black}; W {play}", **POWER, **tags).sides


def test_p1_each_side_starts_with_fifteen_dice_in_its_boneyard():
    for side in situation("W to play", **POWER).sides:
        assert side.counts[IN] == sum(side.counts) == 15


def test_p2_white_starts_with_one_die_and_later_turns_throw_two():
    assert codes("W 4: in/21; B 35: in/22 in/20", **POWER) == []
    assert codes("B 4: in/21", **POWER) == ["wrong-starter"]
    assert (
        codes("W 43: in/21 in/22", **POWER)
        == codes("W 4: in/21; B 3: in/22", **POWER)
        == ["opening-roll"]
    )
    assert codes("W 4: pass", **POWER) == ["unplayed-die"]


def test_p3_red_dice_make_up_a_shortfall_and_no_more():
    assert turn("5@20 in(1)", FAR, "63r: in/19 20/17") == []
    assert turn("5@20 in(2)", FAR, "63r: in/19 20/17") == ["red-die"]
    assert turn("5@20 in(0)", FAR, "63: in/19 20/17") == ["no-piece"]


def test_p4_a_red_die_transfers_and_lends_but_never_enters():
    assert turn("5@20 in(1)", FAR, "53r: b>a in/19 20/18") == []
    assert turn("5@20 in(1)", FAR, "63r: in/22 20/14") == ["red-die"]
    assert turn("5@20 in(1)", FAR, "63: in/22 20/14") == []


def test_p5_a_thrown_double_has_four_sets_and_a_made_one_two():
    assert turn("in(15)", FAR, "33: in/22(4)") == turn("in(15)", FAR, "42: a>b in/22(2)") == []
    assert turn("in(15)", FAR, "33: in/22(2)") == ["unplayed-die"]
    assert turn("in(15)", FAR, "42: a>b in/22(4)") == ["wrong-distance"]


def test_p6_a_second_set_starts_at_the_thrown_value():
    assert turn("in(15)", FAR, "33: a>b in/23 in/21 in/22(2)") == []
    assert turn("in(15)", FAR, "33: a>b in/23(2) in/21(2)") == ["wrong-distance"]
    assert turn("in(3)", FAR, "33: in/22(4)") == ["no-piece"]


def test_p7_a_thrown_die_trades_with_any_number_of_partners():
    white, _ = after("2@20 2@13 in(13)", FAR, "62: a>20(2) a>13 a>b in/23 in/22")
    assert (white.faces[20], white.faces[13]) == ((4,), (3,))


def test_p8_pips_never_pass_between_two_dice_in_play():
    assert turn("3@20 2@13 in(13)", FAR, "32: 20>13 in/22 in/23") == ["transfer-source"]
    assert turn("3@20 2@13 in(13)", FAR, "32: 20>a b>13 in/21 21/20") == []


def test_p8_bare_numbers_are_points_and_the_message_offers_the_letters():
    text = record(f"W has in(15); B has {FAR}; W 35: 3>5 in/23 in/19", **POWER)
    assert "write a>b" in replayed(text).errors[0].message


def test_p9_a_thrown_die_only_sends_or_only_receives_across_both_sets():
    assert turn("3@20 in(14)", FAR, "33: a>b in/23 a>20 in/23 in/21 in/22") == []
    assert turn("3@20 in(14)", FAR, "33: a>b in/23 20>a") == ["transfer-direction"]


def test_p10_no_die_goes_above_six():
    assert turn("5@20 in(14)", FAR, "45: a>20 a>b in/23 in/19") == []
    assert (
        turn("5@20 in(14)", FAR, "45: a>20(2)")
        == turn("5@20 in(14)", FAR, "45: a>b(2)")
        == ["transfer-range"]
    )


def test_p11_only_own_dice_and_only_while_the_thrown_die_has_a_set():
    assert turn("3@20 in(14)", FAR, "42: in/21 b>21 20/19") == []
    assert turn("3@20 in(14)", FAR, "42: in/21 a>20") == ["die-spent"]
    assert turn("3@20 in(14)", FAR, "42: a>24") == ["no-piece"]


def test_p12_no_die_goes_below_one():
    assert turn("3@20 in(14)", FAR, "32: 20>a(2) in/20 in/23") == []
    assert (
        turn("3@20 in(14)", FAR, "32: 20>a(3)")
        == turn("3@20 in(14)", FAR, "32: b>a(2)")
        == ["transfer-range"]
    )


def test_p12_last_pip_spends_a_set_without_a_move():
    assert turn("3@20 in(14)", FAR, "32: b>a(2) in/20", House="last-pip") == []
    assert turn("3@20 in(14)", FAR, "32: 20>a(3)", House="last-pip") == ["transfer-range"]
    assert turn("3@20 in(14)", FAR, "22: b>a(3)", House="last-pip") == ["transfer-range"]


def test_p13_a_move_is_never_split():
    assert turn("3@20 2@13 in(13)", FAR, "42: 20/16 13/11") == []
    assert turn("3@20 2@13 in(13)", FAR, "42: 20/17 13/12 in/23") == ["wrong-distance"]


def test_p14_a_die_enters_on_25_less_its_face():
    assert after("in(15)", FAR, "62: in/19 in/23")[0].faces[23] == (2,)
    assert turn("in(15)", FAR, "62: in/18 in/22") == ["wrong-distance"]
    assert turn("1@bar in(14)", FAR, "62: bar/18 in/22", House="enter-24") == []


def test_p15_a_sender_may_lend_and_goes_back_to_the_boneyard():
    white, _ = after("3@20 in(14)", FAR, "42: a>b 20/17 17/14")
    assert white.counts[IN] == 14


def test_p16_a_moving_die_picks_up_others_to_hit():
    white, black = after("6@24 5@22 in(13)", "5@6 6@6 in(13)", "54: 24+22/19* in/21")
    assert (white.faces[19], black.faces[25]) == ((5, 6), (5, 6))


def test_p17_pickups_lie_strictly_between_and_must_end_in_a_hit():
    assert turn("6@24 5@24 in(13)", "6@6 in(14)", "54: 6@24+5@24/19* in/21") == ["bad-pickup"]
    assert turn("6@24 5@22 in(13)", "6@7 in(14)", "54: 24+22/19 in/21") == ["bad-pickup"]
    assert turn("6@24 5@22 in(13)", "6@7 in(14)", "54: 24+22/19 in/21", House="free-tandem") == []
    assert turn("4@22 in(14)", "6@4 2@4 in(13)", "41: in+22/21* in/24") == []
    assert turn("4@5 4@3", "6@1 in(14)", "61: 5+3/off", House="free-tandem") == ["bad-bear-off"]


def test_p18_a_hit_needs_at_least_the_stacks_power():
    white, black = "6@24 5@22 in(13)", "3@6 4@6 5@6 in(12)"
    assert turn(white, black, "54: b>22 24+22/19* in/22") == []
    [error] = replayed(
        record(f"W has {white}; B has {black}; W 54: 24+22/19* in/21", **POWER)
    ).errors
    assert (error.code, error.message) == (
        "blocked",
        "5+6 is 11 against a stack of 12 on the 19-point",
    )
    assert turn("3@24 in(14)", "4@6 in(14)", "54: 24/19* in/21") == ["blocked"]


def test_p19_dice_on_the_bar_enter_first_and_may_trade_meanwhile():
    assert turn("3@bar 3@13 in(13)", FAR, "42: a>bar bar/22 13/11") == []
    assert turn("3@bar 3@13 in(13)", FAR, "42: 13/11 bar/21") == ["bar-first"]


def test_p20_until_the_bar_is_clear_nothing_touches_the_board_or_the_boneyard():
    for early in ("a>13", "in/21", "low@24"):
        assert turn("3@bar 3@13 in(13)", FAR, f"42: {early}") == ["bar-first"]
    assert turn("3@bar 3@13 in(13)", FAR, "42: a>b bar/22 low@24 in/22") == []


def test_p20_a_die_leaves_the_bar_with_its_own_face_as_its_power():
    assert turn("3@bar in(14)", "4@6 in(14)", "62: bar/19* in/23") == ["blocked"]
    assert turn("4@bar in(14)", "4@2 in(14)", "62: bar/23* in/19") == []


def test_p21_a_turn_ends_when_no_set_as_it_shows_has_a_move():
    wall = "6@6 6@5 in(13)"
    assert turn("1@bar in(14)", wall, "65: pass") == []
    assert turn("1@bar in(14)", wall, "64: pass") == ["unplayed-die"]
    assert turn("1@bar 6@23 in(13)", wall, "66: pass") == []


@pytest.mark.parametrize(
    ("white", "play", "message"),
    [
        ("1@bar in(14)", "64: a>b", "die a has sent pips, so it must be played, but the 5 that"),
        ("4@bar in(14)", "45: bar>a", "die a has received pips, so it must be played, but the 5"),
        ("1@bar(2) in(13)", "45: a>b bar/22", "die b has received pips, so it must be played"),
        ("2@bar 6@23 in(13)", "65: bar>b", "die b has received pips, so it must be played, as in"),
    ],
)
def test_p21_a_set_that_has_traded_must_be_played(white, play, message):
    body = f"W has {white}; B has 6@6 6@5 in(13); W {play}"
    [error] = replayed(record(body, **POWER)).errors
    assert (error.code, message in error.message) == ("unplayed-die", True)
    assert codes(body, **POWER, House="free-pass") == []


def test_p21_binds_only_the_set_that_traded():
    # The first sets enter as a 4 and a 6, and the second ones have no 5 to play.
    assert turn("1@bar(3) in(12)", "6@5 in(14)", "55: a>b bar/21 bar/19") == []


def test_p21_a_win_or_a_last_pip_frees_the_set():
    assert result(f"W has 1@3; B has {FAR}; W 22: a>b 3/off", **POWER) == ("W", 3)
    assert turn("1@bar in(14)", "6@6 6@5 in(13)", "65: b>bar(5)", House="last-pip") == [
        "unplayed-die"
    ]
    assert turn("1@bar(2) in(13)", "6@6(2) in(13)", "61: b>bar", House="last-pip") == []


def test_a_record_of_0_1_0_that_dodges_gets_one_error_whose_fix_adds_the_house_rule():
    text = (CASES / "power" / "sample-of-0.1.0.blot").read_text("utf-8")
    faulty = replayed(text, repair=True)
    [error] = faulty.errors
    fix, lines = error.fixes[0], text.split("\n")
    assert (error.code, fix.text.split("\n")[0]) == ("unplayed-die", '[House "free-pass"]')
    lines[fix.line - 1] = fix.text
    mended = replayed("\n".join(lines))
    assert (mended.diagnostics, mended.score, mended.games[0].turns) == ([], (0, 3), 154)
    assert course(faulty) == course(mended)


def test_p21_the_higher_die_is_not_forced():
    assert turn("1@13 in(0)", "6@23 in(14)", "65: 13/8") == []


def test_p22_bearing_off_goes_by_points_and_the_boneyard_is_not_home():
    assert turn("1@5 6@2", FAR, "62: 5/off 2/off") == []
    assert (
        turn("1@5 6@2", FAR, "61: 2/off") == turn("1@5 in(1)", FAR, "52: 5/off") == ["bad-bear-off"]
    )
    assert result(f"W has 1@1; B has {FAR}; W 21: 1/off", **POWER) == ("W", 3)
    assert result("W has 1@1; B has 4@1(15); W 21: 1/off", **POWER) == ("W", 2)


def test_p23_each_player_has_three_buttons_of_each_kind():
    moves = "42: in/21 in/23"
    assert turn("in(15)", FAR, moves + " low@24" * 3 + " odd@24" * 3) == []
    assert turn("in(15)", FAR, moves + " low@24" * 4) == ["no-button"]
    assert turn("in(15)", "3@1 in(14)", f"{moves} high@24") == []


def test_p24_a_button_goes_on_opposing_dice_and_is_used_once():
    assert turn("in(15)", FAR, "42: in/21 in/23 low@21") == ["bad-charge"]
    white, black = situation(
        f"W has in(15); B has {FAR}; W 42: in/21 in/23 low@24; B 21: 1>a in/22 in/24", **POWER
    ).sides
    assert (white.buttons, black.charges) == ((2, 3), ())


def test_p25_a_charged_point_cannot_be_left_added_to_or_touched():
    white, black = "3@20 3@22 in(13)", f"{FAR} high@5"
    for play in ("42: 20/16 in/23", "42: 22/20 in/21", "24: 22/20/16"):
        assert turn(white, black, play) == ["charged-point"]
    assert turn(white, black, "42: 22/18 in/23") == []


def test_p26_a_button_is_answered_at_the_first_pip_that_fits():
    white, black = "3@20 in(14)", f"{FAR} even@5"
    assert turn(white, black, "52: a>20(2) 20/17 in/23") == []
    assert turn("3@20 5@20 in(13)", black, "52: a>3@20 5@20/16 in/23") == ["charged-point"]
    assert after(white, f"{black} high@5", "52: 20>b in/22/17")[0].charges == (("high", 20),)
    assert turn("in(15)", FAR, "42: in/21 in/23 high@24") == ["wasted-charge"]


def test_p26_declared_answers_take_a_button_off_only_when_written():
    white, black, house = "3@20 in(14)", f"{FAR} high@5", {"House": "declared-answers"}
    assert turn(white, black, "52: a>20 20/16 in/23", **house) == ["charged-point"]
    assert turn(white, black, "52: answer@20 20/15 in/23", **house) == []
    assert turn(white, black, "52: answer@20 20/15 in/23") == ["bad-charge"]


def test_p27_a_charged_point_may_be_passed_and_the_charger_may_hit_it():
    assert turn("3@20 3@22 in(13)", f"{FAR} high@5", "52: 22/17 in/23") == []
    assert turn("3@20 3@22 in(13)", "6@8 in(14) high@5", "52: 22+20/17* in/23") == ["charged-point"]
    white, black = after("6@20 in(14) low@15", "4@10 in(14)", "52: 20/15* in/23")
    assert (white.buttons, black.charges) == ((2, 3), ())


def test_p28_betting_games_have_the_cube_and_rated_games_do_not():
    assert codes("W 4: in/21; B doubles", **POWER) == []
    assert codes("W 4: in/21; B doubles", **POWER, Rated="yes") == ["cube-unavailable"]


def test_p29_a_match_has_the_cube_only_if_it_asks():
    assert codes("W 4: in/21; B doubles", **POWER, Length=5) == ["cube-unavailable"]
    assert codes("W 4: in/21; B doubles", **POWER, Length=5, Cube="on") == []
    assert codes("W 4: in/21; B doubles", **POWER, Length=5, Cube="on", Rated="yes") == [
        "ignored-tag",
        "cube-unavailable",
    ]


def test_a_mixed_stack_needs_its_face_named():
    assert turn("3@20 5@20 in(13)", FAR, "42: 20/16 in/23") == ["ambiguous-move"]


def test_a_compound_entry_is_ambiguous_unless_it_names_the_face():
    assert turn("in(15)", FAR, "35: a>b in/17") == ["ambiguous-move"]
    assert after("in(15)", FAR, "35: a>b 2@in/17")[0].faces[17] == (2,)


def test_one_die_for_each_leg_is_tried_before_a_compound():
    assert turn("1@3 1@1", FAR, "21: 3/off") == []
    assert result(f"W has 1@3 1@1; B has {FAR}; W 31: 3/off 1/off", **POWER) == ("W", 3)


def test_plays_are_listed_with_the_fewest_transferred_pips_first():
    assert plays("in(15)", FAR, "21", **POWER) >= {"in/23/22"}
    table = situation("W has 3@20 2@13 in(13); B has 4@10 in(14); W to play", **POWER)
    listed = islice(table.rules.legal_plays(table.position, parse_roll("42")), 200)
    pips = [sum(isinstance(step, Shift) for step in play.steps) for play in listed]
    assert pips == sorted(pips)
    assert pips[0] == 0 < pips[-1]
