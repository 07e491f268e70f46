"""Runs benchmarks: python -m tests.benchmarks [NAME...]"""

import argparse
import time
from pathlib import Path

from blotbook.analysis.running.workers import core_count
from tests.benchmarks import (
    agreement,
    board,
    choice,
    choice_verdicts,
    curves,
    editor,
    events,
    gnubg,
    habits,
    judge,
    lore,
    opponents,
    power,
    power_cubes,
    power_games,
    power_marks,
    power_strategy,
    power_worth,
    prompt,
    referee,
    release,
    repairs,
    saved,
    slips,
    verdicts,
)

MODULES = (
    referee,
    repairs,
    slips,
    events,
    editor,
    choice,
    judge,
    choice_verdicts,
    release,
    agreement,
    verdicts,
    gnubg,
    lore,
)
MODULES += (power, power_games, power_marks, power_cubes, power_worth, power_strategy)
MODULES += (opponents, prompt, board, saved, habits, curves)
BENCHMARKS = {
    function.__name__.replace("_", "-"): function
    for module in MODULES
    for function in module.BENCHMARKS
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every sample size")
    parser.add_argument("--jobs", type=int, default=core_count())
    parser.add_argument("--matches", type=Path, help="a folder of real .mat and .txt match files")
    parser.add_argument("--verdicts", type=Path, help="a .jsonl.xz of analysed decisions")
    parser.add_argument("--choices", type=Path, help="a .jsonl.xz of Triple-Choice positions")
    judged = Path(__file__).with_name("judge.jsonl.xz")
    parser.add_argument("--judge", type=Path, default=judged, help="the file that `judge` writes")
    parser.add_argument(
        "--tuning", action="store_true", help="use the first half of either, or other seeds"
    )
    parser.add_argument("--release", type=Path, help="the Python of an earlier release")
    parser.add_argument("--run", type=Path, help="the folder of a training run, for curves")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    for name in options.names or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        began = time.monotonic()
        for line in BENCHMARKS[name](options):
            print(line, flush=True)
        print(f"({time.monotonic() - began:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
