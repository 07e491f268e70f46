"""What the tutor says before a blunder is committed. It reads nothing that a session changes."""

from blotbook.analysis.decisions import Decision, mark_of
from blotbook.analysis.play.session import Session
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.grading import saved_grades, start_engine
from blotbook.analysis.rules.situation import Situation


def blunders(session: Session, events: list[Event]) -> list[Decision]:
    decisions = (each for event in events for each in saved_grades(event, session.level))
    return [each for each in decisions if each.mark == "??" and not session.is_too_late(each)]


def missed_double(table: Situation, level: str) -> float | None:
    """What rolling would lose, if it would be a blunder."""
    advice = start_engine(table.rules.variant, level).cube(table, unless_clear=True)
    loss = advice.double - advice.no_double if advice else 0.0
    return loss if advice and mark_of(loss, advice.error) == "??" else None
