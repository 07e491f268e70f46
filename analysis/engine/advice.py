"""What the engine says of a decision. Every figure is the mover's, at a cube of 1."""

from typing import TYPE_CHECKING, NamedTuple

from blotbook.analysis.rules.position import Play

if TYPE_CHECKING:
    from blotbook.analysis.engine.compiling import Array

NO_LOSS = 0.01
"""A play that loses less than this is as good as the best."""


class Chances(NamedTuple):
    """Each includes the larger wins or losses after it."""

    win: float
    win_gammon: float
    win_backgammon: float
    lose_gammon: float
    lose_backgammon: float

    @classmethod
    def of(cls, value: "Array") -> "Chances":
        """From a search's value, clipped because corrections can take them past 0 or 1."""
        return cls._make([0.0 if p < 0 else 1.0 if p > 1 else p for p in value.tolist()[:5]])

    def flipped(self) -> "Chances":
        """The same chances from the opponent's side."""
        win, gammon, backgammon, *losses = self
        return Chances(1 - win, losses[0], losses[1], gammon, backgammon)


class Candidate(NamedTuple):
    play: Play
    equity: float
    chances: Chances
    # The ending was solved, so the figures do not come from a net.
    exact: bool = False
    # The standard errors of the equity and of the winning chance, after a rollout.
    errors: tuple[float, float] | None = None
    plies: int = 0
    # Set if the play was searched less deeply than the best. It is the best play's equity, less
    # this play's loss at the depth that both reached.
    estimate: float | None = None

    @property
    def is_rough(self) -> bool:
        return self.estimate is not None

    @property
    def comparable_equity(self) -> float:
        return self.equity if self.estimate is None else self.estimate

    def __repr__(self) -> str:
        return f"<Candidate {self.equity:+.3f} {self.play!r}>"


class CubeAdvice(NamedTuple):
    """The doubler's equity without a double, and after each answer to one."""

    no_double: float
    take: float
    drop: float
    chances: Chances
    beavers: bool = False
    # The equity if the cube were never turned again.
    cubeless: float = 0.0
    # The standard errors of `no_double` and `take`, after a rollout.
    errors: tuple[float, float] | None = None
    plies: int = 0
    # The standard error of what a double gains, and of what one answer gains over the other.
    error: float = 0.0
    answer_error: float = 0.0
    # The ending was solved, so the figures do not come from a net.
    exact: bool = False

    @property
    def beaver(self) -> float:
        """The taker keeps the cube and the stake doubles again."""
        return 2 * self.take

    @property
    def answer(self) -> str:
        if self.take > self.drop:
            return "pass"
        return "beaver" if self.beavers and self.take < 0 else "take"

    @property
    def double(self) -> float:
        return {"pass": self.drop, "take": self.take, "beaver": self.beaver}[self.answer]

    def choices(self, *, answering: bool) -> dict[str, float]:
        """Each action's equity for the player who decides on it."""
        if not answering:
            return {"no double": self.no_double, "double": self.double}
        answers = {"take": -self.take, "pass": -self.drop}
        return answers | {"beaver": -self.beaver} if self.beavers else answers

    @property
    def should_double(self) -> bool:
        # If playing on is worth exactly as much as cashing, cash.
        return self.double > self.no_double + (-1e-9 if self.answer == "pass" else 1e-9)

    @property
    def too_good(self) -> bool:
        return self.answer == "pass" and not self.should_double

    @property
    def action(self) -> str:
        return f"double, {self.answer}" if self.should_double else "no double"


class Ranking(NamedTuple):
    # Best first. The played move has been searched as deeply as the best, but others may be rough.
    candidates: list[Candidate]
    played: Candidate | None
    # Whether the player had no choice.
    forced: bool
    # Whether every legal play was looked at.
    exhaustive: bool
    # Set where the dice are in view when the cube is turned, since one search then gives both.
    cube: CubeAdvice | None
    # Whether no play is better than any other.
    all_equal: bool = False
    # The standard error of the played move's loss.
    error: float = 0.0
    # More plays, if they were asked for, which the search gave up on early.
    runners_up: tuple[Candidate, ...] = ()

    def __repr__(self) -> str:
        return f"<Ranking of {len(self.candidates)}, best {self.candidates[0]!r}>"


class Reply(NamedTuple):
    """The opponent's best play at 0-ply, after one roll or re-roll."""

    # The relative probability of that roll.
    weight: float
    play: Play
    # From the opponent's side.
    equity: float
