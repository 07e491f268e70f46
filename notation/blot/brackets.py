"""Side lines whose brackets share a line with a statement, as they do in chess."""

import re
from dataclasses import replace
from typing import NamedTuple

from blotbook.notation.blot.grammar import tokens
from blotbook.notation.blot.habits import read_line
from blotbook.notation.blot.lines import lift_remarks
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import Closing, SideLine, Statement, Unreadable

# Brackets that close, perhaps one that opens, and perhaps a number such as `7)`.
_LEAD = re.compile(r"([\s)]*)(\(?)\s*(?:\d{1,6}\s*\))?")


class _Peeled(NamedTuple):
    # The offsets of the brackets that come before the statement, and after it.
    before: list[int]
    after: list[int]


def _peeled(text: str) -> _Peeled:
    bare = lift_remarks(text)[0]
    lead = _LEAD.match(bare)
    assert lead is not None
    rest = bare[lead.end() :]
    last = [at for at in range(len(bare.rstrip(") \t\n")), len(bare)) if bare[at] == ")"]
    spare = min(rest.count(")") - rest.count("("), len(last))
    before = [at for at in range(lead.end(2)) if not bare[at].isspace()]
    return _Peeled(before, last[len(last) - spare :])


def has_brackets(text: str) -> bool:
    return any(_peeled(text))


def _bracket(text: str, line: int, at: int) -> Statement:
    column = at - text.rfind("\n", 0, at)
    span = Span(line + text.count("\n", 0, at), column, column + 1)
    return SideLine(span) if text[at] == "(" else Closing(span)


def read_statements(text: str, line: int, scribe: Scribe) -> list[Statement]:
    """The statement of a line, between any brackets that it has."""
    whole = read_line(text, line, scribe)
    if type(whole) is not Unreadable or not has_brackets(text):
        return [whole]
    before, after = _peeled(text)
    brackets = {*before, *after}
    inner = "".join(" " if at in brackets else letter for at, letter in enumerate(text))
    said = [read_line(inner, line, scribe)] if inner.strip() else []
    for statement in said:
        if isinstance(statement, Unreadable):
            # Anything else in brackets is more likely a remark.
            if "PIPS" not in [token.type for token in tokens(inner, "statement")]:
                return [whole]
            # A fix is a whole line, and would lose the brackets.
            fault = statement.diagnostic._replace(fixes=())
            said = [replace(statement, text=inner.strip(), diagnostic=fault)]
    first, last = ([_bracket(text, line, at) for at in some] for some in (before, after))
    return [*first, *said, *last]
