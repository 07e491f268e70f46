"""Rates players by the formula of FIBS, without its factor for experience."""

from collections import defaultdict
from collections.abc import Iterable
from math import sqrt
from typing import NamedTuple

from blotbook.analysis.identity.notes import Note, grouped
from blotbook.analysis.tournament.rounds import Meeting, Tie

START = 1500.0
# A table without a column of lengths would otherwise have a note for every row.
_MOST_NAMED = 20


class Step(NamedTuple):
    """One of a player's matches."""

    meeting: Meeting
    # As it is written.
    date: str
    round: str
    length: int
    # None if the match is not rated.
    change: float | None
    # The rating after it.
    elo: float


def gain(lead: float, length: int) -> float:
    """What the winner takes from the loser. `lead` is the winner's rating less the loser's."""
    # The bound keeps the power from overflowing, and is far past any effect on a rating.
    odds: float = 10 ** min(lead * sqrt(length) / 2000, 100)
    return 4 * sqrt(length) / (1 + odds)


def rate(ties: Iterable[Tie]) -> tuple[dict[str, list[Step]], list[Note]]:
    """Each player's matches in the given order, and notes on those that have no length."""
    ratings: dict[str, float] = defaultdict(lambda: START)
    histories, notes = defaultdict(list), []
    for tie in ties:
        match, changes = tie.summary, {}
        if tie.is_played and match.length and match.victor is not None:
            winner, loser = match.names[match.victor], match.names[match.victor.opponent]
            points = gain(ratings[winner] - ratings[loser], match.length)
            changes = {winner: points, loser: -points}
        elif tie.is_played:
            words = " v ".join(match.names), " is left out of the Elo ratings: it has no length"
            notes.append(Note(words, place=match.place))
        for name, meeting in tie.meetings.items():
            ratings[name] += changes.get(name, 0)
            step = Step(
                meeting, match.date, tie.round, match.length, changes.get(name), ratings[name]
            )
            histories[name].append(step)
    return histories, notes[:_MOST_NAMED] + grouped(notes[_MOST_NAMED:])
