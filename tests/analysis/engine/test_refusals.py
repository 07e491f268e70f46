"""The kernels check no bounds, so what does not fit must be refused before it reaches them."""

import numpy as np
import pytest

from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.engine.nets.file import WEIGHTS, NetFile, Nets, layout_of
from blotbook.analysis.engine.power.inputs import SHOT_AT
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.notation.actions import Roll

PLAIN = VARIANTS["backgammon"]
TRIPLE = Situation.opening("triple-choice", ["65 41 22", "33 21 42"])


def test_an_engine_is_made_by_name_and_prints_briefly():
    engine = Engine("triple-choice", "fast")
    ranking = engine.rank(TRIPLE, count=3)
    assert repr(engine) == "<Engine triple-choice, fast>"
    assert (
        max(
            len(repr(each))
            for each in (ranking, *ranking.candidates, engine.game.evaluator.full.net)
        )
        < 100
    )
    with pytest.raises(ValueError, match="no variant 'triple'"):
        Engine("triple")


@pytest.mark.parametrize("name", ["backgammon", "double-choice", "power-transfer"])
def test_another_variants_position_is_refused(name):
    engine = Engine(name, "fast")
    for ask in (engine.rank, engine.best, engine.cube):
        with pytest.raises(ValueError, match=f"plays {name}, not triple-choice"):
            ask(TRIPLE)


@pytest.mark.parametrize("name", ["backgammon", "power-transfer"])
def test_a_missing_or_impossible_roll_is_refused(name):
    engine, opening = Engine(name, "fast"), Situation.opening(name)
    with pytest.raises(ValueError, match="needs the roll"):
        engine.rank(opening)
    for dice in ((7, 1), (7,), (6, 0), (-1, 2), (1, 2, 3)):
        with pytest.raises(ValueError, match=r"die|dice"):
            engine.rank(opening, Roll(dice))


def test_unknown_pairs_and_a_play_from_elsewhere_are_refused():
    engine = Engine("triple-choice", "fast")
    with pytest.raises(ValueError, match="not all known"):
        engine.rank(Situation.opening("triple-choice"))
    with pytest.raises(ValueError, match="not a legal play"):
        engine.rank(TRIPLE, played=Situation.opening().parse_play("31: 8/5 6/5"))


def test_a_net_is_only_for_its_own_variant():
    triple = WEIGHTS / "triple-choice.npz"
    with pytest.raises(ValueError, match="is a net for triple-choice, not for double-choice"):
        Engine("double-choice", weights=triple)
    assert NetFile.load(triple, VARIANTS["double-choice"], or_alike=True).layers
    with pytest.raises(ValueError, match="not for backgammon"):
        NetFile.load(triple, PLAIN, or_alike=True)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"layout": "256-00000000"}, "trained on the features 256-00000000"),
        ({"w1": np.ones((200, 256))}, "damaged"),
        ({"b2": np.full(32, np.nan)}, "damaged"),
        ({"variant": None}, "not a net that names its variant"),
    ],
)
def test_a_net_that_does_not_fit_is_refused_by_name(tmp_path, change, why):
    with np.load(WEIGHTS / "backgammon.npz") as stored:
        arrays = {**stored, **change}
    np.savez(tmp_path / "odd.npz", **{k: v for k, v in arrays.items() if v is not None})
    with pytest.raises(ValueError, match=f"odd.npz .*{why}"):
        NetFile.load(tmp_path / "odd.npz", PLAIN)


def test_a_net_from_before_some_inputs_were_added_gives_them_no_weight(tmp_path):
    power = VARIANTS["power-transfer"]
    [earlier] = [each for each in layout_of(power).shorter if each.size == SHOT_AT]
    with np.load(WEIGHTS / "power-transfer.npz") as stored:
        weights = stored["w1"][:SHOT_AT]
        np.savez(tmp_path / "old.npz", **{**stored, "layout": earlier.name, "w1": weights})
    first = NetFile.load(tmp_path / "old.npz", power).layers[0]
    assert len(first) == layout_of(power).size > SHOT_AT
    assert (first[:SHOT_AT] == weights).all()
    assert not first[SHOT_AT:].any()


def test_a_net_is_pruned_by_the_net_that_it_names_and_never_by_the_shipped_one(tmp_path):
    net, small, _ = Nets.load(WEIGHTS / "backgammon-other.npz", PLAIN)
    net._replace(pruning="small.npz").save(tmp_path / "mine.npz")
    mine, stand_in, _ = Nets.load(tmp_path / "mine.npz", PLAIN)
    assert stand_in is mine
    small.save(tmp_path / "small.npz")
    assert (Nets.load(tmp_path / "mine.npz", PLAIN)[1].layers[0] == small.layers[0]).all()
