"""An explanation of a game is a set of slips. Its cost says how unlikely they are together."""

from collections.abc import Iterable
from concurrent.futures import CancelledError
from threading import Event
from typing import NamedTuple

from blotbook.analysis.repair.edits import Patch
from blotbook.analysis.replay.game import GameReferee
from blotbook.notation.diagnostics import Code, Diagnostic, Trait
from blotbook.notation.records import Statement, Turn

# An error that is left as written may be a play that really was illegal. It is likelier than two
# typos. Losing the position costs more, and so does each turn that then goes unchecked.
UNEXPLAINED, LOST, UNCHECKED = 2.75, 3.0, 0.2
# Hit marks are evidence, but one of them alone never settles which repair is right.
_MARKS = {Code.UNMARKED_HIT: 0.4, Code.FALSE_HIT: 0.7}

Changes = dict[int, tuple[Statement, ...]]
"""By the index of a written statement, what is read in its place."""


class Slip(NamedTuple):
    # The error that gave it away, the index of that statement, and the referee just after it.
    error: Diagnostic
    at: int
    referee: GameReferee
    cost: float
    changes: Changes
    patches: tuple[Patch, ...] = ()
    # Such as "lines 8 and 10 change places". Without one, the error stays in the replay.
    guess: str = ""
    # What the error should name as its cause, if not the rule that the line breaks.
    cause: str = ""


class Progress(NamedTuple):
    """A referee that is about to take the statement at an index."""

    at: int
    referee: GameReferee
    # What the hit marks so far have cost.
    marks: float = 0.0


class Explanation(NamedTuple):
    slips: tuple[Slip, ...]
    # The index of the first error that it does not account for, or else the number of statements.
    reach: int
    error: Diagnostic | None
    referee: GameReferee
    # Counted as if the position were lost at that error, to compare explanations of any reach.
    cost: float

    @property
    def changes(self) -> Changes:
        return changes_of(self.slips)

    @property
    def is_whole(self) -> bool:
        """Whether every turn of the game was checked under it."""
        return not (self.error or self.referee.recovery.lost)


def changes_of(slips: Iterable[Slip]) -> Changes:
    return {index: read for slip in slips for index, read in slip.changes.items()}


class Trial:
    """Replays one game under explanations, and counts the statements and actions replayed.

    A search is bounded by that work and not by time, so that every machine gives the same answer.
    """

    def __init__(self, start: GameReferee, statements: list[Statement], stop: Event | None) -> None:
        self.start, self.statements, self._stop = Progress(0, start), statements, stop
        self.work = self.work_limit = 0
        turns = (statement for statement in statements if isinstance(statement, Turn))
        has_marks = any("*" in str(action) for turn in turns for action in turn.actions)
        self._marks = _MARKS if has_marks else {}

    def spend(self, work: int) -> None:
        self.work += work
        if self._stop and self._stop.is_set():
            raise CancelledError

    @property
    def is_spent(self) -> bool:
        return self.work >= self.work_limit

    def _feed(self, referee: GameReferee, index: int, changes: Changes) -> None:
        for statement in changes.get(index, self.statements[index : index + 1]):
            referee.feed(statement)
            self.spend(1 + len(statement.actions) if isinstance(statement, Turn) else 1)

    def _marks_in(self, referee: GameReferee) -> float:
        return sum(self._marks.get(fault.code, 0.0) for fault in referee.log.diagnostics)

    def step(self, progress: Progress, changes: Changes) -> Progress:
        """The new referee's log has only what this one statement added."""
        referee = progress.referee.fork()
        self._feed(referee, progress.at, changes)
        return Progress(progress.at + 1, referee, progress.marks + self._marks_in(referee))

    def path(self, explanation: Explanation) -> list[Progress]:
        """Before each statement, up to and including the one that it stops at."""
        path, changes = [self.start], explanation.changes
        for _ in range(explanation.reach):
            path.append(self.step(path[-1], changes))
        return path

    def run(
        self, slips: tuple[Slip, ...], start: Progress | None = None, *, to_the_end: bool = False
    ) -> Explanation:
        """With `to_the_end`, any further errors are left unexplained."""
        first, referee, cost = start or self.start
        referee, changes, count = referee.fork(), changes_of(slips), len(self.statements)
        log, excused = referee.log, {slip.at for slip in slips if not slip.guess}
        cost += sum(slip.cost for slip in slips)
        for index in range(first, count):
            errors, logged = log.errors, len(log.diagnostics)
            self._feed(referee, index, changes)
            if log.errors > errors and index not in excused:
                cost += UNEXPLAINED
                if not to_the_end:
                    error = next(fault for fault in log.diagnostics[logged:] if fault.is_error)
                    cost += self._marks_in(referee) + LOST + UNCHECKED * (count - index)
                    return Explanation(slips, index, error, referee, cost)
        cost += self._marks_in(referee) + UNCHECKED * referee.recovery.unchecked
        if referee.recovery.lost:
            cost += LOST
        return Explanation(slips, count, None, referee, cost)


def depends_on_position(error: Diagnostic) -> bool:
    return not (error.code.has(Trait.OWN_LINE) or error.code.has(Trait.OFF_THE_BOARD))
