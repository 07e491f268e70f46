"""The rules exist twice. These tests hold the compiled copy equal to the referee."""

from collections import Counter
from itertools import islice, product
from random import Random

import numpy as np
import pytest

from blotbook.analysis.engine.checkers.arrays import play_of, state_of
from blotbook.analysis.engine.checkers.endings.bearoffs import bearoffs
from blotbook.analysis.engine.checkers.evaluator import BoardNet, cache_key, set_chances
from blotbook.analysis.engine.checkers.inputs.features import encode, new_board
from blotbook.analysis.engine.checkers.moves import generate
from blotbook.analysis.engine.checkers.scratch import Scratch
from blotbook.analysis.engine.checkers.state import PLAYED
from blotbook.analysis.engine.engine import new_game
from blotbook.analysis.engine.nets.file import WEIGHTS, NetFile
from blotbook.analysis.engine.nets.forward import CHANCES, UNIT, Net, run
from blotbook.analysis.engine.power.arrays import code_of, position_of
from blotbook.analysis.engine.power.exhaustive import enumerate_turn
from blotbook.analysis.engine.power.state import NO_CHARGES, SIZE
from blotbook.analysis.engine.power.steps import may_end, take
from blotbook.analysis.engine.training.layers import random_layers
from blotbook.analysis.rules.position import FITS, POINTS, Hop, Lift, Position, Shift
from blotbook.analysis.rules.power import steps as power
from blotbook.analysis.rules.power.house import HOUSE_RULES, House
from blotbook.analysis.rules.power.plays import next_moves, next_shifts
from blotbook.analysis.rules.variants import PAIRS, SETUPS, VARIANTS
from blotbook.notation.actions import Charge, Roll
from blotbook.notation.blot.lines import parse_roll
from tests.support import POWER, random_match, replayed, situation

HOUSES = [", ".join(House(*on).names) for on in product((False, True), repeat=len(HOUSE_RULES))]


def turns(seed, **tags):
    return [e for game in replayed(random_match(seed, **tags)).games for e in game.events if e.play]


def unordered(position):
    return Position(*(side._replace(charges=tuple(sorted(side.charges))) for side in position))


@pytest.mark.parametrize("setup", SETUPS)
def test_the_checkers_generator_finds_the_referees_plays(setup):
    scratch, rng = Scratch.new(), Random(1)
    for event in turns(2, Setup=setup, Cube="off"):
        table, roll = event.before, Roll(rng.choice(PAIRS))
        count = generate(state_of(table, roll), scratch.work, scratch.plays)
        compiled = {play_of(after).after for after in scratch.plays[:count]}
        assert compiled == {play.after for play in table.rules.legal_plays(table.position, roll)}


def test_the_kernels_stock_is_the_referees():
    tags = {"Variant": "triple-choice", "Dice": "dominoes", "Stock": "discard", "Cube": "off"}
    game = new_game(VARIANTS["triple-choice"])
    for event in turns(3, **tags):
        table, pair = event.before, event.play.roll.pair
        stock = (
            table.holdings.picked(table.player, pair).put_back(table.rules, pair).stock(table.rules)
        )
        weights = game.weights(game.after(table, event.play))
        assert [tile for tile, weight in zip(PAIRS, weights, strict=True) if weight] == stock


@pytest.mark.slow
@pytest.mark.parametrize("house", HOUSES)
def test_each_power_step_is_allowed_by_both_or_by_neither(house):
    game, rng, tried = new_game(VARIANTS["power-transfer"]), Random(house), Counter()
    for event in turns(HOUSES.index(house), games=1, turns=90, **POWER, House=house, Cube="off")[
        ::3
    ]:
        theirs = power.throw(event.before.position, event.play.roll, event.before.rules.house)
        ours = game.on_turn(event.before, event.play.roll)
        for step in event.play.steps:
            points = [p for p in POINTS if theirs.position.them.counts[25 - p]][:1]
            buttons = [Charge(rng.choice([*FITS]), p) for p in (*points, rng.choice(POINTS))]
            moves, shifts = [*islice(next_moves(theirs), 40)], [*next_shifts(theirs)]
            for other in (*moves, *shifts[::2], *buttons, Lift(rng.choice(POINTS))):
                trial, allowed = ours.copy(), theirs.allows(other)
                assert take(trial, *code_of(ours, other)) == bool(allowed)
                tried[type(other), bool(allowed)] += 1
                if allowed and rng.random() < 0.3:
                    assert may_end(trial) == allowed.may_end()
                    assert unordered(position_of(trial)) == unordered(allowed.position)
            assert take(ours, *code_of(ours, step))
            theirs = theirs.take(step)
        assert may_end(ours)
        assert unordered(position_of(ours)) == unordered(event.after)
    assert all(tried[kind, legal] for kind in (Hop, Shift, Charge) for legal in (True, False))


