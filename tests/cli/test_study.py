"""`study`, and rows of `analyze` that stand alone."""

import re
import statistics
from datetime import date
from random import Random

import pytest

from blotbook.analysis.studies.ratings import Rating, Sample, change, periods
from blotbook.notation.dates import read_date
from tests.support import CASES, EVERY_KIND, POWER, random_match, record, replayed, rows, run

FAST = "--level=fast"
CLUB = {
    "a.blot": {"White": "Ana", "Black": "Ben", "Date": "2026-01-05", "Variant": "triple-choice"},
    "b.blot": {"White": "Cleo", "Black": "ana", "Date": "2026.02.05", "Variant": "triple-choice"},
    "c.blot": {"White": "Ana", "Black": "Cleo", "Date": "5 March 2026", "Length": 5},
    "d.blot": {"White": "Ben", "Black": "Ana", "Date": "3/4/2026", **POWER},
}


@pytest.fixture
def club(write, tmp_path):
    for seed, (name, tags) in enumerate(CLUB.items()):
        write(f"club/{name}", random_match(seed, turns=24, **tags))
    return tmp_path / "club"


@pytest.mark.slow
def test_a_study_adds_up_to_the_rows_of_analyze(club):
    own = [row for row in rows("analyze", club, FAST) if row["name"].lower() == "ana"]
    own = [row for row in own if row["kind"] != "resignation"]
    [study] = rows("study", club, FAST, "--player", "ANA", "--top=4")
    loss, count = sum(row["loss"] for row in own), sum(row["counts"] for row in own)
    assert (study["player"], study["matches"], study["decisions"]) == ("Ana", 4, count)
    assert study["loss"] == pytest.approx(loss, abs=0.01)
    assert study["rating"] == pytest.approx(500 * loss / count, abs=0.05)
    for split in ("kinds", "phases", "variants"):
        assert sum(each["loss"] for each in study[split].values()) == pytest.approx(loss, abs=0.01)
    assert sum(each["decisions"] for each in study["phases"].values()) == count
    mistakes = sum(each["mistakes"] for each in study["kinds"].values())
    assert mistakes == study["errors"] + study["blunders"]
    assert study["worst"] == sorted(own, key=lambda row: -row["loss"])[:4]
    dates = [each["date"] for each in study["trend"]]
    assert (dates, study["undated"]) == (["2026-01-05", "2026-02-05", "2026-03-05"], 1)


def test_without_a_player_it_covers_everyone_and_a_copy_counts_once(club):
    before = rows("study", club, FAST)
    assert [study["player"] for study in before] == ["Ana", "Ben", "Cleo"]
    run("convert", club / "c.blot", "-o", club / "copy.mat")
    assert rows("study", club, FAST) == before
    assert "is counted once" in run("study", club, FAST).stderr


def figures(*paths):
    """Without the commands, which repeat the paths."""
    found = rows("study", *paths, FAST)
    for theme in (theme for study in found for theme in study["themes"]):
        del theme["find"], theme["drill"]
    return found


def test_of_two_records_of_a_game_the_longer_and_dated_one_counts(club, write):
    whole, text = figures(club / "c.blot"), (club / "c.blot").read_text()
    write("parts/a.blot", "".join(text.splitlines(keepends=True)[:20]))
    write("parts/b.blot", text.replace("[Date", "# "))
    run("annotate", club / "c.blot", "--game=2", "--no-engine", "-o", club.parent / "parts/z.blot")
    assert figures(club.parent / "parts/a.blot", club / "c.blot") == whole
    assert figures(club.parent / "parts/b.blot", club / "c.blot") == whole
    assert figures(club / "c.blot", club.parent / "parts") == whole
    misdated = write("again.blot", text.replace("5 March", "6 March"))
    assert figures(club / "c.blot", misdated) == whole


def test_a_name_that_is_not_there_fails_with_the_nearest(club):
    done = run("study", club, FAST, "--player", "Clio")
    assert (done.exit_code, "was Cleo meant?" in done.stderr) == (2, True)
    [merged] = rows("study", club, FAST, "--player=Ben", "--alias=Cleo=Ben")
    assert merged["matches"] == 4


