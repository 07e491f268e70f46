"""The variants and setups, and the rules that a match's tags select."""

from collections.abc import Iterator
from typing import NamedTuple

from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import Play, Position, Side
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.rulings import Ruling
from blotbook.notation import limits
from blotbook.notation.actions import IN, Action, Pair, Roll, play_text
from blotbook.notation.boards import SETUPS
from blotbook.notation.records import NOWHERE, WHITE, Has
from blotbook.notation.wording import listed

PAIRS: tuple[Pair, ...] = tuple((high, low) for high in range(7) for low in range(high + 1))
"""The 28 tiles of a double-six set."""

_SPOTTED = tuple(pair for pair in PAIRS if pair[1])
DICE: dict[str, tuple[Pair, ...]] = {
    "dice": _SPOTTED,
    "dominoes": PAIRS,
    "dominoes-no-blanks": _SPOTTED,
}
"""The pairs that each kind of dice can show."""


class Variant(NamedTuple):
    name: str
    title: str
    family: Family = CHECKERS
    # How many pairs each player holds. With none, the dice are rolled each turn.
    pairs: int = 0
    # The setup, where the variant allows no other.
    own_setup: str | None = None
    # White starts, with one die (P2).
    white_opens: bool = False
    # The cube is for betting games, so matches go without it unless they ask (P28, P29).
    betting_cube: bool = False

    @classmethod
    def named(cls, variant: "Variant | str") -> "Variant":
        if isinstance(variant, str) and variant not in VARIANTS:
            raise ValueError(f"there is no variant {variant!r}: use {listed(VARIANTS, 'or')}")
        return VARIANTS[variant] if isinstance(variant, str) else variant

    def __repr__(self) -> str:
        return f"<Variant {self.name}>"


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
            POWER,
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

    @classmethod
    def of(cls, variant: Variant | str) -> "Rules":
        """A money session of a variant, with nothing else chosen."""
        variant = Variant.named(variant)
        return cls(variant, variant.own_setup or "standard")

    @property
    def family(self) -> Family:
        return self.variant.family

    @property
    def dominoes(self) -> bool:
        return self.dice != "dice"

    @property
    def piece_count(self) -> int:
        return sum(SETUPS[self.setup].values())

    def starting_side(self) -> Side:
        setup = SETUPS[self.setup]
        counts = tuple([setup.get(place, 0) for place in range(IN + 1)])
        return self.family.side(counts, Has(NOWHERE, WHITE, ()))

    def judge(self, position: Position, roll: Roll, actions: tuple[Action, ...]) -> Ruling:
        return self.variant.family.judge(position, roll, actions, self.house)

    def legal_plays(self, position: Position, roll: Roll) -> Iterator[Play]:
        return self.variant.family.legal_plays(position, roll, self.house)

    def notate(self, position: Position, play: Play) -> tuple[Action, ...]:
        return self.variant.family.notate(position, play, self.house)

    def play_text(self, position: Position, play: Play) -> str:
        return play_text(self.notate(position, play))

    @property
    def title(self) -> str:
        usual = ("standard", self.variant.own_setup, "dice")
        extras = [name for name in (self.setup, self.dice) if name not in usual] + self.house.names
        return self.variant.title + (f" ({', '.join(extras)})" if extras else "")

    def describe(self) -> str:
        """Such as "Triple-Choice Backgammon (dominoes), 5-point match"."""
        return f"{self.title}, {f'{self.length}-point match' if self.length else 'money session'}"

    def __repr__(self) -> str:
        return f"<Rules {self.describe()}>"
