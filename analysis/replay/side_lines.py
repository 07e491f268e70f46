"""Replays each side line from the table as it was before the statement that it replaces."""

from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import GameReplay
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span
from blotbook.notation.records import Aside, Closing, Game, Match, SideLine, Statement

# A forgotten `)` is sought this many statements on.
_LONGEST_GUESS = 40


class Follower(Protocol):
    match: Match

    def __call__(
        self, start: GameReferee, statements: list[Statement]
    ) -> tuple[GameReferee, list[Statement]]:
        """Takes a fork of a referee through a line. Also gives the statements, as it took them."""


def replay_side_lines(
    start: GameReferee, game: Game, follow: Follower, *, nested: bool = False
) -> dict[Span, GameReplay]:
    """A bracket that is out of place gives a side line with that fault and no events."""
    found: dict[Span, GameReplay] = {}
    referee, before = start.fork(), None

    def misplace(bracket: Aside, message: str, *fixes: Fix) -> None:
        held = Game(game.heading, bracket.statements if isinstance(bracket, SideLine) else [])
        fault = Diagnostic(Code.SIDE_LINE, bracket.span, message, fixes)
        found[bracket.span] = GameReplay.unplayed(held, start.scores[0], [fault])

    for statement in game.statements:
        if not isinstance(statement, Aside):
            before = referee.branch()
            referee.feed(statement)
        elif isinstance(statement, Closing) and not nested:
            misplace(statement, "this `)` has no `(`")
        elif not isinstance(statement, SideLine):
            continue
        elif before is None:
            misplace(
                statement, "a side line comes after the statement that it is an alternative to"
            )
        elif statement.is_closed:
            found[statement.span] = _replayed(
                before, Game(game.heading, statement.statements), follow
            )
        else:
            fixes = _closings(before, referee, statement.statements, follow.match)
            misplace(statement, "this side line is never closed with `)`", *islice(fixes, 3))
    return found


def _replayed(start: GameReferee, line: Game, follow: Follower) -> GameReplay:
    ended, taken = follow(start, line.statements)
    replay = ended.outcome(line)
    replay.side_lines = replay_side_lines(start, Game(line.heading, taken), follow, nested=True)
    first = next((s.span.line for s in line.statements if not isinstance(s, Aside)), None)
    for index, fault in enumerate(replay.diagnostics):
        if fault.code is Code.WRONG_TURN and fault.span.line == first:
            # Its author more likely meant to go on from that move than slipped in the player.
            unsure = tuple(fix._replace(complete=False) for fix in fault.fixes)
            note = (
                "a side line replaces the move before it: to go on from that move, repeat it first"
            )
            replay.diagnostics[index] = fault._replace(fixes=unsure).with_note(note)
    return replay


def _is_legal(start: GameReferee, statements: list[Statement]) -> bool:
    referee = start.fork()
    for statement in statements:
        referee.feed(statement)
        if referee.log.errors:
            return False
    return True


def _closings(
    side: GameReferee, main: GameReferee, swallowed: list[Statement], match: Match
) -> Iterator[Fix]:
    """Each place for the `)` that makes both the side line and the rest of the game legal."""
    for at, first in enumerate(swallowed[1:_LONGEST_GUESS], 1):
        line, text = first.span.line, match.lines.get(first.span.line, "")
        alone = not (isinstance(first, Aside) or text[: first.span.column - 1].strip())
        if alone and _is_legal(side, swallowed[:at]) and _is_legal(main, swallowed[at:]):
            yield Fix(line, f")\n{text}", complete=True)
