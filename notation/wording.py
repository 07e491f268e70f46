"""Small pieces of English."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_TYPOGRAPHY = str.maketrans("’‘ʼ´`‐‑–", "'''''---")
_ODD_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f\u205f]")


def listed(items: Iterable[object], joint: str = "and") -> str:
    """`a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {joint} {last}" if others else last


def listed_briefly(items: Sequence[object]) -> str:
    """`a, b, c and 4 more`."""
    return listed([*items[:3], f"{len(items) - 3:,} more"] if len(items) > 3 else items)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def straightened(name: str) -> str:
    """A name with the apostrophes and hyphens of a keyboard, which word processors replace."""
    return name.translate(_TYPOGRAPHY)


def with_plain_spaces(text: str) -> str:
    """Word processors and web pages put in spaces that do not break, or are of other widths."""
    return text if text.isascii() else _ODD_SPACE.sub(" ", text)


def folded(name: str) -> str:
    """A name without its case and its accents."""
    letters = unicodedata.normalize("NFKD", straightened(name))
    return "".join(c for c in letters if not unicodedata.combining(c)).casefold()


def the_points(points: list[int]) -> str:
    return "the " + listed(f"{point}-point" for point in points)
