"""What a replay establishes: each action with the situation it was taken in, and the faults."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from blotbook.analysis.rules.position import Play, Position
from blotbook.analysis.rules.scoring import Result
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.records import (
    IMPLIED,
    CubeAction,
    Game,
    Match,
    Player,
    Resigns,
    Score,
    ToPlay,
    Turn,
    Wins,
)
from blotbook.notation.wording import counted


class Event(NamedTuple):
    """A turn, a cube action, a question or a resignation. `play` is set for a legal turn."""

    statement: Turn | CubeAction | ToPlay | Resigns
    before: Situation
    # The number of the roll that is being played or comes next, counting both players from 1.
    turn: int
    play: Play | None = None
    after: Position | None = None
    # False for an action that broke a rule, or that a repair supplied.
    sound: bool = True

    def __repr__(self) -> str:
        return f"<Event {self.turn}: {statement_text(self.statement)}>"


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
    # The game is over with no result, because neither player could move.
    deadlocked: bool = False
    # The table as it was, each time that the position was lost.
    last_seen: list[Situation] = field(default_factory=list)
    # Each side line as a game of its own, by the span of its `(`.
    side_lines: dict[Span, "GameReplay"] = field(default_factory=dict)

    @classmethod
    def unplayed(cls, game: Game, score: Score, diagnostics: list[Diagnostic]) -> "GameReplay":
        return cls(game, score, [], diagnostics, result=None, turns=0, unchecked=0, end=None)

    def every_side_line(self) -> Iterator["GameReplay"]:
        for side_line in self.side_lines.values():
            yield side_line
            yield from side_line.every_side_line()

    @property
    def is_over(self) -> bool:
        return bool(self.result or self.disputed or self.deadlocked)

    @property
    def has_a_slip(self) -> bool:
        return any(d.is_error or d.code is Code.TURN_NUMBERS for d in self.diagnostics)

    @property
    def is_crawford(self) -> bool:
        return any(event.before.crawford for event in self.events[:1])

    def rests_on_guess(self, line: int) -> bool:
        return self.guessed_from is not None and line >= self.guessed_from

    def __repr__(self) -> str:
        return f"<GameReplay {self.game.heading.number}, {counted(self.turns, 'turn')}>"

    @property
    def question(self) -> Event | None:
        """The `to play` that the record ends with, if it does."""
        last = self.events[-1] if self.events and self.end and not self.result else None
        return last if last and isinstance(last.statement, ToPlay) else None

    @property
    def resignation(self) -> Event | None:
        """One that the record states, with the table that was given up. `events` does not have it.

        A bare result in the middle of a game is none, since the record may have been cut short.
        """
        result, table, last = self.result, self.end, next(reversed(self.events), None)
        if not (result and result.ending == "resignation" and table and last and last.sound):
            return None
        if isinstance(last.statement, ToPlay):
            table = last.before._replace(roll=None if table.hand else last.statement.roll)
        for said in self.game.statements:
            is_stated = isinstance(said, Resigns) and not (said.implied or IMPLIED in said.remarks)
            if is_stated or (isinstance(said, Wins) and said.resigned):
                resigns = Resigns(said.span, result.winner.opponent, result.multiple)
                return Event(resigns, table, self.turns + 1)
        return None

    @property
    def asks_for_a_take(self) -> bool:
        """Whether it is only a position, with a double that awaits its answer."""
        return not (self.turns or self.result) and bool(self.end and self.end.doubler is not None)


@dataclass(slots=True)
class MatchReplay:
    match: Match
    rules: Rules
    games: list[GameReplay] = field(default_factory=list)
    # Every fault of the match and its games, in the order of the file.
    diagnostics: list[Diagnostic] = field(default_factory=list)
    # For each fault in a play, by its span, the turn that it was found in.
    scenes: dict[Span, Event] = field(default_factory=dict)
    # As in `TagReader`.
    tidied: dict[str, str] = field(default_factory=dict)
    score: Score = (0, 0)
    winner: Player | None = None
    # The match was a bye or a forfeit.
    walkover: bool = False
    # The record contradicts itself about who won a game or the match, so it has no winner.
    disputed: bool = False
    # Without the guesses, the record would give another score or none.
    result_is_guess: bool = False

    def add(self, *faults: Diagnostic) -> None:
        self.diagnostics = sorted([*self.diagnostics, *faults], key=lambda fault: fault.span)

    @property
    def names(self) -> tuple[str, str]:
        return self.match.names

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.is_error]

    @property
    def jacoby_is_assumed(self) -> bool:
        """Another program's money session need not say. In `.blot`, no tag means no such rule."""
        is_money = self.rules.cube and not self.rules.length
        return is_money and not self.match.is_typed and "jacoby" not in self.match.tags

    @property
    def faulty_turns(self) -> dict[Span, Event]:
        """As they were written and not as repaired, by their statements' spans."""
        return {scene.statement.span: scene for scene in self.scenes.values()}

    @property
    def side_line_faults(self) -> list[Diagnostic]:
        """These have no bearing on what was played."""
        lines = (line for game in self.games for line in game.every_side_line())
        return [diagnostic for line in lines for diagnostic in line.diagnostics]

    @property
    def guesses(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.guess]

    def __repr__(self) -> str:
        (white, black), errors = self.names, counted(len(self.errors), "error")
        return f"<MatchReplay {white} {self.score[0]}-{self.score[1]} {black}, {errors}>"
