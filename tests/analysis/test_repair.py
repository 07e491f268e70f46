import re

import pytest

from blotbook.analysis.fixing import repaired, the_sure_repair
from tests.benchmarks.repairs import mistypings
from tests.support import CASES, POWER, random_match, record, replayed

CHOICE = random_match(5, games=1, Variant="triple-choice", Cube="off")
PLAIN = random_match(5, games=1, Cube="off")


def mistyped(text, pattern, typo, skip=12):
    """The errors after a typo in the first line that fits, with that line's number and text."""
    lines = text.split("\n")
    index = next(i for i in range(skip, len(lines)) if re.search(pattern, lines[i]))
    original, lines[index] = lines[index], re.sub(pattern, typo, lines[index], count=1)
    return replayed("\n".join(lines), repair=True).errors, (index + 1, original)


def offered(error):
    return [fix[:2] for fix in error.fixes[:3]]


@pytest.mark.parametrize(
    ("pattern", "typo"),
    [
        (r"13/", "14/"),
        (r"13/", "31/"),
        (r" 6(\d):", r" 1\1:"),
        (r"(: \d+/\d+) \d+/\d+$", r"\1"),
        (r"\. W", ". B"),
        (
            r"(\d+)/(\d+) (\d+)/(\d+)$",
            lambda m: "{}/{} {}/{}".format(*(25 - int(n) for n in m.groups())),
        ),
        (r"(\d)/", r"\1\\"),
        (r" ([1-6])/([1-6])$", r" \1\2"),
    ],
    ids=[
        "point",
        "swapped digits",
        "roll",
        "missing move",
        "player",
        "other side",
        "backslash",
        "no slash",
    ],
)
def test_one_typo_is_one_error_that_offers_the_original(pattern, typo):
    [error], original = mistyped(PLAIN, pattern, typo)
    assert original in offered(error)


def test_a_mistyped_reroll_is_found_turns_later():
    [error], original = mistyped(CHOICE, r"-> 6([1-4])", r"-> 5\1")
    assert error.span.line > original[0]
    assert original in offered(error)


def test_a_mistyped_face_is_found():
    text = random_match(2, games=1, turns=60, **POWER, Cube="off")
    [error], original = mistyped(text, r" 6@(\d+/)", r" 1@\1")
    assert original in offered(error)


def test_a_line_written_twice_is_deleted():
    [error], (number, _) = mistyped(PLAIN, r"^(.+)$", r"\1\n\1")
    assert offered(error)[0] == (number + 1, "")


def test_a_mat_row_is_repaired_in_place():
    rows = [
        "  1) 31: 8/5 6/5                 42: 8/4 6/3",
        "  2) 21: 13/10                   11: 4/3(2) 6/5(2)",
    ]
    [error] = replayed(
        "\n".join([" 1 point match", " Game 1", " A : 0   B : 0", *rows]), repair=True
    ).errors
    assert offered(error)[0] == (4, rows[0].replace("6/3", "6/4"))


def test_a_clean_record_searches_nothing(monkeypatch):
    monkeypatch.setattr("blotbook.analysis.repair.mending.Search", None)
    assert not replayed(CHOICE, repair=True).errors


def case(name):
    return (CASES / "repairs" / name).read_text("utf-8")


def guessed(text):
    return re.sub(r"(?m)^# was.*\n", "", repaired(text, 1, the_sure_repair))


def test_three_slips_on_a_sheet_give_three_errors_with_their_originals():
    text, right = case("three-slips.txt"), case("three-slips-right.txt").split("\n")
    errors = replayed(text, repair=True).errors
    assert len(errors) == 3
    for error, line in zip(errors, (12, 15, 22), strict=True):
        assert (line, right[line - 1]) in offered(error)
    # The last slip has several repairs, so the first two are not applied either.
    assert guessed(text) == text


def test_a_games_repairs_are_applied_together_even_in_one_row():
    right = case("three-slips-right.txt")
    text = right.replace("63 13/7 10/7", "63 13/7 10/8")
    text = text.replace("65 21/15* 21/16", "65 21/15* 21/17").replace("16/6", "16/8")
    assert len(replayed(text, repair=True).errors) == 3
    assert guessed(text) == right


@pytest.mark.slow
@pytest.mark.parametrize("text", [PLAIN, CHOICE], ids=["plain", "choice"])
def test_typos_are_traced_together_and_never_guessed_wrongly(text):
    several = [found for typos, found in mistypings(text.split("\n"), 1) if len(typos) > 1]
    assert [found.traced for found in several] == [True] * 5
    assert [found.one_error_each for found in several] == [True] * 5
    assert {found.guess for found in several} - {None} == {True}


def test_a_line_with_a_typo_may_pick_a_pair_that_another_typo_hid():
    body = "W holds 65; B holds 21; W 65: 24/13 -> 41; B 21: 13/10 -> 42; W 31: 8/5 6/5 -> 22"
    rest = "; B 42: 8/4 6/4 -> 11; W 22: 5/3(2) 13/11(2) -> 66; B resigns"
    text = record(body.replace("8/5", "9/5") + rest, Variant="single-choice")
    assert guessed(text) == record(body.replace("41", "31") + rest, Variant="single-choice")


def test_a_wrong_move_is_traced_but_not_guessed_and_the_star_that_shows_it_stays():
    text = case("fix-drops-star.blot")
    [error] = replayed(text, repair=True).diagnostics
    assert offered(error)[0] == (48, "40. W 21: 5/3 22/21* -> 54")
    assert guessed(text) == text


def test_no_hit_mark_is_touched_in_a_game_that_has_an_error():
    text = record("W 31: 8/5* 6/5; B 42: 8/4 6/4; W 61: 13/7 8/7; W wins 2")
    assert repaired(text, 1, None) == text
    assert "*" not in repaired(text.replace("W wins 2", "B resigns"), 1, None)


@pytest.mark.parametrize(
    ("name", "codes"),
    [("blocked-swapped.blot", ["blocked"]), ("hit-swapped.blot", ["false-hit", "no-piece"])],
)
def test_one_wrong_move_is_likelier_than_two_swapped_lines(name, codes):
    *faults, _unfinished = replayed(case(name), repair=True).diagnostics
    assert [fault.code for fault in faults] == codes
    assert not faults[-1].together
    assert "swapped" not in faults[-1].message


def test_a_missing_row_gives_one_error():
    lines = re.sub(r"(?m)^\d+\. ", "", CHOICE).split("\n")
    assert len(replayed("\n".join(lines[:16] + lines[18:]), repair=True).errors) == 1


def test_a_line_that_a_house_rule_allows_says_so_and_is_not_changed():
    text = case("inventors-opening.blot")
    [error] = replayed(text, repair=True).errors
    assert error.message.endswith("this line is legal under the house rule enter-24")
    assert guessed(text) == text


def test_a_missing_house_tag_is_one_error_and_is_added():
    text = case("slow-power.blot")
    [error] = replayed(text, repair=True).errors
    assert error.message.endswith("the game is legal under the house rule free-pass")
    assert guessed(text).replace('[House "free-pass"]\n', "") == text != guessed(text)
