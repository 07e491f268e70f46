"""Writes a turn as a person would: in few words, with each die's transfers before its move."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, combinations, pairwise

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.power.arrays import StepCode, codes_of, replayed
from blotbook.analysis.engine.power.state import DICE, HOP, SHIFT, THROWN_A, position_key
from blotbook.analysis.engine.power.steps import first_alike, may_end


@cache
def _thrown(code: StepCode) -> set[int]:
    """The thrown dice that take part in a step."""
    kind, first, second, _ = code
    if kind == SHIFT:
        return {die - THROWN_A for die in (first, second) if die >= THROWN_A}
    return {first} if kind == HOP else set()


def _strays(codes: list[StepCode]) -> int:
    """How often another die's step comes between a transfer and the move that it pays for."""
    count, dice = 0, [*map(_thrown, codes)]
    for at in (at for at, code in enumerate(codes) if code[0] == SHIFT):
        for later in range(at + 1, len(codes)):
            if not dice[at] & dice[later]:
                count += bool(dice[later])
            elif codes[later][0] == HOP:
                break
    return count


def _awkwardness(codes: list[StepCode], twins: list[int]) -> tuple[int, ...]:
    """A sort key, lowest for the tidiest turn.

    In order: the words once like transfers are joined, the steps, `_strays`, the moves that cannot
    be written as one word, and the transfers that are out of their dice's order.
    """
    joined = paths = unsorted = 0
    for one, other in pairwise(codes):
        if one[0] == other[0] == SHIFT:
            joined += one == other
            unsorted += _thrown(one) == _thrown(other) and min(one[1:3]) > min(other[1:3])
        elif one[0] == other[0] == HOP and not other[3]:
            paths += (one[2] == other[2]) + (twins[one[2]] == twins[other[2]])
    return len(codes) - joined, len(codes), _strays(codes), -paths, unsorted


def _reorderings(codes: list[StepCode]) -> Iterator[list[StepCode]]:
    """The turn with one move, and the transfers just before it, made earlier or later."""
    ends = [0, *(at + 1 for at, code in enumerate(codes) if code[0] == HOP)]
    for start, middle, end in combinations(ends, 3):
        yield codes[:start] + codes[middle:end] + codes[start:middle] + codes[end:]


def _rewritings(codes: list[StepCode]) -> Iterator[list[StepCode]]:
    shifts = [i for i, code in enumerate(codes) if code[0] == SHIFT]
    for i in shifts:
        for j in shifts:
            (_, giver, middle, _), (_, again, taker, _) = codes[i], codes[j]
            if middle == again < THROWN_A:
                # A pip that only passes through a die in play can go directly, or not at all.
                direct = [] if giver == taker else [(SHIFT, giver, taker, 0)]
                for kept, dropped in ((i, j), (j, i)):
                    changes = {dropped: [], kept: direct}
                    yield [new for n, code in enumerate(codes) for new in changes.get(n, [code])]
    distinct = dict.fromkeys(codes[i] for i in shifts)
    # Two dice in one place may do with one partner what they did with two.
    for shift in distinct:
        for other in distinct:
            if shift != other and (shift[1] == other[1] or shift[2] == other[2]):
                rest = [code for code in codes if code != shift]
                at = rest.index(other)
                yield rest[:at] + [other] * codes.count(shift) + rest[at:]
    for shift in distinct:
        rest = [code for code in codes if code != shift]
        for at in range(len(rest) + 1):
            yield rest[:at] + [shift] * codes.count(shift) + rest[at:]
        # Pips between the thrown dice may only have swapped their values.
        yield [(kind, 1 - a if kind == HOP else a, b, c) for kind, a, b, c in rest]
        yield rest


def tidiest(root: Array, turn: Array) -> list[StepCode]:
    codes, goal = codes_of(turn), position_key(turn)
    twins = [first_alike(root, die) for die in range(DICE)]

    def is_same(other: list[StepCode]) -> bool:
        state = replayed(root, other)
        return state is not None and may_end(state) and position_key(state) == goal

    while True:
        awkwardness = _awkwardness(codes, twins)
        others = dict.fromkeys(map(tuple, chain(_rewritings(codes), _reorderings(codes))))
        tidier = (other for other in map(list, others) if _awkwardness(other, twins) < awkwardness)
        if (better := next(filter(is_same, tidier), None)) is None:
            return codes
        codes = better
