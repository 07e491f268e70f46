"""Derives a variant's cube efficiency and match equity table from its own self-play.

Games are played without the cube and their chances recorded. The cube model then handles the cube
along those same games, at each score in turn, so that one set of games serves every score.
"""

import json
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.kinds import LAST_ROLL
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import (
    CENTRED,
    LEVELS,
    SEARCHED_LEVELS,
    THEM,
    US,
    CubeInfo,
    cubeful_equity,
)
from blotbook.analysis.engine.engine import new_game
from blotbook.analysis.engine.game import Game
from blotbook.analysis.engine.match_equity import Chance, CubeModel, match_results, money_cube_info
from blotbook.analysis.engine.nets.file import Nets
from blotbook.analysis.engine.nets.forward import CHANCES, WIN, cubeless_points
from blotbook.analysis.engine.training.trajectories import turned
from blotbook.analysis.engine.training.whole_games import on_cores, play_game
from blotbook.analysis.rules.variants import VARIANTS, Rules

_TABLE_SIZE = 25
_SETTLED_TURNS = 40
_NO_DOUBLE, _TAKE, _PASS = range(3)


class Games(NamedTuple):
    """The moments at which a player could double, game after game, seen by "us"."""

    chances: Array
    kinds: Array
    movers: Array
    ends: Array
    # Our result in each game: 1 to 3, or as much below zero.
    points: Array

    def starter_wins(self) -> float:
        """By the chances some way into each game, which are less noisy than its result."""
        starts = np.concatenate([[0], self.ends[:-1]])
        return float(self.chances[np.minimum(starts + _SETTLED_TURNS, self.ends - 1), WIN].mean())

    def with_sides_swapped(self) -> "Games":
        """Each game twice, once from each side, which makes the table exactly fair."""
        return Games(
            np.concatenate([self.chances, turned(self.chances)]),
            np.concatenate([self.kinds, self.kinds]),
            np.concatenate([self.movers, 1 - self.movers]),
            np.concatenate([self.ends, self.ends + self.ends[-1]]),
            np.concatenate([self.points, -self.points]),
        )


def record_games(rules: Rules, nets: Nets, count: int, seed: int, threads: int) -> Games:
    def record(players: list[Game], number: int) -> tuple[list[Array], int]:
        seen, points = play_game(players, rules, Random(f"{seed} {number}"))
        # A doubler who holds pairs knows this turn's best play. Any other knows the last turn's.
        return ([*seen[1:], seen[-1]] if players[0].sees_dice else seen), points

    games = [game for game in on_cores([nets], record, count, threads) if game[1]]
    moments = np.array([moment for seen, _ in games for moment in seen])
    return Games(
        moments[:, :CHANCES].copy(),
        moments[:, CHANCES].copy(),
        np.array([(turn + 1) % 2 for seen, _ in games for turn in range(len(seen))]),
        np.cumsum([len(seen) for seen, _ in games]),
        np.array([points for _, points in games]),
    )


@kernel
def _cube_action(games: Games, at: int, cube_info: CubeInfo, level: int, owner: int) -> int:
    chances, kind, mover = games.chances[at], games.kinds[at], games.movers[at]
    if owner == 1 - mover or level >= SEARCHED_LEVELS - 1 or not cube_info.alive[level, mover]:
        return _NO_DOUBLE
    sign = 1 if mover == US else -1
    no_double = sign * cubeful_equity(chances, kind, cube_info, level, owner)
    taken = sign * cubeful_equity(chances, kind, cube_info, level + 1, 1 - mover)
    dropped = sign * cube_info.results[level, mover, 0]
    if min(taken, dropped) < no_double - 1e-9:
        return _NO_DOUBLE
    return _PASS if taken > dropped else _TAKE


@kernel
def _play_cube(games: Games, game: int, cube_info: CubeInfo) -> tuple[int, int, int]:
    """Handles the cube along a game. Returns the level, winner and multiple."""
    level, owner = 0, CENTRED
    for at in range(games.ends[game - 1] if game else 0, games.ends[game]):
        action = _cube_action(games, at, cube_info, level, owner)
        if action == _PASS:
            return level, games.movers[at], 1
        if action == _TAKE:
            level, owner = level + 1, 1 - games.movers[at]
    return level, US if games.points[game] > 0 else THEM, abs(games.points[game])


@kernel
def _tally(games: Games, cube_info: CubeInfo, counts: Array) -> None:
    for game in range(len(games.ends)):
        level, winner, multiple = _play_cube(games, game, cube_info)
        counts[level, winner, multiple - 1] += 1


def _outcomes(games: Games, cube_info: CubeInfo) -> Array:
    """The share of games that end in each entry of `cube_info.results`."""
    counts = np.zeros((LEVELS, 2, 3))
    _tally(games, cube_info, counts)
    return counts / len(games.ends)


