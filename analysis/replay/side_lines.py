"""Each side line starts from the table as it was before the statement that it replaces."""

from collections.abc import Callable, Iterator
from itertools import islice

from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span
from blotbook.notation.records import Aside, Closing, Game, Match, SideLine, Statement

# A forgotten `)` is sought this many statements on.
_LONGEST_GUESS = 40


Follow = Callable[[GameReferee, list[Statement]], tuple[GameReferee, list[Statement]]]
"""Takes a fork of a referee through a line. Also gives the statements, as it took them."""


def replay_side_lines(
    start: GameReferee, game: Game, found: MatchReplay, follow: Follow, *, nested: bool = False
) -> dict[Span, GameReplay]:
    """By the span of each `(`. A bracket out of place gives a side line with only that fault."""
    referee, before, replays = start.fork(), None, {}

    def misplaced(bracket: Aside, message: str, *fixes: Fix) -> None:
        held = Game(game.heading, bracket.statements if isinstance(bracket, SideLine) else [])
        sure = () if fixes[1:] else fixes
        fault = Diagnostic(Code.SIDE_LINE, bracket.span, message, fixes, sure_repair=sure)
        replays[bracket.span] = GameReplay.unplayed(held, start.scores[0], [fault])

    for statement in game.statements:
        if not isinstance(statement, Aside):
            before = referee.branch()
            referee.feed(statement)
        elif isinstance(statement, Closing) and not nested:
            misplaced(statement, "this `)` has no `(`")
        elif not isinstance(statement, SideLine):
            continue
        elif before is None:
            misplaced(
                statement, "a side line comes after the statement that it is an alternative to"
            )
        elif statement.is_closed:
            line = Game(game.heading, statement.statements)
            replays[statement.span] = _replay(before, line, found, follow)
        else:
            fixes = _closings(before, referee, statement.statements, found.match)
            misplaced(statement, "this side line is never closed with `)`", *islice(fixes, 3))
    return replays


def _replay(start: GameReferee, line: Game, found: MatchReplay, follow: Follow) -> GameReplay:
    ended, taken = follow(start, line.statements)
    replay = ended.outcome(line)
    first = next((s.span.line for s in line.statements if not isinstance(s, Aside)), None)
    note = "a side line replaces the move before it: to go on from that move, repeat it first"
    for index, fault in enumerate(replay.diagnostics):
        if fault.code is Code.WRONG_TURN and fault.span.line == first:
            # Its author more likely meant to go on from that move than wrote the wrong player.
            replay.diagnostics[index] = fault._replace(sure_repair=()).with_note(note)
    found.scenes |= ended.log.scenes
    replay.side_lines = replay_side_lines(
        start, Game(line.heading, taken), found, follow, nested=True
    )
    return replay


def _closings(
    side: GameReferee, main: GameReferee, swallowed: list[Statement], match: Match
) -> Iterator[Fix]:
    """Each place for the `)` that makes both the side line and the rest of the game legal."""
    for at, first in enumerate(swallowed[1:_LONGEST_GUESS], 1):
        line, text = first.span.line, match.lines.get(first.span.line, "")
        alone = not (isinstance(first, Aside) or text[: first.span.column - 1].strip())
        if alone and side.reach(swallowed[:at]) + main.reach(swallowed[at:]) == len(swallowed):
            yield Fix(line, f")\n{text}")
