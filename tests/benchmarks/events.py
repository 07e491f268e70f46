"""How often the standings of an untidy event are right."""

import tempfile
from collections import Counter
from pathlib import Path

from blotbook.analysis.running.workers import in_order
from tests import clubs
from tests.benchmarks.measuring import sized


def _verdict(seed):
    with tempfile.TemporaryDirectory() as folder:
        return clubs.verdict(seed, Path(folder))


def events(options):
    seeds = range(10_000, 10_000 + sized(1000, options))
    for verdict, count in Counter(in_order(_verdict, seeds, options.jobs)).most_common():
        yield f"{verdict}: {count:,} of {len(seeds):,}"


BENCHMARKS = (events,)
