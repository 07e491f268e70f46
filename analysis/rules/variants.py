"""The variants and setups, and the rules that a match's tags select."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from blotbook.analysis.rules.checkers import judge as checker_judge
from blotbook.analysis.rules.checkers import moves as checkers
from blotbook.analysis.rules.position import BUTTONS, Play, Position, Side
from blotbook.analysis.rules.power import judge as power_judge
from blotbook.analysis.rules.power import plays as power_plays
from blotbook.analysis.rules.rulings import House, Ruling
from blotbook.notation import limits
from blotbook.notation.actions import BAR, IN, Action, Pair, Roll, play_text
from blotbook.notation.boards import SETUPS

PAIRS: tuple[Pair, ...] = tuple((high, low) for high in range(7) for low in range(high + 1))
"""The 28 tiles of a double-six set."""

_SPOTTED = tuple(pair for pair in PAIRS if pair[1])
DICE: dict[str, tuple[Pair, ...]] = {
    "dice": _SPOTTED,
    "dominoes": PAIRS,
    "dominoes-no-blanks": _SPOTTED,
}
"""The pairs that each kind of dice can show."""


class Pieces(NamedTuple):
    """What a variant is played with, and so how plays are judged, listed and written."""

    name: str
    have_faces: bool
    judge: Callable[[Position, Roll, tuple[Action, ...], House], Ruling]
    legal_plays: Callable[[Position, Roll, House], Iterator[Play]]
    notate: Callable[[Position, Play, House], tuple[Action, ...]]


CHECKERS = Pieces("checkers", False, checker_judge.judge, checkers.legal_plays, checkers.notate)
POWER_DICE = Pieces("dice", True, power_judge.judge, power_plays.legal_plays, power_plays.notate)


class Variant(NamedTuple):
    name: str
    title: str
    pieces: Pieces = CHECKERS
    # How many pairs each player holds. With none, the dice are rolled each turn.
    pairs: int = 0
    # The setup, where the variant allows no other.
    own_setup: str | None = None
    # White starts, with one die (P2).
    white_opens: bool = False
    # The cube is for betting games, so matches go without it unless they ask (P28, P29).
    betting_cube: bool = False


BACKGAMMON = Variant("backgammon", "Backgammon")
VARIANTS = {
    variant.name: variant
    for variant in (
        BACKGAMMON,
        Variant("single-choice", "Single-Choice Backgammon", pairs=1),
        Variant("double-choice", "Double-Choice Backgammon", pairs=2),
        Variant("triple-choice", "Triple-Choice Backgammon", pairs=3),
        Variant(
            "power-transfer",
            "Dice Power Transfer Backgammon",
            POWER_DICE,
            own_setup="race",
            white_opens=True,
            betting_cube=True,
        ),
    )
}


class Rules(NamedTuple):
    """Everything that a match's tags decide. Options that cannot apply are already off."""

    variant: Variant = BACKGAMMON
    setup: str = "standard"
    dice: str = "dice"
    discard: bool = False
    length: int = 0
    cube: bool = True
    crawford: bool = False
    jacoby: bool = False
    beavers: bool = True
    house: House = House()
    cube_limit: int = limits.CUBE_VALUE

    @property
    def dominoes(self) -> bool:
        return self.dice != "dice"

    @property
    def piece_count(self) -> int:
        return sum(SETUPS[self.setup].values())

    def starting_side(self) -> Side:
        counts = tuple(SETUPS[self.setup].get(place, 0) for place in range(IN + 1))
        if self.variant.pieces.have_faces:
            return Side(counts, ((),) * (BAR + 1), buttons=(BUTTONS, BUTTONS))
        return Side(counts)

    def judge(self, position: Position, roll: Roll, actions: tuple[Action, ...]) -> Ruling:
        return self.variant.pieces.judge(position, roll, actions, self.house)

    def legal_plays(self, position: Position, roll: Roll) -> Iterator[Play]:
        return self.variant.pieces.legal_plays(position, roll, self.house)

    def notate(self, position: Position, play: Play) -> tuple[Action, ...]:
        return self.variant.pieces.notate(position, play, self.house)

    def play_text(self, position: Position, play: Play) -> str:
        return play_text(self.notate(position, play))

    def describe(self) -> str:
        """Such as "Triple-Choice Backgammon (dominoes), 5-point match"."""
        usual = ("standard", self.variant.own_setup, "dice")
        extras = [name for name in (self.setup, self.dice) if name not in usual] + self.house.names
        title = self.variant.title + (f" ({', '.join(extras)})" if extras else "")
        return f"{title}, {f'{self.length}-point match' if self.length else 'money session'}"
