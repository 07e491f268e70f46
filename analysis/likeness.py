"""Whether one record is another's match, in any format and allowing for a mended typo."""

from collections import Counter

from blotbook.analysis.referee import replay
from blotbook.analysis.tournament.names import name_key
from blotbook.analysis.transcribe import as_blot
from blotbook.notation.actions import Move
from blotbook.notation.formats.foreign import spelled_date
from blotbook.notation.records import Game, Match, Turn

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


def covers(new: Match, old: Match) -> bool:
    """Whether `new` records the match that `old` does, and at least as far."""
    if [*map(name_key, new.names)] != [*map(name_key, old.names)] or len(new.games) < len(
        old.games
    ):
        return False
    for name in ("Event", "Round", "Date", *["Result"] * (not old.games)):
        ours, theirs = (spelled_date(match.tag(name), "-") for match in (new, old))
        if theirs and ours != theirs and (ours or not old.games):
            return False
    games = (as_blot(replay(match, repair=False)).games for match in (old, new))
    for before, after in zip(*games, strict=False):
        turns = _turns(before)
        kept = _turns(after)
        if (turns - kept).total() > turns.total() // _TURNS_A_TYPO or kept.total() < turns.total():
            return False
    return True
