"""The day of each match, from dates that may be written in several ways."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cache

from blotbook.analysis.identity.summary import MatchSummary
from blotbook.notation.dates import possible_dates

# What comes first in a date that is all figures. The commonest habit leads.
_HABITS = ("day", "month", "year")
_FIGURES = re.compile(r"\b(\d\d?)[-./] ?(\d\d?)[-./] ?(\d+)")
# A habit that spreads the dates over this many more years than another is not the club's.
_SPREAD = 3


def _readings(text: str) -> dict[str, date]:
    """By habit. There are none unless the date is all figures, with no long year in front."""
    found = _FIGURES.search(text[:100])
    if not found:
        return {}
    a, b, c = map(int, found.groups())
    meant = {"day": (b, a), "month": (a, b), "year": (b, c)}
    days = possible_dates(text)
    return {h: day for h in _HABITS for day in sorted(days) if (day.month, day.day) == meant[h]}


class Days:
    """`3/4/26` is read as the other dates of its file must be, or else as those of the event."""

    def __init__(self, records: Sequence[MatchSummary]) -> None:
        self._possible = cache(possible_dates)
        self._readings = {text: _readings(text) for text in {each.date for each in records}}
        self._of_file: dict[str, set[str]] = defaultdict(lambda: {*_HABITS})
        for record in records:
            self._of_file[record.path] &= {*(self._readings[record.date] or _HABITS)}
        sure = (days for days in map(self._possible, self._readings) if len(days) == 1)
        self._years = {day.year for days in sure for day in days}

        figures = [*filter(None, self._readings.values())]
        spreads = {}
        for habit in (h for h in _HABITS if all(h in each for each in figures)):
            years = self._years | {each[habit].year for each in figures}
            spreads[habit] = max(years, default=0) - min(years, default=0)
        fitting = [h for h in spreads if spreads[h] < min(spreads.values()) + _SPREAD]
        # Those that the event may have, the likeliest first.
        self.habits = fitting or [*_HABITS[:2]]

    def is_open(self, record: MatchSummary) -> bool:
        return len({self.of([record], habit) for habit in self.habits}) > 1

    def of(self, records: Sequence[MatchSummary], habit: str) -> date | None:
        """The day of a match, from whichever of its records leaves least doubt."""
        for record in sorted(records, key=lambda each: len(self._possible(each.date))):
            days = self._possible(record.date)
            if not days and record.date and len(self._years) == 1:
                days = self._possible(f"{record.date} {min(self._years)}")
            if len(days) == 1:
                return min(days)
            if readings := self._readings[record.date]:
                fitting = self._of_file[record.path] or readings
                return readings[next(h for h in (habit, *_HABITS) if h in fitting)]
        return None