@kernel
def _value_of_owning(
    games: Games, cube_info: CubeInfo, perfect: CubeInfo, promised: Array, gained: Array
) -> None:
    """What a perfect cube would add for us after each moment, and what owning it really added.

    A gain is counted as it stood at the double, which leaves out the luck of the rest of the game.
    """
    for game in range(len(games.ends)):
        ours = theirs = 0.0
        for at in range(games.ends[game] - 1, (games.ends[game - 1] if game else 0) - 1, -1):
            mover, cubeless = games.movers[at], cubeless_points(games.chances[at])
            promised[at] = cubeful_equity(games.chances[at], 0.0, perfect, 0, US) - cubeless
            gained[at] = ours
            action = _cube_action(games, at, cube_info, 0, mover)
            if action != _NO_DOUBLE and mover == US:
                ours = 1 - cubeless if action == _PASS else cubeless + 2 * theirs
            elif action != _NO_DOUBLE:
                theirs = -1 - cubeless if action == _PASS else cubeless + 2 * ours


def _efficiencies(games: Games, kinds: tuple[str, ...]) -> Array:
    """Least-squares fits of the real gains to a perfect cube's, shrunk towards the overall fit."""
    # Nobody gets to double after the last roll, so that kind is not fitted.
    fitted = np.array(kinds) != LAST_ROLL
    shares = np.maximum(1 - abs(games.kinds[:, None] - np.arange(len(kinds))), 0) * fitted
    found: Array = 0.65 * fitted
    promised, gained = np.zeros((2, len(games.kinds)))
    for _ in range(4):
        cube_info = money_cube_info(found, cube=True)
        _value_of_owning(games, cube_info, money_cube_info([1.0], cube=True), promised, gained)
        parts, overall = shares * promised[:, None], promised @ gained / (promised @ promised)
        regularised = parts.T @ parts + np.eye(len(kinds))
        found = np.linalg.solve(regularised, parts.T @ gained + overall * fitted)
        found = found.clip(0, 1)
    return found


def _match_tables(games: Games, efficiencies: Array) -> tuple[Array, Array]:
    table, trailer = np.full((_TABLE_SIZE + 1,) * 2, 0.5), np.full(_TABLE_SIZE + 1, 0.5)

    def before_crawford(ours: int, theirs: int) -> float:
        return float(ours <= 0) if min(ours, theirs) <= 0 else float(table[ours, theirs])

    def after_crawford(ours: int, theirs: int) -> float:
        return float(ours <= 0) if min(ours, theirs) <= 0 else float(trailer[ours])

    def won(chance: Chance, needs: tuple[int, int], *, cube: bool) -> float:
        results, alive = match_results(chance, needs, 1)
        cube_info = CubeInfo(results, alive & cube, CENTRED, efficiencies, False)
        return float((_outcomes(games, cube_info) * results).sum())

    for ours in range(2, _TABLE_SIZE + 1):
        trailer[ours] = won(after_crawford, (ours, 1), cube=True)
        for theirs in range(1, ours):
            chance = before_crawford if theirs > 1 else after_crawford
            table[ours, theirs] = won(chance, (ours, theirs), cube=theirs > 1)
            table[theirs, ours] = 1 - table[ours, theirs]
    return _monotonic(table[1:, 1:]), trailer[1:]


def _monotonic(table: Array) -> Array:
    """Evens out the noise by which needing another point could look like an advantage."""
    table = table.copy()
    for ours in range(1, len(table)):
        for theirs in reversed(range(ours)):
            least = table[ours, theirs : theirs + 2].min()
            table[ours, theirs] = min(least, table[ours - 1, theirs])
            table[theirs, ours] = 1 - table[ours, theirs]
    return table


def fit_cube_model(games: Games, kinds: tuple[str, ...]) -> CubeModel:
    games = games.with_sides_swapped()
    efficiencies = _efficiencies(games, kinds)
    cube_info = money_cube_info(efficiencies, cube=True)
    points = np.abs(cube_info.results).astype(int).ravel()
    cubeful = np.trim_zeros(np.bincount(points, _outcomes(games, cube_info).ravel())[1:], "b")
    cubeless = np.bincount(np.abs(games.points), minlength=4)[1:] / len(games.points)
    table, trailer = _match_tables(games, efficiencies)
    return CubeModel(
        dict(zip(kinds, efficiencies.round(3).tolist(), strict=True)),
        tuple(cubeless.round(5).tolist()),
        tuple(cubeful.round(5).tolist()),
        tuple(map(tuple, table.round(6).tolist())),
        tuple(trailer.round(8).tolist()),
    )


def derive_cube_model(name: str, net: Path, count: int, seed: int, threads: int) -> tuple[str, str]:
    """The text of a net's `<variant>.json`, and a line about it."""
    variant = VARIANTS[name]
    rules = Rules.of(variant)
    games = record_games(rules, Nets.load(net, variant), count, seed, threads)
    model = fit_cube_model(games, new_game(variant).kinds)
    text = json.dumps(asdict(model)).replace("], [", "],\n  [").replace(', "', ',\n "')
    efficiency = ", ".join(f"{share:.2f} ({kind})" for kind, share in model.efficiency.items())
    return text + "\n", (
        f"{name}: cube efficiency {efficiency}; the starter wins "
        f"{games.starter_wins():.1%}; {1 - model.cubeless_points[0]:.1%} gammons"
    )
