"""`analyze`, `selfplay` and `annotate`."""

import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

from blotbook.analysis.decisions import mark_of
from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.referee import replay
from blotbook.analysis.review.grading import review
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.notation import read
from blotbook.notation.actions import Roll
from tests.support import (
    CASES,
    EVERY_KIND,
    POWER,
    ROOT,
    course,
    random_match,
    record,
    replayed,
    rows,
    run,
    situation,
)

SLOPPY = random_match(8, games=1, turns=14, Variant="triple-choice", White="Ana", Black="Ben")
FAST = "--level=fast"


@pytest.mark.slow
@pytest.mark.parametrize("variant", VARIANTS)
def test_selfplay_is_legal_seeded_and_without_mistakes_by_its_own_lights(variant):
    arguments = ("selfplay", "--variant", variant, "--games=2", FAST, "--max-turns=30")
    text = run(*arguments, "--seed=1").stdout
    assert text == run(*arguments, "--seed=1").stdout != run(*arguments, "--seed=2").stdout
    replay = replayed(text)
    assert (replay.errors, [game.turns <= 30 for game in replay.games]) == ([], [True, True])
    # Grading a power-transfer turn polishes it for longer than playing it did.
    allowed = 0.5 if variant == "power-transfer" else 0.1
    assert sum(row["loss"] for row in rows("analyze", "-", FAST, stdin=text)) < allowed


def test_a_match_stops_at_a_game_that_reaches_the_turn_cap():
    assert run("selfplay", "--length=3", "--max-turns=1", FAST).stdout.count("Game") == 1


@pytest.mark.slow
def test_selfplay_plays_a_match_to_its_end():
    replay = replayed(
        run(
            "selfplay",
            "--length=3",
            "--variant=double-choice",
            "--dice=dominoes",
            "--stock=discard",
        ).stdout
    )
    assert (replay.diagnostics, replay.winner is not None) == ([], True)


@pytest.mark.slow
@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_losses_add_up_and_are_never_negative(tags):
    text = random_match(9, games=1, turns=24, **tags)
    found = rows("analyze", "-", FAST, stdin=text)
    assert sum(row["kind"] == "play" for row in found) == replayed(text).games[0].turns
    for row in found:
        assert min(value for key, value in row.items() if key.endswith("loss")) >= 0
        assert row["loss"] == pytest.approx(row["choice_loss"] + row["play_loss"])
        assert row["loss"] == pytest.approx(
            row["best"]["equity"] - row["played"]["equity"], abs=4e-4
        )


@pytest.mark.parametrize("level", ["fast", "normal", "deep"])
def test_each_held_pair_has_its_best_play(level):
    text = record("W holds 66 31 21; B holds 52 41 43; W 21: 6/3 -> 55", Variant="triple-choice")
    [row] = rows("analyze", "-", "--level", level, stdin=text)
    by_roll = {option["roll"]: option["equity"] for option in row["alternatives"]}
    assert sorted(by_roll) == ["21", "31", "66"]
    assert row["choice_loss"] == pytest.approx(max(by_roll.values()) - by_roll["21"], abs=2e-4)
    assert row["luck"] > 0


def test_a_power_loss_is_split_into_transfer_move_and_charge():
    def graded(play):
        text = record(
            f"W has 6@20(2) 6@13 in(12); B has 6@1(2) 6@3 in(12); W 66: {play}", **POWER, Cube="off"
        )
        [row] = rows("analyze", "-", stdin=text)
        assert row["play_loss"] == pytest.approx(
            row["transfer_loss"] + row["move_loss"] + row["charge_loss"]
        )
        return row

    assert graded("in/19(4) high@24 high@24 high@24 even@24 even@24 even@24")["charge_loss"] > 0
    assert graded("13/7/1 20/14(2)")["move_loss"] > 0


def test_cube_decisions_are_graded():
    found = rows("analyze", "-", stdin=record("W 31: 8/5 6/5; B doubles; W drops"))
    assert [(row["player"], row["best"]["action"], row["loss"] > 0.3) for row in found[1:]] == [
        ("B", "no double", True),
        ("W", "beaver", True),
    ]


def test_the_rating_is_500_times_the_average_loss_of_an_unforced_decision():
    anas = [row for row in rows("analyze", "-", FAST, stdin=SLOPPY) if row["player"] == "W"]
    anas = [row for row in anas if row["kind"] != "resignation"]
    rating = re.search(r"^Ana +([\d.]+)", run("analyze", "-", FAST, stdin=SLOPPY).stdout, re.M)[1]
    assert float(rating) == pytest.approx(
        500 * sum(r["loss"] for r in anas) / sum(not r["forced"] for r in anas), abs=0.1
    )