@pytest.mark.parametrize(
    ("body", "player", "kind", "phase"),
    [
        ("W 31: 24/20", "White", "play", "opening"),
        ("W 31: 8/5 6/5; B doubles; W takes", "Black", "wrong double", "opening"),
        ("W has 3 2; B has 1(2); W 21: 2/off 3/2", "White", "missed double", "bear-off"),
        ("W has 1(2); B has 12 6(3); W doubles; B takes", "Black", "wrong take", "race"),
        (
            "W has 24 8(4); B has 13(2) 6(3); W doubles; B drops",
            "Black",
            "wrong pass",
            "containment",
        ),
    ],
)
def test_a_mistake_has_its_kind_and_phase(body, player, kind, phase):
    text = record(body, Beavers="off", Jacoby="on")
    [study] = rows("study", "-", FAST, "--player", player, stdin=text)
    assert [name for name, each in study["kinds"].items() if each["mistakes"]] == [kind]
    assert [name for name, each in study["phases"].items() if each["loss"]] == [phase]


def test_the_text_gives_each_mistake_its_file_and_turn(club):
    [study] = rows("study", club, FAST, "--player=Ana")
    text = run("study", club, FAST, "--player=Ana").stdout
    found = re.findall(r"^ ?\d+\. \S+  (.*):\d+, game \d, turn (\d+)$", text, re.M)
    assert found == [(row["path"], str(row["turn"])) for row in study["worst"]]
    [rating] = re.findall(r"^Ana: rating (\S+) ± ", text, re.M)
    assert float(rating) == pytest.approx(study["rating"], abs=0.06)


def test_drills_are_answered_by_hint_and_are_not_replaced_once_edited(club):
    drills = club / "drills.blot"
    [study] = rows("study", club, FAST, "--player=Ana", "--top=5", "-o", drills)
    assert run("check", "--strict", drills).exit_code == 0
    asked = [row for row in study["worst"] if row["kind"] == "play"]
    answers = zip(study["worst"], rows("hint", drills, FAST), strict=True)
    best = [hint["candidates"][0]["equity"] for row, hint in answers if row["kind"] == "play"]
    assert best == pytest.approx([row["best"]["equity"] for row in asked], abs=0.02)
    assert rows("study", club, FAST, "--player=Ana", "--top=5", "-o", drills) == [study]
    drills.write_text(edited := drills.read_text() + "# I would run.\n")
    assert run("study", club, FAST, "-o", drills).exit_code == 2
    assert drills.read_text() == edited


def test_a_take_is_drilled_as_a_take_among_other_drills(tmp_path):
    drills, cases = tmp_path / "drills.blot", CASES / "analysis"
    run("study", cases / "take-drill.blot", cases / "plans.blot", FAST, "-o", drills)
    assert run("check", "--strict", drills).exit_code == 0
    assert [hint.get("doubled", False) for hint in rows("hint", drills, FAST)] == [True, False]
    assert "Ana has doubled, Ben to take or drop" in run("show", drills, "--match=1").stdout


def test_a_position_that_was_missed_twice_is_one_drill_with_both_places(write, tmp_path):
    body = "W 31: 24/20; B 42: 8/4 6/4; W wins 1 by settlement; Game 2; B 13: 24/20"
    run("find", write("m.blot", record(body)), FAST, "--min-loss=0.1", "-o", tmp_path / "d.blot")
    text = (tmp_path / "d.blot").read_text()
    assert text.count("to play") == 1
    assert re.findall(r"game (\d), turn", text) == ["1", "2"]


def test_each_variant_has_a_trend_of_its_own(club, write):
    write("club/e.blot", random_match(5, turns=24, **CLUB["a.blot"] | {"Date": "2026-03-05"}))
    [study] = rows("study", club, FAST, "--player=Ana", "-o", club / "page.html")
    variants = [each["variant"] for each in study["trend"] if each["date"] == "2026-03-05"]
    assert sorted(variants) == ["backgammon", "triple-choice"]
    assert study["variants"]["backgammon"]["change"] is None
    page = (club / "page.html").read_text("utf-8")
    assert page.count('<svg class="trend"') == 2
    [(start, end)] = re.findall(r'class="fitted" d="M\S+ (\S+)L\S+ (\S+)"', page)
    [stated] = re.findall(r"the rating moves by (\S+)", page)
    assert float(stated) == pytest.approx(study["variants"]["triple-choice"]["change"], abs=0.06)
    # Heights are measured downwards.
    assert (float(end) < float(start)) == (float(stated) > 0)


