"""The referee of one game. It takes a statement at a time."""

from collections.abc import Callable
from typing import Any

from blotbook.analysis.replay import setups, stakes, turns
from blotbook.analysis.replay.results import GameReplay
from blotbook.analysis.replay.state import GameState
from blotbook.analysis.rules.rulings import Foul
from blotbook.notation.diagnostics import Code, Diagnostic
from blotbook.notation.records import (
    Aside,
    CubeAction,
    CubeAt,
    Discards,
    Game,
    Has,
    Holds,
    Resigns,
    SideLine,
    Statement,
    ToPlay,
    Turn,
    Unreadable,
    Wins,
    last_said,
)

_REPLAYS: dict[type, Callable[[GameState, Any], None]] = {
    Turn: turns.replay_turn,
    ToPlay: turns.replay_to_play,
    CubeAction: stakes.replay_cube_action,
    Resigns: stakes.replay_resignation,
    Wins: stakes.replay_wins,
    Has: setups.replay_has,
    Holds: setups.replay_holds,
    Discards: setups.replay_discards,
    CubeAt: setups.replay_cube,
}
_OF_STAKES = {CubeAction, Resigns, Wins}


class GameReferee(GameState):
    def feed(self, statement: Statement) -> None:
        kind = type(statement)
        if type(statement) is Unreadable:
            self.recovery.doubtful = False
            self.note(statement.diagnostic, statement)
            self.lose_track()
        elif kind is not Turn and isinstance(statement, Aside):
            return
        elif self.result and kind is not Wins:
            self._after_the_end(statement)
        elif not self.recovery.overrun:
            if self.unsaid.position and kind not in (Has, Holds, Discards, CubeAt):
                setups.settle_position(self)
            if kind in _OF_STAKES and self._deals_in_a_deadlock(statement):
                self.report_deadlock(statement)
            else:
                _REPLAYS[kind](self, statement)

    def reach(self, statements: list[Statement]) -> int:
        """How many of these statements a fork takes before it meets an error."""
        fork = self.fork()
        for index, statement in enumerate(statements):
            fork.feed(statement)
            if fork.log.errors or (fork.recovery.lost and not self.recovery.lost):
                return index
        return len(statements)

    def _deals_in_a_deadlock(self, statement: Statement) -> bool:
        """The players may still agree on points."""
        return not (isinstance(statement, Wins) and statement.settled) and self.deadlocked

    def _after_the_end(self, statement: Statement) -> None:
        assert self.result
        by_winner = isinstance(statement, Resigns) and statement.player is self.result.winner
        if by_winner and not self.recovery.overrun:
            message = "the record contradicts itself about who won: {us} has won, and then resigns"
            self.recovery.disputed, self.recovery.doubtful = True, False
            self.report(Foul(Code.GAME_OVER, message), statement, self.result.winner)
        elif not (self.recovery.overrun or self.recovery.stakes_unknown):
            foul = Foul(Code.GAME_OVER, "the game is over: {us} has already won it")
            self.report(foul, statement, self.result.winner)
        self.recovery.overrun = True

    def outcome(self, game: Game) -> GameReplay:
        """What the statements have established, whether or not they end the game."""
        if self.unsaid.position:
            setups.settle_position(self)
        self.recovery.explain(self.log)
        end = None if self.recovery.lost else self.situation
        return GameReplay(
            game,
            self.scores[0],
            self.log.events,
            self.log.diagnostics,
            None if self.recovery.disputed else self.result,
            self.turns,
            self.recovery.unchecked,
            end,
            self.recovery.disputed,
            self.recovery.guessed_from,
            self.deadlocked,
            self.log.last_seen,
        )

    def finish(self, game: Game) -> GameReplay:
        replay = self.outcome(game)
        last = last_said(game.statements) or game.heading
        if not (
            self.result
            or replay.deadlocked
            or self.recovery.lost
            # The rest of the game may lie in a side line that was left open.
            or any(type(s) is SideLine and not s.is_closed for s in game.statements[-1:])
            or (replay.question and (self.native or not self.turns))
            or replay.asks_for_a_take
        ):
            message = f"game {game.heading.number} stops here, with no result"
            self.log.diagnostics.append(Diagnostic(Code.UNFINISHED, last.span, message))
        return replay
