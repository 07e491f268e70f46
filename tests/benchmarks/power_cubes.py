"""Whether rollouts bear out the cube actions of `normal` in power-transfer."""

from itertools import count, islice
from random import Random
from statistics import fmean, median

from blotbook.analysis.engine.advice import CubeAdvice
from blotbook.analysis.engine.cube import CENTRED, THEM, slot
from blotbook.analysis.running.workers import in_order
from tests.benchmarks.choice_verdicts import cube_margin
from tests.benchmarks.duels import EnginePlayer, rules_of, turns
from tests.benchmarks.measuring import mean_with_error, share, sized
from tests.benchmarks.power_rollouts import rolled, until_known

RULES = rules_of("power-transfer", cube=True)
FAST, NORMAL = EnginePlayer("fast"), EnginePlayer("normal")
_CLOSE = 0.15
_TURNS, _MOST_BATCHES, _KNOWN_WITHIN = 24, 40, 0.035


def _cubes(seed):
    """Each turn of a game before its first double, and that one, with the advice there."""
    for number, (table, *_) in enumerate(turns(RULES, (FAST, FAST), seed), 1):
        if advice := FAST.engine(RULES.variant).cube(table):
            yield number, table, advice
            if advice.should_double:
                return


def _close_cube(seed):
    close = [table for _, table, advice in _cubes(seed) if cube_margin(advice) < _CLOSE]
    return Random(seed).choice(close[-2:]) if close else None


def _judged(table):
    engine = NORMAL.engine(RULES.variant)
    advice, waiting = engine.cube(table), engine.game.before_roll(table)

    def batch(seed):
        value = rolled(table, waiting, THEM, _TURNS + seed % 2, seed)
        no_double, take = value[slot(0, CENTRED)], value[slot(1, THEM)]
        return no_double, take, take - no_double

    *equities, gain = until_known(
        batch, lambda _n, take, _g: take.error < _KNOWN_WITHIN, _MOST_BATCHES
    )
    no_double, take = equities
    judge = CubeAdvice(no_double.mean, take.mean, *advice[2:])
    return advice, judge, max(take.error, gain.error)


def _cost(advice, judge):
    """Of our double or our waiting, and of our answer, by the judge."""
    ours = judge.double if advice.should_double else judge.no_double
    answer = judge.take if advice.take < advice.drop else judge.drop
    return max(judge.double, judge.no_double) - ours, answer - judge.double


def power_cubes(options):
    tables = [*islice(filter(None, map(_close_cube, count(394_000))), sized(50, options))]
    found = [_judged(tables[0]), *in_order(_judged, tables[1:], options.jobs)]
    clear = [a.action == b.action for a, b, error in found if cube_margin(b) > 2 * error]
    doubles, answers = zip(*(_cost(a, b) for a, b, _ in found), strict=True)
    yield (
        f"{len(found)} close cubes, whose rollouts have a mean error of "
        f"{fmean(error for *_, error in found):.3f}: the same action in "
        f"{sum(a.action == b.action for a, b, _ in found)}, and in {sum(clear)} of the "
        f"{len(clear)} that the rollout settles; a decision to double costs "
        f"{mean_with_error(doubles, '.3f')}, and an answer {mean_with_error(answers, '.3f')}"
    )
    for title, name in (("without a double", "no_double"), ("after a take", "take")):
        above = [getattr(a, name) - getattr(b, name) for a, b, _ in found]
        yield (
            f"{title}: above the rollout by {mean_with_error(above)}, with a root mean square of "
            f"{fmean(each**2 for each in above) ** 0.5:.3f}; the stated error is "
            f"{fmean(a.error if name == 'no_double' else a.answer_error for a, *_ in found):.3f}"
        )


def _first_double(seed):
    *_, (turn, table, advice) = _cubes(seed)
    point = FAST.engine(RULES.variant).take_point(table, advice.chances, advice.take)
    return turn, advice, point


def power_doubling(options):
    seeds = range(sized(100, options))
    found = [_first_double(0), *in_order(_first_double, seeds[1:], options.jobs)]
    numbers, advices, points = zip(*(each for each in found if each[1].should_double), strict=True)
    yield (
        f"the first double of {len(advices)} of {len(found)} games, by medians: turn "
        f"{median(numbers):.0f}, {median(a.chances.win for a in advices):.0%} wins, "
        f"{median(a.chances.win_backgammon for a in advices):.0%} backgammons, a take point of "
        f"{median(points):.0%}; {share(a.answer == 'pass' for a in advices)} are passed"
    )


BENCHMARKS = (power_cubes, power_doubling)
