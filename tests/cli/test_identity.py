"""`check`, `standings` and `study` agree on which records are one match."""

import re
from collections import Counter
from itertools import permutations

import pytest

from tests import clubs
from tests.support import CASES, SAMPLES, random_match, record, rows, run

EVENTS = CASES / "events"
LONG = random_match(3, games=3, turns=40, White="Ana", Black="Ben", Length=9, Cube="off")


def wins(*paths, stdin=None):
    return {row["player"]: row["wins"] for row in rows("standings", *paths, stdin=stdin)}


def codes(*paths, stdin=None):
    return [d["code"] for row in rows("check", *paths, stdin=stdin) for d in row["diagnostics"]]


def played(first="31: 8/5 6/5", **tags):
    return record(f"W {first}; B resigns", White="Ana", Black="Ben", Length=1, **tags)


def bare(result="1-0", **tags):
    tags = {"White": "Ana", "Black": "Ben", "Result": result} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n"


def test_a_transcript_and_its_row_are_one_match():
    done = run("standings", EVENTS / "record-and-row", "--strict")
    assert (done.exit_code, "are one match" in done.stderr) == (0, True)
    assert wins(EVENTS / "record-and-row") == {"Ana Ruiz": 1, "Ben Li": 0}
    assert codes(EVENTS / "record-and-row") == []


def test_two_copies_are_one_match_and_the_note_says_where_they_differ():
    assert wins(EVENTS / "two-copies") == {"Ines": 1, "Otto": 0}
    for command in (["check"], ["standings"], ["study", "--level=fast"]):
        said = run(*command, EVENTS / "two-copies").output
        assert "differ in game 1, turn 13 (64 here, 65 there)" in said


def without_line(text, start):
    return re.sub(rf"(?m)^{start}.*\n", "", text, count=1)


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: re.sub(r"(?m)^(2\. .) ..", r"\1 66", text),
        lambda text: without_line(text, r"3\. "),
        lambda text: without_line(without_line(text, r"3\. "), r"12\. "),
        lambda text: text[: text.index("Game 2")],
        lambda text: re.sub(r"(?s)Game 1.*?(?=Game 2)", "", text),
        lambda text: re.sub(r"(?s)Game 2.*?(?=Game 3)", "", text),
        lambda text: text.replace('"Ana"', '"A. Ruiz"').replace(
            "[Cube", '[Date "2026-01-01"]\n[Cube'
        ),
    ],
    ids=["typos", "a turn", "two turns", "the end", "the start", "the middle", "names"],
)
def test_a_copy_is_known_despite_slips_and_gaps(retyped):
    assert retyped(LONG) != LONG
    for text in (LONG + retyped(LONG), retyped(LONG) + LONG):
        assert codes("-", stdin=text).count("duplicate-match") == 1


def test_two_parts_and_the_whole_are_one_match():
    whole = LONG.replace('[Length "9"]\n', "")
    parts = whole[: whole.index("Game 2")], re.sub(r"(?s)Game 1.*?(?=Game 3)", "", whole)
    for order in permutations([*parts, whole]):
        assert sum(wins("-", stdin="".join(order)).values()) == 1


def test_short_games_of_different_players_are_different_games():
    files = EVENTS / "short-monday.blot", EVENTS / "short-friday.blot"
    assert rows("study", *files, "--level=fast", "--player=Ana")[0]["games"] == 2
    assert (wins(*files)["Ana"], codes(*files)) == (2, [])


@pytest.mark.parametrize(
    ("row", "count"),
    [
        (bare(), 1),
        (bare("W wins"), 1),
        (bare("0-1", White="ben", Black="Ana"), 1),
        (bare(Event="club night", Round="R2", Date="14 March 2026"), 1),
        (bare(Event="Open"), 1),
        (bare(Round="3"), 2),
        (bare(Date="2026-03-15"), 2),
        (bare("5-3"), 1),
        (bare() * 2, 2),
    ],
    ids=range(9),
)
def test_a_bare_result_pairs_off_with_at_most_one_transcript(row, count):
    transcript = played(Event="Club night", Round=2, Date="2026-03-14")
    assert wins("-", stdin=transcript + row)["Ana"] == count
    assert wins("-", stdin=row + transcript)["Ana"] == count


def test_results_find_their_own_transcripts_in_any_order():
    records = played(Round=1), played("42: 8/4 6/4", Round=2), bare(), bare(Round=1)
    assert {wins("-", stdin="".join(order))["Ana"] for order in permutations(records)} == {2}


def test_a_date_that_could_be_two_days_is_the_one_that_a_transcript_has():
    assert wins("-", stdin=played(Date="2026-04-03") + bare(Date="3/4/2026"))["Ana"] == 1


