"""Replays a whole match. Every command consumes this replay."""

from enum import IntEnum
from functools import partial

from blotbook.analysis.repair import numbers
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.replay.side_lines import replay_side_lines
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Code, Span
from blotbook.notation.records import Closing, Format, Game, Match, Score, SideLine, Statement

# Repairs are sought in this many faulty games of a match, which bounds the time it can take.
_SEARCHED_GAMES = 20


class _Mending(IntEnum):
    NONE = 0
    SPELLING = 1
    GUESSES = 2


def replay(match: Match, *, repair: bool = True) -> MatchReplay:
    """Checks every statement of a match. Without `repair`, errors come without searched fixes."""
    found = _main_line(match, repair=repair)
    # These come last, so that they have no say in how the match itself is read.
    if match.format is Format.SGF:
        _excuse_side_lines(found)
    if faults := found.side_line_faults:
        found.diagnostics = sorted(found.diagnostics + faults, key=lambda fault: fault.span)
    if repair and found.diagnostics:
        from blotbook.analysis.repair.marks import offer_hit_marks

        offer_hit_marks(found)
    return found


def _excuse_side_lines(found: MatchReplay) -> None:
    """Other programs neither show nor check them, so a sound match must not fail on one."""
    for line in (line for game in found.games for line in game.every_side_line()):
        line.diagnostics[:] = [d._replace(excused=d.is_error) for d in line.diagnostics]


def _main_line(match: Match, *, repair: bool = True) -> MatchReplay:
    found = _replay(match, None, _Mending.NONE)
    if found.errors and found.jacoby_is_assumed:
        other = _replay(match, found.rules._replace(jacoby=True), _Mending.NONE)
        found = min(found, other, key=lambda each: len(each.errors))
    if found.errors:
        return _mended(found, _Mending.GUESSES if repair else _Mending.NONE)
    if repair and any(fault.is_error for fault in found.side_line_faults):
        return _replay(match, found.rules, _Mending.GUESSES)
    return found


def _mended(faulty: MatchReplay, mending: _Mending) -> MatchReplay:
    from blotbook.analysis.repair.sheets import under_a_slip
    from blotbook.analysis.repair.tags import under_other_tags

    match, rules = faulty.match, faulty.rules
    mended = under_a_slip(faulty, _main_line) if mending else None
    if mended is None:
        plain = _replay(match, rules, mending) if mending else faulty
        tagged = under_other_tags(faulty, plain, partial(_replay, mending=mending))
        mended = tagged or plain
    if mended.guesses:
        sure = _replay(match, rules, _Mending.SPELLING)
        # A misspelt tag is guessed at in every replay, so no result is sure under it.
        tags = [guess for guess in sure.guesses if guess.code is Code.BAD_TAG]
        differs = (sure.score, sure.winner) != (mended.score, mended.winner)
        mended.result_is_guess = bool(match.games and (tags or differs))
        for game in mended.games if tags else ():
            game.guessed_from = 0
    return mended


class _Follower:
    """Takes referees through the lines of one match, and mends those that are faulty."""

    def __init__(self, match: Match, mending: _Mending) -> None:
        self.match, self.mending = match, mending
        self.searches = _SEARCHED_GAMES if mending is _Mending.GUESSES else 0
        self.scenes: dict[Span, Event] = {}

    def __call__(
        self, start: GameReferee, statements: list[Statement], next_score: Score | None = None
    ) -> tuple[GameReferee, list[Statement]]:
        ended = start.fork()
        for statement in statements:
            ended.feed(statement)
        if ended.log.errors and self.mending:
            from blotbook.analysis.repair.mending import Mender

            mender = Mender(start, self.match, statements, next_score)
            if self.searches and mender.guess():
                self.searches -= 1
            ended, statements = mender.finish(), [*mender.mended()]
        self.scenes |= ended.log.scenes
        return ended, statements


def _replay(match: Match, rules: Rules | None, mending: _Mending) -> MatchReplay:
    referee = MatchReferee(match, rules)
    # Side lines have searches of their own, or they could use up those of the games.
    follow, follow_side_line = _Follower(match, mending), _Follower(match, mending)
    next_scores = [*(game.heading.score for game in match.games[1:]), None]
    for game, next_score in zip(match.games, next_scores, strict=False):
        start = referee.begin(game.heading, game.statements)
        ended, taken = follow(start, game.statements, next_score)
        if taken is game.statements and not ended.log.errors and ended.native:
            ended.log.diagnostics += numbers.warnings(start, game.statements, match)
        replayed = referee.end(ended, game)
        if not {SideLine, Closing}.isdisjoint(map(type, taken)):
            mended = Game(game.heading, taken)
            replayed.side_lines = replay_side_lines(start, mended, follow_side_line)
    referee.replay.scenes = follow.scenes | follow_side_line.scenes
    return referee.finish()
