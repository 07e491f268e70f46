"""What the search needs from a family of games, so that one search serves them all.

A state "on turn" has its dice. A state "after" a play waits for the next roll or re-roll.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple, Protocol

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import Stakes
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll


class Level(StrEnum):
    FAST = "fast"
    NORMAL = "normal"
    DEEP = "deep"


class Survey(NamedTuple):
    """The states that a turn can lead to, by the net alone."""

    states: Array
    # How much the mover likes each, and our chances in it.
    merits: Array
    chances: Array
    exhaustive: bool = True
    # Sets of rows whose best must be searched however poor it looks, such as each pair's plays.
    groups: tuple[Array, ...] = ()
    played: int | None = None


class Sieve(NamedTuple):
    # A play goes on if it is among this many and this close to the best,
    most: int
    margin: float
    # or among this many of its group. The net misjudges a pair more than a play of one pair.
    most_of_group: int = 1
    group_margin: float = 0.0


class Tree(Protocol):
    # The player on turn has seen the dice before deciding on the cube.
    sees_dice: bool
    # Which plays each level searches one turn ahead, then which of those two, and so on.
    sieves: Mapping[Level, tuple[Sieve, ...]]
    # How many turns `replies` can look ahead by itself.
    reach: int
    # A rollout is cut off after this many turns.
    horizon: int

    def on_turn(self, situation: Situation, roll: Roll | None) -> Array: ...

    def before_roll(self, situation: Situation) -> Array:
        """The state after the opponent's play, where dice are not held."""

    def after(self, situation: Situation, play: Play) -> Array: ...

    def options(self, state: Array, stakes: Stakes, mover: int) -> Survey:
        """For the inside of a search. The arrays are only good until the next call."""

    def survey(
        self, state: Array, stakes: Stakes, level: Level, *, varied: bool, played: Play | None
    ) -> Survey:
        """For our own decision. `varied` asks for the groups that a report compares."""

    def play(self, state: Array, after: Array) -> Play: ...

    def key(self, after: Array) -> object:
        """Equal for two states that differ only in the way they were reached."""

    def weights(self, after: Array) -> Array:
        """How likely each outcome of the dice is, against the others."""

    def outcome(self, after: Array, roll: Roll) -> int:
        """The outcome that a roll or re-roll is."""

    def dealt(self, after: Array, outcome: int) -> Array: ...

    def static(self, after: Array, chances: Array, stakes: Stakes, mover: int) -> Array:
        """The value of a state with these chances, without a search."""

    def replies(
        self, after: Array, stakes: Stakes, replier: int, depth: int = 1
    ) -> tuple[Array, Array]:
        """Each outcome's weight, and the value of the best reply to it."""

    def is_exact(self, after: Array, stakes: Stakes) -> bool:
        """Whether `static` is the true value."""

    def cube_share(self, after: Array) -> float:
        """How efficient the cube is here, against the variant's usual figure."""

    def borne_off(self, after: Array) -> int:
        """How many pieces the mover has off."""

    def certain_points(self, after: Array) -> int:
        """The mover's result if nothing can change it, and otherwise 0."""

    def is_ending(self, after: Array) -> bool:
        """Whether the game may be short enough to solve."""
