"""All that differs between the games played with checkers and those played with dice as pieces."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

from blotbook.analysis.rules.position import Play, Position, Side
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.rulings import Ruling
from blotbook.notation.actions import Action, Move, Roll
from blotbook.notation.records import Has

Actions = tuple[Action, ...]


class Family(ABC):
    """Positions are the mover's. A family is one object, and compares and pickles as itself."""

    name: str
    pieces: str
    # Where the pieces are that have yet to enter.
    waiting: str
    # How many buttons of each kind a player starts with.
    buttons: int = 0
    red_dice: bool = False
    # Whether the pieces are dice that pass pips to one another, as in power-transfer.
    has_transfers: bool = False
    # A smaller loss gets no mark, unless the search is sure of it.
    least_doubtful: float = 0.0
    # Whether a position ID can hold its pieces.
    has_ids: bool = False
    house_rules: tuple[str, ...] = ()
    # How many plays `moves` lists unless it is told, and how many a report compares.
    most_listed: int | None = None
    compared: int
    # How many more it takes to find five plays that differ.
    runners_up: int

    loss_parts: tuple[str, ...]
    """What a loss is split into, in the order in which it is reported."""
    nearest_first: tuple[tuple[str, Callable[[Play, Play], bool]], ...]
    """Each part, with whether two plays differ in no more than it and the parts before it."""

    @abstractmethod
    def side(self, counts: tuple[int, ...], has: Has) -> Side:
        """A side with these counts and the rest of what a line says. Raises `Foul`."""

    def forgets_waiting(self, side: Side, has: Has) -> bool:
        """Whether a `has` line has probably left out its `in(n)`."""
        return False

    @abstractmethod
    def plain_roll(self, roll: Roll) -> Roll:
        """The one spelling of a roll, of all that mean the same."""

    def marked_roll(self, position: Position, roll: Roll) -> Roll:
        """The roll as the program would throw it here. Raises `Foul` for impossible marks."""
        return self.plain_roll(roll)

    @abstractmethod
    def may_be_stuck(self, position: Position) -> bool:
        """Whether some roll could leave nothing to move."""

    def is_deadlocked(self, position: Position, house: House) -> bool:
        """Whether the game is over because neither player could move."""
        return False

    @abstractmethod
    def judge(self, position: Position, roll: Roll, actions: Actions, house: House) -> Ruling: ...

    @abstractmethod
    def legal_plays(self, position: Position, roll: Roll, house: House) -> Iterator[Play]: ...

    @abstractmethod
    def notate(self, position: Position, play: Play, house: House) -> Actions: ...

    @abstractmethod
    def next_moves(
        self, position: Position, roll: Roll, begun: Actions, house: House
    ) -> Iterator[Move]:
        """The moves that could follow in a play that has been begun. Some may come twice."""

    @abstractmethod
    def rewrites(
        self, position: Position, roll: Roll, written: Actions, house: House
    ) -> Iterator[Actions]:
        """Plays that a scribe may have meant. One that adds a move starts with those written."""

    @abstractmethod
    def worth_listing(self, ranked: Sequence[Play], count: int) -> list[int]:
        """Which plays to show: the best `count`, and the best of each kind that a player weighs."""

    def __reduce__(self) -> str:
        return self.name.upper()

    def __repr__(self) -> str:
        return f"<Family {self.name}>"
