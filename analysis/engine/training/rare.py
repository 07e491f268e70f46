"""Made-up positions of the kinds that good players reach and self-play seldom does."""

from collections.abc import Sequence
from random import Random

from blotbook.analysis.rules.position import Position, Side, opposite
from blotbook.notation.actions import BAR, IN, OFF

_Plan = tuple[list[int], Sequence[int]]
"""The places of some checkers, and the points over which the rest are scattered."""


def _prime(rng: Random, lowest: int, highest: int) -> list[int]:
    first = rng.randint(lowest, highest)
    return [*range(first, first + rng.randint(3, 6))] * 2


def _backgame(rng: Random) -> tuple[_Plan, _Plan]:
    anchors = rng.sample(range(20, 25), rng.choice((2, 2, 2, 3)))
    back = anchors * 2 + rng.choices([*anchors, 18, 20, 21, BAR], k=rng.randint(0, 3))
    front = rng.choice((8, 11, 13))
    return ([*back, 6, 6], range(rng.choice((2, 4, 5)), 14)), ([6, 6, 7, 7], range(1, front + 1))


def _late_hit(rng: Random) -> tuple[_Plan, _Plan]:
    hit = [OFF] * rng.randint(0, 12) + [BAR] * rng.choice((1, 1, 2))
    return (hit, range(1, rng.randint(3, 6))), (_prime(rng, 2, 9), range(4, 24))


def _prime_against_prime(rng: Random) -> tuple[_Plan, _Plan]:
    ours, theirs = (
        ([*_prime(rng, 3, 5), *rng.choices(range(22, 26), k=rng.randint(1, 3))], range(2, 14))
        for _ in range(2)
    )
    return ours, theirs


def rare_position(rng: Random) -> Position:
    kind = rng.choice((_backgame, _backgame, _late_hit, _prime_against_prime))
    sides = [[0] * (IN + 1), [0] * (IN + 1)]

    def is_open(side: int, place: int) -> bool:
        return place in (OFF, BAR) or not sides[1 - side][opposite(place)]

    plans = kind(rng)
    for side, (placed, _) in enumerate(plans):
        for place in placed:
            if is_open(side, place):
                sides[side][place] += 1
    for side, (_, points) in enumerate(plans):
        free = [point for point in points if is_open(side, point)] or [BAR]
        for point in rng.choices(free, k=15 - sum(sides[side])):
            sides[side][point] += 1
    rng.shuffle(sides)
    return Position(*(Side(tuple(counts)) for counts in sides))
