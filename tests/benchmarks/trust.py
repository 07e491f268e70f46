"""Whether the analyst agrees with itself, and whether rollouts bear out what it says."""

from functools import cache, partial
from random import Random

import numpy as np

from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.review.decisions import BLUNDER
from blotbook.analysis.review.grading import review
from blotbook.cli.runtime.workers import in_order
from tests.benchmarks.duels import EnginePlayer, own_game, rules_of, turns
from tests.benchmarks.measuring import mean_with_error, share, sized

# A rollout goes on, in batches of trials, until its verdict is this many standard errors clear.
_BATCH, _BATCHES, _CLEAR = 48, 12, 2.5
# Two plays are compared over this many turns, which takes a tenth of the time of whole games.
_HORIZON = 10


@cache
def _short_roller(variant):
    engine = Engine(variant, "fast")
    engine.tree.horizon = _HORIZON
    return engine


def _rolled_gain(table, plays, seed, trials=_BATCH):
    """What the first play gains over the second, and its standard error."""
    engine = _short_roller(table.rules.variant)
    first, second = (
        engine.roll_out(table, engine.rank(table, played=play).played, trials, seed)
        for play in plays
    )
    return first.equity - second.equity, (first.errors[0] ** 2 + second.errors[0] ** 2) ** 0.5


def _decisions(variant, played_at, graded_at, seed):
    [game] = review(own_game(variant, played_at, seed), graded_at).games
    return [decision for decision in game.decisions if not decision.forced]


def _of_games(variant, played_at, graded_at, games, options):
    work = partial(_decisions, variant, played_at, graded_at)
    found = [work(0), *in_order(work, range(1, sized(games, options)), options.jobs)]
    return [decision for game in found for decision in game]


def _marks_in_own_games(variant, played_at, graded_at, games, options):
    found = _of_games(variant, played_at, graded_at, games, options)
    return (
        f"{variant} played at {played_at} and graded at {graded_at}: "
        f"{share(bool(d.mark) for d in found)} marked, "
        f"{sum(d.loss >= BLUNDER for d in found)} blunders, of {len(found)} decisions"
    )


def _hint_agrees(decision):
    table, play = decision.event.before, decision.played.play
    ranked = engine_for(table.rules.variant, "normal").rank(table, play.roll, count=5).candidates
    return any(c.play.after == play.after and c.equity >= ranked[0].equity - 1e-9 for c in ranked)


def agreement(options):
    for variant in ("backgammon", "triple-choice"):
        found = _of_games(variant, "normal", "normal", 20, options)
        plays = [decision for decision in found if decision.kind == "play"]
        hinted = in_order(_hint_agrees, plays, options.jobs)
        yield (
            f"{variant} at normal, {len(plays)} plays of selfplay: best for analyze "
            f"{share(d.loss < 1e-9 for d in plays)}, for hint {share(hinted)}"
        )
    yield _marks_in_own_games("backgammon", "deep", "deep", 6, options)
    yield _marks_in_own_games("triple-choice", "deep", "normal", 30, options)


def _until_clear(batch):
    """The mean of a rolled-out figure, and its standard error."""
    means, variances = [], []
    for seed in range(1, _BATCHES + 1):
        mean, error = batch(seed)
        means.append(mean)
        variances.append(error**2)
        mean, error = sum(means) / seed, sum(variances) ** 0.5 / seed
        if abs(mean) >= _CLEAR * error:
            break
    return mean, error


def _rolled_loss(decision):
    """What the decision lost against the one that the analyst prefers."""
    table = decision.event.before
    engine = _short_roller(table.rules.variant)
    of_plays = partial(_rolled_gain, table, (decision.best.play, decision.played.play))

    def of_cube(seed):
        advice = engine.roll_out_cube(table, _BATCH, seed)
        equities = advice.choices(answering=False) | advice.choices(answering=True)
        return equities[decision.best.text] - equities[decision.played.text], max(advice.errors)

    return _until_clear(of_plays if decision.kind == "play" else of_cube)


def _borne_out(decisions, options):
    losses = list(in_order(_rolled_loss, decisions, options.jobs))
    wrong = sum(mean < -2 * error for mean, error in losses)
    charged = sum(decision.loss for decision in decisions) / len(decisions)
    return (
        f"rollouts find {sum(mean > 0 for mean, _ in losses)} of {len(losses)} to be losses, and "
        f"{wrong} to be clear gains; mean loss {mean_with_error((m for m, _ in losses), '.3f')}, "
        f"charged {charged:.3f}"
    )


def marks(options):
    marked = [d for d in _of_games("triple-choice", "fast", "normal", 40, options) if d.mark]
    drawn = Random(0).sample(marked, min(sized(100, options), len(marked)))
    yield f"marks in games played at fast: {_borne_out(drawn, options)}"


def _gains_of_deep(seed):
    """For each turn of a game at `normal`: what the play of `deep` gains, unless it agrees."""
    rules, normal, deep = rules_of("triple-choice"), EnginePlayer("normal"), EnginePlayer("deep")
    gains = []
    for table, play, _ in turns(rules, (normal, normal), seed):
        other = deep(table, None, None)
        same = (other.roll.pair, other.after) == (play.roll.pair, play.after)
        gains.append(None if same else _rolled_gain(table, (other, play), seed + 1, 3 * _BATCH)[0])
    return gains


def deep_gain(options):
    """Whole games would take hours to show so small a margin."""
    seeds = range(1, sized(20, options))
    games = [_gains_of_deep(0), *in_order(_gains_of_deep, seeds, options.jobs)]
    gains = [gain for game in games for gain in game if gain is not None]
    mean, error = (
        figure * len(gains) / (2 * len(games))
        for figure in (np.mean(gains), np.std(gains) / len(gains) ** 0.5)
    )
    yield (
        f"deep differs from normal in {len(gains)} of {sum(map(len, games))} turns, and gains "
        f"{mean_with_error(gains)} in each: {mean:+.3f} ± {error:.3f} a game"
    )


def _rolled_cube(decision):
    table = decision.event.before
    searched = engine_for(table.rules.variant, "normal").cube(table)
    return searched, engine_for(table.rules.variant, "fast").roll_out_cube(table, 4 * _BATCH, 1)


def cube_rollouts(options):
    """The positions in which the engine doubled, or nearly did."""
    for variant in ("triple-choice", "double-choice", "single-choice"):
        found = _of_games(variant, "fast", "normal", 30, options)
        cubes = [d for d in found if d.kind == "cube" and d.played.text in ("double", "no double")]
        cubes = Random(0).sample(cubes, min(sized(40, options), len(cubes)))
        pairs = list(in_order(_rolled_cube, cubes, options.jobs))
        held = mean_with_error(ours.no_double - rolled.no_double for ours, rolled in pairs)
        taken = mean_with_error(ours.take - rolled.take for ours, rolled in pairs)
        yield (
            f"{variant}, {len(pairs)} cubes: the same action in "
            f"{sum(ours.action == rolled.action for ours, rolled in pairs)}; "
            f"above the rollout by {held} without a double, and by {taken} after a take"
        )


BENCHMARKS = (agreement, marks, deep_gain, cube_rollouts)
