"""Builds the judge of Triple-Choice: rollouts whose first turns are searched, without their luck.

A search values a play by the net's figures a few turns on, and by one tree for all re-rolls. Here
each re-roll gets a whole search of its own for the reply, and the game is then played on.
"""

import json
import lzma
from functools import partial
from itertools import count, islice
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.cube import THEM, VALUE_SIZE, slot
from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.match_equity import cube_info_of
from blotbook.analysis.engine.trials import Trial, result
from blotbook.analysis.referee import replay
from blotbook.analysis.rules.variants import PAIRS, VARIANTS
from blotbook.analysis.running.workers import in_order
from blotbook.analysis.transcribe import as_question
from blotbook.notation import parse, write_blot
from tests.benchmarks.duels import EnginePlayer, own_game, rules_of, turns
from tests.benchmarks.measuring import reference_rows, share, sized

VARIANT = VARIANTS["triple-choice"]
PLAYS = 3
# No other benchmark or test plays a game with a seed this high.
_FIRST_SEED = 370_000


class Method(NamedTuple):
    # The trials for each of the 36 re-rolls, and how many turns each plays after the reply.
    trials: int = 96
    turns: int = 10
    seed: int = 0


def situation_of(row):
    return replay(next(parse(row["position"])), repair=False).games[0].end


def _position(seed):
    """An open position from a game of its own, if that has one. Every third has the cube."""
    if seed % 3:
        game = turns(rules_of(VARIANT.name), [EnginePlayer("fast")] * 2, seed)
        tables = [table for table, *_ in game]
    else:
        events = own_game(VARIANT.name, "fast", seed).games[0].events
        tables = [event.before for event in events if event.play]
    Random(seed).shuffle(tables)
    for table in tables:
        plays = engine_for(VARIANT, "fast").rank(table, count=PLAYS).candidates
        if len(plays) >= PLAYS and 0.1 < plays[0].chances.win < 0.9 and not table.first_turn:
            return write_blot([as_question(table, ("White", "Black"), None)])
    return None


def _rolled_out(search, after, trials, method, rng):
    """The means of two halves of the trials, after a play of the opponent's."""
    game, values = search.game, np.zeros((trials, VALUE_SIZE))
    play = game.trial_player(after, search.cube_info, THEM)
    # Either side has the last turn as often as the other.
    lengths = [Trial.new(method.turns + more, sees_dice=True) for more in (0, 0, 1, 1)]
    for number, value in enumerate(values):
        trial = lengths[number % 4]
        rng.random(out=trial.dice)
        trial.dice[0] = (number + trial.dice[0]) / trials
        result(trial, play(trial), search.cube_info, THEM, value)
    return values[::2].mean(axis=0), values[1::2].mean(axis=0)


def _judged(table, play, method):
    """A play's value, by all trials and by each half of them. All plays get the same dice."""
    engine, rules = engine_for(VARIANT, "normal"), table.rules
    search = Lookahead(engine.game, cube_info_of(table, engine.model))
    game, after = search.game, search.game.after(table, play)
    weights, kept = game.weights(after), table.holdings.picked(table.player, play.roll.pair)
    halves = np.zeros((2, len(weights), VALUE_SIZE))
    for outcome in weights.nonzero()[0].tolist():
        theirs = table.next_turn(play.after, kept.drawn(rules, table.player, PAIRS[outcome]))
        reply = game.after(theirs, engine.best(theirs).candidates[0].play)
        if points := game.certain_points(reply):
            results = search.cube_info.results[:, int(points > 0), abs(points) - 1]
            halves[:, outcome, slot(0, 0) :] = results.repeat(3)[: VALUE_SIZE - slot(0, 0)]
        else:
            rng = np.random.default_rng([method.seed, outcome])
            trials = method.trials * int(weights[outcome])
            halves[:, outcome] = _rolled_out(search, reply, trials, method, rng)
    means = [search.mean(weights, values.copy(), THEM) for values in (halves.mean(0), *halves)]
    return [round(float(mean[search.now]), 4) for mean in means], float(means[0][slot(1, THEM)])


def _row(method, position, texts=None):
    """Its plays are the best by `deep`, unless they are given."""
    table = situation_of({"position": position})
    if not texts:
        ranked = engine_for(VARIANT, "deep").rank(table, count=PLAYS).candidates[:PLAYS]
        texts = [f"{each.play.roll}: {table.play_text(each.play)}" for each in ranked]
    judged = [_judged(table, table.parse_play(text), method) for text in texts]
    plays = ([text, *equities] for text, (equities, _) in zip(texts, judged, strict=True))
    row = {"position": position, "plays": sorted(plays, key=lambda play: -play[1])}
    if table.may_double:
        row["take"] = round(max(taken for _, taken in judged), 4)
    return row


def judge(options):
    """Adds to the file that --judge names, so a run that was stopped can go on."""
    done = 0
    if options.judge.exists():
        done = lzma.decompress(options.judge.read_bytes()).count(b"\n")
    positions = islice(filter(None, map(_position, count(_FIRST_SEED))), done, sized(300, options))
    for row in in_order(partial(_row, Method()), positions, options.jobs):
        with lzma.open(options.judge, "at") as lines:
            print(json.dumps(row), file=lines)
    yield f"{options.judge} has {max(sized(300, options), done)} positions"


def _gaps(plays, column=1):
    """How far each other play is behind the first."""
    return np.array([plays[0][column] - play[column] for play in plays[1:]])


def _again(row):
    texts, longer = [text for text, *_ in row["plays"]], Method(turns=20, seed=1)
    plays = _row(longer, row["position"], texts)["plays"]
    return _gaps(row["plays"]) - _gaps(sorted(plays, key=lambda play: texts.index(play[0])))


def judge_error(options):
    rows = reference_rows(options.judge, options)
    halves = np.concatenate([_gaps(row["plays"], 2) - _gaps(row["plays"], 3) for row in rows])
    yield f"the noise of the trials in a gap: {fmean(halves**2) ** 0.5 / 2:.4f}"
    moved = np.array([*in_order(_again, rows[: sized(20, options)], options.jobs)])
    yield (
        f"with other dice and twice the turns, a gap of {len(moved)} positions "
        f"moves by {fmean(moved.ravel() ** 2) ** 0.5:.4f}, and by more than 0.05 in "
        f"{share(abs(moved).max(axis=1) > 0.05)}"
    )


BENCHMARKS = (judge, judge_error)
