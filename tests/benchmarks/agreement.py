"""Whether the analyst agrees with itself."""

from functools import partial

from blotbook.analysis.decisions import BLUNDER
from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.review.grading import review
from blotbook.analysis.running.workers import in_order
from tests.benchmarks.duels import own_game
from tests.benchmarks.measuring import share, sized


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
        f"{share(d.is_mistake for d in found)} marked, "
        f"{sum(d.loss >= BLUNDER for d in found)} blunders, of {len(found)} decisions"
    )


def _hint_agrees(decision):
    table, play = decision.event.before, decision.event.play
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


BENCHMARKS = (agreement,)
