"""What saved analysis spares, and how `find` grows with the number of matches."""

import tempfile
from functools import partial
from pathlib import Path

from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.play.selfplay import play_match
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.analysis.running.workers import in_order
from blotbook.notation import parse, write_blot
from tests.benchmarks.measuring import BLOTBOOK, measure, real_matches, sized, turns_of

_SAMPLES = Path(__file__).parents[2] / "samples"


def _twice(title, *arguments):
    with tempfile.TemporaryDirectory() as folder:
        command = [str(each).replace("FOLDER", folder) for each in (*BLOTBOOK, *arguments)]
        first, second = (measure(*command, store=Path(folder, "store")).seconds for _ in range(2))
    return f"{title}: {first:.1f} s, and then {second:.2f} s ({second / first:.1%})"


def second_run(options):
    """In wall time, on all cores."""
    for name in ("triple-choice.blot", "power-transfer.blot"):
        yield _twice(f"analyze {name}", "analyze", _SAMPLES / name)
    if not (real := real_matches(options)[-20:]):
        yield "skipped: the rest needs --matches"
        return
    path, replay = max(real, key=lambda each: turns_of(each[1]))
    paths, turns = [path for path, _ in real], sum(turns_of(each) for _, each in real)
    yield _twice(f"analyze of {turns_of(replay)} turns", "analyze", path)
    yield _twice("annotate of the same", "annotate", path, "-o", "FOLDER/page.html")
    yield _twice(f"analyze of 20 matches, {turns} turns", "analyze", *paths)
    yield _twice("study of the same", "study", *paths)


def _write_match(folder, seed):
    [match] = parse(f'[White "Player {seed % 40}"]\n[Black "Player {40 + seed % 7}"]\n[Length "5"]')
    match.games += play_match(engine_for(VARIANTS["backgammon"], "fast"), match, 20, seed, 2000)
    Path(folder, f"{seed}.blot").write_text(write_blot([match]), "utf-8")
    return sum(len(game.statements) for game in match.games)


def finding(options):
    """Over 5-point matches that all differ, played and analysed at `fast`."""
    count = sized(1000, options)
    with tempfile.TemporaryDirectory() as folder:
        half, rest, store = (Path(folder, name) for name in ("half", "rest", "store"))
        lines = 0
        for place, seeds in ((half, range(count // 2)), (rest, range(count // 2, count))):
            place.mkdir()
            lines += sum(in_order(partial(_write_match, place), seeds, options.jobs))
        find = partial(measure, *BLOTBOOK, "find", "--level=fast", store=store)
        first = find(half, rest, "--min-loss=1")
        size = store.stat().st_size / 1e6
        yield f"{count} matches, {lines} lines: analysed in {first.seconds:.0f} s, to {size:.0f} MB"
        for query in (("--min-loss=0.001",), ("--plan=blitz", "--away=2"), ()):
            small, whole = find(half, *query), find(half, rest, *query)
            yield (
                f"find {' '.join(query) or 'with no filter'}: {whole.seconds:.1f} s and "
                f"{whole.megabytes:.0f} MB; half the matches take {small.seconds:.1f} s"
            )
        # With no answers to read, it ends as soon as it has asked.
        log = Path(folder, "log.jsonl")
        asked = measure(*BLOTBOOK, "drill", "--level=fast", half, rest, "--log", log, store=store)
        yield f"drill: its first question after {asked.seconds:.1f} s, in {asked.megabytes:.0f} MB"


BENCHMARKS = (second_run, finding)
