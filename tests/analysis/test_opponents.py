"""The opponents err as people do, and never see dice to come."""

from collections import Counter
from random import Random

import pytest

from blotbook.analysis.play import WEAKER
from blotbook.analysis.play.opponents import SKILLS, engine_line
from blotbook.analysis.play.selfplay import next_action, play_game
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.review.grading import start_engine
from blotbook.analysis.rules.dealing import deal_opening
from blotbook.analysis.rules.position import Hop, Shift
from blotbook.analysis.rules.variants import VARIANTS, Rules
from blotbook.notation import parse
from blotbook.notation.actions import Charge
from blotbook.notation.blot.lines import parse_roll
from blotbook.notation.records import Call, CubeAction, Turn
from tests.support import EVERY_KIND, POWER, record, situation

TRIPLE = {"Variant": "triple-choice"}


def game(level, turns, **tags):
    """The referee of an opponent's game against itself. An illegal line raises."""
    [match] = parse(record("", **tags))
    referee, whims = MatchReferee(match).begin(match.games[0].heading), Random(1)
    list(play_game(lambda *table: engine_line(level, *table, whims), referee, Random(2), turns))
    return referee


def calls(level, table):
    """How often each call is made in 200 tries. A play counts as None."""
    lines = (engine_line(level, table, Random(0), Random(seed)) for seed in range(200))
    return Counter(line.call if isinstance(line, CubeAction) else None for line in lines)


def choices(skill, table, roll=None):
    ranking = skill.rank(table, roll)
    return ranking, [skill.choose(table, ranking, Random(seed)) for seed in range(100)]


def race(black, then="W to play", **tags):
    return situation(f"W has 10(5) 6(5) 5(5); B has {black}; {then}", **tags)


@pytest.mark.parametrize("level", WEAKER)
@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_every_line_is_legal_in_every_kind_of_game(tags, level):
    referee = game(level, 12, **tags)
    assert not referee.log.errors
    assert referee.result or referee.turns == 12


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_beginners_game_comes_to_an_end(variant):
    assert game("beginner", 1500, Variant=variant, Cube="off").result


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_level_of_the_engine_plays_as_it_does_in_self_play(variant):
    table, dice, same = deal_opening(Rules.of(variant), Random(1)), Random(2), Random(2)
    expected = next_action(start_engine(VARIANTS[variant], "normal"), table, same)
    assert engine_line("normal", table, dice, Random(3)) == expected
    assert dice.random() == same.random()


@pytest.mark.parametrize("level", WEAKER)
def test_the_play_does_not_depend_on_the_reroll_to_come(level):
    table = deal_opening(Rules.of("triple-choice"), Random(1))
    turns = [engine_line(level, table, Random(seed), Random(0)) for seed in range(8)]
    assert len({turn.reroll for turn in turns}) > 1
    assert len({(turn.roll, turn.actions) for turn in turns}) == 1


def test_a_close_double_depends_on_whims_and_not_on_the_roll_to_come():
    table = race("12(5) 6(5) 5(5)")
    kinds = [
        {type(engine_line("beginner", table, Random(dice), Random(whims))) for dice in range(8)}
        for whims in range(20)
    ]
    assert {frozenset(each) for each in kinds} == {frozenset({Turn}), frozenset({CubeAction})}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_opponent_takes_the_same_dice_from_a_seed(variant):
    table, left = deal_opening(Rules.of(variant)._replace(cube=False), Random(1)), set()
    for level in (*WEAKER, "fast"):
        engine_line(level, table, dice := Random(2), Random(3))
        left.add(dice.random())
    assert len(left) == 1


def test_a_weaker_opponent_loses_more_by_its_plays():
    table, losses = situation("W 31: 8/5 6/5; B 42: 8/4 6/4"), []
    for skill in SKILLS["backgammon"]:
        ranking, plays = choices(skill, table, parse_roll("53"))
        equities = {each.play: each.equity for each in ranking.candidates}
        losses.append(sum(ranking.candidates[0].equity - equities[play] for play in plays))
    assert losses[0] > losses[1] > losses[2] > 0


def test_a_beginner_errs_in_the_pair():
    table = situation("W holds 65 42 31; B holds 21 41 52", **TRIPLE)
    _, plays = choices(SKILLS["triple-choice"][0], table)
    assert len({play.roll for play in plays}) > 1


def test_a_close_double_is_taken_or_passed_and_never_beavered():
    assert calls("beginner", race("12(5) 6(5) 5(5)", "W doubles")).keys() == {
        Call.TAKES,
        Call.DROPS,
    }


def test_a_double_by_the_underdog_is_beavered_if_the_rules_allow():
    assert calls("beginner", race("7(5) 6(5) 5(5)", "W doubles"))[Call.BEAVERS] > 100
    assert calls("beginner", race("7(5) 6(5) 5(5)", "W doubles", Beavers="off")) == {
        Call.TAKES: 200
    }


def test_nobody_doubles_in_an_even_game():
    assert calls("beginner", situation("W 31: 8/5 6/5; B 31: 8/5 6/5")) == {None: 200}


def test_a_hopeless_double_is_always_passed():
    table = situation("W has 1(3); B has 6(9); W doubles")
    assert calls("beginner", table) == {Call.DROPS: 200}


@pytest.mark.parametrize(
    "position",
    [
        pytest.param("W has 6(2) 5(3) 3(2) 2(2); B has 6(3) 4(3) 2(3)", id="bear-off"),
        pytest.param("W has 24 13(5) 8(4) 6(5); B has 2(2)", id="lost"),
    ],
)
def test_a_bear_off_or_a_decided_game_gets_the_best_play(position):
    table = situation(f"{position}; W to play")
    ranking, plays = choices(SKILLS["backgammon"][0], table, parse_roll("21"))
    assert len(ranking.candidates) > 1
    assert set(plays) == {ranking.candidates[0].play}


@pytest.mark.parametrize(
    ("body", "roll", "tags"),
    [
        ("W has 4 2; B has 24 6(5)", "42", {}),
        ("W has 4 2; B has 24 6(5); W holds 21 42 31; B holds 65 43 11", None, TRIPLE),
        ("W has 3@4 3@2; B has 1@24 2@6(5)", "42", POWER),
    ],
)
def test_an_immediate_win_is_never_missed(body, roll, tags):
    table = situation(f"{body}; W to play", **tags)
    for skill in SKILLS[table.rules.variant.name]:
        _, plays = choices(skill, table, roll and parse_roll(roll))
        assert {play.after.us.all_off for play in plays} == {True}


def test_a_mistake_adds_no_transfer_no_charge_and_no_pass():
    mistakes = 0
    for event in game("beginner", 60, Cube="off", **POWER).log.events:
        ranking, plays = choices(SKILLS["power-transfer"][0], event.before, event.play.roll)
        best = ranking.candidates[0].play
        for play in set(plays) - {best}:
            extra = Counter(map(type, play.steps)) - Counter(map(type, best.steps))
            assert not extra.keys() & {Shift, Charge}
            assert Hop in map(type, play.steps)
            mistakes += 1
    assert mistakes > 20
