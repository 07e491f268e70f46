"""`blotbook drill`, with piped answers."""

import csv
import errno
import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from xml.etree.ElementTree import fromstring

import pytest

from blotbook.analysis.batch.drill import gather
from blotbook.analysis.drills.log import Log, Review
from blotbook.analysis.drills.marking import Result
from tests.support import POWER, ROOT, SAMPLES, random_match, record, rows, run
from tests.terminal import Terminal

FAST = "--level=fast"
FROZEN = ROOT / "tests" / "frozen" / "drills"
# Ana's 31 costs less than her 61.
OPENING = record("W 31: 6/2; B 42: 8/4 6/4; W 61: 8/2 6/5; B resigns", White="Ana", Cube="off")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log.jsonl"


@pytest.fixture
def drill(write, log):
    def drill(text, answers="", *options, day=1):
        path = text if isinstance(text, Path) else write("m.blot", text)
        now = f"--now=2027-03-{day:02} {20 - day // 2}:00:00"
        return run(
            "drill", path, FAST, "--log", log, now, *options, stdin=answers.replace(";", "\n")
        )

    return drill


def tasks(said):
    return re.findall(r"(?m)^.*\?$", said.stdout)


def results(log):
    return [json.loads(line)["result"] for line in log.read_text().splitlines()]


def flat(said):
    return " ".join(said.stdout.split())


def test_a_missed_question_comes_back_the_next_day_and_a_known_one_later(drill, log):
    costs = {r["played"]["roll"]: r["loss"] for r in rows("find", "-", FAST, stdin=OPENING)}
    first, second = sorted(("31", "61"), key=costs.get, reverse=True)
    best = {"31": "8/5 6/5", "61": "13/7 8/7"}
    poor = {"31": "24/20", "61": "13/6"}
    said = drill(OPENING, f"{best[first]};{poor[second]}")
    assert tasks(said) == [f"How should Ana play {roll}?" for roll in (first, second)]
    assert results(log) == ["right", "wrong"]
    assert "The best is 31: 8/5 6/5. It makes the 5-point" in flat(said)
    assert re.search(
        r"chose 31: 6/2, which lost 0\.\d+ \(\S*m.blot:4, game 1, turn 1\)", flat(said)
    )
    ending = "You got 1 of 2 right. The next sitting is tomorrow, 2027-03-02, with 1 question due."
    assert flat(said).endswith(ending)
    assert drill(OPENING).stdout.startswith("Nothing is due.")
    # The day counts, though it is an hour earlier.
    assert tasks(drill(OPENING, best[second], day=2)) == [f"How should Ana play {second}?"]
    assert f"How should Ana play {first}?" in tasks(drill(OPENING, "skip;skip", day=3))
    assert len(results(log)) == 3


def test_those_that_are_due_come_before_a_few_new_ones(drill):
    text = random_match(4, games=2, turns=30, Cube="off", White="Ana")
    asked = [drill(text, "?;" * 9, "--player=Ana", "--new=3", day=day).stdout for day in (1, 2)]
    assert (
        re.findall(r"Question \d of (\d), (\w+)", asked[1])
        == [("6", "due")] * 3 + [("6", "new")] * 3
    )
    losses = [*map(float, re.findall(r"lost\s+(\d\.\d+)", asked[1]))]
    found = rows("find", "-", FAST, "--player=Ana", "--top=6", stdin=text)
    assert sorted(losses[:3], reverse=True) + losses[3:] == pytest.approx(
        [r["loss"] for r in found], abs=6e-4
    )


def test_only_sure_mistakes_are_asked_and_the_filters_narrow_them():
    path = str(SAMPLES / "backgammon.mat")
    marks = [row["mark"] for row in rows("find", path, FAST, "--min-loss=0.02")]
    deck = gather([path], level="fast").questions.values()
    assert "?!" in marks
    assert len(deck) == len(marks) - marks.count("?!")
    cubes = gather([path], level="fast", kind=["cube"]).questions.values()
    assert [*cubes] == [each for each in deck if each.kind != "play"]


def test_a_position_is_known_by_its_content(drill, write, log):
    other = record("B 13: 24/20; W resigns", Black="Ana", White="Cy", Cube="off", Event="Later")
    both = write("a/one.blot", record("W 31: 6/2; B resigns", White="Ana", Cube="off")).parent
    write("a/two.blot", other)
    said = drill(both, "31 5")
    assert (len(tasks(said)), "It came up 1 more time." in flat(said)) == (1, True)
    assert drill(other).stdout.startswith("Nothing is due.")


