"""An event's matches in order of date and round, and then as they are written."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate

from blotbook.analysis.identity.notes import Note, grouped
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.tournament.days import Days
from blotbook.analysis.tournament.rounds import Rounds, Tie


class Timeline:
    def __init__(self, matches: Sequence[tuple[Tie, list[MatchSummary]]]) -> None:
        """`matches` are as written, each with its records. The one that places it is the first."""
        self._matches = matches
        self._days = Days([record for _, records in matches for record in records])
        self.rounds = Rounds([tie for tie, _ in matches], self._read(self._days.habits[0]))

    def _read(self, habit: str) -> list[date | None]:
        return [self._days.of(records, habit) for _, records in self._matches]

    def _days_of_rounds(self) -> dict[str, date]:
        """Empty unless each round has at most one day, and they follow one another."""
        names = [*filter(None, self.rounds.names)]
        days = [self.rounds.days[name] for name in names]
        known = [day for some in days for day in some]
        if not known or any(len(some) > 1 for some in days) or known != sorted(known):
            return {}
        latest = accumulate((max(some, default=date.min) for some in days), max)
        return dict(zip(names, latest, strict=True))

    def _order(self, habit: str) -> list[int]:
        """A match with no date has its round's, or stays where it is in its file, or comes last."""
        places = {name: place for place, name in enumerate(self.rounds.names)}
        of_rounds, keys = self._days_of_rounds(), []
        dated = [*zip(self._matches, self._read(habit), strict=True)]
        # At the top of a file, the first date below stands in for the one above.
        above = {records[0].path: day for (_, records), day in reversed(dated) if day}
        for (tie, (record, *_)), day in dated:
            above[record.path] = day or of_rounds.get(tie.round) or above.get(record.path, date.max)
            keys.append((above[record.path], places[tie.round]))
        return sorted(range(len(keys)), key=keys.__getitem__)

    def ties(self) -> tuple[list[Tie], list[Note]]:
        """In order, with notes on wherever that order is assumed."""
        habit, *rivals = self._days.habits
        order, notes = self._order(habit), []
        if any(self._order(rival) != order for rival in rivals):
            record = next(r for _, some in self._matches for r in some if self._days.is_open(r))
            words = (
                f"The Elo ratings assume that a date such as {record.date} has its {habit} first"
            )
            notes.append(Note((words,), "write dates as 2026-03-14", place=record.place))
        if any(tie.summary.date for tie, _ in self._matches):
            days = zip(self._matches, self._read(habit), strict=True)
            undated = (tie.summary for (tie, _), day in days if tie.is_played and not day)
            notes += grouped([_undated(match) for match in undated if match.length])
        return [self._matches[number][0] for number in order], notes


def _undated(match: MatchSummary) -> Note:
    lack = f"a date that cannot be read, {match.date[:40]}" if match.date else "no date"
    words = f" has {lack}, so its place in the order of the Elo ratings is assumed"
    return Note((" v ".join(match.names), words), place=match.place)
