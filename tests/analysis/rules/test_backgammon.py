import pytest

from tests.support import codes, plays, result, situation

OPENED = "W 31: 8/5 6/5"


def test_the_opening_rolls_have_their_known_numbers_of_plays():
    start = "24(2) 13(5) 8(3) 6(5)"
    counts = {roll: len(plays(start, start, roll)) for roll in ("21", "65", "31", "66", "11")}
    assert counts == {"21": 15, "65": 7, "31": 16, "66": 11, "11": 42}


def test_two_checkers_block_a_point_and_one_is_hit():
    assert plays("13", "18(2) 17(2)", "65") == {"pass"}
    assert plays("13", "18 17(2)", "65") == {"13/7*/2"}


def test_hit_checkers_enter_before_any_other_move():
    assert plays("bar(2) 13", "6(2)", "62") == {"bar/23"}
    assert codes("W has bar(2) 13; B has 6(2); W 62: bar/23 13/7") == ["bar-first"]
    assert codes("W has bar(2); B has 6(2); W 22: bar/21(2)") == []
    assert codes("W has bar(2); B has 6(2); W 22: bar/17") == ["bar-first"]


def test_both_dice_must_be_played_if_any_order_allows_it():
    position = "W has 24 13; B has 7(2) 8(2) 19(2)"
    assert plays("24 13", "7(2) 8(2) 19(2)", "61") == {"24/23 13/7"}
    assert codes(f"{position}; W 61: 13/12") == ["unplayed-die"]


def test_the_higher_die_is_forced_when_either_plays_but_not_both():
    assert plays("13", "23(2)", "65") == {"13/7"}
    assert codes("W has 13; B has 23(2); W 65: 13/8") == ["higher-die"]
    assert codes("W has bar; B has 11(2); W 65: bar/20") == ["higher-die"]


def test_the_lower_die_is_played_when_only_it_can_be():
    assert plays("13", "23(2) 18(2)", "65") == {"13/8"}
    assert codes("W has 13; B has 23(2) 18(2); W 65: 13/8") == []


def test_a_double_is_played_as_far_as_it_goes():
    assert plays("24", "13(2)", "44") == {"24/16"}
    assert codes("W has 24; B has 13(2); W 44: 24/20") == ["unplayed-die"]


def test_bearing_off_needs_every_checker_home():
    assert codes("W has 7 2; B has 6; W 21: 7/6 2/off") == []
    assert codes("W has 8 2; B has 6; W 21: 8/7 2/off") == ["bad-bear-off"]


def test_an_oversized_die_takes_from_the_highest_point():
    assert plays("5(2) 2", "6", "65") == {"5/off(2)"}
    assert codes("W has 5 2(2); B has 6; W 65: 2/off 5/off") == []


def test_the_lower_die_may_come_first_in_a_bear_off():
    assert plays("6 1", "6", "61") == {"6/off 1/off", "6/off"}


@pytest.mark.parametrize(
    ("loser", "points"), [("6(14)", 1), ("18 6(14)", 2), ("19 6(14)", 3), ("bar 6(14)", 3)]
)
def test_gammons_count_double_and_backgammons_triple(loser, points):
    assert result(f"W has 1; B has {loser}; W 21: 1/off") == ("W", points)


def test_moves_may_be_listed_in_any_order():
    assert codes("W 65: 18/13 24/18") == []
    assert codes("W has bar 13; B has 6; W 42: 13/11 bar/21") == []


def test_a_compound_hits_nothing_unless_every_route_must():
    quiet = situation("W has 24; B has 7 2; W 65: 24/13")
    assert quiet.sides[1].counts[25] == 0
    assert codes("W has 24; B has 7 6(2); W 65: 24/13") == ["unmarked-hit"]
    assert codes("W has 24; B has 7 6; W 65: 24/13") == ["ambiguous-move"]
    assert codes("W has 24; B has 7(2) 6(2); W 65: 24/13") == ["blocked"]


