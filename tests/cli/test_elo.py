"""Elo ratings, the order in which matches are rated, and the players' pages of a site."""

import re

import pytest

from blotbook.analysis.api import standings
from blotbook.analysis.tournament.elo import gain
from tests.browser import PHONE, needs_browser
from tests.support import record, rows, run

HEADER = "date,round,winner,loser,length\n"
# Ada beats Bo to 25, for 4 * 5 * 0.5 = 10. Bo, 20 behind, then beats her to 4:
# p = 1 / (1 + 10 ** 0.02) = 0.48849, so he takes 8 * 0.51151 = 4.09.
ADA_FIRST = {"Ada": 1505.91, "Bo": 1494.09}
# Bo takes 4 first. Ada, 8 behind, has the same p, and takes 20 * 0.51151 = 10.23.
BO_FIRST = {"Ada": 1506.23, "Bo": 1493.77}


def elo(*paths, **given):
    return {row["player"]: row["elo"] for row in rows("standings", *paths, "--elo", **given)}


def notes(*paths):
    return [note.public for note in standings([*paths], elo=True).remarks]


def played(opening="31: 8/5 6/5", **tags):
    return record(f"W {opening}; B resigns", **{"White": "Ada", "Black": "Bo"} | tags)


@pytest.mark.parametrize(
    ("lead", "length", "points"),
    [(0, 1, 2), (0, 9, 6), (1000, 4, 8 / 11), (-1000, 4, 80 / 11), (1e6, 999, 0)],
)
def test_the_formula(lead, length, points):
    assert gain(lead, length) == pytest.approx(points)


@pytest.mark.parametrize(
    ("later", "earlier"),
    [
        ("2026-03-15,", "2026-03-14,"),
        ("2026-03-15,1", "2026-03-14,2"),
        ("2026-03-14,10", "14 March 2026,R9"),
        (",Final", ",SF"),
        ("1.4.2026,", '"March 14, 2026",'),
        ("2/4/2026,", "14/3/2026,"),
        ("4/2/2026,", "3/14/2026,"),
        ("02/04/26,", "14/03/26,"),
        ("26-04-02,", "26-03-14,"),
        ("2 April,", "2026.3.14,"),
    ],
)
def test_matches_go_by_date_and_then_by_round(write, later, earlier):
    path = write("r.csv", f"{HEADER}{later},Bo,Ada,4\n{earlier},Ada,Bo,25\n")
    assert elo(path) == ADA_FIRST
    assert notes(path) == []


@pytest.mark.parametrize("when", [",", "2026-03-14,1"])
def test_and_then_as_written(write, when):
    assert elo(write("r.csv", f"{HEADER}{when},Bo,Ada,4\n{when},Ada,Bo,25\n")) == BO_FIRST


def test_each_file_has_its_own_habit_of_dates(write, tmp_path):
    write("a.csv", f"{HEADER}3/4/2026,,Bo,Ada,4\n14/4/2026,,Cy,Dov,1\n")
    write("b.csv", f"{HEADER}3/5/2026,,Ada,Bo,25\n3/14/2026,,Eda,Flo,1\n")
    assert elo(tmp_path).items() >= ADA_FIRST.items()
    assert notes(tmp_path) == []


def test_a_guess_at_a_date_is_named_if_it_matters(write):
    path = write("r.csv", f"{HEADER}3/4/2026,,Bo,Ada,4\n4/3/2026,,Ada,Bo,25\n")
    assert elo(path) == ADA_FIRST
    assert notes(path) == ["The Elo ratings assume that a date such as 3/4/2026 has its day first"]
    assert notes(write("r.csv", f"{HEADER}3/4/2026,,Bo,Ada,4\n5/4/2026,,Ada,Bo,25\n")) == []


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14,2,Bo,Ada,4\n,1,Ada,Bo,25",
        ",,Ada,Bo,25\n2026-03-14,,Bo,Ada,4",
        "2026-03-21,,Bo,Ada,4\n2026-03-14,,Cy,Dov,1\nsoon,,Ada,Bo,25",
    ],
)
def test_an_undated_match_goes_by_its_round_or_its_row_and_is_named(write, text):
    path = write("r.csv", HEADER + text)
    assert elo(path).items() >= ADA_FIRST.items()
    [note] = notes(path)
    assert re.fullmatch("Ada v Bo has .*date.* is assumed", note)


def test_byes_forfeits_and_matches_without_a_length_change_nothing(write, tmp_path):
    table = "Ada,bye,5,\nAda,Cy,5,W\nAda,Dov,,5-3\nAda,Eda,5,2-1\nFlo,Ada,1,1-0"
    write("r.csv", f"white,black,length,score\n{table}")
    write("money.blot", played())
    level = dict.fromkeys(("Bo", "Cy", "Dov", "Eda"), 1500)
    assert elo(tmp_path) == {"Ada": 1498, "Flo": 1502, **level}
    named = [note[:9] for note in notes(tmp_path) if note.endswith("it has no length")]
    assert named == ["Ada v Bo ", "Ada v Dov"]


def test_a_table_without_lengths_has_few_notes(write):
    lines = "".join(f"Player {n},Player {n + 100},5-3\n" for n in range(50))
    found = notes(write("r.csv", f"winner,loser,score\n{lines}"))
    assert len(found) == 21
    assert found[-1].endswith("(and 29 more like it)")


