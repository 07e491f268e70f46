"""The strength, calibration and speed of the engine for the choice variants."""

import statistics
import tempfile
from pathlib import Path

from blotbook.analysis.engine.cube import THEM
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.nets.forward import WIN
from blotbook.analysis.referee import replay
from blotbook.analysis.running.workers import in_order
from blotbook.notation import read
from blotbook.notation.actions import Roll
from tests.benchmarks.duels import EnginePlayer, margin_text, rules_of, title_of, turns
from tests.benchmarks.measuring import BLOTBOOK, measure, sized, turns_of

FAST, NORMAL, DEEP = (EnginePlayer(level) for level in ("fast", "normal", "deep"))


def _against_sage(rules, searched, games, options):
    from tests.benchmarks.sage import SagePlayer

    opponent = "bgsage searching the reply" if searched else "bgsage 1-ply"
    margin = margin_text(rules, NORMAL, SagePlayer(searched), games, options)
    return f"{title_of(rules)} against {opponent}: {margin}"


def triple_choice(options):
    for searched in (0, 4):
        yield _against_sage(rules_of("triple-choice"), searched, 400, options)


def other_choices(options):
    for rules, games in (
        (rules_of("double-choice"), 200),
        (rules_of("single-choice"), 600),
        (rules_of("triple-choice", "nackgammon"), 100),
        (rules_of("triple-choice", dice="dominoes"), 100),
    ):
        for searched in (0, 4):
            yield _against_sage(rules, searched, games, options)


def levels(options):
    for variant, upper, lower, games in (
        ("triple-choice", NORMAL, FAST, 400),
        ("backgammon", NORMAL, FAST, 400),
    ):
        margin = margin_text(rules_of(variant), upper, lower, games, options)
        yield f"{variant}, {upper.level} against {lower.level}: {margin}"


def _predictions(seed):
    """Each turn's predicted chance, and its outcome less the luck of the re-rolls that followed.

    Luck has a mean of zero whatever the net thinks, so taking it out only narrows the error.
    """
    rules = rules_of("triple-choice")
    engine, wins, lucks = NORMAL.engine(rules.variant), [], []

    def player(situation, roll, rng):
        best = engine.best(situation).candidates[0]
        wins.append(best.chances.win)
        return best.play

    for situation, play, pair in turns(rules, (player, player), seed):
        lucks.append(0.0)
        if not play.after.us.all_off:
            after = engine.game.after(situation, play)
            weights, values = engine.game.replies(after, money_cube_info(), THEM)
            mean = weights @ values[:, WIN] / weights.sum()
            lucks[-1] = values[engine.game.outcome(after, Roll(pair)), WIN] - mean
    outcome, found = 0.0, []
    for win, luck in zip(wins[::-1], lucks[::-1], strict=True):
        outcome = 1 - outcome - luck
        found.append((win, outcome))
    return found


def calibration(options):
    """By decile of the predicted chance. Positions of one game are not independent."""
    games = [_predictions(0), *in_order(_predictions, range(1, sized(400, options)), options.jobs)]
    yield f"{len(games)} games"
    for decile in range(10):
        by_game = [[(p, won) for p, won in game if min(int(10 * p), 9) == decile] for game in games]
        rows = [row for game in by_game for row in game]
        if not rows:
            continue
        predicted, actual = (statistics.fmean(column) for column in zip(*rows, strict=True))
        residuals = (sum(won - p - (actual - predicted) for p, won in game) for game in by_game)
        error = sum(residual**2 for residual in residuals) ** 0.5 / len(rows)
        yield f"predicted {predicted:.1%}, won {actual:.1%} ± {error:.1%} ({len(rows)} positions)"


def analysis_speed(options):
    """The matches are played at `fast`, so that there are mistakes to verify."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{seed}.blot") for seed in range(sized(5, options))]
        for seed, path in enumerate(paths):
            match = ("--variant=triple-choice", "--length=7", "--level=fast", f"--seed={seed}")
            measure(*BLOTBOOK, "selfplay", *match, "-o", path)
        measure(*BLOTBOOK, "analyze", "--jobs=1", paths[0])
        usage = measure(*BLOTBOOK, "analyze", "--jobs=1", *paths)
        played = sum(turns_of(replay(read(path)[0])) for path in paths)
    yield (
        f"{len(paths)} Triple-Choice matches at normal, {played} turns: "
        f"{1000 * usage.cpu / played:.1f} ms of CPU a turn, {usage.megabytes:.0f} MB"
    )


BENCHMARKS = (triple_choice, other_choices, levels, calibration, analysis_speed)
