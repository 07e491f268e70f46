"""Bear-off tables, which are computed once and kept with the compiled code.

One side's position has a number, which every move lowers. Fewer checkers give a lower number.
"""

import os
import zipfile
from contextlib import suppress
from functools import cache
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.cache import cache_folder
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import CENTRED, THEM, US

CUBELESS = 3
"""The index of the cubeless equity, after those for the three owners of the cube."""

POSITIONS, SMALL_POSITIONS = comb(15 + 6, 6), comb(6 + 6, 6)
# By point, and by how many checkers are on it or behind it: what they add to the number.
_OFFSETS = np.array([[comb(n + 5 - point, 6 - point) for n in range(16)] for point in range(6)])
_ROLLS = np.array([(high, low) for high in range(6) for low in range(high + 1)])


class Bearoffs(NamedTuple):
    # By position: the distribution of the rolls needed to bear off all checkers, and the first.
    all_off: Array
    first_off: Array
    # By the small position on roll, the other's and the cube's owner: the exact money equity.
    equities: Array
    # By position: the mean number of rolls, and where each die takes it at best.
    means: Array
    quickest: Array


@kernel
def number(state: Array, side: int) -> int:
    """The number of a side that is all home."""
    behind = found = 0
    for point in range(5, -1, -1):
        behind += state[side + point + 1]
        found += _OFFSETS[point, behind]
    return found


@kernel
def sooner(ours: Array, theirs: Array, head_start: int) -> float:
    """The chance that we need fewer rolls than they do, given the chances of each number."""
    found = done = 0.0
    for rolls in range(min(-head_start, 0), len(theirs)):
        if rolls >= 0:
            found += done * theirs[rolls]
        if 0 <= rolls + head_start < len(ours):
            done += ours[rolls + head_start]
    return min(found, 1.0)


def _steps() -> tuple[Array, Array]:
    """Where each die takes each position from each point, and each position's checkers.

    Where a die cannot be played from a point, the rearmost checker's move stands in.
    """
    behind = np.array([*combinations_with_replacement(range(16), 6)])[:, ::-1]
    behind = behind[_OFFSETS[range(6), behind].sum(1).argsort()]
    further = np.column_stack([behind[:, 1:], np.zeros(POSITIONS, int)])
    steps = np.zeros((POSITIONS, 6, 6), np.int32)
    for die in range(6):
        for point in range(6):
            moved = behind.copy()
            moved[:, max(point - die, 0) : point + 1] -= 1
            legal = (behind > further)[:, point] & ((point >= die) | (further[:, point] == 0))
            steps[:, die, point] = np.where(legal, _OFFSETS[range(6), moved].sum(1), -1)
    rearmost = np.maximum((behind > 0).sum(1) - 1, 0)
    stand_in = steps[range(POSITIONS), :, rearmost].clip(0)
    return np.where(steps < 0, stand_in[..., None], steps), behind[:, 0]


@kernel
def _quickest(starts: Array, onward: Array, die: int, moves: int, means: Array) -> int:
    best = onward[starts[0], die, moves]
    for start in starts:
        if means[onward[start, die, moves]] < means[best]:
            best = onward[start, die, moves]
    return int(best)


@kernel
def _count_rolls(steps: Array, onward: Array, means: Array, chances: Array) -> None:
    """Each roll is played for the fewest rolls on average, until position 0 is reached.

    `onward` gets the best position that 0 to 4 moves of each die can reach.
    """
    chances[0, 0] = 1
    for position in range(1, len(steps)):
        for die in range(6):
            onward[position, die, 0] = position
            for moves in range(4):
                best = _quickest(steps[position, die], onward, die, moves, means)
                onward[position, die, moves + 1] = best
        for roll in range(len(_ROLLS)):
            high, low = _ROLLS[roll]
            best, weight = onward[position, high, 4], 1 / 36
            if high != low:
                one = _quickest(steps[position, high], onward, low, 1, means)
                other = _quickest(steps[position, low], onward, high, 1, means)
                best, weight = one if means[one] <= means[other] else other, 2 / 36
            means[position] += weight * (means[best] + 1)
            for rolls in range(1, chances.shape[1]):
                chances[position, rolls] += weight * chances[best, rolls - 1]


