"""What a replay has found so far."""

from dataclasses import dataclass, field

from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.diagnostics import Diagnostic, Span
from blotbook.notation.records import Statement


@dataclass(slots=True)
class Log:
    events: list[Event] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # For each fault in a play, by its span, the turn that it was found in.
    scenes: dict[Span, Event] = field(default_factory=dict)
    # As in `GameReplay`.
    last_seen: list[Situation] = field(default_factory=list)
    errors: int = 0
    # The last statement that had an error, since none gets a second.
    faulted: Statement | None = None

    @property
    def first_error(self) -> Diagnostic | None:
        return next((diagnostic for diagnostic in self.diagnostics if diagnostic.is_error), None)

    def let_stand(self, index: int) -> None:
        """Turns an error into a warning."""
        self.diagnostics[index] = self.diagnostics[index]._replace(stands=True)
        self.errors, self.faulted = self.errors - 1, None
