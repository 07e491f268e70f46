"""The themes that a study ends with, and its leaks."""

import html
import re
import shlex
import sys

import pytest

from blotbook.analysis import api
from blotbook.analysis.studies.themes import direction_of, themes_of
from tests.benchmarks.habits import HABITS, match_with
from tests.support import POWER, SAMPLES, random_match, record, rows, run

FAST = "--level=fast"
PLAIN = SAMPLES / "backgammon.mat"


def words_of(command):
    """On Windows a backslash is part of a path, and escapes nothing."""
    return shlex.split(command.replace("\\", "/") if sys.platform == "win32" else command)


def season(write, habit, matches):
    """With an alias, both sides of each match are one player's."""
    path = write("a season.blot", "\n".join(match_with(habit, seed) for seed in range(matches)))
    [study] = rows("study", path, FAST, "--alias=Black=White", "--top=0")
    return study


@pytest.mark.slow
@pytest.mark.parametrize(
    ("habit", "direction"),
    [
        ("passes a take", "passing too often"),
        ("doubles early", "doubling too often"),
        ("weak against a holding game", None),
        ("plays any pair", None),
        ("spends a double", None),
    ],
)
def test_a_planted_habit_comes_first_and_is_the_only_leak(write, habit, direction):
    study = season(write, habit, 12)
    first = study["themes"][0]
    assert (first["theme"], first["direction"]) == (HABITS[habit].theme, direction)
    assert [leak["leak"] for leak in study["leaks"]] == [first["theme"]]
    assert 0 < first["gain"] < first["loss"] * (1 - first["average"] / first["rating"])
    assert first["example"] in rows(*words_of(first["find"])[1:])


@pytest.mark.slow
def test_a_player_with_no_habit_has_three_themes_and_no_leak(write):
    study = season(write, "no habit", 12)
    assert study["leaks"] == []
    assert len(study["themes"]) == 3


@pytest.mark.slow
def test_passing_every_third_take_is_a_leak_and_its_mistakes_count_once(write):
    played = run("selfplay", FAST, "--games=60", "--seed=11", "--beavers=off").stdout
    head, *games = re.split(r"(?m)^Game .*\n", played)
    for at in [at for at, game in enumerate(games) if "B takes" in game][2::3]:
        games[at] = games[at].partition("B takes")[0] + "B drops\n"
    text = head + "".join(f"Game {n}\n{game}" for n, game in enumerate(games, 1))
    [study] = rows("study", write("s.blot", text), FAST, "--player=Engine B")
    first, *others = study["themes"]
    assert (first["theme"], first["direction"]) == ("takes and passes", "passing too often")
    assert [leak["leak"] for leak in study["leaks"]] == ["takes and passes"]
    assert [each["gain"] for each in others] == [0, 0]


def test_one_huge_blunder_is_no_leak(write):
    blunder = write(
        "b.blot", record("W has 6(15); B has 1(2); W doubles; B drops", Black="Ada Anchor")
    )
    [study] = rows(
        "study", PLAIN, SAMPLES / "triple-choice.blot", blunder, FAST, "--player=Ada Anchor"
    )
    assert study["worst"][0]["loss"] > 1
    assert study["leaks"] == []


def test_one_match_ends_with_three_themes_in_every_form(tmp_path, monkeypatch):
    monkeypatch.chdir(SAMPLES)
    options = (PLAIN.name, FAST, "--player=Ada Anchor")
    [study] = rows("study", *options, "-o", tmp_path / "s.html")
    commands = [theme["drill"] for theme in study["themes"]]
    assert len({*commands}) == 3
    assert study["leaks"] is None
    assert words_of(commands[0])[3:7] == ["--player", "Ada Anchor", "--level", "fast"]
    text = run("study", *options).stdout
    assert re.findall(r"blotbook drill .*", text) == commands
    assert text.endswith(f"{commands[-1]}\n")
    page = html.unescape((tmp_path / "s.html").read_text("utf-8"))
    assert re.findall(r"<code>(blotbook drill .*)</code>", page) == commands
    [ada] = api.study(PLAIN, level="fast", player="Ada Anchor").studies
    assert [each.name for each in ada.themes] == [theme["theme"] for theme in study["themes"]]


def test_a_player_who_loses_nothing_has_no_theme():
    text = run("study", "-", FAST, stdin=record("W 31: 8/5 6/5")).stdout
    assert text.endswith("there is nothing to work on.\n")


def test_a_play_after_a_hint_is_in_no_theme():
    text = record("W 31: 8/5 6/5; B 42: 8/4 6/4; W 65: 24/18 13/8 {AID}")
    [aided] = rows("study", "-", FAST, "--player=White", stdin=text.replace("{AID}", "{[%hint]}"))
    [unaided] = rows("study", "-", FAST, "--player=White", stdin=text.replace("{AID}", ""))
    assert (len(aided["themes"]), len(unaided["themes"])) == (0, 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tags", "turns"),
    [({"Length": 5}, 60), ({"Variant": "triple-choice"}, 30), (POWER, 60)],
    ids=str,
)
def test_a_themes_filters_select_just_its_decisions(write, tags, turns):
    path, members = write("m.blot", random_match(3, turns=turns, **tags)), {}
    for found in api.find(path, level="fast").decisions:
        for theme in themes_of(found.decision):
            if not theme.part or theme.loss_in(found.decision) >= 0.0005:
                members.setdefault(theme, []).append(found)
    assert len(members) > 4
    for theme, decisions in members.items():
        assert api.find(path, level="fast", **dict(theme.options)).decisions == decisions


def test_a_command_keeps_the_studys_filters_but_not_those_on_the_loss():
    options = ("--player=Ada Anchor", "--kind=wrong-double", "--kind=play", "--away=3")
    [study] = rows("study", PLAIN, FAST, *options, "--min-loss=9")
    assert study["themes"]
    for theme in study["themes"]:
        found = rows("find", *words_of(theme["drill"])[2:])
        assert sum(row["counts"] for row in found) == theme["decisions"]


@pytest.mark.parametrize(
    ("body", "direction"),
    [
        ("W has 1(2); B has 6(4); W doubles; B takes", "taking too often"),
        ("W has 6(4); B has 1(2); W doubles; B takes", "missed beavers"),
        ("W has 6(4); B has 1(2); W doubles; B drops", "passing too often"),
        ("W has 1(2); B has 6(4); W doubles; B beavers", "beavering too often"),
    ],
)
def test_an_answer_to_a_double_errs_in_a_direction(write, body, direction):
    [found] = api.find(write("m.blot", record(body)), level="fast", kind="take").decisions
    assert direction_of(found.decision, "cube") == direction
