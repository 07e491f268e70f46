"""Plain backgammon beside GNU Backgammon: error rate, ratings, speed and exchange of files."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from blotbook.analysis.referee import replay
from blotbook.analysis.review.grading import review
from blotbook.analysis.running.workers import in_order
from blotbook.analysis.transcribe import as_foreign
from blotbook.notation import read
from blotbook.notation.formats.mat_writer import write_mat
from blotbook.notation.formats.sgf_writer import write_sgf
from blotbook.notation.records import CubeAction
from tests.benchmarks.measuring import (
    BLOTBOOK,
    NEEDS_MATCHES,
    mean_with_error,
    measure,
    real_matches,
    sized,
    turns_of,
)

GNUBG = shutil.which("gnubg", path=f"{os.environ['PATH']}{os.pathsep}/usr/games") or "gnubg"


def command(folder, lines):
    script = Path(tempfile.mkstemp(".cmd", dir=folder)[1])
    script.write_text(
        "\n".join(["set threads 1", "set confirm new off", "set confirm save off", *lines, ""])
    )
    return GNUBG, "--tty", "--quiet", "--no-rc", "--commands", script


def run(folder, lines):
    done = subprocess.run(
        command(folder, lines),
        capture_output=True,
        text=True,
        errors="replace",
        stdin=subprocess.DEVNULL,
        check=True,
    )
    return done.stdout + done.stderr


def _analysis(plies):
    return [
        f"set analysis {kind} evaluation plies {plies}" for kind in ("chequerplay", "cubedecision")
    ]


def _error_rates(folder, path):
    """Each player's mEMG by its 2-ply analysis: for each unforced move, and overall."""
    lines = [
        *_analysis(2),
        "set analysis luck off",
        f"import mat {path}",
        "analyse match",
        "show statistics match",
    ]
    rows = re.findall(
        r"Error rate mEMG.*?([-+]?\d+\.\d+)\s+\(.*?\)\s+([-+]?\d+\.\d+)", run(folder, lines)
    )
    return [[abs(float(rate)) for rate in row] for row in (rows[0], rows[-1])]


def _tidy_copies(folder, matches):
    """The matches as we write them, so that both programs are given the same games."""
    paths = [Path(folder, f"{path.stem}.mat") for path, _ in matches]
    for path, (_, replayed) in zip(paths, matches, strict=True):
        path.write_text(write_mat([as_foreign(replayed)]), "utf-8")
    return paths


def _judged_session(folder, seed):
    path = Path(folder, f"{seed}.blot")
    measure(*BLOTBOOK, "selfplay", "--games=5", f"--seed={seed}", "--beavers=off", "-o", path)
    measure(*BLOTBOOK, "convert", path, "-o", path.with_suffix(".mat"))
    return statistics.fmean(_error_rates(folder, path.with_suffix(".mat"))[0])


def plain_error_rate(options):
    with tempfile.TemporaryDirectory() as folder:
        rates = list(
            in_order(partial(_judged_session, folder), range(sized(8, options)), options.jobs)
        )
    yield (
        f"normal, judged at 2-ply: {mean_with_error(rates, '.1f')} "
        f"mEMG a move ({5 * len(rates)} games)"
    )


def _both_ratings(folder, path):
    ours = [tally.rating for tally in review(replay(read(path)[0])).tallies]
    return list(zip(ours, _error_rates(folder, path)[1], strict=True))


def rating_correlation(options):
    matches = [match for match in real_matches(options) if 80 <= turns_of(match[1]) <= 200]
    if not matches:
        yield NEEDS_MATCHES
        return
    with tempfile.TemporaryDirectory() as folder:
        paths = _tidy_copies(folder, matches[: sized(16, options)])
        rows = [
            row
            for pair in in_order(partial(_both_ratings, folder), paths, options.jobs)
            for row in pair
        ]
    ours, theirs = zip(*rows, strict=True)
    r = statistics.correlation(ours, theirs)
    yield (
        f"r = {r:.3f} ± {(1 - r * r) / (len(rows) - 3) ** 0.5:.3f} "
        f"over {len(rows)} players' ratings"
    )
    yield (
        f"mean rating {statistics.fmean(ours):.1f}; "
        f"half its mean mEMG is {statistics.fmean(theirs) / 2:.1f}"
    )


