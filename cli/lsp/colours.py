"""Semantic tokens, from the grammar's own."""

from collections.abc import Iterator
from functools import lru_cache

from blotbook.cli.lsp.document import Document
from blotbook.notation.blot.grammar import tokens
from blotbook.notation.blot.lines import lift_remarks, remarks_in
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Span
from blotbook.notation.formats.registry import editing
from blotbook.notation.records import Heading, Match, Statement, Tag

# Editors have colours for the protocol's own kinds of token, so each part borrows one.
_TERMINALS = {
    "comment": ("TURN_NUMBER", "STOP"),
    "type": ("PLAYER",),
    "number": ("PIPS", "NEXT_PIPS", "RED", "LAST_PAIR", "BRACKETED", "MISSED", "NUMBER"),
    "variable": ("POINT", "BAR", "IN", "OFF", "ZERO", "TIMES", "COUNT"),
    "parameter": ("FACE", "THROWN"),
    "macro": ("HIT", "MARK"),
    "property": ("TAG_NAME", "UNQUOTED"),
    "string": ("STRING",),
}
KINDS = [*_TERMINALS, "keyword", "operator"]
_KIND_OF = {terminal: kind for kind, terminals in _TERMINALS.items() for terminal in terminals}


@lru_cache(maxsize=1 << 14)
def _coloured(text: str) -> list[tuple[int, int, str]]:
    """A word that has no kind of its own is a keyword, and any other sign an operator."""
    found = []
    for token in tokens(text, "statement"):
        kind = _KIND_OF.get(token.type, "keyword" if token[0].isalpha() else "operator")
        found.append((token.start_pos or 0, token.end_pos or 0, kind))
    return found


def _statement(statement: Statement, line: str, scribe: Scribe) -> Iterator[tuple[Span, str]]:
    number, column, end = statement.span
    text, naming = lift_remarks(line)[0][column - 1 : end - 1], None
    # A cell has no player, and a tag of a `.mat` file starts as a comment does.
    lead = "" if scribe.match.is_native or isinstance(statement, Tag | Heading) else "W "
    if not lead and (naming := scribe.named(text)):
        text = naming.lettered(text, naming.players[0])
    for start, stop, kind in _coloured(lead + text.replace(";", " ", 1)):
        stop = naming.end if naming and start == naming.start else stop
        if start >= len(lead):
            yield Span(number, column + start - len(lead), column + stop - len(lead)), kind


def _spans(match: Match, document: Document) -> Iterator[tuple[Span, str]]:
    scribe = Scribe(match)
    for statement in match.statements() if editing(match) else ():
        yield from _statement(statement, document.line(statement.span.line), scribe)


def semantic_tokens(document: Document) -> list[int]:
    """Five numbers for each, whose place is given from that of the one before."""
    found = [each for match in document.matches for each in _spans(match, document)]
    found += [(span, "comment") for span in remarks_in(document.text)]
    data, last, last_start = [], Span(1, 1, 1), 0
    for span, kind in sorted(found):
        if span.line == last.line and span.column < last.end:
            continue
        start, end = (document.units(span.line, column) for column in span[1:])
        offset = start - last_start if span.line == last.line else start
        data += [span.line - last.line, offset, end - start, KINDS.index(kind), 0]
        last, last_start = span, start
    return data