def test_a_row_gives_its_round_to_its_transcript():
    best, _ = rows("standings", "-", "--crosstable", stdin=played() + bare(Round=4))
    assert best["rounds"] == [{"round": "4", "opponent": "Ben", "result": "win", "score": [1, 0]}]


def test_another_winner_in_the_same_round_is_a_conflict():
    text = played(Round=1) + bare("0-1", Round=1)
    assert (wins("-", stdin=text), codes("-", stdin=text)) == (
        {"Ana": 0, "Ben": 0},
        ["conflicting-results"],
    )
    assert wins("-", stdin=played(Round=1) + bare("0-1", Round=2)) == {"Ana": 1, "Ben": 1}


def test_a_final_may_be_several_matches():
    text = played(Round="Final") + "".join(bare(r, Round="Final") for r in ("1-0", "0-1", "1-0"))
    assert wins("-", stdin=text) == {"Ana": 2, "Ben": 1}
    assert "is counted too" in run("standings", "-", stdin=bare() * 2).stdout


def test_a_pairing_without_a_result_is_its_transcript():
    best, _ = rows("standings", "-", stdin=bare("*", Round=1) + played(Round=1))
    assert (best["wins"], best["unfinished"]) == (1, 0)


@pytest.mark.parametrize("day", ["3/14/26", "14/03/26", "14-Mar-26", "Sat 14 March", "spring"])
def test_a_spreadsheets_short_date_is_the_transcripts(day):
    assert wins("-", stdin=played(Date="2026-03-14") + bare(Date=day))["Ana"] == 1
    assert wins("-", stdin=played(Date="2026-03-21") + bare(Date=day))["Ana"] == 1 + (
        day != "spring"
    )


def test_a_row_finds_its_match_under_the_names_of_any_copy():
    whole = LONG.replace('[Length "9"]\n', "")
    row = bare("{}-{}".format(*rows("check", "-", stdin=whole)[0]["matches"][0]["score"]))
    found = wins("-", stdin=whole.replace('"Ana"', '"ana77"') + whole + row)
    assert (found.keys(), sum(found.values())) == ({"Ana", "Ben"}, 1)


def test_a_record_that_gives_positions_instead_of_moves_is_a_transcript():
    path = CASES / "formats" / "nack.xg"
    converted = run("convert", path, "--to=blot").stdout
    assert "duplicate-match" in codes(path, "-", stdin=converted)


@pytest.mark.slow
def test_a_table_with_status_0_is_right(tmp_path):
    verdicts = Counter()
    for seed in range(2000, 2080):
        (folder := tmp_path / str(seed)).mkdir()
        verdicts[clubs.verdict(seed, folder)] += 1
    assert verdicts["wrong in silence"] == 0
    assert verdicts["right"] >= 76


@pytest.mark.parametrize(
    ("name", "winners", "status", "said"),
    [
        ("won-lost-note.csv", "Ada Cleo Finn", 0, ""),
        ("second-table.xlsx", "Ada Cleo Eda", 0, ""),
        ("losers-score", "Ada", 0, r"results.csv:2: .* has 3-2, .*m.blot:1 has 3-1"),
        ("score-reversed", "", 1, "3-0 may be the wrong way round"),
        ("event-spelt-twice", "Ada", 0, "Spring Cup 2027 is taken to be .* Spring Cup"),
        ("title-row", "Ada Ada Bo", 0, ""),
        ("two-positions.blot", "Bo Bo", 0, ""),
        ("two-online", "Bo Bo", 0, ""),
        ("hidden-sheet.xlsx", "Ada", 0, "the hidden sheet Last year is left out"),
        ("error-cell.xlsx", "Ada", 1, "xlsx:3: .*#N/A"),
        ("long-duration.xlsx", "", 2, "long-duration.xlsx .* out of range"),
        ("far-cell.xlsx", "", 2, "reaches row 1,000,000 and column 26"),
        ("surname-winner.csv", "", 1, "csv:2: .* either player(.|\n)*csv:3: .* either player"),
        ("bye-twice.csv", "Ada Cleo", 0, "csv:4: .* counted once"),
    ],
)
def test_the_wins_of_an_untidy_event(name, winners, status, said):
    done, table = run("standings", EVENTS / name), wins(EVENTS / name)
    assert sorted(name.split()[0] for name in Counter(table).elements()) == winners.split()
    assert done.exit_code == status
    assert re.search(said, done.output)


def test_one_seed_in_two_variants_is_two_matches():
    files = SAMPLES / "power-transfer.blot", SAMPLES / "single-choice.blot"
    assert not {"duplicate-match", "conflicting-results"} & {*codes(*files)}


