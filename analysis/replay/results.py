"""What a replay establishes: each action with the situation it was taken in, and the faults."""

from dataclasses import dataclass, field
from typing import NamedTuple

from blotbook.analysis.rules.cube import why_no_double
from blotbook.analysis.rules.dice import Hand, Holdings
from blotbook.analysis.rules.has_lines import Sides
from blotbook.analysis.rules.position import Play, Position
from blotbook.analysis.rules.scoring import Cube, Result
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Diagnostic, Span
from blotbook.notation.records import Call, CubeAction, Game, Match, Player, Score, ToPlay, Turn


class Situation(NamedTuple):
    """Everything on the table at one moment. `player` is on turn."""

    rules: Rules
    score: Score
    crawford: bool
    sides: Sides
    player: Player
    holdings: Holdings
    cube: Cube
    # No turn has been played from the setup yet.
    opening: bool = False

    @property
    def position(self) -> Position:
        """The board as the player on turn sees it."""
        white, black = self.sides
        return Position(black, white) if self.player else Position(white, black)

    @property
    def hand(self) -> Hand:
        return self.holdings.hands[self.player]

    @property
    def may_double(self) -> bool:
        return not why_no_double(
            self.rules, self.cube, self.player, crawford=self.crawford, opening=self.opening
        )

    def with_position(self, position: Position) -> "Situation":
        us, them = position
        return self._replace(sides=(them, us) if self.player else (us, them))


class Event(NamedTuple):
    """A turn, a cube action or a question. `play` is set for a legal turn."""

    statement: Turn | CubeAction | ToPlay
    before: Situation
    # The number of the roll that is being played or comes next, counting both players from 1.
    turn: int
    play: Play | None = None
    after: Position | None = None
    # False for an action that broke a rule, or that a repair supplied.
    sound: bool = True


@dataclass(slots=True)
class GameReplay:
    game: Game
    score: Score
    events: list[Event]
    diagnostics: list[Diagnostic]
    result: Result | None
    turns: int
    # How many turns could not be checked, because the position had been lost.
    unchecked: int
    # The table at the end of the record, if it is known.
    end: Situation | None
    # The record contradicts itself about who won, so there is no result.
    disputed: bool = False
    # The line from which the replay rests on a guess.
    guessed_from: int | None = None

    def rests_on_guess(self, line: int) -> bool:
        return self.guessed_from is not None and line >= self.guessed_from

    @property
    def awaits_answer(self) -> bool:
        """Whether the record ends in a double."""
        last = self.events[-1].statement if self.events and self.end and not self.result else None
        return isinstance(last, CubeAction) and last.call is Call.DOUBLES

    @property
    def question(self) -> Event | None:
        """The `to play` that the record ends with, if it does."""
        last = self.events[-1] if self.events and self.end and not self.result else None
        return last if last and isinstance(last.statement, ToPlay) else None


@dataclass(slots=True)
class MatchReplay:
    match: Match
    rules: Rules
    games: list[GameReplay] = field(default_factory=list)
    # Every fault of the match and its games, in the order of the file.
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # For each fault in a play, by its span, the turn that it was found in.
    scenes: dict[Span, Event] = field(default_factory=dict)
    score: Score = (0, 0)
    winner: Player | None = None
    # The match was a bye or a forfeit.
    walkover: bool = False
    # The record contradicts itself about who won a game or the match, so it has no winner.
    disputed: bool = False
    # Without the guesses, the record would give another score or none.
    result_is_guess: bool = False

    @property
    def names(self) -> tuple[str, str]:
        return self.match.names

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.is_error]

    @property
    def guesses(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.guess]


def contains(outer: Span, inner: Span) -> bool:
    return outer.line == inner.line and outer.column <= inner.column < outer.end
