"""The words of a play: rolls, moves, transfers and charges. `str` gives their notation."""

from typing import NamedTuple

# Places besides the points 1 to 24. IN is the boneyard, or where Race pieces wait.
OFF, BAR, IN = 0, 25, 26

_PLACE_NAMES = {OFF: "off", BAR: "bar", IN: "in"}

Pair = tuple[int, int]
"""Two dice or a domino, higher half first."""

new_tuple = tuple.__new__
"""Makes a named tuple from all its fields, in half the time. For code that runs for every turn."""


def place_name(place: int) -> str:
    return _PLACE_NAMES.get(place) or str(place)


def pair_name(pair: Pair | None) -> str:
    return f"{pair[0]}{pair[1]}" if pair else "xx"


def repeated(word: object, times: int) -> str:
    return f"{word}({times})" if times != 1 else str(word)


class Roll(NamedTuple):
    """Dice in the order written. `red` lists the positions of those marked red."""

    dice: tuple[int, ...]
    red: tuple[int, ...] = ()

    @property
    def pair(self) -> Pair:
        first, last = self.dice[0], self.dice[-1]
        return (first, last) if first >= last else (last, first)

    @property
    def is_double(self) -> bool:
        return len(self.dice) == 2 and self.dice[0] == self.dice[1]

    def __str__(self) -> str:
        return "".join(f"{die}r" if i in self.red else str(die) for i, die in enumerate(self.dice))


class Piece(NamedTuple):
    """A piece named by its place and, in power-transfer, its face. Face 0 is unstated."""

    place: int
    face: int = 0

    def __str__(self) -> str:
        return f"{self.face}@{place_name(self.place)}" if self.face else place_name(self.place)


class Leg(NamedTuple):
    to: int
    hit: bool = False
    pickups: tuple[Piece, ...] = ()

    def __str__(self) -> str:
        pickups = "".join(f"+{piece}" for piece in self.pickups)
        return f"{pickups}/{place_name(self.to)}{'*' if self.hit else ''}"


class Move(NamedTuple):
    piece: Piece
    legs: tuple[Leg, ...]
    times: int = 1

    def __str__(self) -> str:
        return repeated(f"{self.piece}{''.join(map(str, self.legs))}", self.times)


class Transfer(NamedTuple):
    """Pips passing between two dice. A thrown die is its letter, "a" or "b"."""

    source: Piece | str
    target: Piece | str
    pips: int = 1

    def __str__(self) -> str:
        return repeated(f"{self.source}>{self.target}", self.pips)


class Charge(NamedTuple):
    """A button showing "high", "low", "even" or "odd", on a point."""

    button: str
    point: int

    def __str__(self) -> str:
        return f"{self.button}@{self.point}"


class Answer(NamedTuple):
    point: int

    def __str__(self) -> str:
        return f"answer@{self.point}"


Action = Move | Transfer | Charge | Answer


def play_text(actions: tuple[Action, ...]) -> str:
    return " ".join(map(str, actions)) or "pass"
