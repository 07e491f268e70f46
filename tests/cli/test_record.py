import re
import signal
import subprocess
import sys

import pytest

from blotbook.analysis.play.engine_session import EngineSession
from blotbook.analysis.play.recording import Recording
from blotbook.notation.records import BLACK
from tests.support import EVERY_KIND, course, random_match, record, replayed, rows, run
from tests.terminal import Terminal

CHOICE = ("--variant=double-choice", "--length=3", "--white=Ana")


def typed(path, lines, *options):
    return run("record", path, *options, stdin=lines.replace("; ", "\n") + "\n")


def test_players_numbers_results_and_headings_are_filled_in(tmp_path):
    path = tmp_path / "m.blot"
    done = typed(
        path,
        "holds 65 41; holds 33 21; 65: 24/13 -> 66 {a; b}; doubles; drops; # so; holds 21 31",
        *CHOICE,
    )
    assert done.exit_code == 0
    assert path.read_text().endswith(
        "Game 1 (0-0)\nW holds 65 41\nB holds 33 21\n1. W 65: 24/13 -> 66 {a\nb}\n"
        "B doubles\nW drops\nB wins 1\n# so\n\nGame 2 (0-1)\nW holds 21 31\n"
    )


@pytest.mark.slow
@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_a_piped_transcript_comes_out_the_same(tmp_path, tags):
    text = random_match(2, turns=40, **tags)
    assert run("record", tmp_path / "m.blot", stdin=text).exit_code == 0
    assert course(replayed((tmp_path / "m.blot").read_text())) == course(replayed(text))


def test_a_refused_line_is_skipped_with_a_message_and_stands_accepts_it(tmp_path):
    path = tmp_path / "m.blot"
    done = typed(path, "31: 8/4 6/5; W nonsense; W 31: 8/4 6/5 stands; W 21: 13/10")
    assert done.exit_code == 1
    assert re.findall(r"error\[(.+?)\]", done.stderr) == ["wrong-distance", "syntax", "wrong-turn"]
    assert path.read_text().endswith("Game 1 (0-0)\n1. W 31: 8/4 6/5 stands\n")


def test_a_file_is_resumed_with_its_tags_and_undo_reaches_back_into_it(tmp_path):
    path = tmp_path / "m.blot"
    typed(path, "holds 65 41; holds 33 21; 65: 24/13 -> 66; resigns", *CHOICE)
    assert typed(path, "undo; 21: 13/10 -> 11").exit_code == 0
    assert path.read_text().endswith("-> 66\n2. B 21: 13/10 -> 11\n")
    before = path.read_text()
    assert (typed(path, "undo", "--variant=backgammon").exit_code, path.read_text()) == (2, before)


def test_it_does_not_touch_a_file_that_is_not_its_own(write):
    path = write("notes.txt", "Remember the milk.")
    assert (typed(path, "31: 8/5 6/5").exit_code, path.read_text()) == (2, "Remember the milk.")


def test_nothing_is_taken_after_the_match_is_won(tmp_path):
    assert "match-over" in typed(tmp_path / "m.blot", "resigns; 31: 8/5 6/5", "--length=1").stderr


def test_each_line_is_on_disk_at_once_and_survives_a_kill(tmp_path):
    path = tmp_path / "m.blot"
    command = [sys.executable, "-m", "blotbook.cli", "record", path]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        print("31: 8/5 6/5\nboard", file=process.stdin, flush=True)
        process.stdout.readline()
        process.kill()
    assert replayed(path.read_text()).games[0].turns == 1


@pytest.mark.parametrize("variant", ["backgammon", "triple-choice", "power-transfer"])
def test_a_game_against_the_engine_is_an_ordinary_transcript(tmp_path, variant):
    """The person's lines come from the engine too, one sitting for each."""
    path, lines = tmp_path / "m.blot", []
    options = (
        "--variant",
        variant,
        "--engine=B",
        "--seed=4",
        "--level=fast",
        "--setup=hypergammon",
    )[: 5 + (variant != "power-transfer")]
    typed(path, "# hello", *options)
    for _ in range(12):
        recording = Recording(path.read_text())
        if recording.finished:
            break
        line = EngineSession(recording, "fast", BLACK.opponent, "4").thought()()
        lines.append(line.partition(" ->")[0])
        assert typed(path, lines[-1]).exit_code == 0
    replay = replayed(path.read_text())
    assert (replay.errors, replay.games[0].turns > 2) == ([], True)
    typed(tmp_path / "again.blot", "; ".join(["# hello", *lines]), *options)
    assert (tmp_path / "again.blot").read_text() == path.read_text()


