"""A game under replay: the situation, beside what is still unsaid, the recovery and the log."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from blotbook.analysis.replay.log import Log
from blotbook.analysis.replay.recovery import Recovery
from blotbook.analysis.rules.dice import Holdings
from blotbook.analysis.rules.position import Side
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.scoring import DEADLOCK, Result
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Code, Diagnostic
from blotbook.notation.records import WHITE, Has, Player, Score, Statement, Turn


@dataclass(slots=True)
class Unsaid:
    """What a legal record has yet to say."""

    # Who is on turn.
    player: bool = True
    # Who has yet to have a `holds` line in the current deal.
    pairs: frozenset[Player] = frozenset(Player)
    # `has` lines that wait for the other side's.
    position: tuple[tuple[Has, Side], ...] = ()
    # A turn without its re-roll, which is fine if it proves to be the last.
    reroll: Turn | None = None
    # The scribe wrote no re-rolls in this game, or this is a side line, so none is waited for.
    no_rerolls: bool = False


@dataclass(slots=True, eq=False)
class GameState:
    situation: Situation
    names: tuple[str, str]
    # The score before this game. After a bookkeeping error it has a second reading.
    scores: tuple[Score, ...]
    # As in `Match.is_native`.
    native: bool
    turns: int = 0
    result: Result | None = None
    unsaid: Unsaid = field(default_factory=Unsaid)
    recovery: Recovery = field(default_factory=Recovery)
    log: Log = field(default_factory=Log)

    @property
    def rules(self) -> Rules:
        return self.situation.rules

    @property
    def disputed(self) -> bool:
        return self.recovery.disputed

    @property
    def deadlocked(self) -> bool:
        """The game is over with no score (P30). Turns that move nothing may still follow."""
        known = not (self.recovery.lost or self.recovery.doubtful or self.unsaid.position)
        return known and not self.result and self.situation.is_deadlocked

    @property
    def is_over(self) -> bool:
        return bool(self.result) or self.deadlocked

    def fork(self) -> Self:
        """A copy with an empty log, to try a continuation on."""
        return replace(
            self, unsaid=replace(self.unsaid), recovery=replace(self.recovery), log=Log()
        )

    def branch(self) -> Self:
        """A fork for a side line, which answers for none of the main line's faults."""
        side = self.fork()
        side.unsaid.reroll, side.unsaid.no_rerolls = None, True
        side.recovery.unchecked, side.recovery.lost_at, side.recovery.out_of_turn = 0, -1, None
        return side

    def change(self, **fields: Any) -> None:
        self.situation = self.situation._replace(**fields)

    def report(self, foul: Foul, statement: Statement, player: Player = WHITE) -> None:
        """Logs a foul by a player."""
        message = foul.worded(self.names, player)
        words = statement.words if isinstance(statement, Turn) else ()
        span = words[foul.action] if words and foul.action is not None else statement.span
        self.note(Diagnostic(foul.code, span, message), statement)

    def note(self, diagnostic: Diagnostic, statement: Statement) -> None:
        if diagnostic.is_error:
            if self.log.faulted is statement:
                return
            self.log.faulted = statement
            if self.recovery.doubtful:
                self.lose_track()
                return
            self.log.errors += 1
        self.log.diagnostics.append(diagnostic)

    def report_unrolled(self) -> None:
        """Reports the turn without a re-roll, now that the game goes on after it."""
        if turn := self.unsaid.reroll:
            self.unsaid.reroll = None
            message = f"{{us}} must re-roll the {turn.roll}: write `-> xx` if it was missed"
            self.report(Foul(Code.MISSING_REROLL, message), turn, turn.player)

    def report_deadlock(self, statement: Statement) -> None:
        self.report(Foul(Code.GAME_OVER, f"the game is over: {DEADLOCK}"), statement)
        self.recovery.overrun = True

    def lose_position(self) -> None:
        if not self.recovery.lost:
            self.recovery.lost_at = len(self.log.diagnostics) - 1
            self.log.last_seen.append(self.situation)
        self.recovery.lost, self.recovery.doubtful = True, False
        self.unsaid.reroll, self.unsaid.position = None, ()
        self.change(holdings=Holdings.unknown(self.rules)._replace(aside=None))

    def lose_track(self) -> None:
        """Marks both the position and the stakes as unknown."""
        self.lose_position()
        self.recovery.stakes_unknown = True
