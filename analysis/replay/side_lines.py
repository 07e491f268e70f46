"""Each side line starts from the table as it was before the statement that it replaces."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import GameReplay
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span
from blotbook.notation.records import Aside, Closing, Game, Match, SideLine, Statement

# A forgotten `)` is sought this many statements on.
_LONGEST_GUESS = 40


class Branch(NamedTuple):
    # The span of its `(`.
    span: Span
    start: GameReferee
    line: Game
    # A bracket that is out of place gives a side line with that fault and no events.
    misplaced: Diagnostic | None = None

    def outcome(self, ended: GameReferee) -> GameReplay:
        replay = ended.outcome(self.line)
        first = next((s.span.line for s in self.line.statements if not isinstance(s, Aside)), None)
        note = "a side line replaces the move before it: to go on from that move, repeat it first"
        for index, fault in enumerate(replay.diagnostics):
            if fault.code is Code.WRONG_TURN and fault.span.line == first:
                # Its author more likely meant to go on from that move than slipped in the player.
                replay.diagnostics[index] = fault._replace(sure_repair=()).with_note(note)
        return replay


def branches(start: GameReferee, game: Game, match: Match, *, nested: bool) -> Iterator[Branch]:
    referee, before = start.fork(), None

    def misplaced(bracket: Aside, message: str, *fixes: Fix) -> Branch:
        held = Game(game.heading, bracket.statements if isinstance(bracket, SideLine) else [])
        sure = () if fixes[1:] else fixes
        fault = Diagnostic(Code.SIDE_LINE, bracket.span, message, fixes, sure_repair=sure)
        return Branch(bracket.span, start, held, fault)

    for statement in game.statements:
        if not isinstance(statement, Aside):
            before = referee.branch()
            referee.feed(statement)
        elif isinstance(statement, Closing) and not nested:
            yield misplaced(statement, "this `)` has no `(`")
        elif not isinstance(statement, SideLine):
            continue
        elif before is None:
            message = "a side line comes after the statement that it is an alternative to"
            yield misplaced(statement, message)
        elif statement.is_closed:
            yield Branch(statement.span, before, Game(game.heading, statement.statements))
        else:
            fixes = _closings(before, referee, statement.statements, match)
            yield misplaced(statement, "this side line is never closed with `)`", *islice(fixes, 3))


def _closings(
    side: GameReferee, main: GameReferee, swallowed: list[Statement], match: Match
) -> Iterator[Fix]:
    """Each place for the `)` that makes both the side line and the rest of the game legal."""
    for at, first in enumerate(swallowed[1:_LONGEST_GUESS], 1):
        line, text = first.span.line, match.lines.get(first.span.line, "")
        alone = not (isinstance(first, Aside) or text[: first.span.column - 1].strip())
        if alone and side.reach(swallowed[:at]) + main.reach(swallowed[at:]) == len(swallowed):
            yield Fix(line, f")\n{text}")
