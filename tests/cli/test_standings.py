from random import Random

import pytest

from blotbook.analysis.tournament.dice_audit import (
    DiceCount,
    audit,
    count_dice,
    doubles_p_value,
    faces_p_value,
)
from blotbook.analysis.tournament.names import near_duplicates
from tests.support import random_match, record, replayed, rows, run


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
    text = results("A,C,5-0") * 2 + faulty + record("W 31: 8/5 6/5", White="A", Black="D", Length=3)
    done, best = run("standings", "-", stdin=text), rows("standings", "-", stdin=text)[0]
    assert (done.exit_code, best["wins"], best["matches_with_errors"], best["unfinished"]) == (
        1,
        2,
        1,
        1,
    )
    for note in ("is counted once", "has 1 error", "is not counted"):
        assert note in done.stdout


def test_aliases_join_names_and_near_duplicates_get_a_warning(write):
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
