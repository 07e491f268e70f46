"""`check --fix` mends spelling, and never makes up history unasked."""

import os
import re
import subprocess
import sys

import pytest

from blotbook.notation import read
from tests.support import CASES, POWER, SAMPLES, random_match, record, replay, rows, run

GOOD = record("W 31: 8/5 6/5; B 42: 8/4 6/4; W 22: 5/3(2) 24/22(2); B resigns")
TYPO = GOOD.replace("8/5", "9/5")
SLIPS = {
    "no-cube": "a double and its take may be missing",
    "resign-swap": "contradicts itself about who won",
    "swapped-turns": "turns 8 and 10 are swapped",
    "swapped-turns2": "turns 18 and 20 are swapped",
    "skip-last": "turn 4 is missing",
    "wrong-variant": "legal as Triple-Choice",
    "stray-word": "`hit` is a stray word",
}


def fixed(write, text, *options):
    run("check", "--fix", *options, path := write("m.blot", text))
    return path.read_text("utf-8")


def errors(text):
    return [d for d in rows("check", "-", stdin=text)[0]["diagnostics"] if d["severity"] == "error"]


@pytest.mark.parametrize("name", SLIPS)
def test_the_real_slip_is_named_and_the_file_is_left_alone(case, name):
    path = case(f"fixes/{name}.blot")
    text = path.read_text()
    [error] = errors(text)
    assert SLIPS[name] in error["message"]
    assert (run("check", "--fix", path).exit_code, path.read_text()) == (1, text)


@pytest.mark.parametrize("name", ["no-cube", "resign-swap", "skip-last"])
def test_even_guessing_leaves_what_has_no_one_repair(write, name):
    text = (CASES / f"fixes/{name}.blot").read_text()
    assert fixed(write, text, "--guess") == text


def test_guessing_puts_swapped_turns_back_and_mends_the_variant(write):
    first, second, variant = (
        fixed(write, (CASES / f"fixes/{name}.blot").read_text(), "--guess")
        for name in ("swapped-turns", "swapped-turns2", "wrong-variant")
    )
    assert "# was: 10. B 61: 13/7 6/5 -> 62\n8. B 42: 13/9 8/6 -> 61\n" in first
    assert re.sub("# was.*\n", "", first) == re.sub("# was.*\n", "", second)
    assert '# was: [Variant "double-choice"]\n[Variant "triple-choice"]\n' in variant
    assert errors(first) == errors(variant) == []


def test_slips_are_found_without_turn_numbers_too():
    swapped = re.sub(r"(?m)^\d+\. ", "", (CASES / "fixes/swapped-turns.blot").read_text())
    [error] = errors(swapped)
    assert [fix["line"] for fix in error["together"]] == [115, 117]
    [error] = errors(record("W 31: 8/5 6/5; W 42: 8/4 6/4; B 21: 13/10; W 21: 13/10"))
    assert ("a turn of Black's is missing" in error["message"], error["fixes"]) == (True, [])


def test_a_missing_row_of_a_mat_file_is_named():
    text = re.sub(r"(?m)^  4\).*\n", "", (SAMPLES / "backgammon.mat").read_text(), count=1)
    assert ["a row is missing" in error["message"] for error in errors(text)] == [True]


def test_a_typo_is_a_guess_that_keeps_the_old_line(write):
    assert fixed(write, TYPO) == TYPO
    assert fixed(write, TYPO, "--guess") == GOOD.replace("W 31", "# was: W 31: 9/5 6/5\nW 31")
    several = record("W 31: 8/5; B resigns")
    assert fixed(write, several, "--guess") == several


def test_guessing_says_why_it_left_an_error(write):
    several, clear = write("a.blot", record("W 31: 8/5; B resigns")), write("b.blot", TYPO)
    assert "clearly the best" in run("check", "--fix", "--guess", several).stderr
    assert run("check", "--fix", "--guess", clear).stderr == ""


def test_a_guess_in_a_mat_file_is_noted_before_the_games(write):
    path = write("m.mat", (SAMPLES / "tournament/round1-ada-bo.mat").read_bytes())
    assert run("check", "--fix", "--guess", path).exit_code == 0
    assert re.search(r"; # was: 22\) 65: 13/9 .*\n 3 point match", path.read_text())


@pytest.mark.parametrize("tags", [{}, {"Variant": "triple-choice"}, POWER], ids=str)
def test_every_safe_edit_is_applied_however_many_there_are(write, tags):
    text = random_match(3, games=3, turns=120, **tags)
    careless = text.replace("*", "").replace("doubles", "dubles").replace('"]', '"')
    careless = re.sub(r"(?m)^\d+\. (. \d\d):", r"1. \1;", careless)
    careless = careless if tags is POWER else careless.replace("/", "\\")
    assert fixed(write, careless) == text


def test_hit_marks_are_added_and_removed_and_a_hit_in_passing_gets_its_stop(write):
    position = "W has 13 8; B has 18(2) 13 1; "
    assert "W 61: 13/12*/6\n" in fixed(write, record(position + "W 61: 13/6"))
    assert "W 21: 13/12* 8/06 {x}\n" in fixed(write, record(position + "W 21: 13/12 8/06 {x}"))
    assert "W 32: 13/10 8/6\n" in fixed(write, record(position + "W 32: 13/10* 8/6"))


