"""The strength, calibration, cube play and speed of the engine for the choice variants."""

import statistics
import tempfile
from functools import cache, partial
from pathlib import Path

from blotbook.analysis.referee import replay
from blotbook.analysis.rules.cube import Cube
from blotbook.analysis.rules.dice import Holdings
from blotbook.cli.runtime.workers import in_order
from blotbook.notation import read
from tests.benchmarks.duels import EnginePlayer, margin_text, rules_of, title_of, turns
from tests.benchmarks.measuring import BLOTBOOK, mean_with_error, measure, sized, turns_of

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
        ("triple-choice", DEEP, NORMAL, 200),
        ("backgammon", NORMAL, FAST, 400),
    ):
        margin = margin_text(rules_of(variant), upper, lower, games, options)
        yield f"{variant}, {upper.level} against {lower.level}: {margin}"


def _watched_game(seed):
    """A self-play game, with what each cube policy would have said at each turn."""
    rules, cubeful = rules_of("triple-choice"), rules_of("triple-choice", cube=True)
    engine, classic_rules = NORMAL.engine(rules.variant), rules_of("backgammon", cube=True)
    wins, moments = [], []

    def player(situation, roll, rng):
        best = engine.best(situation).candidates[0]
        wins.append(best.chances.win)
        return best.play

    game = list(turns(rules, (player, player), seed))
    for situation, _, _ in game:
        ours = situation._replace(rules=cubeful)
        blind = situation._replace(rules=classic_rules, holdings=Holdings())
        moments.append((ours, blind))
    return wins, moments, game[-1][1].after.them.loss_multiple()


def _cube_game(moments, multiple, policies):
    """The starter's points when the policies handle the cube along a recorded game."""
    cube = Cube()
    for turn, views in enumerate(moments):
        mover, sign = views[0].player, -1 if turn % 2 else 1
        doubler, taker = policies[turn % 2], policies[1 - turn % 2]
        if turn and cube.owner in (None, mover) and doubler(views, cube, doubling=True):
            if not taker(views, cube, doubling=False):
                return sign * cube.value
            cube = cube.turned(mover.opponent)
    return sign * cube.value * multiple


def _decides(advice, *, doubling):
    return advice.should_double if doubling else advice.answer == "take"


def _ours(views, cube, *, doubling):
    return _decides(_advice(views[0]._replace(cube=cube)), doubling=doubling)


def _classic(views, cube, *, doubling):
    return _decides(_advice(views[1]._replace(cube=cube)), doubling=doubling)


def _never(views, cube, *, doubling):
    """Never doubles, but answers as well as we do."""
    return not doubling and _ours(views, cube, doubling=False)


@cache
def _advice(situation):
    return NORMAL.engine(situation.rules.variant).cube(situation)


def _cube_and_calibration(seed):
    wins, moments, multiple = _watched_game(seed)
    play = partial(_cube_game, moments, multiple)
    gains = [(play((_ours, other)) - play((other, _ours))) / 2 for other in (_never, _classic)]
    _advice.cache_clear()
    return [(win, (len(wins) - turn) % 2) for turn, win in enumerate(wins)], gains


def cube_and_calibration(options):
    count = sized(800, options)
    games = [
        _cube_and_calibration(0),
        *in_order(_cube_and_calibration, range(1, count), options.jobs),
    ]
    for index, name in enumerate(("never doubling", "classic equities")):
        yield (
            f"cube against {name}: {mean_with_error(gains[index] for _, gains in games)} "
            f"({count} games)"
        )
    yield from calibration([predictions for predictions, _ in games])


def calibration(games):
    """By decile of the predicted chance. Positions of one game are not independent."""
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


BENCHMARKS = (triple_choice, other_choices, levels, cube_and_calibration, analysis_speed)
