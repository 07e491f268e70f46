"""`record` keeps what the scribe meant, or less, and never something else."""

import re
from random import Random

import pytest

from blotbook.analysis.rules.position import Hop
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import Turn
from tests.support import EVERY_KIND, random_match, replayed, run
from tests.terminal import Terminal

OPENING = ["W 31: 8/5 6/5", "B 43: 13/9 13/10"]


@pytest.fixture
def piped(tmp_path):
    """Gives the run, and the turns that the file then has."""

    def piped(lines, *options):
        path = tmp_path / "m.blot"
        done = run("record", path, *options, stdin=lines.replace("; ", "\n") + "\n")
        return done, re.findall(r"(?m)^\d+\. (.*)", path.read_text("utf-8"))

    return piped


def spelt(event, play, rng, *, named):
    """A turn in full or by its landings."""
    turn = event.statement
    words = f"{turn.roll}: {event.before.play_text(play)}"
    hops = [step.target or "off" for step in play.steps if isinstance(step, Hop)]
    if hops and not event.before.rules.family.has_transfers and rng.random() < 0.6:
        words = f"{turn.roll} {' '.join(map(str, hops))}"
    if turn.reroll:
        words += " -> {}{}".format(*turn.reroll)
    return f"{turn.player.letter} {words}" if named else words


def keyed(event, rng, names, slips):
    """The lines that a scribe types for a turn, who sees no refusal."""

    def line(play):
        return spelt(event, play, rng, named=event.turn == 1 or rng.random() < names)

    others = event.before.legal_plays(event.statement.roll) if event.turn % 3 == 2 else ()
    other = next((play for play in others if not play.after.us.all_off), event.play)
    if other.after.us.all_off or event.play.after.us.all_off:
        return [line(event.play)]
    meant, slip = line(event.play), re.sub(r"( -> ..)?$", r" 1/9\1", line(event.play), count=1)
    if rng.random() < slips:
        return rng.choice(
            ([slip], [slip, meant], [slip, "undo", meant], ["(", meant, slip, ")", meant])
        )
    exact = statement_text(event.statement)
    return rng.choice(
        [
            [meant],
            [meant, "undo", "redo"],
            [line(other), "undo", meant],
            [line(other), f"edit {event.turn} {exact}"],
            [meant, f"edit {event.turn} {other.roll}: {event.before.play_text(other)}", "undo"],
        ]
    )


def course(text):
    events = (event for game in replayed(text).games for event in game.events)
    return [(e.before.player, e.before.hand, e.before.cube, e.after) for e in events]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_the_file_has_the_game_that_was_meant_or_the_start_of_it(tmp_path, tags, seed):
    rng, text = Random(seed), random_match(seed, games=1, turns=14, **tags)
    names, slips = ((0, 0), (0.5, 0.15), (1, 0.3), (0, 0.15))[seed]
    [game] = replayed(text).games
    events = {event.statement.span: event for event in game.events}
    lines = re.findall(r"(?m)^\[.*", text)
    for said in game.game.statements:
        is_turn = isinstance(said, Turn)
        lines += keyed(events[said.span], rng, names, slips) if is_turn else [statement_text(said)]
    done = run("record", tmp_path / "m.blot", stdin="\n".join(lines))
    meant, kept = course(text), course((tmp_path / "m.blot").read_text())
    assert kept == (meant[: len(kept)] if done.exit_code else meant)
    assert done.exit_code == 0 or slips or "That could be" in done.stderr


@pytest.mark.parametrize(
    ("lines", "turns"),
    [
        ("31 5; 43 9 11; 61 7; 42 4", 1),
        ("W 31 5; B 43 9 11; W 61 7; B 42 4", 1),
        ("31 5; 43 9 11; undo; B 42 4", 1),
        ("31 5; 43 9 11; {About the 43.}; B 43 9 10", 2),
        ("31 6; B 43 9 10", 0),
        ("31 5; hint x; 43 9 10", 2),
        ("31 5; edit 1 31 17; B 43 9 10", 1),
    ],
)
def test_a_pipe_goes_on_after_a_refusal_only_with_that_players_line(piped, lines, turns):
    done, kept = piped(lines)
    assert (done.exit_code, kept) == (1, OPENING[:turns])


@pytest.mark.parametrize(
    "aside", ["( 43 20 21; 65 13; )", "(; B 43 20 21; (43 6); W 65 13)", "[B 43: 24/17; W 65 13]"]
)
def test_a_side_line_stays_out_of_the_game(piped, aside):
    done, kept = piped(f"31 5; 43 9 10; {aside}; 61 7")
    assert (done.exit_code, kept) == (1, [*OPENING, "W 61: 13/7 8/7"])