def test_the_engines_own_mistakes_are_left_out_unless_it_is_named(drill):
    text = record("W 31: 6/2; B 42: 8/2; W resigns", Black="Engine", Cube="off")
    assert tasks(drill(text, "skip;skip")) == ["How should White play 31?"]
    assert tasks(drill(text, "skip", "--player=Engine")) == ["How should Engine play 42?"]


CHOICE = record("W holds 31 66 52; B holds 21 21 21; W 52: 8/3 6/4 -> 11", Variant="triple-choice")
STACKS = record("W has 4@17 3@15 in(13); B has 3@13(2) in(13); W to play 52", **POWER)


ONE = record("W 31: 6/2; B resigns", White="Ana", Cube="off")
FORMS = "8/5 6/5", "31: 6/5 8/5", "1-3 8-5, 6-5", "31 5", "5", "1. W 31: 8/5 6/5! {A}", "Ana 31 5"


@pytest.mark.parametrize(
    ("text", "typed", "answer"),
    [
        *((ONE, each, "31: 8/5 6/5") for each in FORMS),
        *((CHOICE, each, "31: 8/5 6/5") for each in ("8/5 6/5", "31: 8/5 6/5 -> 44", "31 5 44")),
        (STACKS, "17+15/12* in/23", "52: 17+15/12* in/23"),
        (STACKS, "52: a>b;in/21;undo;in/22;17/13", "52: a>b in/22 17/13"),
    ],
)
def test_a_play_is_typed_as_for_record(drill, log, text, typed, answer):
    assert drill(text, typed).exit_code == 0
    assert json.loads(log.read_text())["answer"] == answer


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("8/4 6/5", "illegal"),
        ("42: 8/4 6/4", "the roll is 31"),
        ("31 2 1", "no legal"),
        ("take", ""),
    ],
)
def test_a_pipe_stops_at_what_is_no_answer_and_logs_none(drill, log, typed, why):
    said = drill(record("W to play 31", Cube="off"), f"{typed};8/5 6/5")
    assert (said.exit_code, log.read_text()) == (1, "")
    assert why in said.stderr
    assert "The later answers are not read" in said.stderr


def test_an_equal_play_is_right(drill, log):
    text = record("W has 6 5 4 3 off(11); B has 1; W to play 21", Cube="off")
    drill(text, "6/3")
    assert results(log) == ["right"]


RACE = "W has 6(2); B has 6(4)"


@pytest.mark.parametrize(
    ("body", "task", "right", "wrong"),
    [
        (
            f"{RACE}; W doubles; B takes; W resigns",
            "White doubles. What should Black do?",
            "B drops",
            "t",
        ),
        (f"{RACE}; W 21: 6/3; B resigns", "Should White double?", "Double, pass", "no double"),
        (f"{RACE}; B doubles; W takes; B resigns", "Should Black double?", "nd", "doubles"),
        (f"{RACE}; W doubles", "White doubles. What should Black do?", "pass", "take"),
        (f"{RACE}; B doubles", "Black doubles. What should White do?", "take", "pass"),
        (f"{RACE}; W to play", "Should White double?", "d", "roll"),
    ],
)
def test_the_cube_is_asked_as_it_was_faced(drill, log, body, task, right, wrong):
    text = record(body, Beavers="off")
    assert tasks(drill(text, f"{wrong};skip", "--kind=cube")) == [task]
    drill(text, right, "--kind=cube", day=2)
    assert results(log) == ["wrong", "right"]


def test_a_bare_position_with_pairs_takes_a_double_or_a_play(drill, log):
    body = "W has 6(3) 5(3); B has 6(3) 5(3); W holds 65 43; B holds 21 31; W to play"
    text = record(body, Variant="double-choice")
    assert tasks(drill(text, "6/off 5/off")) == [
        "Should White double? If not, what should White play?"
    ]
    drill(text, "double", day=3)
    assert [json.loads(line)["answer"] for line in log.read_text().splitlines()] == [
        "no double",
        "double",
    ]
    assert [each == "right" for each in results(log)] == [False, True]


def test_a_list_of_ids_is_a_file_of_positions(drill, write):
    ids = "".join(f"XGID=-b----E-C---eE---c-e----B-:0:0:1:{n}:0:0:0:0:10\n" for n in (31, 42))
    said = drill(write("ids.txt", ids), "8/5 6/5;?")
    assert (said.exit_code, len(tasks(said))) == (0, 2)
    assert "The best is 42: 8/4 6/4." in flat(said)


