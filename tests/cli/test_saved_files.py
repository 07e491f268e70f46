"""Files as people and programs really save them."""

import re

import pytest

from blotbook.notation import parse, write_blot
from tests.support import CASES, replayed, rows, run

FORMATS = CASES / "formats"


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u2009"], ids=ascii)
@pytest.mark.parametrize(
    "path", [FORMATS / "no-break-header.sheet", CASES / "sheets" / "paper-header.txt"], ids=str
)
def test_a_header_may_have_any_kind_of_space(path, space):
    plain = path.read_text("utf-8").replace("\xa0", " ")
    assert replayed(plain).rules.length == 1
    assert write_blot(parse(plain.replace(" ", space))) == write_blot(parse(plain))


def test_a_dropped_beaver_is_named_as_such():
    assert "a beaver cannot be dropped" in run("check", FORMATS / "dropped-beaver.blot").stdout


def test_a_match_has_no_centred_cube_above_1(write):
    done = run("hint", FORMATS / "centred-four.txt", "--level=fast")
    assert (done.exit_code, "a match has no centred cube at 4" in done.stderr) == (2, True)
    path = write("m.blot", run("convert", FORMATS / "centred-four.txt", "--to=blot").stdout)
    done = run("show", path)
    assert (done.exit_code, "a match has no centred cube at 4" in done.stderr) == (0, True)


def test_an_emoji_in_a_comment_of_xg_is_kept():
    done = run("convert", FORMATS / "emoji.xg", "--to=blot")
    assert re.search("[\U0001f300-\U0001faff]", done.stdout)


def test_the_replay_goes_on_past_a_stray_cell():
    [row] = rows("check", FORMATS / "stray-cell.mat")
    assert [(d["line"], d["code"]) for d in row["diagnostics"]] == [
        (5, "syntax"),
        (7, "wrong-distance"),
    ]


@pytest.mark.parametrize(
    ("copy", "left"),
    [
        ("2. B 43: 24/21 13/9 {The usual reply.}", "2. B 43: 24/21 13/9\n{The usual reply.}"),
        ("2. B 43: 13/9 24/21 # again", "2. B 43: 24/21 13/9\n# again"),
        ("2. B 43: 24/21 13/9 !", "2. B 43: 24/21 13/9 !"),
    ],
)
def test_a_repeated_turn_is_dropped_and_its_notes_stay(write, copy, left):
    text = (FORMATS / "repeat-with-note.blot").read_text("utf-8")
    path = write("m.blot", re.sub(r"2.*\}", copy, text))
    assert run("check", "--fix", "--guess", path).exit_code == 0
    kept = re.sub(r"# was: .*\n", "", path.read_text())
    assert kept == f"Game 1\n1. W 31: 8/5 6/5\n{left}\n3. W 61: 13/7 8/7\nB resigns\n"
