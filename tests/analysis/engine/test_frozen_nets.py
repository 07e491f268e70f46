"""Each net and its search still judge frozen positions about as well as they did."""

import json
import lzma
from statistics import fmean

import numpy as np
import pytest

from blotbook.analysis.engine.checkers.endings.bearoffs import bearoffs
from blotbook.analysis.engine.checkers.inputs import features as checkers_features
from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.engine.nets.file import layout_of
from blotbook.analysis.engine.power import features as power_features
from tests.support import ROOT, record, replayed, situation

pytestmark = pytest.mark.slow

FROZEN = ROOT / "tests" / "frozen" / "nets"


def rows(name):
    return [json.loads(line) for line in (FROZEN / f"{name}.jsonl").read_text().splitlines()]


def play_of(position, text, **tags):
    body = f"{position.rpartition(';')[0]}; W {text} -> xx"
    return replayed(record(body, **tags)).games[0].events[0].play


def rolled_out():
    """The first hundred positions of the Triple-Choice judge that have no cube."""
    with lzma.open(ROOT / "tests" / "benchmarks" / "judge.jsonl.xz", "rt") as lines:
        found = [row for row in map(json.loads, lines) if '[Cube "off"]' in row["position"]]
    for row in found[:100]:
        table = replayed(row["position"]).games[0].end
        yield table, {table.parse_play(text): equity for text, equity, *_ in row["plays"]}


def judged(name):
    if name == "triple-choice":
        yield from rolled_out()
        return
    tags = {"Variant": name, "Cube": "off"}
    for row in rows(name):
        plays = {play_of(row["position"], text, **tags): e for text, e in row["plays"].items()}
        yield situation(row["position"], **tags), plays


def mean_loss(name, level):
    """A play that is not listed loses as much as the worst that is."""
    losses = []
    for table, plays in judged(name):
        roll = None if table.hand else next(iter(plays)).roll
        best = engine_for(table.rules.variant, level).best(table, roll).candidates[0].play
        same = (
            e for p, e in plays.items() if (p.roll.pair, p.after) == (best.roll.pair, best.after)
        )
        losses.append(max(plays.values()) - next(same, min(plays.values())))
    return fmean(losses)


@pytest.mark.parametrize(
    ("name", "fast", "normal"),
    [
        ("backgammon", 0.006, 0.002),
        ("single-choice", 0.02, 0.003),
        ("double-choice", 0.04, 0.011),
        ("triple-choice", 0.06, 0.015),
    ],
)
def test_the_net_loses_little_and_the_search_less(name, fast, normal):
    assert mean_loss(name, "fast") < fast
    assert mean_loss(name, "normal") < normal


def test_the_power_net_orders_turns_and_its_search_loses_little():
    losses, searched, wide = [], [], Engine("power-transfer", "normal")
    # The search is judged, and not the preference for a simple turn.
    wide.game.simpler_within = 0.0
    for table, plays in judged("power-transfer"):
        engine = engine_for(table.rules.variant, "fast")
        rankings = {play: engine.rank(table, play.roll, played=play) for play in plays}
        first = max(plays, key=lambda play: rankings[play].played.equity)
        losses.append(max(plays.values()) - plays[first])
        found = wide.best(table, first.roll).candidates[0].play
        ranking = wide.rank(table, first.roll, played=found)
        searched.append(max(plays.values()) - ranking.played.equity)
    assert fmean(losses) < 0.01
    assert fmean(searched) < 0.023


def inputs_of(row):
    table = situation(row["position"], **row["tags"])
    game = engine_for(table.rules.variant, "fast").game
    inputs = np.zeros(layout_of(table.rules.variant).size, np.int16)
    after = game.after(table, play_of(row["position"], row["play"], **row["tags"]))
    if "@" in row["position"]:
        power_features.encode(after, inputs)
    else:
        checkers_features.encode(after, bearoffs(), checkers_features.new_board(), inputs)
    return " ".join(f"{index}={inputs[index]}" for index in inputs.nonzero()[0])


@pytest.mark.parametrize("row", rows("features"), ids=lambda row: row["tags"]["Variant"])
def test_a_net_is_shown_what_it_was_trained_on(row):
    assert inputs_of(row) == row["inputs"]
