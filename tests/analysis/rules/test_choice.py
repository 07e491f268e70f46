import pytest

from blotbook.analysis.rules.variants import DICE
from tests.support import codes, situation

SINGLE, DOUBLE, TRIPLE = ({"Variant": f"{n}-choice"} for n in ("single", "double", "triple"))
TILES = {**DOUBLE, "Dice": "dominoes"}
DEALT = "W holds 65 41; B holds 33 21"
# White is on the bar against points 6, 5 and 4.
SHUT = "W has bar 13(2); B has 6(2) 5(2) 4(2)"


@pytest.mark.parametrize(("tags", "count"), [(SINGLE, 1), (DOUBLE, 2), (TRIPLE, 3)])
def test_c1_each_player_holds_the_variants_number_of_pairs(tags, count):
    for held in (1, 2, 3, 4):
        assert codes("W holds" + " 21" * held, **tags) == ([] if held == count else ["bad-holding"])


def test_c1_both_hands_come_before_the_first_turn():
    assert codes("W holds 65 41; W 65: 24/13 -> 21", **DOUBLE) == ["bad-holding"]


@pytest.mark.parametrize(
    ("white", "black", "starter"),
    [("65 21 21", "55 44 33", "W"), ("64 43 21", "55 44 21", "B"), ("64 44 31", "55 53 21", "W")],
)
def test_c2_the_highest_total_starts_then_the_second_and_the_third(white, black, starter):
    for player in "WB":
        found = codes(f"W holds {white}; B holds {black}; {player} to play", **TRIPLE)
        assert found == ([] if player == starter else ["wrong-starter"])


def test_c2_a_full_tie_and_only_that_is_rolled_again():
    tie = "W holds 64 21; B holds 55 21"
    assert codes(f"{tie}; W to play", **DOUBLE) == ["wrong-starter"]
    assert codes(f"{tie}; {DEALT}; W to play", **DOUBLE) == []
    assert codes(f"{DEALT}; {tie}", **DOUBLE) == ["bad-holding"]


def test_c3_the_starter_may_use_any_pair_even_a_double():
    assert codes("W holds 65 11; B holds 33 21; W 11: 8/7(2) 6/5(2) -> 42", **DOUBLE) == []


def test_c4_a_held_pair_is_played_and_only_it_is_rolled_again():
    assert situation(f"{DEALT}; W 14: 13/8 -> 22", **DOUBLE).holdings.hands == (
        ((6, 5), (2, 2)),
        ((3, 3), (2, 1)),
    )
    assert codes(f"{DEALT}; W 32: 13/8 -> 22", **DOUBLE) == ["roll-not-held"]
    assert codes(f"{DEALT}; W 41: 13/9 -> 22", **DOUBLE) == ["unplayed-die"]


def test_c4_only_a_games_last_turn_may_lack_its_reroll():
    assert codes(f"{DEALT}; W 41: 13/8; B doubles; W drops", **DOUBLE) == []
    assert codes(f"{DEALT}; W 41: 13/8; B 21: 13/10 -> 11", **DOUBLE) == ["missing-reroll"]


def test_c5_a_pair_that_cannot_be_played_may_be_picked():
    assert codes(f"{SHUT}; {DEALT}; W 65: pass -> 21", **DOUBLE) == []
    assert codes(f"{SHUT}; {DEALT}; W 41: pass -> 21", **DOUBLE) == ["unplayed-die"]


def test_c6_a_player_who_cannot_move_still_picks_and_rerolls():
    stuck = f"{SHUT}; W holds 65 44; B holds 33 21"
    assert codes(f"{stuck}; W 44: -> 21; B 21: 6/3 -> 11", **DOUBLE) == []
    assert codes(f"{stuck}; W 44: pass; B 21: 6/3 -> 11", **DOUBLE) == ["missing-reroll"]


def test_c7_the_cube_and_other_setups_may_be_used():
    assert (
        codes(f"{DEALT}; W 41: 23/18 -> 21; B doubles; W takes", **DOUBLE, Setup="nackgammon") == []
    )
    assert codes(f"{DEALT}; W 41: 23/18 -> 21", **DOUBLE) == ["no-piece"]


def test_c8_a_double_comes_before_the_pick():
    assert codes(f"{SHUT}; {DEALT}; W doubles; B takes; W 65: -> 21", **DOUBLE) == []
    assert codes(f"{SHUT}; {DEALT}; W 65: -> 21; W doubles", **DOUBLE) == ["wrong-turn"]


def test_c9_dominoes_keep_their_blanks_and_the_double_blank_moves_nothing():
    deal = "W holds 65 00; B holds 33 21"
    assert codes(f"{deal}; W 00: pass -> 42", **TILES) == []
    assert codes(f"{deal}; W 00: 6/5 -> 42", **TILES) == ["wrong-distance"]
    assert codes(deal, **DOUBLE) == ["bad-holding"]


def test_c10_a_blank_half_moves_nothing_and_a_double_tile_plays_four_times():
    assert codes("W holds 65 50; B holds 33 21; W 50: 13/8 -> 42", **TILES) == []
    assert codes("W holds 65 50; B holds 33 21; W 50: 13/3 -> 42", **TILES) == ["wrong-distance"]
    assert codes("W holds 55 50; B holds 33 21; W 55: 13/3 -> 42", **TILES) == ["unplayed-die"]


def test_c11_no_tile_is_in_two_places():
    assert codes("W holds 65 41; B holds 56 21", **TILES) == ["tile-unavailable"]
    assert (
        codes("W holds 65 65", **TILES)
        == codes(f"{DEALT}; W 65: 24/13 -> 41", **TILES)
        == ["tile-unavailable"]
    )
    assert codes("W holds 65 65; B holds 65 21", **DOUBLE) == []


def test_c11_each_redeal_has_a_fresh_set_and_one_without_blanks_has_none():
    assert codes("W holds 64 30; B holds 55 21; W holds 55 21; B holds 64 31", **TILES) == []
    assert codes("W holds 65 10", **DOUBLE, Dice="dominoes-no-blanks") == ["tile-unavailable"]


def test_c12_a_played_tile_returns_to_the_stock_unless_it_is_discarded():
    again = f"{DEALT}; W 65: 24/13 -> 65"
    assert codes(again, **TILES) == []
    assert codes(again, **TILES, Stock="discard") == ["tile-unavailable"]


def test_c12_an_empty_stock_is_refilled_with_the_tile_just_played_too():
    # Both are shut out, so every turn passes and draws the next tile.
    closed = "bar 6(2) 5(2) 4(2) 3(2) 2(2) 1(2)"
    tiles = [f"{high}{low}" for high, low in DICE["dominoes-no-blanks"]]
    turns = [f"{'WB'[i % 2]} {tiles[i]}: -> {tiles[i + 2]}" for i in range(19)]
    start = f"W has {closed}; B has {closed}; W holds {tiles[0]}; B holds {tiles[1]}"
    tags = {**SINGLE, "Dice": "dominoes-no-blanks", "Stock": "discard"}
    assert codes("; ".join([start, *turns, f"B {tiles[19]}: -> {tiles[19]}"]), **tags) == []
    assert codes("; ".join([start, *turns[:18], f"W {tiles[18]}: -> {tiles[0]}"]), **tags) == [
        "tile-unavailable"
    ]
