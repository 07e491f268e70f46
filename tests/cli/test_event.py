"""An event against its roster, by rounds, and from a spreadsheet."""

import zipfile

import pytest

from tests.support import CASES, random_match, rows, run

EVENTS = CASES / "events"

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
        "Winner,Loser,Winner score,Loser score\nAna Ruiz,Ben Okafor,5,3\nCleo Park,bye\n"
        "Cleo Park,Ben Okafor,5,2\n",
        RESULTS + "Next meeting on Tuesday, bring boards\n\nName,Wins,Losses\nAna Ruiz,1,0\n",
        RESULTS.replace(",", "|").replace("score\n", "score\n---|---|---|---\n"),
    ],
    ids=range(10),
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
    assert "exists already" in run("standings", folder, "-o", folder / "results.csv").stderr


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
    assert (page.count("&lt;i&gt;Cleo"), page.count("<i>")) == (2, 0)


def workbook(path, *sheets):
    """An .ods file with a sheet for each CSV text. Digits alone are a number."""

    def cell(text):
        kind = f'"float" office:value="{text}"' if text.isdigit() else '"string"'
        value = f" office:value-type={kind}><text:p>{text}</text:p>" if text else ">"
        return f"<table:table-cell{value}</table:table-cell>"

    def row(line):
        return f"<table:table-row>{''.join(map(cell, line.split(',')))}</table:table-row>"

    tables = "".join(
        f'<table:table table:name="{n}">{"".join(map(row, text.splitlines()))}</table:table>'
        for n, text in enumerate(sheets)
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{tables}</office:spreadsheet>")
    return path


def test_a_workbook_may_hold_the_roster_and_the_results(tmp_path):
    roster = "Entrants\n\nNo,Name,Club\n" + "".join(f"1,{n},Oslo\n" for n in ROSTER.splitlines())
    path = workbook(tmp_path / "club.ods", roster, "Club night\n\n" + RESULTS)
    assert table(path) == TABLE
    assert ("Dov Katz", 0, 0, 0) in table(path, "--roster", path)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("dropped-rows.csv", {"Ada": 1, "Sum": 1, "#1 Fay": 1}),
        ("skipped-rows.csv", {"Ana": 1, "Cy": 1, "Flo": 1, "Sum": 1}),
        ("second-header.csv", {"Ada": 2}),
        ("passed-over", {"Ana Ruiz": 2, "Cy": 1, "Di": 1}),
    ],
)
def test_every_row_with_two_players_is_a_match(name, expected):
    assert {player: wins for player, wins, *_ in table(EVENTS / name) if wins} == expected


def test_a_winner_without_a_score_is_no_forfeit():
    path = EVENTS / "passed-over" / "results.csv"
    converted = run("convert", path, "--to=blot").stdout
    for best, _ in (rows("standings", path), rows("standings", "-", stdin=converted)):
        assert (best["player"], best["wins"], best["forfeits_won"]) == ("Cy", 1, 0)


