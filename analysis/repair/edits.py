"""The small slips that a scribe makes, undone: each edit is a new text for one line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from blotbook.analysis.replay.state import GameState
from blotbook.analysis.rules.position import POINTS, opposite
from blotbook.notation.actions import Action, Move, Piece, Transfer, play_text
from blotbook.notation.blot.grammar import tokens
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.records import CubeAction, Holds, Resigns, Statement, Turn, Unreadable, Wins

# How unlikely each kind of slip is. Only the order and rough gaps matter.
DIGIT, SWAP, PLAYER, OMISSION, OTHER_SIDE, EXTRA, REWRITE = 1.0, 1.2, 1.0, 1.3, 1.3, 1.6, 3.0
# Two turns in each other's places.
EXCHANGE = 2.0

_TWINS = {"a": "b", "b": "a", "high": "low", "low": "high", "even": "odd", "odd": "even"}
_DICE = ("PIPS", "NEXT_PIPS", "FACE", "LAST_PAIR")


class Edit(NamedTuple):
    text: str
    cost: float


class Line:
    """A statement's line, with the tokens that the grammar finds in it after the turn number."""

    def __init__(self, statement: Statement, text: str, scribe: Scribe) -> None:
        self.statement, self.text = statement, text
        self.start, self.end = statement.span.column - 1, statement.span.end - 1
        # Blanks keep each token's place. A draft is also how a `.mat` cell gives its turn.
        own = " " * self.start + text[self.start : self.end]
        self.naming = scribe.named(own) if scribe.match.is_native else None
        if self.naming:
            own = self.naming.lettered(own, self.naming.players[0])
        found = tokens(own, "draft" if isinstance(statement, Turn) else "statement")
        numbered = [token.end_pos or 0 for token in found if token.type == "STOP"]
        if numbered:
            self.start = len(text) - len(text[numbered[0] :].lstrip())
        self.tokens = [(token, token.start_pos or 0) for token in found]

    def places(self, *kinds: str) -> list[tuple[int, int]]:
        return [(at, at + len(token)) for token, at in self.tokens if token.type in kinds]

    def replaced(self, start: int, end: int, new: str, cost: float) -> Edit:
        return Edit(self.text[:start] + new + self.text[end:], cost)

    def slips(self) -> Iterator[Edit]:
        """Edits of a digit or two, a thrown die's letter or a button's side."""
        bare = re.sub(r"\{[^}]*\}", lambda note: " " * len(note[0]), self.text)
        dice = {start for start, _ in self.places(*_DICE)}
        for number in re.compile(r"[0-9]+").finditer(bare, self.start, self.end):
            (first, last), digits = number.span(), number[0]
            is_dice = first in dice and isinstance(self.statement, Turn | Holds)
            for at in range(first, last):
                others = ("0123456" if is_dice else "0123456789").replace(self.text[at], "")
                yield from (self.replaced(at, at + 1, digit, DIGIT) for digit in others)
            if len(set(digits)) == len(digits) == 2:
                yield self.replaced(first, last, digits[::-1], SWAP)
            if not is_dice:
                changed = ("1" + digits, "2" + digits) if len(digits) == 1 else (digits[1:],)
                yield from (self.replaced(first, last, new, SWAP) for new in changed)
        for start, _ in self.places("LAST_PAIR"):
            yield self.replaced(start + 1, start + 1, "/", DIGIT)
        for start, end in self.places("THROWN", "BUTTON"):
            yield self.replaced(start, end, _TWINS[self.text[start:end].lower()], SWAP)
        if isinstance(self.statement, Turn):
            for action, word in zip(self.statement.actions, self.statement.words, strict=False):
                if isinstance(action, Transfer) and {*action[:2]} == {"a", "b"}:
                    turned = Transfer(action.target, action.source, action.pips)
                    yield self.replaced(word.column - 1, word.end - 1, str(turned), SWAP)

    def lapses(self, state: GameState) -> Iterator[Edit]:
        """Larger edits: the wrong player, a move left out or added, the other side's numbers."""
        turn = self.statement
        if isinstance(turn, Unreadable):
            yield from (Edit(fix.text, DIGIT) for fix in turn.diagnostic.fixes)
        elif state.native and isinstance(turn, Turn | CubeAction | Resigns | Wins):
            for start, end in self.places("PLAYER"):
                end = self.naming.end if self.naming else end
                yield self.replaced(start, end, turn.player.opponent.letter, PLAYER)
        if not isinstance(turn, Turn) or any(word.line != turn.span.line for word in turn.words):
            return
        for word in turn.words:
            yield self.replaced(len(self.text[: word.column - 1].rstrip()), word.end - 1, "", EXTRA)
        rolled = [end for _, end in self.places("PIPS", "NEXT_PIPS")][1:2]
        blank = [end for _, end in self.places("COLON", "PASS")] or rolled or [self.end]
        start, end = (
            (turn.words[0].column - 1, turn.words[-1].end - 1)
            if turn.words
            else (blank[0], blank[-1])
        )
        written = self.text[start:end]
        if "{" in written or turn.outcome:
            return
        if turn.actions:
            yield self.replaced(
                start, end, play_text(tuple(map(other_side, turn.actions))), OTHER_SIDE
            )
        if state.recovery.lost:
            return
        rules, position, gap = (
            state.rules,
            state.situation.seen_by(turn.player).position,
            " " * (not turn.actions),
        )
        for play in rules.family.rewrites(position, turn.roll, turn.actions, rules.house):
            if play and play[:-1] == turn.actions:
                yield self.replaced(
                    start, end, f"{written * bool(turn.actions)} {play[-1]}", OMISSION
                )
            else:
                yield self.replaced(start, end, gap + play_text(play), REWRITE)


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
