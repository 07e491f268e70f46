"""Turns chances into equities, with the cube and the score taken into account.

A value is one array: the five chances, then the equity in each state that the cube could reach.
All of it is seen by "us", the player whose decision is being searched, and scaled so that winning
a single game at the present cube is +1 and losing one is -1.

A position that is not searched further lies between its equity with a dead cube and with a
perfectly efficient one. This is Rick Janowski's model.
"""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.nets.forward import (
    CHANCES,
    LOSE_BACKGAMMON,
    LOSE_GAMMON,
    WIN,
    WIN_BACKGAMMON,
    WIN_GAMMON,
)

US, THEM, CENTRED = 0, 1, 2

# A level is how many more times the cube has been turned. A value has equities for the searched
# levels, and Janowski's cash points look this many levels further.
SEARCHED_LEVELS = 4
_FORESEEN_LEVELS = 3
LEVELS = SEARCHED_LEVELS + _FORESEEN_LEVELS + 1
VALUE_SIZE = CHANCES + 3 * SEARCHED_LEVELS


class CubeInfo(NamedTuple):
    """What each result is worth at this score and cube, and who may double."""

    # By level and by who wins: our equity after a single game, a gammon and a backgammon.
    results: Array
    # By level and by side: whether a double by that side could gain anything.
    alive: Array
    owner: int
    # How efficient the cube is in each kind of position.
    efficiencies: Array
    jacoby: bool
    # A money game, whose cube can always be turned again.
    unlimited: bool = False

    def seen_by(self, side: int) -> "CubeInfo":
        """With that side as "us". Rounding makes it equal to the one made for that side's turn."""
        results, alive, owner = self.results, self.alive, self.owner
        if side == THEM:
            results, alive = -results[:, ::-1], alive[:, ::-1].copy()
            owner = owner if owner == CENTRED else 1 - owner
        return self._replace(results=results.round(9), alive=alive, owner=owner)


def new_value(chances: Array) -> Array:
    value = np.zeros(VALUE_SIZE)
    value[:CHANCES] = chances
    return value


@kernel
def slot(level: int, owner: int) -> int:
    """Where a value keeps the equity for one state of the cube."""
    return CHANCES + 3 * level + owner


@kernel
def _average(
    cube_info: CubeInfo, level: int, winner: int, gammons: float, backgammons: float
) -> float:
    single, gammon = cube_info.results[level, winner, 0], cube_info.results[level, winner, 1]
    extra = backgammons * (cube_info.results[level, winner, 2] - gammon)
    return float(single + gammons * (gammon - single) + extra)


@kernel
def cubeless_equity(chances: Array, cube_info: CubeInfo) -> float:
    """Our equity if the cube were never turned again."""
    total = 0.0
    for winner, share, gammon in (
        (US, chances[WIN], WIN_GAMMON),
        (THEM, 1 - chances[WIN], LOSE_GAMMON),
    ):
        single, double = cube_info.results[0, winner, 0], cube_info.results[0, winner, 1]
        total += share * single + chances[gammon] * (double - single)
        total += chances[gammon + 1] * (cube_info.results[0, winner, 2] - double)
    return total


@kernel
def _between(x: float, x0: float, y0: float, x1: float, y1: float) -> float:
    return y0 if abs(x1 - x0) < 1e-12 else y0 + (y1 - y0) * (x - x0) / (x1 - x0)


@kernel
def efficiency(kind: float, cube_info: CubeInfo) -> float:
    """Interpolates between two kinds if `kind` is fractional, as it is in a race."""
    last = len(cube_info.efficiencies) - 1
    below, above = min(int(kind), last), min(int(kind) + 1, last)
    return _between(
        kind, below, cube_info.efficiencies[below], above, cube_info.efficiencies[above]
    )


@kernel
def _janowski(chances: Array, kind: float, cube_info: CubeInfo, level: int, owner: int) -> float:
    p = chances[WIN]
    per_win, per_loss = 1 / max(p, 1e-9), 1 / max(1 - p, 1e-9)
    wg, wb = chances[WIN_GAMMON] * per_win, chances[WIN_BACKGAMMON] * per_win
    lg, lb = chances[LOSE_GAMMON] * per_loss, chances[LOSE_BACKGAMMON] * per_loss
    ours = owner != THEM and cube_info.alive[level, US]
    theirs = owner != US and cube_info.alive[level, THEM]

    # With a perfect cube we cash at `high` and they cash at `low`. Each follows from the next
    # level's, where the taker owns the cube.
    top = level + _FORESEEN_LEVELS if ours or theirs else level
    win, loss = _average(cube_info, top, US, wg, wb), _average(cube_info, top, THEM, lg, lb)
    low, at_low, high, at_high = 0.0, loss, 1.0, win
    for at in range(top - 1, level - 1, -1):
        cash, drop = cube_info.results[at, US, 0], cube_info.results[at, THEM, 0]
        our_point = min(max(_between(cash, at_low, low, win, 1.0), 0.0), 1.0)
        their_point = min(max(_between(drop, loss, 0.0, at_high, high), 0.0), 1.0)
        win, loss = _average(cube_info, at, US, wg, wb), _average(cube_info, at, THEM, lg, lb)
        high, at_high = (our_point, cash) if cube_info.alive[at, US] else (1.0, win)
        low, at_low = (their_point, drop) if cube_info.alive[at, THEM] else (0.0, loss)
    if cube_info.jacoby and owner == CENTRED:
        win, loss = cube_info.results[level, US, 0], cube_info.results[level, THEM, 0]
    if not ours:
        high, at_high = 1.0, win
    if not theirs:
        low, at_low = 0.0, loss

    if p < low:
        live = _between(p, 0.0, loss, low, at_low)
    elif p > high:
        live = _between(p, high, at_high, 1.0, win)
    else:
        live = _between(p, low, at_low, high, at_high)
    dead = p * win + (1 - p) * loss
    return float(dead + efficiency(kind, cube_info) * (live - dead))


