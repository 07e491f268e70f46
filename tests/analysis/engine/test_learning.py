"""The learner, its teachers and the training loop."""

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.engine.nets.file import WEIGHTS, NetFile, Nets
from blotbook.analysis.engine.training.layers import random_layers, widened
from blotbook.analysis.engine.training.learner import Learner, chances_by, stacked
from blotbook.analysis.engine.training.plan import Plan
from blotbook.analysis.engine.training.teacher import (
    PureTdTeacher,
    SampledSearchTeacher,
    SearchTeacher,
)
from blotbook.analysis.engine.training.trainer import Trainer
from blotbook.analysis.rules.variants import VARIANTS
from tests.support import POWER, run, situation

pytestmark = pytest.mark.slow

PLAN = Plan(
    "double-choice",
    1,
    rounds=4,
    games=6,
    turns=8,
    hidden=(32,),
    batch=16,
    rate=0.002,
    passes=2,
    memory=1,
)


def trained(folder, plan=PLAN, threads=1):
    folder.mkdir(exist_ok=True)
    list(Trainer(plan, folder, threads=threads, start=None).run())
    return np.concatenate(
        [
            layer.ravel()
            for layer in NetFile.load(folder / f"{plan.variant}.npz", VARIANTS[plan.variant]).layers
        ]
    )


@pytest.mark.parametrize("variant", ["double-choice", "power-transfer"])
def test_a_seed_gives_the_same_net(tmp_path, variant):
    plan = PLAN._replace(variant=variant)
    one = trained(tmp_path / "a", plan, threads=2)
    assert (one == trained(tmp_path / "b", plan, threads=2)).all()
    assert (one != trained(tmp_path / "c", plan._replace(seed=2))).any()


def test_a_stopped_run_resumes_where_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr("blotbook.analysis.engine.training.trainer._CHECKPOINT_SECONDS", -1)
    plan = PLAN._replace(average=3)
    stopped = Trainer(plan, tmp_path, threads=1, start=None).run()
    assert [next(stopped).round for _ in range(2)] == [1, 2]
    assert (trained(tmp_path, plan) == trained(tmp_path / "whole", plan)).all()


def test_the_net_is_a_running_average_of_the_learners_weights(tmp_path):
    start = WEIGHTS / "double-choice.npz"
    trainer = Trainer(PLAN._replace(average=4, hidden=()), tmp_path, threads=1, start=start)
    mean = trainer.net.layers[0].copy()
    for _ in trainer.run():
        mean = 0.75 * mean + 0.25 * trainer.learner.layers[0]
    written = NetFile.load(tmp_path / "double-choice.npz", VARIANTS["double-choice"]).layers[0]
    assert written == pytest.approx(mean, abs=1e-3)
    assert written != pytest.approx(trainer.learner.layers[0], abs=1e-3)


def test_a_new_nets_average_soon_forgets_its_random_weights(tmp_path):
    trainer = Trainer(PLAN, tmp_path, threads=1, start=None)
    first = trainer.net.layers[0].copy()
    list(trainer.run())
    mean, latest = trainer.net.layers[0], trainer.learner.layers[0]
    assert abs(mean - latest).sum() < abs(mean - first).sum() / 5


@pytest.mark.parametrize(
    ("options", "verdict"),
    [((), "too close"), (("--rate=0.5", "--average=1"), "the start is stronger")],
)
def test_a_run_plays_its_result_against_its_start(tmp_path, options, verdict):
    start = "--variant=double-choice", "--start", WEIGHTS / "double-choice.npz", "--duel=40"
    done = run("train", "--out", tmp_path, *start, "--rounds=3", "--games=4", "--turns=4", *options)
    assert f"in 40 games, {'which is' if not options else 'so'} {verdict}" in done.stdout


def test_the_learner_fits_a_simple_function():
    rng = np.random.default_rng(0)
    features = rng.integers(0, 2, (256, 8)).astype(np.float32)
    targets = np.repeat(features[:, :1] != features[:, 1:2], 5, axis=1).astype(np.float32)
    learner = Learner(random_layers(8, [32], rng))
    errors = [learner.step(features, targets[:, None], 0.01) for _ in range(200)]
    assert errors[-1] < 0.04 < 0.8 < errors[0]


def test_a_widened_net_starts_out_with_the_narrow_ones_opinions():
    rng = np.random.default_rng(0)
    narrow, inputs = random_layers(8, [32], rng), rng.random((50, 8), np.float32)
    wide = widened(narrow, random_layers(8, [512], rng))
    before, after = (chances_by(stacked(layers), inputs) for layers in (narrow, wide))
    assert after == pytest.approx(before, abs=0.02)
    with pytest.raises(ValueError, match="narrower"):
        widened(wide, narrow)


def test_a_net_learns_from_another(tmp_path):
    teacher = WEIGHTS / "backgammon.npz"
    plan = PLAN._replace(variant="backgammon", teacher=str(teacher), rounds=30, batch=96, memory=30)
    plan = plan._replace(rate=0.02, passes=6)
    errors = [done.error for done in Trainer(plan, tmp_path, threads=1, start=None).run()]
    assert errors[-1] < errors[0] * 0.8


