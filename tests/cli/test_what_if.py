"""`hint` on a position whose score, cube, roll or pairs have been changed."""

import sys

import pytest

from tests.support import record, rows, run

FAST = "--level=fast"
BOARD = "W has 20(2) 13(3) 8(3) 6(4) 5(3); B has 24 23 13(4) 8(3) 6(4) 4(2)"


def advice(text, *options):
    [row] = rows("hint", "-", FAST, *options, stdin=text)
    return row["cube"], row["candidates"]


@pytest.mark.parametrize(
    ("options", "body", "tags"),
    [
        ("--away 2-4", "Game 1 (0-2); {}", {"Length": 4}),
        ("--away 1-3 --crawford", "Game 1 (0-2) Crawford; {}", {"Length": 3}),
        ("--away money", "{}", {}),
        ("--cube 4 --cube-owner own", "cube 4 B; {}", {"Length": 7}),
        ("--cube-owner opponent", "cube 2 W; {}", {"Length": 7}),
    ],
)
def test_it_gives_what_the_changed_record_would(options, body, tags):
    position = f"{BOARD}; B to play 64"
    changed = advice(record(position, Length=7), *options.split())
    assert changed == advice(record(body.format(position), **tags))
    assert changed != advice(record(position, Length=7))


def test_the_roll_and_the_pairs_of_a_recorded_turn_can_be_changed(write):
    path = write("m.blot", record(f"{BOARD}; B 64: 24/14"))
    assert {
        each["roll"] for each in rows("hint", f"{path}:4", FAST, "--roll=31")[0]["candidates"]
    } == {"31"}
    text = record(
        f"{BOARD}; W holds 21 43; B holds 65 41; B 65: 24/13 -> 11", Variant="double-choice"
    )
    other = (
        text.replace("21 43", "66 43")
        .replace("65 41", "31 22")
        .replace("65: 24/13 -> 11", "to play")
    )
    assert advice(text, "--turn=1", "--holds", "31 22", "66 43") == advice(other)


def test_a_take_is_changed_from_the_takers_side():
    doubled = f"{BOARD}; W doubles"
    assert advice(record(doubled), "--away=2-5") == advice(
        record(f"Game 1 (0-3); {doubled}", Length=5)
    )


@pytest.mark.parametrize(
    "options",
    [
        "--away 2",
        "--away 0-3",
        "--away 2-5000",
        "--crawford",
        "--away 2-3 --crawford",
        "--cube 3 --cube-owner own",
        "--cube 4",
        "--cube 1 --cube-owner own",
        "--away 1-3 --crawford --cube-owner own",
        "--holds 21 43",
    ],
)
def test_what_cannot_be_is_refused(options):
    assert (
        run("hint", "-", FAST, *options.split(), stdin=record(f"{BOARD}; B to play 64")).exit_code
        == 2
    )


def test_scores_gives_the_best_play_at_each_score_even_without_a_cube():
    text = record("W to play 43")
    [row] = rows("hint", "-", "--scores", stdin=text)
    best = {(each["doubler_away"], each["taker_away"]): each["best"] for each in row["scores"]}
    assert len({each["play"] for each in best.values()}) > 1
    assert (
        best[2, 4]["play"]
        == rows("hint", "-", "--away=2-4", "--top=1", stdin=text)[0]["candidates"][0]["play"]
    )
    assert "a) 43: " in run("hint", "-", "--scores", stdin=text).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="a name cannot have a colon")
def test_a_file_whose_name_ends_in_a_number_is_not_taken_for_a_line(write):
    path = write("round:2", record("W 31: 8/5 6/5; B 42: 8/4 6/4"))
    assert "turn 3" in run("show", path).stdout
    assert "turn 2" in run("show", f"{path}:3").stdout
    assert run("show", f"{path}:3", "--turn=1").exit_code == 2
