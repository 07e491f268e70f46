"""Tries edits of the faulty line and of earlier ones, and ranks them by how much then replays."""

from collections.abc import Iterator
from typing import NamedTuple

from blotbook.analysis.repair.edits import EXCHANGE, EXTRA, REWRITE, Edit, Line
from blotbook.analysis.repair.numbers import is_whole
from blotbook.analysis.repair.trials import Run, run
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.position import POINTS, Position
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Trait
from blotbook.notation.formats.registry import Editing, editing
from blotbook.notation.records import (
    Aside,
    Holds,
    Match,
    Resigns,
    Statement,
    Turn,
    Unreadable,
)

# The search stops after replaying this many statements for one error, about a second's work.
WORK = 14_000
# No turn that a scribe meant is this long, and every edit of it would have to be parsed.
_LONGEST_LINE = 400

# How many turns back a swap may lie, and how far apart its two turns may be.
_SWAPS_BACK, _SWAPS_APART = 8, (2, 1, 4)


class Repair(NamedTuple):
    # The index of the first statement that it changes, and the game with the change.
    at: int
    statements: list[Statement]
    fixes: tuple[Fix, ...]
    run: Run
    # How unlikely this is as the original, in the units of an edit's cost.
    doubt: float

    @property
    def complete(self) -> bool:
        return self.fixes[0].complete


def _reread(original: Statement, text: str, editing: Editing, scribe: Scribe) -> Statement | None:
    statement = editing.reread(original, text, scribe)
    kinds = (type(original), Aside)
    sound = isinstance(original, Unreadable) or isinstance(statement, kinds)
    return statement if sound and not isinstance(statement, Unreadable) else None


def _shape(position: Position) -> float:
    """A rough measure of how much a player would like a position: points made, few blots, hits."""
    us, them = position
    made = sum(us.counts[point] > 1 for point in POINTS)
    blots = sum(us.counts[point] == 1 for point in POINTS)
    return made - 0.5 * blots + 0.1 * them.pips


def _oddness(events: list[Event]) -> float:
    first = events[0] if events else None
    if not (first and first.after):
        return 0.0
    gain = _shape(first.after) - _shape(first.before.position)
    return -0.04 * max(-3.0, min(gain, 3.0))