@pytest.mark.parametrize(
    ("setup", "pips"),
    [
        ("standard", 167),
        ("nackgammon", 194),
        ("hypergammon", 69),
        ("longgammon", 360),
        ("race", 375),
    ],
)
def test_setups(setup, pips):
    assert [side.pips for side in situation("W to play", Setup=setup).sides] == [pips, pips]


def test_in_race_waiting_pieces_do_not_hold_up_other_moves_but_hit_ones_do():
    assert codes("W has in(3) 13; B has 6; W 21: 13/10", Setup="race") == []
    assert codes("W has in(3) bar; B has 6; W 21: in/23 in/24", Setup="race") == ["bar-first"]
    assert codes("W has in(3) bar; B has 6; W 21: bar/23 bar/24", Setup="race") == []


def test_in_race_entering_counts_as_a_move_and_a_waiting_piece_is_not_home():
    assert codes("W has in 2; B has 6; W 21: 2/1", Setup="race") == ["unplayed-die"]
    assert codes("W has in(2) 2; B has 6; W 21: in/24 2/off", Setup="race") == ["bad-bear-off"]
    assert result("W has 1; B has in 6(14); W 21: 1/off", Setup="race") == ("W", 3)


def test_nobody_doubles_before_the_second_turn():
    assert codes("W doubles") == ["cube-unavailable"]
    assert codes(f"{OPENED}; B doubles") == []
    assert codes("W has 6; B has 6; W doubles") == []


def test_only_the_player_on_turn_doubles():
    assert codes(f"{OPENED}; W doubles") == ["wrong-turn"]


def test_a_dead_cube_may_be_doubled():
    assert codes(f"{OPENED}; B doubles; W takes", Length=1) == []


def test_the_crawford_game_alone_has_no_cube():
    first = f"Game 1 (1-0); {OPENED}; B resigns"
    assert codes(f"{first}; Game 2; {OPENED}; B doubles", Length=3) == ["cube-unavailable"]
    assert codes(f"{first}; Game 2; {OPENED}; B doubles", Length=3, Crawford="off") == []
    assert codes(f"{first}; Game 2; W resigns; Game 3; {OPENED}; B doubles", Length=3) == []


def test_a_record_that_starts_at_match_point_is_not_assumed_to_be_crawford():
    assert codes(f"Game 4 (2-0); {OPENED}; B doubles", Length=3) == []


def test_jacoby_reduces_gammons_until_the_cube_is_turned():
    assert result("W has 1; B has 6(15); W 21: 1/off", Jacoby="on") == ("W", 1)
    assert result(f"{OPENED}; B resigns gammon", Jacoby="on") == ("W", 1)
    assert result(f"{OPENED}; B doubles; W takes; B resigns gammon", Jacoby="on") == ("W", 4)


def test_the_beaverer_owns_the_cube_after_a_beaver_or_a_raccoon():
    beaver = f"{OPENED}; B doubles; W beavers"
    assert situation(beaver).cube == (4, 0)
    assert situation(f"{beaver}; B raccoons").cube == (8, 0)
    assert codes(beaver, Length=7) == codes(beaver, Beavers="off") == ["cube-unavailable"]
    assert codes(f"{OPENED}; B doubles; W takes; B raccoons") == ["cube-response"]


def test_a_drop_loses_the_cube_as_it_stood():
    assert result("W has 6; B has 6; cube 4 W; W doubles; B drops") == ("W", 4)


def test_a_match_accepts_the_points_won_or_the_points_needed():
    gammon = "Game 1 (2-0); W has 1; B has 6(15); W 21: 1/off"
    assert [codes(f"{gammon}; W wins {n}", Length=3) for n in (1, 2, 3)] == [
        [],
        [],
        ["wrong-result"],
    ]
    assert codes(f"{gammon}; W wins 1") == ["wrong-result"]


def test_a_match_may_be_conceded():
    assert result(f"Game 1 (2-0); {OPENED}; B resigns match", Length=11) == ("W", 9)
    assert codes(f"{OPENED}; B resigns match") == ["wrong-result"]