@kernel
def cubeful_equity(
    chances: Array, kind: float, cube_info: CubeInfo, level: int, owner: int
) -> float:
    """Our equity in one state of the cube, from our chances."""
    no_double = _janowski(chances, kind, cube_info, level, owner)
    for side in (US, THEM):
        # A player whose opponent is about to win the match anyway doubles at no risk.
        if (
            owner != 1 - side
            and cube_info.alive[level, side]
            and not cube_info.alive[level, 1 - side]
        ):
            taken = _janowski(chances, kind, cube_info, level + 1, 1 - side)
            return decided(no_double, taken, cube_info.results[level, side, 0], side)
    return no_double


@kernel
def decided(no_double: float, taken: float, dropped: float, doubler: int) -> float:
    if doubler == US:
        return max(no_double, min(taken, dropped))
    return min(no_double, max(taken, dropped))


@kernel
def turn_around(chances: Array) -> None:
    """Makes one player's chances the other's."""
    chances[WIN] = 1 - chances[WIN]
    chances[WIN_GAMMON], chances[LOSE_GAMMON] = chances[LOSE_GAMMON], chances[WIN_GAMMON]
    wins, losses = chances[WIN_BACKGAMMON], chances[LOSE_BACKGAMMON]
    chances[WIN_BACKGAMMON], chances[LOSE_BACKGAMMON] = losses, wins


@kernel
def movers_equity(chances: Array, kind: float, cube_info: CubeInfo, mover: int) -> float:
    """The mover's cubeful equity. It also turns the mover's chances into ours, in place."""
    if mover == THEM:
        turn_around(chances)
    ours = cubeful_equity(chances, kind, cube_info, 0, cube_info.owner)
    return ours if mover == US else -ours


@kernel
def fill_equities(value: Array, kind: float, cube_info: CubeInfo) -> None:
    """Fills in a value's equities from its chances. It skips unreachable states of the cube."""
    value[slot(0, cube_info.owner)] = cubeful_equity(value, kind, cube_info, 0, cube_info.owner)
    for level in range(1, SEARCHED_LEVELS):
        if cube_info.alive[level - 1, US] or cube_info.alive[level - 1, THEM]:
            for owner in (US, THEM):
                value[slot(level, owner)] = cubeful_equity(value, kind, cube_info, level, owner)


@kernel
def offer_cube(value: Array, cube_info: CubeInfo, side: int) -> None:
    """Lets the side on turn double, in each state of the cube where that gains."""
    for level in range(SEARCHED_LEVELS - 1):
        if cube_info.alive[level, side]:
            taken, dropped = value[slot(level + 1, 1 - side)], cube_info.results[level, side, 0]
            for owner in (side, CENTRED):
                value[slot(level, owner)] = decided(value[slot(level, owner)], taken, dropped, side)


@kernel
def prefer(best: Array, other: Array, cube_info: CubeInfo, mover: int) -> None:
    """Gives the mover the choice of another play. Each state of the cube may favour its own."""
    sign, now = 1 if mover == US else -1, slot(0, cube_info.owner)
    better = (sign * other[now], sign * other[WIN]) > (sign * best[now], sign * best[WIN])
    for k in range(VALUE_SIZE):
        if better if k < CHANCES else sign * other[k] > sign * best[k]:
            best[k] = other[k]


@kernel
def weighted_mean(weights: Array, values: Array, mean: Array) -> None:
    mean[:] = 0
    total = 0.0
    for outcome in range(len(weights)):
        if weights[outcome]:
            total += weights[outcome]
            for k in range(VALUE_SIZE):
                mean[k] += weights[outcome] * values[outcome, k]
    for k in range(VALUE_SIZE):
        mean[k] /= total


def mean_value(weights: Array, values: Array) -> Array:
    mean = np.empty(VALUE_SIZE)
    weighted_mean(weights, values, mean)
    return mean


@kernel
def expect(
    weights: Array, values: Array, cube_info: CubeInfo, side: int, sees_dice: bool, mean: Array
) -> None:
    """Averages over the dice of the side on turn, who may double before or after seeing them."""
    if sees_dice:
        for outcome in range(len(weights)):
            offer_cube(values[outcome], cube_info, side)
    weighted_mean(weights, values, mean)
    if not sees_dice:
        offer_cube(mean, cube_info, side)


def take_point(chances: Array, kind: float, take: float, cube_info: CubeInfo) -> float:
    """The taker's winning chance at which our double is worth the same taken as dropped.

    `take` is the searched equity after a take, from which Janowski's model only extrapolates.
    """
    wins, losses = max(chances[WIN], 1e-9), max(1 - chances[WIN], 1e-9)
    surplus = take - cubeful_equity(chances, kind, cube_info, 1, THEM) - cube_info.results[0, US, 0]
    low, high = 0.0, 1.0
    for _ in range(20):
        point = (low + high) / 2
        moved = chances * np.array([*[(1 - point) / wins] * 3, *[point / losses] * 2])
        moved[WIN] = 1 - point
        passes = cubeful_equity(moved, kind, cube_info, 1, THEM) + surplus > 0
        low, high = (point, high) if passes else (low, point)
    return high
