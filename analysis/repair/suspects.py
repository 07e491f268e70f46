"""The slips that could be behind one error, and how far the game replays with each."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from itertools import chain, product

from blotbook.analysis.repair import numbers
from blotbook.analysis.repair.editor import Editor
from blotbook.analysis.repair.edits import (
    TYPO,
    WRONG_MOVE,
    WRONG_PLAY,
    Edit,
    Patch,
    patched,
    points_in,
    whole_line,
)
from blotbook.analysis.repair.explanations import (
    UNEXPLAINED,
    Changes,
    Explanation,
    Progress,
    Slip,
    depends_on_position,
)
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.position import POINTS, Position, opposite
from blotbook.notation.actions import Move, pair_name
from blotbook.notation.blot.lines import lift_remarks
from blotbook.notation.blot.numbering import gaps, in_numbered_order
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Code, Diagnostic, Trait
from blotbook.notation.records import Aside, Format, Holds, Resigns, Statement, Turn, Unreadable

# What a slip costs if the record itself shows it, as turn numbers do.
_EVIDENT = 0.5
# The cost of two swapped turns, and the higher one if their turn numbers are in order.
_SWAPPED, _SWAPPED_IN_ORDER = 2.85, 4.4
# How many turns back a swap may lie, and how far apart its two turns may be.
_SWAPS_BACK, _SWAPS_APART = 8, (2, 1, 4)
# Added to costly slips after a guess, since the guess itself is the likelier cause of the error.
_AFTER_A_GUESS = 4.0
# The work of listing one legal play.
_LISTING = 5
# A roll, a move, or the start of a word that is said at the table.
_OF_A_TURN = re.compile(r"[0-6]\W?[0-6]|/|\b(d[ou]|redo|ta|dr|pa|bea|ra|res|ha|ho|cu)", re.I)


class Stage(float, Enum):
    """The search tries the likelier slips of an error first. The value is their least cost."""

    TYPOS = TYPO
    WRONG_MOVES = WRONG_MOVE
    # Whole plays, and edits of earlier lines that name none of the points at fault.
    FAR_FETCHED = WRONG_PLAY

    @classmethod
    def of(cls, cost: float) -> "Stage":
        return max(stage for stage in cls if stage <= cost)


def _shape(position: Position) -> float:
    """A rough measure of how much a player would like a position: points made, few blots, hits."""
    us, them = position
    made = sum(us.counts[point] > 1 for point in POINTS)
    blots = sum(us.counts[point] == 1 for point in POINTS)
    return made - 0.5 * blots + 0.1 * them.pips


def _implausibility(events: list[Event]) -> float:
    """A small cost that breaks ties in favour of the more sensible play."""
    gain = sum(_shape(each.after) - _shape(each.before.position) for each in events if each.after)
    return 0.03 * (3 - max(-3.0, min(gain, 3.0)))


def _gist(statement: Statement) -> list[str]:
    """The words that say what happened, in any order."""
    text = statement_text(replace(statement, remarks=()))
    return sorted(re.sub(r"[*!?]", "", text).split())


class Suspects:
    """Extends an explanation past the error that it stops at."""

    def __init__(self, stopped: Explanation, editor: Editor) -> None:
        assert stopped.error
        self.editor, self.trial, self.match = editor, editor.trial, editor.match
        self.stopped, self.error, self.at = stopped, stopped.error, stopped.reach
        self.statements, self.changes = self.trial.statements, stopped.changes
        self.path = self.trial.path(stopped)
        is_guessed = any(slip.guess for slip in stopped.slips)
        self._penalty = _AFTER_A_GUESS if is_guessed and depends_on_position(self.error) else 0.0
        self._tried: set[object] = set()

    @property
    def can_be_edited(self) -> bool:
        return not (self.error.code.has(Trait.BEYOND_REPAIR) or self.path[-1].referee.recovery.lost)

    def _slip(self, cost: float, changes: Changes, guess: str = "", *patches: Patch) -> Slip:
        cost += self._penalty if cost >= WRONG_MOVE else 0.0
        return Slip(self.error, self.at, self.stopped.referee, cost, changes, patches, guess)

    def _gap(self, at: int, error: Diagnostic, cost: float) -> Explanation:
        """Lines are missing, so nothing after them is checked or graded."""
        gap = Unreadable(error.span, "", error)
        read = self.changes.get(at, self.statements[at : at + 1])
        return self._with(self._slip(cost, {at: (gap, *read)})._replace(error=error, at=at))

    def _with(self, slip: Slip, start: Progress | None = None) -> Explanation:
        return self.trial.run((*self.stopped.slips, slip), start)

    def evident(self) -> Explanation | None:
        """Explains the error by a stray or repeated line, or by what the turn numbers show."""
        if not self.can_be_edited:
            return None
        if self.error.code.has(Trait.SELF_CONTAINED):
            return self._stray()
        return self._repeat() or self._out_of_order() or self._missing()

    def _missing(self) -> Explanation | None:
        at, statements = self.at, self.statements
        # In `.mat`, a game that Black starts has an empty first cell. A side line starts anywhere.
        is_start = self.match.format is Format.BLOT and not self.path[0].referee.turns
        found = [gap for gap in gaps(statements) if gap.after < at and (is_start or gap.after >= 0)]
        if not found:
            return None
        message, place = numbers.missing(found[-1], self.match.format), min(at, found[-1].before)
        error = Diagnostic(Code.WRONG_TURN, statements[place].span, message)
        return self._gap(place, self.error.caused_by(message) if place == at else error, _EVIDENT)

    def _stray(self) -> Explanation | None:
        """Text that is no turn, where the game goes on legally without it."""
        line, later = self.statements[self.at], self.statements[self.at + 1 :]
        turn = next((at for at, each in enumerate(later, self.at + 1) if type(each) is Turn), None)
        if not isinstance(line, Unreadable) or turn is None or _OF_A_TURN.search(line.text):
            return None
        guess = f"what cannot be read on line {line.span.line} is no part of the game"
        extended = self._with(self._slip(_EVIDENT, {self.at: ()}, guess))
        return extended if extended.reach > turn else None

    def _repeat(self) -> Explanation | None:
        """The copy that has no mark goes, and its notes stay."""
        line, earlier = self.statements[self.at], self.statements[max(self.at - 1, 0)]
        if line is earlier or not self.match.is_native or _gist(line) != _gist(earlier):
            return None
        marked = [bool(getattr(each, "mark", "")) for each in (earlier, line)]
        copy = earlier if marked == [False, True] else line
        notes = statement_text(Aside(copy.span, remarks=copy.remarks))
        patch = whole_line(self.match.lines, copy.span.line), notes
        patches = (patch,) if self.editor.line(copy) else ()
        guess = f"line {line.span.line} is a repeat"
        return self._with(self._slip(_EVIDENT, {self.at: ()}, guess, *patches))

    def _out_of_order(self) -> Explanation | None:
        written, ordered = self.statements, in_numbered_order(self.statements)
        if not ordered:
            return None
        changes: Changes = {i: (new,) for i, new in enumerate(ordered) if new is not written[i]}
        if not self.changes.keys().isdisjoint(changes):
            return None
        guess = "the lines belong in the order of their numbers"
        slip = self._slip(
            _EVIDENT, changes, guess, *numbers.reordering(written, ordered, self.match)
        )
        cause = numbers.swapped(written, ordered, self.match.format)
        extended = self._with(slip._replace(cause=cause))
        return extended if extended.reach > self.at else None

    def unexplained(self) -> Iterator[Explanation]:
        """Leaves the error as it is written, or assumes that lines are missing before it."""
        turn, error = self.statements[self.at], self.error
        later = next((s for s in self.statements[self.at + 1 :] if isinstance(s, Turn)), None)
        goes_on = isinstance(turn, Turn) and later and later.player is not turn.player
        if later and goes_on and error.code is Code.WRONG_TURN:
            message = f"{error.message}: a turn of {self.match.names[later.player]}'s is missing"
            yield self._gap(self.at, Diagnostic(error.code, error.span, message), _EVIDENT)
            return
        yield self._with(self._slip(UNEXPLAINED, {}))
        if later and depends_on_position(error) and not self.stopped.referee.recovery.lost:
            yield self._gap(self.at, error, UNEXPLAINED)

    def searched(self, stage: Stage) -> Iterator[Explanation]:
        """Tries the slips of one stage, until the budget is spent."""
        if stage is Stage.WRONG_MOVES:
            yield from self._swaps()
        for index, edit in self._edits(stage):
            if self.trial.is_spent:
                return
            new = self.editor.read(self.statements[index], edit)
            if new and (extended := self._edited(index, new, edit)):
                yield extended

    def _edited(self, index: int, new: Statement, edit: Edit) -> Explanation | None:
        referee = self.trial.step(self.path[index], {index: (new,)}).referee
        log, error = referee.log, referee.log.first_error
        # A line with a typo may also pick a pair that an earlier typo took from its player.
        has_two_slips = (
            index == self.at
            and error is not None
            and error.code is Code.ROLL_NOT_HELD != self.error.code
            and any(event.play for event in log.events)
        )
        # Edits of one line that come to the same thing are one repair.
        effect = index, referee.situation, referee.result, isinstance(new, Turn) and new.roll.pair
        if (error and not has_two_slips) or effect in self._tried:
            return None
        self._tried.add(effect)
        # Of two slips that do as well, the nearer is the likelier.
        distance = 0.1 * (self.at - index) / (self.at - index + 10)
        is_of_dice = getattr(new, "actions", ()) == getattr(self.statements[index], "actions", None)
        cost = edit.cost + distance + _implausibility([] if is_of_dice else log.events)
        [fix] = patched(self.match.lines, [edit.patch])
        # Pages show the guess, and must not show the author's comments.
        guess = f"line {fix.line} is `{lift_remarks(fix.text)[0].strip()}`"
        extended = self._with(
            self._slip(cost, {index: (new,)}, guess, edit.patch), self.path[index]
        )
        if self.error.code is Code.ROLL_NOT_HELD and extended.error and index < self.at:
            has_two_slips = extended.reach == self.at and extended.error.code is not self.error.code
        return extended if extended.reach > self.at or has_two_slips else None

    def _edits(self, stage: Stage) -> Iterator[tuple[int, Edit]]:
        for index, points in chain([(self.at, None)], self._earlier_lines()):
            statement, is_faulty = self.statements[index], index == self.at
            if self.trial.is_spent:
                return
            if index in self.changes or not (line := self.editor.line(statement)):
                continue
            edits = self.editor.edits(line)
            if is_faulty or (stage is not Stage.TYPOS and not self.error.code.has(Trait.OF_PAIRS)):
                plays = [*line.other_plays(self.path[index].referee.situation)]
                self.trial.spend(_LISTING * len(plays))
                edits = edits + [edit for edit in plays if is_faulty or edit.cost < WRONG_PLAY]
            for edit in sorted(edits, key=lambda edit: edit.cost):
                is_relevant = points is None or not points.isdisjoint(edit.named)
                if stage is (Stage.of(edit.cost) if is_relevant else Stage.FAR_FETCHED):
                    yield index, edit

    def _named(self) -> set[int]:
        """The pairs or the points that the error is about."""
        turn = self.statements[self.at]
        if isinstance(turn, Turn) and self.error.code.has(Trait.OF_PAIRS):
            return {int(pair_name(pair)) for pair in (turn.roll.pair, turn.reroll) if pair}
        if isinstance(turn, Turn) and self.error.span in turn.words:
            return {*points_in(str(turn.actions[turn.words.index(self.error.span)]))}
        return set()

    def _earlier_lines(self) -> Iterator[tuple[int, set[int] | None]]:
        """Nearest first, each with the points or pairs that a likely edit names, if known."""
        code, faulty = self.error.code, self.statements[self.at]
        earlier = [(index, self.statements[index]) for index in reversed(range(self.at))]
        if code is Code.WRONG_RESULT:
            yield from ((index, None) for index, each in earlier if isinstance(each, Resigns))
        if code.has(Trait.OWN_LINE):
            return
        points = self._named()
        for index, line in earlier:
            if not isinstance(line, Turn | Holds) or self.path[index].referee.recovery.lost:
                continue
            if points and code.has(Trait.OF_PAIRS) and code is not Code.WRONG_STARTER:
                yield index, points
            elif not (points and isinstance(line, Turn) and isinstance(faulty, Turn)):
                yield index, None
            elif line.player is faulty.player:
                # A piece that came to one of the points may have been wrong where it came from.
                moves = [action for action in line.actions if isinstance(action, Move)]
                points |= {move.piece.place for move in moves if move.legs[-1].to in points}
                yield index, points
            else:
                yield index, {*map(opposite, points)}

    def _swaps(self) -> Iterator[Explanation]:
        """Two turns in each other's places, under numbers that do not show it."""
        if not self.match.is_native or self.error.code.has(Trait.SELF_CONTAINED):
            return
        turns = [(i, turn) for i, turn in enumerate(self.statements) if isinstance(turn, Turn)]
        reached = sum(index <= self.at for index, _ in turns)
        for place, apart in product(range(max(reached - _SWAPS_BACK, 0), reached), _SWAPS_APART):
            other = place + apart
            if other < len(turns) and (found := self._swap(turns[place], turns[other])):
                yield found

    def _swap(self, one: tuple[int, Turn], other: tuple[int, Turn]) -> Explanation | None:
        (first, early), (second, late) = one, other
        above, below = self.editor.line(early), self.editor.line(late)
        if not (above and below) or self.changes.keys() & {first, second}:
            return None
        is_in_order = early.number is not None and early.number < (late.number or 0)
        cost = (_SWAPPED_IN_ORDER if is_in_order else _SWAPPED) + 0.01 * (second - first)
        lines = f"lines {early.span.line} and {late.span.line}"
        patches = [
            (to.span(to.start, len(to.text)), source.text[source.start :])
            for to, source in ((above, below), (below, above))
        ]
        slip = self._slip(
            cost, {first: (late,), second: (early,)}, f"{lines} change places", *patches
        )
        extended = self._with(slip._replace(cause=f"{lines} seem to be swapped"), self.path[first])
        return extended if extended.reach > max(self.at, second) else None
