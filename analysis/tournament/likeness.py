"""Whether one record is another's match, in any format and allowing for a mended typo."""

from collections import Counter
from dataclasses import replace
from itertools import takewhile

from blotbook.analysis.referee import replay
from blotbook.analysis.review.annotating import is_engine_note
from blotbook.analysis.tournament.names import name_key
from blotbook.analysis.transcribe import as_blot
from blotbook.notation.actions import Move
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.dates import spelled_date
from blotbook.notation.records import (
    CubeAction,
    Game,
    Has,
    Holds,
    Match,
    SideLine,
    ToPlay,
    Turn,
    Unreadable,
)

# Of this many turns, one may differ.
_TURNS_A_TYPO = 10


def _turns(game: Game) -> Counter[object]:
    """Each turn as its dice and the checkers' net change, which no spelling affects."""
    turns: Counter[object] = Counter()
    for turn in (statement for statement in game.statements if isinstance(statement, Turn)):
        change: Counter[int] = Counter()
        for move in (action for action in turn.actions if isinstance(action, Move)):
            change[move.piece.place] -= move.times
            change[move.legs[-1].to] += move.times
        turns[turn.player, turn.roll.pair, frozenset(i for i in change.items() if i[1])] += 1
    return turns


def _setting(game: Game) -> list[str]:
    """What a game starts from, and the question that it asks if it has no turns."""
    before = takewhile(lambda statement: not isinstance(statement, Turn), game.statements)
    kinds = (Has, Holds) if Turn in map(type, game.statements) else (Has, Holds, ToPlay)
    return [statement_text(replace(s, remarks=())) for s in before if isinstance(s, kinds)]


def _remarks(match: Match) -> int:
    """The lines of its author's remarks and side lines. The engine's notes can be made again."""
    own = (r for s in match.statements() for r in s.remarks if not is_engine_note(r))
    lines = (s for s in match.statements() if isinstance(s, SideLine))
    moves = sum(isinstance(s, Turn | CubeAction) for line in lines for s in line.statements)
    return moves + sum(remark.text.count("\n") + 1 for remark in own)


def covers(new: Match, old: Match) -> bool:
    """Whether `new` records the match that `old` does, at least as far and with as many remarks."""
    if [*map(name_key, new.names)] != [*map(name_key, old.names)] or len(new.games) < len(
        old.games
    ):
        return False
    for name in ("Event", "Round", "Date", *["Result"] * (not old.games)):
        ours, theirs = (spelled_date(match.tag(name), "-") for match in (new, old))
        if theirs and ours != theirs and (ours or not old.games):
            return False
    replays = [replay(match, repair=False) for match in (old, new)]
    for before, after in zip(*(each.games for each in replays), strict=False):
        if before.result and before.result.winner is not (after.result and after.result.winner):
            return False
    for earlier, later in zip(*(as_blot(each).games for each in replays), strict=False):
        turns, kept, setting = _turns(earlier), _turns(later), _setting(earlier)
        unread = [sum(isinstance(s, Unreadable) for s in g.statements) for g in (earlier, later)]
        typos = (turns - kept).total() + max(unread[0] - unread[1], 0)
        if typos > turns.total() // _TURNS_A_TYPO or kept.total() < turns.total():
            return False
        if setting != _setting(later)[: len(setting)]:
            return False
    return _remarks(new) >= _remarks(old)
