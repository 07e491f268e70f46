"""Replays a faulty game again, going on from the best repair so that one typo gives one error."""

from blotbook.analysis.repair.search import SELF_CONTAINED, Repair, Search, run
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import Event
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.records import Match, Statement

MOST_ERRORS = 5
MOST_FIXES = 5

# A repair that replays this many more statements before an unrelated fault is believed.
_CONVINCING = 4
# These have no text to mend, or no way to tell what it was.
_BEYOND_REPAIR = (Code.TOO_LARGE, Code.MISSING_REROLL, Code.ILLEGAL_PLAY, Code.BAD_POSITION)


def mended_replay(start: GameReferee, match: Match, written: list[Statement]) -> GameReferee:
    """A referee that has been through the statements, with fixes on its errors."""
    statements = list(written)
    # The errors that a repair removed from the replay, which are still reported.
    removed: list[Diagnostic] = []
    suggested: dict[Diagnostic, Diagnostic] = {}
    scenes: dict[Span, Event] = {}
    settled = 0
    for _ in range(MOST_ERRORS):
        before, after = _up_to_error(start, statements, settled)
        error = next((d for d in after.diagnostics if d.is_error), None)
        if error is None:
            break
        settled = len(before)
        if error.code in _BEYOND_REPAIR or before[-1].lost:
            continue
        repairs = _worth_showing(Search(match, statements, before, error).repairs(), settled)
        if not repairs:
            continue
        best = repairs[0]
        mended = error._replace(fixes=tuple(repair.fix for repair in repairs[:MOST_FIXES]))
        # On the last line there is nothing to go on to, and the play as written is left standing.
        if settled < len(statements) and _is_believed(best, after, statements, settled):
            statements[best.at] = best.statement
            removed.append(mended.with_note("the replay goes on from the first repair"))
            scenes.update(after.scenes)
        else:
            suggested[error] = mended

    referee = start.fork()
    for statement in statements:
        referee.feed(statement)
    referee.diagnostics[:] = [suggested.get(d, d) for d in referee.diagnostics]
    referee.diagnostics += removed
    referee.scenes.update(scenes)
    guesses = [new for new, old in zip(statements, written, strict=True) if new is not old]
    referee.events[:] = [
        event._replace(sound=False) if any(event.statement is guess for guess in guesses) else event
        for event in referee.events
    ]
    return referee


def _up_to_error(
    start: GameReferee, statements: list[Statement], settled: int
) -> tuple[list[GameReferee], GameReferee]:
    """The referee before each statement up to the first new error, and after that one."""
    before: list[GameReferee] = []
    referee = start
    for index, statement in enumerate(statements):
        before.append(referee)
        referee = referee.fork()
        referee.feed(statement)
        if referee.errors and index >= settled:
            return before, referee
    return before, referee.fork()


def _worth_showing(repairs: list[Repair], settled: int) -> list[Repair]:
    """The repairs that mend the whole game or, failing those, a fair stretch of it."""
    complete = [repair for repair in repairs if repair.fix.complete]
    if complete:
        # An edit far less likely than another that does as well is only noise.
        return [repair for repair in complete if repair.doubt < complete[0].doubt + 1.5]
    return [repair for repair in repairs if repair.run.reach >= settled + _CONVINCING]


def _is_believed(
    repair: Repair, faulty: GameReferee, statements: list[Statement], start: int
) -> bool:
    """Going on from a lost position takes more proof than improving on a play that stands."""
    if not faulty.lost:
        return repair.run.reach > run(faulty, statements, start).reach
    error = repair.run.error
    return repair.fix.complete or (error is not None and error.code in SELF_CONTAINED)
