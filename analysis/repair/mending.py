"""Replays a faulty game again, going on from the best repair so that one slip gives one error."""

from collections.abc import Iterator

from blotbook.analysis.repair import numbers
from blotbook.analysis.repair.search import Repair, Search
from blotbook.analysis.repair.trials import run
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import Event
from blotbook.analysis.replay.stakes import MISSING_CUBE
from blotbook.analysis.rules.scoring import scored
from blotbook.notation.blot.lines import lift_remarks
from blotbook.notation.blot.numbering import gaps, in_numbered_order
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Code, Diagnostic, Span, Trait
from blotbook.notation.formats.registry import editing
from blotbook.notation.records import (
    Format,
    Heading,
    Match,
    Score,
    Statement,
    Tag,
    Turn,
    Unreadable,
    without_side_lines,
)

MOST_ERRORS = 5
MOST_FIXES = 5

# A repair that replays this many more statements before an unrelated fault is believed.
_CONVINCING = 4
# The text of a statement that stands for missing lines, which no line can have.
_STAND_IN = "\n"


class Mender:
    """Reads misspelt lines as they were meant. `guess` looks for more, and `finish` replays."""

    def __init__(
        self, start: GameReferee, match: Match, written: list[Statement], next_score: Score | None
    ) -> None:
        self.start, self.match = start, match
        # Side lines have no say in how the line that holds them is mended.
        self.whole, self.written = written, without_side_lines(written)
        self.next_score = next_score
        # The errors that a repair removed from the replay, which are still reported.
        self.removed: list[Diagnostic] = []
        # The errors that remain in it, with what has been found out about them.
        self.explained: dict[Diagnostic, Diagnostic] = {}
        self.scenes: dict[Span, Event] = {}
        self.guessed: list[Statement] = []
        self.statements = [self._respelled(statement) for statement in self.written]

    def _respelled(self, statement: Statement) -> Statement:
        if isinstance(statement, Unreadable) and (fix := statement.respelling):
            format = editing(self.match)
            meant = format and format.reread(statement, fix.text, Scribe(self.match))
            if meant and not isinstance(meant, Tag | Heading | Unreadable):
                self.removed.append(statement.diagnostic)
                return meant
        return statement

    def guess(self) -> bool:
        """Returns whether there was anything to search for."""
        settled = 0
        for _ in range(MOST_ERRORS):
            before, after = self._up_to_error(settled)
            error = after.log.first_error
            if error is None:
                break
            settled, at = len(before), len(before) - 1
            if error.code is Code.TOO_LARGE or before[-1].recovery.lost:
                continue
            if self._follow_numbers(error, at, after):
                continue
            if not error.code.has(Trait.BEYOND_REPAIR):
                self._search(error, before, after)
        return settled > 0

    def _up_to_error(self, settled: int) -> tuple[list[GameReferee], GameReferee]:
        """The referee before each statement up to the first new error, and after that one."""
        before: list[GameReferee] = []
        referee = self.start
        for index, statement in enumerate(self.statements):
            before.append(referee)
            referee = referee.fork()
            referee.feed(statement)
            if referee.log.errors and index >= settled:
                return before, referee
        return before, referee.fork()

    def _follow_numbers(self, error: Diagnostic, at: int, after: GameReferee) -> bool:
        """Whether the turn numbers show what the slip was, which beats any search."""
        statements, format = self.statements, self.match.format
        if error.code.has(Trait.SELF_CONTAINED) or error.code is Code.MISSING_REROLL:
            return False
        ordered = in_numbered_order(statements)
        if ordered and (reach := run(self.start, ordered).reach) > at:
            slip = numbers.swapped(statements, ordered, format)
            together = numbers.reordering(
                statements, ordered, self.match, complete=reach == len(ordered)
            )
            named = error._replace(
                message=f"{slip}: as written, {error.message}", together=together
            )
            self._go_on(named, "the lines belong in the order of their numbers", ordered, after)
            return True
        # In `.mat`, a game that Black starts has an empty first cell. A side line starts anywhere.
        first = -1 if format is Format.BLOT and not self.start.turns else 0
        gap = next((gap for gap in reversed(gaps(statements)) if first <= gap.after < at), None)
        if gap:
            slip, place = numbers.missing(gap, format), min(at, gap.before)
            named = Diagnostic(Code.WRONG_TURN, statements[place].span, slip)
            if place == at:
                named = Diagnostic(error.code, error.span, f"{slip}: as written, {error.message}")
            self._lose_position(place, named)
        return gap is not None

    def _lose_position(self, index: int, error: Diagnostic) -> None:
        """Stands in for lines that are missing, so that nothing after them is checked or graded."""
        self.statements.insert(index, Unreadable(error.span, _STAND_IN, error))

    def _search(self, error: Diagnostic, before: list[GameReferee], after: GameReferee) -> None:
        settled = len(before)
        repairs = _worth_showing(
            Search(self.match, self.statements, before, error).repairs(), settled
        )
        if error.code is Code.WRONG_TURN and self._lacks_turn(settled - 1, repairs):
            turn = self.statements[settled - 1]
            assert isinstance(turn, Turn)
            message = f"{error.message}: a turn of {after.names[turn.player.opponent]}'s is missing"
            self._lose_position(settled - 1, Diagnostic(error.code, error.span, message))
            return
        if not repairs:
            return
        best, offered = repairs[0], _offering(error, repairs)
        if (
            error.code is Code.WRONG_RESULT
            or after.recovery.disputed
            or MISSING_CUBE in error.message
        ):
            self.explained[error] = (
                offered if self._is_borne_out(error, after) else _doubted(offered)
            )
        elif error.code is Code.WRONG_TURN and self._is_last_unnumbered(settled - 1):
            self.explained[error] = _doubted(offered).with_note("or a turn is missing before it")
        # On the last line there is nothing to go on to, and the play as written is left standing.
        elif settled < len(self.statements) and self._is_believed(best, after, settled):
            first, *second = best.fixes
            # Pages show the guess, and must not show the author's comments.
            guess = f"line {first.line} is `{lift_remarks(first.text)[0].strip()}`"
            if second:
                guess = f"lines {first.line} and {second[0].line} change places"
            elif not first.text:
                guess = f"line {first.line} is a repeat"
            self._go_on(offered, guess, best.statements, after)
        else:
            self.explained[error] = offered

    def _lacks_turn(self, at: int, repairs: list[Repair]) -> bool:
        """Whether a player moves twice running, and the game then goes on in step from there."""
        turn = self.statements[at]
        later = next((s for s in self.statements[at + 1 :] if isinstance(s, Turn)), None)
        if not (isinstance(turn, Turn) and later) or later.player is turn.player:
            return False
        return not any(repair.complete or not repair.fixes[0].text for repair in repairs)

    def _is_last_unnumbered(self, at: int) -> bool:
        turns = [statement for statement in self.statements[at:] if isinstance(statement, Turn)]
        return len(turns) == 1 and turns[0] is self.statements[at] and turns[0].number is None

    def _is_borne_out(self, error: Diagnostic, after: GameReferee) -> bool:
        """Whether the replay's result is surer than the written one, by the score that follows."""
        result = after.result
        if (
            result
            and self.next_score
            and not (after.recovery.disputed and result.ending == "resignation")
        ):
            return self.next_score == scored(after.scores[0], result.winner, result.points)
        return MISSING_CUBE not in error.message and error.code is Code.WRONG_RESULT

    def _is_believed(self, repair: Repair, faulty: GameReferee, start: int) -> bool:
        """Going on from a lost position takes more proof than improving on a play that stands."""
        if not faulty.recovery.lost:
            return repair.run.reach > run(faulty, self.statements, start).reach
        error = repair.run.error
        return repair.complete or (error is not None and error.code.has(Trait.SELF_CONTAINED))

    def _go_on(
        self, error: Diagnostic, guess: str, statements: list[Statement], after: GameReferee
    ) -> None:
        pairs = zip(statements, self.statements, strict=True)
        self.guessed += [new for new, old in pairs if new is not old]
        self.removed.append(error._replace(notes=()).supposing(guess))
        self.scenes.update(after.log.scenes)
        self.statements = statements

    def mended(self) -> Iterator[Statement]:
        """The statements as the replay takes them, with the side lines back in their places."""
        own, taken = set(map(id, self.written)), iter(self.statements)
        for statement in self.whole:
            while id(statement) in own and _is_stand_in(following := next(taken)):
                yield following
            yield following if id(statement) in own else statement

    def finish(self) -> GameReferee:
        """A referee that has been through the mended game, with what was found on its errors."""
        referee = self.start.fork()
        for statement in self.statements:
            referee.feed(statement)
        referee.log.diagnostics[:] = [self.explained.get(d, d) for d in referee.log.diagnostics]
        referee.log.diagnostics += self.removed
        referee.log.scenes.update(self.scenes)
        guessed = (guess.span.line for guess in self.guessed)
        referee.recovery.guessed_from = min(guessed, default=self.start.recovery.guessed_from)
        own = set(map(id, self.written)) - set(map(id, self.guessed))
        referee.log.events[:] = [
            event if id(event.statement) in own else event._replace(sound=False)
            for event in referee.log.events
        ]
        return referee


