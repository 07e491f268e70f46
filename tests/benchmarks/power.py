"""The power-transfer engine: its search, its strength and its speed."""

import time
from functools import cache
from itertools import islice
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.cube import US
from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.power.search import (
    MEDIUM,
    NARROW,
    WIDE,
    best_turn,
    bounded_effort,
    search,
    wide_effort,
)
from blotbook.analysis.engine.power.shortlist import Evaluator, Workspace, equity_of
from blotbook.analysis.engine.power.state import NO_CHARGES
from blotbook.analysis.play.selfplay import turn_of
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.grades import grade_event
from blotbook.analysis.running.workers import in_order
from blotbook.notation.actions import BAR
from tests.benchmarks.duels import EnginePlayer, duel, margins, rules_of, turns
from tests.benchmarks.measuring import mean_with_error, sized
from tests.benchmarks.power_games import own_turns
from tests.power_players import heuristic_player, random_player

RULES = rules_of("power-transfer")
FAST, NORMAL = EnginePlayer("fast"), EnginePlayer("normal")
ENUMERATED = 200_000
_LONGEST_GAME, _RUN = 300, 8


class Restricted(NamedTuple):
    transfers: bool = True
    charges: bool = True

    @cache  # noqa: B019
    def engine(self):
        engine = Engine(RULES.variant, "fast")
        engine.game.transfers, engine.game.charges = self
        return engine

    def __call__(self, situation, roll, rng):
        return self.engine().best(situation, roll).candidates[0].play


def _report(title, pairs):
    wins = mean_with_error((((a > 0) + (b > 0)) / 2 for a, b in pairs), ".1%")
    return (
        f"{title}: wins {wins}, {mean_with_error(margins(pairs))} a game ({2 * len(pairs)} games)"
    )


def power_opponents(options):
    for title, opponent, games in (
        ("random legal play", random_player, 1000),
        ("the heuristic player", heuristic_player, 1000),
        ("itself without transfers", Restricted(transfers=False), 100),
        ("itself without charges", Restricted(charges=False), 200),
    ):
        yield _report(
            f"fast against {title}", duel(RULES, FAST, opponent, sized(games, options), options)
        )


_workshop = cache(Workspace.new)


def _search_losses(seed):
    """For turns that can be enumerated: what `normal` loses, and whether it enumerated."""
    game, rng, found = FAST.engine(RULES.variant).game, Random(seed), []
    evaluator = Evaluator(game.net, money_cube_info(), US)
    everything = _workshop(WIDE._replace(width=1, finalists=1, states=ENUMERATED))
    for situation, play, _ in turns(RULES, (FAST, FAST), seed):
        # A double has too many results, unless the bar hems it in.
        if rng.random() < 0.15 and (
            not play.roll.is_double or situation.position.us.counts[BAR] > 1
        ):
            root = game.on_turn(situation, play.roll)
            # Unused buttons multiply the results by thousands, and would rule out most turns.
            root[NO_CHARGES] = sum(situation.position.us.buttons) > 1
            if search(root.copy(), evaluator, everything):
                ours = _workshop(bounded_effort(root))
                enumerated = search(root.copy(), evaluator, ours)
                found.append(
                    (
                        everything.results.priorities.max() - ours.results.priorities.max(),
                        enumerated,
                    )
                )
    return found


def power_search(options):
    count, losses = sized(1000, options), []
    next(turns(RULES, (FAST, FAST), 0))
    for found in in_order(_search_losses, range(10 * count), options.jobs):
        losses += found
        if len(losses) >= count:
            break
    staged = [loss for loss, enumerated in losses if not enumerated]
    for title, some in (
        ("all", [loss for loss, _ in losses]),
        ("too large for its own enumeration", staged),
    ):
        # The search itself gives up a thousandth rather than spend a button.
        best = mean_with_error((loss < 1e-5 for loss in some), ".1%")
        yield (
            f"{title}: best in {best}, loses {mean_with_error(some, '.5f')} ({len(some)} positions)"
        )


def _shortfalls(seed):
    """What each narrow search loses against that of `deep`, in some turns of a game."""
    game, found = FAST.engine(RULES.variant).game, []
    evaluator = Evaluator(game.net, money_cube_info(), US)
    for root, _ in islice(own_turns(seed), seed % 10, None, 10):
        equities, turn = [], root.copy()
        for effort in (wide_effort(root), MEDIUM, NARROW):
            best_turn(root.copy(), evaluator, _workshop(effort), turn)
            equities.append(equity_of(turn, evaluator))
        found.append([max(equities) - each for each in equities[1:]])
    return np.mean(found, axis=0)


def power_narrow_search(options):
    seeds = range(384_000, 384_000 + sized(60, options))
    games = [_shortfalls(seeds[0]), *in_order(_shortfalls, seeds[1:], options.jobs)]
    for title, losses in zip(("`fast` and replies", "rollouts"), np.transpose(games), strict=True):
        yield f"the search of {title} loses {mean_with_error(losses.tolist(), '.3f')} a turn"


def _grading_times(players, seeds):
    """For each game, the seconds that `normal` takes over runs of turns, as a worker gets them."""
    engine = NORMAL.engine(RULES.variant)
    for seed in seeds:
        game, seconds = [*islice(turns(RULES, players, seed), _LONGEST_GAME)], []
        for start in range(seed % _RUN, len(game), 4 * _RUN):
            for situation, play, _ in game[start : start + _RUN]:
                began = time.process_time()
                grade_event(engine, Event(turn_of(situation, play, None), situation, 1, play))
                seconds.append(time.process_time() - began)
        yield seconds


def power_speed(options):
    import resource

    NORMAL.engine(RULES.variant).warm_up()
    next(turns(RULES, (FAST, FAST), 0))
    first = 0 if options.tuning else 392_000
    for title, player in (("its own", FAST), ("random", random_player)):
        games = list(_grading_times((player, player), range(first, first + sized(10, options))))
        seconds = [each for game in games for each in game]
        yield (
            f"normal, on {title} play: {mean_with_error(map(fmean, games), '.3f')} s a decision, "
            f"{max(map(fmean, games)):.3f} s in the slowest game, "
            f"at most {max(seconds):.2f} s ({len(seconds)} decisions)"
        )
    yield f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"


BENCHMARKS = (power_search, power_narrow_search, power_opponents, power_speed)
