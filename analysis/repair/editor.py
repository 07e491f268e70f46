"""Reads the edits of a game's lines as statements."""

from blotbook.analysis.repair.edits import Edit, Line, is_whole, patched
from blotbook.analysis.repair.explanations import Trial
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Span
from blotbook.notation.formats.registry import editing
from blotbook.notation.records import Match, Statement, Turn, Unreadable

# No turn that a scribe meant is this long, and every edit of it would have to be parsed.
_LONGEST_LINE = 400
# The work of parsing one word.
_PARSING = 2


class Editor:
    """Many explanations try the same edit, which is parsed only once."""

    def __init__(self, match: Match, trial: Trial) -> None:
        self.match, self.trial = match, trial
        self._scribe, self._editing = Scribe(match), editing(match)
        self._edits: dict[Span, list[Edit]] = {}
        self._read: dict[Edit, Statement | None] = {}

    def line(self, statement: Statement) -> Line | None:
        """The statement's line, or None if it cannot be edited."""
        number, text = statement.span.line, self.match.lines.get(statement.span.line)
        words = statement.words if isinstance(statement, Turn) else ()
        fits = statement.span.end <= _LONGEST_LINE and all(word.line == number for word in words)
        return Line(statement, text) if self._editing and text and fits and is_whole(text) else None

    def edits(self, line: Line) -> list[Edit]:
        if line.statement.span not in self._edits:
            self._edits[line.statement.span] = edits = [*line.edits(self._scribe)]
            self.trial.spend(len(edits) // 2)
        return self._edits[line.statement.span]

    def read(self, old: Statement, edit: Edit) -> Statement | None:
        """The edited statement, unless it is unreadable or of another kind."""
        if edit not in self._read and self._editing:
            [fix] = patched(self.match.lines, [edit.patch])
            new = self._editing.reread(old, fix.text, self._scribe)
            self.trial.spend(_PARSING * len(fix.text.split()))
            is_alike = isinstance(old, Unreadable | type(new)) and not isinstance(new, Unreadable)
            self._read[edit] = new if is_alike and new != old else None
        return self._read[edit]
