"""`find`, the filters that `study` shares with it, and the game plans."""

import re
import shlex

import pytest

from blotbook.analysis.themes.plans import PLANS, plan_of
from tests.support import CASES, POWER, ROOT, SAMPLES, random_match, record, rows, run, situation

FAST = "--level=fast"
TRIPLE, PLAIN = SAMPLES / "triple-choice.blot", SAMPLES / "backgammon.mat"


def places(found):
    return sorted((row["line"], row["player"], row["kind"]) for row in found)


def aways(row):
    ours, theirs = (row["length"] - points for points in row["score"])
    return (ours, theirs) if row["player"] == "W" else (theirs, ours)


def hand(row, own=True):
    return row["hands"][row["player"] if own else {"W": "B", "B": "W"}[row["player"]]]


def is_double(pair):
    return pair[0] == pair[1]


@pytest.fixture(scope="module")
def analysed():
    return rows("analyze", TRIPLE, FAST)


@pytest.mark.slow
def test_with_no_filter_it_gives_the_rows_of_analyze_worst_first(analysed):
    found = rows("find", TRIPLE, FAST)
    assert sorted(found, key=str) == sorted(analysed, key=str)
    assert [row["loss"] for row in found] == sorted((row["loss"] for row in found), reverse=True)


FILTERS = {
    "--player 'ada anchor'": lambda row: row["name"] == "Ada Anchor",
    "--min-loss 0.1": lambda row: row["loss"] >= 0.1,
    "--kind cube": lambda row: row["kind"] == "cube",
    "--kind take": lambda row: row["played"]["play"] in ("take", "pass") and row["kind"] == "cube",
    "--kind wrong-pass": lambda row: row["played"].get("action") == "pass" and row["loss"] > 0,
    "--kind pair --min-loss 0.05": lambda row: row["choice_loss"] >= 0.05,
    "--plan opening --plan race": lambda row: row["plan"] in ("opening", "race"),
    "--plan holding-game --side against": lambda row: (
        (row["plan"], row["side"]) == ("holding game", "against")
    ),
    "--away 5-3": lambda row: aways(row) == (5, 3),
    "--away 1": lambda row: aways(row)[0] == 1,
    "--away any-2": lambda row: aways(row)[1] == 2,
    "--score crawford": lambda row: row["crawford"],
    "--cube-owner centered --away 5": lambda row: not row["cube"]["owner"] and aways(row)[0] == 5,
    "--roll 46": lambda row: row["played"]["roll"] in ("64", "46"),
    "--holds 66": lambda row: "66" in hand(row),
    "--opponent-holds '21 64'": lambda row: {"21", "64"} <= {*hand(row, own=False)},
    "--pick spends-double": lambda row: (
        is_double(row["played"]["roll"] or "12") and not all(map(is_double, hand(row)))
    ),
    "--has bar": lambda row: f"{row['player']} has bar" in row["position"],
    "--has '20(2) bar(0)'": lambda row: re.search(
        rf"{row['player']} has (?!bar).*\b20\(", row["position"]
    ),
    "--opponent-has '24(0)'": lambda row: re.search(
        rf"[^{row['player']}] has (?!.*\b24\b)", row["position"]
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("options", FILTERS)
def test_a_filter_gives_just_the_rows_that_fit(analysed, options):
    fitting = [row for row in analysed if FILTERS[options](row)]
    assert 0 < len(fitting) < len(analysed)
    assert places(rows("find", TRIPLE, FAST, *shlex.split(options))) == places(fitting)


def test_the_cube_is_the_players_own_or_the_opponents():
    text = record("W 31: 8/5 6/5; B doubles; W takes; B 42: 8/4 6/4; W 65: 24/13")
    for owner, line in (("own", 6), ("opponent", 5)):
        found = rows("find", "-", FAST, "--cube-owner", owner, stdin=text)
        assert [row["line"] for row in found] == [line]


def test_a_pattern_may_have_faces_and_charges():
    text = record("W has 4@13 2@13 in(13); B has 3@20 in(14) high@12; B to play", **POWER)
    text = text.replace("B to play", "B 21: in/23 in/24")
    found = [
        bool(rows("find", "-", FAST, *each, stdin=text))
        for each in (
            ("--has", "3@20 high@12"),
            ("--opponent-has", "4@13 13(2)"),
            ("--has", "4@20"),
            ("--has", "low@12"),
        )
    ]
    assert found == [True, True, False, False]


def test_a_filter_is_applied_before_the_engine_runs(store):
    found = rows("find", TRIPLE, FAST, "--kind=take", "--min-loss=9")
    assert not found
    assert rows("cache")[0]["answers"] == len(
        re.findall(r"(?m)^. (takes|drops)", TRIPLE.read_text())
    )


def test_dates_narrow_the_matches_and_one_without_a_date_is_named(write, tmp_path):
    for name, day in (("march", "2026-03-14"), ("may", "1 May 2026"), ("when", "3/4/2026")):
        write(f"{name}.blot", record("W 31: 8/5 6/5", Date=day))
    found = run("find", tmp_path, FAST, "--since=2026-03-15")
    assert re.findall(r"(\w+)\.blot", found.stdout) == ["may"]
    assert "when.blot" in found.stderr
    assert [row["date"] for row in rows("find", tmp_path, FAST, "--until=2026-03-14")] == [
        "2026-03-14"
    ]


@pytest.mark.parametrize(
    "options",
    [
        "--away 0-2",
        "--has 26",
        "--roll 7",
        "--holds x",
        "--since 3/4/2026",
        "--plan nothing",
        "--like nowhere",
        "--player Nobody",
    ],
)
def test_a_filter_that_makes_no_sense_is_refused(options):
    assert run("find", PLAIN, FAST, *options.split()).exit_code == 2


def test_each_place_leads_to_its_position_even_in_the_right_cell():
    lines = run("find", PLAIN, FAST, "--kind=play", "--top=12").stdout.splitlines()
    addresses = [re.search(r"\S+\.mat[\d:]+", line)[0].rstrip(":") for line in lines]
    assert {address.count(":") - str(PLAIN).count(":") for address in addresses} == {1, 2}
    for address, row in zip(
        addresses, rows("find", PLAIN, FAST, "--kind=play", "--top=12"), strict=True
    ):
        assert row["xgid"] in run("show", address).stdout
        assert rows("moves", address)[0]["roll"] == row["best"]["roll"]
        assert rows("hint", address, FAST)[0]["turn"] == row["turn"]


def test_like_gives_the_nearest_of_each_other_game_and_only_they_are_analysed(store, analysed):
    row = next(row for row in analysed if row["turn"] == 9)
    found = rows("find", TRIPLE, FAST, "--like", f"{TRIPLE}:{row['line']}", "--kind=play")
    others = {each["game"] for each in analysed} - {row["game"]}
    assert sorted(each["game"] for each in found) == sorted(others)
    assert [each["pips_away"] for each in found] == sorted(each["pips_away"] for each in found)
    assert rows("cache")[0]["answers"] <= 2 * len(others)


@pytest.mark.parametrize("options", [[], ["--min-loss=0.001"], ["--kind=cube"], ["--top=1"]])
def test_like_leaves_out_its_own_game_in_any_record(options):
    like = ("--like", f"{PLAIN}:15", *options)
    for paths in ([PLAIN], [SAMPLES / "backgammon.blot"], [SAMPLES / "backgammon.blot", PLAIN]):
        games = [row["game"] for row in rows("find", *paths, FAST, *like)]
        assert games
        assert 1 not in games
        assert len({*games}) == len(games)


def test_like_leaves_out_its_own_game_even_without_a_roll(write):
    path = write("take.blot", record("W has 1(6); B has 1(6); W doubles; B drops"))
    assert rows("find", path, FAST, "--like", f"{path}:4") == []


def test_the_distance_is_in_pips():
    opening = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10"
    text = record("W 31: 8/5 6/5; B 65: 24/13")
    for player, pips in (("White", 0), ("Black", 4)):
        [row] = rows("find", "-", FAST, "--like", opening, "--player", player, stdin=text)
        assert row["pips_away"] == pips


def test_workers_give_the_same_and_number_the_matches_of_a_log(write, store):
    path = write("log.blot", "\n".join(random_match(seed, 1, 8, White="A") for seed in range(3)))
    found = rows("find", path, FAST, "--jobs=2")
    assert rows("find", path, FAST, "--jobs=2") == found
    graded = (row for row in rows("analyze", path, FAST) if row["kind"] != "resignation")
    assert sorted(found, key=str) == sorted(graded, key=str)


def test_it_draws_boards_and_writes_drills_and_a_quiz(tmp_path):
    drills, quiz = tmp_path / "drills.blot", tmp_path / "quiz.html"
    found = run("find", TRIPLE, FAST, "--top=3", "--boards", "-o", drills, "-o", quiz)
    assert found.stdout.count("|bar|") == 3
    assert len(rows("hint", drills, FAST)) == 3
    assert quiz.read_text("utf-8").count('class="question"') == 3


def test_study_takes_the_same_filters():
    options = (TRIPLE, "--player=Ada Anchor", "--plan=opening", "--kind=play", "--away=4")
    [study], found = rows("study", *options), rows("find", *options)
    assert study["decisions"] == sum(row["counts"] for row in found)
    [narrowed] = rows("study", *options, "--min-loss=9")
    assert narrowed["rating"] == study["rating"]
    assert study["worst"]
    assert not narrowed["worst"]


@pytest.mark.parametrize(
    ("white", "black", "plan"),
    [
        ("24(2) 13(4) 11 8(4) 6(4)", "24(2) 13(5) 8(2) 6(4) 5(2)", "opening"),
        ("24(2) 13(3) 8(2) 6(4) 3(2) 1(2)", "bar(2) 13(5) 8(3) 6(5)", "blitz"),
        (
            "24(2) 13 8(2) 7(3) 6(3) 5(2) 4(2)",
            "23(2) 9(2) 8(3) 7(3) 6(3) 5(2)",
            "prime against prime",
        ),
        ("24(2) 13 8(2) 7(3) 6(3) 5(2) 4(2)", "24(2) 13(5) 8(3) 6(5)", "priming game"),
        ("20(2) 13(3) 8(3) 6(5) 4(2)", "13(5) 8(5) 6(5)", "holding game"),
        ("24(2) 13(3) 8(3) 6(5) 4(2)", "13(5) 8(5) 6(5)", "low anchor game"),
        ("20(2) 13(3) 8(3) 6(5) 4(2)", "20(2) 13(5) 8(3) 6(5)", "mutual holding game"),
        ("24(2) 22(2) 13(3) 8(3) 6(5)", "8(4) 6(5) 5(3) 4(3)", "backgame"),
        ("24 13(5) 8(4) 6(5)", "13(6) 8(4) 6(5)", "one checker back"),
        ("13(2) 8(4) 6(5) 5(4)", "13(6) 8(4) 6(5)", "breaking contact"),
        ("6(5) 5(5) 4(5)", "24 6(5) 5(5) 4(4)", "bearing off against contact"),
        ("13(5) 6(5) 5(5)", "bar 2(3) 1(3)", "containment"),
        ("24(2) 13(5) 8 6(3) 3(2) 1(2)", "bar(2) 13(4) 9 8(3) 6(5)", "blitz"),
        ("24(2) 13(2) 8(2) 6(3) 4(2) 3(2) 1(2)", "23 20 13(5) 8(3) 6(5)", "blitz"),
        ("18 14 8(2) 6(3) 5(2) 4(2) 3(2) 2(2)", "bar 3(4) 2(5) 1(5)", "containment"),
        ("20 13(2) 8(2) 6(4) 5(2) 4(2) 3(2)", "bar 23 7 4(2) 3(3) 2(4) 1(3)", "containment"),
        ("6(3) 5(3) 4(3) 3(2) 2(2) 1(2)", "bar 2(4) 1(5)", "bearing off against contact"),
        ("13(6) 8(5) 6(4)", "18(2) 8(2) 6(3) 5(3) 4(3) 3(2)", "holding game"),
        ("13(6) 8(5) 6(4)", "20(2) 8(2) 6(3) 5(3) 4(3) 3(2)", "holding game"),
        ("13(2) 8(5) 6(6) 4(2)", "18(2) 8(2) 6(3) 5(3) 4(3) 3(2)", "breaking contact"),
        ("22(2) 13(3) 8(4) 6(6)", "24 21 13(3) 8(3) 6(2) 5(2) 4(3)", "middle game"),
        ("12 6(14)", "8 6(14)", "race"),
    ],
)
def test_each_plan_is_named_with_the_side_that_plays_it(white, black, plan):
    table = situation(f"W has {white}; B has {black}; W to play")
    ours, theirs = plan_of(table), plan_of(table.seen_by(table.player.opponent))
    assert ours.name == theirs.name == plan
    shared = "opening|prime against|mutual|breaking|middle|race"
    assert (ours.side, theirs.side) == (
        (None, None) if re.match(shared, plan) else ("playing", "against")
    )


@pytest.mark.parametrize(
    ("white", "black", "plan"),
    [
        ("4@24 in(14)", "6@19 in(14)", "opening"),
        ("4@13(15)", "2@bar(2) 6@19(13)", "attack"),
        ("4@13(15) high@6", "2@19(15)", "charging game"),
        ("4@3(10)", "2@19(15)", "bear-off"),
    ],
)
def test_power_transfer_has_plans_of_its_own(white, black, plan):
    assert plan_of(situation(f"W has {white}; B has {black}; W to play", **POWER)).name == plan


def test_a_blitz_a_late_shot_and_a_leader_on_an_anchor_are_named_in_a_record():
    found = rows("find", CASES / "analysis" / "plans.blot", FAST, "--kind=play")
    assert {row["name"]: (row["plan"], row["side"]) for row in found} == {
        "Ana": ("blitz", "playing"),
        "Cleo": ("containment", "playing"),
        "Eda": ("holding game", "against"),
    }


def test_find_lists_the_decisions_of_each_phase_of_a_study():
    [study] = rows("study", PLAIN, FAST, "--player=Ada Anchor")
    assert {"opening", "middle game", "race", "bear-off"} <= study["phases"].keys()
    for phase, figures in study["phases"].items():
        found = rows("find", PLAIN, FAST, "--player=Ada Anchor", "--phase", phase)
        assert sum(row["counts"] for row in found) == figures["decisions"]


def test_the_manual_defines_every_plan():
    manual = (ROOT / "docs" / "study.md").read_text("utf-8")
    assert [plan for plan in PLANS if f"| {plan.capitalize()} |" not in manual] == []
