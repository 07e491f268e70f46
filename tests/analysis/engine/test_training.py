import json
from random import Random

import numpy as np
import pytest

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.engine.nets.file import WEIGHTS, NetFile
from blotbook.analysis.engine.training.learner import Learner, activations, random_layers, widened
from blotbook.analysis.engine.training.plan import Plan
from blotbook.analysis.engine.training.rare import rare_position
from blotbook.analysis.engine.training.teacher import SearchTeacher
from blotbook.analysis.engine.training.trainer import Trainer
from blotbook.analysis.engine.training.trajectories import ENDED, Trajectories
from blotbook.analysis.rules.variants import VARIANTS
from tests.support import run, situation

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
def test_a_seed_gives_the_same_net_on_any_number_of_threads(tmp_path, variant):
    plan = PLAN._replace(variant=variant)
    one = trained(tmp_path / "a", plan)
    assert (one == trained(tmp_path / "b", plan, threads=3)).all()
    assert (one != trained(tmp_path / "c", plan._replace(seed=2))).any()


def test_a_stopped_run_resumes_where_it_was(tmp_path, monkeypatch):
    monkeypatch.setattr("blotbook.analysis.engine.training.trainer._CHECKPOINT_SECONDS", -1)
    stopped = Trainer(PLAN, tmp_path, threads=1, start=None).run()
    assert [next(stopped).round for _ in range(2)] == [1, 2]
    assert (trained(tmp_path) == trained(tmp_path / "whole")).all()


def test_the_learner_fits_a_simple_function():
    rng = np.random.default_rng(0)
    features = rng.integers(0, 2, (256, 8)).astype(np.int16) * 64
    targets = np.repeat(features[:, :1] != features[:, 1:2], 5, axis=1).astype(np.float32)
    learner = Learner(random_layers(8, [32], rng))
    errors = [np.abs(learner.step(features, targets, 0.01)).mean() for _ in range(200)]
    assert errors[-1] < 0.02 < 0.4 < errors[0]


def test_a_result_is_passed_back_from_each_players_side():
    trajectories = Trajectories.new(3, np.zeros((1, 1)), 4, 0)
    trajectories.chances[:, 0] = [[0.5, 0, 0, 0, 0], [0.4, 0, 0, 0, 0], [1, 1, 0, 0, 0]]
    trajectories.fates[2] = ENDED
    _, (earlier, later) = trajectories.targets(0.5)
    assert later.tolist() == [0, 0, 0, 1, 0]
    assert earlier == pytest.approx([1 - 0.5 * 0.4, 0.5, 0, 0, 0])


def test_a_widened_net_starts_out_with_the_narrow_ones_opinions():
    rng = np.random.default_rng(0)
    narrow, inputs = random_layers(8, [32], rng), rng.random((50, 8), np.float32)
    wide = widened(narrow, random_layers(8, [512], rng))
    assert activations(wide, inputs)[-1] == pytest.approx(activations(narrow, inputs)[-1], abs=0.02)
    with pytest.raises(ValueError, match="narrower"):
        widened(wide, narrow)


def test_train_derives_a_cube_model(tmp_path):
    (tmp_path / "single-choice.npz").write_bytes((WEIGHTS / "single-choice.npz").read_bytes())
    assert run("train", "--variant=single-choice", "--out", tmp_path, "--cube=150").exit_code == 0
    model = json.loads((tmp_path / "single-choice.json").read_text())
    assert 0.55 < model["table"][0][1] < 0.85
    assert 0.2 < model["efficiency"]["middle game"] <= 1


def test_the_shipped_nets_are_small():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 10_000_000


def test_rare_positions_could_be_on_a_board():
    rng = Random(0)
    for us, them in (rare_position(rng) for _ in range(300)):
        assert sum(us.counts) == sum(them.counts) == 15
        assert not any(us.counts[point] and them.counts[25 - point] for point in range(1, 25))


def test_a_net_learns_from_another(tmp_path):
    teacher = WEIGHTS / "backgammon.npz"
    plan = PLAN._replace(variant="backgammon", teacher=str(teacher), rounds=12, batch=96, memory=12)
    plan = plan._replace(rate=0.02, passes=6)
    errors = [done.error for done in Trainer(plan, tmp_path, threads=1, start=None).run()]
    assert errors[-1] < errors[0] * 0.8


def test_the_search_teacher_knows_a_last_roll():
    tree = engine_for(VARIANTS["backgammon"], "fast").tree
    after = tree.before_roll(situation("W has 6(2); B has 1; W to play"))
    pupil = NetFile.load(WEIGHTS / "backgammon-pruning.npz", VARIANTS["backgammon"]).layers
    [chances] = SearchTeacher(VARIANTS["backgammon"]).chances(after[None], None, pupil, 1)
    assert chances == pytest.approx([32 / 36, 0, 0, 0, 0])
