"""The slips that a scribe makes in one line, undone. Each edit is a new text for a part of it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from blotbook.analysis.rules.position import POINTS, opposite
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, Action, Move, Piece, Transfer, play_text
from blotbook.notation.blot.brackets import has_brackets
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Fix, Span
from blotbook.notation.records import CubeAction, Holds, Resigns, Statement, Turn, Unreadable, Wins

# How unlikely each kind of slip is. Costs add up, so a wrong move is likelier than two typos.
TYPO, LAPSE, OMISSION, EXTRA, WRONG_MOVE, WRONG_PLAY = 1.5, 1.7, 1.8, 2.1, 2.5, 3.3

_TWINS = {"a": "b", "b": "a", "high": "low", "low": "high", "even": "odd", "odd": "even"}
_TWIN = re.compile(rf"(?<![a-z])({'|'.join(_TWINS)})(?![a-z])", re.I)
_NUMBER, _TURN_NUMBER = re.compile(r"[0-9]+"), re.compile(r"\d+\s*[.)]\s*")
# A roll, and any words after it that say that nothing moved.
_EMPTY_PLAY = re.compile(r"[0-9]r?-?[0-9]?r?:?(\s*(?:pass\w*|can.{1,4}\smove))?", re.I)
# In a line that cannot be read, a number is edited if it is within this many columns of the fault.
_NEAR = 12

Patch = tuple[Span, str]
"""A stretch of a line, with its new text."""


class Edit(NamedTuple):
    patch: Patch
    cost: float
    # The points or the pair that the edited word names, before the edit or after it.
    named: frozenset[int] = frozenset()


def patched(lines: dict[int, str], patches: Iterable[Patch]) -> tuple[Fix, ...]:
    texts: dict[int, str] = {}
    for (line, start, end), text in sorted(patches, reverse=True):
        old = texts.get(line, lines[line])
        texts[line] = old[: start - 1] + text + old[end - 1 :]
    return tuple(Fix(line, text) for line, text in sorted(texts.items()))


def whole_line(lines: dict[int, str], number: int) -> Span:
    return Span(number, 1, len(lines[number]) + 1)


def is_whole(line: str) -> bool:
    """Whether a line can be changed or moved, and cut through no annotation or side line."""
    return line.count("{") == line.count("}") and not has_brackets(line)


def points_in(text: str) -> frozenset[int]:
    """A number before an `@` is a face, and one in brackets is a count."""
    return frozenset(map(int, re.findall(r"(?<![0-9(])[0-9]{1,2}(?![0-9@])", text)))


@cache
def _mistyped(digits: str, most: int) -> tuple[tuple[str, float], ...]:
    """The numbers that a wrong, swapped, missing or extra digit would turn into this one."""
    places = range(len(digits))
    wrong = [
        (f"{digits[:at]}{digit}{digits[at + 1 :]}", TYPO) for at in places for digit in range(10)
    ]
    others = ("1" + digits, "2" + digits) if len(digits) == 1 else (digits[::-1], digits[1:])
    found = (*wrong, *((other, LAPSE) for other in others))
    return tuple((new, cost) for new, cost in found if new != digits and int(new) <= most)


class Line:
    """A statement with the text of its line. Columns count from 0 here."""

    def __init__(self, statement: Statement, text: str) -> None:
        self.statement, self.text = statement, text
        self.start, self.end = statement.span.column - 1, statement.span.end - 1
        if number := _TURN_NUMBER.match(text, self.start):
            self.start = number.end()
        words = statement.words if isinstance(statement, Turn) else ()
        self.words = [(word.column - 1, word.end - 1) for word in words]
        self.bare = re.sub(r"\{[^}]*\}", lambda note: " " * len(note[0]), text)

    def span(self, start: int, end: int) -> Span:
        return Span(self.statement.span.line, start + 1, end + 1)

    def _edit(self, start: int, end: int, new: str, cost: float) -> Edit:
        """An edit that names the points in the words of the play that it touches."""
        touched = [at for word in self.words if word[0] < end and start < word[1] for at in word]
        first, last = min([start, *touched]), max([end, *touched])
        both = f"{self.text[first:last]} {self.text[first:start]}{new}{self.text[end:last]}"
        return Edit((self.span(start, end), new), cost, points_in(both))

    def edits(self, scribe: Scribe) -> Iterator[Edit]:
        """All those that do not depend on the position."""
        statement = self.statement
        for number in _NUMBER.finditer(self.bare, self.start, self.end):
            if len(number[0]) <= 3:
                yield from self._digits(*number.span())
        if isinstance(statement, Unreadable):
            line = self.span(0, len(self.text))
            yield from (Edit((line, fix.text), TYPO) for fix in statement.diagnostic.fixes)
        naming = scribe.named(self.text) if scribe.match.is_native else None
        if naming and isinstance(statement, Turn | CubeAction | Resigns | Wins):
            opponent = statement.player.opponent.letter
            yield Edit((self.span(naming.start, naming.end), opponent), TYPO)
        if isinstance(statement, Turn) and statement.words:
            for action, word in zip(statement.actions, self.words, strict=True):
                yield from self._action(action, *word)
            turned = play_text(tuple(map(other_side, statement.actions)))
            yield from self._whole_play(turned, OMISSION)

    def _digits(self, start: int, end: int) -> Iterator[Edit]:
        statement, digits = self.statement, self.text[start:end]
        if any(first <= start < last for first, last in self.words):
            most = 6 if self.text.startswith("@", end) else BAR
            yield from (self._edit(start, end, *each) for each in _mistyped(digits, most))
        elif isinstance(statement, Turn | Holds):
            for new, cost in _mistyped(digits, 66):
                if len(new) == len(digits) and max(new) <= "6":
                    pairs = frozenset(int(max(pair, pair[::-1])) for pair in (digits, new))
                    # Of two ways to write a pair, the usual one comes first.
                    tie_break = 0.001 if new < new[::-1] else 0.0
                    yield Edit((self.span(start, end), new), cost + tie_break, pairs)
            if self.words and not self.text[self.words[-1][1] : start].strip():
                # A last move without its slash is read as a re-roll.
                yield self._edit(start, end, "/".join(digits), TYPO)
        elif not isinstance(statement, Unreadable) or (
            abs(start - statement.diagnostic.span.column) <= _NEAR
        ):
            yield from (self._edit(start, end, *each) for each in _mistyped(digits, 999))

    def _action(self, action: Action, start: int, end: int) -> Iterator[Edit]:
        for twin in _TWIN.finditer(self.text, start, end):
            yield self._edit(*twin.span(), _TWINS[twin[0].lower()], LAPSE)
        if isinstance(action, Transfer) and {*action[:2]} == {"a", "b"}:
            turned = Transfer(action.target, action.source, action.pips)
            yield self._edit(start, end, str(turned), LAPSE)
        if isinstance(action, Move) and action.times == 1:
            yield self._edit(start, end, f"{self.text[start:end]}(2)", LAPSE)
        yield self._edit(len(self.text[:start].rstrip()), end, "", EXTRA)

    def _whole_play(self, text: str, cost: float) -> Iterator[Edit]:
        if self.words:
            start, end = self.words[0][0], self.words[-1][1]
            if "{" not in self.text[start:end]:
                yield self._edit(start, end, text, cost)
        elif blank := _EMPTY_PLAY.search(self.bare, self.start, self.end):
            start = blank.start(1) if blank[1] else blank.end()
            yield self._edit(start, blank.end(), f" {text}", cost)

    def other_plays(self, situation: Situation) -> Iterator[Edit]:
        """The turn with a move added, with another move, and with another play altogether."""
        turn, rules = self.statement, situation.rules
        if not isinstance(turn, Turn) or turn.outcome:
            return
        position, written = situation.seen_by(turn.player).position, _unmarked(turn.actions)
        for play in rules.family.rewrites(position, turn.roll, turn.actions, rules.house):
            meant = _unmarked(play)
            gone = [
                word for word, text in zip(self.words, written, strict=True) if text not in meant
            ]
            added = tuple(a for a, text in zip(play, meant, strict=True) if text not in written)
            if self.words and play[:-1] == turn.actions:
                yield self._edit(self.words[-1][1], self.words[-1][1], f" {play[-1]}", OMISSION)
            elif len(gone) == 1 and added:
                yield self._edit(*gone[0], play_text(added), WRONG_MOVE)
            else:
                cost = WRONG_PLAY if self.words or play[1:] else OMISSION
                yield from self._whole_play(play_text(play), cost)


def _unmarked(actions: tuple[Action, ...]) -> list[str]:
    return [str(action).replace("*", "") for action in actions]


def other_side(action: Action) -> Action:
    """The action with its points counted from the other end."""

    def place(number: int) -> int:
        return opposite(number) if number in POINTS else number

    def piece(old: Piece) -> Piece:
        return Piece(place(old.place), old.face)

    if isinstance(action, Move):
        legs = (
            leg._replace(to=place(leg.to), pickups=tuple(map(piece, leg.pickups)))
            for leg in action.legs
        )
        return Move(piece(action.piece), tuple(legs), action.times)
    if isinstance(action, Transfer):
        source, target = (piece(end) if isinstance(end, Piece) else end for end in action[:2])
        return Transfer(source, target, action.pips)
    return action._replace(point=place(action.point))
