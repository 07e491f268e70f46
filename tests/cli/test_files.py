"""No command loses a user's file, and a run that fails says so in one line."""

import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from blotbook.notation import limits, read
from tests.support import CASES, SAMPLES, record, run

BLOTBOOK = [sys.executable, "-m", "blotbook.cli"]
posix = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and /proc")


def as_a_user(*arguments, **streams):
    return subprocess.Popen(
        [*BLOTBOOK, *map(str, arguments)],
        env=os.environ | {"BLOTBOOK_TRACEBACK": ""},
        text=True,
        **streams,
    )


def test_comments_stay_the_authors_own(write, tmp_path):
    body = "# secret 1; W 31: 8/5 6/5 {for readers} # secret 2; B 42: 8/4 ?x # secret 3"
    blot = write("m.blot", "# secret 0\n" + record(body))
    sgf = tmp_path / "m.sgf"
    run("convert", "-", "-o", sgf, stdin=blot.read_text().replace("?x", "6/4"))
    assert "secret" not in re.sub(r"X[CG]\[.*?\]", "", sgf.read_text(), flags=re.S)
    assert run("convert", sgf, "--to=blot").stdout.count("# secret") == 4
    for source in (blot, sgf):
        for name in ("out.html", "out.md"):
            run("annotate", source, "--level=fast", "-o", tmp_path / name, "--force")
            text = (tmp_path / name).read_text("utf-8")
            assert ("for readers" in text, "secret" in text) == (True, False)


def test_a_second_record_is_refused_and_a_change_behind_its_back_is_kept(tmp_path):
    path, pipe = tmp_path / "m.blot", subprocess.PIPE
    with as_a_user("record", path, stdin=pipe, stdout=pipe, stderr=pipe) as first:
        print("31: 8/5 6/5\nboard", file=first.stdin, flush=True)
        first.stdout.readline()
        second = run("record", path, stdin="42: 8/4 6/4\n")
        assert (second.exit_code, "open in another" in second.stderr) == (2, True)
        path.write_text(edited := path.read_text() + "# added in an editor\n")
        _, said = first.communicate("61: 13/7 8/7\n")
    assert (first.returncode, path.read_text()) == (2, edited)
    assert ("Not saved: 61: 13/7 8/7" in said, "Saved" in said) == (True, False)
    assert run("record", path, stdin="61: 13/7 8/7\n").exit_code == 0
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("command", ["fmt", "check --fix"])
def test_a_file_that_cannot_be_written_is_left_and_the_rest_go_on(
    write, tmp_path, monkeypatch, command
):
    text = "game 1\nW 31: 8/5* 6/5\n"
    read_only, shut_in, free = (write(name, text) for name in ("a.blot", "b/b.blot", "c.blot"))
    read_only.chmod(0o444)
    real_open = Path.open

    # An administrator can write to any folder, so the refusal has to be staged.
    def guarded_open(path, mode="r", *more, **options):
        if path.parent.name == "b" and "x" in mode:
            raise PermissionError(13, "Permission denied")
        return real_open(path, mode, *more, **options)

    monkeypatch.setattr(Path, "open", guarded_open)
    done = run(*command.split(), tmp_path)
    assert [path.read_text() == text for path in (read_only, shut_in, free)] == [True, True, False]
    assert (done.exit_code, "read-only" in done.stderr, "denied" in done.stderr) == (2, True, True)


def test_fmt_keeps_the_authors_numbers_after_a_line_that_it_cannot_read():
    text = "Game 1\n1. W 31: 8/5 6/5\n2. B 42: ???\n3. W 61: 13/7 8/7\n4. B 21: 13/10\n"
    assert run("fmt", "-", stdin=text).stdout == text
    assert run("fmt", "-", stdin=text.replace("3. ", "")).stdout == text.replace("3. ", "")


def test_fmt_never_writes_a_line_that_it_would_refuse(write):
    line = "W 31: 8/5 6/5 #".ljust(limits.LINE_CHARACTERS, "x")
    done = run("fmt", path := write("m.blot", f"Game 1\n{line}\n"))
    assert (done.exit_code, "10,000" in done.stderr, len(read(path))) == (2, True, 1)


def test_selfplay_starts_another_match_before_one_grows_too_long(monkeypatch, write):
    monkeypatch.setattr(limits, "MATCH_LINES", 400)
    path = write("m.blot", run("selfplay", "--games=12", "--level=fast", "--cube=off").stdout)
    assert (run("check", "--strict", path).exit_code, sum(len(m.games) for m in read(path))) == (
        0,
        12,
    )


@posix
@pytest.mark.parametrize("command", ["check IN", "convert IN --to=mat", "fmt -", "--help"])
def test_a_full_disk_is_one_line_and_status_2(command):
    sample = SAMPLES / "backgammon.blot"
    arguments = [sample if word == "IN" else word for word in command.split()]
    with Path("/dev/full").open("w") as full, sample.open() as given:
        process = as_a_user(*arguments, stdin=given, stdout=full, stderr=subprocess.PIPE)
        said = process.communicate()[1].splitlines()
    assert (process.returncode, said) == (2, ["Error: the run failed: No space left on device"])


def workers_of(process):
    while True:
        found = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        if len(found) == 2:
            return [*map(int, found)]
        assert process.poll() is None
        time.sleep(0.01)


@posix
@pytest.mark.parametrize("victim", ["worker", "parent"])
def test_workers_and_their_parent_end_together(write, victim):
    log = write("log.blot", (SAMPLES / "backgammon.blot").read_text() * 3000)
    with as_a_user(
        "check", log, "-j2", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as parent:
        pids = workers_of(parent)
        os.kill(pids[0] if victim == "worker" else parent.pid, signal.SIGKILL)
        # The pipe stays open for as long as any of them lives.
        said = parent.communicate(timeout=60)[1]
    if victim == "worker":
        assert (parent.returncode, said.count("\n"), "killed" in said) == (2, 1, True)
    else:
        assert said == ""


@pytest.mark.slow
@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_engine_cache_is_rebuilt(tmp_path, pattern):
    script = (
        "from blotbook.analysis.engine.cube import slot\n"
        "print(slot(1, 2), sum(slot.compiled.stats.cache_hits.values()))"
    )

    def value_and_hits():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", script], env=environment).split()

    assert value_and_hits() == [b"10", b"0"]
    [file] = tmp_path.rglob(pattern)
    data = file.read_bytes()
    file.write_bytes(data[:300] + bytes(200) + data[500:] if pattern == "*.nbc" else data[:40])
    assert [value_and_hits(), value_and_hits()] == [[b"10", b"0"], [b"10", b"1"]]


@pytest.mark.parametrize("name", ["badname.zip", "lzma-bad.zip"])
def test_a_damaged_archive_is_an_error_and_the_batch_goes_on(name):
    done = run("check", CASES / "formats" / name, SAMPLES / "backgammon.mat")
    assert (done.exit_code, "the archive cannot be read" in done.stdout) == (1, True)
    assert "1 match" in done.stdout


@posix
def test_a_closed_stream_is_no_crash():
    command = f"{shlex.join(BLOTBOOK)} check - <&- >&-"
    done = subprocess.run(command, shell=True, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "")