class Search:
    """The repairs of one error. `before[i]` is the referee just before statement i."""

    def __init__(
        self,
        match: Match,
        statements: list[Statement],
        before: list[GameReferee],
        error: Diagnostic,
    ) -> None:
        self.match = match
        self.statements = list(statements)
        self.before = before
        self.at = len(before) - 1
        self.error = error
        self.work = 0
        self.editing, self.scribe = editing(match), Scribe(match)

    def repairs(self) -> list[Repair]:
        """Every edit that gets past the error, best first."""
        found: dict[object, Repair] = {repair.fixes: repair for repair in self._exchanges()}
        for index in self._suspects():
            for repair in self._mend(index):
                found.setdefault(self._effect(repair), repair)
            if self.work > WORK:
                break
        return sorted(found.values(), key=lambda repair: (-repair.run.reach, repair.doubt))

    def _effect(self, repair: Repair) -> object:
        """Edits of one line that come to the same thing are one repair."""
        events = repair.run.referee.log.events
        turn = repair.statements[repair.at]
        if isinstance(turn, Turn) and events:
            return repair.at, turn.player, turn.roll.pair, turn.reroll, events[0].after
        return repair.fixes

    def _suspects(self) -> Iterator[int]:
        """The lines to edit: the faulty one, then the likeliest earlier ones."""
        yield self.at
        if self.error.code is Code.WRONG_RESULT:
            yield from (i for i in range(self.at) if isinstance(self.statements[i], Resigns))
        if self.error.code.has(Trait.OWN_LINE):
            return
        culprit = getattr(self.statements[self.at], "player", None)
        # A missing piece or pair is the owner's typo. A blocked point is usually the other's.
        theirs = self.error.code.has(Trait.OPPONENTS)

        def distance(index: int) -> int:
            own = getattr(self.statements[index], "player", None) is culprit
            return (self.at - index) * (1 if own != theirs else 4)

        earlier = (i for i in range(self.at) if isinstance(self.statements[i], Turn | Holds))
        yield from sorted((i for i in earlier if not self.before[i].recovery.lost), key=distance)

    def _edits(self, index: int, line: str) -> Iterator[Edit]:
        statement = self.statements[index]
        source = Line(statement, line, self.scribe)
        edits = source.slips()
        if index < self.at and self.error.code.has(Trait.OF_PAIRS) and isinstance(statement, Turn):
            # Of an earlier turn, only the dice matter to who holds what.
            play = (
                slice(statement.words[0].column - 1, statement.words[-1].end - 1)
                if statement.words
                else slice(0)
            )
            yield from (edit for edit in edits if edit.text[play] == line[play])
            return
        yield from edits
        if index == self.at and self._is_repeat(statement):
            yield Edit("", EXTRA)
        for edit in source.lapses(self.before[index]):
            if index == self.at or edit.cost < REWRITE:
                yield edit

    def _is_repeat(self, statement: Statement) -> bool:
        """Whether the line was just written twice, which is the only reason to delete one."""
        if not self.before[0].native or not self.at or statement.remarks:
            return False
        return statement_text(self.statements[self.at - 1]) == statement_text(statement)

    def _line(self, statement: Statement) -> str | None:
        """The statement's line, if it can be edited."""
        line = self.match.lines.get(statement.span.line)
        return line if line and statement.span.end <= _LONGEST_LINE and is_whole(line) else None

    def _exchanges(self) -> Iterator[Repair]:
        """Two turns in each other's places, under numbers that do not show it."""
        if not self.before[0].native or self.error.code.has(Trait.SELF_CONTAINED):
            return
        turns = [i for i, statement in enumerate(self.statements) if isinstance(statement, Turn)]
        reached = sum(index <= self.at for index in turns)
        for place in range(max(reached - _SWAPS_BACK, 0), reached):
            for later in (turns[place + n] for n in _SWAPS_APART if place + n < len(turns)):
                yield from self._exchange(turns[place], later)

    def _exchange(self, first: int, second: int) -> Iterator[Repair]:
        statements = list(self.statements)
        pair = statements[second], statements[first] = statements[first], statements[second]
        one, other = map(self._line, pair)
        if one is None or other is None or self.before[first].recovery.lost:
            return
        trial = run(self.before[first], statements, first)
        self.work += trial.reach - first
        if trial.reach > max(self.at, second):
            complete = trial.reach == len(statements)
            a, b = (
                Line(s, text, self.scribe).start for s, text in zip(pair, (one, other), strict=True)
            )
            texts = one[:a] + other[b:], other[:b] + one[a:]
            fixes = (Fix(s.span.line, text, complete) for s, text in zip(pair, texts, strict=True))
            yield Repair(first, statements, tuple(fixes), trial, EXCHANGE + 0.01 * (second - first))

    def _mend(self, index: int) -> Iterator[Repair]:
        original, referee = self.statements[index], self.before[index]
        if (line := self._line(original)) is None or self.editing is None:
            return
        for text, cost in self._edits(index, line):
            statement = _reread(original, text, self.editing, self.scribe)
            self.work += 1 + len(text) // 100
            if self.work > WORK:
                break
            if statement is None or statement == original:
                continue
            self.statements[index] = statement
            trial = run(referee, self.statements, index)
            self.statements[index] = original
            self.work += trial.reach - index
            if trial.reach > self.at:
                marks = sum(d.code.has(Trait.HIT_MARK) for d in trial.referee.log.diagnostics)
                doubt = cost + 0.01 * (self.at - index) + marks + _oddness(trial.referee.log.events)
                fix = Fix(original.span.line, text, trial.reach == len(self.statements))
                statements = [*self.statements[:index], statement, *self.statements[index + 1 :]]
                yield Repair(index, statements, (fix,), trial, doubt)
