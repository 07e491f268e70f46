"""What a reason can claim, as data. Points are numbered as the player who decides sees them."""

from enum import StrEnum, auto
from typing import NamedTuple

from blotbook.analysis.themes.prospects import Deed
from blotbook.notation.actions import Pair

FAIR_PART = 1 / 3
"""A claim is made only if it accounts for this much of the loss."""


class Gain(StrEnum):
    """It is true after the better play, and false after the other."""

    WINS = auto()
    HITS = auto()
    HITS_TOO = auto()
    ENTERS = auto()
    BEARS_OFF = auto()
    KEEPS_CONTACT = auto()
    BREAKS_CONTACT = auto()
    BUILDS_PRIME = auto()
    KEEPS_PRIME = auto()
    MAKES = auto()
    KEEPS = auto()
    FREES = auto()
    RUNS = auto()
    SPLITS = auto()
    MOVES_UP = auto()
    STAYS_BACK = auto()
    FEWER_BLOTS = auto()
    COMES_HOME = auto()
    GAINS_PIPS = auto()
    CLEARS = auto()
    SLOTS = auto()
    ADDS_BUILDER = auto()
    BURIES_FEWER = auto()
    # With held pairs.
    KEEPS_PAIR = auto()
    SAVES_PAIR = auto()
    TRADES_PAIR = auto()
    PREPARES = auto()
    SHUTS_OUT = auto()
    # In power-transfer.
    ANSWERS = auto()
    CLOSES_ENTRY = auto()
    FREEZES = auto()
    OUTWEIGHS = auto()
    LEAVES_NO_TARGET = auto()
    WASTES_NO_BUTTON = auto()
    SAVES_BUTTONS = auto()
    SAVES_FOR_THE_BAR = auto()
    GAINS_POWER = auto()
    # By the search's figures.
    MORE_WINS = auto()
    MORE_GAMMONS = auto()
    FEWER_GAMMONS = auto()
    FEWER_BACKGAMMONS = auto()


class Sequel(StrEnum):
    """It follows the poor play."""

    REPLY = auto()
    STUCK = auto()
    MORE_ROLLS = auto()
    COSTLY_ROLLS = auto()


class Fact(StrEnum):
    """It is about the score or the table, and makes a sentence by itself."""

    ONLY_WINS = auto()
    NO_USE_FOR_GAMMON = auto()
    NO_FEAR_OF_GAMMON = auto()
    GAMMON_GO = auto()
    GAMMON_SAVE = auto()
    FREE_DOUBLE = auto()
    UNLIKE_MONEY = auto()
    TOO_GOOD = auto()
    CHANCES = auto()
    SHOTS = auto()
    BOARD = auto()
    PRIME = auto()
    ANCHOR = auto()
    RACE = auto()
    KEY_PAIR = auto()
    CAN_HIT = auto()
    POWER = auto()


KINDS = {str(kind): kind for kinds in (Gain, Sequel, Fact) for kind in kinds}


class Claim(NamedTuple):
    kind: Gain | Sequel | Fact
    points: tuple[int, ...] = ()
    # A number of pieces, pips or rolls, and the one that it is compared with.
    number: int = 0
    against: int = 0
    # A chance, or the difference between two.
    share: float = 0.0
    pairs: tuple[Pair, ...] = ()
    # What those pairs do, and whether that is after the opponent has hit.
    deed: Deed | None = None
    if_hit: bool = False
    # It is about the opponent of the player who decides.
    is_theirs: bool = False
