"""Positions of every variant. They are immutable."""

from typing import NamedTuple

from blotbook.notation.actions import BAR, IN, OFF, Charge, Leg, Move, Piece, Roll, repeated

POINTS = range(24, 0, -1)
HOME = 6
BUTTONS = 3
_LISTED = [(place, Piece(place)) for place in (BAR, *POINTS, IN)]

FITS = {"high": (4, 5, 6), "low": (1, 2, 3), "even": (2, 4, 6), "odd": (1, 3, 5)}
"""The faces that answer each side of a button."""

BUTTON_KIND = {"high": 0, "low": 0, "even": 1, "odd": 1}
BUTTON_NAMES = ("High/Low", "Even/Odd")


def opposite(point: int) -> int:
    """The same point in the other player's numbering."""
    return 25 - point


def fits(stack: tuple[int, ...], button: str) -> bool:
    return all(face in FITS[button] for face in stack)


class Side(NamedTuple):
    """One player's pieces, in that player's own numbering."""

    # By place: off, the points 1 to 24, the bar, and waiting to enter.
    counts: tuple[int, ...]
    # Power-transfer only: the faces on each point and on the bar, lowest first.
    faces: tuple[tuple[int, ...], ...] = ()
    # The opponent's buttons that lie on this side's stacks, oldest first.
    charges: tuple[Charge, ...] = ()
    # This side's unused High/Low and Even/Odd buttons.
    buttons: tuple[int, int] = (0, 0)

    @property
    def pips(self) -> int:
        return sum(min(place, BAR) * count for place, count in enumerate(self.counts))

    @property
    def all_off(self) -> bool:
        return not any(self.counts[1:])

    @property
    def all_home(self) -> bool:
        return not any(self.counts[HOME + 1 :])

    @property
    def rearmost(self) -> int:
        """The highest place that holds a piece."""
        return next((place for place in range(IN, OFF, -1) if self.counts[place]), OFF)

    def loss_multiple(self) -> int:
        """1, 2 or 3: what losing from here is, a single game, a gammon or a backgammon."""
        if self.counts[OFF]:
            return 1
        return 3 if self.rearmost >= opposite(HOME) else 2

    def is_charged(self, point: int) -> bool:
        return any(charge.point == point for charge in self.charges)

    def pieces(self) -> tuple[tuple[Piece, int], ...]:
        """The pieces in play with their counts, as a `has` line lists them."""
        counts, faces = self.counts, self.faces
        if not faces:
            return tuple([(piece, counts[place]) for place, piece in _LISTED if counts[place]])
        stacks = ((place, faces[place]) for place in (BAR, *POINTS) if counts[place])
        listed = [
            (Piece(at, f), s.count(f)) for at, s in stacks for f in sorted({*s}, reverse=True)
        ]
        return (*listed, (Piece(IN), counts[IN])) if counts[IN] else tuple(listed)

    def with_stack(self, place: int, stack: tuple[int, ...]) -> "Side":
        """This side with other dice on a point or on the bar."""
        counts, faces, charges, buttons = self
        if counts[place] != len(stack):
            counts = (*counts[:place], len(stack), *counts[place + 1 :])
        changed = list(faces)
        changed[place] = tuple(sorted(stack)) if stack[1:] else stack
        return Side(counts, tuple(changed), charges, buttons)

    def with_count(self, place: int, change: int) -> "Side":
        """This side with more or fewer pieces off, or waiting."""
        counts = list(self.counts)
        counts[place] += change
        return Side(tuple(counts), self.faces, self.charges, self.buttons)

    def __repr__(self) -> str:
        words = [repeated(piece, count) for piece, count in self.pieces()]
        return f"<Side {' '.join([*words, *map(str, self.charges)])}>"


class Position(NamedTuple):
    """The board as the player who is to act sees it."""

    us: Side
    them: Side

    def flipped(self) -> "Position":
        return Position(self.them, self.us)

    def points_hit_in(self, after: "Position") -> list[int]:
        """Where the opponent's pieces were hit on the way to a later position, in our numbering."""
        old, new = self.them.counts, after.them.counts
        return [] if old == new else [p for p in POINTS if new[opposite(p)] < old[opposite(p)]]


class Hop(NamedTuple):
    """One piece's move with one die. `face` and `pickups` belong to power-transfer."""

    source: int
    target: int
    face: int = 0
    pickups: tuple[Piece, ...] = ()
    # Which thrown die paid for it, where that matters: 0 for a and 1 for b.
    die: int = 0

    def __str__(self) -> str:
        return str(Move(Piece(self.source, self.face), (Leg(self.target, False, self.pickups),)))


class Shift(NamedTuple):
    """One pip passing between dice. A thrown die is its index, 0 for a and 1 for b."""

    source: Piece | int
    target: Piece | int

    def __str__(self) -> str:
        return ">".join("ab"[end] if isinstance(end, int) else str(end) for end in self)


class Lift(NamedTuple):
    """A button coming off by a declared answer."""

    point: int


Step = Hop | Shift | Charge | Lift


class Play(NamedTuple):
    """A turn broken into single steps, and the position after it as the mover still sees it."""

    roll: Roll
    steps: tuple[Step, ...]
    after: Position

    def __repr__(self) -> str:
        return f"<Play {self.roll}: {' '.join(map(str, self.steps)) or 'pass'}>"