def test_against_the_engine_the_dice_are_not_the_persons_to_choose(tmp_path):
    done = typed(
        tmp_path / "m.blot",
        "1: in/24; 2: in/23",
        "--variant=power-transfer",
        "--engine=B",
        "--seed=5",
        "--level=fast",
    )
    assert "You rolled" in done.stderr


def test_the_tutor_speaks_up_about_a_blunder_only(tmp_path):
    assert "Tutor: 31: 8/5 6/5 is better" in typed(tmp_path / "a.blot", "31: 6/2", "--tutor").stdout
    assert "Tutor" not in typed(tmp_path / "b.blot", "31: 8/5 6/5", "--tutor").stdout


def test_in_a_terminal_tab_completes_and_a_refused_line_stays_for_editing(tmp_path):
    path = tmp_path / "m.blot"
    terminal = Terminal("record", path, *CHOICE)
    try:
        terminal.send("", then="W Ana>")
        terminal.send("65 41\r", then="B Black>")
        assert "holds 65 41" in terminal.send("33 21\r", then="1. W Ana>")
        terminal.send("6\t", then="5:")
        terminal.send("24/14 -> 66\r", then="error[wrong-distance]")
        terminal.send("", then="1. W Ana> 65: 24/14")
        terminal.send("\x7f" * 7 + "3 -> 66\r", then="2. B Black>")
        terminal.send("\x04", then="Saved")
        assert terminal.process.wait(60) == 0
    finally:
        terminal.process.send_signal(signal.SIGKILL)
    assert path.read_text().endswith("1. W 65: 24/13 -> 66\n")


def test_in_a_terminal_a_forced_play_is_offered(write):
    path = write("m.blot", "Game 1\nW has 13\nB has 23(2)\n")
    terminal = Terminal("record", path)
    try:
        terminal.send("", then="W White")
        terminal.send("65\r", then="65: 13/7")
        terminal.send("\r", then="2. B Black>")
    finally:
        terminal.process.send_signal(signal.SIGKILL)
    assert path.read_text().endswith("1. W 65: 13/7\n")


def test_the_engine_refuses_a_single_game_when_the_gammon_is_certain(tmp_path):
    path = tmp_path / "lost.blot"
    path.write_text(
        '[Variant "triple-choice"]\n[Engine "B"]\n[Seed "1"]\nGame 1\n'
        "W has 18(5) 13(10)\nB has 1(4)\nW holds 21 31 41\nB holds 66 65 54\nW to play\n"
    )
    done = run("record", path, "--level", "fast", stdin="resigns\nresigns gammon\n")
    assert "refuses a single game" in done.stderr
    assert "B wins 2" in path.read_text()


def test_the_prompt_takes_the_habits_of_a_sheet(tmp_path):
    path = tmp_path / "m.blot"
    typed = "Ana holds 6-3\nholds 5-5\nBen 5-5 13-3x2 (62)\n2) 63 13/7 13/10 5-4\ndouble\npass\n"
    options = ("--variant=single-choice", "--white=Ana Ruiz", "--black=Ben")
    assert run("record", path, *options, stdin=typed).exit_code == 0
    assert path.read_text().endswith(
        "1. B 55: 13/3(2) -> 62\n2. W 63: 13/7 13/10 -> 54\nB doubles\nW drops\nB wins 1\n"
    )


def test_redo_puts_back_what_undo_took_until_another_line_is_typed(tmp_path):
    path, opening = tmp_path / "m.blot", "31: 8/5 6/5\n61: 13/7 8/7\nundo\nundo\nredo\n"
    run("record", path, stdin=opening + "redo\n")
    assert path.read_text().endswith("1. W 31: 8/5 6/5\n2. B 61: 13/7 8/7\n")
    path.unlink()
    assert (
        "nothing to put back" in run("record", path, stdin=opening + "42: 8/4 6/4\nredo\n").stdout
    )
    assert path.read_text().endswith("1. W 31: 8/5 6/5\n2. B 42: 8/4 6/4\n")


def test_a_match_against_the_engine_ends_with_the_rating_and_the_worst_mistakes(write):
    opening = "W 31: 6/2; B 61: 13/7 8/7; W 42: 8/2; B 31: 8/5 6/5; W 61: 8/2 6/5; B 42: 8/4 6/4; "
    text = record(opening + "W 21: 6/3; B 65: 24/13", Engine="B", Seed=1, Length=1, Level="fast")
    path = write("m.blot", text)
    shown = run("record", path, stdin="resigns\n").stdout
    graded = [row for row in rows("analyze", path, "--level=fast")[:-1] if row["player"] == "W"]
    worst = sorted(graded, key=lambda row: -row["loss"])[:3]
    assert f"Your rating is {500 * sum(row['loss'] for row in graded) / 4:.0f}"[:-1] in shown
    assert re.findall(r"(?m)^\d\. Game 1, turn (\d+)", shown) == [str(r["turn"]) for r in worst]
