"""Players' names: which spellings are one person, and which only look it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher


def name_key(name: str) -> str:
    """Letter case and spacing never tell two names apart."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Aliases:
    """Maps each spelling to one name: its alias's, or else the spelling first seen."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        self._aliases = {name_key(alias): name.strip() for alias, name in pairs}
        self._spellings = {name_key(name): name for name in self._aliases.values()}

    def __call__(self, name: str) -> str:
        # An alias may lead to another. Counting the steps keeps a circle from running for ever.
        for _ in self._aliases:
            if name_key(name) not in self._aliases:
                break
            name = self._aliases[name_key(name)]
        return self._spellings.setdefault(name_key(name), name)


def _words(name: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", bare.casefold())


def _look_alike(first: list[str], second: list[str]) -> bool:
    if sorted(first) == sorted(second):
        return True
    a, b = " ".join(first), " ".join(second)
    # "Player 1" and "Player 2" are numbered to tell them apart.
    if re.findall(r"\d+", a) != re.findall(r"\d+", b):
        return False
    if len(first) == len(second) > 1 and first[1:] == second[1:]:
        short, long = sorted((first[0], second[0]), key=len)
        if long.startswith(short):
            return True
    matcher = SequenceMatcher(None, a, b)
    return matcher.quick_ratio() >= 0.85 and matcher.ratio() >= 0.85


def near_duplicates(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs that differ by a typo, accents, word order or a shortened first name."""
    # Only names that share the start or end of a word are compared, which keeps this quick.
    seen: dict[str, list[tuple[str, list[str]]]] = {}
    for name in names:
        words = _words(name)
        keys = {key for word in words if not word.isdigit() for key in (word[:3], word[-3:])}
        digits = "".join(filter(str.isdigit, name))
        rivals = {other: theirs for key in keys for other, theirs in seen.get(key + digits, ())}
        yield from ((other, name) for other in sorted(rivals) if _look_alike(rivals[other], words))
        for key in keys:
            seen.setdefault(key + digits, []).append((name, words))
