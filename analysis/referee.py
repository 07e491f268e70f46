"""Replays a whole match. Every command consumes this replay.

1. The match is replayed as it is written. If it has no error, that is all.
2. Otherwise the explanations that cover a whole record are tried: one slip that runs through it,
   and a wrong or missing tag.
3. Then each faulty game is searched for the slips that explain it, and replayed from those.

The repairs are imported only when they are needed, so that a legal file is checked sooner.
"""

from functools import partial
from typing import TYPE_CHECKING

from blotbook.analysis.repair import numbers
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.replay.side_lines import replay_side_lines
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import Closing, Format, Game, Match, Score, SideLine, Statement

if TYPE_CHECKING:
    from threading import Event

    from blotbook.analysis.repair.mending import Mender

# This many slips are sought in a match, which bounds the time that it can take.
_SLIPS = 40


def replay(match: Match, *, repair: bool = True, stop: "Event | None" = None) -> MatchReplay:
    """Checks every statement of a match. Without `repair`, errors come without searched fixes.

    Another thread may set `stop`, and the search then raises `concurrent.futures.CancelledError`.
    """
    found = _main_line(match, _SLIPS if repair else None, stop)
    # Side lines' faults are added last, so that they cannot change how the match is read.
    if match.format is Format.SGF:
        _excuse_side_lines(found)
    found.add(*found.side_line_faults)
    if repair and found.diagnostics:
        from blotbook.analysis.repair.marks import offer_hit_marks

        offer_hit_marks(found)
    return found


def _excuse_side_lines(found: MatchReplay) -> None:
    """Other programs neither show nor check them, so a sound match must not fail on one."""
    for line in (line for game in found.games for line in game.every_side_line()):
        line.diagnostics[:] = [d._replace(excused=d.is_error) for d in line.diagnostics]


def _main_line(match: Match, slips: int | None, stop: "Event | None") -> MatchReplay:
    found = _replay(match, None)
    if found.errors and found.jacoby_is_assumed:
        other = _replay(match, found.rules._replace(jacoby=True))
        found = min(found, other, key=lambda each: len(each.errors))
    if found.errors:
        found = _explained(found, slips, stop)
    elif slips and any(fault.is_error for fault in found.side_line_faults):
        found = _replay(match, found.rules, slips, stop)
    return found


def _explained(faulty: MatchReplay, slips: int | None, stop: "Event | None") -> MatchReplay:
    from blotbook.analysis.repair import sheets, tags

    match, rules = faulty.match, faulty.rules
    if slips and (meant := sheets.replayed_as_meant(faulty, lambda m: _main_line(m, slips, stop))):
        found = meant
    elif tag := tags.likeliest_tag(faulty):
        tagged = _replay(tag.match, tag.rules, slips, stop)
        found = _replay(match, rules, slips and tag.rival_slips(tagged), stop)
        found = tag.reported(found, tagged) or found
    else:
        found = _replay(match, rules, slips, stop) if slips else faulty
    tags.name_house_rules(found)
    if found.guesses:
        sure = _replay(match, rules, slips=0)
        # A misspelt tag is guessed at in every replay, so no result is sure under it.
        misspelt = any(guess.code is Code.BAD_TAG for guess in sure.guesses)
        differs = (sure.score, sure.winner) != (found.score, found.winner)
        found.result_is_guess = bool(match.games and (misspelt or differs))
        if misspelt:
            for game in found.games:
                game.guessed_from = 0
    return found


def _replay(
    match: Match, rules: Rules | None, slips: int | None = None, stop: "Event | None" = None
) -> MatchReplay:
    """Repairs at most `slips` slips. With None, even a misspelt line is left unread."""
    referee = MatchReferee(match, rules)
    mender = side_mender = None
    if slips is not None:
        from blotbook.analysis.repair.mending import Mender

        # Side lines have searches of their own, or they could use up those of the games.
        mender, side_mender = Mender(match, slips, stop), Mender(match, slips, stop)
    next_scores = [*(game.heading.score for game in match.games[1:]), None]
    for game, next_score in zip(match.games, next_scores, strict=False):
        start = referee.begin(game.heading, game.statements)
        ended, taken = _follow(start, game.statements, mender, next_score)
        if taken is game.statements and not ended.log.errors and ended.native:
            ended.log.diagnostics += numbers.warnings(start, game.statements, match)
        replayed = referee.end(ended, game)
        referee.replay.scenes |= ended.log.scenes
        if not {SideLine, Closing}.isdisjoint(map(type, taken)):
            line, follow = Game(game.heading, taken), partial(_follow, mender=side_mender)
            replayed.side_lines = replay_side_lines(start, line, referee.replay, follow)
    return referee.finish()


def _follow(
    start: GameReferee,
    statements: list[Statement],
    mender: "Mender | None",
    next_score: Score | None = None,
) -> tuple[GameReferee, list[Statement]]:
    """Takes a fork of a referee through a line. Also gives the statements, as it took them."""
    ended = start.fork()
    for statement in statements:
        ended.feed(statement)
    if ended.log.errors and mender:
        return mender.mend(start, statements, next_score)
    return ended, statements
