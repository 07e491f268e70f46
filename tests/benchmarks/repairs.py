"""How often a typo's original line is among the first repairs."""

import re
import statistics
import time
from functools import partial
from random import Random

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.play.selfplay import play_match
from blotbook.analysis.referee import replay
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.cli.runtime.workers import in_order
from blotbook.notation import parse, write_blot
from tests.benchmarks.measuring import mean_with_error, sized

TYPOS_A_GAME = 5


def _typos(name, seed):
    """For typos that cause an error: whether the original was offered, the errors, and the time."""
    [match] = parse(f'[Variant "{name}"]')
    match.games += play_match(engine_for(VARIANTS[name], "fast"), match, 1, seed, 2000)
    lines, rng, found = write_blot([match]).split("\n"), Random(seed), []
    digits = [
        (number, digit.start())
        for number, line in enumerate(lines)
        if (turn := re.match(r"\d+\. ", line))
        for digit in re.compile(r"\d").finditer(line, turn.end())
    ]
    while len(found) < TYPOS_A_GAME:
        number, at = rng.choice(digits)
        line = lines[number]
        typo = line[:at] + rng.choice("0123456789".replace(line[at], "")) + line[at + 1 :]
        began = time.process_time()
        errors = replay(
            next(parse("\n".join([*lines[:number], typo, *lines[number + 1 :]])))
        ).errors
        if errors:
            offered = [(fix.line, fix.text) for fix in errors[0].fixes[:3]]
            found.append(((number + 1, line) in offered, len(errors), time.process_time() - began))
    return found


def _summary(name, rows):
    offered, errors, seconds = zip(*rows, strict=True)
    return (
        f"{name}: in the first three {mean_with_error(offered, '.1%')}, "
        f"one error {errors.count(1) / len(rows):.1%}, "
        f"median {statistics.median(seconds):.3f} s, "
        f"at most {max(seconds):.1f} s ({len(rows)} typos)"
    )


def repairs(options):
    everything = []
    for name in VARIANTS:
        games = in_order(partial(_typos, name), range(sized(40, options)), options.jobs)
        rows = [row for game in games for row in game]
        everything += rows
        yield _summary(name, rows)
    yield _summary("all", everything)


BENCHMARKS = (repairs,)
