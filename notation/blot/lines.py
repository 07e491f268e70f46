"""Parses one statement, or the roll, play or hand that somebody gives by itself.

Few lines of a match are alike, but their words are. So the grammar sees each distinct word of a
turn once, and each distinct order of the kinds of word once. Its answers are remembered.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from lark import UnexpectedInput

from blotbook.notation import limits
from blotbook.notation.actions import Action, Move, Pair, Roll, new_tuple
from blotbook.notation.blot.grammar import Draft, Start, build_turn, parse, tokens
from blotbook.notation.blot.syntax_errors import describe_syntax_error
from blotbook.notation.diagnostics import Code, Diagnostic, NotationError, Span
from blotbook.notation.records import Remark, Statement, Tag, Turn, Unreadable

# A `{` on a later line means that the first was left open, which must not swallow good turns.
ANNOTATION = r"\{[^}\n]*+(?:\n[^{}]*+)?\}"
STRING = r'"(?:\\.|[^"\\\n])*+"|[“„][^“”"\n]*+[”“"]'
_REMARK = re.compile(rf"{STRING}|(#[^\n]*|{ANNOTATION})")
_TIDY_TAG = re.compile(r'\[(\w+) "([^"\\\n]*)"\]')

_turn_shapes: set[tuple[str, ...]] = set()


def _phrase(text: str, start: Start) -> Any:
    try:
        return parse(text, start)
    except UnexpectedInput as error:
        raise NotationError(describe_syntax_error(text, 1, error, start).message) from None


@lru_cache(maxsize=256)
def parse_roll(text: str) -> Roll:
    """Raises `NotationError`, as the next three do."""
    roll: Roll = _phrase(text, "roll").value
    return roll


@lru_cache(maxsize=8192)
def parse_play(text: str) -> tuple[Action, ...]:
    return tuple(part.value for part in _phrase(text, "play").value if part.type == "action")


def parse_hand(text: str) -> tuple[Pair, ...]:
    hand: tuple[Pair, ...] = _phrase(text, "hand").value
    return hand


def parse_draft(text: str) -> Draft:
    draft: Draft = _phrase(text, "draft")
    return draft._replace(annotated=True) if lift_remarks(text)[1] else draft


def starts_with_play(text: str) -> bool:
    """Whether a text starts with an action or a pass, however it goes on."""
    found = tokens(text, "draft")
    return bool(found) and found[0].type not in ("TURN_NUMBER", "PLAYER", "PIPS")


@lru_cache(maxsize=16384)
def _word(text: str) -> Any:
    try:
        return parse(text, "word")
    except UnexpectedInput:
        return None


def _remembered_turn(text: str, span: Span) -> Turn | None:
    parts, words, column, held = [], [], 1, ""
    for word in text.split(" "):
        # A word that is nothing by itself, such as an arrow, is tried again with the next.
        part = _word(held + word) if word else None
        if part is not None:
            parts.append(part)
            if part.type == "action":
                start = column - len(held)
                at = span.line, start + part.start_pos, start + part.end_pos
                words.append(new_tuple(Span, at))
            held = ""
        elif held:
            return None
        elif word:
            held = f"{word} "
        column += len(word) + 1
    if held or tuple([part.type for part in parts]) not in _turn_shapes:
        return None
    return build_turn(parts, tuple(words), span)


@lru_cache(maxsize=1024)
def _statement(text: str) -> Any:
    return parse(text, "statement")


def _parsed(text: str, line: int, span: Span) -> Statement:
    built = _statement(text)
    if isinstance(built, Statement):
        return replace(built, span=span)
    _turn_shapes.add(tuple(part.type for part in built))
    words = []
    for part in (part for part in built if part.type == "action"):
        column = part.start_pos - text.rfind("\n", 0, part.start_pos)
        number = line + text.count("\n", 0, part.start_pos)
        words.append(Span(number, column, column + part.end_pos - part.start_pos))
    return build_turn(built, tuple(words), span)


def parse_line(text: str, line: int = 1) -> Statement:
    """The one statement in `text`, with its remarks. Bad text gives an `Unreadable`."""
    try:
        return strict_line(text, line)
    except UnexpectedInput as error:
        diagnostic = describe_syntax_error(text, line, error, "statement")
        return Unreadable(_span(lift_remarks(text)[0], line)[0], text, diagnostic)


def _span(bare: str, line: int) -> tuple[Span, str]:
    """The first row that has more than remarks."""
    number, row = line, bare
    if "\n" in bare:
        rows = enumerate(bare.split("\n"), line)
        number, row = next(((n, row) for n, row in rows if row.strip()), (line, ""))
    return Span(number, len(row) - len(row.lstrip()) + 1, len(row.rstrip()) + 1), row


def strict_line(text: str, line: int) -> Statement:
    """Raises Lark's `UnexpectedInput`, which is far quicker than explaining it."""
    if tidy := _TIDY_TAG.fullmatch(text):
        # Any value may stand between the quotes, so the grammar need only see the rest.
        name = _statement(f'[{tidy[1]} ""]').name
        return Tag(Span(line, 1, len(text) + 1), name, tidy[2], f'"{tidy[2]}"')
    bare, remarks = lift_remarks(text)
    span, row = _span(bare, line)
    remembered = _remembered_turn(row.rstrip(), span) if row is bare else None
    statement = remembered or _parsed(text, line, span)
    if type(statement) is Turn and (refusal := too_long(statement, text)):
        return refusal
    if remarks:
        statement.remarks = remarks
    return statement


def too_long(turn: Turn, text: str) -> Unreadable | None:
    """Counts the play's actions with its paths and repeats written out."""
    count = 0
    for action in turn.actions:
        count += len(action.legs) * action.times if type(action) is Move else 1
    if count <= limits.TURN_ACTIONS:
        return None
    message = f"a turn may have at most {limits.TURN_ACTIONS} actions"
    return Unreadable(turn.span, text, Diagnostic(Code.TOO_LARGE, turn.span, message))


def lift_remarks(text: str) -> tuple[str, tuple[Remark, ...]]:
    """The text with blanks where its remarks were, and the remarks."""
    if "#" not in text and "{" not in text:
        return text, ()
    remarks: list[Remark] = []

    def lift(found: re.Match[str]) -> str:
        remark = found[1]
        if not remark:
            return found[0]
        braced = remark[0] == "{"
        remarks.append(Remark(remark[1:-1] if braced else remark[1:].rstrip(" \t"), braced))
        return re.sub(r"[^\n]", " ", remark)

    return _REMARK.sub(lift, text), tuple(remarks)


def remarks_in(text: str) -> Iterator[Span]:
    """A remark of several lines has a span in each."""
    marked = _REMARK.sub(lambda found: re.sub(".", "\0", found[0]) if found[1] else found[0], text)
    for number, line in enumerate(marked.split("\n"), 1):
        for run in re.finditer("\0+", line):
            yield Span(number, run.start() + 1, run.end() + 1)


def is_unclosed(text: str) -> bool:
    """Whether an annotation is still open at the end of the text."""
    return "{" in _REMARK.sub("", text)