def test_the_same_dice_with_other_plays_or_another_length_are_another_match():
    def game(*plays, length=1):
        turns = "W 31: {}; B 42: {}; B resigns".format(*plays)
        return record(turns, White="Ana", Black="Ben", Length=length)

    usual = "8/5 6/5", "8/4 6/4"
    assert codes("-", stdin=game(*usual) * 2) == ["duplicate-match"]
    assert codes("-", stdin=game(*usual) + game("24/20", "24/18")) == []
    assert codes("-", stdin=game(*usual) + game(*usual, length=0)) == []
    assert codes("-", stdin=LONG + LONG.replace('"9"', '"11"')).count("duplicate-match") == 0


def test_a_ladder_gets_one_note_and_one_line():
    assert run("standings", EVENTS / "ladder.csv").stdout.count("counted too") == 1
    listed = run("check", EVENTS / "ladder.csv").stdout.splitlines()
    assert listed[0].endswith("ladder.csv: 30 results among 3 players")
    assert "(and 17 more like it)" in listed[1]


@pytest.mark.parametrize("options", [(), ("--like", "4HPwATDgc/ABMA:cAkAAAAAAAAA")], ids=bool)
def test_find_lists_a_decision_once_however_often_it_is_recorded(options):
    for _ in ("analysed", "saved"):
        done = run("find", EVENTS / "two-formats", "--level=fast", *options)
        assert "Listed 1 decision from 1 match." in done.stderr


@pytest.mark.parametrize(
    ("records", "said"),
    [
        ([played(), bare("0-1")], "about who won"),
        ([played(), bare("5-3")], "may be two matches"),
        ([played(Round=1), bare(Round=1, White="ana77")], "a slip in a round or a name"),
        (
            [played(Round=1), bare(Round=2), bare(Round=1, Black="Cy")],
            "a slip in a round or a name",
        ),
        ([played(Round=3), bare(Round="Final")], "no result is of round 3"),
        ([bare(Round=1), bare("W", Black="bye", Round=1)], "both a bye and a match"),
        ([bare(White="Ana Ruiz"), bare(White="Ana Riuz", Black="Cy")], "may be one player"),
        ([record("W 31: 8/5 6/5; B resigns", Length=1), bare()], "does not name its players"),
        ([LONG, LONG.replace('"Ana"', '"dicey"')], "has dicey for Ana"),
    ],
    ids=range(9),
)
def test_what_could_change_the_wins_is_an_error(records, said):
    done = run("standings", "-", stdin="".join(records))
    assert done.exit_code == 1
    assert done.output.count(said) == 1


def test_a_second_copy_of_a_table_is_an_error(write, tmp_path):
    for name in ("results.csv", "results (1).csv"):
        write(name, "white,black,score\nAna,Ben,5-3\nCy,Dov,5-1\nAna,Cy,2-5\n")
    done = run("standings", tmp_path)
    assert done.exit_code == 1
    assert "3 results of this file are also in" in done.stdout


def test_two_players_who_alone_lack_a_match_may_have_met_twice():
    others = (("Cy", "Dov"), ("Dov", "Eda"), ("Eda", "Cy"))
    text = played() + bare() + "".join(bare(White=a, Black=b) for a, b in others)
    assert "there may have been two" in run("standings", "-", stdin=text).stdout
    assert run("standings", "-", stdin=text + bare()).exit_code == 0


def test_a_misspelt_transcript_finds_its_row_unless_both_are_known_people():
    transcript = played().replace('"Ana"', '"A. Ruiz"')
    assert wins("-", stdin=transcript + bare(White="Ana Ruiz")) == {"Ana Ruiz": 1, "Ben": 0}
    met = bare(White="Ana Ruiz") + bare(White="Ana Ruiz", Black="A. Ruiz")
    assert wins("-", stdin=transcript + met) == {"Ana Ruiz": 2, "A. Ruiz": 1, "Ben": 0}


def test_a_shared_round_counts_for_more_than_a_shared_score():
    def won(loser, **tags):
        games = f"Game 1 (2-{loser}); W 31: 8/5 6/5; B resigns"
        return record(games, White="Ana", Black="Ben", Length=3, **tags)

    other = won(2).replace("31: 8/5 6/5", "42: 8/4 6/4")
    text = won(1, Round=1) + other + bare("3-2", Round=1) + bare("3-2", Round=2)
    assert wins("-", stdin=text)["Ana"] == 2


def test_half_a_transcript_without_a_length_is_no_conflict():
    half = record("W 31: 8/5 6/5; W resigns", White="Ana", Black="Ben")
    assert wins("-", stdin=half + bare("5-2")) == {"Ana": 1, "Ben": 0}
