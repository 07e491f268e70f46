from functools import cache
from itertools import takewhile
from random import Random

import numpy as np
import pytest

from blotbook.analysis.engine.cube import CENTRED, THEM, US, cubeful_equity
from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.engine.match_equity import cube_model, match_chance, money_cube_info
from blotbook.analysis.engine.nets.file import WEIGHTS
from blotbook.analysis.rules.position import Shift
from blotbook.analysis.rules.variants import DICE, VARIANTS
from blotbook.notation.actions import Roll
from blotbook.notation.blot.lines import parse_roll
from tests.analysis.engine.test_kernels import HOUSES, turns, unordered
from tests.support import POWER, situation

TRIPLE, DOUBLE = {"Variant": "triple-choice"}, {"Variant": "double-choice"}


def ranked(body, roll=None, level="normal", **tags):
    table = situation(body, **tags)
    ranking = engine_for(table.rules.variant, level).rank(table, roll and parse_roll(roll), count=3)
    return [(table.rules.play_text(table.position, c.play), c) for c in ranking.candidates]


def cube(body, **tags):
    table = situation(body, **tags)
    return engine_for(table.rules.variant, "normal").cube(table)


@pytest.mark.parametrize(
    ("roll", "play"), [("31", "8/5 6/5"), ("61", "13/7 8/7"), ("42", "8/4 6/4")]
)
def test_it_knows_the_textbook_openings(roll, play):
    assert ranked("W to play", roll)[0][0] == play


def test_every_held_pair_has_a_candidate():
    found = ranked("W holds 66 21 43; B holds 52 41 33; W to play", **TRIPLE)
    assert {candidate.play.roll.pair for _, candidate in found} == {(6, 6), (2, 1), (4, 3)}


def test_an_ending_that_the_pairs_decide_is_exact():
    # 65 now and 43 next bear off in time whatever is re-rolled, unless Black finishes at once.
    found = ranked("W has 6 5 4 3; B has 6 6 6; W holds 65 43; B holds 21 31; W to play", **DOUBLE)
    assert (found[0][1].chances.win, found[0][1].exact) == (1.0, True)


def test_a_plain_ending_is_solved_to_the_fraction():
    # Black bears off two checkers from the 6-point in one roll with 33, 44, 55 or 66.
    [(_, best), *_] = ranked("W has 1(3); B has 6(2); W to play", "21", Cube="off")
    assert (best.chances.win, best.exact) == (pytest.approx(32 / 36), True)


def test_solved_endings_equal_a_brute_force_search():
    @cache
    def wins(position, ours, theirs):
        """For the player on turn, in Single-Choice."""
        plays = rules.legal_plays(position, Roll(ours))
        return max(
            1.0
            if play.after.us.all_off
            else sum(
                (2 - (a == b)) * (1 - wins(play.after.flipped(), theirs, (a, b)))
                for a, b in DICE["dice"]
            )
            / 36
            for play in plays
        )

    rng, solved = Random(0), 0
    for _ in range(25):
        white, black = (" ".join(str(rng.randint(1, 4)) for _ in range(3)) for _ in "WB")
        ours, theirs = rng.choices(DICE["dice"], k=2)
        table = situation(
            f"W has {white}; B has {black}; W holds {Roll(ours)}; "
            f"B holds {Roll(theirs)}; W to play",
            Variant="single-choice",
            Cube="off",
        )
        rules, best = (
            table.rules,
            engine_for(table.rules.variant, "normal").rank(table, count=2).candidates[0],
        )
        solved += best.exact
        assert not best.exact or best.chances.win == pytest.approx(
            wins(table.position, ours, theirs)
        )
    assert solved > 20


@pytest.mark.parametrize(
    ("white", "action", "take"),
    [
        ("5 2", "double, take", 4 / 36),
        ("2 2", "double, take", 32 / 36),
        ("2 1", "double, pass", 2),
        ("6 2", "no double", -20 / 36),
    ],
)
def test_last_roll_cube_decisions_are_exact(white, action, take):
    advice = cube(f"W has {white}; B has 1; W to play", Beavers="off")
    assert (advice.action, advice.take) == (action, pytest.approx(take))


def test_the_cube_looks_at_the_held_pairs():
    race = "W has 6 5; B has 1; B holds 21; W holds"
    assert cube(f"{race} 65; W to play", Variant="single-choice").action == "double, pass"
    assert cube(f"{race} 21; W to play", Variant="single-choice").answer == "beaver"


def test_the_trailer_doubles_at_once_after_crawford_and_the_leader_never():
    assert cube("Game 5 (4-1); W 21: 13/10", Length=5).should_double
    assert not cube("Game 5 (4-1); W has 6; B has 6(9); W to play", Length=5).should_double


def test_a_gammon_is_worth_nothing_at_double_match_point():
    body = "W has 6(3) 5(3) 4(3) 3(2) 2(2) 1(2); B has bar(2) 13(13); W to play"
    [(_, best), *_] = ranked(body, "65", Length=1)
    assert best.chances.win_gammon > 0.3
    assert best.equity == pytest.approx(2 * best.chances.win - 1)


