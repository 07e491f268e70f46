"""What a file says, in the author's own terms and with its place. Nothing here is checked."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple
from unicodedata import normalize

from blotbook.notation.actions import Action, Charge, Move, Pair, Piece, Roll
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span
from blotbook.notation.encoding import UTF_8, Encoding
from blotbook.notation.wording import counted

Score = tuple[int, int]
"""Points, White's first."""

NOWHERE = Span(1, 1, 1)


class Player(IntEnum):
    WHITE = 0
    BLACK = 1

    opponent: "Player"

    @property
    def letter(self) -> str:
        return "WB"[self]


BOTH = WHITE, BLACK = Player.WHITE, Player.BLACK
WHITE.opponent, BLACK.opponent = BLACK, WHITE


class Format(StrEnum):
    BLOT = "blot"
    MAT = "mat"
    SGF = "sgf"
    XG = "xg"
    SHEET = "sheet"
    CSV = "csv"


class Remark(NamedTuple):
    """A `# comment`, or an `{annotation}` when `braced`."""

    text: str
    braced: bool = False

    @classmethod
    def annotation(cls, text: str) -> "Remark":
        """Of any text. A brace would end it, and a line break would move the lines after it."""
        return cls(" ".join(text.replace("{", "(").replace("}", ")").split()), braced=True)

    def __str__(self) -> str:
        return f"{{{self.text}}}" if self.braced else f"#{self.text}".rstrip(" \t")


@dataclass(slots=True)
class Statement:
    span: Span
    remarks: tuple[Remark, ...] = field(default=(), kw_only=True)


AIDS = re.compile(r"\[%(hint|retry)\]")
"""In an annotation, says that a line was played after a hint, or again after an undo."""


def aid_of(statement: Statement) -> str:
    found = (AIDS.search(remark.text) for remark in statement.remarks if remark.braced)
    return next((each[1] for each in found if each), "")


@dataclass(slots=True)
class Aside(Statement):
    """Remarks on a line of their own. It is `spaced` when a blank line comes before it."""

    spaced: bool = False


@dataclass(slots=True)
class Closing(Aside):
    """The `)` that ends a side line."""


@dataclass(slots=True)
class SideLine(Aside):
    """An alternative to the statement before it. To the line that holds it, it is only a remark.

    It stands for its `(`, and its statements end with a `Closing` unless that was forgotten.
    """

    statements: list[Statement] = field(default_factory=list)

    @property
    def is_closed(self) -> bool:
        return bool(self.statements) and isinstance(self.statements[-1], Closing)


def without_side_lines(statements: Iterable[Statement]) -> list[Statement]:
    return [statement for statement in statements if type(statement) not in (SideLine, Closing)]


def with_side_lines(statements: Iterable[Statement]) -> Iterator[Statement]:
    """The statements and all that their side lines hold, in the order written."""
    for statement in statements:
        yield statement
        if type(statement) is SideLine:
            yield from with_side_lines(statement.statements)


@dataclass(slots=True)
class Unreadable(Statement):
    """Text that could not be parsed, kept so that no rewrite loses it."""

    text: str
    diagnostic: Diagnostic

    @property
    def respelling(self) -> Fix | None:
        """The line as it was plainly meant, if only its spelling is at fault."""
        return next((fix for fix in self.diagnostic.fixes if fix.safe), None)


def syntax_error(span: Span, text: str, message: str, at: Span | None = None) -> Unreadable:
    """The fault is `at` a part of the text, or else covers all of it."""
    return Unreadable(span, text, Diagnostic(Code.SYNTAX, at or span, message))


@dataclass(slots=True)
class Tag(Statement):
    name: str
    value: str
    # The value as it was written, quotes and escapes included.
    spelling: str = field(default="", compare=False)


@dataclass(slots=True)
class Heading(Statement):
    number: int
    score: Score | None = None
    # The record says that this is the Crawford game, which a first game's score cannot show.
    crawford: bool = False


@dataclass(slots=True)
class Holds(Statement):
    player: Player
    pairs: tuple[Pair, ...]


@dataclass(slots=True)
class Discards(Statement):
    """The dominoes that have been played and set aside."""

    tiles: tuple[Pair, ...]


@dataclass(slots=True)
class Has(Statement):
    """One side's pieces with their counts, the charges it has placed and its unused buttons."""

    player: Player
    pieces: tuple[tuple[Piece, int], ...]
    charges: tuple[Charge, ...] = ()
    buttons: tuple[int | None, int | None] = (None, None)


@dataclass(slots=True)
class CubeAt(Statement):
    value: int
    owner: Player | None = None


@dataclass(slots=True)
class ToPlay(Statement):
    player: Player
    roll: Roll | None = None


class Blank(Enum):
    """How a foreign format left a play unwritten, which need not mean that nothing moved."""

    MIDGAME = "a dance or a forced play"
    LAST = "a dance, or a roll before resigning"


