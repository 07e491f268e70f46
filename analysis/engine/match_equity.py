"""Each variant's match equity table, and the cube info that it gives a game at some score."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import CENTRED, LEVELS, THEM, US, CubeInfo
from blotbook.analysis.engine.nets.file import WEIGHTS
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Rules

# In a short bear-off, a cube limit that is this many doubles away counts as no limit.
_REDOUBLES = 5

Chance = Callable[[int, int], float]
"""Our chance of winning the match, from how many points we and they still need."""


@dataclass(frozen=True, eq=False)
class CubeModel:
    """What self-play says about the cube in one variant."""

    # By the kind of position.
    efficiency: dict[str, float]
    # The share of games worth 1, 2, 3... points, without the cube and with it.
    cubeless_points: tuple[float, ...]
    cubeful_points: tuple[float, ...]
    # Our chance by the points that we and they need, from 1. Needing 1 is the Crawford game.
    table: tuple[tuple[float, ...], ...]
    # The trailer's chance after the Crawford game, by the points needed, from 1.
    post_crawford: tuple[float, ...]


@cache
def cube_model(variant: str) -> CubeModel:
    stored = json.loads((WEIGHTS / f"{variant}.json").read_text("utf-8"))
    # A published table rests on far more and far better games than ours.
    if (published := WEIGHTS / f"{variant}-published.json").exists():
        stored |= json.loads(published.read_text("utf-8"))
    return CubeModel(
        stored["efficiency"],
        tuple(stored["cubeless_points"]),
        tuple(stored["cubeful_points"]),
        tuple(map(tuple, stored["table"])),
        tuple(stored["post_crawford"]),
    )


@lru_cache(maxsize=16)
def _extended(known: tuple[tuple[float, ...], ...], points: tuple[float, ...], size: int) -> Array:
    """A table by points needed. Beyond `known`, it assumes that the score does not affect play."""
    table = np.zeros((size + 1, size + 1))
    table[0] = 1
    steps = np.arange(1, len(points) + 1)
    for total in range(2, 2 * size + 1):
        ours = np.arange(max(1, total - size), min(size, total - 1) + 1)
        theirs = total - ours
        wins = table[np.maximum(ours[:, None] - steps, 0), theirs[:, None]]
        losses = table[ours[:, None], np.maximum(theirs[:, None] - steps, 0)]
        table[ours, theirs] = (wins + losses) @ np.array(points) / (2 * sum(points))
        if known and total <= 2 * len(known):
            edge = min(len(known), size)
            table[1 : edge + 1, 1 : edge + 1] = np.array(known)[:edge, :edge]
    return table


@lru_cache(maxsize=16)
def match_chance(model: CubeModel, length: int, *, cube: bool, crawford_ahead: bool) -> Chance:
    """The chances at the start of the next game."""
    if cube:
        table = _extended(model.table, model.cubeful_points, length)
    else:
        table = _extended((), model.cubeless_points, length)

    def trailer(needs: int) -> float:
        known = model.post_crawford
        if needs <= len(known):
            return known[needs - 1]
        # Each two more points take one more doubled game.
        games = (needs - len(known) + 1) // 2
        return float(known[needs - 2 * games - 1] * (known[-1] / known[-3]) ** games)

    def chance(ours: int, theirs: int) -> float:
        if min(ours, theirs) <= 0:
            return float(ours <= 0)
        if cube and not crawford_ahead and min(ours, theirs) == 1:
            return trailer(ours) if theirs == 1 else 1 - trailer(theirs)
        return float(table[ours, theirs])

    return chance


def match_results(chance: Chance, needs: tuple[int, int], cube: int) -> tuple[Array, Array]:
    """The `results` of `CubeInfo` as chances of winning the match, and its `alive`."""
    ours, theirs = needs
    results, alive = np.zeros((LEVELS, 2, 3)), np.zeros((LEVELS, 2), np.bool_)
    for level in range(LEVELS):
        stake = cube << level
        results[level, US] = [chance(ours - m * stake, theirs) for m in (1, 2, 3)]
        results[level, THEM] = [chance(ours, theirs - m * stake) for m in (1, 2, 3)]
        alive[level] = stake < ours, stake < theirs
    return results, alive


def money_cube_info(efficiencies: Iterable[float] = (0.0,), *, cube: bool = False) -> CubeInfo:
    results = np.outer(2.0 ** np.arange(LEVELS), [1, 2, 3, -1, -2, -3]).reshape(LEVELS, 2, 3)
    return CubeInfo(results, np.full((LEVELS, 2), cube), CENTRED, np.array([*efficiencies]), False)


def _needs(situation: Situation) -> tuple[int, int]:
    """The points that the player on turn and the other still need."""
    length, score, player = situation.rules.length, situation.score, situation.player
    return max(length - score[player], 1), max(length - score[1 - player], 1)


def _chance_after(model: CubeModel, rules: Rules, needs: tuple[int, int]) -> Chance:
    """For the games that follow one which is played at this score."""
    ahead = rules.crawford and min(needs) > 1
    return match_chance(model, rules.length, cube=rules.cube, crawford_ahead=ahead)


def worth_of(situation: Situation, model: CubeModel, points: int) -> float:
    """What these points would leave the player on turn: a chance in the match, or points."""
    if not situation.rules.length:
        return points
    ours, theirs = needs = _needs(situation)
    chance = _chance_after(model, situation.rules, needs)
    return chance(ours - max(points, 0), theirs + min(points, 0))


def cube_info_of(situation: Situation, model: CubeModel) -> CubeInfo:
    """For the player on turn."""
    rules, player, (value, owner) = situation.rules, situation.player, situation.cube
    side = CENTRED if owner is None else US if owner is player else THEM
    return _cube_info(model, rules, _needs(situation), value, side, situation.crawford)


@lru_cache(maxsize=256)
def _cube_info(
    model: CubeModel, rules: Rules, needs: tuple[int, int], cube: int, owner: int, crawford: bool
) -> CubeInfo:
    cube_info = money_cube_info(model.efficiency.values(), cube=rules.cube and not crawford)
    cube_info.alive[(2 * cube << np.arange(LEVELS)) > rules.cube_limit] = False
    if rules.length:
        results, alive = match_results(_chance_after(model, rules, needs), needs, cube)
        win, loss = results[0, :, 0]
        # In a match that is all but decided, the difference can round to zero.
        if win - loss > 1e-12:
            scaled = (2 * results - win - loss) / (win - loss)
            cube_info = cube_info._replace(results=scaled, alive=alive & cube_info.alive)
    unlimited = not rules.length and bool(cube_info.alive[:_REDOUBLES].all())
    return cube_info._replace(owner=owner, jacoby=rules.jacoby, unlimited=unlimited)
