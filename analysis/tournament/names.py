"""Players' names: which spellings are one person, and which only look it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher
from itertools import combinations

from blotbook.notation.records import Player

_NOBODY = ("", "?", "??", "???", "-", "*", "bye", "nn", "n.n.", "unknown")
# More names than this with one thing in common are a series, and not slips.
_CROWD = 8
_COMPARED_LETTERS = 60


def name_key(name: str) -> str:
    """Letter case and spacing never tell two names apart."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_unknown(name: str, player: Player) -> bool:
    """Whether a name stands for no player in particular."""
    return name_key(name) in (*_NOBODY, player.name.lower())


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


def _keys(words: list[str]) -> set[str]:
    """Names that look alike share one of these, so only those need be compared."""
    joined = " ".join(words)
    keys = {joined, *(joined[:at] + joined[at + 1 :] for at in range(len(joined)))}
    return keys | {" ".join(sorted(words)), " ".join([joined[:1], *words[1:]])}


def _shortened(words: list[str]) -> set[str]:
    """What is left of a name without its first or last word, or with one word alone."""
    kept = (words[:1], words[-1:], words[1:], words[:-1], words[:1] + words[-1:])
    return {" ".join(part) for part in kept if 0 < len(part) < len(words)}


def _look_alike(first: list[str], second: list[str]) -> bool:
    a, b = " ".join(first), " ".join(second)
    # "Player 1" and "Player 2" are numbered to tell them apart.
    if sorted(re.findall(r"\d+", a)) != sorted(re.findall(r"\d+", b)):
        return False
    if sorted(first) == sorted(second) or a in _shortened(second) or b in _shortened(first):
        return True
    if len(first) == len(second) > 1 and first[1:] == second[1:]:
        short, long = sorted((first[0], second[0]), key=len)
        if long.startswith(short):
            return True
    return SequenceMatcher(None, a, b).ratio() >= 0.85


def near_duplicates(
    names: Iterable[str], apart: Callable[[str, str], bool] = lambda first, second: False
) -> Iterator[tuple[str, str]]:
    """Pairs that differ by a typo, accents, word order, or a word shortened or left out.

    `apart` says of two names that they are known to be two people.
    """
    words = {name: _words(name[:_COMPARED_LETTERS]) for name in names}
    order = {name: index for index, name in enumerate(words)}
    whole = {" ".join(own) for own in words.values()}
    sharing: dict[str, list[str]] = {}
    for name, own in words.items():
        for key in _keys(own) | (_shortened(own) & whole) if own else ():
            sharing.setdefault(key, []).append(name)
    groups = (group for group in sharing.values() if len(group) <= _CROWD)
    pairs = {pair for group in groups for pair in combinations(group, 2)}
    for first, second in sorted(pairs, key=lambda pair: (order[pair[1]], order[pair[0]])):
        if not apart(first, second) and _look_alike(words[first], words[second]):
            yield first, second
