"""What a game's written turn numbers show: that lines are missing, or out of order.

People also count by rows, count cube actions, or just miscount, and none of that is evidence.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from blotbook.notation.records import CubeAction, Has, Statement, Turn, Unreadable

# A longer jump is a slip of the pen.
_LONGEST_GAP = 10


class Gap(NamedTuple):
    """Turns that are missing between the statements at two indexes."""

    after: int
    before: int
    numbers: range


class _Step(NamedTuple):
    """From one numbered turn to the next."""

    gap: Gap
    # How much further the numbers go than the turns do.
    excess: int
    # The numbers are off by more than the other lines between them could explain.
    odd: bool
    # The players are the ones that the numbers call for.
    fitting: bool


def _steps(statements: list[Statement]) -> Iterator[_Step]:
    last: tuple[int, Turn, int] | None = None
    turns = cubes = unreadable = 0
    for index, statement in enumerate(statements):
        if not isinstance(statement, Turn):
            cubes += isinstance(statement, CubeAction)
            unreadable += isinstance(statement, Unreadable)
            continue
        turns += 1
        if statement.number is None:
            continue
        if last:
            at, previous, number = last
            excess = statement.number - number - turns
            same_player = statement.player is previous.player
            fitting = same_player == ((turns + excess) % 2 == 0)
            alternating = same_player == (turns % 2 == 0)
            explained = 0 <= excess <= unreadable + (cubes if alternating else 0)
            gap = Gap(at, index, range(statement.number - excess, statement.number))
            yield _Step(gap, excess, not explained, fitting)
        last, turns, cubes, unreadable = (index, statement, statement.number), 0, 0, 0


def gaps(statements: list[Statement], *, possible: bool = False) -> list[Gap]:
    """Unless all that are `possible` are wanted, the other numbers must be good enough to trust."""
    steps = list(_steps(statements))
    counted = possible or len(steps) > 2 * sum(step.odd for step in steps)
    found = []
    for before, step, after in zip([None, *steps], steps, [*steps[1:], None], strict=False):
        # A number that is merely wrong goes astray and comes back.
        lasting = not any(other and other.excess < 0 for other in (before, after))
        telling = step.fitting and (counted or step.excess % 2)
        if step.odd and 0 < step.excess <= _LONGEST_GAP and lasting and telling:
            found.append(step.gap)
    for index, statement in enumerate(statements):
        if isinstance(statement, Has | Unreadable | Turn):
            if counted and isinstance(statement, Turn) and statement.number == 2:
                found.insert(0, Gap(-1, index, range(1, 2)))
            break
    return found


def in_numbered_order(statements: list[Statement]) -> list[Statement] | None:
    """The statements with the turns sorted by number, if that differs and leaves no number odd."""
    turns = [statement for statement in statements if isinstance(statement, Turn)]
    numbers = [turn.number or 0 for turn in turns]
    if 0 in numbers or all(first <= second for first, second in pairwise(numbers)):
        return None
    ordered = iter(sorted(turns, key=lambda turn: turn.number or 0))
    moved = [next(ordered) if isinstance(s, Turn) else s for s in statements]
    return None if any(step.odd for step in _steps(moved)) else moved


def are_evidence(statements: list[Statement]) -> bool:
    """Whether numbering the turns afresh would hide a slip."""
    return bool(in_numbered_order(statements) or gaps(statements, possible=True))


def is_miscounted(statements: list[Statement]) -> bool:
    if gaps(statements, possible=True):
        return False
    steps = list(_steps(statements))
    advances = [step.excess for step in steps]
    # Counted by rows, the number stands still for every other turn.
    by_rows = set(advances) <= {-1, 0, 1} and len(steps) / 3 <= advances.count(-1)
    every_turn_alike = len(steps) > 1 and advances.count(-1) == len(steps)
    sparse = any(isinstance(s, Turn) and s.number is None for s in statements)
    return any(step.odd for step in steps) and not (by_rows and (sparse or not every_turn_alike))


def _was_a_turn(statements: list[Statement], index: int) -> bool:
    """Of an unreadable line: it looks like one, or its neighbours are one player's turns."""
    line = statements[index]
    assert isinstance(line, Unreadable)
    if re.search(r"\d\s*[:/>@]", re.split("[#{]", line.text)[0]):
        return True
    before, after = (
        next((s for s in side if isinstance(s, Turn | Unreadable)), None)
        for side in (reversed(statements[:index]), statements[index + 1 :])
    )
    return isinstance(before, Turn) and isinstance(after, Turn) and before.player is after.player


def counted_turns(statements: list[Statement], first: int = 1) -> Iterator[tuple[int, bool]]:
    """For each statement, the turn that it is or leads to, and whether it is one.

    Turns that are missing or unreadable count too.
    """
    missing = {gap.before: len(gap.numbers) for gap in gaps(statements)} if first == 1 else {}
    for index, statement in enumerate(statements):
        first += missing.get(index, 0)
        unread = isinstance(statement, Unreadable) and _was_a_turn(statements, index)
        yield first, (is_turn := unread or isinstance(statement, Turn))
        first += is_turn
