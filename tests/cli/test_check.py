import csv
import io
import subprocess
import sys
import zipfile

import pytest

from blotbook.notation.diagnostics import Code
from blotbook.notation.explanations import explanations
from tests.support import ROOT, random_match, record, rows, run

LEGAL = record("W 31: 8/5 6/5; B doubles; W drops", White="Ana", Black="Ben")
FAULTY = record("W 52: 24/19 13/11", White="Ana", Black="Ben")
SNAPSHOT = ROOT / "tests" / "cli" / "diagnostics.snapshot"


def reported(text):
    return [diagnostic["code"] for diagnostic in rows("check", "-", stdin=text)[0]["diagnostics"]]


@pytest.mark.parametrize("code", Code)
def test_each_explanation_has_a_wrong_and_a_right_example(code):
    entry = explanations()[code]
    assert set(reported(entry.wrong)) - {"unfinished"} == {code} - {"unfinished"}
    assert code in reported(entry.wrong)
    assert set(reported(entry.right)) <= {"unfinished"} - {code}
    assert entry.title in run("explain", code).stdout


def every_report():
    return "".join(
        run("check", "-", "--quiet", stdin=entry.wrong).stdout + "\n"
        for entry in explanations().values()
    )


def test_each_diagnostic_looks_as_it_did():
    """To accept a change: python -m tests.cli.test_check"""
    assert every_report() == SNAPSHOT.read_text("utf-8")


def test_explain_suggests_a_near_code():
    done = run("explain", "blockd")
    assert (done.exit_code, "was blocked meant?" in done.stderr) == (2, True)


def test_a_clean_run_says_what_it_read(write):
    done = run("check", write("m.blot", LEGAL))
    assert done.exit_code == 0
    assert "Ana 0-1 Ben; Backgammon, money session; 1 game, 1 turn" in done.stdout
    assert "game 1: Ben wins 1 (double dropped)" in done.stdout


def test_jsonl_has_the_fixed_keys(write):
    path = write("m.blot", LEGAL + "Game 2\nW 31: 8/5 6/4\n")
    [row] = rows("check", path)
    games = [{"winner": "B", "points": 1, "turns": 1}, {"winner": None, "points": 0, "turns": 1}]
    assert row["path"] == str(path)
    assert row["matches"] == [
        {
            "white": "Ana",
            "black": "Ben",
            "variant": "backgammon",
            "length": 0,
            "score": [0, 1],
            "games": games,
        }
    ]
    [error] = (d for d in row["diagnostics"] if d["severity"] == "error")
    assert (error["line"], error["column"], error["code"]) == (8, 11, "wrong-distance")
    assert {"line": 8, "text": "W 31: 8/5 6/5"} in error["fixes"]


def test_exit_status(write, tmp_path):
    legal, faulty, empty = write("a.blot", LEGAL), write("b.blot", FAULTY), write("c.blot", "")
    unfinished = write("d.blot", record("W 31: 8/5 6/5"))
    (tmp_path / "none").mkdir()
    for arguments, status in (
        ((unfinished,), 0),
        ((unfinished, "--strict"), 1),
        ((faulty, legal), 1),
        ((empty, legal), 1),
        ((empty,), 2),
        ((tmp_path / "none",), 2),
        ((tmp_path / "missing.blot", legal), 2),
    ):
        assert run("check", *arguments).exit_code == status, arguments


def test_a_folders_unrelated_files_are_skipped_and_counted(write, tmp_path):
    write("a.txt", LEGAL)
    write("notes.txt", "Lunch is at one.")
    write("photo.jpg", b"\xff\xd8\0\0")
    done = run("check", tmp_path)
    assert (done.exit_code, "Skipped 2 unrelated files" in done.stdout) == (0, True)


def test_archives_are_read_and_a_broken_one_stops_nothing(write, tmp_path):
    write("a.zip", b"PK not really")
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("round 1/m.blot", LEGAL)
    broken, good = rows("check", tmp_path)
    assert broken["diagnostics"][0]["code"] == "unreadable-file"
    assert (good["path"], len(good["matches"])) == (f"{tmp_path / 'b.zip'}/round 1/m.blot", 1)


@pytest.mark.slow
def test_workers_do_not_change_the_output(write, tmp_path):
    for seed in range(4):
        write(f"{seed}.blot", random_match(seed) * 30 + FAULTY)
    one, two = (run("check", tmp_path, "--jobs", jobs).stdout for jobs in (1, 2))
    assert one == two
    assert "duplicate-match" in one


def test_users_text_cannot_drive_the_terminal_or_a_spreadsheet(write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    write("=cmd.blot", record("W 52: 24/19 13/11 # \x1b]0 x\x07", Black="=1+1\x1b[2J"))
    assert not {"\x1b", "\x07"} & set(run("check", "=cmd.blot").stdout)
    _, row = csv.reader(io.StringIO(run("check", "=cmd.blot", "--format=csv").stdout))
    assert (row[0], row[5][:5]) == ("'=cmd.blot", "'=1+1")


def test_check_does_not_load_the_engine(write):
    script = (
        "import sys; from blotbook.cli.main import main; main(sys.argv[1:], "
        "standalone_mode=False); sys.exit('numpy' in sys.modules)"
    )
    assert (
        subprocess.run(
            [sys.executable, "-c", script, "check", write("m.blot", FAULTY)], capture_output=True
        ).returncode
        == 0
    )


if __name__ == "__main__":
    SNAPSHOT.write_text(every_report(), "utf-8")
