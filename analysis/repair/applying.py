"""Applies the repairs that leave no room for doubt."""

from blotbook.analysis.referee import replay
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.reading import replace_lines
from blotbook.notation.sources import Part

# Each round can uncover errors that the last one's had hidden.
_ROUNDS = 3


def _errors(part: Part) -> list[Diagnostic]:
    return [error for match in part.matches() for error in replay(match).errors]


def repaired(part: Part) -> bytes:
    """The part with every sole repair applied, for as long as that leaves fewer errors."""
    errors = _errors(part)
    for _ in range(_ROUNDS):
        sole = [e.fixes[0] for e in errors if len(e.fixes) == 1 and e.fixes[0].complete]
        if not sole:
            break
        lines = {fix.line: fix.text for fix in reversed(sole)}
        trial = Part(replace_lines(part.data, part.first_line, lines), part.first_line)
        left = _errors(trial)
        if len(left) >= len(errors):
            break
        part, errors = trial, left
    return part.data
