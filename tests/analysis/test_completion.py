import pytest

from blotbook.analysis.play.completion import forced_play, next_moves
from blotbook.notation.blot.lines import parse_draft, parse_play, parse_roll
from tests.support import POWER, situation


@pytest.mark.parametrize(
    ("white", "roll", "typed", "offers"),
    [
        (
            "13 8",
            "21",
            "",
            {"13/12*/10", "13/10", "13/12*", "13/11", "8/7", "8/6", "8/5", "12/10", "11/10", "6/5"},
        ),
        ("13 8", "21", "13/12", {"8/6", "12/10"}),
        ("13 8", "21", "13/12* 8/6", set()),
        ("bar 8", "65", "bar/20", {"8/2", "20/14"}),
    ],
)
def test_checkers_complete_to_the_rest_of_a_legal_play(white, roll, typed, offers):
    table = situation(f"W has {white}; B has 13 6(2); W to play")
    assert set(next_moves(table, parse_roll(roll), parse_draft(typed).actions or ())) == offers


def test_power_dice_complete_with_the_faces_that_the_transfers_leave():
    table = situation("W has 3@13 in(14); B has in(15); W to play", **POWER)
    assert set(next_moves(table, parse_roll("52"), parse_play("a>13 in/21"))) == {
        "in/23",
        "4@21/19",
        "4@13/11",
    }


def test_a_forced_play_is_offered_whole():
    table = situation("W has bar; B has 6(2) 5(2); W to play")
    found = [forced_play(table, parse_roll(roll)) for roll in ("65", "61", "22")]
    assert found == ["pass", "bar/18", "bar/21"]
    assert forced_play(situation("W to play"), parse_roll("21")) is None
