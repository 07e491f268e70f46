"""The referee: its legal plays against an outside generator, and its speed."""

import re
import statistics
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random

from blotbook.analysis.referee import replay
from blotbook.analysis.transcribe import as_blot, as_foreign
from blotbook.notation import limits, read, write_blot
from blotbook.notation.formats.mat_writer import write_mat
from tests.benchmarks import gnubg
from tests.benchmarks.duels import rules_of, turns
from tests.benchmarks.measuring import (
    BLOTBOOK,
    NEEDS_MATCHES,
    mean_with_error,
    measure,
    real_matches,
    sized,
    turns_of,
)

SAMPLES = Path(__file__).parents[2] / "samples"


def _any_play(situation, roll, rng):
    return rng.choice(list(situation.rules.legal_plays(situation.position, roll)))


def legal_plays(options):
    import bgsage

    from tests.benchmarks.sage import board_of

    setups = cycle(("standard", "standard", "nackgammon", "hypergammon", "longgammon"))
    games = (
        turns(rules_of("backgammon", setup), (_any_play,) * 2, seed)
        for seed, setup in enumerate(setups)
    )
    rng, count, agreed = Random(0), sized(20_000, options), 0
    for situation, _, _ in islice((turn for game in games for turn in game), count):
        roll, board = rng.choice(situation.possible_rolls()), board_of(situation.position)
        ours = [
            board_of(play.after) for play in situation.rules.legal_plays(situation.position, roll)
        ]
        agreed += sorted(ours) == sorted(bgsage.possible_moves(board, *roll.dice) or [board])
    yield f"{agreed} of {count} position-roll pairs agree with bgsage"


def start_up(options):
    imports = (sys.executable, "-c", "import click, lark, tabulate")
    check = (*BLOTBOOK, "check", SAMPLES / "triple-choice.blot")
    runs = [(measure(*check).cpu, measure(*imports).cpu) for _ in range(sized(20, options))]
    ours, base = (statistics.median(column) for column in zip(*runs, strict=True))
    yield (
        f"{ours:.3f} s against {base:.3f} s: "
        f"{mean_with_error((a / b for a, b in runs), '.2f')} times"
    )


def _rate(work, paths, turn_count):
    began = time.process_time()
    for path in paths:
        work(path)
    return turn_count / (time.process_time() - began)


def _check(path):
    return [replay(match) for match in read(path)]


def throughput(options):
    from gvformat import convert_mat

    def is_readable(path):
        try:
            return bool(convert_mat(path)["games"])
        except ValueError:
            return False

    matches = [(path, replayed) for path, replayed in real_matches(options) if is_readable(path)]
    if not matches:
        yield NEEDS_MATCHES
        return
    paths, count = [path for path, _ in matches], sum(turns_of(r) for _, r in matches)
    with tempfile.TemporaryDirectory() as folder:
        blots = [Path(folder, f"{path.stem}.blot") for path in paths]
        for blot, (_, replayed) in zip(blots, matches, strict=True):
            blot.write_text(write_blot([as_blot(replayed)]), "utf-8")
        del matches
        work = ((convert_mat, paths), (_check, paths), (_check, blots))
        runs = [[_rate(*each, count) for each in work] for _ in range(sized(5, options))]
        imports = gnubg.command(folder, [f"import mat {path}" for path in paths] * 5)
        importing = measure(*imports).cpu - measure(*gnubg.command(folder, [])).cpu
    yield (
        f"GammonView reads {statistics.fmean(run[0] for run in runs):,.0f} "
        f"turns/s ({len(paths)} files, {count} turns)"
    )
    for index, name in ((1, ".mat"), (2, ".blot")):
        ratio = mean_with_error((run[index] / run[0] for run in runs), ".2f")
        yield (
            f"we check {name} at {statistics.fmean(run[index] for run in runs):,.0f} "
            f"turns/s: {ratio} times"
        )
    yield f"GNU Backgammon imports {5 * count / importing:,.0f} turns/s"
    for name, games in (("triple-choice", 200), ("power-transfer", 8)):
        # Each game is checked once, since the referee remembers some of its rulings.
        with tempfile.TemporaryDirectory() as folder:
            path, session = Path(folder, "games.blot"), (f"--variant={name}", f"--games={games}")
            measure(*BLOTBOOK, "selfplay", *session, "--level=fast", "-o", path)
            began = time.process_time()
            [replayed] = _check(path)
            rate = turns_of(replayed) / (time.process_time() - began)
        yield f"we check {name} at {rate:,.0f} turns/s"


def scaling(options):
    texts = [write_mat([as_foreign(r)]) for _, r in real_matches(options) if turns_of(r) < 150]
    if not texts:
        yield NEEDS_MATCHES
        return
    for count in (sized(1000, options), sized(10_000, options)):
        with tempfile.TemporaryDirectory() as folder:
            files, log = Path(folder, "files"), Path(folder, "log.mat")
            files.mkdir()
            batch = list(islice(cycle(texts), count))
            for number, text in enumerate(batch):
                (files / f"{number}.mat").write_text(text, "utf-8")
            log.write_text("\n".join(batch), "utf-8")
            for name, path in (("files", files), ("one log", log)):
                one, two = (measure(*BLOTBOOK, "check", f"--jobs={jobs}", path) for jobs in (1, 2))
                yield (
                    f"{count} matches as {name}: "
                    f"{one.seconds:.1f} s and {one.megabytes:.0f} MB; two jobs "
                    f"{two.seconds:.1f} s and {two.megabytes:.0f} MB, "
                    f"{one.seconds / two.seconds:.2f} times as fast"
                )


def growth(options):
    """The commands whose time or memory could grow faster than their input."""
    sample, rng = (SAMPLES / "backgammon.blot").read_text("utf-8"), Random(0)

    def name():
        words = ("".join(rng.choices("aeioulnrstmdk", k=rng.randint(4, 8))) for _ in range(2))
        return " ".join(words).title()

    def event(players):
        names = [name() for _ in range(players)]
        return "".join(
            f'[White "{white}"]\n[Black "{black}"]\n[Round "{number}"]\n[Result "5-3"]\n'
            for number in range(1, 6)
            for white, black in zip(*[iter(rng.sample(names, players))] * 2, strict=True)
        )

    game = re.search(r"(?s)Game 1.*?\n(.*?)\n\n", sample)[1]
    session = f"Game 1\n{game}\n" * (limits.MATCH_LINES // (game.count("\n") + 2))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.blot")
        for label, text, command in (
            *(
                (f"convert, {n} MB log", sample * (n * 2**20 // len(sample)), "convert --to=mat")
                for n in (1, 4)
            ),
            *((f"standings, {n:,} players", event(n), "standings -j1") for n in (2000, 6000)),
            ("check, the longest match", session, "check"),
        ):
            path.write_text(text, "utf-8")
            used = measure(*BLOTBOOK, *command.split(), path)
            yield f"{label}: {used.cpu:.1f} s and {used.megabytes:.0f} MB"


BENCHMARKS = (legal_plays, start_up, throughput, scaling, growth)
