"""Dates as people and programs write them."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_DAY, _NAME, _YEAR = r"(?P<day>\d\d?)", r"(?P<month>[a-z]{3,9})\.?", r"(?P<year>\d{4}|\d\d(?!:))"
_NUMBER, _TH = r"(?P<month>\d\d?)", r"(?:st|nd|rd|th|\.)?"
_SHAPES = (
    rf"{_YEAR}[-./]{_NUMBER}[-./]{_DAY}",
    rf"{_DAY}[-./] ?{_NUMBER}[-./] ?{_YEAR}",
    # Nobody puts the month first in a date with dots.
    rf"{_NUMBER}[-/]{_DAY}[-/]{_YEAR}",
    rf"{_DAY}{_TH}[ -](?:of )?{_NAME},?[ -]{_YEAR}",
    rf"{_NAME} {_DAY}{_TH},? {_YEAR}",
)


def spelled_date(date: str, separator: str) -> str:
    """A date that starts with its year, in one format's spelling. Any other is left as it is."""
    found = re.fullmatch(r"\s*(\d{4})[-./](\d\d?)[-./](\d\d?)\s*", date)
    return separator.join(part.zfill(2) for part in found.groups()) if found else date


def possible_dates(text: str) -> set[date]:
    """`3/4/2026` is in March or in April."""
    days = set()
    for shape in _SHAPES:
        for found in re.finditer(rf"\b{shape}(?!\d)", text[:100].lower(), re.ASCII):
            named = (n for n, name in enumerate(_MONTHS, 1) if name.startswith(found["month"]))
            with suppress(ValueError):
                month = next(named, None) or int(found["month"])
                year = int(found["year"]) + (2000 if len(found["year"]) == 2 else 0)
                days.add(date(year, month, int(found["day"])))
    return days


def read_date(text: str) -> date | None:
    """The day, unless the text leaves it open."""
    days = possible_dates(text)
    return days.pop() if len(days) == 1 else None