def test_marks_and_numbers_that_may_be_evidence_are_kept(write):
    text = record("1. W 31: 8/5 6/5; 2. B 61: 13/7 8/7; 3. W 42: 8/4 6/4; 5. W 53: 8/3* 6/3")
    assert fixed(write, text) == text
    assert "5. W 53" in run("fmt", "-", stdin=text).stdout
    legal = record("3. W 42: 8/4 6/4; 2. B 61: 13/7 8/7; 1. W 31: 8/5 6/5; B resigns")
    assert fixed(write, legal) == legal
    assert [d["code"] for d in rows("check", "-", stdin=legal)[0]["diagnostics"]] == [
        "turn-numbers"
    ]


def test_counting_by_rows_or_counting_the_cube_is_no_slip(write):
    for body in (
        "1. W 31: 8/5 6/5; 1. B 61: 13/7 8/7; 2. W 42: 8/4 6/4; 2. B 53: 8/3 6/3",
        "1. W 31: 8/5 6/5; B 61: 13/7 8/7; 2. W 42: 8/4 6/4; B 53: 8/3 6/3",
        "1. W 31: 8/5 6/5; 2. B 61: 13/7 8/7; 3. W doubles; 4. B takes; 5. W 42: 8/4 6/4",
    ):
        text = record(f"{body}; B resigns")
        assert (fixed(write, text), rows("check", "-", stdin=text)[0]["diagnostics"]) == (text, [])


@pytest.mark.parametrize(
    "line",
    [
        "Blake 31: 8/5 6/5",
        "W 31: 8/5 {open 6/5",
        "W 31: 8/5 6/5 {open # secret",
        "[Event Club # secret]",
        "1. W 31: 8/5 6/5\n4. B 61: 13/7 8/7",
        '; [Length "5"]',
    ],
)
def test_a_respelling_that_could_change_the_meaning_is_not_safe(write, line):
    text = f'[White "Ana"]\nGame 1\n{line}\nB resigns\n'
    assert fixed(write, text) == text


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"\n", 1)])
def test_on_a_terminal_each_guess_is_shown_with_its_board(write, answer, status):
    path, (ours, theirs) = write("m.blot", TYPO), os.openpty()
    os.write(ours, answer)
    command = [sys.executable, "-m", "blotbook.cli", "check", "--fix", "-q", path]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        shown = b""
        while b"Checked" not in shown:
            shown += os.read(ours, 4096)
    assert re.search(rb"13 +14 +15.*W 31: 8/5 6/5.*Apply it\?", shown, re.S)
    assert (process.returncode, "# was" in path.read_text()) == (status, not status)


@pytest.mark.parametrize(
    "text",
    [
        (CASES / "fixes/resign-swap.blot").read_text(),
        record("W 31: 8/5 6/5; B doubles; W drops; W wins 1", White="A", Black="B"),
        record("W has 1; B has 1; W 21: 1/off; B wins 1", White="A", Black="B", Length=1),
        record("W 31: 8/5 6/5; B resigns", White="A", Black="B", Length=1, Result="0-1"),
        record("W 31: 8/5 6/5; B resigns", White="A", Black="B", Length=1, Result="B"),
        record("W 31: 8/5 6/5; B resigns; W resigns", White="A", Black="B"),
    ],
    ids=["resignation", "drop", "played out", "Result", "forfeit", "two resignations"],
)
def test_a_record_that_contradicts_itself_has_no_winner(write, text):
    assert replay(read(write("m.blot", text))[0]).winner is None
    assert "contradicts itself" in errors(text)[0]["message"]
    assert [row["wins"] for row in rows("standings", "-", stdin=text)] == [0, 0]


def test_every_command_says_that_it_goes_on_from_a_guess(write, tmp_path):
    path = write("m.blot", f'[White "A"]\n[Black "B"]\n{TYPO}')
    assert "rests on a guess" in run("analyze", path, "--level=fast").stdout
    assert {row["after_guess"] for row in rows("analyze", path, "--level=fast")} == {True}
    assert "from a guess" in run("standings", path).stdout
    assert "from a guess" in run("show", path).stderr
    for name in ("out.blot", "out.html", "out.md"):
        run("annotate", path, "--level=fast", "-o", tmp_path / name)
        assert "from a guess" in (tmp_path / name).read_text("utf-8")


def test_standings_counts_a_written_result_but_not_one_that_a_guess_leads_to():
    body = "W has 6 5; B has 6 5; W 21: 6/4 7/4; B 21: 6/3; W 44: 4/off(2)"
    guessed = record(body, White="A", Black="B")
    assert "result rests on a guess" in run("standings", "-", stdin=guessed).stdout
    assert [row["wins"] for row in rows("standings", "-", stdin=guessed)] == [0, 0]
    assert [row["wins"] for row in rows("standings", "-", stdin=guessed + "W wins 1\n")] == [1, 0]