def test_users_text_stays_text_in_the_page_and_the_drills(write, tmp_path):
    attack = "</script><img src=x>{"
    path = write("<img src=y>\n.blot", random_match(1, turns=9, White=attack, Date=attack))
    run("study", path, FAST, "-o", tmp_path / "s.html", "-o", tmp_path / "d.blot")
    assert "<img" not in (tmp_path / "s.html").read_text("utf-8")
    assert run("check", "--strict", tmp_path / "d.blot").exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize("tags", [*EVERY_KIND, {"Length": 2, "CubeLimit": 4}], ids=str)
def test_a_rows_position_is_the_table_that_the_decision_was_made_at(tags):
    text = random_match(4, games=3, turns=14, White="Ana", **tags)
    games = replayed(text).games
    for row in rows("analyze", "-", FAST, stdin=text):
        game = games[row["game"] - 1]
        events = [game.resignation] if row["kind"] == "resignation" else game.events
        [event] = [each for each in events if each.statement.span.line == row["line"]]
        again = replayed(row["position"])
        assert again.diagnostics == []
        asked, table = again.games[0].question.before, event.before
        assert asked == table._replace(doubler=None, raiser=None, idle=0)
        assert (row["score"], row["cube"]["value"]) == ([*table.score], table.cube.value)
        assert row["hands"]["B"] == [f"{a}{b}" for a, b in table.holdings.hands[1]]
        assert row["name"] == {"W": "Ana", "B": "Black"}[row["player"]]
        assert ("xgid" in row) == (table.snapshot is not None)


def test_a_rows_xgid_gives_hint_the_same_decision():
    *_, row = rows("analyze", "-", FAST, stdin=record("W 31: 8/5 6/5; B 42: 24/18", Length=5))
    [hint] = rows("hint", row["xgid"], FAST)
    assert hint["candidates"][0]["play"] == row["best"]["play"] == "8/4 6/4"
    assert "makes the 4-point" in row["reason"]


def games_of(rng, days, mean):
    games = []
    for day in days:
        losses = [rng.expovariate(0.1 / mean(day)) * (rng.random() < 0.1) for _ in range(30)]
        squares = sum(loss**2 for loss in losses)
        games.append(Sample("plain", date.fromordinal(739000 + day), 30, sum(losses), squares))
    return games


def test_the_standard_errors_match_the_scatter_of_simulated_players():
    rng = Random(1)
    players = [games_of(rng, range(0, 100, 5), lambda day: 0.02 - day / 9500) for _ in range(400)]
    for figures, truth in (([*map(Rating.of, players)], 7.5), ([*map(change, players)], -5)):
        values = [each.value for each in figures]
        assert statistics.fmean(values) == pytest.approx(truth, abs=0.4)
        claimed = statistics.fmean(each.error for each in figures)
        assert 0.95 < claimed / statistics.stdev(values) < 1.25


def test_taking_up_a_harder_variant_is_no_decline():
    days = [date(2026, month, 1) for month in range(1, 7)]
    games = [Sample("ab"[n > 2], day, 100, 1 + 4 * (n > 2), 0.5) for n, day in enumerate(days)]
    assert change(games).value == pytest.approx(0, abs=1e-6)


def test_many_dates_go_by_month():
    games = games_of(Random(1), range(60), lambda day: 0.02)
    assert [period.name for period in periods(games)] == ["2024-04", "2024-05", "2024-06"]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        *((t, date(2026, 3, 4)) for t in ("2026-3-4", "2026.03.04 19:30", "4.3.2026")),
        *((t, date(2026, 3, 4)) for t in ("March 4th, 2026", "Wed 4 Mar 2026")),
        ("2026-05-12 (mardi)", date(2026, 5, 12)),
        *((t, None) for t in ("2026.03.?? 12:00", "March 2026, round 2")),
        *((t, date(2026, 3, 25)) for t in ("25/3/2026", "3/25/2026")),
        *(
            (t, None)
            for t in ("3/4/2026", "2026.03.??", "26-03-04", "March 2026", "2026-02-30", "")
        ),
    ],
)
def test_a_date_is_read_only_where_it_is_clear(text, day):
    assert read_date(text) == day
