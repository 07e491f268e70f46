"""How the engine plays power-transfer, and how it writes a turn."""

import pytest

from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.engine.power.arrays import code_of, play_of
from blotbook.analysis.engine.power.steps import take
from blotbook.analysis.engine.power.tidying import tidiest
from blotbook.analysis.rules.position import Hop
from blotbook.notation.actions import Roll
from tests.support import POWER, situation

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
    reply = table.with_position(play.after).seen_by(table.player.opponent)
    quick = Engine("power-transfer", "fast")
    rolls = [Roll((a, b)) for a in range(1, 7) for b in range(1, 7)]
    wins = [quick.best(reply, roll).candidates[0].chances.win for roll in rolls]
    played = engine.rank(table, play.roll, played=play).played
    assert played.chances.win == pytest.approx(1 - sum(wins) / 36, abs=0.01)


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


def test_a_hit_that_takes_nearly_every_die_is_found():
    table = situation(
        "W has 5@19 6@15(2) 6@14(2) 6@13(2) 6@12(5) 5@12 in(2); "
        "B has 6@24 5@24 6@23(2) 6@21(2) 6@20(2) 6@19(6) 6@14; W to play",
        Variant="power-transfer",
        Cube="off",
    )
    best = Engine("power-transfer").best(table, Roll((2, 6))).candidates[0].play
    assert best.after.them.counts[25] == 7
