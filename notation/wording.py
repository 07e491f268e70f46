"""Small pieces of English."""

import unicodedata
from collections.abc import Iterable


def listed(items: Iterable[object], joint: str = "and") -> str:
    """`a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def folded(name: str) -> str:
    """A name without its case and its accents."""
    letters = unicodedata.normalize("NFKD", name)
    return "".join(c for c in letters if not unicodedata.combining(c)).casefold()
