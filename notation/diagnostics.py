"""A fault in a record, as data: a stable code, a place and a message."""

from enum import StrEnum
from typing import NamedTuple


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count from 1, and `end` is just past it."""

    line: int
    column: int
    end: int


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Code(StrEnum):
    UNREADABLE_FILE = "unreadable-file"
    TOO_LARGE = "too-large"
    NO_GAMES = "no-games"
    SYNTAX = "syntax"
    BAD_TAG = "bad-tag"
    BAD_POSITION = "bad-position"
    CHECKPOINT = "checkpoint"
    WRONG_TURN = "wrong-turn"
    WRONG_STARTER = "wrong-starter"
    OPENING_ROLL = "opening-roll"
    BAD_ROLL = "bad-roll"
    BAD_HOLDING = "bad-holding"
    ROLL_NOT_HELD = "roll-not-held"
    MISSING_REROLL = "missing-reroll"
    TILE_UNAVAILABLE = "tile-unavailable"
    NO_PIECE = "no-piece"
    WRONG_DISTANCE = "wrong-distance"
    BLOCKED = "blocked"
    BAR_FIRST = "bar-first"
    BAD_BEAR_OFF = "bad-bear-off"
    UNPLAYED_DIE = "unplayed-die"
    HIGHER_DIE = "higher-die"
    AMBIGUOUS_MOVE = "ambiguous-move"
    ILLEGAL_PLAY = "illegal-play"
    TRANSFER_SOURCE = "transfer-source"
    TRANSFER_DIRECTION = "transfer-direction"
    TRANSFER_RANGE = "transfer-range"
    DIE_SPENT = "die-spent"
    RED_DIE = "red-die"
    BAD_PICKUP = "bad-pickup"
    CHARGED_POINT = "charged-point"
    BAD_CHARGE = "bad-charge"
    NO_BUTTON = "no-button"
    CUBE_UNAVAILABLE = "cube-unavailable"
    CUBE_RESPONSE = "cube-response"
    WRONG_CUBE = "wrong-cube"
    WRONG_RESULT = "wrong-result"
    WRONG_SCORE = "wrong-score"
    GAME_OVER = "game-over"
    MATCH_OVER = "match-over"

    UNMARKED_HIT = "unmarked-hit"
    FALSE_HIT = "false-hit"
    OMITTED_PLAY = "omitted-play"
    SIMILAR_TAG = "similar-tag"
    IGNORED_TAG = "ignored-tag"
    MISSING_BONEYARD = "missing-boneyard"
    WASTED_CHARGE = "wasted-charge"
    UNFINISHED = "unfinished"
    TURN_NUMBERS = "turn-numbers"
    DUPLICATE_MATCH = "duplicate-match"
    CONFLICTING_RESULTS = "conflicting-results"
    DOUBLE_BOOKED = "double-booked"

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self in _WARNINGS else Severity.ERROR


_WARNINGS = frozenset(
    {
        Code.UNMARKED_HIT,
        Code.FALSE_HIT,
        Code.OMITTED_PLAY,
        Code.SIMILAR_TAG,
        Code.IGNORED_TAG,
        Code.MISSING_BONEYARD,
        Code.WASTED_CHARGE,
        Code.UNFINISHED,
        Code.TURN_NUMBERS,
        Code.DUPLICATE_MATCH,
        Code.CONFLICTING_RESULTS,
        Code.DOUBLE_BOOKED,
    }
)


class Fix(NamedTuple):
    """The whole new text of one line.

    A fix is `complete` when it is known to make the rest of its game legal. It is `safe` when it
    cannot change what happened, and any other is a guess.
    """

    line: int
    text: str
    complete: bool = False
    safe: bool = False


class Diagnostic(NamedTuple):
    code: Code
    span: Span
    message: str
    fixes: tuple[Fix, ...] = ()
    notes: tuple[str, ...] = ()
    # The table let this illegal play stand, which makes it a warning.
    stands: bool = False
    # A repair that puts lines in another order. Its fixes only work together.
    reorder: tuple[Fix, ...] = ()
    # What the replay supposes in order to go on, such as "turns 8 and 10 change places".
    guess: str = ""

    @property
    def repairs(self) -> list[tuple[Fix, ...]]:
        """Each way to mend the fault, as the lines that it changes."""
        return [*filter(None, [self.reorder]), *((fix,) for fix in self.fixes)]

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self.stands else self.code.severity

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def lines(self) -> set[int]:
        """Where the slip may be: this line, or one that a repair changes."""
        return {self.span.line, *(fix.line for fix in (*self.fixes, *self.reorder))}

    def with_note(self, note: str) -> "Diagnostic":
        return self._replace(notes=(*self.notes, note))

    def supposing(self, guess: str) -> "Diagnostic":
        return self.with_note(f"the replay goes on from a guess: {guess}")._replace(guess=guess)


class UnreadableError(Exception):
    """A file from which no record can be had."""

    def __init__(self, message: str, code: Code = Code.UNREADABLE_FILE, line: int = 1) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, Span(line, 1, 1), message)


class UnwritableError(Exception):
    """A record that the wanted format cannot hold."""