def test_a_side_line_that_begins_after_a_turn_is_not_the_game_either(piped):
    assert piped("W 31 5; B 43 9 10 (43 20 21; B 43 20 21; W 65 13; )")[1] == OPENING[:1]


def test_an_edit_keeps_the_notes_and_takes_landings(piped):
    _, kept = piped("31: 8/5 6/5 ! {The best start.} # seen twice; 43 9 10; edit 1 42 4 {Or not.}")
    assert kept == ["W 42: 8/4 6/4 ! {The best start.} {Or not.} # seen twice", OPENING[1]]


def test_an_edit_keeps_the_reroll(piped):
    _, kept = piped("holds 65; holds 21; 65 13 42; edit 1 65 18 8", "--variant=single-choice")
    assert kept == ["W 65: 24/18 13/8 -> 42"]


def test_undo_takes_back_an_edit_in_its_turn(piped):
    edited = ["W 31: 24/20", OPENING[1]]
    assert piped("31 5; 43 9 10; edit 1 31: 24/20; undo")[1] == OPENING
    assert piped("edit 1 31: 24/20; undo; redo; 61 7; undo")[1] == edited
    assert piped("edit 1 31 5; 61 7; undo; undo")[1] == edited


@pytest.mark.parametrize("line", ["W 43 9 10", "W 43: 9 10", "1. Ana 43 9 10", "1) 43 9 10"])
def test_landings_may_follow_a_player(piped, line):
    assert piped(line, "--white=Ana Ruiz")[1] == ["W 43: 13/9 13/10"]


def test_black_may_start_with_landings_and_notes(piped):
    assert piped("B 43 9 10 ?! {Bold.}")[1] == ["B 43: 13/9 13/10 ?! {Bold.}"]


@pytest.mark.parametrize(
    ("before", "quick", "full"),
    [
        (
            '[Variant "double-choice"]; holds 63 21; holds 52 41',
            "43 9 10 55",
            "43: 13/9 13/10 -> 55",
        ),
        ("31 5", "W 43 9 10", "W 43: 13/9 13/10"),
        ("31 5", "52 19 11", "52: 24/19 13/11"),
        ("31 5; doubles", "43 9 10", "43: 13/9 13/10"),
        ("# The opening", "44 20 9", "44: 24/20(2) 13/9(2)"),
    ],
)
def test_landings_get_the_diagnostic_of_the_full_form(piped, before, quick, full):
    piped(before)
    [ours], [theirs] = (re.findall(r"error\[.*", piped(line)[0].stderr) for line in (quick, full))
    assert ours == theirs


def test_a_refusal_does_not_show_the_reroll(piped):
    options = "--variant=single-choice", "--engine=B", "--level=fast", "--seed=7"
    done, kept = piped("24/1; W 21 10", *options)
    assert re.fullmatch(r"W 21: 13/10 -> \d\d", next(turn for turn in kept if turn[0] == "W"))
    assert not re.search(r"-> \d\d", done.stderr)


@pytest.mark.parametrize("line", ["13/x", "24/1", "31: 8/5 6/4", "43 9"])
def test_a_refusal_does_not_show_the_roll_of_a_player_who_may_double(piped, line):
    options = "--variant=power-transfer", "--engine=B", "--level=fast", "--seed=7"
    done, _ = piped(f"play; {line}; doubles", *options)
    said = [line for line in done.stderr.splitlines() if not line.startswith("Compiling")]
    assert said[0].startswith("You have not rolled yet")
    assert "B takes" in done.stdout or "B beavers" in done.stdout


def test_a_seed_without_an_engine_is_said_to_be_unused(piped):
    assert "--seed is not used" in piped("31 5", "--seed=7")[0].stderr


def test_the_first_letter_of_a_line_picks_nothing_from_a_menu(tmp_path):
    with Terminal("record", tmp_path / "m.blot", "--variant=power-transfer") as terminal:
        terminal.send("", then="W White")
        terminal.send("5: in/20\r", then="White")
        terminal.send("\r", then="B Black>")
        terminal.send("53\r", then="Type a play's letter")
        terminal.send("", then="53:")
        terminal.send("a>b\r", then="53: a>b>")
    assert "2. B" not in (tmp_path / "m.blot").read_text()
