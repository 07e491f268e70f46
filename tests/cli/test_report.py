"""The report that `analyze` prints."""

import re

import pytest

from tests.support import CASES, POWER, random_match, rows, run
from tests.terminal import Terminal

FAST = "--level=fast"
MATCH = random_match(8, games=3, turns=20, Variant="triple-choice", White="Ana", Black="Ben")


def test_the_players_come_first_and_then_the_three_worst_mistakes_with_their_boards():
    shown = run("analyze", "-", FAST, stdin=MATCH).stdout
    worst = sorted(rows("analyze", "-", FAST, stdin=MATCH), key=lambda row: -row["loss"])[:3]
    places = re.findall(r"(?m)^Game (\d), turn (\d+) ", shown)
    assert places == [(str(row["game"]), str(row["turn"])) for row in worst]
    assert shown.count("|bar|") == 3
    assert shown.index("Rating") < shown.index("lower is better") < shown.index("|bar|")
    assert shown.count("\n") < 100


def test_options_give_more_or_fewer():
    marked = [row for row in rows("analyze", "-", FAST, stdin=MATCH) if row["mark"]]
    every = run("analyze", "-", FAST, "--every-mistake", stdin=MATCH).stdout
    assert len(re.findall(r"(?m)^  Turn \d+", every)) == len(marked) > 5
    assert run("analyze", "-", FAST, "--worst=5", stdin=MATCH).stdout.count("|bar|") == 5


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), ("--all",)], ids=str)
def test_a_pipe_gets_a_hundred_columns(options):
    faulty = (CASES / "repairs" / "fix-drops-star.blot").read_text("utf-8")
    for text in (MATCH, faulty, random_match(3, games=1, turns=30, **POWER)):
        shown = run("analyze", "-", FAST, *options, stdin=text).stdout
        assert 90 < max(map(len, shown.split("\n"))) <= 100


def test_a_terminal_gets_its_own_width(write, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with Terminal("analyze", write("m.blot", MATCH), FAST) as terminal:
        terminal.send("", then="Rating")
        shown = terminal.send("", then="--every-mistake")
    lines = re.sub(r"\x1b\[[\d;]*\w", "", shown).split("\r\n")
    assert 70 < max(map(len, lines)) <= 80


@pytest.mark.parametrize("command", ["analyze", "hint"])
def test_only_level_fast_says_that_it_is_rough(command):
    text = "Game 1\nW 31: 8/5 6/5\n"
    assert "does not look ahead" in run(command, "-", FAST, stdin=text).stdout
    assert "does not look ahead" not in run(command, "-", stdin=text).stdout
