"""Rolls the dice and draws the tiles, for games that the program runs."""

from random import Random

from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.actions import Pair, Roll
from blotbook.notation.records import Player


def _two_dice(rng: Random) -> Roll:
    return Roll((rng.randint(1, 6), rng.randint(1, 6)))


def draw_pair(rules: Rules, holdings: Holdings, rng: Random) -> Pair:
    return rng.choice(holdings.stock(rules)) if rules.dominoes else _two_dice(rng).pair


def reroll(situation: Situation, played: Pair, rng: Random) -> Pair:
    rules = situation.rules
    holdings = situation.holdings.picked(situation.player, played).put_back(rules, played)
    return draw_pair(rules, holdings, rng)


def deal_hands(rules: Rules, rng: Random) -> Holdings:
    """Opening pairs, dealt again after a full tie (C2)."""
    while True:
        holdings = Holdings()
        for player in (*Player,) * rules.variant.pairs:
            holdings = holdings.drawn(rules, player, draw_pair(rules, holdings, rng))
        if not rules.variant.pairs or holdings.starter() is not None:
            return holdings


def deal_opening(rules: Rules, rng: Random) -> Situation:
    """The start of a game at 0-0, with the starter on turn."""
    opening = Situation.opening(rules)._replace(holdings=deal_hands(rules, rng))
    return opening.seen_by(rng.choice(list(Player)) if opening.starter is None else opening.starter)


def roll_dice(situation: Situation, rng: Random) -> Roll:
    """The roll for a turn in a variant without held pairs."""
    variant, roll = situation.rules.variant, _two_dice(rng)
    if situation.first_turn and variant.white_opens:
        return Roll(roll.dice[:1])
    while situation.first_turn and roll.is_double:
        roll = _two_dice(rng)
    return variant.family.marked_roll(situation.position, roll)