@pytest.mark.parametrize(
    "text",
    [
        RESULTS + "Dov Katz;Ana Ruiz;3;5-1\n",
        RESULTS + "# Dov Katz,Ana Ruiz,3,5-1\n",
        "Dov Katz,Ana Ruiz,3,5-1\n" + RESULTS,
    ],
    ids=["another delimiter", "commented out", "above the header"],
)
def test_a_row_that_is_not_counted_is_an_error(write, text):
    path = write("results.csv", text)
    assert (run("standings", path).exit_code, table(path)) == (1, TABLE)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("more.csv", "Ana Ruiz,Dov Katz,5-3\n", "no header row"),
        (
            "more.csv",
            "Spieler;Gegner;Punkte;Gegenpunkte\nAna;Dov;5;3\nBen;Cy;0;5\n",
            "no header row",
        ),
        ("more.txt", "Round 3\nAna Ruiz beat Dov Katz 5-3\n", "no header row"),
        ("more.csv", "white,black,Ergebnis\nAna,Dov,Ana\n", "no column called score"),
        (
            "mail.txt",
            "Dear all, " + random_match(1, turns=9).replace("\n", " "),
            "has backgammon moves",
        ),
        ("more.csv", "Round,Name,Opponent,Winner\n1,Ana,Ben,Ana\n", "no header row"),
        ("more.csv", ",Ana,Ben,Cy\nAna,,5-3,5-1\nBen,3-5,,2-5\n", "no header row"),
        ("more.txt", "Ana Ruiz 5, Ben Li 3\n", "no header row"),
        ("more.xlsx", b"PK\3\4\0\0", "damaged"),
        (
            "m.bgf",
            b"\x1f\x8b\0",
            "BGBlitz .bgf file, which blotbook does not read: export the match as .mat",
        ),
        ("m.dat", b'{"format":"BGF"}\n\x1f\x8b\0', "BGBlitz"),
        ("m.ogxm", '{"games": []}', ".ogxm file"),
    ],
    ids=range(12),
)
def test_a_file_that_looks_like_results_or_a_record_is_never_skipped(write, name, content, cause):
    write("results.csv", RESULTS)
    folder = write(name, content).parent
    for command in ("check", "standings"):
        done = run(command, folder)
        assert (done.exit_code, cause in done.stdout) == (1, True)


def test_unrelated_files_are_named(write):
    write("results.csv", RESULTS)
    write("notes.txt", "Club Night, 2-3 May\nRounds 1-3, Main Hall\nLunch, Bar, 12:15\n")
    write("day.txt", "Registration 9-10\nLunch 12-1\nFinal 4-6\n")
    write("a.csv", "First name,Last name,Table,Seat\nAna,Ruiz,1,1\nBen,Li,1,2\n")
    folder = write("photo.jpg", b"\xff\xd8\0").parent
    for command in (["check"], ["standings"], ["analyze"], ["convert", "--to=blot"]):
        done = run(*command, folder)
        assert (done.exit_code, "notes.txt and" in done.stderr, "photo.jpg" in done.stderr) == (
            0,
            True,
            True,
        )


@pytest.mark.parametrize(
    "saved",
    [
        (EVENTS / "roster-columns.csv").read_text(),
        "Players;;\r\n;;\r\nNO.;CLUB;PLAYER NAME\r\n1;Oslo;Ana Ruiz\r\n;;\r\n2;Bergen;Ben Li\r\n",
        "Surname\tFirst name\nRuiz\tAna\nLi\tBen\n",
        "1,Ana Ruiz,Oslo\n2,Ben Li,Bergen\n",
        "Club night\n\nPlayers:\n- Ana Ruiz\n# Cy is away\n- Ben Li,\n",
    ],
    ids=range(5),
)
def test_a_roster_may_have_a_header_and_other_columns(write, saved):
    found = table(EVENTS / "record-and-row", "--roster", write("roster.csv", saved))
    assert found == [("Ana Ruiz", 1, 0, 1), ("Ben Li", 0, 1, 0)]


def test_a_name_on_a_roster_may_have_a_comma(write):
    results = write("r.csv", 'white,black,score\n"Ruiz, Ana","Li, Ben",5-3\n')
    assert table(results, "--roster", write("roster.txt", "Ruiz, Ana\nLi, Ben\n"))[0][1] == 1


def test_a_title_gives_the_rows_below_it_their_round(write):
    path = write("r.csv", "Round 1\nwhite,black,score\nAna,Ben,5-3\nRound 2,,\nAna,Cy,5-3\n")
    best = rows("standings", path, "--crosstable")[0]
    assert [each["round"] for each in best["rounds"]] == ["1", "2"]


def test_a_result_may_be_written_as_on_paper(write):
    path = write("r.txt", "Event: Club\nWhite: Ana\nBlack: Ben\nWinner: Ben\n")
    assert table(path) == [("Ben", 1, 0, 0), ("Ana", 0, 1, 0)]