def _is_stand_in(statement: Statement) -> bool:
    return isinstance(statement, Unreadable) and statement.text == _STAND_IN


def _worth_showing(repairs: list[Repair], settled: int) -> list[Repair]:
    """The repairs that mend the whole game or, failing those, a fair stretch of it."""
    complete = [repair for repair in repairs if repair.complete]
    if complete:
        # An edit far less likely than another that does as well is only noise.
        return [repair for repair in complete if repair.doubt < complete[0].doubt + 1.5]
    return [repair for repair in repairs if repair.run.reach >= settled + _CONVINCING]


def _offering(error: Diagnostic, repairs: list[Repair]) -> Diagnostic:
    edits = [repair.fixes[0] for repair in repairs if len(repair.fixes) == 1]
    swaps = [repair.fixes for repair in repairs if len(repair.fixes) > 1]
    offered = error._replace(fixes=tuple(edits[:MOST_FIXES]), together=swaps[0] if swaps else ())
    if swaps and swaps[0] is repairs[0].fixes:
        slip = f"lines {swaps[0][0].line} and {swaps[0][1].line} seem to be swapped"
        offered = offered._replace(message=f"{slip}: as written, {error.message}")
    return _doubted(offered) if len(swaps) > 1 else offered


def _doubted(error: Diagnostic) -> Diagnostic:
    """The error with repairs that are still shown, but that nothing would apply unasked."""
    fixes, together = (
        (fix._replace(complete=False) for fix in f) for f in (error.fixes, error.together)
    )
    return error._replace(fixes=tuple(fixes), together=tuple(together))
