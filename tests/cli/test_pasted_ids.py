import pytest

from tests.support import CASES, rows, run

START = "XGID=-b----E-C---eE---c-e----B-:0:0:1:{}:0:0:0:5:10"
FIRST, SECOND = START.format(42), START.format(61)


def best(text, *options):
    found = rows("hint", "-", "--level", "fast", *options, stdin=text)
    return [row["candidates"][0]["play"] for row in found]


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}\n{SECOND}\n",
        f"\ufeff{FIRST[5:]}\r\n\r\n{SECOND[5:]}",
        f"What about {FIRST}, or ({SECOND}).\nCongratulation\n",
        f"{FIRST}\n\nX:Ana   O:Ben\nWhite to play 42\n{SECOND}\n",
        f" GNU Backgammon  Position ID: 4HPwATDgc/ABMA\n   Match ID   : cAmqAAAAAAAE\n{SECOND}",
    ],
)
def test_each_position_in_a_text_is_answered(text):
    assert best(text) == ["8/4 6/4", "13/7 8/7"]


def test_what_show_prints_is_one_position_and_a_repeat_is_two():
    assert best(run("show", FIRST).stdout) == ["8/4 6/4"]
    assert len(best(f"{FIRST}\n{FIRST}")) == 2


def test_show_and_moves_take_every_position_or_the_one_picked():
    text = f"{FIRST}\n{SECOND}\n"
    assert run("show", "-", stdin=text).stdout.count("XGID=") == 2
    assert {(row["match"], row["roll"]) for row in rows("moves", "-", stdin=text)} == {
        (1, "42"),
        (2, "61"),
    }
    assert best(text, "--match", 2) == ["13/7 8/7"]
    assert "--match" in run("show", "-", "--svg", stdin=text).stderr


@pytest.mark.parametrize("form", ["blot", "sgf"])
def test_converted_ids_are_the_same_positions(form):
    converted = run("convert", "-", "--to", form, stdin=f"{FIRST}\n{SECOND}\n").stdout
    assert best(converted) == ["8/4 6/4", "13/7 8/7"]


@pytest.mark.parametrize(
    ("bad", "why"), [(FIRST[:30], "not a whole"), (FIRST.replace("E-C", "F-C"), "impossible")]
)
def test_a_bad_id_is_named_by_its_line(bad, why):
    done = run("show", "-", stdin=f"{FIRST}\n\n{bad}\n")
    assert (done.exit_code, "-:3: " in done.stderr, why in done.stderr) == (2, True, True)


def test_notes_that_quote_a_position_are_no_match_in_a_folder(tmp_path):
    (tmp_path / "notes.md").write_text(f"See {FIRST}\n")
    assert "no backgammon records" in run("check", tmp_path).stderr


@pytest.mark.parametrize("command", [("show", "-"), ("convert", "-", "--to", "blot")])
def test_a_text_that_only_starts_like_an_id_is_refused(command):
    done = run(*command, stdin="XGID= to follow\n")
    assert (done.exit_code, "not a backgammon record" in done.stderr) == (2, True)


QUOTED = (CASES / "formats" / "id-quoted.txt").read_text()


@pytest.mark.parametrize(
    "text",
    [
        QUOTED,
        QUOTED.replace(" ", "\xa0"),
        "".join(reversed(QUOTED.splitlines(keepends=True))),
        QUOTED.replace("\n>", "\n> the board comes between\n>").replace("ID", "Id"),
        "What about this?\n4HPwATDgc/ABMA\nQYkqASAAIAAA",
        "Position ID: 4HPwATDgc/ABMA (QYkqASAAIAAA)",
        "GNUbg ID: `4HPwATDgc/ABMA:QYkqASAAIAAA`",
    ],
)
def test_a_match_id_stays_with_its_position(text):
    assert ":1:-1:1:52:4:2:0:9:10" in run("show", "-", stdin=text).stdout


def test_an_autocorrected_id_is_read():
    text = (CASES / "formats" / "ids-autocorrected.txt").read_text("utf-8")
    assert run("show", "-", stdin=text).stdout.count("XGID=") == 3
    assert best(FIRST.replace("--", "—")) == ["8/4 6/4"]


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        ("4HPwATDgc/ABMA:cAkAAAAAAAA", "a Match ID has 12 characters"),
        ("Position ID: 4HPwATDgc/ABM Match ID: cAkAAAAAAAAA", "a Position ID has 14 characters"),
        ("Match ID: cAkAAAAAAAAA", "no Position ID"),
        (FIRST[6:], "not a whole"),
    ],
)
def test_what_only_looks_like_an_id_is_named(bad, why):
    done = run("show", "-", stdin=f"Try {FIRST}\nand {bad}\n")
    assert (done.exit_code, "-:2: " in done.stderr, why in done.stderr) == (2, True, True)
    assert why in run("show", bad).stderr


def test_a_cube_limit_of_0_is_no_limit():
    [row] = rows("hint", CASES / "formats" / "max-cube-zero.txt", "--level=fast")
    assert row["cube"]["available"]