def test_all_and_min_loss_change_what_is_shown():
    shown = [
        run("analyze", "-", FAST, *options, stdin=SLOPPY).stdout.count("  Turn ")
        for options in (["--all"], ["--every-mistake"], ["--min-loss=9"])
    ]
    assert shown[0] >= 14 > 0 == shown[2] < shown[1] <= shown[0]


def test_an_illegal_record_is_analysed_as_far_as_it_replays():
    done = run(
        "analyze",
        "-",
        "--all",
        stdin=record("W 31: 8/5 6/5; B 42: 22/1 3/2; W 21: 13/10; B 11: 1/off"),
    )
    assert done.exit_code == 1
    assert (
        "no-piece" in done.stdout,
        done.stdout.count("  Turn "),
        "3 turns not graded" in done.stdout,
    ) == (True, 1, True)


def test_a_missed_reroll_is_filled_in_from_the_turn_that_plays_it():
    body = "W holds 65 41; B holds 33 21; W 41: 13/8 -> {}; B 21: 13/10 -> 11; W 52: 13/6 -> 31"
    missed, known = (
        rows("analyze", "-", FAST, stdin=record(body.format(r), Variant="double-choice"))
        for r in ("xx", "52")
    )
    assert missed[1:] == known[1:]


def test_workers_do_not_change_the_analysis(write):
    path = write(
        "m.blot", random_match(1, games=4, turns=10) + '[Result "W"]\n[White "X"]\n' + SLOPPY
    )
    assert rows("analyze", path, FAST, "--jobs=1") == rows("analyze", path, FAST, "--jobs=2") != []


def test_annotating_keeps_the_authors_words_and_a_second_run_changes_nothing(write):
    text = (
        SLOPPY.replace("Ben", "B}en")
        .replace(" -> ", " ! {mine} -> ", 3)
        .replace("Game 1", "# hello\nGame 1")
        + "junk {\n"
    )
    path = write("m.blot", text)
    run("annotate", path, "-o", path, FAST)
    once = path.read_text()
    run("annotate", path, "-o", path, FAST)
    assert path.read_text() == once
    assert (
        once.count(" ! -> "),
        once.count("{mine}"),
        "# hello" in once,
        "\njunk {\n" in once,
    ) == (3, 3, True, True)
    assert "?? -> " in once
    assert course(replayed(once)) == course(replayed(text))
    run("annotate", path, "-o", path, FAST, "--min-loss=99")
    assert "?" not in path.read_text()