def test_the_search_teacher_knows_a_last_roll():
    game = engine_for(VARIANTS["backgammon"], "fast").game
    after = game.before_roll(situation("W has 6(2); B has 1; W to play"))
    pupil = NetFile.load(WEIGHTS / "backgammon-pruning.npz", VARIANTS["backgammon"])
    [chances] = SearchTeacher(VARIANTS["backgammon"], None).chances(after[None], pupil, 1)
    assert chances == pytest.approx([32 / 36, 0, 0, 0, 0])


def test_a_turn_and_its_rivals_get_the_same_throws_and_every_throw_its_share():
    """Black needs a double to win before White's last die comes off."""
    variant = VARIANTS["power-transfer"]
    table = situation("W has 1@1 hl(0) eo(0); B has 1@1(3) hl(0) eo(0); B to play", **POWER)
    states = np.tile(engine_for(variant, "fast").game.before_roll(table), (3 * 400, 1))
    pupil = NetFile.load(WEIGHTS / "power-transfer.npz", variant)
    wins = SampledSearchTeacher().chances(states, pupil, 2)[:, 0].reshape(-1, 3)
    assert (wins == wins[:, :1]).all()
    assert wins.mean() == pytest.approx(5 / 6, abs=0.03)


def test_the_only_teacher_of_power_transfer_is_its_own_search(tmp_path):
    start = WEIGHTS / "power-transfer.npz"
    command = "train", "--variant=power-transfer", "--out", tmp_path, "--start", start, "--duel=0"
    short = "--rounds=1", "--games=2", "--turns=4"
    assert "only teacher" in run(*command, *short, "--teacher", start).stderr
    assert run(*command, *short, "--teacher=search").exit_code == 0


def test_puretd_is_shown_the_board_of_the_side_on_roll(tmp_path):
    """A stand-in with its layout, whose side on roll wins if it has checkers on the bar."""
    first, head = torch.zeros(1, 196), torch.zeros(5, 1)
    first[0, 96], head[0, 0] = 1, 40
    layers = {"trunk.0.weight": first, "trunk.0.bias": torch.zeros(1)}
    layers |= {"head.weight": head, "head.bias": torch.full((5,), -10.0)}
    torch.save({"state_dict": layers}, tmp_path / "net.pt")
    game = engine_for(VARIANTS["backgammon"], "fast").game
    boards = ("W has bar 6; B has 13 6; W to play", "W has 13 6; B has bar 6; W to play")
    states = np.array([game.before_roll(situation(board)) for board in boards])
    waiting_sides_wins = PureTdTeacher(tmp_path / "net.pt").chances(states, None, 1)[:, 0]
    assert waiting_sides_wins == pytest.approx([0, 1], abs=1e-3)


SHORT = ("--rounds=2", "--games=4", "--turns=4", "--hidden=32,8", "--batch=16", "--jobs=1")


def test_a_pruning_net_is_trained_beside_its_net_and_then_used(tmp_path):
    assert run("train", "--out", tmp_path, *SHORT).exit_code == 0
    assert run("train", "--out", tmp_path, "--pruning", *SHORT).exit_code == 0
    net, small, _ = Nets.load(tmp_path / "backgammon.npz", VARIANTS["backgammon"])
    assert (net.board_only, small.board_only) == (False, True)


@pytest.mark.parametrize(
    ("name", "text"), [("net.pt", "not a net of PureTD"), ("net.npz", "not a")]
)
def test_a_teacher_that_is_no_net_is_refused(tmp_path, name, text):
    (tmp_path / name).write_text("hello")
    done = run("train", "--out", tmp_path, "--teacher", tmp_path / name, *SHORT)
    assert (done.exit_code, text in done.stderr) == (2, True)


def test_a_net_from_elsewhere_is_not_replaced(tmp_path):
    (net := tmp_path / "backgammon.npz").write_text("mine")
    assert run("train", "--out", tmp_path, *SHORT).exit_code == 2
    assert net.read_text() == "mine"


def test_a_luck_head_is_trained_beside_its_net_and_then_used(tmp_path):
    options = ("--variant=single-choice", "--out", tmp_path, *SHORT)
    assert run("train", *options).exit_code == 0
    path, variant = tmp_path / "single-choice.npz", VARIANTS["single-choice"]
    assert not Nets.load(path, variant).luck.layers[0].any()
    assert run("train", "--luck", *options).exit_code == 0
    assert Nets.load(path, variant).luck.layers[0].any()
    assert run("train", "--luck", "--out", tmp_path, *SHORT).exit_code == 2


def test_a_choice_net_may_start_from_a_plain_one():
    plain = NetFile.load(WEIGHTS / "backgammon.npz", VARIANTS["backgammon"]).layers[0]
    start = NetFile.load(WEIGHTS / "backgammon.npz", VARIANTS["single-choice"], or_alike=True)
    assert (start.layers[0][: len(plain)] == plain).all()
    assert not start.layers[0][len(plain) :].any()
