"""Decides whose decisions a study takes from each match, with notes on what may be amiss."""

from collections.abc import Iterable, Iterator

from blotbook.analysis.identity.names import Aliases, Roster, name_key, near_duplicates
from blotbook.analysis.replay.results import MatchReplay
from blotbook.notation.records import Player
from blotbook.notation.wording import listed

_MOST_NAMED = 12


class Subjects:
    """With no names `wanted`, everyone is."""

    def __init__(self, wanted: Iterable[str], aliases: Aliases) -> None:
        self.aliases = aliases
        self._wanted = {name_key(aliases.leads_to(name)): name for name in wanted}
        # Everyone who has games, and who met whom.
        self._names: dict[str, None] = {}
        self._met: set[frozenset[str]] = set()

    def is_wanted(self, name: str) -> bool:
        return not self._wanted or name_key(self.aliases(name)) in self._wanted

    def meet(self, names: tuple[str, str]) -> None:
        """Takes note of the players of a match that has games."""
        spelled = [*map(self.aliases, names)]
        self._names |= dict.fromkeys(spelled)
        self._met.add(frozenset(spelled))

    def choose(self, replay: MatchReplay) -> list[Player]:
        if replay.games:
            self.meet(replay.names)
        return [player for player in Player if self.is_wanted(replay.names[player])]

    def strangers(self) -> Iterator[str]:
        """What to say of each wanted name that has no games."""
        everyone = Roster(self._names)
        for name in (name for key, name in self._wanted.items() if not everyone.spelling(key)):
            message = f"{name} has no games here"
            if nearest := everyone.nearest(name):
                message += f": was {listed(nearest, 'or')} meant?"
            elif 0 < len(self._names) <= _MOST_NAMED:
                message += f": the players are {listed(self._names)}"
            yield message

    def notes(self) -> Iterator[str]:
        yield from (f"the alias {alias} is nobody's name here" for alias in self.aliases.unused)
        for first, second in near_duplicates(self._names):
            if {first, second} in self._met:
                continue
            if self.is_wanted(first) or self.is_wanted(second):
                name, alias = (first, second) if self.is_wanted(first) else (second, first)
                yield f'{name} and {alias} may be one player: if so, add --alias "{alias}={name}"'
        for side in (player.name.title() for player in Player):
            if side in self._names and self.is_wanted(side):
                yield f"{side} stands for whoever had that side in a record without names"
