import pickle

import pytest

from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.notation.actions import Roll
from blotbook.notation.formats.position_ids import write_xgid
from blotbook.notation.records import BLACK, WHITE
from tests.support import POWER, situation

BOARD = "XGID=-b----E-C---eE---c-e----B-"


@pytest.mark.parametrize(("name", "tags"), [("backgammon", {}), ("power-transfer", POWER)])
def test_an_opening_is_what_the_referee_starts_from(name, tags):
    assert Situation.opening(name) == situation("W to play", **tags)


def test_opening_pairs_decide_who_starts():
    assert Situation.opening("double-choice", ["65 41", "33 21"]).player is WHITE
    assert Situation.opening("double-choice", ["33 21", "65 41"]).player is BLACK
    with pytest.raises(ValueError, match="ties"):
        Situation.opening("single-choice", ["61", "43"])


def test_an_id_gives_its_cube_score_and_roll_and_comes_back():
    text = f"{BOARD}:1:-1:-1:52:2:4:0:7:10"
    found = Situation.from_id(text)
    assert (found.player, found.cube, found.score) == (BLACK, (2, BLACK), (2, 4))
    assert found.roll == Roll((5, 2))
    assert write_xgid(found.snapshot) == text


def test_pairs_with_an_id_pick_the_variant_and_belong_to_the_player_on_turn():
    found = Situation.from_id(f"{BOARD}:0:0:-1:00:0:0:0:0:10", ["65 41", "33 21"])
    assert (found.rules.variant.name, found.player) == ("double-choice", BLACK)
    assert {str(play.roll) for play in found.legal_plays()} == {"65", "41"}


@pytest.mark.parametrize(
    "text",
    [
        "nonsense",
        f"{BOARD}:0:0:1:00:7:0:0:7:10",
        "XGID=-b----F-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10",
    ],
)
def test_an_impossible_id_is_a_value_error(text):
    with pytest.raises(ValueError, match=r"ID|over|15"):
        Situation.from_id(text)


def test_every_listed_play_parses_back_to_itself():
    opening = Situation.opening()
    plays = list(opening.legal_plays(Roll((6, 5))))
    assert len(plays) == 7
    for play in plays:
        assert opening.parse_play(f"65: {opening.play_text(play)}").after == play.after


def test_a_play_finds_its_own_pair():
    opening = Situation.opening("double-choice", ["65 41", "33 21"])
    assert opening.parse_play("24/13").roll == Roll((6, 5))
    with pytest.raises(ValueError, match="illegal"):
        opening.parse_play("24/21")


@pytest.mark.parametrize(
    ("text", "why"),
    [("24/13", "roll is not known"), ("65: 24/", "expected"), ("65: 6/1", "illegal")],
)
def test_a_play_that_cannot_be_is_a_value_error(text, why):
    with pytest.raises(ValueError, match=why):
        Situation.opening().parse_play(text)


def test_no_id_holds_dice_as_pieces_even_when_one_side_has_none_left():
    ended = situation("W has 3@1 off(14); B has 2@3 off(14); W to play; W 21: 1/off", **POWER)
    assert ended.snapshot is None


@pytest.mark.parametrize("name", VARIANTS)
def test_a_situation_is_a_value_with_a_short_repr(name):
    opening = Situation.opening(name)
    assert {opening, pickle.loads(pickle.dumps(opening))} == {opening}
    assert len(repr(opening)) < 60
