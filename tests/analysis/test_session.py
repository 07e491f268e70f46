"""A session says what is legal next, and takes one action."""

from random import Random

import pytest

from blotbook.analysis.play.engine_session import EngineSession
from blotbook.analysis.play.recording import Recording, RefusedError
from blotbook.analysis.play.selfplay import holds_lines
from blotbook.analysis.play.session import Control, InputError, Reroll, Session, Stage
from blotbook.analysis.rules.dealing import deal_opening
from blotbook.notation.actions import Charge, Roll, Transfer
from blotbook.notation.blot.lines import parse_play
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import BLACK, Call
from tests.support import EVERY_KIND, POWER, record, replayed


def wander(session, rng, actions):
    """Takes legal actions at random, and goes back from a dead end."""
    for _ in range(actions):
        while session.engine_side is not None and session.reply():
            pass
        if session.stage is Stage.OVER:
            return
        if session.stage is Stage.DEALING:
            for line in holds_lines(deal_opening(session.situation.rules, rng)):
                session.take(statement_text(line))
        legal = session.legal()
        rare = [isinstance(act, Transfer | Charge | Call) for act in legal]
        weights = [0.05 if is_rare else 1 for is_rare in rare]
        session.take(rng.choices(legal, weights)[0] if legal else Control.UNDO)
        if not legal:
            session.turn = None


@pytest.mark.parametrize("tags", EVERY_KIND, ids=str)
def test_whatever_is_said_to_be_legal_is_taken_and_makes_a_legal_record(tags):
    session = Session(Recording(record("", **tags)))
    wander(session, Random(1), 150)
    replay = replayed(session.recording.text)
    assert not replay.errors
    assert sum(game.turns for game in replay.games) > 8


@pytest.mark.parametrize("tags", [{}, {"Variant": "triple-choice"}, POWER], ids=str)
def test_the_same_holds_against_the_engine(tags):
    session = EngineSession(Recording(record("", **tags)), "fast", BLACK, "1")
    wander(session, Random(2), 80)
    replay = replayed(session.recording.text)
    assert not replay.errors
    assert sum(game.turns for game in replay.games) > 8


def test_a_turn_is_built_taken_back_and_confirmed():
    session, (first, second) = Session(Recording(record(""))), parse_play("8/5 6/5")
    assert Roll((3, 3)) not in session.legal()
    session.take(Roll((3, 1)))
    session.take(first)
    assert (second in session.legal(), Control.CONFIRM in session.legal()) == (True, False)
    with pytest.raises(RefusedError, match="4 pips"):
        session.take(parse_play("6/2")[0])
    session.take(parse_play("24/23")[0])
    session.take(Control.UNDO)
    session.take(second)
    assert session.legal() == [Control.CONFIRM]
    assert session.take(Control.CONFIRM).lines == ("W 31: 8/5 6/5",)
    session.take(Call.DOUBLES)
    assert session.legal() == [Call.TAKES, Call.DROPS, Call.BEAVERS]
    with pytest.raises(InputError):
        session.take(Roll((2, 1)))


def test_a_turn_with_held_pairs_ends_in_its_reroll():
    session = Session(Recording(record("W holds 65; B holds 21", Variant="single-choice")))
    assert session.legal() == [Roll((6, 5))]
    session.take(Roll((6, 5)))
    session.take(parse_play("24/13")[0])
    assert len(session.legal()) == 21
    assert session.take(Reroll((4, 2))).lines == ("W 65: 24/13 -> 42",)
