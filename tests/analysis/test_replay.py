import pytest

from tests.support import EVERY_KIND, POWER, codes, random_match, record, replayed

DOUBLE = {"Variant": "double-choice"}
DEALT = "W holds 65 41; B holds 33 21"
OPENED = "W 31: 8/5 6/5"
AFTER_OPENING = "W has 24(2) 13(5) 8(2) 6(4) 5(2); B has 24(2) 13(5) 8(3) 6(5)"


@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_whatever_the_rules_generate_is_judged_legal(tags):
    replay = replayed(random_match(1, **tags))
    assert {d.code for d in replay.diagnostics} <= {"wasted-charge", "unfinished"}
    assert all(game.result for game in replay.games)


def test_a_turn_that_uses_all_its_dice_needs_no_move_generation(monkeypatch):
    monkeypatch.setattr("blotbook.analysis.rules.checkers.judge.playable", None)
    assert codes("W 65: 24/13; B 44: 24/20(2) 13/9(2); W 21: 13/10") == []


def test_a_play_that_a_board_can_show_stands():
    assert codes("W 31: 8/4 6/5; B 21: 13/10; W 21: 4/2 5/4") == ["wrong-distance"]


def test_stands_makes_the_error_a_warning_unless_the_play_is_impossible():
    assert not replayed(record("W 31: 8/4 6/5 stands")).errors
    assert replayed(record("W 31: 9/6 6/5 stands")).errors


def test_stands_does_not_excuse_a_missing_reroll():
    replay = replayed(record(f"{DEALT}; W 41: 13/9 stands; B 21: 13/10 -> 11", **DOUBLE))
    assert [error.code for error in replay.errors] == ["missing-reroll"]


def test_after_a_lost_position_it_says_what_went_unchecked_and_resumes_at_the_next_game():
    replay = replayed(
        record("W 31: 9/6 6/5; B 11: 1/off; W 11: 2/off; W wins 4; Game 2 (4-0); W 31: 8/4")
    )
    assert [d.code for d in replay.errors] == ["no-piece"]
    assert "2 later turns" in replay.errors[0].notes[0]
    assert codes("W 31: 9/6 6/5; Game 2; W 31: 8/3") == ["no-piece", "wrong-distance"]


def test_it_resumes_at_has_lines():
    assert codes(f"W 31: 9/6 6/5; {AFTER_OPENING}; B 21: 13/9") == ["no-piece", "wrong-distance"]


def test_a_checkpoint_is_compared_then_taken_as_true():
    assert codes(f"{OPENED}; {AFTER_OPENING}; B 21: 13/10") == []
    assert codes(f"W 31: 13/9; {AFTER_OPENING}; B 21: 13/10; W 21: 5/2") == ["checkpoint"]
    assert codes(
        f"{DEALT}; W 41: 13/8 -> 22; W holds 65 33; B 21: 13/10 -> 11; W 33: 13/10(4) -> 11",
        **DOUBLE,
    ) == ["checkpoint"]


def test_a_missed_reroll_becomes_the_first_unheld_pair_picked():
    start = f"{DEALT}; W 41: 13/8 -> xx; B 21: 13/10 -> 11; W 52: 13/6 -> 31; B 11: 6/5(4) -> 11"
    assert codes(start, **DOUBLE) == []
    assert codes(f"{start}; W 52: 13/6 -> 31", **DOUBLE) == ["roll-not-held"]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (f"{OPENED}; B doubles; B 42: 8/4 6/4; W resigns; B wins 2", "cube-response"),
        (f"{OPENED}; W takes; B 42: 8/4 6/4; W resigns; B wins 2", "cube-response"),
        (f"{OPENED}; B resigns; W wins 2; Game 2 (2-0); B resigns; Game 3 (3-0)", "wrong-result"),
        (f"{OPENED}; B resigns; W wins 2; Game 2 (1-0); B resigns; Game 3 (2-0)", "wrong-result"),
        ("B resigns; Game 2 (4-0); B resigns; Game 3 (5-0)", "wrong-score"),
        ("B resigns; Game 2 (4-0); B resigns; Game 3 (2-0)", "wrong-score"),
        (f"B resigns; {OPENED}; B 42: 8/4 6/4; B resigns; Game 3 (2-0)", "game-over"),
        (f"{OPENED}; W 21: 10/7; B 21: 4/1", "wrong-turn"),
        (f"{OPENED}; B 42: 8/4 6//4; W 21: 10/7; B wins 8; Game 2 (0-8)", "syntax"),
    ],
)
def test_one_fault_leaves_no_trail(body, code):
    assert codes(body) == [code]


def test_a_missing_variant_tag_is_one_error():
    assert codes(f"{DEALT}; W 41: 13/8 -> 22; B 21: 13/10 -> 11") == ["bad-holding"]


@pytest.mark.parametrize(
    "tags",
    [
        {"Variant": "chess"},
        {**POWER, "Setup": "race"},
        {"Dice": "dominoes"},
        {"House": "last-pip"},
        {"Length": "1000"},
        {"Cube": "maybe"},
    ],
)
def test_games_are_not_replayed_under_a_bad_tag(tags):
    assert codes("W 31: 9/6", **tags) == ["bad-tag"]


@pytest.mark.parametrize(
    "body",
    [
        "W has 6(16); B has 6",
        "W has 6; W to play",
        "W has 3@6; B has 6",
        "W has in; B has 6",
        "W has 6; B has 6; cube 3",
    ],
)
def test_impossible_positions(body):
    assert codes(body) == ["bad-position"]


def test_the_result_tag_is_checked_against_the_games():
    game = "B resigns backgammon"
    assert [codes(game, Length=2, Result=r) for r in ("3-0", "2-0", "2-1", "B")] == [
        [],
        [],
        ["wrong-result"],
        ["wrong-result"],
    ]


@pytest.mark.parametrize(("tag", "score", "winner"), [("5-3", (5, 3), 0), ("B", (0, 0), 1)])
def test_a_match_may_have_a_result_and_no_games(tag, score, winner):
    replay = replayed(f'[Length "5"]\n[Result "{tag}"]')
    assert (replay.score, replay.winner, replay.diagnostics) == (score, winner, [])


def test_a_question_is_not_unfinished():
    assert replayed(record(f"{OPENED}; B to play 42", Length=5)).diagnostics == []


def test_a_record_that_needs_a_house_rule_gets_one_error_that_names_it():
    text = random_match(3, games=1, turns=30, **POWER, House="enter-24").replace(
        '[House "enter-24"]\n', ""
    )
    [error] = replayed(text).errors
    assert "house rule enter-24" in error.message
    assert error.fixes[0].text.startswith('[House "enter-24"]')


def test_a_hundred_actions_do_not_blow_up_the_search():
    assert codes("W has 24(2); B has 6; W 11: " + "24/20/16/12 " * 33) == ["no-piece"]
    assert codes("W has 1@24(15); B has in(15); W 11: " + "24/22 " * 100, **POWER) == [
        "wrong-distance"
    ]
