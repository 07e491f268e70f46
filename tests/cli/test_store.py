"""Saved analysis changes how long a command takes, and nothing else."""

import re
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from blotbook.analysis.store import database as storage
from blotbook.analysis.store.database import Store
from tests.support import POWER, SAMPLES, random_match, record, rows, run

NAMES = {"White": "Zebedee Quux", "Black": "Yolanda Xyzzy"}
TEXTS = {
    "plain": random_match(3, games=2, turns=24, Length=5, **NAMES),
    "choice": random_match(4, games=1, turns=16, Variant="triple-choice", **NAMES),
    "power": random_match(5, games=1, turns=10, **POWER, **NAMES),
}
FAST = "--level=fast"
BLOTBOOK = (sys.executable, "-m", "blotbook.cli")


def saved():
    return rows("cache")[0]["answers"]


@pytest.fixture
def no_engine(monkeypatch):
    """Once it is called, any question to the engine fails."""
    return lambda: monkeypatch.setattr("blotbook.analysis.engine.engine.Engine._search", None)


@pytest.mark.slow
@pytest.mark.parametrize("name", TEXTS)
def test_the_output_is_the_same_without_the_store_half_filled_and_full(
    name, store, write, no_engine
):
    path, page = write("m.blot", TEXTS[name]), write("m.html", "")

    def outputs(*options):
        run("annotate", path, FAST, "-o", page, "--force", *options)
        forms = (("analyze", "--all"), ("analyze", "--format=jsonl"), ("study",), ("find",))
        return [*(run(*form, path, FAST, *options).stdout for form in forms), page.read_bytes()]

    bare = outputs("--no-store")
    assert not store.exists()
    run("find", path, FAST, "--player", NAMES["Black"])
    assert outputs() == bare
    no_engine()
    assert outputs() == bare


@pytest.mark.slow
def test_a_half_filled_store_gives_the_same_at_normal_too(store, write):
    path = write("m.blot", TEXTS["choice"])
    bare = run("analyze", path, "--format=jsonl", "--no-store").stdout
    run("find", path, "--player", NAMES["White"])
    assert run("analyze", path, "--format=jsonl").stdout == bare


def test_a_converted_renamed_or_mirrored_record_is_not_analysed_again(store, write, no_engine):
    path, mat = write("m.blot", TEXTS["plain"]), write("m.mat", "")
    graded = rows("analyze", path, FAST)
    run("convert", path, "-o", mat, "--force")
    no_engine()
    mirrored = re.sub(r"\b[WB]\b", lambda found: {"W": "B", "B": "W"}[found[0]], TEXTS["plain"])
    mirrored = re.sub(r"\((\d+)-(\d+)\)", r"(\2-\1)", mirrored).replace("Zebedee", "Ada")
    for other in (mat, write("other.blot", mirrored)):
        found = rows("analyze", other, FAST)
        # A .mat file gives a result, and does not say that it was resigned.
        same = (row for row in graded if other != mat or row["kind"] != "resignation")
        assert [row["loss"] for row in found] == [row["loss"] for row in same]
    assert not any("Zebedee" in row["reason"] for row in found)


def test_a_roll_is_shown_as_it_is_written_whichever_way_it_was_saved(store):
    first, second = (record(f"W {roll}: 24/23 13/10") for roll in ("31", "13"))
    run("analyze", "-", FAST, stdin=first)
    count = saved()
    assert "13: 24/23 13/10" in run("find", "-", FAST, stdin=second).stdout
    assert saved() == count


@pytest.mark.parametrize(
    "other",
    [
        ("W 31: 24/23 13/10", {"Length": 3}),
        ("W 31: 24/23 13/10", {"Jacoby": "on"}),
        ("W 31: 24/21 24/23", {}),
    ],
)
def test_another_score_rule_or_play_is_another_question(store, other):
    run("find", "-", FAST, stdin=record("W 31: 24/23 13/10"))
    run("find", "-", FAST, stdin=record(other[0], **other[1]))
    assert saved() == 2


def test_another_level_or_build_is_another_question(store, monkeypatch):
    text = record("W 31: 24/23 13/10")
    run("find", "-", FAST, stdin=text)
    run("find", "-", stdin=text)
    monkeypatch.setattr(storage, "_identity", lambda: b"another net")
    run("find", "-", FAST, stdin=text)
    assert saved() == 3


def test_a_hint_and_its_rollout_are_saved(store, no_engine):
    ask = ("hint", SAMPLES / "backgammon.blot", "--turn=3", FAST, "--top=1", "--rollout=4")
    first = run(*ask).stdout
    assert run(*ask, "--seed=1").stdout != first
    no_engine()
    assert run(*ask).stdout == first


def test_a_second_run_does_not_load_the_engine(store, write, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(store.parent))
    path = write("m.blot", TEXTS["choice"])
    code = "import sys; from blotbook.cli.main import main; main(standalone_mode=False); "
    for command in (("analyze",), ("annotate", "--force", "-o", path.with_suffix(".html"))):
        run(*command, path, FAST)
        again = [sys.executable, "-c", code + "sys.exit('numba' in sys.modules)", *command]
        assert subprocess.run([*again, path, FAST], capture_output=True).returncode == 0


