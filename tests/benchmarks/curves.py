"""Learning curves: each snapshot of a training run against the shipped net."""

from blotbook.analysis.rules.variants import VARIANTS
from tests.benchmarks.duels import EnginePlayer, duel, margins, rules_of
from tests.benchmarks.measuring import mean_with_error, sized


def curves(options):
    if not options.run:
        yield "skipped: it needs --run"
        return
    for name, variant in VARIANTS.items():
        snapshots = options.run.glob(f"{name}-round-*.npz")
        games = sized(100 if variant.family.name == "power" else 800, options)
        for path in sorted(snapshots, key=lambda path: int(path.stem.rpartition("-")[2])):
            pairs = duel(
                rules_of(name), EnginePlayer("fast", path), EnginePlayer("fast"), games, options
            )
            yield f"{path.stem}: {mean_with_error(margins(pairs))} ({games} games)"


BENCHMARKS = (curves,)
