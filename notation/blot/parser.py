"""Reads `.blot` text into matches. A line that fails to parse never stops the next."""

import re
from collections.abc import Callable, Iterator, Sequence

from blotbook.notation import limits
from blotbook.notation.blot.brackets import read_statements
from blotbook.notation.blot.lines import ANNOTATION, STRING
from blotbook.notation.blot.paper import Paper
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.records import (
    Aside,
    Closing,
    Format,
    Game,
    Heading,
    Match,
    SideLine,
    Statement,
    Tag,
    Unreadable,
)

_STATEMENT = re.compile(rf'(?:[^\n"“„#{{]++|{STRING}|#[^\n]*|{ANNOTATION}|\{{[^\n]*|["“„])*+')


def _sources(text: str, line: int) -> Iterator[tuple[str, int, bool]]:
    """Each statement's text and line, and whether a blank line comes before it."""
    start, spaced = 0, False
    while start < len(text):
        found = _STATEMENT.match(text, start)
        source = found[0] if found else ""
        blank = not source.replace(",", "").strip()
        if not blank:
            yield source, line, spaced
        spaced = blank
        start += len(source) + 1
        line += source.count("\n") + 1


def _is_tag(statement: Statement) -> bool:
    if isinstance(statement, Unreadable):
        return statement.text.lstrip().startswith("[")
    return isinstance(statement, Tag)


def _split_off(match: Match, repeated: str, line: int) -> Match:
    """The start of the match in which a tag is repeated: what follows the last blank line.

    That is left where it is if only a heading, such as an `Event`, comes before the blank line.
    """
    kept = Match([s for s in match.header if s.span.line < line])
    if repeated not in kept.tags or kept.tags.keys().isdisjoint(("white", "black", "result")):
        return Match()
    moved = {number: match.lines.pop(number) for number in list(match.lines) if number >= line}
    following = Match(match.header[len(kept.header) :], lines=moved)
    match.header = kept.header
    return following


Reader = Callable[[str, int, Scribe], Sequence[Statement]]
"""Gives the statements of one line, from its text and number."""


def gather(text: str, first_line: int, read: Reader, format: Format) -> Iterator[Match]:
    """Groups statements into games and matches. The first `Game` line may be left out."""
    match = Match(format=format)
    scribe, tags, mendable = Scribe(match), set[str](), set[str]()
    unreadable = paragraph = 0
    paper = Paper(text, first_line)
    # The side lines that are open, outermost first.
    opened: list[SideLine] = []
    for source, line, spaced in _sources(text, first_line):
        paragraph = line if spaced else paragraph
        fields = paper.read(source, line, scribe)
        for statement in read(source, line, scribe) if fields is None else fields:
            kind = type(statement)
            if kind is Tag or kind is Unreadable:
                name = statement.name.lower() if isinstance(statement, Tag) else ""
                if _is_tag(statement) and (match.games or name in tags):
                    following = Match() if match.games else _split_off(match, name, paragraph)
                    yield match
                    match, tags, unreadable = following, set(following.tags), 0
                    match.format, opened = format, []
                if isinstance(statement, Unreadable):
                    # One slip with two readings, such as a nickname, may be on every line.
                    fault = statement.diagnostic
                    unreadable += not (statement.respelling or fault.message in mendable)
                    if len(fault.fixes) > 1:
                        mendable.add(fault.message)
                else:
                    tags.add(name)
                scribe = Scribe(match)
            elif isinstance(statement, Aside):
                statement.spaced = spaced
            if isinstance(statement, Heading):
                match.games.append(Game(statement))
                opened = []
            elif opened:
                opened[-1].statements.append(statement)
            elif match.games:
                match.games[-1].statements.append(statement)
            elif kind in (Tag, Aside, Unreadable):
                match.header.append(statement)
            else:
                match.games.append(Game(Heading(statement.span, 1), [statement]))
            if type(statement) is SideLine:
                # The grammar's answers are remembered, and would share one list.
                statement.statements = []
                opened.append(statement)
                limits.check_depth(len(opened), line)
            elif kind is Closing:
                del opened[-1:]
        if "\n" in source:
            match.lines.update(enumerate(source.split("\n"), line))
        else:
            match.lines[line] = source
        limits.check_match(len(match.lines), unreadable, line)
    if match.header or match.games:
        yield match


def parse_blot(text: str, first_line: int = 1) -> Iterator[Match]:
    return gather(text, first_line, read_statements, Format.BLOT)
