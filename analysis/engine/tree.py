"""What the search needs from a family of games, so that one search serves them all.

A state "on turn" has its dice. A state "after" a play waits for the next roll or re-roll.
"""

from collections.abc import Mapping
from enum import IntEnum, StrEnum
from math import inf
from typing import NamedTuple, Protocol

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import Stakes
from blotbook.analysis.engine.trials import Trial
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
    # How far the net may be off here, as a share of what it may be in an open game.
    doubt: float = 1.0


class Depth(IntEnum):
    # One turn, with fewer replies.
    GLANCE = 0
    ONE_TURN = 1
    TWO_TURNS = 2
    # Two turns again, with more replies and more re-rolls.
    WIDE = 3
    SHORT_ROLLOUTS = 4


class Sieve(NamedTuple):
    """Which plays are searched to one depth."""

    depth: Depth
    # A play goes on if it is among this many and this close to the best,
    most: int
    margin: float
    # or among this many of its group. The net misjudges a pair more than a play of one pair.
    most_of_group: int = 1
    group_margin: float = 0.0
    # The played move, and any other that is only there for a report, is searched if it is this
    # close to the best. Otherwise it keeps the distance that it had.
    played: float = inf
    reported: float = inf
    # A play with no rival is searched if a cube decision is this close.
    cube: float = inf
    # One depth errs differently from the next. So the net may keep this share of the say in which
    # plays go on, and the last depth this share in their values.
    net_share: float = 0.0
    last_share: float = 0.0

    def widened(self, by: float) -> "Sieve":
        wider = self._replace(margin=self.margin + by, group_margin=self.group_margin + by)
        return wider._replace(most=2 * self.most)

    def scaled(self, share: float) -> "Sieve":
        return self._replace(margin=share * self.margin, group_margin=share * self.group_margin)


class Solver(Protocol):
    def outcomes(self, after: Array, mover: int) -> tuple[Array, Array] | None:
        """Like `Tree.replies`, but exact. None if the game does not end soon enough."""


class Tree(Protocol):
    # The player on turn has seen the dice before deciding on the cube.
    sees_dice: bool
    # Which plays each level searches to each depth in turn.
    sieves: Mapping[Level, tuple[Sieve, ...]]
    # How many turns `replies` can look ahead.
    reach: int
    # A rollout is cut off after this many turns.
    horizon: int
    # The kinds of position that have their own cube efficiency.
    kinds: tuple[str, ...]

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
        self, after: Array, stakes: Stakes, replier: int, depth: int = Depth.ONE_TURN
    ) -> tuple[Array, Array]:
        """Each outcome's weight, and the value of the best reply to it."""

    def is_exact(self, after: Array, stakes: Stakes) -> bool:
        """Whether `static` is the true value."""

    def kind(self, after: Array) -> float:
        """An index of `kinds`, or a number between two."""

    def borne_off(self, after: Array) -> int:
        """How many pieces the mover has off."""

    def certain_points(self, after: Array) -> int:
        """The mover's result if nothing can change it, and otherwise 0."""

    def solver(self, stakes: Stakes, budget: int) -> Solver | None:
        """For the endings of one decision, in which it may look at this many plays."""

    def play_on(self, after: Array, stakes: Stakes, mover: int, trial: Trial) -> int:
        """Plays until the result is exact or the trial's dice run out. Returns the turns."""
