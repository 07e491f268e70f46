import re
from random import Random

import pytest

from blotbook.analysis.identity.names import near_duplicates
from blotbook.analysis.tournament.dice_audit import (
    DiceCount,
    audit,
    count_dice,
    doubles_p_value,
    faces_p_value,
)
from tests.support import CASES, SAMPLES, random_match, record, replayed, rows, run


def results(*matches):
    return "".join(
        f'[White "{white}"]\n[Black "{black}"]\n[Length '
        f'"5"]\n[Round "{number}"]\n[Result "{result}"]\n'
        for number, (white, black, result) in enumerate(match.split(",") for match in matches)
    )


def ranking(*matches):
    return [(row["rank"], row["player"]) for row in rows("standings", "-", stdin=results(*matches))]


def test_a_tie_goes_to_the_winner_between_the_tied():
    assert ranking("A,B,4-5", "A,C,5-0", "B,D,0-5", "D,E,5-0", "C,E,0-5")[0] == (1, "D")
    assert ranking("A,B,4-5", "A,C,5-0", "B,C,0-5", "A,D,5-0", "B,D,5-4")[:2] == [
        (1, "B"),
        (2, "A"),
    ]


def test_then_to_buchholz_then_to_points_and_otherwise_the_rank_is_shared():
    assert ranking("A,C,5-0", "B,D,5-4", "D,E,5-0")[:2] == [(1, "B"), (2, "A")]
    assert ranking("A,C,5-4", "B,D,5-0")[:2] == [(1, "B"), (2, "A")]
    assert ranking("A,C,8-0", "B,D,5-0")[:2] == [(1, "A"), (1, "B")]


def test_byes_and_forfeits_are_wins_without_points():
    first, second = rows("standings", "-", stdin=results("A,bye,W", "B,A,B"))
    assert [first[key] for key in ("player", "wins", "byes", "forfeits_won", "points_for")] == [
        "A",
        2,
        1,
        1,
        0,
    ]
    assert (second["losses"], second["forfeits_lost"]) == (1, 1)


def test_faulty_unfinished_and_repeated_matches_are_marked():
    faulty = record("W 31: 8/4 6/5; B resigns", White="A", Black="B", Length=1)
    twice = record("W 31: 8/5 6/5; B resigns", White="A", Black="C", Length=1) * 2
    text = twice + faulty + record("W 31: 8/5 6/5", White="A", Black="D", Length=3)
    done, best = run("standings", "-", stdin=text), rows("standings", "-", stdin=text)[0]
    assert (done.exit_code, best["wins"], best["matches_with_errors"], best["unfinished"]) == (
        1,
        2,
        1,
        1,
    )
    for note in ("is counted once", "has 1 error", "is not counted"):
        assert note in done.stdout


def test_aliases_join_names_and_near_duplicates_are_named(write):
    text = results("Ada Finch,B,5-0", "ada  finch,C,5-0", "A. Finch,D,5-0")
    assert "may be one player" in run("standings", "-", stdin=text).stdout
    for option in (
        ("--alias", "A. Finch=Ada Finch"),
        ("--aliases", write("a.txt", "# club\nA. Finch = Ada Finch\r\n")),
    ):
        assert rows("standings", "-", *option, stdin=text)[0]["wins"] == 3


def test_near_duplicates():
    names = [
        "Zoë Marsh",
        "Zoe Marsh",
        "Marsh, Zoe",
        "Player 1",
        "Player 2",
        "Ana",
        "Ben",
        "Jonathan Reed",
        "Jonathon Reed",
    ]
    assert {second for _, second in near_duplicates(names)} == {
        "Zoe Marsh",
        "Marsh, Zoe",
        "Jonathon Reed",
    }


def test_names_stay_text_in_every_format():
    text = results("=A|<b>,B,5-0")
    assert r"=A\|&lt;b&gt;" in run("standings", "-", "--format=markdown", stdin=text).stdout
    assert "1,'=A|<b>,1,0" in run("standings", "-", "--format=csv", stdin=text).stdout


def test_analyze_adds_ratings_and_luck():
    text = random_match(1, turns=10, White="A", Black="B")
    assert all(
        row["rating"] > 10 and "luck" in row
        for row in rows("standings", "-", "--analyze", "--level=fast", stdin=text)
    )


def test_the_audit_counts_fresh_dice_and_never_the_picks():
    body = (
        "W holds 66 21; B holds 43 21; W 66: 24/18(2) 13/7(2) -> 31; "
        "B 21: 13/10 -> xx; W holds 21 31"
    )
    white, black = count_dice(replayed(record(body, Variant="double-choice")))
    assert (white, black.rolls) == (DiceCount(3, 1, [2, 1, 1, 0, 0, 2]), 2)
    assert [
        count.rolls for count in count_dice(replayed(record("W 31: 8/5 6/5; B 21: 13/10")))
    ] == [0, 1]


def test_p_values_match_the_tables():
    assert doubles_p_value(DiceCount(3, 3)) == pytest.approx(1 / 216)
    # Chi-square is 11.2 with five degrees of freedom.
    assert faces_p_value(DiceCount(30, 5, [16, 4, 14, 6, 12, 8])) == pytest.approx(0.0476, abs=1e-3)


