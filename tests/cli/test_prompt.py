"""Transcribing quickly, and learning power-transfer, at the prompt of `record`."""

import re

import pytest

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.play.landings import landed
from blotbook.analysis.play.likely import LikelyPlays
from blotbook.analysis.rules.position import Hop
from blotbook.notation.actions import OFF
from blotbook.notation.blot.lines import parse_roll
from tests.support import POWER, random_match, record, replayed, rows, run, situation
from tests.terminal import Terminal

TRIPLE = ("--variant=triple-choice",)
TABLE = "W has 3@24 5@22 6@20 in(12); B has 6@6 in(14); W to play"


def typed(path, lines, *options):
    return run("record", path, *options, stdin=lines.replace("; ", "\n") + "\n")


def turns_in(path):
    return [line.partition(". ")[2] for line in path.read_text().split("\n") if ". " in line]


@pytest.mark.parametrize(
    ("line", "full"),
    [
        ("43 20 10", "43: 24/20 13/10"),
        ("31 5", "31: 8/5 6/5"),
        ("31 5 5", "31: 8/5 6/5"),
        ("65 13", "65: 24/13"),
        ("65: 18 13", "65: 24/13"),
        ("6-1 7", "61: 13/7 8/7"),
    ],
)
def test_a_play_may_be_given_by_where_it_lands(tmp_path, line, full):
    assert typed(tmp_path / "m.blot", line).exit_code == 0
    assert turns_in(tmp_path / "m.blot") == [f"W {full}"]


def test_landings_take_a_reroll_and_the_file_gets_the_hit_marked(tmp_path):
    path = tmp_path / "m.blot"
    done = typed(path, "holds 65 64 21; holds 61 43 21; 64 18 9 52; 61 7 -> 33", *TRIPLE)
    assert done.exit_code == 0
    assert turns_in(path) == ["W 64: 24/18 13/9 -> 52", "B 61: 13/7* 8/7 -> 33"]


def test_landings_that_fit_two_plays_or_none_are_refused_in_a_pipe(tmp_path):
    path = tmp_path / "m.blot"
    done = typed(path, "31 17; W 31 5; 31 5; 32 3")
    assert "No legal play fits `31 17`" in done.stderr
    assert re.search(r"That could be 32: .*6/3 5/3.* write which", done.stderr)
    assert "8/3" in done.stderr
    assert (done.exit_code, len(turns_in(path))) == (1, 2)


@pytest.mark.parametrize("seed", range(3))
def test_every_play_is_among_those_that_fit_its_landings(seed):
    events = [e for game in replayed(random_match(seed, games=1)).games for e in game.events]
    plays = [event for event in events if event.play and event.play.steps]
    assert len(plays) > 5
    for event in plays:
        hops = [step.target for step in event.play.steps if isinstance(step, Hop)]
        line = f"{event.play.roll} {' '.join('off' if to == OFF else str(to) for to in hops)}"
        fitting = landed(event.before, line, [], rerolls=False)
        assert event.play.after in [each.play.after for each in fitting], line


def test_in_a_terminal_a_letter_picks_from_a_list_or_settles_a_doubt(tmp_path):
    path = tmp_path / "m.blot"
    with Terminal("record", path) as terminal:
        terminal.send("", then="1. W White")
        assert "a) 31: 8/5 6/5" in terminal.send("31\r", then="Type a play's letter")
        terminal.send("", then="31:")
        terminal.send("a\r", then="2. B Black>")
        terminal.send("31 5\r", then="3. W White>")
        asked = terminal.send("32 3\r", then="Type a play's letter")
        terminal.send("", then="32:")
        terminal.send(re.search(r"(\w)\) 32: 8/3", asked)[1] + "\r", then="4. B Black>")
    assert turns_in(path) == ["W 31: 8/5 6/5", "B 31: 8/5 6/5", "W 32: 8/3"]


def test_the_list_needs_no_engine_and_is_the_nets_once_that_is_loaded():
    table = situation("W has 24(2) 13(5) 8(3) 6(5); B has 24(2) 13(5) 8(3) 6(5); W to play")
    likely = LikelyPlays(table.rules.variant)
    assert table.play_text(likely.of(table, parse_roll("61"), 6)[0]) == "13/7 8/7"
    engine = engine_for(table.rules.variant, "fast")
    engine.warm_up()
    likely.loading.start()
    likely.loading.join()
    best = [each.play.after for each in engine.rank(table, parse_roll("43")).candidates[:3]]
    assert [play.after for play in likely.of(table, parse_roll("43"), 3)] == best


def test_against_the_engine_a_roll_alone_lists_nothing(tmp_path):
    with Terminal("record", tmp_path / "m.blot", "--engine=B", "--seed=1", "--cube=off") as screen:
        screen.send("", then="W White>")
        assert "letter" not in screen.send("\r\x04", then="Saved")


