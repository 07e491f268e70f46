"""Finds a shorter way to write a turn that has the same result."""

from collections.abc import Iterator
from itertools import pairwise

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.power.arrays import StepCode, codes_of, replayed
from blotbook.analysis.engine.power.state import HOP, SHIFT, THROWN_A, position_key
from blotbook.analysis.engine.power.steps import may_end


def _length(codes: list[StepCode]) -> tuple[int, int, int]:
    """The words that the steps take, then the steps, then how late the transfers come."""
    repeats = sum(a == b and a[0] == SHIFT for a, b in pairwise(codes))
    return (
        len(codes) - repeats,
        len(codes),
        sum(i for i, code in enumerate(codes) if code[0] == SHIFT),
    )


def _rewritings(codes: list[StepCode]) -> Iterator[list[StepCode]]:
    shifts = [i for i, code in enumerate(codes) if code[0] == SHIFT]
    for i in shifts:
        for j in shifts:
            (_, giver, middle, _), (_, again, taker, _) = codes[i], codes[j]
            if middle == again < THROWN_A:
                # A pip that only passes through a die in play can go directly, or not at all.
                direct = [(SHIFT, giver, taker, 0)] * (giver != taker)
                for kept in (i, j):
                    yield [
                        c
                        for n, code in enumerate(codes)
                        for c in (direct if n == kept else [] if n in (i, j) else [code])
                    ]
    # Two dice in one place may do with one partner what they did with two.
    for shift in dict.fromkeys(codes[i] for i in shifts):
        for other in dict.fromkeys(codes[i] for i in shifts):
            if shift != other and (shift[1] == other[1] or shift[2] == other[2]):
                rest = [code for code in codes if code != shift]
                at = rest.index(other)
                yield rest[:at] + [other] * codes.count(shift) + rest[at:]
    for shift in dict.fromkeys(codes[i] for i in shifts):
        rest = [code for code in codes if code != shift]
        for at in range(len(rest) + 1):
            yield rest[:at] + [shift] * codes.count(shift) + rest[at:]
        # Pips between the thrown dice may only have swapped their values.
        yield [(kind, 1 - a if kind == HOP else a, b, c) for kind, a, b, c in rest]
        yield rest


def shortest(root: Array, turn: Array) -> list[StepCode]:
    codes, goal = codes_of(turn), position_key(turn)

    def is_same(other: list[StepCode]) -> bool:
        state = replayed(root, other)
        return state is not None and may_end(state) and position_key(state) == goal

    while True:
        shorter = (other for other in _rewritings(codes) if _length(other) < _length(codes))
        better = next(filter(is_same, shorter), None)
        if better is None:
            return codes
        codes = better
