"""Plays two players against each other, without the cube unless they handle it."""

from functools import cache, partial
from random import Random
from typing import NamedTuple

from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.play.selfplay import play_match
from blotbook.analysis.referee import replay
from blotbook.analysis.rules.dealing import deal_opening, draw_pair, roll_dice
from blotbook.analysis.rules.variants import VARIANTS, Rules
from blotbook.analysis.running.workers import in_order
from blotbook.notation import parse, write_blot
from tests.benchmarks.measuring import mean_with_error, sized

MOST_TURNS = 3000


def rules_of(variant, setup="standard", dice="dice", *, cube=False):
    variant = VARIANTS[variant]
    return Rules(variant, variant.own_setup or setup, dice, cube=cube, beavers=False)


class EnginePlayer(NamedTuple):
    level: str
    weights: object = None

    @cache  # noqa: B019
    def engine(self, variant):
        return Engine(variant, self.level, weights=self.weights)

    def __call__(self, situation, roll, rng):
        return self.engine(situation.rules.variant).best(situation, roll).candidates[0].play


def next_situation(situation, play, rng):
    """The situation after a play, and the re-roll that was made."""
    rules, player, holdings, pair = situation.rules, situation.player, situation.holdings, None
    if situation.hand:
        holdings = holdings.picked(player, play.roll.pair).put_back(rules, play.roll.pair)
        pair = draw_pair(rules, holdings, rng)
        holdings = holdings.drawn(rules, player, pair)
    after = situation.with_position(play.after)
    idle = situation.idle + 1 if play.after.us.counts == situation.position.us.counts else 0
    after = after._replace(player=player.opponent, holdings=holdings, first_turn=False, idle=idle)
    return after, pair


def turns(rules, players, seed):
    """Each turn of a game: its situation, its play and its re-roll. The starter is players[0]."""
    dice, whims = Random(seed), Random(f"{seed} whims")
    situation = deal_opening(rules, dice)
    for turn in range(MOST_TURNS):
        roll = None if situation.hand else roll_dice(situation, dice)
        play = players[turn % 2](situation, roll, whims)
        following, pair = next_situation(situation, play, dice)
        yield situation, play, pair
        if play.after.us.all_off or (following.idle and following.is_deadlocked):
            return
        situation = following


def starters_points(rules, players, seed, *, without_luck=False):
    """The result of a game. Taking out the luck, whose mean is zero, leaves its mean unchanged."""
    judge, luck = EnginePlayer("fast").engine(rules.variant), 0.0
    for turn, (situation, play, pair) in enumerate(turns(rules, players, seed)):
        sign = -1 if turn % 2 else 1
        if without_luck and pair:
            luck += sign * judge.reroll_luck(situation, play, pair)
        elif without_luck and turn:
            luck += sign * judge.roll_luck(situation, play.roll)
    return sign * play.after.them.loss_multiple() * play.after.us.all_off - luck


def _both_ways(rules, first, second, without_luck, seed):
    play = partial(starters_points, rules, seed=seed, without_luck=without_luck)
    return play((first, second)), -play((second, first))


def duel(rules, first, second, games, options, *, without_luck=False):
    """The first player's points in each pair of games: the same dice, played from each side."""
    work = partial(_both_ways, rules, first, second, without_luck)
    return [work(0), *in_order(work, range(1, (games + 1) // 2), options.jobs)]


def margins(pairs):
    return [(a + b) / 2 for a, b in pairs]


def margin_text(rules, first, second, games, options):
    """The first player's points a game, without the luck of the dice."""
    pairs = duel(rules, first, second, max(sized(games, options), 4), options, without_luck=True)
    return f"{mean_with_error(margins(pairs))} ({2 * len(pairs)} games)"


def title_of(rules):
    return rules.describe().removesuffix(", money session")


def own_game(variant, level, seed):
    """The replay of a money game, with the cube, of the engine against itself."""
    [match] = parse(f'[Variant "{variant}"]\n[Beavers "off"]\nGame 1\n')
    match.games.clear()
    match.games += [*play_match(engine_for(VARIANTS[variant], level), match, 1, seed, MOST_TURNS)]
    return replay(next(parse(write_blot([match]))))
