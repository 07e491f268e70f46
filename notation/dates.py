"""Dates as people and programs write them."""

import re
from contextlib import suppress
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def spelled_date(date: str, separator: str) -> str:
    """A date that starts with its year, in one format's spelling. Any other is left as it is."""
    found = re.fullmatch(r"\s*(\d{4})[-./](\d\d?)[-./](\d\d?)\s*", date)
    return separator.join(part.zfill(2) for part in found.groups()) if found else date


def read_date(text: str) -> date | None:
    """The day, unless the text leaves it open: `3/4/2026` is in March or in April."""
    numbers = re.findall(r"[0-9]+", text[:100])
    months = [n for n, name in enumerate(_MONTHS, 1) if re.search(rf"\b{name}", text[:100], re.I)]
    readings = set()
    if len(months) == 1 and numbers[1:]:
        day, year = sorted(numbers[:2], key=len)
        readings = {(int(year), months[0], int(day))}
    elif numbers[2:]:
        first, second, third = map(int, numbers[:3])
        readings = {(first, second, third), (third, second, first)}
        # Nobody puts the month first in a date with dots.
        readings |= set() if re.match(r"\s*\d+\.", text) else {(third, first, second)}
    days = set()
    for reading in (reading for reading in readings if 1000 <= reading[0] <= 9999):
        with suppress(ValueError, OverflowError):
            days.add(date(*reading))
    return days.pop() if len(days) == 1 else None
