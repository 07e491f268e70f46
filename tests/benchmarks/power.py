"""The power-transfer engine: its search, its strength, and what self-play shows of the game."""

import statistics
import time
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.cube import US
from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.engine.match_equity import money_stakes
from blotbook.analysis.engine.power.search import WIDE, search, wide_effort
from blotbook.analysis.engine.power.shortlist import Judge, Workspace
from blotbook.analysis.engine.power.state import NO_CHARGES
from blotbook.analysis.rules.position import POINTS, Play, Shift, opposite
from blotbook.analysis.rules.power.plays import next_moves, next_shifts
from blotbook.analysis.rules.power.steps import throw
from blotbook.cli.runtime.workers import in_order
from blotbook.notation.actions import BAR, Charge
from tests.benchmarks.duels import MOST_TURNS, EnginePlayer, duel, margins, rules_of, turns
from tests.benchmarks.measuring import mean_with_error, sized

RULES = rules_of("power-transfer")
FAST, NORMAL = EnginePlayer("fast"), EnginePlayer("normal")
ENUMERATED = 200_000


class Restricted(NamedTuple):
    transfers: bool = True
    charges: bool = True

    @cache  # noqa: B019
    def engine(self):
        engine = Engine(RULES.variant, "fast")
        engine.tree.transfers, engine.tree.charges = self
        return engine

    def __call__(self, situation, roll, rng):
        return self.engine().best(situation, roll).candidates[0].play


def random_player(situation, roll, rng):
    """Takes random legal steps: a move half the time, else a transfer or sometimes a charge."""
    state, steps = throw(situation.position, roll, situation.rules.house), []
    while state.owed():
        hops, shifts = list(next_moves(state)), list(next_shifts(state))
        charges = [Charge(rng.choice(("high", "low", "even", "odd")), rng.choice(POINTS))]
        step = rng.choice(rng.choices((hops, shifts or hops, charges), (10, 9, 1))[0])
        if after := state.allows(step):
            state, steps = after, [*steps, step]
    return Play(roll, tuple(steps), state.position)


def _sensible(position):
    """Hit when possible, keep stacks strong where they can be reached, and race."""
    us, them = position
    front = 25 - min(them.rearmost, BAR)
    weak = sum(
        max(7 - sum(us.faces[point]), 0) * us.counts[point] * opposite(point)
        for point in POINTS
        if us.counts[point] and point > front
    )
    return (
        2 * them.pips
        + 8 * them.counts[BAR]
        - us.pips
        - 0.06 * weak
        + 0.5 * sum(map(sum, us.faces))
        + 9 * us.counts[0]
    )


def heuristic_player(situation, roll, rng):
    """Plays each set in the way that `_sensible` likes best, after passing up to five pips."""
    state, steps = throw(situation.position, roll, situation.rules.house), ()
    while state.owed():
        starts = [(state, ())]
        for shift in next_shifts(state):
            current, taken = state, ()
            # Between the thrown dice, or taken from a die in play to move further.
            while isinstance(shift.target, int) and (current := current.allows(shift)):
                taken += (shift,)
                starts.append((current, taken))
                if not isinstance(shift.source, int):
                    break
        ends = [
            (after, (*taken, hop))
            for start, taken in starts
            for hop in next_moves(start)
            if (after := start.allows(hop))
        ]
        state, taken = max(
            ends,
            key=lambda end: (
                _sensible(end[0].position) + sum(d.value for d in end[0].dice if d.sets)
            ),
        )
        steps += taken
    return Play(roll, steps, state.position)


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
    tree, rng, found = FAST.engine(RULES.variant).tree, Random(seed), []
    judge = Judge(tree.net, money_stakes(), US)
    everything = _workshop(WIDE._replace(width=1, polished=1, states=ENUMERATED))
    for situation, play, _ in turns(RULES, (FAST, FAST), seed):
        if rng.random() < 0.15:
            root = tree.on_turn(situation, play.roll)
            # Unused buttons multiply the results by thousands, and would rule out most turns.
            root[NO_CHARGES] = sum(situation.position.us.buttons) > 1
            if search(root.copy(), judge, everything):
                ours = _workshop(wide_effort(root))
                enumerated = search(root.copy(), judge, ours)
                found.append(
                    (everything.results.scores.max() - ours.results.scores.max(), enumerated)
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


def power_speed(options):
    import resource

    engine, seconds = NORMAL.engine(RULES.variant), []

    games = (turns(RULES, (FAST, FAST), seed) for seed in range(1000))
    positions = islice((turn for game in games for turn in game), 0, 7 * sized(300, options), 7)
    for situation, play, _ in positions:
        began = time.process_time()
        engine.rank(situation, play.roll, count=5)
        seconds.append(time.process_time() - began)
    # The first decision loads the kernels.
    del seconds[0]
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    yield (
        f"normal: {mean_with_error(seconds, '.3f')} s a decision, "
        f"at most {max(seconds):.2f} s ({len(seconds)} decisions), {megabytes:.0f} MB"
    )


def _game_facts(seed):
    game = list(turns(RULES, (FAST, FAST), seed))
    plays, last = [play for _, play, _ in game], game[-1][1].after
    return {
        "turns": len(game),
        "White wins": len(game) % 2,
        "gammons and backgammons": last.them.loss_multiple() > 1,
        "backgammons": last.them.loss_multiple() > 2,
        "turns that hit": sum(
            play.after.them.pips > before.position.them.pips for before, play, _ in game
        ),
        "share of turns with a transfer": statistics.fmean(
            Shift in map(type, p.steps) for p in plays
        ),
        "pips passed a turn": statistics.fmean(
            [type(s) for s in p.steps].count(Shift) for p in plays
        ),
        "buttons used by both": 12 - sum(last.us.buttons) - sum(last.them.buttons),
        "turns without a move": sum(p.after.us.counts == s.position.us.counts for s, p, _ in game),
    }


def power_facts(options):
    count = sized(400, options)
    games = [_game_facts(0), *in_order(_game_facts, range(1, count), options.jobs)]
    finished = [facts for facts in games if facts["turns"] < MOST_TURNS]
    yield f"{count - len(finished)} of {count} games stalled. Of the others:"
    for name in games[0]:
        yield f"{name}: {mean_with_error((facts[name] for facts in finished), '.3f')}"
    spread = np.percentile([facts["turns"] for facts in finished], (5, 50, 95)).round().tolist()
    yield f"turns at 5%, the median and 95%: {spread}"


BENCHMARKS = (power_search, power_opponents, power_speed, power_facts)