@dataclass(slots=True)
class Turn(Statement):
    player: Player
    roll: Roll
    actions: tuple[Action, ...] = ()
    # Where each action was written.
    words: tuple[Span, ...] = ()
    reroll: Pair | None = None
    # The re-roll was written `xx`.
    missed: bool = False
    mark: str = ""
    stands: bool = False
    blank: Blank | None = None
    # A result follows it, so a resignation may have cut it short.
    is_last: bool = field(default=False, compare=False)
    # Some formats give the mover's `Board` after the play, instead of its moves.
    outcome: tuple[int, ...] | None = None
    # As written. In `.mat`, each row has two numbers.
    number: int | None = field(default=None, compare=False)

    @property
    def moves(self) -> bool:
        return Move in map(type, self.actions)


class Call(StrEnum):
    DOUBLES = "doubles"
    TAKES = "takes"
    DROPS = "drops"
    BEAVERS = "beavers"
    RACCOONS = "raccoons"


ANSWERS = {"take": Call.TAKES, "pass": Call.DROPS, "beaver": Call.BEAVERS}
"""The answers to a double, as advice names them."""


@dataclass(slots=True)
class CubeAction(Statement):
    player: Player
    call: Call
    value: int | None = None
    mark: str = ""


THE_MATCH = 0
WIN_NAMES = {THE_MATCH: "match", 1: "single game", 2: "gammon", 3: "backgammon"}


@dataclass(slots=True)
class Resigns(Statement):
    """`multiple` is 1 for a single game, 2 for a gammon, 3 for a backgammon, or THE_MATCH."""

    player: Player
    multiple: int = 1
    # The reader has put it for something else, such as a loss on time.
    implied: bool = False


IMPLIED = Remark(" implied by the original record")
"""The comment with which `.blot` says the same of a resignation."""


@dataclass(slots=True)
class Wins(Statement):
    player: Player
    points: int
    # A foreign record adds "and the match".
    and_match: bool = False
    # The players agreed on the points instead of playing on.
    settled: bool = False
    # Without them, the line only names the winner.
    has_points: bool = True
    # The record says that the loser resigned them.
    resigned: bool = False


def last_said(statements: list[Statement]) -> Statement | None:
    """The last statement that is more than a remark."""
    return next((s for s in reversed(statements) if not isinstance(s, Aside)), None)


def stated_round(written: str) -> str:
    """A round, unless it is a program's way of saying that there is none."""
    number = written.lower().strip().removeprefix("round").strip()
    return "" if number in ("0", "?", "-") else written


@dataclass(slots=True)
class Game:
    heading: Heading
    statements: list[Statement] = field(default_factory=list)


@dataclass(slots=True)
class Match:
    """Tags and games. Foreign formats are read into the tag names of `.blot`."""

    header: list[Statement] = field(default_factory=list)
    games: list[Game] = field(default_factory=list)
    format: Format = Format.BLOT
    # The text that the spans point into, by line number. Blank lines may be left out.
    lines: dict[int, str] = field(default_factory=dict)
    # What the file holds and this record does not, such as "XG's analysis".
    dropped: list[str] = field(default_factory=list)
    encoding: Encoding = UTF_8
    # It is one position, which was given as an ID.
    pasted: bool = False

    @property
    def is_native(self) -> bool:
        """Only `.blot` files must mark their hits and write their resignations."""
        return self.format is Format.BLOT

    @property
    def is_typed(self) -> bool:
        """Whether its tags are those of `.blot`, and a person's rather than another program's."""
        return self.format in (Format.BLOT, Format.SHEET, Format.CSV)

    @property
    def has_held_pairs(self) -> bool:
        """Whether its `Variant` tag, however it is spelled, names a choice variant."""
        return "choice" in self.tag("Variant").lower()

    @property
    def tags(self) -> dict[str, Tag]:
        """The tags, by their names in lower case."""
        return {tag.name.lower(): tag for tag in self.header if isinstance(tag, Tag)}

    def tag(self, name: str) -> str:
        """A tag's value, or the empty string."""
        name = name.lower()
        for tag in reversed(self.header):
            if isinstance(tag, Tag) and tag.name.lower() == name:
                return tag.value.strip()
        return ""

    @property
    def names(self) -> tuple[str, str]:
        white, black = (self.tag(side).replace("\xa0", " ") or side for side in ("White", "Black"))
        return normalize("NFC", white), normalize("NFC", black)

    @property
    def round(self) -> str:
        return stated_round(self.tag("Round"))

    @property
    def span(self) -> Span:
        """Where the match starts."""
        return next((s.span for s in self.statements() if not isinstance(s, Aside)), NOWHERE)

    def __repr__(self) -> str:
        return f"<Match {' v '.join(self.names)}, {counted(len(self.games), 'game')}>"

    @property
    def unreadable(self) -> list[Diagnostic]:
        return [s.diagnostic for s in self.statements() if isinstance(s, Unreadable)]

    def statements(self) -> Iterator[Statement]:
        """All of them, side lines included."""
        yield from self.header
        for game in self.games:
            yield game.heading
            yield from with_side_lines(game.statements)