@pytest.mark.parametrize(
    ("text", "winners"),
    [
        ("white,black,winner,notes\nAna de la Cruz,bo77,bo77\n", ["bo77"]),
        ("winner,loser,score\nAna de la Cruz,bye,\n", ["Ana de la Cruz"]),
        ("white,black,score,a,b\nAna,Ben,5-3,won,lost\nCy,Dov,5-1\n", ["Ana", "Cy"]),
        ("winner,loser\nAna,Ben\n\nName,Wins,Losses\nAna,1,0\n", ["Ana"]),
    ],
    ids=range(4),
)
def test_no_row_is_taken_for_a_note_or_a_header(write, text, winners):
    path = write("r.csv", text)
    assert run("standings", path).exit_code == 0
    assert sorted(player for player, wins, *_ in table(path) if wins) == winners


@pytest.mark.parametrize(
    "row", ["#REF!,Ben", "Ana,#DIV/0!", "#NV,Ben", "Ana,3", "Next meeting on Tuesday, bring boards"]
)
def test_a_row_that_may_be_no_result_gives_no_win(write, row):
    path = write("r.csv", f"winner,loser\nCy,Dov\n{row}\n")
    assert run("standings", path).exit_code == 1
    assert [player for player, wins, *_ in table(path) if wins] == ["Cy"]


@pytest.mark.parametrize(
    ("title", "stage"),
    [
        ("Semi-finals", "semi-final"),
        ("ROUND 2 (Sunday)", "2"),
        ("2nd round:", "2"),
        ("Final,,,in the main hall", "final"),
        ("Runde zwei", ""),
        ("The tea urn is by the door", "1"),
    ],
)
def test_a_title_names_a_round_or_ends_the_last(write, title, stage):
    path = write("r.csv", f"white,black,score\nRound 1\nCy,Dov,5-3\n{title}\nAna,Ben,5-0\n")
    assert rows("standings", path, "--crosstable")[0]["rounds"][0]["round"] == stage


def test_an_empty_round_is_no_merged_cell_where_rounds_are_repeated(write):
    path = write("r.csv", "round,white,black,score\n1,Cy,Dov,5-3\n1,Eda,Flo,5-3\n,Ana,Ben,5-0\n")
    assert rows("standings", path, "--crosstable")[0]["rounds"][0]["round"] == ""


def test_a_far_cell_of_an_ods_file_is_refused_and_far_empty_ones_are_not(tmp_path):
    path = workbook(tmp_path / "club.ods", RESULTS)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    gap = '<table:table-cell table:number-columns-repeated="99"/>'
    gap = f'<table:table-row table:number-rows-repeated="999999">{gap}</table:table-row>'
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    for more, status in ((gap, 0), (f"{gap}<table:table-row>{cell}</table:table-row>", 2)):
        with zipfile.ZipFile(path, "w") as archive:
            for name, text in members.items():
                archive.writestr(name, text.replace("</table:table>", f"{more}</table:table>"))
        assert run("standings", path).exit_code == status


@pytest.mark.parametrize("value", ["-1e15", "1e300", "-10000000000", "nan"])
def test_no_duration_causes_a_traceback(tmp_path, value):
    with (
        zipfile.ZipFile(EVENTS / "long-duration.xlsx") as source,
        zipfile.ZipFile(path := tmp_path / "r.xlsx", "w") as archive,
    ):
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"10000000000", value.encode()))
    done = run("standings", path)
    assert "Ada Anchor" in done.stdout or "r.xlsx is not counted" in done.stderr


def test_a_result_below_the_standings_is_named(write):
    path = write("r.csv", "white,black,winner\nCy,Dov,Cy\nPlayer,Won,Lost\nCy,1,0\nEda,Flo,Eda\n")
    done = run("standings", path)
    assert (done.exit_code, "r.csv:5" in done.stdout) == (1, True)


def test_rows_with_one_match_id_are_still_several_matches(write):
    path = write("r.csv", "match id,white,black,score\nF,Ana,Ben,3-1\nF,Ana,Ben,3-2\n")
    assert table(path)[0][:2] == ("Ana", 2)
