"""An event against its roster, by rounds, and from a spreadsheet."""

import pytest

from tests.support import rows, run

RESULTS = """\
white,black,round,score
Ana Ruiz,Ben Okafor,1,5-3
Cleo Park,bye,1,
Ben Okafor,Cleo Park,2,2-5
"""
ROSTER = "Ana Ruiz\nBen Okafor\nCleo Park\nDov Katz\n"
TABLE = [("Cleo Park", 2, 0, 5), ("Ana Ruiz", 1, 0, 5), ("Ben Okafor", 0, 2, 5)]


def table(*arguments):
    found = rows("standings", *arguments)
    return [(r["player"], r["wins"], r["losses"], r["points_for"]) for r in found]


@pytest.mark.parametrize(
    "saved",
    [
        RESULTS,
        "\ufeffsep=;\r\n" + RESULTS.replace(",", ";").replace("\n", ";;\r\n"),
        "Club night,,,\n,,,\n" + RESULTS.replace("-", " – ").title() + ",,,\nTotal,,,15\nby Ana\n",
        RESULTS.replace(",", "\t").replace("5-3", '="5-3"').replace("2-5", "'2:5"),
        RESULTS.replace("white,black,round,score", '"Player 1", "Player 2", "Rd.", "Result"'),
        "Round,White,White score,Black score,Black\n1.0,Ana Ruiz,5.0,3,Ben Okafor\n"
        ",Cleo Park,,,BYE\n2,Ben Okafor,2,5,Cleo Park\n",
        "winner,loser,score\nAna Ruiz,Ben Okafor,5-3\nCleo Park,bye,\nCleo Park,Ben Okafor,2-5\n",
    ],
    ids=range(7),
)
def test_results_come_from_a_spreadsheet_as_it_is_saved(write, saved):
    assert table(write("results.csv", saved.encode())) == TABLE


@pytest.mark.parametrize(
    ("score", "cause"),
    [
        *((made, "a date or a time") for made in ("3-May", "05/03/2026", "46145", "5:03")),
        ("five", "a score is written 5-3"),
        ("5-3,extra", "more cells than the header"),
    ],
)
def test_a_score_that_cannot_be_read_is_named_and_not_counted(write, score, cause):
    path = write("results.csv", RESULTS.replace("5-3", score))
    done = run("standings", path)
    assert (done.exit_code, "results.csv:2" in done.stdout, cause in done.stdout) == (1, True, True)
    assert sum(wins for _, wins, _, _ in table(path)) == 2


def test_a_winner_who_has_fewer_points_is_not_guessed_at(write):
    done = run("standings", write("r.csv", "white,black,winner,score\nAna,Ben,Ben,5-3\n"))
    assert "5-3 has White's points first, but Ben wins" in done.stdout


def test_other_tables_in_the_folder_are_skipped(write):
    folder = write("results.csv", RESULTS).parent
    write("pairings.csv", "white,black\nAna Ruiz,Dov Katz\n")
    assert run("standings", folder, "-o", folder / "table.csv").exit_code == 0
    assert table(folder) == TABLE
    assert "holds a record" in run("standings", folder, "-o", folder / "results.csv").stderr


def test_a_name_that_is_not_on_the_roster_is_an_error_and_no_player(write):
    roster = write("roster.txt", "Name\n1. " + ROSTER)
    path = write("results.csv", RESULTS.replace("Ana Ruiz", "Anna Riuz").replace("Ben O", "ben  o"))
    done = run("standings", path, "--roster", roster)
    assert done.exit_code == 1
    assert "results.csv:2: Anna Riuz is not on the roster; was Ana Ruiz meant?" in done.stderr
    assert table(path, "--roster", roster) == [
        ("Cleo Park", 2, 0, 5),
        ("Ana Ruiz", 0, 0, 0),
        ("Dov Katz", 0, 0, 0),
        ("Ben Okafor", 0, 1, 2),
    ]
    mended = run("standings", path, "--roster", roster, "--alias", "Anna Riuz=Ana Ruiz", "--strict")
    assert mended.exit_code == 0
    assert "- Round 1 has no result for Dov Katz\n" in mended.stdout
    assert "- Round 2 has no result for Ana Ruiz and Dov Katz\n" in mended.stdout


def test_the_crosstable_has_each_round_from_the_players_own_side(write):
    path = write("results.csv", RESULTS.replace(",2,", ",R10,") + "Ana Ruiz,Ben Okafor,Round 9,B\n")
    shown = " ".join(run("standings", path, "--crosstable").stdout.split())
    assert "Player Round 1 Round 9 Round 10" in shown
    assert "Cleo Park bye - W 5-2 v Ben Okafor" in shown
    assert "L 3-5 v Ana Ruiz W forfeit v Ana Ruiz L 2-5 v Cleo Park" in shown
    assert rows("standings", path, "--crosstable")[0]["rounds"] == [
        {"round": "1", "opponent": None, "result": "bye", "score": None},
        {"round": "10", "opponent": "Ben Okafor", "result": "win", "score": [5, 2]},
    ]


def test_the_page_keeps_names_as_text(write):
    path = write("results.csv", RESULTS.replace("Cleo Park", "<i>Cleo"))
    page = run("standings", path, "--crosstable", "--format", "html").stdout
    assert page.startswith("<!doctype html>")
    assert (page.count("&lt;i&gt;Cleo"), page.count("<i>")) == (3, 0)
