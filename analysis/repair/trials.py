"""Tries a game's statements on a fork of its referee."""

from typing import NamedTuple

from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import Game, Match, Statement, without_side_lines


class Run(NamedTuple):
    """How far statements replay: the index of the first with an error, or their number."""

    reach: int
    error: Diagnostic | None
    referee: GameReferee


def run(referee: GameReferee, statements: list[Statement], start: int = 0) -> Run:
    """Replays on a fork of the referee, until the first error."""
    fork = referee.fork()
    for index in range(start, len(statements)):
        fork.feed(statements[index])
        if fork.log.errors or (fork.recovery.lost and not referee.recovery.lost):
            return Run(index, fork.log.first_error, fork)
    return Run(len(statements), None, fork)


def reach(match: Match, game: Game, rules: Rules) -> int:
    """How many statements of a main line replay under these rules."""
    start = MatchReferee(match, rules).begin(game.heading, game.statements)
    return run(start, without_side_lines(game.statements)).reach
