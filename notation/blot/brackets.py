"""Side lines whose brackets share a line with other statements, as they do in chess."""

import re
from collections.abc import Iterator
from dataclasses import replace

from blotbook.notation.blot.grammar import tokens
from blotbook.notation.blot.habits import read_line, readable
from blotbook.notation.blot.lines import lift_remarks
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span
from blotbook.notation.records import Closing, CubeAction, SideLine, Statement, Turn, Unreadable

_MOST_IN_A_LINE = 20
_SQUARE = re.compile(r'\s*+(\[?)([^\[\]"]*+)(\]?)\s*')
# What lies between two brackets. Those of a number such as `7)`, a repeat or a score are in it.
_STRETCH = re.compile(
    r"\s*+(?:(?=\()|(?:\d{1,6}\s*\))?(?:[^()]|\([\d\s–—-]*\)|(?<=[^\s)])\(|\((?=\d++[^.)]))*+)"
)


def _brackets(text: str, depth: int) -> Iterator[int]:
    """Their offsets. Outside any side line, a `)` is some other slip."""
    bare, at = lift_remarks(text)[0], 0
    while (stretch := _STRETCH.match(bare, at)) and (at := stretch.end()) < len(bare):
        if depth or bare[at] == "(":
            depth += 1 if bare[at] == "(" else -1
            yield at
        at += 1


def has_brackets(text: str) -> bool:
    return bool([*_brackets(text, 1)])


def _bracket(text: str, line: int, at: int) -> Statement:
    column = at - text.rfind("\n", 0, at)
    span = Span(line + text.count("\n", 0, at), column, column + 1)
    return SideLine(span) if text[at] == "(" else Closing(span)


def _is_prose(said: Statement) -> bool:
    if not isinstance(said, Unreadable) or re.search(r"\d\s*[:/]", said.text):
        return False
    return not any(token.type == "PLAYER" for token in tokens(said.text, "statement"))


def _as_remark(whole: Unreadable, start: int, end: int) -> Unreadable:
    text, line = whole.text, whole.span.line
    if "\n" in text or not text.startswith(")", end):
        return whole
    fix = Fix(line, f"{text[:start]}{{{text[start + 1 : end]}}}{text[end + 1 :]}")
    message = "a remark goes in braces: round brackets are for a side line's moves"
    fault = Diagnostic(Code.SYNTAX, Span(line, start + 1, end + 2), message, (fix,))
    return replace(whole, diagnostic=fault)


def _with_round_brackets(text: str, line: int, scribe: Scribe) -> str:
    """Books put a side line in square brackets, which would otherwise pass for a tag."""
    found = _SQUARE.fullmatch(lift_remarks(text)[0])
    if not found or not (found[1] or (found[3] and scribe.depth)):
        return text
    said = readable(found[2], line, scribe)
    if not (isinstance(said, CubeAction) or (isinstance(said, Turn) and said.actions)):
        return text
    letters = list(text)
    for group, bracket in ((1, "("), (3, ")")):
        letters[slice(*found.span(group))] = bracket * len(found[group])
    return "".join(letters)


def read_statements(text: str, line: int, scribe: Scribe) -> list[Statement]:
    """The statement of a line, or its brackets and the statements between them."""
    if "[" in text or "]" in text:
        text = _with_round_brackets(text, line, scribe)
    whole = read_line(text, line, scribe)
    if type(whole) is not Unreadable:
        return [whole]
    cuts = [*_brackets(text, scribe.depth)]
    if not 0 < len(cuts) <= _MOST_IN_A_LINE:
        return [whole]
    blank, found = re.sub(r"[^\n]", " ", text), list[Statement]()
    for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True):
        if start >= 0:
            found.append(_bracket(text, line, start))
        if words := text[start + 1 : end].strip():
            # The blanks keep each word in its place.
            said = read_line(blank[: start + 1] + text[start + 1 : end], line, scribe)
            if start >= 0 and text[start] == "(" and _is_prose(said):
                return [_as_remark(whole, start, end)]
            if isinstance(said, Unreadable):
                # A fix is a whole line, and would lose the rest of this one.
                said = replace(said, text=words, diagnostic=said.diagnostic._replace(fixes=()))
            found.append(said)
    return found