def test_a_large_honest_field_is_rarely_accused_and_a_cheat_is():
    rng = Random(0)

    def player(rolls=60):
        dice = [(rng.randint(1, 6), rng.randint(1, 6)) for _ in range(rolls)]
        faces = [sum(roll.count(face) for roll in dice) for face in range(1, 7)]
        return DiceCount(rolls, sum(a == b for a, b in dice), faces)

    fields = [{str(n): player() for n in range(32)} for _ in range(40)]
    assert sum(min(map(min, audit(field).values())) < 0.05 for field in fields) <= 5
    assert audit(fields[0] | {"cheat": DiceCount(60, 30, [20] * 6)})["cheat"][0] < 0.001


def wins(source, **given):
    return {row["player"]: row["wins"] for row in rows("standings", source, **given)}


@pytest.mark.parametrize(
    ("name", "expected", "note"),
    [
        ("results-order", {"Ben": 1, "Cleo": 1, "Ana": 0}, "1 bye"),
        ("results-event", {"Ben": 1, "Cleo": 1, "Ana": 0, "Dov": 0}, "7          3"),
        ("same-round-two", {"Ana": 2, "Ben": 1}, "is counted too"),
        ("weekly", {"Ana": 2, "Ben": 0}, ""),
        ("forfeit-both", {"Ana": 0, "Ben": 0}, "conflicts with"),
    ],
)
def test_results_without_games(name, expected, note):
    path = CASES / "standings" / f"{name}.blot"
    assert (wins(path), note in run("standings", path).stdout) == (expected, True)


def test_a_blank_line_does_not_part_a_match_from_its_result():
    one = '[Event "Open"]\n\n[White "A"]\n[Black "B"]\n[Result "5-3"]\n'
    assert wins("-", stdin=one * 2) == {"A": 2, "B": 0}


def test_look_alikes_who_sat_in_one_round_are_two_people():
    shown = run("standings", CASES / "standings/names.blot").stdout
    assert re.findall(r"- error: (.*) may be one player", shown) == ["Ana Ruiz and Ana"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (record("W 31: 8/5 6/5; B resigns"), "does not name its players"),
        ('[White "A"]\n[Result "5-3"]\n', "does not name both"),
        ('[White "A"]\n[Result "B"]\n', "does not name both"),
        ('[White "A"]\n[Black "?"]\n[Result "3-5"]\n', "does not name both"),
        ('[White "A"]\n[Black "a"]\n[Result "3-5"]\n', "on both sides"),
        (
            record("W 31: 8/5 6/5; W wins 1", White="A", Black="B", Variant="chess"),
            "none of its turns",
        ),
        (record("W 31: x; B resigns", White="A", Black="B"), "none of its turns"),
    ],
)
def test_a_match_that_cannot_be_trusted_is_listed_and_not_counted(text, reason):
    table = wins("-", stdin=text)
    assert (table.keys() <= {"A", "B"}, any(table.values())) == (True, False)
    assert reason in run("standings", "-", stdin=text).output


def test_of_two_records_of_a_match_the_whole_one_counts_and_neither_if_they_conflict():
    whole = random_match(1, games=1, turns=30, White="A", Black="B", Cube="off")
    cut = re.sub(r". resigns(.|\n)*", "", whole)
    assert sum(wins("-", stdin=cut + whole).values()) == 1
    assert sum(wins("-", stdin=f"{cut}W resigns\n{cut}B resigns\n").values()) == 0


def test_the_audit_leaves_out_rolls_that_a_scribe_may_have_made_up():
    def counted(white, black, turn):
        return count_dice(replayed(record(f"W has {white}; B has {black}; W {turn}")))[0].rolls

    assert counted("bar 13(3)", "6(2) 5(2) 4(2) 3(2) 2(2) 1(2)", "66: pass") == 0
    assert counted("bar 13(3)", "6(2) 5(2)", "21: bar/22") == 0
    assert counted("1(2)", "6(2)", "66: 1/off(2)") == 0
    assert counted("13(3)", "6(2)", "66: 13/8") == 0
    assert counted("13(3)", "6(2)", "21: 13/10") == 1


@pytest.mark.parametrize("form", ["text", "markdown", "csv", "jsonl"])
def test_the_audit_can_be_left_out(form):
    command = "standings", SAMPLES / "backgammon.blot", "--format", form
    assert ("unusual" in run(*command).stdout, "unusual" in run(*command, "--no-audit").stdout) == (
        True,
        False,
    )


def test_every_record_in_a_conflict_is_left_out():
    forfeit = '[White "A"]\n[Black "B"]\n[Round "1"]\n[Result "{}"]\n'
    assert wins("-", stdin="".join(map(forfeit.format, "WBW"))) == {"A": 0, "B": 0}


def test_a_result_is_not_given_to_the_unplayed_pairing_before_it():
    text = '[White "C"]\n[Black "D"]\n\n[Result "3-7"]\n[White "A"]\n[Black "B"]\n'
    assert wins("-", stdin=text) == {"B": 1, "A": 0, "C": 0, "D": 0}