def _both_chances(folder, path):
    """In points of match-winning chance: each player's loss, and White's result without luck."""
    ours = review(replay(read(path)[0]))
    text = run(
        folder, [*_analysis(2), f"import mat {path}", "analyse match", "show statistics match"]
    )
    percent = r"([-+]?\d+\.\d+)%"
    *_, losses = re.findall(rf"Error total EMG \(MWC\).*?{percent}.*?{percent}", text)
    [adjusted] = re.findall(rf"Luck adjusted result\s+{percent}", text)
    figures = (*(tally.staked_loss for tally in ours.tallies), ours.luck_adjusted[0])
    theirs = (*(abs(float(loss)) for loss in losses), 50 + float(adjusted))
    return [(100 * own, other) for own, other in zip(figures, theirs, strict=True)]


def match_winning_chances(options):
    matches = [
        (path, replayed)
        for path, replayed in real_matches(options)
        if replayed.rules.length and replayed.winner is not None and 60 <= turns_of(replayed) <= 200
    ]
    if not matches:
        yield NEEDS_MATCHES
        return
    with tempfile.TemporaryDirectory() as folder:
        paths = _tidy_copies(folder, matches[: sized(20, options)])
        rows = [*in_order(partial(_both_chances, folder), paths, options.jobs)]
    for name, pairs in (
        ("a player's total loss", [pair for row in rows for pair in row[:2]]),
        ("the result without luck", [row[2] for row in rows]),
    ):
        differences = [ours - theirs for ours, theirs in pairs]
        mean = statistics.fmean(theirs for _, theirs in pairs)
        yield (
            f"{name}, in {len(rows)} matches: its mean is {mean:.1f}, "
            f"ours is above it by {mean_with_error(differences, '+.2f')}, and the two differ by "
            f"{statistics.fmean(map(abs, differences)):.2f} on average"
        )


def _analysis_speed(level, plies, count, repeats, options, form="text"):
    matches = real_matches(options)[: sized(count, options)]
    if not matches:
        yield NEEDS_MATCHES
        return
    with tempfile.TemporaryDirectory() as folder:
        paths = _tidy_copies(folder, matches)
        script = [
            *_analysis(plies),
            *(line for path in paths for line in (f"import mat {path}", "analyse match")),
        ]
        ours = (*BLOTBOOK, "analyze", f"--level={level}", f"--format={form}", "--jobs=1")
        measure(*ours, paths[0])
        runs = [(measure(*ours, *paths), measure(*command(folder, script))) for _ in range(repeats)]
    times = [statistics.fmean(each.cpu for each in column) for column in zip(*runs, strict=True)]
    turns = sum(turns_of(replayed) for _, replayed in matches)
    yield f"{len(paths)} matches, {turns} turns: {times[0]:.1f} s of CPU against {times[1]:.1f} s"
    ratio = mean_with_error((theirs.cpu / ours.cpu for ours, theirs in runs), ".2f")
    yield f"{ratio} times as fast, in {runs[0][0].megabytes:.0f} MB"


def fast_analysis(options):
    for form in ("text", "jsonl"):
        yield from (f"{form}: {line}" for line in _analysis_speed("fast", 0, 40, 3, options, form))


def normal_analysis(options):
    return _analysis_speed("normal", 2, 8, 2, options)


def _positions(replayed):
    """The table before each roll. It plays out a forced last roll that the player resigned on."""
    return [
        [
            (e.before.sides, e.before.cube)
            for e in game.events
            if not isinstance(e.statement, CubeAction)
        ]
        for game in replayed.games
    ]


def exchange(options):
    """It reads our files and saves them again; we must then find the same positions."""
    matches = real_matches(options)
    if not matches:
        yield NEEDS_MATCHES
        return
    with tempfile.TemporaryDirectory() as folder:
        for suffix, write, load in (
            ("mat", write_mat, "import mat"),
            ("sgf", write_sgf, "load match"),
        ):
            ours, theirs = Path(folder, f"ours.{suffix}"), Path(folder, "theirs.sgf")
            faulty = []
            for path, replayed in matches:
                ours.write_text(write([as_foreign(replayed)]), "utf-8")
                output = run(folder, [f"{load} {ours}", f"save match {theirs}"])
                warned = re.search(r"warning|unrecogni|illegal|invalid|error", output, re.I)
                if warned or _positions(replay(read(theirs)[0])) != _positions(replayed):
                    faulty.append(path.name)
            yield (
                f".{suffix}: {len(matches) - len(faulty)} of {len(matches)} the same, "
                f"with no warning {faulty or ''}"
            )


BENCHMARKS = (plain_error_rate, rating_correlation, match_winning_chances)
BENCHMARKS += (fast_analysis, normal_analysis, exchange)
