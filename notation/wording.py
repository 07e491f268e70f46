"""Small pieces of English."""

import unicodedata
from collections.abc import Iterable, Sequence

_TYPOGRAPHY = str.maketrans("’‘ʼ´`‐‑–", "'''''---")


def listed(items: Iterable[object], joint: str = "and") -> str:
    """`a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def listed_briefly(items: Sequence[object], most: int = 3) -> str:
    """`a, b, c and 4 more`."""
    rest = [f"{len(items) - most:,} more"] if len(items) > most else []
    return listed([*items[:most], *rest])


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def straightened(name: str) -> str:
    """A name with the apostrophes and hyphens of a keyboard, which word processors replace."""
    return name.translate(_TYPOGRAPHY)


def folded(name: str) -> str:
    """A name without its case and its accents."""
    letters = unicodedata.normalize("NFKD", straightened(name))
    return "".join(c for c in letters if not unicodedata.combining(c)).casefold()


def the_points(points: list[int]) -> str:
    return "the " + listed(f"{point}-point" for point in points)
