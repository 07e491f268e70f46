"""What only its match can tell about a line: who a name is, and whether turns have re-rolls."""

import re
from functools import cached_property
from typing import NamedTuple

from blotbook.notation.records import Holds, Match, Player, SideLine
from blotbook.notation.wording import folded

# What may come before a player: a turn's number, or the cube's value.
_LEAD = re.compile(r"\s*(?:\d{1,6}\s*[.)]|cube\s+\d+)?\s*", re.I)
_WORD = re.compile(r"[^\s,:]+")
_SURNAME = re.compile(r"[^\W\d_](?:['-]?[^\W\d_])+")
_LONGEST_NAME = 8


def _words(name: str) -> tuple[str, ...]:
    """Without case, accents or full stops."""
    return tuple(word.strip(".") for word in _WORD.findall(folded(name)))


class Naming(NamedTuple):
    """The stretch of a line that names a player, and everyone whom it could be."""

    start: int
    end: int
    players: tuple[Player, ...]

    def lettered(self, text: str, player: Player) -> str:
        """The line with a letter instead, and everything else where it was."""
        return text[: self.start] + player.letter.ljust(self.end - self.start) + text[self.end :]

    def replaced(self, text: str, name: str) -> str:
        return f"{text[: self.start]}{name} {text[self.end :].lstrip()}"


class Scribe:
    """Looks things up in the match lazily, since a tidy line needs none of them."""

    def __init__(self, match: Match | None = None) -> None:
        self.match = match or Match()

    @cached_property
    def names(self) -> tuple[str, str]:
        return self.match.names

    @cached_property
    def _spellings(self) -> dict[tuple[str, ...], tuple[Player, ...]]:
        """A letter beats a whole name, which beats a first name, which beats any other word."""
        found: dict[tuple[str, ...], tuple[Player, ...]] = {}
        names = [*map(_words, self.names)]
        for spellings in (
            [[(word,) for word in name[1:] if _SURNAME.fullmatch(word)] for name in names],
            [[name[:1]] for name in names],
            [[name] for name in names],
            [[(player.letter.lower(),), (player.name.lower(),)] for player in Player],
        ):
            for spelling in (*spellings[0], *spellings[1]):
                found[spelling] = tuple(p for p in Player if spelling in spellings[p])
        return found

    def forget_names(self) -> None:
        """Clears the cached names, after the match's tags have changed."""
        for remembered in ("names", "_spellings"):
            vars(self).pop(remembered, None)

    def namings(self, text: str) -> list[Naming]:
        """Each run of words at the start that could be a name, longest first."""
        lead = _LEAD.match(text)
        start, found = lead.end() if lead else 0, []
        for _, word in zip(range(_LONGEST_NAME), _WORD.finditer(text, start), strict=False):
            players = self._spellings.get(_words(text[start : word.end()]), ())
            found.append(Naming(start, word.end() + text.startswith(":", word.end()), players))
        return found[::-1]

    def named(self, text: str) -> Naming | None:
        """The longest name of a player that the line starts with."""
        return next((naming for naming in self.namings(text) if naming.players), None)

    def called(self, name: str) -> Player | None:
        """The one player whom a name means. A player named White comes before that colour."""
        named = [player for player in Player if _words(self.names[player]) == _words(name)]
        players = named if len(named) == 1 else self._spellings.get(_words(name), ())
        return players[0] if len(players) == 1 else None

    @property
    def depth(self) -> int:
        """How many side lines are open."""
        depth, last = 0, self.match.games[-1].statements[-1:] if self.match.games else []
        while last and isinstance(line := last[0], SideLine) and not line.is_closed:
            depth, last = depth + 1, line.statements[-1:]
        return depth

    @property
    def expects_rerolls(self) -> bool:
        opening = self.match.games[-1].statements[:8] if self.match.games else ()
        return self.match.has_held_pairs or Holds in map(type, opening)