def test_it_holds_no_names_and_can_be_cleared(store, write):
    path = write("club-night.blot", TEXTS["choice"])
    assert any("Yolanda" in row["reason"] for row in rows("analyze", path, FAST))
    assert not re.search(b"Zebedee|Yolanda|club-night", store.read_bytes())
    assert f"{store}: {saved()} saved answers" in run("cache").stdout
    assert ": 0 saved answers" in run("cache", "--clear").stdout
    assert not store.exists()


def _cut_short(store):
    store.write_bytes(store.read_bytes()[:5000])


def _flip_bytes(store):
    with sqlite3.connect(store) as connection:
        for key, answer in connection.execute("SELECT * FROM answers").fetchall():
            damaged = answer[:20] + bytes([answer[20] ^ 64]) + answer[21:] if answer[20:] else 7
            connection.execute("UPDATE answers SET answer = ? WHERE key = ?", (damaged, key))
    connection.close()


def _lock(store):
    connection = sqlite3.connect(store)
    connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
    return connection


def _make_read_only(store):
    Store(store).clear()
    store.parent.rmdir()
    store.parent.write_text("a file, so that nothing can be made inside it")


@pytest.mark.parametrize("spoil", [_cut_short, _flip_bytes, _lock, _make_read_only])
def test_a_spoilt_store_fails_no_command(store, write, spoil, monkeypatch):
    monkeypatch.setattr(storage, "_LOCK_SECONDS", 0.05)
    ask = ("analyze", write("m.blot", TEXTS["plain"]), FAST)
    first = run(*ask)
    _held = spoil(store)
    again = run(*ask)
    assert (again.exit_code, again.stdout) == (0, first.stdout)
    assert ("stayed locked" in again.stderr) == (spoil is _lock)
    assert run("cache").exit_code == 0


def test_a_damaged_store_is_made_again(store, write):
    ask = ("analyze", write("m.blot", TEXTS["plain"]), FAST)
    run(*ask)
    count = saved()
    _cut_short(store)
    run(*ask)
    assert saved() == count


def test_another_file_in_its_place_is_never_changed(write, monkeypatch):
    path = write("m.blot", TEXTS["plain"])
    monkeypatch.setenv("BLOTBOOK_STORE", str(path))
    assert run("analyze", path, FAST).exit_code == 0
    assert "is not blotbook's store" in run("cache", "--clear").stderr
    assert path.read_text("utf-8") == TEXTS["plain"]


def test_notes_that_have_the_stores_mark_by_chance_are_left_alone(write, monkeypatch):
    path = write("notes.txt", text := "Notes on the final.".ljust(68) + "blot on the 5-point.\n")
    monkeypatch.setenv("BLOTBOOK_STORE", str(path))
    assert run("cache").exit_code == 2
    assert run("analyze", write("m.blot", TEXTS["plain"]), FAST).exit_code == 0
    assert path.read_text() == text


def test_saving_goes_on_once_a_lock_is_lifted(store, monkeypatch):
    monkeypatch.setattr(storage, "_LOCK_SECONDS", 0.01)
    opened = Store(store)
    opened.put({b"first": b"1"})
    other = sqlite3.connect(store)
    other.execute("BEGIN IMMEDIATE")
    opened.put({b"locked": b"2"})
    other.close()
    opened.put({b"last": b"3"})
    assert opened.get([b"first", b"locked", b"last"]) == [b"1", b"2", b"3"]
    opened.close()


@pytest.mark.parametrize("is_chosen", [True, False])
def test_a_user_without_a_home_folder_can_analyse(store, write, monkeypatch, is_chosen):
    def nowhere(*_, **__):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.setattr(storage, "user_cache_path", nowhere)
    if not is_chosen:
        monkeypatch.delenv("BLOTBOOK_STORE")
    assert run("analyze", write("m.blot", TEXTS["plain"]), FAST).exit_code == 0
    assert store.exists() == is_chosen


def test_the_oldest_answers_go_when_it_is_full(store, monkeypatch):
    monkeypatch.setattr(storage, "MOST_BYTES", 100_000)
    opened, keys = Store(store), [number.to_bytes(2) for number in range(1000)]
    for key in keys:
        opened.put({key: bytes(500)})
    oldest, newest = opened.get([keys[0], keys[-1]])
    opened.close()
    assert (oldest, newest) == (None, bytes(500))
    assert store.stat().st_size < 120_000


@pytest.mark.slow
def test_several_processes_can_fill_it_at_once(store, write):
    ask = ("find", write("m.blot", TEXTS["plain"]), FAST, "--jobs=1")
    bare = run(*ask, "--no-store").stdout
    processes = [
        subprocess.Popen([*BLOTBOOK, *ask], stdout=subprocess.PIPE, text=True) for _ in range(3)
    ]
    assert [process.communicate()[0] for process in processes] == [bare] * 3
    assert saved() >= len(bare.splitlines()) / 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_keeps_what_was_finished(store):
    ask = [*BLOTBOOK, "analyze", SAMPLES / "triple-choice.blot", "--jobs=2"]
    with subprocess.Popen(ask, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not saved():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert saved()
