"""How often the lines that were mistyped are among the first repairs, and what `--guess` writes."""

import re
import statistics
import time
from collections import defaultdict
from functools import partial
from random import Random
from typing import NamedTuple

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.play.selfplay import play_match
from blotbook.analysis.referee import replay
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.analysis.running.workers import in_order
from blotbook.notation import parse, write_blot
from blotbook.notation.blot.lines import parse_line
from tests.benchmarks.measuring import mean_with_error, sized

# How many times each game is mistyped, by the number of typos.
_TIMES = {1: 5, 2: 3, 3: 2}


class Outcome(NamedTuple):
    traced: bool
    one_error_each: bool
    # None if `--guess` writes nothing, and otherwise whether all that it writes was played.
    guess: bool | None
    seconds: float


def engine_game(name, seed):
    [match] = parse(f'[Variant "{name}"]')
    match.games += play_match(engine_for(VARIANTS[name], "fast"), match, 1, seed, 2000)
    return write_blot([match]).split("\n")


def _played(lines):
    events = replay(next(parse("\n".join(lines))), repair=False).games[0].events
    turns = (event for event in events if event.play)
    return [(e.play.roll.pair, e.play.after, e.statement.reroll) for e in turns]


def _is_same_turn(text, original):
    """The order of a pair makes no difference, except in power-transfer."""
    one, other = parse_line(text), parse_line(original)
    return one == other or text == re.sub(r"\b(\d)(\d):", r"\2\1:", original)


def outcome(lines, typos):
    """None if the typos, which are new texts by the index of their lines, cause no error."""
    mistyped = [typos.get(index, line) for index, line in enumerate(lines)]
    began = time.process_time()
    errors = replay(next(parse("\n".join(mistyped)))).errors
    seconds = time.process_time() - began
    if not errors:
        return None
    offered = [repair[0] for error in errors for repair in error.repairs[:3] if not repair[1:]]
    traced = all(
        any(fix.line == index + 1 and _is_same_turn(fix.text, lines[index]) for fix in offered)
        for index in typos
    )
    guess = None
    for fix in (sure := errors[0].sure_repair):
        mistyped[fix.line - 1] = fix.text
    if sure:
        guess = _played(mistyped) == _played(lines)
    return Outcome(traced, len(errors) == len(typos), guess, seconds)


def mistypings(lines, seed):
    """Each set of typos with its outcome. Sets of several are made of typos that were traced."""
    rng, traced, singles = Random(seed), {}, 0
    digits = [
        (index, digit.start())
        for index, line in enumerate(lines)
        if (turn := re.match(r"\d+\. ", line))
        for digit in re.compile(r"\d").finditer(line, turn.end())
    ]
    while singles < _TIMES[1] or (len(traced) < max(_TIMES) and singles < 20):
        index, at = rng.choice(digits)
        line = lines[index]
        typo = line[:at] + rng.choice("0123456789".replace(line[at], "")) + line[at + 1 :]
        if found := outcome(lines, {index: typo}):
            singles += 1
            traced |= {index: typo} if found.traced else {}
            if singles <= _TIMES[1]:
                yield {index: typo}, found
    for count in (count for count in _TIMES if 1 < count <= len(traced)):
        for _ in range(_TIMES[count]):
            typos = dict(rng.sample([*traced.items()], count))
            yield typos, outcome(lines, typos) or Outcome(False, False, None, 0.0)


def _of_a_game(name, seed):
    return [(len(typos), found) for typos, found in mistypings(engine_game(name, seed), seed)]


def summary(name, rows):
    traced, one_each, guesses, seconds = zip(*rows, strict=True)
    return (
        f"{name}: traced {mean_with_error(traced, '.1%')}, one error each "
        f"{statistics.fmean(one_each):.1%}, --guess right {guesses.count(True)} and wrong "
        f"{guesses.count(False)}, median {statistics.median(seconds):.3f} s, "
        f"at most {max(seconds):.2f} s ({len(rows)} games)"
    )


def repairs(options):
    found, first = defaultdict(list), 1000 if options.tuning else 0
    for name in VARIANTS:
        seeds = range(first, first + sized(40, options))
        for game in in_order(partial(_of_a_game, name), seeds, options.jobs):
            for count, row in game:
                found[count, name].append(row)
                found[count, "in all"].append(row)
    for (count, name), rows in sorted(found.items()):
        yield summary(f"{count} mistyped, {name}", rows)


BENCHMARKS = (repairs,)
