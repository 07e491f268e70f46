"""When a match was played. A fact that is missing matches any, and a different one none."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Iterable, Iterator
from datetime import date
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from blotbook.analysis.identity.names import name_key, words_of
from blotbook.analysis.identity.round_names import round_name
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.notation.dates import possible_dates, read_date


def _day(written: str, known: Collection[date]) -> str:
    """A date that cannot be told from the known ones counts as missing."""
    if not written:
        return ""
    if not (days := possible_dates(written)):
        years = {day.year for day in known}
        days = {day for year in years for day in possible_dates(f"{written} {year}")}
    fitting = days if len(days) == 1 else {day for day in days if day in known}
    if len(fitting) == 1:
        return fitting.pop().isoformat()
    return name_key(written) if days and not fitting else ""


def _minute(written: str) -> str:
    """`19.30`, `19:30:05` and `7:30 pm` are one time. So is `7:30`, which may mean either."""
    found = re.match(r"(\d\d?)[:.h](\d\d)", written)
    return f"{int(found[1]) % 12}:{found[2]}" if found else ""


@lru_cache(1024)
def may_be_one_event(first: str, second: str) -> bool:
    """People spell an event in many ways, as in `Spring Cup` and `Spring Cup 2027`."""
    ours, theirs = words_of(first), words_of(second)
    if {*ours} <= {*theirs} or {*theirs} <= {*ours}:
        return True
    return SequenceMatcher(None, " ".join(ours), " ".join(theirs)).ratio() >= 0.75


class Occasion(NamedTuple):
    round: str
    day: str
    time: str
    # The number that a site gave the match.
    match_id: str

    def agrees_with(self, other: "Occasion") -> bool:
        return all(a == b or not (a and b) for a, b in zip(self, other, strict=True))

    def pins_down(self, other: "Occasion") -> bool:
        """Whether both give the same round, time or ID. A day has room for many matches."""
        return any(a and a == b for a, b in zip(self._replace(day=""), other, strict=True))

    def filled_from(self, other: "Occasion") -> "Occasion":
        return Occasion(*(ours or theirs for ours, theirs in zip(self, other, strict=True)))


def occasions_of(records: Collection[MatchSummary]) -> list[Occasion]:
    """A date such as 3/4/2026 is whichever of its two days another of the records has."""
    written = {record.date for record in records}
    known = {day for text in written if (day := read_date(text))}
    days = {text: _day(text, known) for text in written}
    return [
        Occasion(round_name(each.round), days[each.date], _minute(each.time), each.match_id)
        for each in records
    ]


class OccasionIndex:
    """Finds a match by a key and an occasion that agrees with its own, without a scan."""

    def __init__(self, occasions: Iterable[Occasion]) -> None:
        """`occasions` are all that will be looked up."""
        # A match is filed once for each set of facts that a search may state.
        self._stated = {tuple(map(bool, occasion)) for occasion in {*occasions}}
        self._numbers: dict[Hashable, list[int]] = defaultdict(list)
        # How many at the start of each list are known to be taken.
        self._passed: Counter[Hashable] = Counter()

    def add(self, key: Hashable, occasion: Occasion, number: int) -> None:
        for stated in self._stated:
            facts = (
                fact if wanted else None for fact, wanted in zip(occasion, stated, strict=True)
            )
            self._numbers[key, *facts].append(number)

    def find(
        self, key: Hashable, occasion: Occasion, taken: Container[int] = (), *, surely: bool = False
    ) -> Iterator[int]:
        """Those that are not taken, and that agree best first. What is taken must stay so.

        With `surely`, they must state one of the occasion's facts too.
        """
        for facts in product(*((fact, "") if fact else (None,) for fact in occasion)):
            place = (key, *facts)
            numbers = self._numbers.get(place, ()) if any(facts) or not surely else ()
            for at in range(self._passed[place], len(numbers)):
                if numbers[at] not in taken:
                    yield numbers[at]
                elif at == self._passed[place]:
                    self._passed[place] += 1