def test_a_note_names_the_blot_and_the_pair_that_hits_it():
    body = (
        "W has 13 6(5) 5(5) 4(4); B has 24 6(5) 5(5) 4(4); "
        "W holds 21; B holds 63; W 21: 13/10 -> 21"
    )
    note = run("annotate", "-", stdin=record(body, Variant="single-choice", Cube="off")).stdout
    assert "After 21: 13/10, Black hits on the 10-point with 63" in note


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.ids, self.links, self.text = [], [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.slow
@pytest.mark.parametrize("tags", EVERY_KIND[::2], ids=str)
def test_the_page_is_self_contained_and_users_text_stays_text(tags, tmp_path):
    attack = "</script><img src=x>"
    text = (
        random_match(3, turns=8, White=attack, Event=attack, **tags)
        + f"{{{attack}}}\nW 11: 1/off\n"
    )
    assert run("annotate", "-", "-o", tmp_path / "m.html", FAST, stdin=text).exit_code == 1
    page = Page((tmp_path / "m.html").read_text("utf-8"))
    assert ("img" not in page.tags, page.tags.count("script"), attack in page.text) == (
        True,
        2,
        True,
    )
    assert "the game is over" in page.text
    assert len(page.ids) == len(set(page.ids))
    assert {link.removeprefix("#") for link in page.links} - set(page.ids) == {"data:,"}


def test_the_article_has_a_diagram_for_each_key_moment(tmp_path):
    text = SLOPPY.replace("Ana", "[Ana](x) <i>")
    run("annotate", "-", "-o", tmp_path / "my final.md", FAST, "--min-loss=0.2", stdin=text)
    article = (tmp_path / "my final.md").read_text("utf-8")
    moments = {row["line"] for row in rows("analyze", "-", FAST, "--min-loss=0.2", stdin=text)}
    diagrams = re.findall(r"\]\(my%20final-diagrams/(.+)\)", article)
    assert len(diagrams) == len(moments) > 0
    assert all(ElementTree.parse(tmp_path / "my final-diagrams" / name) for name in diagrams)
    assert "<i>" not in article
    assert "[Ana](x)" not in article


@pytest.mark.parametrize(
    ("name", "least", "most"), [("opening-luck", -0.12, 0.05), ("opening-luck-choice", 0.0, 0.5)]
)
def test_the_first_rolls_luck_is_measured_from_the_mean_opening_at_that_score(name, least, most):
    [row] = rows("analyze", CASES / "analysis" / f"{name}.blot")
    assert least < row["luck"] < most


def test_a_close_cube_is_a_decision_however_few_the_wins():
    found = rows("analyze", CASES / "analysis" / "close-cube.blot")
    assert [row["kind"] for row in found if row["counts"]] == ["cube"]


@pytest.mark.parametrize(
    ("loss", "error", "mark"),
    [(0.019, 0, ""), (0.03, 0.04, "?!"), (0.05, 0.04, "?"), (0.1, 0.2, "?!"), (0.1, 0.04, "??")],
)
def test_only_a_loss_that_is_sure_is_an_error(loss, error, mark):
    assert mark_of(loss, error) == mark


def test_a_shallow_search_is_sure_of_less_and_counts_only_that_as_errors():
    sample = ROOT / "samples" / "double-choice.blot"
    found = run("analyze", sample, "--level=fast", "--format=jsonl", "--all").stdout.splitlines()
    marks = [(row["mark"], row["loss"]) for row in map(json.loads, found) if "mark" in row]
    assert all((loss >= 0.02) == bool(mark) for mark, loss in marks if loss != 0.02)
    assert any(mark == "?!" and loss > 0.08 for mark, loss in marks)
    tallies = review(replay(read(sample)[0]), "fast").tallies
    counts = [sum(mark == each for mark, _ in marks) for each in ("?!", "?", "??")]
    assert np.sum([(t.doubtful, t.errors, t.blunders) for t in tallies], 0).tolist() == counts


def test_annotating_again_replaces_the_engines_doubtful_marks(tmp_path):
    once, twice = tmp_path / "once.blot", tmp_path / "twice.blot"
    run("annotate", ROOT / "samples" / "double-choice.blot", "--level=fast", "-o", once)
    run("annotate", once, "--level=fast", "--min-loss=9", "-o", twice)
    assert "?! {blotbook ?!:" in once.read_text("utf-8")
    assert "?!" not in twice.read_text("utf-8")


def test_a_play_has_one_equity_at_one_level_or_is_marked_as_rough():
    body = "Game 1 (0-2); W holds 65 53 44; B holds 54 33 41; W to play"
    table = situation(body, Variant="triple-choice", Length=5)
    engine, run_play = engine_for(table.rules.variant, "normal"), table.parse_play("65: 24/13")
    graded = engine.rank(table, played=table.parse_play("44: 24/20(2) 8/4(2)")).candidates
    hinted = {c.play.after: c for c in engine.rank(table, played=run_play, count=5).candidates}
    for listed in (c for c in graded if c.play.after in hinted):
        other = hinted[listed.play.after]
        assert listed.is_rough or listed.plies != other.plies or listed.equity == other.equity
        assert listed.is_rough or listed.plies == graded[0].plies


def test_hint_says_when_it_is_not_sure_of_a_loss():
    question = ("hint", "4HPwATDgc/ABMA", "--holds", "31", "21", "--level=fast", "--play")
    plays = ("8/5 6/5", "13/10 8/7", "6/2")
    answers = [json.loads(run(*question, play, "--format=jsonl").stdout) for play in plays]
    assert [answer["mark"] for answer in answers] == ["", "?!", "??"]
    told = ["not sure that it loses" in run(*question, play).stdout for play in plays]
    assert told == [False, True, False]


def test_a_loss_in_a_solved_ending_is_sure():
    table = situation("W has 6 3; B has 1(3); W to play", Cube="off")
    engine, roll = engine_for(table.rules.variant, "normal"), Roll((2, 1))
    assert engine.rank(table, roll, played=table.parse_play("3/off", roll)).error == 0