@pytest.mark.parametrize(("efficiency", "take_point"), [(0.0, 0.25), (1.0, 0.2)])
def test_the_cube_model_has_the_known_take_points(efficiency, take_point):
    cube_info = money_cube_info([efficiency], cube=True)
    taken = cubeful_equity(np.array([take_point, 0, 0, 0, 0]), 0.0, cube_info, 1, US)
    assert taken == pytest.approx(-1, abs=0.01)
    level = np.array([0.5, 0, 0, 0, 0])
    even = [cubeful_equity(level, 0.0, cube_info, 0, owner) for owner in (US, CENTRED, THEM)]
    assert even == pytest.approx([efficiency / 4, 0, -efficiency / 4], abs=0.01)


@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize("with_cube", [True, False])
def test_match_equity_tables_are_fair_and_rise_with_the_score(name, with_cube):
    chance = match_chance(cube_model(name), 40, cube=with_cube, crawford_ahead=True)
    for ours in range(1, 25):
        for theirs in range(1, 25):
            assert chance(ours, theirs) + chance(theirs, ours) == pytest.approx(1, abs=1e-5)
            assert chance(ours, theirs) >= chance(ours + 1, theirs)
    assert 0.5 < chance(35, 40) < 0.8


def test_a_rollout_is_seeded_and_agrees_with_an_exact_value():
    table = situation("W has 2(5); B has 7 2 1; W to play", Cube="off")
    exact = (
        engine_for(table.rules.variant, "deep").rank(table, parse_roll("65"), count=2).candidates[0]
    )
    fast = engine_for(table.rules.variant, "fast")
    rough = fast.rank(table, parse_roll("65")).candidates[0]
    rolled = fast.roll_out(table, rough, 300, seed=1)
    assert exact.exact
    assert rolled == fast.roll_out(table, rough, 300, seed=1)
    assert 0 < rolled.errors[0] < 0.02
    assert rolled.equity == pytest.approx(exact.equity, abs=4 * rolled.errors[0] + 0.002)


@pytest.mark.slow
@pytest.mark.parametrize("house", HOUSES)
def test_every_power_turn_it_proposes_passes_the_referee(house):
    engine = engine_for(VARIANTS["power-transfer"], "fast")
    for event in turns(7, games=1, turns=200, **POWER, House=house, Cube="off")[
        len(house) % 9 :: 9
    ]:
        table = event.before
        ranking = engine.rank(table, event.play.roll, played=event.play, count=4)
        assert ranking.candidates[0].equity >= ranking.played.equity - 1e-9
        plain = (Shift not in map(type, c.play.steps) for c in ranking.candidates)
        legal = table.legal_plays(event.play.roll)
        results = (p.after for p in takewhile(lambda p: Shift not in map(type, p.steps), legal))
        # After two idle turns a pass is left out, and the played turn stands for its equals.
        assert any(plain) or table.idle >= 2 or event.after.us.all_off or event.after in results
        for play in (candidate.play for candidate in ranking.candidates):
            ruling = table.rules.judge(
                table.position, play.roll, table.rules.notate(table.position, play)
            )
            assert ruling.foul is None
            assert unordered(ruling.after) == unordered(play.after)


@pytest.mark.parametrize("level", ["fast", "normal"])
@pytest.mark.parametrize(
    ("white", "black", "roll"),
    [
        ("6@6 5@6", "6@1 in(14)", "21"),
        ("6@6 6@6 6@5 6@6", "6@1 in(14)", "11"),
        ("6@12 6@6 6@5", "6@1 in(14)", "22"),
        ("6@3 3@2", "6@1 in(14) low@22 even@23", "31"),
    ],
)
def test_it_finds_a_win_that_needs_pips_from_the_board(white, black, roll, level):
    [(_, best), *_] = ranked(f"W has {white}; B has {black}; W to play", roll, level, **POWER)
    assert best.play.after.us.all_off


def test_it_wins_in_one_turn_exactly_when_the_referee_can():
    rng, engine, wins = Random(3), engine_for(VARIANTS["power-transfer"], "fast"), 0
    for _ in range(40):
        white = " ".join(f"{rng.randint(1, 3)}@{rng.randint(1, 6)}" for _ in range(2))
        table = situation(f"W has {white}; B has 6@1 in(14); W to play", **POWER)
        roll = Roll(tuple(rng.sample(range(1, 6), 2)))
        can = any(play.after.us.all_off for play in table.rules.legal_plays(table.position, roll))
        assert engine.best(table, roll).candidates[0].play.after.us.all_off == can
        wins += can
    assert 5 < wins < 35


def test_plain_matches_use_the_published_table():
    chance = match_chance(cube_model("backgammon"), 7, cube=True, crawford_ahead=True)
    assert (chance(1, 2), chance(1, 3)) == (0.67736, 0.75076)


@pytest.mark.parametrize("setup", ["standard", "nackgammon", "hypergammon", "longgammon", "race"])
def test_setups_that_the_teacher_does_not_know_have_their_own_net(setup):
    table, roll = situation("W to play", Setup=setup), Roll((6, 2))
    other = Engine("backgammon", "fast", weights=WEIGHTS / "backgammon-other.npz").rank(table, roll)
    shipped = engine_for(table.rules.variant, "fast").rank(table, roll)
    assert (shipped == other) == (setup not in ("standard", "nackgammon"))
