"""Resignations, and losses in match-winning chances."""

import json

import pytest

from blotbook.analysis.review.grading import review
from tests.support import CASES, SAMPLES, record, replayed, run

LIVE = CASES / "analysis" / "resign-live.blot"
LAST_ROLL = "W has 1(3); B has 1(4); B 21: 1/off(2)"
MAT = """ 5 point match

 Game 1
 Ana : 0                             Ben : 0
  1) 31: 8/5 6/5                     21: 13/11 6/5
  2) {}
"""


def rows(*arguments):
    done = run("analyze", *arguments, "--format=jsonl")
    return [*map(json.loads, done.stdout.splitlines())]


def resigned(text):
    return review(replayed(text)).games[0].resignation


def test_a_wrong_resignation_is_a_row_for_the_player_at_fault():
    found = [row for row in rows(LIVE) if row["kind"] == "resignation"]
    assert [(r["line"], r["name"], r["played"]["action"], r["loss"], r["mark"]) for r in found] == [
        (10, "Ana", "resign a single game", pytest.approx(1 / 3, abs=1e-4), "??"),
        (17, "Ana", "resign a gammon", 1.0, "??"),
        (24, "Ben", "accept a single game", 1.0, "??"),
    ]
    assert not any(row["counts"] for row in found)
    assert "(line 10), Ana: ?? loses 0.333" in run("analyze", LIVE).stdout


def test_resignations_stay_out_of_ratings_studies_and_drills():
    assert {row["loss"] for row in rows(LIVE, "--totals")} == {0}
    assert "resign" not in run("study", LIVE).stdout.replace(LIVE.name, "")
    assert not run("find", LIVE, "--min-loss=0.02").stdout
    assert "no sure mistake" in run("drill", LIVE).stdout


@pytest.mark.parametrize(
    "body",
    [
        "W has 6(5) 5(5) 4(4); B has 1(4); B 21: 1/off(2); W resigns",
        "W has 13(5) 8(5) 6(5); B has 1(4); B 21: 1/off(2); W resigns gammon",
        f"{LAST_ROLL}; W to play 21; W resigns",
    ],
)
def test_a_right_resignation_loses_nothing(body):
    decision = resigned(record(body))
    assert (decision.loss, decision.player.letter) == (0, "W")


def test_a_resignation_is_valued_at_the_score_and_the_cube():
    gammon = "W has 13(5) 8(5) 6(5); B has 1(4); {}B 21: 1/off(2); W resigns"
    assert resigned(record(gammon.format(""), Length="1")).loss == 0
    assert resigned(record(gammon.format(""), Jacoby="on")).loss == 0
    assert resigned(record(gammon.format("cube 2 W; "), Length="2")).loss == 0
    whole = resigned(record(f"{LAST_ROLL}; W resigns match", Length="5"))
    assert whole.stakes.worth(whole.played.equity) == pytest.approx(0)


def test_a_player_may_resign_on_the_others_turn_or_to_a_double():
    waiting = resigned(record(f"{LAST_ROLL}; B resigns", Cube="off"))
    assert (waiting.player.letter, waiting.loss) == ("B", pytest.approx(5 / 3))
    doubled = resigned(record(f"{LAST_ROLL}; W doubles; B resigns", Beavers="off"))
    assert doubled.loss == pytest.approx(1 + 4 / 3)


@pytest.mark.parametrize(
    ("ending", "is_graded"),
    [
        ("                                Wins 1 point", False),
        ("Losses 1 point                  Wins 1 point", False),
        ("Resigns                         Wins 1 point", True),
    ],
)
def test_only_a_stated_resignation_is_graded_even_once_converted(tmp_path, ending, is_graded):
    (mat := tmp_path / "m.mat").write_text(MAT.format(ending), "utf-8")
    run("convert", mat, "-o", blot := tmp_path / "m.blot")
    for path in (mat, blot):
        kinds = [row["kind"] for row in rows(path, "--level=fast")]
        assert kinds.count("play") == 2
        assert ("resignation" in kinds) == is_graded


@pytest.mark.parametrize("suffix", ["html", "md", "blot"])
def test_annotations_tell_of_a_wrong_resignation(tmp_path, suffix):
    run("annotate", LIVE, "-o", out := tmp_path / f"out.{suffix}")
    text = out.read_text("utf-8")
    assert "Ben chose to accept a single game" in text
    assert "Playing on is better by 0.333" in text


def test_a_loss_in_match_winning_chances_follows_the_table():
    # At double match point a point of equity is half of the match.
    [decision] = review(replayed(record("W 31: 24/20", Length="1"))).games[0].decisions
    assert decision.stakes == (1, 0)
    found = review(replayed(record("W 31: 24/20", Length="1")))
    assert found.tallies[0].staked_loss == pytest.approx(decision.loss / 2)
    assert found.luck_adjusted is None


def test_the_result_without_luck_is_the_start_and_what_the_mistakes_cost():
    white, black = rows(SAMPLES / "backgammon.mat", "--totals")
    decisions = rows(SAMPLES / "backgammon.mat")
    own = sum(row["mwc_loss"] for row in decisions if row["player"] == "W")
    assert white["mwc_loss"] == pytest.approx(own, abs=0.002)
    assert white["luck_adjusted"] + black["luck_adjusted"] == pytest.approx(1)
    skill = black["mwc_loss"] - white["mwc_loss"]
    assert white["luck_adjusted"] == pytest.approx(0.5 + skill, abs=0.08)
    text = " ".join(run("analyze", SAMPLES / "backgammon.mat", "--totals").stdout.split())
    assert f"{white['name']} lost {white['mwc_loss']:.1%}" in text
    assert f"the result is {white['luck_adjusted']:.1%} for {white['name']}" in text


def test_the_page_plots_a_match_but_not_a_money_session(tmp_path):
    for path, has_plot in ((SAMPLES / "backgammon.mat", True), (LIVE, False)):
        run("annotate", path, "-o", out := tmp_path / f"{has_plot}.html", "--level=fast")
        assert ("chances through the match" in out.read_text("utf-8")) == has_plot
