import re

import pytest

from tests.support import POWER, random_match, replayed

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
    monkeypatch.setattr("blotbook.analysis.repair.mending.Mender", None)
    assert not replayed(CHOICE, repair=True).errors
