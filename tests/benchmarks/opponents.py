"""The opponents that a person can beat: their ratings, and the margin of each step between them."""

import time
from collections import Counter
from functools import partial
from itertools import pairwise
from random import Random

import numpy as np

from blotbook.analysis.decisions import RATING
from blotbook.analysis.play import WEAKER
from blotbook.analysis.play.opponents import SKILLS, engine_line
from blotbook.analysis.play.selfplay import play_game
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.review.grades import grade_event
from blotbook.analysis.review.grading import start_engine
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.analysis.running.workers import in_order
from blotbook.notation import parse
from tests.benchmarks.duels import MOST_TURNS, EnginePlayer, margin_text, rules_of
from tests.benchmarks.measuring import sized

# The games that are rated and the share of their actions that is graded, and the games of a duel.
SIZES = dict.fromkeys(VARIANTS, (40, 1, 60)) | {
    "backgammon": (120, 1, 200),
    "power-transfer": (16, 0.4, 30),
}


def _rated_game(variant, level, tuning, seed):
    """A money game against itself: its unforced decisions, their losses, and each action's time."""
    [match] = parse(f'[Variant "{variant}"]\nGame 1\n')
    referee = MatchReferee(match).begin(match.games[0].heading)
    judge = start_engine(VARIANTS[variant], "normal")
    dice, whims, sample = (Random(f"{use} {seed} {tuning}") for use in ("dice", "whims", "sample"))
    seconds, decisions, losses = [], 0, Counter()

    def act(situation, dice):
        began = time.process_time()
        line = engine_line(level, situation, dice, whims)
        seconds.append(time.process_time() - began)
        return line

    list(play_game(act, referee, dice, MOST_TURNS))
    for event in referee.log.events:
        if sample.random() < SIZES[variant][1]:
            for decision in grade_event(judge, event):
                decisions += decision.counts
                losses.update(decision.parts)
    return decisions, losses, seconds


def _rating_text(games):
    decisions, parts, seconds = zip(*games, strict=True)
    counts, losses = np.array(decisions), np.array([each.total() for each in parts])
    mean = losses.sum() / counts.sum()
    # The standard error of a ratio, by games, since the decisions of one game are not independent.
    error = np.std(losses - mean * counts, ddof=1) * len(games) ** 0.5 / counts.sum()
    totals = sorted(sum(parts, Counter()).items())
    shares = ", ".join(f"{part} {loss / losses.sum():.0%}" for part, loss in totals)
    times = np.concatenate(seconds)
    return (
        f"{RATING * mean:.1f} ± {RATING * error:.1f} over {counts.sum()} decisions ({shares}); "
        f"{len(games)} games of {len(times) / len(games):.0f} actions, at most "
        f"{max(map(len, seconds))}; {times.mean():.3f} s an action, at most {times.max():.2f} s"
    )


def opponent_ratings(options):
    for variant, (games, _, _) in SIZES.items():
        start_engine(VARIANTS[variant], "fast")
        for level in WEAKER:
            work = partial(_rated_game, variant, level, options.tuning)
            rated = [work(0), *in_order(work, range(1, sized(games, options)), options.jobs)]
            yield f"{variant}, {level}: {_rating_text(rated)}"


def opponent_play(skill, situation, roll, whims):
    return skill.choose(situation, skill.rank(situation, roll), whims)


def opponent_margins(options):
    for variant, (_, _, games) in SIZES.items():
        players = [
            *(partial(opponent_play, skill) for skill in SKILLS[variant]),
            EnginePlayer("normal"),
        ]
        named = zip((*WEAKER, "normal"), players, strict=True)
        for (below, weaker), (above, stronger) in pairwise(named):
            margin = margin_text(rules_of(variant), stronger, weaker, games, options)
            yield f"{variant}, {above} over {below}: {margin}"


BENCHMARKS = (opponent_ratings, opponent_margins)
