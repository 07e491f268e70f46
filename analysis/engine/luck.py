"""What a roll, a re-roll or a held pair is worth against an average one."""

from random import Random
from statistics import fmean

import numpy as np

from blotbook.analysis.engine.cube import THEM, US
from blotbook.analysis.engine.game import Depth
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.nets.forward import WIN
from blotbook.analysis.rules.dealing import deal_opening
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Pair, Roll
from blotbook.notation.records import Player

_OPENING_DEALS = 24


def roll_equities(
    search: Lookahead, situation: Situation, roll: Roll | None
) -> tuple[float, float]:
    """The equity of the player on turn with this roll, if one is given, and with an average one."""
    waiting = search.game.before_roll(situation)
    weights, values = search.replies(waiting, US, search.shallowest)
    equities = values[:, search.now].tolist()
    mean = fmean(equities, weights.tolist())
    return equities[search.game.outcome(waiting, roll)] if roll else mean, mean


def reroll_luck(search: Lookahead, situation: Situation, play: Play, pair: Pair) -> float:
    after = search.game.after(situation, play)
    if search.game.certain_points(after):
        return 0.0
    weights, values = search.replies(after, THEM)
    mean = search.mean(weights, values, THEM)
    outcome = search.game.outcome(after, Roll(pair))
    return float(values[outcome, search.now] - mean[search.now]) if weights[outcome] else 0.0


def starters_equity(search: Lookahead, opening: Situation) -> float:
    """The mean over the opening rolls or deals with which the player on turn would start."""
    if not opening.rules.variant.pairs:
        rolls = (Roll((high, low)) for high in range(1, 7) for low in range(1, high))
        return fmean(roll_equities(search, opening, roll)[0] for roll in rolls)
    # Either starter gets the same deals, so most of the sampling error cancels between them.
    rng, equities = Random(0), []
    for _ in range(_OPENING_DEALS):
        deal = deal_opening(opening.rules, rng)
        white, black = deal.holdings.hands
        hands = (white, black) if deal.player is opening.player else (black, white)
        dealt = opening._replace(holdings=deal.holdings._replace(hands=hands))
        moves = search.game.move_list(search.game.on_turn(dealt, None), search.cube_info, US)
        equities.append(search.value(moves.best_state, Depth.ONE_PLY)[search.now])
    return fmean(equities)


def pair_values(search: Lookahead, situation: Situation) -> dict[tuple[Player, Pair], float]:
    def wins(holdings: Holdings) -> float:
        state = search.game.on_turn(situation._replace(holdings=holdings), None)
        moves = search.game.move_list(state, search.cube_info, US)
        return float(moves.chances[moves.equities.argmax(), WIN])

    rules, current, values = situation.rules, wins(situation.holdings), {}
    for player in Player:
        for pair in filter(None, situation.holdings.hands[player]):
            rest = situation.holdings.picked(player, pair)
            pairs, weights = zip(*rest.draws(rules).items(), strict=True)
            instead = [wins(rest.drawn(rules, player, new)) for new in pairs]
            gain = current - float(np.average(instead, weights=weights))
            values[player, pair] = gain if player is situation.player else -gain
    return values
