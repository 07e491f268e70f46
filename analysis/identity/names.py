"""Players' names: which spellings are one person, and which merely look alike."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations

from blotbook.notation.records import Player
from blotbook.notation.wording import folded, straightened

_NOBODY = ("", "?", "??", "???", "-", "*", "bye", "nn", "n.n.", "unknown")
_UNKNOWN = {*_NOBODY, "white"}, {*_NOBODY, "black"}
# More names than this under one key are a series, such as "Player 1", and not typos.
_LARGEST_GROUP = 8
_COMPARED_LETTERS = 60
_SMALL_ROSTER = 200
_RESEMBLING = 0.45


@lru_cache(1 << 16)
def name_key(name: str) -> str:
    """Letter case, spacing and the style of an apostrophe never tell two names apart."""
    return " ".join(unicodedata.normalize("NFKC", straightened(name)).casefold().split())


def is_unknown(name: str, player: Player) -> bool:
    """Whether a name stands for no player in particular."""
    return name_key(name) in _UNKNOWN[player]


class Aliases:
    """Maps each spelling to one name: its alias's, or else the spelling first seen."""

    def __init__(self, pairs: Iterable[tuple[str, str]] = ()) -> None:
        pairs = [*pairs]
        self._aliases = {name_key(alias): name.strip() for alias, name in pairs}
        self._unused = {name_key(alias): alias for alias, _ in pairs}
        self._spellings = {name_key(name): name for name in self._aliases.values()}

    @property
    def unused(self) -> list[str]:
        return [*self._unused.values()]

    def leads_to(self, name: str) -> str:
        # An alias may lead to another. Counting the steps guards against a cycle.
        for _ in self._aliases:
            if name_key(name) not in self._aliases:
                break
            self._unused.pop(name_key(name), None)
            name = self._aliases[name_key(name)]
        return name

    def __call__(self, name: str) -> str:
        name = self.leads_to(name)
        return self._spellings.setdefault(name_key(name), name)


class Roster:
    """The players of an event, as its director spells them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {name_key(name): name for name in reversed([*names])}
        self.names = [*reversed(self._names.values())]

    def spelling(self, name: str) -> str | None:
        return self._names.get(name_key(name))

    def nearest(self, name: str) -> list[str]:
        """The names that this one most resembles, if it resembles any."""
        words = words_of(name)
        others = {other: words_of(other) for other in self.names}
        # Sharing a first letter is cheap to test, and few slips change them all.
        initials = {word[0] for word in words}
        likeness = {
            other: _likeness(words, theirs)
            for other, theirs in others.items()
            if len(others) <= _SMALL_ROSTER or not initials.isdisjoint(w[0] for w in theirs)
        }
        best = max(likeness.values(), default=0)
        return [other for other, each in likeness.items() if each == best >= _RESEMBLING][:3]


def official_names(
    names: tuple[str, str], aliases: Aliases, roster: Roster | None
) -> tuple[str, str]:
    """Both players as the event's table has them."""
    white, black = ((roster and roster.spelling(name)) or name for name in map(aliases, names))
    return white, black


def _likeness(written: list[str], listed: list[str]) -> float:
    """A name may have been written whole, in another order, or in part."""
    ours = " ".join(written)
    if ours in _shortened(listed):
        return 0.95
    forms = (" ".join(listed), " ".join(reversed(listed)))
    whole = max(SequenceMatcher(None, ours, form).ratio() for form in forms)
    parts = (0.9 * SequenceMatcher(None, ours, word).ratio() for word in listed)
    return max([whole, *parts])


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", folded(name[:_COMPARED_LETTERS]))


def _keys(words: list[str]) -> set[str]:
    """Names that look alike share one of these, so only those need be compared."""
    joined = " ".join(words)
    keys = {joined, *(joined[:at] + joined[at + 1 :] for at in range(len(joined)))}
    return keys | {" ".join(sorted(words)), " ".join([joined[:1], *words[1:][-1:]])}


def _shortened(words: list[str]) -> set[str]:
    """What is left of a name without its first or last word, or with one word alone."""
    kept = (words[:1], words[-1:], words[1:], words[:-1], words[:1] + words[-1:])
    return {" ".join(part) for part in kept if 0 < len(part) < len(words)}


def look_alike(one: str, other: str) -> bool:
    """Whether they differ only by a typo, accents, word order, or a word shortened or left out."""
    first, second = words_of(one), words_of(other)
    a, b = " ".join(first), " ".join(second)
    # "Player 1" and "Player 2" are numbered to tell them apart.
    if sorted(re.findall(r"\d+", a)) != sorted(re.findall(r"\d+", b)):
        return False
    if sorted(first) == sorted(second) or a in _shortened(second) or b in _shortened(first):
        return True
    fewest = min(len(first), len(second))
    if fewest > 1 and first[1 - fewest :] == second[1 - fewest :]:
        short, long = sorted((first[0], second[0]), key=len)
        if long.startswith(short):
            return True
    return SequenceMatcher(None, a, b).ratio() >= 0.85


def near_duplicates(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The pairs that look alike."""
    words = {name: words_of(name) for name in dict.fromkeys(names)}
    order = {name: index for index, name in enumerate(words)}
    whole = {" ".join(own) for own in words.values()}
    sharing: dict[str, list[str]] = {}
    for name, own in words.items():
        if not own:
            continue
        for key in _keys(own) | (_shortened(own) & whole):
            sharing.setdefault(key, []).append(name)
    groups = (group for group in sharing.values() if len(group) <= _LARGEST_GROUP)
    pairs = {pair for group in groups for pair in combinations(group, 2)}
    for first, second in sorted(pairs, key=lambda pair: (order[pair[1]], order[pair[0]])):
        if look_alike(first, second):
            yield first, second
