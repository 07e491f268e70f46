"""The parts of training that need no PyTorch."""

import json
import sys
from random import Random

import numpy as np
import pytest

from blotbook.analysis.engine.nets.file import WEIGHTS, Nets
from blotbook.analysis.engine.power.arrays import position_of
from blotbook.analysis.engine.power.state import THROWN
from blotbook.analysis.engine.training import power_games
from blotbook.analysis.engine.training.actors import play_on_cores
from blotbook.analysis.engine.training.rare import rare_position
from blotbook.analysis.engine.training.trajectories import ENDED, JUMPED, UNIFORMS, Trajectories
from blotbook.analysis.rules.variants import VARIANTS
from tests.support import run


def test_a_result_is_passed_back_from_each_players_side():
    trajectories = Trajectories.new(3, np.zeros((1, 1)), 1)
    trajectories.chances[:, 0] = [[0.5, 0, 0, 0, 0], [0.4, 0, 0, 0, 0], [1, 1, 0, 0, 0]]
    trajectories.fates[2] = ENDED
    earlier, later = trajectories.targets(0.5)[1][:, 0]
    assert later.tolist() == [0, 0, 0, 1, 0]
    assert earlier == pytest.approx([1 - 0.5 * 0.4, 0.5, 0, 0, 0])


@pytest.mark.slow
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


@pytest.mark.slow
def test_careless_power_turns_leave_positions_that_could_be_on_a_board():
    variant = VARIANTS["power-transfer"]
    nets, games = (
        Nets.load(WEIGHTS / "power-transfer.npz", variant),
        power_games.starts(variant, Random(0), 2),
    )
    uniforms = np.random.default_rng(0).random((300, 2, UNIFORMS), np.float32)
    played = play_on_cores(nets, games, games.copy(), uniforms, 1, 1)
    untidy, tidy = (played.fates == JUMPED).mean(axis=0)
    assert tidy < 0.1 < 0.4 < untidy
    for us, them in map(position_of, played.shown[:, 0, 0]):
        assert not us.all_off
        assert sum(us.counts) == sum(them.counts) == 15
        assert all(1 <= face <= 6 for stack in us.faces for face in stack)
        assert not any(us.counts[point] and them.counts[25 - point] for point in range(1, 25))


@pytest.mark.slow
def test_a_teacher_is_shown_other_ways_to_play_the_same_power_turn():
    variant = VARIANTS["power-transfer"]
    nets = Nets.load(WEIGHTS / "power-transfer.npz", variant)
    games = power_games.starts(variant, Random(0), 1)
    uniforms = np.random.default_rng(0).uniform(0.6, 0.95, (12, 1, UNIFORMS)).astype(np.float32)
    turns = play_on_cores(nets, games, games.copy(), uniforms, 1, 3).shown[2:, 0]
    assert sum(len({*map(position_of, turn)}) == 3 for turn in turns) > len(turns) / 2
    assert all(len({state[THROWN : THROWN + 2].tobytes() for state in turn}) == 1 for turn in turns)


def test_without_pytorch_train_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    done = run("train", "--out", tmp_path)
    assert (done.exit_code, 'pip install ".[train]"' in done.stderr) == (2, True)


def test_the_luck_of_a_re_roll_is_taken_off_the_target_of_the_player_who_made_it():
    trajectories = Trajectories.new(2, np.zeros((1, 1)), 1)
    trajectories.chances[:, 0] = [[0.5, 0.1, 0, 0.2, 0], [0.3, 0.1, 0, 0.3, 0]]
    trajectories.lucks[1] = 0.8
    [[target]] = trajectories.targets(0.5)[1]
    assert target == pytest.approx([0.7 - 0.2, 0.3 - 0.072, 0, 0.1 + 0.128, 0], abs=1e-6)
