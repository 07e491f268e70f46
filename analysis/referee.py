"""Replays a whole match. Every command consumes this replay."""

from enum import IntEnum
from functools import partial

from blotbook.analysis.repair import numbers
from blotbook.analysis.replay.match import MatchReferee
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import Match

# Repairs are sought in this many faulty games of a match, which bounds the time it can take.
_SEARCHED_GAMES = 20


class _Mending(IntEnum):
    NONE = 0
    SPELLING = 1
    GUESSES = 2


def replay(match: Match, *, repair: bool = True) -> MatchReplay:
    """Checks every statement of a match. Without `repair`, errors come without searched fixes."""
    found = _replay(match, None, _Mending.NONE)
    if found.errors and _jacoby_is_unstated(match, found.rules):
        other = _replay(match, found.rules._replace(jacoby=True), _Mending.NONE)
        found = min(found, other, key=lambda each: len(each.errors))
    if found.errors:
        found = _mended(found, _Mending.GUESSES if repair else _Mending.NONE)
    if repair and found.diagnostics:
        from blotbook.analysis.repair.marks import offer_hit_marks

        offer_hit_marks(found)
    return found


def _mended(faulty: MatchReplay, mending: _Mending) -> MatchReplay:
    from blotbook.analysis.repair.sheets import under_a_slip
    from blotbook.analysis.repair.tags import under_other_tags

    match, rules = faulty.match, faulty.rules
    mended = under_a_slip(faulty, replay) if mending else None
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


def _replay(match: Match, rules: Rules | None, mending: _Mending) -> MatchReplay:
    referee = MatchReferee(match, rules)
    budget = _SEARCHED_GAMES if mending is _Mending.GUESSES else 0
    for index, game in enumerate(match.games):
        start = referee.begin(game.heading, game.statements)
        ended = start.fork()
        for statement in game.statements:
            ended.feed(statement)
        if ended.log.errors and mending:
            from blotbook.analysis.repair.mending import Mender

            mender = Mender(start, match, index)
            if budget and mender.guess():
                budget -= 1
            ended = mender.finish()
        elif not ended.log.errors and ended.native:
            ended.log.diagnostics += numbers.warnings(start, game.statements, match)
        referee.end(ended, game)
    return referee.finish()


def _jacoby_is_unstated(match: Match, rules: Rules) -> bool:
    foreign = not match.is_typed
    return foreign and rules.cube and not rules.length and "jacoby" not in match.tags
