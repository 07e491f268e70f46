"""What scripts and editors rely on."""

import re
import shutil

from blotbook.notation import read
from tests.support import SAMPLES, course, record, replay, run


def test_concise_prints_one_line_for_each_diagnostic_and_nothing_else(write):
    path = write("m.blot", record("W 31: 8/4 6/5; B 21: 13/10*"))
    done = run("check", "--format=concise", path, SAMPLES / "race.blot")
    shape = rf"{re.escape(str(path))}:(\d+:\d+: \w+\[[a-z-]+\]): .+"
    assert [re.fullmatch(shape, line)[1] for line in done.stdout.splitlines()] == [
        "2:7: error[wrong-distance]",
        "3:1: warning[unfinished]",
        "3:7: warning[false-hit]",
    ]
    assert (done.exit_code, done.stderr) == (1, "")
    assert run("check", "--format=concise", SAMPLES / "race.blot").output == ""


def test_convert_fills_a_folder_and_one_failure_does_not_stop_it(tmp_path):
    given = [SAMPLES / name for name in ("race.blot", "backgammon.blot", "backgammon.mat")]
    done = run("convert", *given, "--to", "sgf", "-o", tmp_path / "out")
    assert done.exit_code == 2
    assert "cannot hold the race setup" in done.stderr
    assert "backgammon.mat is left out" in done.stderr
    [path] = (tmp_path / "out").iterdir()
    assert course(replay(read(path)[0])) == course(replay(read(given[1])[0]))


def test_convert_keeps_a_folders_shape_and_skips_what_is_no_record(tmp_path):
    for name in ("r1", "r2"):
        (tmp_path / "in" / name).mkdir(parents=True)
        shutil.copy(SAMPLES / "race.blot", tmp_path / "in" / name)
    (tmp_path / "in" / "notes.txt").write_text("Bring the boards.")
    assert run("convert", tmp_path / "in", "--to=sheet", "-o", tmp_path / "out").exit_code == 0
    written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("out/*/*"))
    assert written == ["out/r1/race.sheet", "out/r2/race.sheet"]


def test_several_files_make_one_log_that_replaces_none_of_them(tmp_path):
    own, other = shutil.copy(SAMPLES / "race.blot", tmp_path), SAMPLES / "dominoes.blot"
    assert run("convert", own, other, "-o", tmp_path / "log.blot").exit_code == 0
    assert len(read(tmp_path / "log.blot")) == 2
    assert "one of the inputs" in run("convert", own, other, "-o", own).stderr
