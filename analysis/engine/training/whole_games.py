"""Whole games at 0-ply, without the cube: to record their chances, or to compare two nets."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple, TypeVar

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.engine import game_of
from blotbook.analysis.engine.game import Game
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import cubeless_points
from blotbook.analysis.rules.dealing import deal_opening, roll_dice
from blotbook.analysis.rules.variants import Rules

Result = TypeVar("Result")

_MOST_TURNS = 2000
_GAMES_IN_A_TASK = 100


def play_game(players: Sequence[Game], rules: Rules, rng: Random) -> tuple[list[Array], int]:
    """The starter's chances and the kind of position after each turn, and the starter's points.

    A game that does not end has no points.
    """
    cube_info, situation = money_cube_info(), deal_opening(rules, rng)
    state = players[0].on_turn(situation, None if situation.hand else roll_dice(situation, rng))
    seen = []
    for turn in range(_MOST_TURNS):
        game = players[turn % len(players)]
        move_list = game.move_list(state, cube_info, turn % 2)
        best = move_list.equities.argmax()
        after = move_list.states[best].copy()
        seen.append(np.append(move_list.chances[best], game.kind(after)))
        if game.certain_points(after):
            return seen, round(cubeless_points(seen[-1]))
        weights = game.weights(after)
        state = game.dealt(after, rng.choices(range(len(weights)), weights.tolist())[0])
    return seen, 0


def on_cores(
    nets: Sequence[Nets], work: Callable[[list[Game], int], Result], count: int, threads: int
) -> list[Result]:
    """Calls `work` with a player for each of the nets, and with each number below `count`."""

    def task(first: int) -> list[Result]:
        players = [*map(game_of, nets)]
        return [work(players, n) for n in range(first, min(first + _GAMES_IN_A_TASK, count))]

    with ThreadPoolExecutor(threads) as pool:
        return [each for some in pool.map(task, range(0, count, _GAMES_IN_A_TASK)) for each in some]


class Margin(NamedTuple):
    """The first net's points a game, with their standard error."""

    points: float
    error: float
    games: int

    @property
    def is_clear(self) -> bool:
        return abs(self.points) > 2 * self.error


def duel(first: Nets, second: Nets, rules: Rules, games: int, seed: int, threads: int) -> Margin:
    """Each net starts one game of a pair, and both games have the same dice."""

    def pair(players: list[Game], number: int) -> float:
        ours, theirs = (
            play_game(order, rules, Random(f"duel {seed} {number}"))[1]
            for order in (players, players[::-1])
        )
        return (ours - theirs) / 2

    pairs = on_cores((first, second), pair, max(games // 2, 2), threads)
    return Margin(fmean(pairs), stdev(pairs) / len(pairs) ** 0.5, 2 * len(pairs))
