"""Windows and macOS, staged on whatever the tests run on."""

import os
import signal
import subprocess
import sys
import time
import tomllib
import zipfile
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from blotbook.analysis.running import windows, workers, writing
from tests.support import ROOT, SAMPLES, record, run

UNTIDY = "game 1\nW 31: 8/5 6/5\n"


@pytest.fixture
def on_windows(monkeypatch):
    """Returns what is asked of the console, which is a classic one."""
    asked = []
    kernel = SimpleNamespace(
        GetStdHandle=abs,
        GetConsoleMode=lambda handle, mode: 1,
        SetConsoleMode=lambda handle, mode: asked.append(mode) or 1,
        SetConsoleCtrlHandler=lambda handler, ignored: asked.append(ignored),
    )
    monkeypatch.setattr(windows, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(windows, "_kernel", lambda: kernel)
    return asked


def test_a_draft_lies_beside_its_target_with_the_folders_usual_rights(tmp_path, write):
    drafts = []
    writing.write_atomically(tmp_path / "m.blot", "text", drafts.append)
    assert [draft.parent for draft in drafts] == [tmp_path.resolve()]
    assert (tmp_path / "m.blot").stat().st_mode == write("usual", "").stat().st_mode


@pytest.mark.parametrize(("refusals", "status"), [(3, 0), (99, 2)])
def test_record_waits_for_a_scanner_that_holds_its_file(tmp_path, monkeypatch, refusals, status):
    replace, left = Path.replace, iter(range(refusals))

    def held(draft, target):
        if next(left, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(writing, "_PAUSES", [0] * 7)
    assert run("record", tmp_path / "m.blot", stdin="31: 8/5 6/5\n").exit_code == status
    assert [path.name for path in tmp_path.iterdir()] == ([] if status else ["m.blot"])


@pytest.mark.parametrize("name", ["C:/m.blot", "C:m.blot", "a/D:/m.blot", "a\\..\\..\\m.blot"])
def test_no_member_of_an_archive_leaves_the_output_folder(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, UNTIDY)
    run("convert", tmp_path / "a.zip", "--to=mat", "-o", tmp_path / "out")
    for written in tmp_path.rglob("*.mat"):
        parts = [*map(PureWindowsPath, written.relative_to(tmp_path / "out").parts)]
        assert not any(part.anchor or ".." in part.parts for part in parts)
    assert sys.platform == "win32" or any(tmp_path.rglob("*.mat"))


def test_only_stars_and_question_marks_are_wildcards(on_windows, write, tmp_path):
    meant, other = write("match[1].blot", UNTIDY), write("match1.blot", UNTIDY)
    assert run("fmt", meant).exit_code == 0
    assert (meant.read_text() == UNTIDY, other.read_text() == UNTIDY) == (False, True)
    assert "Checked 2 files" in run("check", tmp_path / "match*.blot").stdout


def test_click_is_told_to_expand_nothing(monkeypatch):
    asked = {}
    monkeypatch.setattr("click.Group.main", lambda *_, **settings: asked.update(settings))
    run("check", "match[1].mat")
    assert asked["windows_expand_args"] is False


def test_the_classic_console_is_told_to_obey_escape_codes(on_windows):
    run("explain", "blocked")
    assert on_windows == [4, 4]


def test_windows_gets_no_more_workers_than_it_can_wait_for(on_windows, monkeypatch):
    def pool(jobs, *_):
        raise LookupError(jobs)

    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", pool)
    monkeypatch.setattr(workers, "_WORTH_SPAWNING", -1)
    with pytest.raises(LookupError, match="61"):
        next(workers.in_order(abs, [1], 128))


def test_an_intel_mac_gets_a_numba_that_has_a_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [each for each in map(Requirement, project["dependencies"]) if each.name == "numba"]

    def allows(version, machine):
        mac = {"sys_platform": "darwin", "platform_machine": machine}
        applying = (each for each in wanted if not each.marker or each.marker.evaluate(mac))
        return all(version in each.specifier for each in applying)

    assert [allows("0.62.1", "x86_64"), allows("0.63.0", "x86_64")] == [True, False]
    assert allows("0.63.0", "arm64")


def test_a_small_job_spawns_no_workers_and_a_long_one_gets_the_same_answers(monkeypatch):
    monkeypatch.setattr(workers, "_start_method", lambda: "spawn")
    with monkeypatch.context() as patch:
        patch.delattr(workers, "_in_workers")
        assert [*workers.in_order(abs, range(-5, 0), 2)] == [5, 4, 3, 2, 1]

    def tasks():
        while len({*links}) < 2:
            time.sleep(0.01)
            yield "/proc/self"

    if sys.platform == "linux":
        monkeypatch.setattr(workers, "_WORTH_SPAWNING", 0)
        links = []
        for link in workers.in_order(os.readlink, tasks(), 2):
            links.append(link)
        assert links[0] == str(os.getpid()) != links[-1]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_ctrl_c_while_workers_start_prints_no_traceback(write, method):
    log = write("log.blot", (SAMPLES / "backgammon.blot").read_text() * 3000)
    script = (
        f"import multiprocessing; multiprocessing.set_start_method({method!r})\n"
        "from blotbook.analysis.running import workers; workers._WORTH_SPAWNING = 0\n"
        "from blotbook.cli.main import main; main()"
    )
    command = [sys.executable, "-c", script, "check", log, "-j2"]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **streams) as parent:
        children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
        # The first child only tracks resources.
        while len(children.read_text().split()) < 2:
            time.sleep(0.005)
        time.sleep(0.03)
        os.killpg(parent.pid, signal.SIGINT)
        said = parent.communicate(timeout=60)[1]
    assert (parent.returncode, said.strip()) == (130, "Interrupted.")


@pytest.mark.parametrize(("name", "has_mark"), [("Zoë", True), ("Zoe", False)])
def test_a_csv_file_with_accents_has_the_mark_that_excel_needs(write, tmp_path, name, has_mark):
    path = write("m.blot", record("W 31: 8/5 6/5; B resigns", White=name, Black="Ben"))
    run("standings", path, "-o", tmp_path / "t.csv")
    piped = run("standings", path, "--format=csv").stdout
    assert piped.startswith("rank")
    assert (tmp_path / "t.csv").read_text("utf-8") == ("\ufeff" if has_mark else "") + piped
