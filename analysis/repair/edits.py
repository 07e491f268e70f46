"""The small slips that a scribe makes, undone: each edit is a new text for one line."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from blotbook.analysis.replay.table import Table
from blotbook.analysis.replay.unwritten import moves_between
from blotbook.analysis.rules.position import Position
from blotbook.analysis.rules.power.judge import completions
from blotbook.notation.actions import play_text
from blotbook.notation.records import CubeAction, Holds, Resigns, Statement, Turn, Unreadable, Wins

# How unlikely each kind of slip is. Only the order and rough gaps matter.
DIGIT, SWAP, PLAYER, OMISSION, OTHER_SIDE, EXTRA, REWRITE = 1.0, 1.2, 1.0, 1.3, 1.3, 1.6, 3.0
# Two turns in each other's places.
EXCHANGE = 2.0

_MOST_PLAYS = 300


class Edit(NamedTuple):
    text: str
    cost: float


def words_of(statement: Statement, line: str) -> tuple[int, int]:
    """Where the statement's words are, without the turn number."""
    start, end = statement.span.column - 1, statement.span.end - 1
    number = re.compile(r"\d+\s*\.\s*").match(line, start, end)
    return number.end() if number else start, end


def slips(statement: Statement, line: str) -> Iterator[Edit]:
    """Edits of a digit or two, a thrown die's letter or a button's side."""
    start, end = words_of(statement, line)
    bare = re.sub(r"\{[^}]*\}", lambda note: " " * len(note[0]), line)
    for number in re.compile(r"[0-9]+").finditer(bare, start, end):
        first, last = number.span()
        is_dice = _is_dice(statement, bare, first, last)
        for at in range(first, last):
            for digit in "0123456" if is_dice else "0123456789":
                if digit != line[at]:
                    yield Edit(line[:at] + digit + line[at + 1 :], DIGIT)
        if last - first == 2 and line[first] != line[first + 1]:
            yield Edit(line[:first] + number[0][::-1] + line[last:], SWAP)
        if not is_dice and last - first == 1:
            yield from (Edit(line[:first] + ten + line[first:], SWAP) for ten in "12")
        elif not is_dice:
            yield Edit(line[:first] + line[first + 1 :], SWAP)
    twins = {"a": "b", "b": "a", "high": "low", "low": "high", "even": "odd", "odd": "even"}
    for word in re.compile(r"\b[ab](?=>)|(?<=>)[ab]\b|high|low|even|odd").finditer(
        bare, start, end
    ):
        yield Edit(line[: word.start()] + twins[word[0]] + line[word.end() :], SWAP)
    for word in re.compile(r"\ba>b\b|\bb>a\b").finditer(bare, start, end):
        yield Edit(line[: word.start()] + word[0][::-1] + line[word.end() :], SWAP)


def _is_dice(statement: Statement, line: str, first: int, last: int) -> bool:
    if isinstance(statement, Turn) and statement.words:
        in_play = statement.words[0].column - 1 <= first < statement.words[-1].end
        return not in_play or line[last : last + 1] == "@"
    return isinstance(statement, Turn | Holds)


def lapses(statement: Statement, line: str, table: Table) -> Iterator[Edit]:
    """Larger edits: the wrong player, a move left out or added, the other side's numbers."""
    start, end = words_of(statement, line)
    if isinstance(statement, Unreadable):
        yield from (Edit(fix.text, DIGIT) for fix in statement.diagnostic.fixes)
    elif table.native and isinstance(statement, Turn | CubeAction | Resigns | Wins):
        name = re.compile(r"white|black|w|b", re.I).match(line, start)
        if name:
            yield Edit(line[:start] + statement.player.opponent.letter + line[name.end() :], PLAYER)
    if not isinstance(statement, Turn) or any(
        w.line != statement.span.line for w in statement.words
    ):
        return
    for word in statement.words:
        yield Edit(line[: word.column - 1].rstrip() + line[word.end - 1 :], EXTRA)
    if statement.words:
        start, end = statement.words[0].column - 1, statement.words[-1].end - 1
        flipped = re.sub(r"(?<![\d(])\d+(?![\d@)])", _other_side, line[start:end])
        yield Edit(line[:start] + flipped + line[end:], OTHER_SIDE)
    elif blank := re.compile(r":( ?(pass(es)?|can\S*t move))?", re.I).search(line, start):
        start, end = blank.start() + 1, blank.end()
    if not table.lost and not statement.outcome and "{" not in line[start:end]:
        position = table.situation(statement.player).position
        for text, cost in _other_plays(table, position, statement, line[start:end]):
            yield Edit(line[:start] + " " * (not statement.words) + text + line[end:], cost)


def _other_side(number: re.Match[str]) -> str:
    return str(25 - int(number[0])) if 0 < int(number[0]) < 25 else number[0]


def _other_plays(
    table: Table, position: Position, turn: Turn, written: str
) -> Iterator[tuple[str, float]]:
    rules = table.rules
    prefix = f"{written} " if turn.actions else ""
    if rules.variant.pieces.have_faces:
        for move in completions(position, turn.roll, turn.actions, rules.house):
            yield f"{prefix}{move}", OMISSION
        return
    if len(turn.roll.dice) != 2:
        return
    standing = rules.judge(position, turn.roll, turn.actions).after
    for play in islice(rules.legal_plays(position, turn.roll), _MOST_PLAYS):
        missing = _one_move_on(standing, play.after) if standing else None
        if missing:
            yield f"{prefix}{missing}", OMISSION
        else:
            yield play_text(rules.notate(position, play)), REWRITE


def _one_move_on(before: Position, after: Position) -> str:
    moves = moves_between(before, after)
    return str(moves[0]) if len(moves) == 1 and before.us.pips > after.us.pips else ""
