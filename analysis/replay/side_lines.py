"""Replays each side line from the table as it was before the statement that it replaces."""

from collections.abc import Callable

from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import GameReplay
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.records import Aside, Closing, Game, Heading, SideLine, Statement

Follower = Callable[[GameReferee, list[Statement]], tuple[GameReferee, list[Statement]]]
"""Takes a fork of a referee through a line. Also gives the statements, as it took them."""


def replay_side_lines(
    start: GameReferee, game: Game, follow: Follower, *, nested: bool = False
) -> dict[Span, GameReplay]:
    """A bracket that is out of place gives a side line with that fault and no events."""
    found: dict[Span, GameReplay] = {}
    referee, before = start.fork(), None
    for statement in game.statements:
        if not isinstance(statement, Aside):
            before = referee.branch()
            referee.feed(statement)
        elif isinstance(statement, Closing) and not nested:
            found[statement.span] = _misplaced(start, game, statement, "this `)` has no `(`")
        elif isinstance(statement, SideLine):
            if before is None:
                message = "a side line comes after the statement that it is an alternative to"
                found[statement.span] = _misplaced(start, game, statement, message)
            elif statement.is_closed:
                found[statement.span] = _replayed(before, game.heading, statement, follow)
            else:
                message = "this side line is never closed: write `)` where the game goes on"
                found[statement.span] = _misplaced(start, game, statement, message)
    return found


def _replayed(start: GameReferee, heading: Heading, line: SideLine, follow: Follower) -> GameReplay:
    ended, taken = follow(start, line.statements)
    replay = ended.outcome(Game(heading, line.statements))
    replay.side_lines = replay_side_lines(start, Game(heading, taken), follow, nested=True)
    return replay


def _misplaced(start: GameReferee, game: Game, bracket: Aside, message: str) -> GameReplay:
    held = Game(game.heading, bracket.statements if isinstance(bracket, SideLine) else [])
    fault = Diagnostic(Code.SIDE_LINE, bracket.span, message)
    return GameReplay(held, start.scores[0], [], [fault], None, 0, 0, None)
