"""How the engine plays power-transfer, and how it writes a turn."""

from itertools import islice

import pytest

from blotbook.analysis.engine.cube import US
from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.power import replies
from blotbook.analysis.engine.power.arrays import code_of, play_of, position_of
from blotbook.analysis.engine.power.steps import take
from blotbook.analysis.engine.power.tidying import tidiest
from blotbook.analysis.review.grades import grade_play
from blotbook.analysis.rules.position import Hop
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.notation import read
from blotbook.notation.actions import BAR, Roll
from tests.benchmarks.duels import rules_of, turns
from tests.power_players import random_player
from tests.support import POWER, SAMPLES, record, replay, replayed, situation

# White is far ahead, but any move opens a point to the dice on the bar.
STALL = (
    "W has 4@7 4@6(8) 4@3(6) low@1 low@5 odd@4 odd@2;"
    "B has 5@bar(5) 6@24(3) 6@23(2) 6@21(2) 6@20 3@20(2)"
)


@pytest.mark.slow
@pytest.mark.parametrize("level", ["fast", "normal"])
def test_under_free_pass_the_leader_does_not_repeat_the_position(level):
    table = situation(f"{STALL}; W 64: a>b; B 53: pass; W to play", **POWER, House="free-pass")
    engine = Engine("power-transfer", level)
    for dice in ((6, 4), (5, 5), (6, 2), (4, 3)):
        best = engine.rank(table, Roll(dice), count=3).candidates[0]
        assert best.equity > 0
        assert Hop in map(type, best.play.steps)


def moves(table, dice):
    best = Engine("power-transfer", "fast").best(table, Roll(dice)).candidates[0]
    return Hop in map(type, best.play.steps)


@pytest.mark.parametrize(
    ("white", "black", "dice"),
    [
        ("3@2(6)", "high@23 6@24(3)", (6, 5)),
        ("3@2(6)", "high@23 6@24(3)", (5, 5)),
        ("5@14(2) 3@14(2)", "even@11 6@17(2) 6@16(2) 6@14(2) 6@13(2) 6@12(2)", (5, 3)),
        ("3@14(3) 4@14(3)", "high@11 odd@11 6@16(2) 6@14(2) 6@12(2)", (6, 1)),
    ],
)
def test_the_thrown_dice_share_an_answer_so_that_both_can_be_played(white, black, dice):
    table = situation(f"W has {white}; B has {black} 6@1(2); W to play", **POWER)
    listed = Engine("power-transfer", "fast").rank(table, Roll(dice), count=3).candidates
    assert any([*map(type, each.play.steps)].count(Hop) >= 2 for each in listed)


def test_the_only_move_is_found_once_the_game_stands_still():
    black = "odd@9 odd@11 low@11 4@17(2) 6@10(2) 6@16(2) 6@15(2) 6@13(2) 6@12(2) 6@14(2)"
    table = situation(f"W has 5@16(3) 6@16(2) 5@14; B has {black}; W to play", **POWER)
    assert moves(table._replace(idle=50), (5, 2))


def test_normal_values_a_turn_by_the_replies_to_it():
    table = situation("W has 6@24(9) 1@12(6); B has 6@19(5) 6@24(10); W to play", **POWER)
    engine, play = Engine("power-transfer"), table.parse_play("21: 24/21")
    engine.game.short_rollout = None
    reply = table.with_position(play.after).seen_by(table.player.opponent)
    quick = Engine("power-transfer", "fast")
    rolls = [Roll((a, b)) for a in range(1, 7) for b in range(1, 7)]
    wins = [quick.best(reply, roll).candidates[0].chances.win for roll in rolls]
    played = engine.rank(table, play.roll, played=play).played
    assert played.chances.win == pytest.approx(1 - sum(wins) / 36, abs=0.01)


def graded(body, text, level="normal", **tags):
    [event] = replayed(record(f"{body}; W {text}", **POWER, **tags)).games[0].events[-1:]
    return grade_play(engine_for(event.before.rules.variant, level), event)[0]


def test_a_loss_is_followed_through_an_exchange_of_hits():
    """Long rollouts find a loss of 1.31 ± 0.06."""
    body = (
        "W has 4@24 1@24 5@20(2) 4@19 2@19 4@15 6@14(2) 5@14 6@13(3) in(2);"
        "B has 5@24 4@24 2@24 6@19(5) 5@19 4@17 6@13(2) in(3)"
    )
    decision = graded(body, "25: 4@19/17 17+6@14+5@14+13+13/12*", "deep", Cube="off")
    assert decision.mark == "??"
    assert abs(decision.loss - 1.31) < decision.error < 0.6


def test_a_quiet_turn_is_blamed_for_missing_a_hit_that_prepares_another():
    """Long rollouts find a loss of 1.43 ± 0.07."""
    body = (
        "W has 6@19(3) 6@17 6@16 5@16 6@12(4) in(5);"
        "B has 1@23 3@22 4@20(2) 6@19(2) 4@16 5@15 5@3 in(6)"
    )
    decision = graded(body, "24: 17/15 19/15")
    assert decision.mark == "??"
    assert abs(decision.loss - 1.43) < decision.error
    # Without its charges, this turn is not among the best hundred.
    assert len(decision.best.play_in(decision.event.before).after.them.charges) >= 2


def test_an_obvious_blunder_is_rolled_out_only_at_deep():
    body, text = "W has 6@12(9) 6@8(6); B has 6@19(12) 1@20(3)", "32: 12/9 12/10"
    normal, deep = (graded(body, text, level, Cube="off") for level in ("normal", "deep"))
    assert (normal.mark, normal.best.plies, deep.mark, deep.best.plies) == ("??", 1, "??", 3)
    assert abs(normal.loss - deep.loss) < normal.error