def test_a_match_is_rated_once_with_the_length_and_place_of_its_row(write, tmp_path):
    write("a.blot", played())
    write("b.blot", played(Length=1, White="Cy", Black="Dov") * 2)
    write("r.csv", "white,black,length,score\nAda,Bo,4,0-4\nAda,Bo,25,25-0\n")
    assert elo(tmp_path) == BO_FIRST | {"Cy": 1502, "Dov": 1498}


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv", "jsonl"])
def test_it_is_a_column_in_every_format_but_only_if_asked_for(write, form):
    command = "standings", write("r.csv", f"{HEADER},,Ada,Bo,25\n"), "--format", form
    assert "1490.0" in run(*command, "--elo").stdout
    assert not re.search(r"\b(elo|1490)\b", run(*command).stdout, re.I)


def test_the_call_gives_each_rating_and_its_history(write):
    path = write("r.csv", f"{HEADER},,Ada,Bo,25\n")
    ada, _, cy = sorted(standings(path, elo=True, roster=["Ada", "Bo", "Cy"]).entries, key=_name)
    assert (ada.elo, cy.elo) == (1510, 1500)
    assert [(step.meeting.opponent, step.change) for step in ada.history] == [("Bo", 10)]
    assert standings(path).entries[0].elo is None


def _name(entry):
    return entry.standing.name


@pytest.fixture
def publish(tmp_path):
    def publish(*options):
        site = tmp_path / "site"
        done = run("standings", tmp_path / "club", "--site", site, "--level=fast", *options)
        return done, {path.name: path.read_text("utf-8") for path in site.iterdir()}

    return publish


@pytest.mark.slow
def test_a_players_page_has_their_results_their_plot_and_their_matches(write, publish):
    write("club/a.blot", played(Length=1, Round=1))
    write("club/r.csv", f"{HEADER},2,Cy,Ada,\n")
    _, pages = publish("--elo")
    assert 'href="player_ada.html"' in pages["index.html"]
    page = pages["player_ada.html"]
    assert re.findall('<a href="(.*?)"', page) == [
        *("index.html", "player_bo.html", "round-1-ada-v-bo.html", "player_cy.html")
    ]
    assert "1502.0 <small>+2.0" in page
    assert page.count("<small>not rated") == 1
    # The plot runs from 1510 at its top down to 1500.
    assert 'points="0.0,100.0 100.0,80.0 "' in page
    assert "<polyline" not in pages["player_cy.html"]


def test_any_name_has_a_page_of_its_own_that_keeps_its_name(write, publish):
    names = ["Zoë", "Zoe", "../Zoe", "<script>", "Άννα", "Βίων", "index", "x" * 300, "x" * 301]
    roster = write("roster.txt", "\n".join(["Ada", *names]))

    def titles(order):
        write("club/r.csv", HEADER + "".join(f"2026-03-14,,{name},Ada,5\n" for name in order))
        _, pages = publish("--elo", "--roster", roster)
        assert not any("<script>" in text for text in pages.values())
        return {name: re.search("<h1>(.*?)</h1>", text)[1] for name, text in pages.items()}

    first = titles(names)
    assert len({*first.values()}) == len(names) + 2
    assert all(re.fullmatch(r"[a-z0-9_-]{,110}\.html", name) for name in first)
    assert titles(names[:3:-1]) == first


def test_stale_players_pages_go_and_the_users_files_stay(write, publish):
    write("club/r.csv", f"{HEADER}2026-03-14,,Ada,Bo,5\n2026-03-14,,Cy,Dov,5\n")
    publish("--elo")
    write("site/player_cy.html", "My own words")
    done, pages = publish("--elo")
    assert done.exit_code == 2
    write("club/r.csv", f"{HEADER}2026-03-14,,Ada,Bo,5\n")
    done, pages = publish("--elo", "--alias", "Bo=Bo Blitz", "--force")
    assert {*pages} == {"index.html", *(f"player_{n}.html" for n in ("ada", "bo-blitz", "cy"))}
    done, pages = publish("--alias", "Bo=Bo Blitz")
    assert {*pages} == {"index.html", "player_cy.html"}
    assert pages["player_cy.html"] == "My own words"


@needs_browser
@pytest.mark.slow
def test_a_long_ladder_leaves_its_results_to_pages_that_fit_a_phone(
    write, publish, browser, tmp_path
):
    pair = "Ada Anchor,Bo Wolfeschlegel-Steinhausen", "Bo Wolfeschlegel-Steinhausen,Ada Anchor"
    lines = (f"2026-03-14,Week {n},{pair[n % 3 > 0]},11\n" for n in range(50))
    write("club/r.csv", HEADER + "".join(lines))
    _, pages = publish("--elo")
    assert "Week 1" not in pages["index.html"]
    tab = browser.open(tmp_path / "site" / "player_ada-anchor.html", size=PHONE)
    assert tab("visible('tbody tr').length") == 50
    assert tab("onScreen('.plot text, tbody tr:first-child td')")
    assert tab("visible('a').every((each) => each.offsetHeight >= 44)")
