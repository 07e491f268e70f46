"""The `Game` protocol: what the search needs from a variant, so that one search serves them all.

A state "on turn" has its dice. A state "after" a play waits for the next roll or re-roll.
"""

from collections.abc import Callable, Mapping
from enum import IntEnum, StrEnum
from math import inf
from typing import NamedTuple, Protocol

from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import CubeInfo
from blotbook.analysis.engine.trials import Trial
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll


class Level(StrEnum):
    FAST = "fast"
    NORMAL = "normal"
    DEEP = "deep"


class MoveList(NamedTuple):
    """The states that a turn can lead to, with their static evaluations (0-ply)."""

    states: Array
    # The mover's cubeful equity in each, and our chances.
    equities: Array
    chances: Array
    exhaustive: bool = True
    # Sets of rows, such as each pair's plays. A report has the best of each, however poor it is.
    groups: tuple[Array, ...] = ()
    played: int | None = None
    # In power-transfer, the rows that have the played moves.
    like_played: tuple[int, ...] = ()

    @property
    def best_state(self) -> Array:
        return self.states[self.equities.argmax()].copy()  # type: ignore[no-any-return]


class Depth(IntEnum):
    """Plies are counted as GNU Backgammon does: 1-ply is the best reply to every roll."""

    STATIC = -1
    # Fewer replies reach the full net.
    NARROW_ONE_PLY = 0
    ONE_PLY = 1
    TWO_PLY = 2
    # More replies reach it.
    WIDE_TWO_PLY = 3
    THREE_PLY = 4
    FOUR_PLY = 5
    FIVE_PLY = 6
    SIX_PLY = 7

    @property
    def plies(self) -> int:
        return (0, 1, 1, 2, 2, 3, 4, 5, 6)[self + 1]


class MoveFilter(NamedTuple):
    """Which plays go on to be searched at one depth."""

    depth: Depth
    # A play passes if it is among the best `most`, and within `margin` of the best.
    most: int
    margin: float
    # So does the best of a group that is within `group_margin`.
    group_margin: float = 0.0
    # The played move is searched if its loss is at most `played`, or is not yet sure.
    played: float = inf
    # A play that is only there to be listed is searched if it is this close.
    reported: float = inf
    # A cube decision is searched if it is this close.
    cube: float = inf
    # The weight of the 0-ply equity when plays are filtered, and of the shallower search in the
    # result. Different depths make different errors, so a blend beats either.
    static_weight: float = 0.0
    shallower_weight: float = 0.0
    cube_shallower_weight: float = 0.0

    def widened(self, by: float) -> "MoveFilter":
        wider = self._replace(margin=self.margin + by, group_margin=self.group_margin + by)
        return wider._replace(most=2 * self.most)


Replies = tuple[Array, Array]
"""Each outcome's weight, and the value of the best reply to it."""
Solve = Callable[[Array, int], Replies | None]
"""The exact replies to a state and its mover, or None if the game does not end soon enough."""


class ShortRollout(Protocol):
    """For a game that is searched only to 1-ply, and looks beyond that by a few trials."""

    def rolled(self, after: Array, cube_info: CubeInfo, replier: int, batch: int) -> Array:
        """For each outcome, the result of one trial that starts from the best reply to it."""

    def own_error(self, after: Array, value: Array, cube_info: CubeInfo, mover: int) -> float:
        """What a state adds to the usual error, given the value that a search found for it."""


class Game(Protocol):
    # The player on turn has seen the dice before deciding on the cube.
    sees_dice: bool
    # Each level's move filters, shallowest first.
    filters: Mapping[Level, tuple[MoveFilter, ...]]
    # The standard error of a loss at each depth, where `error_scale` is 1.
    errors: Mapping[Depth, float]
    # Of the plays that are this close to the best, the one with the fewest actions is preferred.
    simpler_within: float
    short_rollout: ShortRollout | None
    # A rollout is cut off after this many turns.
    horizon: int
    # The kinds of position that have their own cube efficiency.
    kinds: tuple[str, ...]

    def on_turn(self, situation: Situation, roll: Roll | None) -> Array: ...

    def before_roll(self, situation: Situation) -> Array:
        """The state after the opponent's play, where dice are not held."""

    def after(self, situation: Situation, play: Play) -> Array: ...

    def move_list(self, state: Array, cube_info: CubeInfo, mover: int) -> MoveList:
        """The plays of a turn inside a search. The next call overwrites the arrays."""

    def root_moves(
        self, state: Array, cube_info: CubeInfo, level: Level, *, played: Play | None
    ) -> MoveList:
        """The plays of the turn that is being decided."""

    def play(self, state: Array, after: Array) -> Play: ...

    def key(self, after: Array) -> object:
        """Equal for two states that differ only in the way they were reached."""

    def weights(self, after: Array) -> Array:
        """The relative probability of each outcome of the dice."""

    def outcome(self, after: Array, roll: Roll) -> int:
        """The index of a roll or re-roll in `weights`."""

    def dealt(self, after: Array, outcome: int) -> Array: ...

    def static(self, after: Array, chances: Array, cube_info: CubeInfo, mover: int) -> Array:
        """The 0-ply value of a state with these chances."""

    def replies(
        self, after: Array, cube_info: CubeInfo, replier: int, depth: Depth = Depth.ONE_PLY
    ) -> Replies: ...

    def error_scale(self, state: Array, chances: Array, cube_info: CubeInfo) -> float:
        """The size of the net's errors here, as a multiple of those in an open game."""

    def is_exact(self, after: Array, cube_info: CubeInfo) -> bool:
        """Whether `static` is the true value."""

    def kind(self, after: Array) -> float:
        """An index of `kinds`, or a number between two."""

    def borne_off(self, after: Array) -> int:
        """How many pieces the mover has off."""

    def certain_points(self, after: Array) -> int:
        """The mover's result if nothing can change it, and otherwise 0."""

    def solver(self, situation: Situation, cube_info: CubeInfo, budget: int) -> Solve | None:
        """For the endings of one decision, in which it may look at this many plays."""

    def trial_player(self, after: Array, cube_info: CubeInfo, mover: int) -> Callable[[Trial], int]:
        """Starts a rollout, which no other search may interrupt.

        The function plays a trial until its result is exact or its dice run out, and returns the
        number of turns.
        """