@pytest.mark.parametrize("length", [0, 5])
def test_a_turns_luck_needs_no_search_after_the_turn_before_and_is_the_same(length, monkeypatch):
    rules = rules_of("power-transfer", cube=True)._replace(length=length)
    [(table, play, _), (reply, answer, _)] = islice(turns(rules, (random_player,) * 2, 3), 12, 14)
    table, reply = (each._replace(score=(length // 2, 0)) for each in (table, reply))
    alone, engine = Engine(rules.variant).roll_luck(reply, answer.roll), Engine(rules.variant)
    engine.rank(table, play.roll, played=play)
    monkeypatch.delattr(replies, "best_turn")
    assert engine.roll_luck(reply, answer.roll) == alone


def test_a_close_cube_is_rolled_out_and_a_clear_one_is_not():
    [*_, close] = replay(read(SAMPLES / "strategy.blot")[-1]).games
    engine = engine_for(VARIANTS["power-transfer"], "normal")
    advice = engine.cube(close.end)
    assert (advice.plies, advice.answer_error) == (2, 2 * advice.error)
    assert engine.cube(close.end.seen_by(close.end.player.opponent), unless_clear=True).plies == 1


def test_a_small_loss_that_is_not_sure_gets_no_mark():
    decision = graded("W 6: in/19; B 52: in/20/18", "31: in/22 in/24", "fast")
    marks = [decision._replace(parts={"move": loss}).mark for loss in (0.05, 0.1, 0.9)]
    assert marks == ["", "?!", "??"]


@pytest.mark.parametrize(
    ("fewer", "worth", "error"), [("hl(2)", 0.119, 0.012), ("eo(2)", 0.068, 0.011)]
)
def test_the_net_values_an_early_button_about_as_whole_games_do(fewer, worth, error):
    """The figures are those of `power-buttons`."""
    engine, body = (
        engine_for(VARIANTS["power-transfer"], "fast"),
        "W has 6@19 in(14) {}; B has 6@19 in(14)",
    )
    full, poorer = (
        engine.best(situation(f"{body.format(buttons)}; W to play", **POWER), Roll((6, 1)))
        .candidates[0]
        .chances.win
        for buttons in ("", fewer)
    )
    assert full - poorer == pytest.approx(worth, abs=1.5 * error)


def test_a_rollout_agrees_with_a_last_throw():
    """White's last die comes off with any throw, so Black needs a double to win first."""
    table = situation(
        "W has 1@1 hl(0) eo(0); B has 1@1(3) hl(0) eo(0); B to play", **POWER, Cube="on"
    )
    advice = Engine("power-transfer", "fast").roll_out_cube(table, 72, seed=0)
    assert advice.chances.win == pytest.approx(1 / 6)


@pytest.mark.parametrize(
    ("written", "tidy"),
    [
        ("64: a>24 b>13 a>24 20/16 b>13 8/6", "a>24(2) 20/16 b>13(2) 8/6"),
        ("64: a>24 b>13 a>13 20/16 8/5", "a>24 a>13 20/16 b>13 8/5"),
        ("42: a>24 24>b 20/17 8/5", "a>b 20/17 8/5"),
        ("22: 20/18 8/6 18/16 6/4", "20/18/16 8/6/4"),
    ],
)
def test_each_dies_transfers_are_joined_and_come_before_its_move(written, tidy):
    table = situation("W has 2@24 6@20 2@13 6@8 in(11); B has in(15); W to play", **POWER)
    play, game = table.parse_play(written), Engine("power-transfer").game
    root = game.on_turn(table, play.roll)
    turn = root.copy()
    assert all(take(turn, *code_of(turn, step)) for step in play.steps)
    assert table.play_text(play_of(root, tidiest(root, turn))) in _either_order(tidy)


def _either_order(text):
    words = text.split()
    cuts = (at + 1 for at, word in enumerate(words) if "/" in word)
    return [" ".join(words[cut:] + words[:cut]) for cut in cuts]


@pytest.mark.parametrize(
    ("white", "black", "dice", "hit"),
    [
        # The first hit leaves one die on 12, which picks the rest up again.
        (
            "6@24 5@20 6@16(2) 6@14(2) 6@13(3) 6@12(5) 5@12",
            "6@22 6@20(2) 6@19(2) 5@19(4) 3@19(2) 6@16 3@7 in(2)",
            (1, 5),
            9,
        ),
        (
            "6@24 5@24 6@19(2) 6@15 6@14(2) 6@13(2) 6@12(4) in(2)",
            "6@24 1@24 6@22(2) 6@20(2) 6@19(7) 3@16 in(1)",
            (4, 3),
            8,
        ),
    ],
)
def test_even_the_narrowest_search_finds_a_hit_that_prepares_another(white, black, dice, hit):
    table = situation(f"W has {white}; B has {black}; W to play", **POWER)
    game = engine_for(table.rules.variant, "fast").game
    turns = game.move_list(game.on_turn(table, Roll(dice)), money_cube_info(), US)
    assert position_of(turns.best_state).them.counts[BAR] == hit


def test_a_hit_that_takes_nearly_every_die_is_found():
    table = situation(
        "W has 5@19 6@15(2) 6@14(2) 6@13(2) 6@12(5) 5@12 in(2); "
        "B has 6@24 5@24 6@23(2) 6@21(2) 6@20(2) 6@19(6) 6@14; W to play",
        Variant="power-transfer",
        Cube="off",
    )
    best = Engine("power-transfer").best(table, Roll((2, 6))).candidates[0].play
    assert best.after.them.counts[25] == 7
