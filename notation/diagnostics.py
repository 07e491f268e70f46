"""A fault in a record, as data: a stable code, a place and a message."""

from enum import Flag, StrEnum, auto
from typing import NamedTuple


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count from 1, and `end` is just past it."""

    line: int
    column: int
    end: int

    def has_start_of(self, other: "Span") -> bool:
        return self.line == other.line and self.column <= other.column < self.end


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class Trait(Flag):
    """What repairs and reports need to know about a kind of fault."""

    NONE = 0
    WARNING = auto()
    HIT_MARK = auto()
    OUT_OF_TURN = auto()
    # It leaves the position as certain as it was.
    OFF_THE_BOARD = auto()

    # Where the slip may be: only in the faulty line, or in an earlier turn's dice.
    OWN_LINE = auto()
    OF_PAIRS = auto()
    # The line is wrong in any position.
    IN_ANY_POSITION = auto()
    SELF_CONTAINED = OWN_LINE | IN_ANY_POSITION
    # There is no text to mend, or no way to tell what it was.
    BEYOND_REPAIR = auto()

    # The board would not help to see it, or the list of legal plays would not.
    NO_BOARD = auto()
    ANY_PLAY = auto()


class Code(StrEnum):
    traits: Trait

    def __new__(cls, name: str, traits: Trait = Trait.NONE) -> "Code":
        code = str.__new__(cls, name)
        code._value_, code.traits = name, traits
        return code

    UNREADABLE_FILE = "unreadable-file"
    TOO_LARGE = "too-large", Trait.BEYOND_REPAIR
    NO_GAMES = "no-games"
    SYNTAX = "syntax", Trait.SELF_CONTAINED
    BAD_TAG = "bad-tag"
    WRONG_NAMES = "wrong-names", Trait.BEYOND_REPAIR
    BAD_POSITION = "bad-position", Trait.BEYOND_REPAIR
    CHECKPOINT = "checkpoint"
    SIDE_LINE = "side-line"
    WRONG_TURN = "wrong-turn", Trait.OWN_LINE | Trait.OUT_OF_TURN | Trait.ANY_PLAY
    WRONG_STARTER = "wrong-starter", Trait.OF_PAIRS | Trait.OUT_OF_TURN | Trait.ANY_PLAY
    OPENING_ROLL = "opening-roll", Trait.OWN_LINE | Trait.ANY_PLAY
    BAD_ROLL = "bad-roll", Trait.OWN_LINE
    BAD_HOLDING = "bad-holding", Trait.OWN_LINE | Trait.NO_BOARD
    ROLL_NOT_HELD = "roll-not-held", Trait.OF_PAIRS
    MISSING_REROLL = "missing-reroll", Trait.BEYOND_REPAIR | Trait.NO_BOARD | Trait.OFF_THE_BOARD
    TILE_UNAVAILABLE = "tile-unavailable", Trait.OF_PAIRS | Trait.NO_BOARD
    NO_PIECE = "no-piece"
    WRONG_DISTANCE = "wrong-distance", Trait.SELF_CONTAINED
    BLOCKED = "blocked"
    BAR_FIRST = "bar-first"
    BAD_BEAR_OFF = "bad-bear-off"
    UNPLAYED_DIE = "unplayed-die"
    HIGHER_DIE = "higher-die"
    AMBIGUOUS_MOVE = "ambiguous-move"
    ILLEGAL_PLAY = "illegal-play", Trait.BEYOND_REPAIR
    TRANSFER_SOURCE = "transfer-source", Trait.SELF_CONTAINED
    TRANSFER_DIRECTION = "transfer-direction", Trait.SELF_CONTAINED
    TRANSFER_RANGE = "transfer-range"
    DIE_SPENT = "die-spent", Trait.OWN_LINE
    RED_DIE = "red-die"
    BAD_PICKUP = "bad-pickup"
    CHARGED_POINT = "charged-point"
    BAD_CHARGE = "bad-charge"
    NO_BUTTON = "no-button"
    CUBE_UNAVAILABLE = "cube-unavailable", Trait.OWN_LINE | Trait.OFF_THE_BOARD
    CUBE_RESPONSE = "cube-response", Trait.OWN_LINE | Trait.NO_BOARD | Trait.OFF_THE_BOARD
    WRONG_CUBE = "wrong-cube", Trait.OWN_LINE | Trait.OFF_THE_BOARD
    WRONG_RESULT = "wrong-result", Trait.OWN_LINE | Trait.OFF_THE_BOARD
    WRONG_SCORE = "wrong-score"
    GAME_OVER = "game-over", Trait.OWN_LINE | Trait.OFF_THE_BOARD
    MATCH_OVER = "match-over"
    CONFLICTING_RESULTS = "conflicting-results"
    UNCERTAIN_MATCH = "uncertain-match"

    UNMARKED_HIT = "unmarked-hit", Trait.WARNING | Trait.HIT_MARK | Trait.NO_BOARD
    FALSE_HIT = "false-hit", Trait.WARNING | Trait.HIT_MARK | Trait.NO_BOARD
    OMITTED_PLAY = "omitted-play", Trait.WARNING
    HALF_PLAY = "half-play", Trait.WARNING | Trait.NO_BOARD
    NO_REROLLS = "no-rerolls", Trait.WARNING | Trait.NO_BOARD
    SIMILAR_TAG = "similar-tag", Trait.WARNING
    IGNORED_TAG = "ignored-tag", Trait.WARNING
    MISSING_BONEYARD = "missing-boneyard", Trait.WARNING
    CENTRED_CUBE = "centred-cube", Trait.WARNING
    WASTED_CHARGE = "wasted-charge", Trait.WARNING | Trait.NO_BOARD
    UNFINISHED = "unfinished", Trait.WARNING | Trait.NO_BOARD
    TURN_NUMBERS = "turn-numbers", Trait.WARNING
    DUPLICATE_MATCH = "duplicate-match", Trait.WARNING
    RECORDS_DIFFER = "records-differ", Trait.WARNING
    DOUBLE_BOOKED = "double-booked", Trait.WARNING

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self.has(Trait.WARNING) else Severity.ERROR


class Fix(NamedTuple):
    """The whole new text of one line. A `safe` fix cannot change what happened."""

    line: int
    text: str
    safe: bool = False


class Diagnostic(NamedTuple):
    code: Code
    span: Span
    message: str
    fixes: tuple[Fix, ...] = ()
    notes: tuple[str, ...] = ()
    # The table let this illegal play stand, which makes it a warning.
    stands: bool = False
    # A repair of several lines, whose fixes only work together.
    together: tuple[Fix, ...] = ()
    # What the replay supposes in order to go on, such as "turns 8 and 10 change places".
    guess: str = ""
    # What the repair of several lines does to them.
    together_does: str = "they change places"
    # It is in a side line of another program's file, which makes it a warning.
    excused: bool = False
    # The fixes of all its game's errors together, where no other explanation comes close.
    sure_repair: tuple[Fix, ...] = ()

    @property
    def repairs(self) -> list[tuple[Fix, ...]]:
        """Each way to mend the fault, as the lines that it changes."""
        return [*filter(None, [self.together]), *((fix,) for fix in self.fixes)]

    @property
    def severity(self) -> Severity:
        return Severity.WARNING if self.stands or self.excused else self.code.severity

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def lines(self) -> set[int]:
        """Where the slip may be: this line, or one that a repair changes."""
        return {self.span.line, *(fix.line for fix in (*self.fixes, *self.together))}

    def with_note(self, note: str) -> "Diagnostic":
        return self._replace(notes=(*self.notes, note))

    def caused_by(self, slip: str) -> "Diagnostic":
        return self._replace(message=f"{slip}: as written, {self.message}")

    def supposing(self, guess: str) -> "Diagnostic":
        return self.with_note(f"the replay goes on from a guess: {guess}")._replace(guess=guess)


class UnreadableError(Exception):
    """A file from which no record can be had."""

    def __init__(self, message: str, code: Code = Code.UNREADABLE_FILE, line: int = 1) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, Span(line, 1, 1), message)


class UnwritableError(Exception):
    """A record that the wanted format cannot hold."""


class NotARecordError(UnreadableError):
    """A file that is something else altogether, which a folder may well hold."""


class UnrelatedError(NotARecordError):
    """A file that is known to be something else, so it is not examined as a misread record."""


class NotationError(ValueError):
    """A roll, a play or a hand that cannot be read."""
