"""The order and spelling of rounds, knock-outs, and how a crosstable fits a sheet or a screen."""

import re
from random import Random

import pytest

from blotbook.analysis.api import standings
from tests.browser import A4, LAPTOP, LETTER, PHONE, needs_browser
from tests.support import SAMPLES, rows, run

NAMES = [f"Fictional Playername {number}" for number in range(1, 33)]


def knockout(players, stages, third=None, *, byes=True, seed=0):
    """Rows of round, winner and loser, in no order."""
    rng, played = Random(seed), []
    alive = NAMES[:players] + ["bye"] * (2 ** len(stages) - players)
    for stage in stages:
        pairs = [*zip(alive[: len(alive) // 2], alive[::-1], strict=False)]
        pairs = [pair if "bye" in pair else rng.sample(pair, 2) for pair in pairs]
        played += [(stage, *pair) for pair in pairs if byes or "bye" not in pair]
        alive = [winner for winner, _ in pairs]
        if third and len(pairs) == 2:
            played.append((third, *(loser for _, loser in pairs)))
    return rng.sample(played, len(played))


def round_robin(players):
    seats = NAMES[:players] + ["bye"] * (players % 2)
    for stage in range(1, len(seats)):
        for pair in zip(seats[: len(seats) // 2], seats[::-1], strict=False):
            yield stage, *(pair if "bye" in pair or stage % 3 else pair[::-1])
        seats = [seats[0], seats[-1], *seats[1:-1]]


@pytest.fixture
def event(write):
    def event(played):
        lines = (
            f"{stage},{a},{b},11,{'' if 'bye' in (a, b) else '11-10'}" for stage, a, b in played
        )
        return write("r.csv", "\n".join(("round,white,black,length,score", *lines)))

    return event


def titles(path):
    header = run("standings", path, "--crosstable", "--no-audit", "--format=csv").stdout
    return header.splitlines()[0].partition("matches_with_errors,")[2].split(",")


@pytest.mark.parametrize("byes", [True, False])
@pytest.mark.parametrize("players", [16, 13, 9])
@pytest.mark.parametrize(
    "names",
    [
        "Round 1,QF,Semi-final,3rd place,Final",
        "R16,QF,SF,Bronze,F",
        "Round of 16,Last 8,Semis,Third-place play-off,Grand Final",
        "Achtelfinale,VF,HF,Spiel um Platz 3,Finale",
        "8e de finale,Quarts de finale,Demi-finales,Petite finale,Finale",
        "1/8,1/4,1/2,3rd/4th,Final",
        "Octavos,Cuartos,Semifinal,3er puesto,Final",
        "Runde 1,Runde 2,Runde 3,Platz 3,Endspiel",
        "First round,Second round,Third round,Consolation final,Final",
        "Nyolcaddöntő,Negyeddöntő,Elődöntő,Bronzmeccs,Döntő",
    ],
)
def test_a_knockout_has_its_rounds_in_order_and_says_nothing_of_the_beaten(
    event, names, players, byes
):
    *stages, third, final = expected = names.split(",")
    for seed in range(4):
        path = event(knockout(players, [*stages, final], byes=byes, seed=seed))
        assert titles(path) == [*stages, final]
        assert standings(path).missing == {}
        path = event(knockout(players, [*stages, final], third, byes=byes, seed=seed))
        assert titles(path) == expected
        assert standings(path).missing == {}


def test_the_match_for_third_place_may_share_the_finals_round(event):
    assert standings(event(knockout(7, [1, 2, 3], 3))).missing == {}


def test_a_knockout_names_the_winners_whose_next_result_is_missing(event):
    played = [row for row in knockout(8, ["QF", "SF", "Final"]) if row[0] != "Final"]
    lost = next(row for row in played if row[0] == "SF")
    played.remove(lost)
    missing = standings(event(played), roster=NAMES[:9]).missing
    assert {name: {*some} for name, some in missing.items()} == {
        "quarter-final": {NAMES[8]},
        "semi-final": {*lost[1:]},
    }


def test_a_league_names_whoever_is_absent_but_not_in_its_play_offs(event):
    first, *played = round_robin(6)
    played += [("SF 1", *NAMES[:2]), ("SF 2", *NAMES[2:4]), ("Final", NAMES[0], NAMES[2])]
    missing = standings(event(played)).missing
    assert {name: {*some} for name, some in missing.items()} == {"1": {*first[1:]}}


def test_players_with_two_losses_are_out_of_a_double_knockout(event):
    rounds = ["AB CD EF GH", "AC EG BD FH", "AE BC FG", "EB AF", "AE"]
    played = [(n, *pair) for n, pairs in enumerate(rounds, 1) for pair in pairs.split()]
    assert standings(event(played)).missing == {}


@pytest.mark.parametrize(
    "names",
    [
        "Week 9,Week 10",
        "Group A,Group B,QF1,QF2,Plate final,Final",
        "Qualifier,Round 1,Round 2,Play-off",
        "Round 4,Round 8",
        "21/3/2026,14/4/2026",
    ],
)
def test_rounds_are_ordered_by_name_where_the_results_say_nothing(event, names):
    assert titles(event((name, "A", "B") for name in names.split(",")[::-1])) == names.split(",")


def test_other_rounds_go_by_their_dates_or_else_as_written(write, event):
    assert titles(event([("Spring", "A", "B"), ("Autumn", "A", "B")])) == ["Spring", "Autumn"]
    text = "round,date,winner,loser\nSpring,2027-03-01,A,B\nAutumn,2026-10-01,A,B"
    assert titles(write("r.csv", text)) == ["Autumn", "Spring"]


def test_two_spellings_are_one_round(event):
    path = event([("Viertelfinale", "A", "B"), ("qf", "C", "D"), ("qf", "E", "F")])
    assert titles(path) == ["QF"]
    assert rows("standings", path, "--crosstable")[0]["rounds"][0]["round"] == "quarter-final"


def test_people_see_the_score_as_it_was_played_and_programs_the_points_that_count():
    def shown(form):
        return run("standings", SAMPLES / "tournament", "--crosstable", "--format", form).stdout

    assert "W 4-2 v Dov Double" in shown("text")
    assert "W 4-2 v Dov Double" in shown("markdown")
    assert "W 4-2 v Dov Double" in re.sub("<.*?>", "", shown("html"))
    assert "W 3-2 v Dov Double" in shown("csv")
    assert '"opponent": "Dov Double", "result": "win", "score": [3, 2]' in shown("jsonl")


@pytest.mark.slow
def test_the_page_explains_the_figures_that_it_has(event):
    def terms(*arguments):
        return re.findall("<b>(.*?)</b>:", run("standings", *arguments, "--format=html").stdout)

    plain = ["Rank", "For and Against", "Buchholz"]
    assert terms(event(round_robin(4))) == plain
    path = SAMPLES / "tournament" / "round2-eda-bo.blot"
    more = ["Elo", "Rating", "Luck", "With errors"]
    assert terms(path, "--elo", "--analyze", "--level=fast") == plain + more


@pytest.fixture
def page(event, tmp_path):
    def page(played):
        run("standings", event(played), "--crosstable", "--elo", "-o", tmp_path / "t.html")
        return tmp_path / "t.html"

    return page


@needs_browser
@pytest.mark.slow
def test_a_knockout_of_32_prints_on_one_sheet(browser, page):
    tab = browser.open(page(knockout(32, ["R32", "R16", "QF", "SF", "Final"], "3rd place")))
    assert [tab.sheets_of(A4), tab.sheets_of(LETTER)] == [1, 1]


@needs_browser
@pytest.mark.slow
@pytest.mark.parametrize("players", [12, 15, 20])
def test_a_printed_round_robin_gives_each_opponent_a_number_of_their_own(browser, page, players):
    tab = browser.open(page(round_robin(players)), size=(979, 740))
    assert [tab.sheets_of(A4), tab.sheets_of(LETTER)] == [1, 1]
    # The window is as wide as a sheet of Letter that is turned sideways.
    assert tab.as_printed()("onScreen('thead th')")
    own, *others = tab("texts('tbody .rank')")
    met = tab("texts('tbody tr:first-child .opponent')")
    assert own not in others
    assert sorted(met) == sorted(f"v {number}" for number in others)


@needs_browser
@pytest.mark.slow
@pytest.mark.parametrize("size", [(1280, 700), LAPTOP, (1920, 1000)], ids=str)
@pytest.mark.parametrize("players", [6, 8, 10, 13, 20, 26])
def test_a_wide_screen_hides_no_column(browser, page, players, size):
    tab = browser.open(page(round_robin(players)), size=size)
    assert tab("visible('thead .round').length") == players - 1 + players % 2
    assert tab("visible('.scroll').every((each) => each.scrollWidth <= each.clientWidth)")


@needs_browser
@pytest.mark.slow
def test_a_phone_shows_results_at_once_and_keeps_the_headings(browser, page):
    tab = browser.open(page(round_robin(20)), size=PHONE, touch=True)
    assert tab("onScreen('tbody tr:first-child .round:nth-child(6)')")
    assert tab("($('.scroll').scrollTop = 9999, onScreen('tbody tr:last-child .player'))")
    assert tab("onScreen('thead .round:nth-child(6)')")
    assert tab("document.documentElement.scrollWidth") == PHONE[0]
