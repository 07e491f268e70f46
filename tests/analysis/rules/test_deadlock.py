"""P30: when neither player could move a die with any throw, nobody scores."""

from random import Random

import numpy as np
import pytest

from blotbook.analysis.engine.engine import Engine, new_game
from blotbook.analysis.engine.power.exhaustive import enumerate_turn
from blotbook.analysis.engine.power.state import IDLE, NO_CHARGES, SIZE
from blotbook.analysis.engine.power.steps import may_end
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.rules.power.house import HOUSE_RULES
from blotbook.notation.actions import Roll
from tests.support import POWER, codes, record, replayed, rows, situation

WALL = "6@6(2) 6@5(2) 6@4(2) 6@3(2) 6@2(2) 6@1(2)"
SHUT = f"W has 6@bar(3) {WALL}; B has 6@bar(3) {WALL}"
CHARGED = (
    "W has 6@18(2) 5@18 3@18(6) 6@1(6) low@13 odd@13;"
    "B has 6@12(5) 5@12(5) 6@1(5) low@7 even@7 odd@7"
)


@pytest.mark.parametrize("position", [SHUT, CHARGED])
def test_the_game_is_over_with_no_score_and_passes_may_follow(position):
    for passes in ("", "; W 31: pass; B 66: pass"):
        [game] = replayed(record(position + passes, **POWER)).games
        assert (game.deadlocked, game.result, game.diagnostics) == (True, None, [])


@pytest.mark.parametrize("line", ["W resigns", "W wins 1", "W doubles", "W 31: bar/22"])
def test_nothing_else_may_follow(line):
    assert codes(f"{SHUT}; {line}", **POWER) == ["game-over"]


def test_the_players_may_still_settle():
    assert replayed(record(f"{SHUT}; W wins 1 by settlement", **POWER)).score == (1, 0)


def test_the_next_game_starts_at_the_same_score():
    body = f"Game 1 (1-0); {SHUT}; Game 2 (%s); W 4: in/21"
    assert codes(body % "1-0", **POWER, Length=3) == []
    assert codes(body % "1-1", **POWER, Length=3) == ["wrong-score"]


def test_check_and_record_say_so():
    [summary] = rows("check", "-", stdin=record(SHUT, **POWER))[0]["matches"]
    assert summary["games"] == [{"winner": None, "points": 0, "turns": 0, "deadlocked": True}]

    recording = Recording(record(f"W has 6@bar(3) {WALL}", **POWER))
    recording.add(f"B has 6@bar(3) {WALL}")
    assert (recording.heading.number, recording.heading.score) == (2, (0, 0))
    assert Recording(recording.text).text.count("nobody scores") == 1
    recording.add("W 31: pass")
    recording.add("B wins 1 by settlement")
    assert replayed(recording.text).score == recording.heading.score == (0, 1)


@pytest.mark.slow
def test_a_move_that_needs_transfers_is_still_a_move():
    weak = f"W has 1@bar {WALL} 6@7(2); B has 6@bar(4) {WALL.replace('6@1(2)', '6@1')}"
    assert not situation(weak, **POWER).is_deadlocked
    assert not situation(CHARGED.replace(" even@7", ""), **POWER).is_deadlocked


def test_the_engine_values_it_at_nothing():
    [best] = Engine("power-transfer").rank(situation(SHUT, **POWER), Roll((3, 1))).candidates
    assert (best.equity, best.exact) == (0, True)


def _hemmed_in(rng):
    """White on the bar against a board that is closed or nearly so. Black is shut out."""
    bar = " ".join(f"{rng.randint(1, 6)}@bar" for _ in range(rng.randint(1, 2)))
    board = [f"6@{point}(2)" for point in range(1, 7)]
    for point in rng.sample(range(6), 2):
        board[point] = rng.choice([f"{rng.randint(4, 6)}@{point + 1}", board[point]])
    helper = f"{rng.randint(1, 6)}@{rng.choice((24, 7, 7))}"
    if helper.endswith("@24"):
        board[0] = ""
    charge = "odd@1" if helper in ("2@24", "4@24", "6@24") else ""
    return f"W has {bar} {helper} {WALL}; B has 6@bar {' '.join(board)} {charge}"


def test_the_referee_agrees_with_an_enumeration_of_every_throw():
    rng, game, verdicts = Random(1), new_game(situation("", **POWER).rules.variant), []
    queue, seen = np.zeros((60_000, SIZE), np.int16), np.zeros(1 << 18, np.int64)

    def moves(root):
        root[NO_CHARGES] = True
        count = enumerate_turn(root, queue, seen, root.copy())
        return not count or any(may_end(state) and not state[IDLE] for state in queue[:count])

    for _ in range(60):
        house = ", ".join(rule for rule in HOUSE_RULES[:4] if rng.random() < 0.25)
        table = situation(_hemmed_in(rng), **POWER, House=house)
        rolls = (Roll((a, b)) for a in range(1, 7) for b in range(1, a + 1))
        stuck = not any(moves(game.on_turn(table, roll)) for roll in rolls)
        theirs = table.seen_by(table.player.opponent)
        stuck = stuck and not any(moves(game.on_turn(theirs, Roll((6, b)))) for b in range(1, 7))
        assert table.is_deadlocked == stuck
        verdicts.append(stuck)
    assert 5 < sum(verdicts) < 50


def test_a_die_in_the_boneyard_that_cannot_enter_plainly_is_weighed_too():
    charges = "low@19 low@20 low@21 odd@22 odd@23"
    table = situation(f"W has {WALL} in(3); B has 6@bar(3) {WALL} {charges}", **POWER)
    assert not table.is_deadlocked
