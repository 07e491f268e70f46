import pytest

from tests.support import SAMPLES, record, rows, run

LAST_ROLL = record("W has 5 2; B has 1; W to play", Beavers="off")
DOUBLED = record("W has 5(2) 1; B has 6 4 1; W doubles; B takes; W 21: 5/3 1/off", Beavers="off")
DROPPED = record("W has 5(2) 1; B has 6 4 1; W doubles; B drops", Beavers="off")


def hint(text, *options):
    [row] = rows("hint", "-", *options, stdin=text)
    return row


def test_the_cubeless_equity_and_the_take_point_of_a_last_roll():
    cube = hint(LAST_ROLL)["cube"]
    assert (cube["cubeless"], cube["take_point"]) == pytest.approx((2 / 36, 0.25), abs=1e-3)
    assert "the taker wins 47.2% and needs 25.0%" in run("hint", "-", stdin=LAST_ROLL).stdout


@pytest.mark.parametrize(
    ("action", "loss"),
    [("double", 0), ("No Double", 2 / 36), ("take", 0), ("pass", 32 / 36), ("drop", 32 / 36)],
)
def test_a_cube_action_is_graded(action, loss):
    assert hint(LAST_ROLL, "--play", action)["loss"] == pytest.approx(loss, abs=1e-4)


def test_pass_is_still_the_play_of_a_roll_that_cannot_move():
    dance = record("W has bar 6(14); B has 6(15); W to play 66")
    assert hint(dance, "--play", "pass")["played"]["play"] == "pass"


@pytest.mark.parametrize(
    ("text", "action", "why"),
    [
        (LAST_ROLL, "beaver", "no beavers"),
        (record("W has 5; B has 1; cube 2 B; W to play"), "double", "Black owns"),
    ],
)
def test_a_cube_action_that_cannot_be_is_refused(text, action, why):
    done = run("hint", "-", "--play", action, stdin=text)
    assert (done.exit_code, why in done.stderr) == (2, True)


@pytest.mark.parametrize("text", [DOUBLED, DROPPED])
def test_the_turn_that_analyze_names_opens_the_cube_decision(text):
    answer = next(row for row in rows("analyze", "-", stdin=text) if row.get("player") == "B")
    cube = hint(text, "--turn", answer["turn"])["cube"]
    assert (cube["action"], cube["double_take"]) == ("double, take", -answer["best"]["equity"])


def test_each_score_has_its_own_action():
    scores = {
        (s["doubler_away"], s["taker_away"]): s for s in hint(LAST_ROLL, "--scores")["scores"]
    }
    assert len(scores) == 49
    assert not scores[1, 4]["available"]
    # At 2-away each, a pass leaves the taker with the table's 32.3%.
    assert scores[2, 2]["double_take"] == pytest.approx((19 / 36 - 0.5) / 0.17736, abs=1e-3)
    assert "D/T" in run("hint", "-", "--scores", stdin=LAST_ROLL).stdout


def test_a_cube_rollout_finds_the_exact_take():
    text = record("W has 3 2(3) 1(4); B has 3(3) 2(2) 1(3); W to play")
    cube = hint(text, "--level", "fast", "--rollout", 200)["cube"]
    assert 0 < cube["double_take_error"] < 0.02
    assert cube["double_take"] == pytest.approx(1.143, abs=4 * cube["double_take_error"] + 0.003)
    assert cube["no_double"] == pytest.approx(0.832, abs=4 * cube["no_double_error"] + 0.003)


def test_jacoby_holds_after_an_automatic_double():
    body = "W has 13(2) 6(3) 5(2) 4(2) 3(2) 2(2) 24(2); B has bar(2) 13(4) 8(3) 6(6); cube 2"
    assert hint(record(f"{body}; W to play", Jacoby="on"))["cube"]["action"] == "double, pass"


@pytest.mark.parametrize("level", ["fast", "normal", "deep"])
def test_of_equal_plays_the_one_that_bears_off_most_comes_first(level):
    text = record("W has 4 2(3) 1(3); B has 12 9 6(3) 5(4) 4(3) 3(2); W to play 42")
    assert hint(text, "--level", level)["candidates"][0]["play"] == "4/off 2/off"


def test_a_choice_among_equal_plays_is_not_a_decision():
    text = record("W has 2(2) 1(2); B has 6(14); W 21: 2/off 1/off", Cube="off")
    play = next(row for row in rows("analyze", "-", stdin=text) if row.get("kind") == "play")
    assert (play["forced"], play["counts"]) == (False, False)


def test_a_reason_has_the_take_point_of_the_hint():
    text = (SAMPLES / "tutorial/club-night.sheet").read_text().replace("8/4 6/3", "8/4 6/4")
    found = hint(text, "--line=9", "--away=2-4")
    assert f"needs about {found['cube']['take_point']:.0%} to take" in found["reason"]