def test_a_log_of_format_1_still_names_its_positions(drill, log):
    log.write_bytes(frozen := (FROZEN / "1.jsonl").read_bytes())
    assert {json.loads(line)["position"] for line in frozen.splitlines()} == {
        *gather([str(FROZEN / "positions.blot")], level="fast").questions
    }
    said = drill(FROZEN / "positions.blot", "skip;" * 9, day=2)
    assert (said.stderr, re.findall(r"Question \d of (\d), (\w+)", said.stdout)) == (
        "",
        [("6", "due")] * 6,
    )
    assert log.read_bytes() == frozen


def test_damaged_lines_are_named_and_kept(drill, log):
    drill(OPENING, "?")
    good = log.read_bytes()
    later, odd = good.replace(b'"format": 1', b'"format": 2'), good.replace(b"2027", b"9999")
    kept = b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n") + b"[1]\n\xff\n" + later + odd + good[:40]
    log.write_bytes(kept)
    said = drill(OPENING, "?", day=2)
    assert "lines 2, 3, 5 and 6 are damaged" in said.stderr
    assert "line 4 is from a later release" in said.stderr
    assert "1 of 2, due" in said.stdout
    assert log.read_bytes().startswith(kept + b"\n{")


def test_another_file_is_never_taken_for_a_log(drill, log):
    log.write_text(OPENING)
    said = drill(OPENING, "?")
    assert (said.exit_code, "is not a log of drills" in said.stderr) == (2, True)
    assert log.read_text() == OPENING


def test_a_full_disk_stops_the_drill_before_the_answer_is_shown(drill, log, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    said = drill(OPENING, "?;?")
    assert (said.exit_code, "The best is" in said.stdout) == (2, False)
    assert "cannot be written: No space left" in said.stderr


def test_two_drills_at_once_lose_no_answer(log):
    def answer(number):
        for _ in range(20):
            Log(log).add(Review(datetime.now(UTC), str(number) * 5000, Result.RIGHT))

    with ThreadPoolExecutor(4) as drills:
        [*drills.map(answer, range(4))]
    (whole := Log(log)).read()
    assert (len(whole.reviews), whole.damaged) == (80, [])
    assert [each.name for each in log.parent.iterdir()] == [log.name]


def test_the_log_is_in_the_data_folder_by_default(write, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "blotbook.analysis.drills.log.user_data_path", lambda *_, **__: tmp_path / "a/b"
    )
    run("drill", write("m.blot", OPENING), FAST, stdin="?")
    assert results(tmp_path / "a/b/drills.jsonl") == ["wrong"]


def test_an_anki_deck_keeps_its_ids_and_its_names_as_text(drill, write, log, tmp_path):
    def notes(text, name, *options):
        assert (
            drill(write(name, text), "", "--anki", tmp_path / "deck.txt", *options).exit_code == 0
        )
        lines = (tmp_path / "deck.txt").read_text("utf-8").splitlines()
        assert lines[:2] + lines[4:6] == [
            "#separator:tab",
            "#html:true",
            "#guid column:1",
            "#tags column:4",
        ]
        return [*csv.reader(lines[6:], delimiter="\t")]

    first = notes(OPENING, "one.blot")
    second = notes(OPENING.replace("Ana", "<b>[sound:x]\\\\(1"), "two.blot", "--force")
    assert [each[0] for each in first] == [each[0] for each in second]
    assert len({each[0] for each in first}) == 2
    for _, front, back, tags in second:
        page = fromstring(f"<card>{front.replace('<br>', '')}{back}</card>")
        assert len(page.findall("{http://www.w3.org/2000/svg}svg")) == 2
        assert "How should <b>[sound:x]\\(1 play" in "".join(page.itertext())
        assert ("[sound" in front + back, str(tmp_path) in back) == (False, False)
        assert ("The best" in back, "The best" in front, tags) == (
            True,
            False,
            "blotbook backgammon play",
        )
    assert not log.exists()


@pytest.mark.slow
def test_at_a_terminal_a_slip_of_the_finger_costs_nothing(write, log):
    with Terminal("drill", write("m.blot", record("W to play 31")), FAST, "--log", log) as terminal:
        terminal.send("", "31> ")
        assert "That is no answer" in terminal.send("8/4 6/5\n", "31> ")
        terminal.send("8/5 6/5\n", "You got 1 of 1 right")
    assert results(log) == ["right"]
