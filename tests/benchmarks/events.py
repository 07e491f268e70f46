"""How often the standings of an untidy event are right, and how fast a ladder is rated."""

import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from random import Random

from blotbook.analysis.running.workers import in_order
from tests import clubs
from tests.benchmarks.measuring import BLOTBOOK, measure, sized


def _verdict(seed):
    with tempfile.TemporaryDirectory() as folder:
        return clubs.verdict(seed, Path(folder))


def events(options):
    seeds = range(10_000, 10_000 + sized(1000, options))
    for verdict, count in Counter(in_order(_verdict, seeds, options.jobs)).most_common():
        yield f"{verdict}: {count:,} of {len(seeds):,}"


def ladder(options):
    rng, count, lines = Random(0), sized(3000, options), ["date,winner,loser,length"]
    for number in range(count):
        winner, loser = rng.sample(range(60), 2)
        day = date(2026, 1, 1) + timedelta(number // 6)
        lines.append(f"{day:%d/%m/%Y},Player {winner},Player {loser},{rng.choice((3, 5, 7, 11))}")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "ladder.csv")).write_text("\n".join(lines))
        for label, more in (("table", ()), ("site", ("--site", Path(folder, "site")))):
            used = measure(*BLOTBOOK, "standings", path, "--elo", *more)
            yield (
                f"the {label} of {count:,} results: {used.seconds:.2f} s, "
                f"{used.cpu:.2f} s of CPU time, {used.megabytes:.0f} MB"
            )


BENCHMARKS = (events, ladder)
