"""Replays a faulty game as its best explanation reads it, so that each slip gives one error."""

from threading import Event

from blotbook.analysis.repair.explanations import UNEXPLAINED, Explanation, Slip, Trial, changes_of
from blotbook.analysis.repair.offers import Offers
from blotbook.analysis.repair.search import Search
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.log import Log
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Diagnostic, Trait
from blotbook.notation.formats.registry import editing
from blotbook.notation.records import Aside, Heading, Match, Score, Statement, Tag, Unreadable


class Mender:
    """For the games of one match. With no slips to seek, it only reads misspelt lines as meant."""

    def __init__(self, match: Match, slips: int, stop: Event | None) -> None:
        self.match, self.slips, self.stop = match, slips, stop

    def _respelled(self, statement: Statement) -> Statement:
        if isinstance(statement, Unreadable) and (fix := statement.respelling):
            format = editing(self.match)
            meant = format and format.reread(statement, fix.text, Scribe(self.match))
            if meant and not isinstance(meant, Tag | Heading | Unreadable):
                return meant
        return statement

    def _explained(self, trial: Trial, next_score: Score | None) -> list[Slip]:
        """The slips of the best explanation, whose errors now have their repairs."""
        if self.slips <= 0 or not trial.run(()).error:
            return []
        offers = Offers(Search(self.match, trial, self.slips), next_score)
        self.slips -= max(len(offers.best.slips), 1)
        slips = zip(_fewest_guesses(offers.best, trial), offers.errors(), strict=True)
        return [slip._replace(error=error) for slip, error in slips]

    def mend(
        self, start: GameReferee, written: list[Statement], next_score: Score | None
    ) -> tuple[GameReferee, list[Statement]]:
        """A referee that has been through the game, and the statements as it took them."""
        # Remarks and side lines have no say in how the line that holds them is mended.
        said = {at: self._respelled(s) for at, s in enumerate(written) if not isinstance(s, Aside)}
        trial = Trial(start, [*said.values()], self.stop)
        slips = self._explained(trial, next_score)
        changes, places = changes_of(slips), [*said]
        meant = {places[index]: read for index, read in changes.items()}
        taken = [
            new for at, old in enumerate(written) for new in meant.get(at, [said.get(at, old)])
        ]

        referee, guesses = start.fork(), changes_of([slip for slip in slips if slip.guess])
        if guesses:
            referee.recovery.guessed_from = trial.statements[min(guesses)].span.line
        for statement in taken:
            referee.feed(statement)

        log, supplied = referee.log, {new.span for read in guesses.values() for new in read}
        for at, statement in said.items():
            if isinstance(old := written[at], Unreadable) and statement is not old:
                log.diagnostics.append(old.diagnostic)
                supplied.add(statement.span)
        for index, event in enumerate(log.events):
            if event.statement.span in supplied:
                log.events[index] = event._replace(sound=False)
        for slip in slips:
            _log(slip, trial.statements[slip.at], log)
        if guesses:
            log.diagnostics += _marks_on(trial.run(()), referee.recovery.guessed_from)
        return referee, taken


def _fewest_guesses(best: Explanation, trial: Trial) -> tuple[Slip, ...]:
    """A slip is left as it was written if the replay goes as far that way."""
    slips = best.slips
    for place, slip in enumerate(best.slips):
        if slip.guess and len(slip.changes) == 1:
            as_written = Slip(slip.error, slip.at, slip.referee, UNEXPLAINED, {})
            without = (*slips[:place], as_written, *slips[place + 1 :])
            if slip.at + 1 == len(trial.statements) or trial.run(without).is_whole:
                slips = without
    return slips


def _log(slip: Slip, statement: Statement, log: Log) -> None:
    """The slip's error takes the place of the one that the replay found there, if any."""
    error = slip.error.supposing(slip.guess) if slip.guess else slip.error
    if scene := slip.referee.log.scenes.get(error.span):
        log.scenes[error.span] = scene
    if not slip.guess:
        for index, fault in enumerate(log.diagnostics):
            is_here = fault.span == error.span or statement.span.has_start_of(fault.span)
            if is_here and fault.is_error and not fault.guess:
                log.diagnostics[index] = error
                return
    log.diagnostics.append(error)


def _marks_on(as_written: Explanation, line: int | None) -> list[Diagnostic]:
    """The first line that is guessed at was still judged in a position that is certain."""
    faults = as_written.referee.log.diagnostics
    return [fault for fault in faults if fault.code.has(Trait.HIT_MARK) and fault.span.line == line]
