from functools import cache
from random import Random

import pytest

from blotbook.analysis.engine.checkers.endings import bearoffs
from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.engine.match_equity import cube_model, match_chance
from blotbook.analysis.rules.variants import BACKGAMMON, DICE, Rules
from blotbook.notation.actions import Roll
from tests.support import situation

LEVELS = ("fast", "normal", "deep")


def advice(white, black, level, more="", **tags):
    table = situation(f"W has {white}; B has {black}; {more}W to play", Beavers="off", **tags)
    return engine_for(BACKGAMMON, level).cube(table)


@cache
def undoubled(position, owner):
    """The owner is 1 if on turn, -1 if not, 0 for nobody, None for no cube."""
    return (
        sum(
            (2 - (a == b))
            * max(
                1 if play.after.us.all_off else -on_roll(play.after.flipped(), owner and -owner)
                for play in Rules().legal_plays(position, Roll((a, b)))
            )
            for a, b in DICE["dice"]
        )
        / 36
    )


def on_roll(position, owner):
    held = undoubled(position, owner)
    return held if owner in (-1, None) else max(held, min(2 * undoubled(position, -1), 1))


@pytest.mark.parametrize("level", LEVELS)
def test_small_bearoffs_equal_a_brute_force_search_with_the_cube(level):
    rng = Random(1)
    for owner in (0, 1) * 4:
        white, black = (" ".join(str(rng.randint(1, 4)) for _ in range(3)) for _ in "WB")
        found = advice(white, black, level, "cube 2 W; " if owner else "")
        position = situation(f"W has {white}; B has {black}; W to play").position
        exact = undoubled(position, owner), 2 * undoubled(position, -1), undoubled(position, None)
        assert (found.no_double, found.take, found.cubeless) == pytest.approx(exact, abs=1e-5)


@pytest.mark.parametrize("level", LEVELS)
def test_a_three_roll_take_has_gnu_backgammons_exact_figures(level):
    found = advice("5(2) 1", "6 4 1", level)
    assert (found.no_double, found.take, found.chances.win) == pytest.approx(
        (0.487, 0.824, 0.736), abs=6e-4
    )


@cache
def match_won(position, needs, cube, owner, *, may_double=True):
    """The chance that the player on turn wins the match. The owner is as in `undoubled`."""
    chance = match_chance(cube_model("backgammon"), 25, cube=True, crawford_ahead=True)
    won = chance(needs[0] - cube, needs[1])

    def after(play):
        return 1 - match_won(play.after.flipped(), needs[::-1], cube, -owner)

    held = sum(
        (2 - (a == b)) * max(won if play.after.us.all_off else after(play) for play in plays) / 36
        for (a, b), plays in plays_of(position)
    )
    if owner == -1 or cube >= needs[0] or not may_double:
        return held
    return max(held, min(won, match_won(position, needs, 2 * cube, -1)))


@cache
def plays_of(position):
    return [(pair, [*Rules().legal_plays(position, Roll(pair))]) for pair in DICE["dice"]]


@pytest.mark.parametrize("seed", range(8))
def test_bearoffs_at_a_match_score_equal_a_brute_force_search(seed):
    rng, engine = Random(seed), engine_for(BACKGAMMON, "normal")
    count, rear = rng.choice([(3, 5), (4, 3), (7, 1)])
    white, black = (" ".join(str(rng.randint(1, rear)) for _ in range(count)) for _ in "WB")
    owner, needs = seed % 2, (rng.randint(3, 25), rng.randint(2, 9))
    body = f"W has {white}; B has {black}; {'cube 2 W; ' * owner}W to play"
    table, cube = situation(body).at_score(*needs), 1 + owner
    chance = match_chance(cube_model("backgammon"), 25, cube=True, crawford_ahead=True)
    won, lost = chance(needs[0] - cube, needs[1]), chance(needs[0], needs[1] - cube)

    def equity(match):
        return pytest.approx((2 * match - won - lost) / (won - lost), abs=1e-4)

    found, position = engine.cube(table), table.position
    assert found.no_double == equity(match_won(position, needs, cube, owner, may_double=False))
    assert found.take == equity(match_won(position, needs, 2 * cube, -1))
    for play in engine.rank(table, Roll((2, 1)), count=3).candidates:
        assert play.exact
        assert play.equity == equity(
            1 - match_won(play.play.after.flipped(), needs[::-1], cube, -owner)
        )


def test_a_five_roll_position_at_a_score_has_gnu_backgammons_exact_figures():
    table = situation("W has 1(10); B has 1(10); W to play").at_score(3, 4)
    found = engine_for(BACKGAMMON, "normal").cube(table)
    assert (found.no_double, found.take) == pytest.approx((0.762, 1.165), abs=6e-4)


@pytest.mark.slow
def test_a_longer_bearoff_is_searched_into_the_exact_table():
    found = advice("3 2(3) 1(4)", "3(3) 2(2) 1(3)", "normal")
    assert (found.action, found.take) == ("double, pass", pytest.approx(1.143, abs=0.002))


def test_the_one_sided_table_has_the_known_mean_for_its_longest_position():
    tables = bearoffs.bearoffs()
    assert tables.all_off.sum(1) == pytest.approx(1, abs=1e-4)
    assert tables.first_off.sum(1) == pytest.approx(1, abs=1e-4)
    # Fifteen on the six point, the last position of all, take 12.266 rolls.
    assert tables.all_off[-1] @ range(32) == pytest.approx(12.266, abs=0.001)


def test_the_gammon_in_a_bearoff_is_counted():
    # White is off in one roll with a double, and Black bears a checker off with any roll.
    found = advice("1(3)", "1(15)", "fast")
    assert (found.chances.win, found.chances.win_gammon) == pytest.approx((1, 1 / 6), abs=1e-5)


def test_damaged_tables_are_computed_again(tmp_path, monkeypatch):
    good = bearoffs.bearoffs()
    monkeypatch.setattr(bearoffs, "cache_folder", lambda: tmp_path)
    (tmp_path / "bearoffs.npz").write_bytes(b"PK\3\4 cut short")
    assert (bearoffs.bearoffs.__wrapped__().equities == good.equities).all()
    assert (tmp_path / "bearoffs.npz").stat().st_size > 10_000_000
