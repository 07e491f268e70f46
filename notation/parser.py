"""Reads `.blot` text into matches. A line that fails to parse never stops the next."""

import re
from collections.abc import Iterable, Iterator

from blotbook.notation import limits
from blotbook.notation.diagnostics import Code, Span, UnreadableError
from blotbook.notation.grammar import parse_statement, parse_tidy_turn
from blotbook.notation.records import (
    Aside,
    Game,
    Heading,
    Match,
    Remark,
    Statement,
    Tag,
    Unreadable,
)

# A `{` on a later line means that the first was left open, which must not swallow good turns.
_ANNOTATION = r"\{[^}\n]*+(?:\n[^{}]*+)?\}"
_STRING = r'"(?:\\.|[^"\\\n])*+"|[“„][^“”"\n]*+[”“"]'
_REMARK = re.compile(rf"{_STRING}|(#[^\n]*|{_ANNOTATION})")
_STATEMENT = re.compile(rf'(?:[^\n"“„#{{]++|{_STRING}|#[^\n]*|{_ANNOTATION}|\{{[^\n]*|["“„])*+')


def parse_line(text: str, line: int = 1) -> Statement:
    """The one statement in `text`, with its remarks. An annotation may span lines."""
    if turn := parse_tidy_turn(text, line):
        return turn
    remarks: list[Remark] = []

    def lift(found: re.Match[str]) -> str:
        remark = found[1]
        if not remark:
            return found[0]
        braced = remark[0] == "{"
        remarks.append(Remark(remark[1:-1] if braced else remark[1:].rstrip(), braced))
        return re.sub(r"[^\n]", " ", remark)

    words = _REMARK.sub(lift, text) if "#" in text or "{" in text else text
    number = line
    if "\n" in words:
        rows = enumerate(words.split("\n"), line)
        number, words = next(((n, row) for n, row in rows if row.strip()), (line, ""))
    span = Span(number, len(words) - len(words.lstrip()) + 1, len(words.rstrip()) + 1)
    statement = parse_statement(text, line, span)
    if remarks and not isinstance(statement, Unreadable):
        statement.remarks = tuple(remarks)
    return statement


def is_unclosed(text: str) -> bool:
    """Whether an annotation is still open at the end of the text."""
    return "{" in _REMARK.sub("", text)


def parse_statements(text: str, line: int = 1) -> Iterator[Statement]:
    start, spaced = 0, False
    while start < len(text):
        found = _STATEMENT.match(text, start)
        source = found[0] if found else ""
        blank = not source.replace(",", "").strip()
        if not blank:
            statement = parse_line(source, line)
            if type(statement) is Aside:
                statement.spaced = spaced
            yield statement
        spaced = blank
        start += len(source) + 1
        line += source.count("\n") + 1


def _is_tag(statement: Statement) -> bool:
    if isinstance(statement, Unreadable):
        return statement.text.lstrip().startswith("[")
    return isinstance(statement, Tag)


def assemble(statements: Iterable[Statement], lines: dict[int, str]) -> Iterator[Match]:
    """Groups statements into games and matches. The first `Game` line may be left out."""
    match = Match(lines=lines)
    tags: set[str] = set()
    unreadable = 0
    for statement in statements:
        kind = type(statement)
        if kind is Tag or kind is Unreadable:
            name = statement.name.lower() if isinstance(statement, Tag) else ""
            if _is_tag(statement) and (match.games or name in tags):
                yield match
                match, tags, unreadable = Match(lines=lines), set(), 0
            if name:
                tags.add(name)
            else:
                unreadable += 1
                refuse_if_hopeless(unreadable, statement.span.line)
        if isinstance(statement, Heading):
            match.games.append(Game(statement))
        elif match.games:
            match.games[-1].statements.append(statement)
        elif kind in (Tag, Aside, Unreadable):
            match.header.append(statement)
        else:
            match.games.append(Game(Heading(statement.span, 1), [statement]))
    if match.header or match.games:
        yield match


def refuse_if_hopeless(unreadable: int, line: int) -> None:
    if unreadable > limits.UNREADABLE_LINES:
        message = f"more than {limits.UNREADABLE_LINES} lines of this match cannot be read"
        raise UnreadableError(message, Code.TOO_LARGE, line)


def parse_blot(lines: dict[int, str]) -> Iterator[Match]:
    return assemble(parse_statements("\n".join(lines.values()), next(iter(lines), 1)), lines)