@pytest.mark.parametrize("house", [house for house in HOUSES if "declared" not in house])
def test_the_power_enumeration_finds_the_referees_results(house):
    table = situation(
        "W has 2@bar 3@22 5@6 in(1); B has 4@4 3@21 in(13) even@3; W to play", **POWER, House=house
    )
    roll = parse_roll(Random(house).choice(["31r", "65r"]))
    root = new_game(table.rules.variant).on_turn(table, roll)
    root[NO_CHARGES] = True
    queue = np.zeros((60_000, SIZE), np.int16)
    count = enumerate_turn(root, queue, np.zeros(1 << 18, np.int64), root.copy())
    compiled = {position_of(state) for state in queue[:count] if may_end(state)}
    assert compiled == {play.after for play in table.rules.legal_plays(table.position, roll)}


def matrix_products(layers, inputs):
    for weights, bias in zip(layers[::2], layers[1::2], strict=True):
        logits = inputs @ weights + bias
        inputs = np.maximum(logits, 0)
    return 1 / (1 + np.exp(-logits))


@pytest.mark.parametrize("hidden", [(40, 9), (256,), (768, 192, 32), (70, 33, 50, 8, 21)])
def test_a_net_of_any_shape_equals_its_matrix_products(hidden):
    rng = np.random.default_rng(0)
    layers = random_layers(101, hidden, rng)
    net = Net.of(layers)
    for inputs in rng.integers(-UNIT, UNIT, (20, 101)) * (rng.random((20, 101)) < 0.3):
        net.work["inputs"][:101] = inputs
        run(net)
        assert net.work["chances"] == pytest.approx(
            matrix_products(layers, inputs / UNIT), abs=1e-3
        )


def played_states(variant, **tags):
    game = new_game(VARIANTS[variant])
    return [game.after(e.before, e.play) for e in turns(1, Variant=variant, Cube="off", **tags)]


@pytest.mark.parametrize("board_only", [False, True])
@pytest.mark.parametrize(
    ("variant", "setup"),
    [("backgammon", "standard"), ("backgammon", "race"), ("triple-choice", "hypergammon")],
)
def test_updated_inputs_equal_fresh_ones(variant, setup, board_only):
    states = played_states(variant, Setup=setup)
    board, inputs = new_board(board_only=board_only), np.zeros(640, np.int16)
    for state in Random(0).choices(states, k=300):
        fresh = np.zeros_like(inputs)
        encode(state, bearoffs(), new_board(board_only=board_only), fresh)
        encode(state, bearoffs(), board, inputs)
        assert (inputs == fresh).all()


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["backgammon", "triple-choice"])
def test_a_positions_chances_do_not_depend_on_what_came_before(variant):
    file, states = (
        NetFile.load(WEIGHTS / f"{variant}.npz", VARIANTS[variant]),
        played_states(variant),
    )

    def chances(state, net):
        set_chances(state, net, bearoffs(), found := np.zeros(CHANCES))
        return found.tolist()

    used = BoardNet.of(file)
    for state in Random(0).choices(states[:30], k=60):
        assert chances(state, used) == chances(state, BoardNet.of(file))


def test_positions_a_few_checkers_apart_have_different_cache_keys():
    """Cells four or eight apart fall in the same byte of a word, which defeats weak hashes."""
    start = played_states("backgammon")[0]
    states = np.tile(start, (4**8, 1))
    states[:, 3:PLAYED:4][:, :8] = [*product(range(4), repeat=8)]
    assert len(set(map(cache_key, states))) == len(states)
