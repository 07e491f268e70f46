"""`check`, `standings` and `study` agree on which records are one match."""

import re
from itertools import permutations

import pytest

from tests.support import CASES, random_match, record, rows, run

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
        (bare(Event="Open"), 2),
        (bare(Round="3"), 2),
        (bare(Date="2026-03-15"), 2),
        (bare("5-3"), 2),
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
