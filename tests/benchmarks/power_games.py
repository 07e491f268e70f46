"""What self-play shows of power-transfer, and of each house rule."""

from collections import Counter
from functools import partial
from random import Random

import numpy as np

from blotbook.analysis.engine.game import Level
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.power.arrays import codes_of, position_of
from blotbook.analysis.engine.power.state import CHARGE, COUNT, IDLE, SHIFT, SIDE
from blotbook.analysis.engine.power.steps import points_won
from blotbook.analysis.rules.power.deadlock import is_deadlocked
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running.workers import in_order
from blotbook.notation.actions import BAR
from tests.benchmarks.duels import EnginePlayer, rules_of
from tests.benchmarks.measuring import mean_with_error, share, sized

RULES = rules_of("power-transfer")
TOO_LONG = 1500
CUBELESS = money_cube_info()


def own_turns(seed, house=RULES.house):
    """A game at `fast`, as the states before and after each turn. Writing turns down is slower."""
    game = EnginePlayer("fast").engine(RULES.variant).game
    after, dice = game.before_roll(Situation.opening(RULES._replace(house=house))), Random(seed)
    for _ in range(TOO_LONG):
        weights = game.weights(after).tolist()
        state = game.dealt(after, dice.choices(range(len(weights)), weights)[0])
        options = game.root_moves(state, CUBELESS, Level.FAST, played=None)
        after = options.states[options.equities.argmax()]
        yield state, after
        if points_won(after) or (after[IDLE] == 1 and is_deadlocked(position_of(after), house)):
            return


def _game(house, seed):
    facts = Counter()
    for state, after in own_turns(seed, house):
        kinds = [code[0] for code in codes_of(after)]
        facts.update(
            turns=1,
            hits=int(after[SIDE + COUNT + BAR] > state[SIDE + COUNT + BAR]),
            transfers=int(SHIFT in kinds),
            pips=kinds.count(SHIFT),
            buttons=kinds.count(CHARGE),
            passes=int(after[IDLE] > 0),
            points=points_won(after) * (-1) ** facts["turns"],
        )
    facts["deadlock"] = not facts["points"] and facts["turns"] < TOO_LONG
    return facts


def _games(house, count, options):
    work = partial(_game, house)
    return [work(0), *in_order(work, range(1, sized(count, options)), options.jobs)]


def _endings(games):
    won = [game for game in games if game["points"]]
    lengths = [game["turns"] for game in games]
    low, median, high = np.percentile(lengths, (5, 50, 95)).round().tolist()
    return (
        f"{len(games)} games of {mean_with_error(lengths, '.0f')} turns: median {median:.0f}, nine "
        f"in ten from {low:.0f} to {high:.0f}, at most {max(lengths)}; "
        f"{sum(game['deadlock'] for game in games)} deadlocks, "
        f"{lengths.count(TOO_LONG)} stopped at {TOO_LONG}; of those won, "
        f"{share(abs(game['points']) == 2 for game in won)} gammons and "
        f"{share(abs(game['points']) == 3 for game in won)} backgammons"
    )


def power_facts(options):
    games = _games(House(), 2000, options)
    yield _endings(games)
    yield f"White wins {share(game['points'] > 0 for game in games if game['points'])}"
    for name in ("hits", "transfers", "passes", "pips"):
        yield f"{name} a turn: {mean_with_error((g[name] / g['turns'] for g in games), '.3f')}"
    yield f"buttons a game: {mean_with_error((game['buttons'] for game in games), '.1f')}"


def power_houses(options):
    for rule in House._fields:
        house = House(**{rule: True})
        yield f"{house.names[0]}: {_endings(_games(house, 300, options))}"


BENCHMARKS = (power_facts, power_houses)
