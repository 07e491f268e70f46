"""Verdicts in the choice variants, scored against the judge and against far deeper searches."""

import time
from functools import partial
from itertools import count, islice
from statistics import fmean, stdev

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.referee import replay
from blotbook.analysis.review.grades import grade_play
from blotbook.analysis.running.workers import in_order
from blotbook.notation import parse
from tests.benchmarks.duels import own_game
from tests.benchmarks.measuring import mean_with_error, reference_rows, share, sized

VARIANTS = ("triple-choice", "double-choice", "single-choice")
_CLOSE_CUBE, _CLEAR_CUBE = 0.15, 0.05


def _graded(level, row):
    """For each listed play: its mark, its stated loss, its true loss, the error and the seconds."""
    found, (position, asks, player) = [], row["position"].rpartition(" to play\n")
    position, player = (position[:-1], position[-1]) if asks else (player, "W")
    for text, equity, *_ in row["plays"]:
        [event] = replay(next(parse(f"{position}{player} {text} -> xx\n"))).games[0].events
        began = time.process_time()
        decision, _ = grade_play(engine_for(event.before.rules.variant, level), event)
        true, seconds = row["plays"][0][1] - equity, time.process_time() - began
        found.append((decision.mark, decision.loss, true, decision.error, seconds))
    return found


def _ratio(positions, holds, counts):
    """A share of the plays. Those of one position share its errors, and count as one sample."""
    pairs = [
        (sum(holds(*play) for play in plays if counts(*play)), sum(counts(*p) for p in plays))
        for plays in positions
    ]
    total = sum(some for _, some in pairs)
    if not total:
        return "none"
    mean = sum(some for some, _ in pairs) / total
    error = sum((some - mean * every) ** 2 for some, every in pairs) ** 0.5 / total
    return f"{mean:.1%} ± {error:.1%} of {total}"


def _summary(found):
    positions = [[play[:3] for play in plays] for plays in found]
    squares = [fmean((loss - true) ** 2 for _, loss, true in plays) for plays in positions]
    error = fmean(squares) ** 0.5
    false, doubtful = (
        _ratio(positions, lambda _m, _l, true: true < 0.01, lambda mark, *_, m=marks: mark in m)
        for marks in (("?", "??"), ("?!",))
    )
    unmarked = _ratio(
        positions, lambda mark, *_: mark in ("", "?!"), lambda _m, _l, true: true >= 0.05
    )
    gaps = (second[1] - first[1] - second[2] for first, second, *_ in positions)
    within = _ratio(found, lambda _, loss, true, error, _s: abs(loss - true) <= error, _is_charged)
    return (
        f"false marks {false}; false ?! {doubtful}; unmarked errors {unmarked}; error of a loss "
        f"{error:.4f} ± {stdev(squares) / len(squares) ** 0.5 / (2 * error):.4f}; the best two's "
        f"gap is off by over 0.05 in {share(abs(gap) > 0.05 for gap in gaps)}; losses within one "
        f"error {within}; {1000 * fmean(plays[0][4] for plays in found):.0f} ms for a first play"
    )


def _is_charged(_mark, loss, *_):
    return loss > 0


def _scored(options, levels):
    for path in filter(None, (options.judge, options.choices)):
        rows = reference_rows(path, options)
        for level in levels:
            _graded(level, rows[-1])
            found = [*in_order(partial(_graded, level), rows[: sized(200, options)], options.jobs)]
            yield f"{path.name}, {level}, {len(found)} positions: {_summary(found)}"


def choice_verdicts(options):
    return _scored(options, ("fast", "normal"))


def deep_choice_verdicts(options):
    return _scored(options, ("deep",))


def _close_cubes(variant):
    """At most two of a game, since those that follow each other are much alike."""
    for seed in count():
        [game] = own_game(variant, "fast", seed).games
        tables = (event.before for event in game.events if event.before.doubler is None)
        tables = [table for table in tables if table.may_double]
        advices = ((table, engine_for(table.rules.variant, "fast").cube(table)) for table in tables)
        yield from [table for table, advice in advices if cube_margin(advice) < _CLOSE_CUBE][-2:]


def cube_margin(advice):
    """How far the action is from being another."""
    margin = abs(advice.double - advice.no_double)
    return min(margin, abs(advice.take - advice.drop)) if advice.should_double else margin


def _both_cubes(table):
    variant = table.rules.variant
    return engine_for(variant, "normal").cube(table), engine_for(variant, "deep").cube(table)


def choice_cubes(options):
    for variant in VARIANTS:
        tables = list(islice(_close_cubes(variant), sized(100, options)))
        pairs = [_both_cubes(tables[0]), *in_order(_both_cubes, tables[1:], options.jobs)]
        clear = [a.action == b.action for a, b in pairs if cube_margin(b) >= _CLEAR_CUBE]
        yield (
            f"{variant}, {len(pairs)} close cubes: the same action in {share(clear)} of the "
            f"{len(clear)} with a margin of {_CLEAR_CUBE}; above the deeper search by "
            f"{mean_with_error(a.no_double - b.no_double for a, b in pairs)} without a double, "
            f"and by {mean_with_error(a.take - b.take for a, b in pairs)} after a take"
        )


BENCHMARKS = (choice_verdicts, deep_choice_verdicts, choice_cubes)
