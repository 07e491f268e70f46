"""Whether `study` finds a habit that is planted in engine matches, and invents none."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

from blotbook.analysis.decisions import GameReview, MatchReview
from blotbook.analysis.identity.transcripts import FirstSeen
from blotbook.analysis.play.selfplay import ANSWERS, play_game, turn_of
from blotbook.analysis.referee import replay
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.review.grades import grade_event
from blotbook.analysis.review.grading import start_engine
from blotbook.analysis.rules.dealing import roll_dice
from blotbook.analysis.rules.scoring import match_winner
from blotbook.analysis.running.workers import in_order
from blotbook.analysis.studies.filters import Filter
from blotbook.analysis.studies.study import Study
from blotbook.analysis.themes.plans import plan_of
from blotbook.notation import parse, write_blot
from blotbook.notation.records import NOWHERE, Call, CubeAction, Game, Heading, Player
from tests.benchmarks.duels import MOST_TURNS
from tests.benchmarks.measuring import share, sized

SEASONS = (5, 15, 50)
# At this share of all decisions a player overlooks losses, up to an exponential size of this mean.
LAPSES, OVERLOOKED = 0.4, 0.08


class Habit(NamedTuple):
    # From the table and the choices, best first, what the player is tempted to choose, if anything.
    tempts: Callable = lambda table, choices: None
    # The theme that names it.
    theme: str = ""
    variant: str = "backgammon"
    # How often the player gives in.
    rate: float = 1 / 3
    # How many matches are played. Both players have the habit, so each match is studied twice.
    matches: int = 500


def _instead(right, wrong, within=9.0):
    def tempts(table, choices):
        return wrong if next(iter(choices)) == right and choices[wrong] < within else None

    return tempts


def _weak_in(plan):
    def tempts(table, choices):
        *_, worst = choices
        return worst if not isinstance(worst, str) and str(plan_of(table)) == plan else None

    return tempts


def _first_pair(table, choices):
    plays = (each for each in choices if not isinstance(each, str))
    return next((play for play in plays if play.roll.pair == table.hand[0]), None)


def _any_double(table, choices):
    return next(
        (each for each in choices if not isinstance(each, str) and each.roll.is_double), None
    )


TAKES, DOUBLES = "takes and passes", "the decision to double"
HABITS = {
    "no habit": Habit(matches=1000),
    "no habit, Triple-Choice": Habit(variant="triple-choice"),
    "passes a take": Habit(_instead("take", "pass"), TAKES),
    "takes a pass": Habit(_instead("pass", "take"), TAKES),
    "misses a double": Habit(_instead("double", "no double"), DOUBLES),
    "doubles early": Habit(_instead("no double", "double", within=0.2), DOUBLES),
    "weak against a holding game": Habit(_weak_in("against holding game"), "against holding game"),
    "plays any pair": Habit(_first_pair, "the choice of pair", "triple-choice", 1 / 6),
    "spends a double": Habit(
        _any_double, "spending a double instead of keeping it", "triple-choice"
    ),
}


def _choose(habit, table, equities, rng):
    ranked = sorted(equities, key=equities.get, reverse=True)
    losses = {choice: equities[ranked[0]] - equities[choice] for choice in ranked}
    if (tempting := habit.tempts(table, losses)) and rng.random() < habit.rate:
        return tempting
    overlooked = rng.expovariate(1 / OVERLOOKED) if rng.random() < LAPSES else 0.0
    return rng.choice([choice for choice in ranked if losses[choice] <= overlooked])


def _act(habit, table, rng):
    engine = start_engine(table.rules.variant, "fast")
    ranking = engine.rank(table, count=6) if table.hand else None
    cube = ranking.cube if ranking else engine.cube(table)
    if table.doubler is not None:
        answer = _choose(habit, table, cube.choices(answering=True), rng)
        return CubeAction(NOWHERE, table.player.opponent, ANSWERS[answer])
    may_double = cube and table.is_cube_alive
    if may_double and _choose(habit, table, cube.choices(answering=False), rng) == "double":
        return CubeAction(NOWHERE, table.player, Call.DOUBLES)
    ranking = ranking or engine.rank(table, roll_dice(table, rng), count=6)
    plays = {each.play: each.comparable_equity for each in ranking.candidates}
    return turn_of(table, _choose(habit, table, plays, rng), rng)


def match_with(name, seed):
    """The text of a 5-point match."""
    habit, rng = HABITS[name], Random(f"{name} {seed}")
    [match] = parse(f'[Variant "{habit.variant}"]\n[Length "5"]\n')
    referee = MatchReferee(match)
    while match_winner(referee.rules, referee.scores[0]) is None:
        game = Game(Heading(NOWHERE, len(match.games) + 1, referee.scores[0]))
        played = referee.begin(game.heading)
        game.statements += play_game(partial(_act, habit), played, rng, MOST_TURNS)
        referee.end(played, game)
        match.games.append(game)
    return write_blot([match])


def reviewed(name, seed):
    replayed = replay(*parse(match_with(name, seed)))
    engine = start_engine(replayed.rules.variant, "fast")
    graded = ([d for e in game.events for d in grade_event(engine, e)] for game in replayed.games)
    return MatchReview(replayed, "fast", [GameReview(decisions, 0) for decisions in graded])


def seasons(reviews):
    """The size and the study of each season. No two of one size share a decision."""
    running = {}
    for number, review in enumerate(reviews):
        known = FirstSeen(number, [(number, game) for game in range(len(review.games))])
        for size in SEASONS:
            for player in Player:
                study = running.setdefault((size, player), Study("", 0, Filter()))
                study.add(review, "", 1, player, known)
                if study.matches == size:
                    yield size, running.pop((size, player))


def summary(name, reviews):
    planted, found, ratings = HABITS[name].theme, {size: [] for size in SEASONS}, []
    for size, study in seasons(reviews):
        first, leaks = study.themes[0].name, {leak.name for leak in study.leaks or ()}
        found[size].append((first == planted, planted in leaks, bool(leaks - {planted})))
        ratings.append(study.rating.value)
    yield f"{name}: the rating is {sum(ratings) / len(ratings):.1f}"
    for size, results in found.items():
        if results[1:]:
            first, leak, other = map(share, zip(*results, strict=True))
            text = f"first {first}, a leak {leak}, another leak" if planted else "a leak"
            yield f"  {len(results)} seasons of {size} matches: {text} {other}"


def habits(options):
    for name, habit in HABITS.items():
        seeds = [f"{seed} {options.tuning}" for seed in range(sized(habit.matches, options))]
        yield from summary(name, in_order(partial(reviewed, name), seeds, options.jobs))


BENCHMARKS = (habits,)
