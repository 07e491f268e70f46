"""When a match was played. A missing event, round or date matches any, and a different one none."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Hashable, Iterable
from datetime import date
from itertools import product
from typing import NamedTuple

from blotbook.analysis.identity.names import name_key
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.notation.dates import possible_dates


def round_name(written: str) -> str:
    """`Round 2`, `R2` and `02` are all round 2."""
    key = name_key(written)
    numbered = re.fullmatch(r"(?:round|rd|r)?\W*0*(\d+)\.?", key)
    return numbered[1] if numbered else key.removeprefix("round").strip()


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


class Occasion(NamedTuple):
    event: str
    round: str
    day: str

    @classmethod
    def of(cls, match: MatchSummary, known_days: Collection[date] = ()) -> "Occasion":
        """A date such as 3/4/2026 is whichever of its two days is among the known ones."""
        event = name_key(match.event).strip("?")
        return cls(event, round_name(match.round), _day(match.date, known_days))

    def agrees_with(self, other: "Occasion") -> bool:
        return all(a == b or not (a and b) for a, b in zip(self, other, strict=True))


class OccasionIndex:
    """Finds a match by a key and an occasion that agrees with its own, without a scan."""

    def __init__(self, occasions: Iterable[Occasion]) -> None:
        """`occasions` are all that will be looked up."""
        # A match is filed once for each set of facts that a search may state.
        self._stated = {tuple(map(bool, occasion)) for occasion in occasions}
        self._numbers: dict[Hashable, list[int]] = defaultdict(list)
        # How many at the start of each list are known to be taken.
        self._passed: Counter[Hashable] = Counter()

    def add(self, key: Hashable, occasion: Occasion, number: int) -> None:
        for stated in self._stated:
            facts = (
                fact if wanted else None for fact, wanted in zip(occasion, stated, strict=True)
            )
            self._numbers[key, *facts].append(number)

    def find(self, key: Hashable, occasion: Occasion, taken: Container[int] = ()) -> int | None:
        """The first that is not taken, of those that agree best. What is taken must stay so."""
        for facts in product(*((fact, "") if fact else (None,) for fact in occasion)):
            place = (key, *facts)
            numbers = self._numbers.get(place, ())
            for at in range(self._passed[place], len(numbers)):
                if numbers[at] not in taken:
                    return numbers[at]
                self._passed[place] += 1
        return None
