"""`show`, `moves` and `hint`."""

from xml.etree import ElementTree

import pytest

from tests.support import POWER, record, rows, run

CHOICE = record(
    "W holds 65 41; B holds 33 21; W 65: 24/13 -> 66; B 21: 13/10 -> 55; W doubles; B drops",
    Variant="double-choice",
)
FACES = record("W has 6@24 5@22 in(13); B has 3@6 4@6 5@6 in(12) low@1; W to play 54", **POWER)
START = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"


def test_show_draws_the_moment_from_the_movers_side():
    shown = run("show", "-", "--turn", 2, stdin=CHOICE).stdout
    assert "turn 2: Black to play" in shown
    assert "holds 41 66" in shown
    assert "XGID=-b----E-C---eF---c-e----A-:0:0:-1:00:0:0:2:0:10" in shown
    assert shown == run("show", "-", "--line", 6, stdin=CHOICE).stdout


def test_show_draws_faces_charges_and_boneyards():
    shown = run("show", "-", stdin=FACES).stdout
    for part in ("B5", "W6", "lo ", "13 in the boneyard", "2 High/Low"):
        assert part in shown
    assert "XGID" not in shown


def test_show_writes_an_svg_in_which_names_stay_text():
    svg = run("show", "-", "--svg", stdin='[White "<b>&\x01"]\n' + FACES).stdout
    assert "<b>&\ufffd" in [element.text for element in ElementTree.fromstring(svg).iter()]


def test_moves_lists_every_held_pair():
    listed = rows("moves", "-", "--turn", 1, stdin=CHOICE)
    assert {row["roll"] for row in listed} == {"65", "41"}
    assert sum(row["roll"] == "65" for row in listed) == 7


def test_moves_at_the_end_of_a_finished_game_lists_its_last_turn():
    assert {row["roll"] for row in rows("moves", "-", stdin=CHOICE)} == {"33", "21"}


def test_moves_says_when_it_stops_at_the_limit():
    done = run("moves", "-", "--limit", 5, "--format", "jsonl", stdin=FACES)
    assert (len(done.stdout.splitlines()), "stopped at 5" in done.stderr) == (5, True)


@pytest.mark.parametrize(
    ("option", "message"),
    [("--turn=9", "has 2 turns"), ("--game=2", "has 1 game"), ("--roll=44", "not 44")],
)
def test_a_moment_that_is_not_there_is_a_clear_failure(option, message):
    done = run("moves", "-", option, stdin=CHOICE)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_hint_answers_each_question_in_a_file():
    text = record("W to play 31; Game 2; B to play 61") + CHOICE.split("W 65")[0] + "W to play\n"
    answers = rows("hint", "-", stdin=text)
    assert [(row["match"], row["game"]) for row in answers] == [(1, 1), (1, 2), (2, 1)]
    assert [row["candidates"][0]["play"] for row in answers[:2]] == ["8/5 6/5", "13/7 8/7"]
    equities = [candidate["equity"] for candidate in answers[2]["candidates"]]
    assert equities == sorted(equities, reverse=True)
    assert {candidate["roll"] for candidate in answers[2]["candidates"]} == {"65", "41"}


def test_hint_takes_either_kind_of_id_and_held_pairs():
    assert rows("hint", START)[0]["candidates"][0]["play"] == "8/5 6/5"
    [held] = rows("hint", "4HPwATDgc/ABMA:cAkAAAAAAAAA", "--holds", "65 41", "33 21")
    assert {candidate["roll"] for candidate in held["candidates"]} == {"65", "41"}


def test_hint_grades_the_users_play_or_says_why_it_cannot():
    [row] = rows("hint", START, "--play", "6/2")
    assert row["played"]["play"] == "6/2"
    assert row["loss"] == pytest.approx(
        row["candidates"][0]["equity"] - row["played"]["equity"], abs=2e-4
    )
    assert row["loss"] > 0.08
    assert "is 5 pips" in run("hint", START, "--play", "13/8").stderr


@pytest.mark.slow
def test_a_rollout_gives_standard_errors():
    [row] = rows("hint", START, "--rollout", 30, "--top", 2)
    assert [0 < candidate["equity_error"] < 0.3 for candidate in row["candidates"]] == [True, True]


def test_hint_says_what_its_power_search_did_not_cover():
    shown = run("hint", "-", "--level=fast", stdin=FACES).stdout
    assert "not exhaustive" in shown


@pytest.mark.parametrize(
    "words",
    [
        ("hint", "--roll=66", "--level=fast"),
        ("hint", "--play=66: 24/18(2) 13/7(2)", "--level=fast"),
        ("moves", "--roll=66"),
        ("show", "--svg", "--play=66: 24/18(2) 13/7(2)"),
    ],
    ids=str,
)
def test_the_heading_names_the_roll_that_was_asked_for(write, words):
    path = write("m.blot", record("W 31: 8/5 6/5; B 52: 13/8 13/11"))
    text = run(words[0], path, "--turn=2", *words[1:]).stdout
    assert "Black to play 66" in text
    assert "to play 52" not in text