def test_an_earlier_turn_is_corrected_and_the_later_ones_stay(tmp_path):
    path = tmp_path / "m.blot"
    done = typed(path, "31 5; 42 4; 43 20 10; 61 7; edit 2 53: 8/3 6/3")
    assert done.exit_code == 0
    assert turns_in(path) == [
        "W 31: 8/5 6/5",
        "B 53: 8/3 6/3",
        "W 43: 24/20 13/10",
        "B 61: 13/7 8/7",
    ]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("edit 1 65: 24/13", "error[no-piece]"),
        ("edit 1 31: 8/4 6/5", "error[wrong-distance]"),
        ("edit 1 doubles", "only by another turn"),
        ("edit 9 31: 8/5 6/5", "Give the number of a turn"),
        ("edit x", "Give the number of a turn"),
    ],
)
def test_a_correction_that_would_spoil_the_game_changes_nothing(tmp_path, line, said):
    path = tmp_path / "m.blot"
    typed(path, "31 5; 42 4; 21: 5/3 5/4")
    before = path.read_text()
    assert said in typed(path, line).stderr
    assert path.read_text() == before


def test_help_and_rules_are_for_the_variant_being_played(tmp_path):
    power = typed(
        tmp_path / "p.blot", "help; rules; explain p14", "--variant=power-transfer"
    ).stdout
    choice = typed(tmp_path / "c.blot", "help; rules", *TRIPLE).stdout
    for words in ("a>b", "high@6", "24+22/19", "boneyard", "Rule P14"):
        assert words in power
        assert words not in choice
    assert "three pairs" in choice


def test_the_whole_turn_in_the_help_is_legal():
    assert not replayed(record("W 6: in/19; B 53: a>b in/21 in/21", **POWER)).errors


@pytest.mark.parametrize(
    ("play", "meant"),
    [
        ("21: in/23 in/24 high on 19", "`high@19`"),
        ("21: in/23 in/24 H@19", "`high@19`"),
        ("51: 24/22 22/19* in/24", "`24+22/19*`"),
    ],
)
def test_a_near_miss_gets_the_right_spelling(write, play, meant):
    path = write("m.blot", record(f"{TABLE}; W {play}", **POWER))
    assert meant in run("check", path).stdout


def test_a_turn_is_entered_one_action_at_a_time(write):
    path = write("m.blot", record(TABLE, **POWER))
    with Terminal("record", path) as terminal:
        terminal.send("", then="W White>")
        shown = terminal.send("53: a>b\r", then="53: a>b>")
        assert "Dice: a shows 4; b shows 4." in shown
        assert "in/21" in shown
        terminal.send("in/19\r", then="error[")
        terminal.send("", then="53: a>b>")
        terminal.send("20/16\r", then="a>b 20/16>")
        terminal.send("undo\r", then="53: a>b>")
        terminal.send("in/21\r", then="a>b in/21>")
        terminal.send("in/21\r", then="Enter ends the turn")
        terminal.send("\r", then="B Black>")
    assert turns_in(path) == ["W 53: a>b in/21 in/21"]


def test_the_engines_turn_is_told_in_the_numbering_of_the_screen(tmp_path):
    path = tmp_path / "m.blot"
    options = ("--variant=power-transfer", "--engine=W", "--seed=8", "--level=fast", "--cube=off")
    shown = typed(path, "play", *options).stdout
    face = int(turns_in(path)[0][2])
    assert f"1. a enters on {face} as a {face}." in shown
    assert len(turns_in(path)) == 3


def test_play_plays_what_the_hint_advised(tmp_path):
    path = tmp_path / "m.blot"
    assert "31: 8/5 6/5 makes the 5-point" in typed(path, "hint 31; play").stdout
    assert turns_in(path) == ["W 31: 8/5 6/5"]


def test_a_pipe_is_told_what_was_played_and_when_the_cube_waits(tmp_path):
    options = ("--engine=B", "--level=fast", "--seed=7", "--variant=power-transfer")
    said = typed(tmp_path / "m.blot", "play", *options).stdout
    first = turns_in(tmp_path / "m.blot")[0]
    assert first.endswith(" {[%hint]}")
    assert f"You play {first[2:-10]}" in said
    assert said.endswith("W may double: type `doubles`, or `roll`\n")


def test_a_hint_has_its_reason_and_tells_its_steps(write):
    [row] = rows("hint", "4HPwATDgc/ABMA", "--roll=31")
    assert row["reason"].startswith("31: 8/5 6/5 makes the 5-point")
    shown = run("hint", write("m.blot", record(TABLE, **POWER)), "--roll=51", "--steps").stdout
    assert "sends 1 die to the bar" in " ".join(shown.split())
    assert max(map(len, shown.split("\n"))) <= 100
    assert run("hint", "4HPwATDgc/ABMA", "--steps").exit_code == 2


def test_of_turns_that_are_all_but_equal_the_simplest_is_advised():
    table = situation("W has 5@20 6@19 in(13); B has 4@21 5@13 in(13); W to play", **POWER)
    engine, ties = engine_for(table.rules.variant, "normal"), 0
    for roll in ("21", "43", "22", "65", "51", "32"):
        best, *others = engine.rank(table, parse_roll(roll)).candidates
        own, *lengths = [len(table.play_text(each.play).split()) for each in (best, *others)]
        tied = [n for n, each in zip(lengths, others, strict=True) if each.equity == best.equity]
        ties += bool(tied)
        assert own <= min(tied, default=own)
        assert engine.best(table, parse_roll(roll)).candidates[0].play.after == best.play.after
    assert ties >= 3