def _rolls_needed(steps: Array, most: int) -> tuple[Array, Array, Array]:
    """The chance of each number of rolls, their mean, and the best move of each die."""
    chances, means = np.zeros((POSITIONS, most + 1), np.float32), np.zeros(POSITIONS)
    onward = np.zeros((POSITIONS, 6, 5), np.int32)
    _count_rolls(steps, onward, means, chances)
    return chances, means.astype(np.float32), onward[:, :, 1].copy()


def _small_plays(steps: Array) -> tuple[Array, Array]:
    """All the results of each roll in each small position, and where each run of them starts."""
    moves = steps[:SMALL_POSITIONS].tolist()

    def reached(position: int, *dice: int) -> set[int]:
        found = {position}
        for die in dice:
            found = {after for before in found for after in moves[before][die]}
        return found

    runs = [
        reached(position, *[a] * 4) if a == b else reached(position, a, b) | reached(position, b, a)
        for position in range(SMALL_POSITIONS)
        for a, b in _ROLLS.tolist()
    ]
    return np.array([after for run in runs for after in run]), np.cumsum([0, *map(len, runs)])


@kernel
def _solve(results: Array, starts: Array, table: Array) -> None:
    """Fills in the two-sided table by retrograde analysis. It must start at -1, a lost game."""
    for total in range(2, 2 * SMALL_POSITIONS - 1):
        for ours in range(max(1, total - SMALL_POSITIONS + 1), min(total, SMALL_POSITIONS)):
            theirs = total - ours
            owned = unowned = centred = cubeless = 0.0
            for roll in range(len(_ROLLS)):
                run = ours * len(_ROLLS) + roll
                a = b = c = d = 1.0
                for index in range(starts[run], starts[run + 1]):
                    after = results[index]
                    a, b = min(a, table[theirs, after, THEM]), min(b, table[theirs, after, US])
                    c = min(c, table[theirs, after, CENTRED])
                    d = min(d, table[theirs, after, CUBELESS])
                weight = -1 if _ROLLS[roll, 0] == _ROLLS[roll, 1] else -2
                owned, unowned = owned + weight * a, unowned + weight * b
                centred, cubeless = centred + weight * c, cubeless + weight * d
            doubled = min(2 * unowned, 36)
            table[ours, theirs, US] = max(owned, doubled) / 36
            table[ours, theirs, THEM] = unowned / 36
            table[ours, theirs, CENTRED] = max(centred, doubled) / 36
            table[ours, theirs, CUBELESS] = cubeless / 36


def _computed() -> Bearoffs:
    steps, checkers = _steps()
    until_first = np.where(checkers[steps] < checkers[:, None, None], 0, steps)
    equities = np.full((SMALL_POSITIONS, SMALL_POSITIONS, 4), -1, np.float32)
    _solve(*_small_plays(steps), equities)
    # No roll takes fewer than three pips, so 90 take at most 30 rolls.
    all_off, means, quickest = _rolls_needed(steps, 31)
    return Bearoffs(all_off, _rolls_needed(until_first, 11)[0], equities, means, quickest)


@cache
def bearoffs() -> Bearoffs:
    """Tables that cannot be loaded are computed again, and a failure to save them is ignored."""
    if not (folder := cache_folder()):
        return _computed()
    path, draft = folder / "bearoffs.npz", folder / f"bearoffs-{os.getpid()}.npz"
    with (
        suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
        np.load(path) as kept,
    ):
        return Bearoffs(*(kept[name] for name in Bearoffs._fields))
    tables = _computed()
    with suppress(OSError):
        np.savez(draft, **tables._asdict())
        draft.replace(path)
    return tables
