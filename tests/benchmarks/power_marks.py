"""Whether playing power-transfer out bears out the marks of `normal`."""

from functools import cache
from itertools import count, islice
from random import Random
from statistics import fmean

from blotbook.analysis.decisions import ERROR
from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.play.selfplay import turn_of
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.grades import grade_play
from blotbook.analysis.rules.position import POINTS
from blotbook.analysis.running.workers import in_order
from blotbook.notation.actions import Charge
from tests.benchmarks.duels import EnginePlayer, rules_of, turns
from tests.benchmarks.measuring import mean_with_error, sized
from tests.power_players import heuristic_player

RULES = rules_of("power-transfer", cube=True)
FAST, NORMAL = EnginePlayer("fast"), EnginePlayer("normal")
# Turns and trials. A button keeps its worth until it is used, so a charge needs whole games.
_ROLLOUTS = {False: (8, 40), True: (600, 8)}


def _with_a_charge(situation, roll, rng):
    """The engine's turn and one more button, on any stack."""
    play = FAST(situation, roll, rng)
    point = rng.choice([point for point in POINTS if play.after.them.counts[25 - point]] or [1])
    charge = Charge(rng.choice(("high", "low", "even", "odd")), point)
    actions = (*RULES.notate(situation.position, play), charge)
    ruling = RULES.judge(situation.position, roll, actions)
    return play if ruling.foul else play._replace(steps=(*play.steps, charge), after=ruling.after)


def marked(player):
    """This player's marked turns, in positions that the engine reaches: two a game at most."""
    for seed in count():
        rng, found = Random(seed), 0
        game = [*islice(turns(RULES, (FAST, FAST), seed), 2, 300)]
        for situation, own, _ in rng.sample(game, min(len(game), 12)):
            play = player(situation, own.roll, rng)
            event = Event(turn_of(situation, play, None), situation, 1, play)
            decision, _ = grade_play(NORMAL.engine(RULES.variant), event)
            if decision.mark:
                yield decision
                if (found := found + 1) == 2:
                    break


_roller = cache(Engine)


def rolled_loss(decision):
    engine, table = _roller(RULES.variant, "fast"), decision.event.before
    engine.game.horizon, trials = _ROLLOUTS[decision.parts["charge"] >= ERROR]
    best, played = (
        engine.roll_out(table, engine.rank(table, each.roll, played=each).played, trials, 1)
        for each in (decision.best.play_in(table), decision.event.play)
    )
    return best.equity - played.equity


def _summary(title, pairs):
    if len(pairs) < 2:
        return f"{title}: {len(pairs)}"
    return (
        f"{title}: {sum(loss < 0.01 for _, loss in pairs)} of {len(pairs)} lose under 0.01; they "
        f"lose {mean_with_error((loss for _, loss in pairs), '.3f')}, and were charged "
        f"{fmean(decision.loss for decision, _ in pairs):.3f}"
    )


def power_marks(options):
    players = (FAST, 30), (heuristic_player, 55), (_with_a_charge, 15)
    decisions = [d for player, n in players for d in islice(marked(player), sized(n, options))]
    pairs = list(zip(decisions, in_order(rolled_loss, decisions, options.jobs), strict=True))
    sure = [pair for pair in pairs if pair[0].is_mistake]
    yield _summary("? and ??", sure)
    yield _summary("charges among them", [p for p in sure if p[0].parts["charge"] >= ERROR])
    yield _summary("?!", [pair for pair in pairs if not pair[0].is_mistake])


BENCHMARKS = (power_marks,)
