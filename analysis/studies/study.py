"""What many matches show of one player: the rating, where the equity goes, the worst mistakes."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from blotbook.analysis.decisions import ERROR, GameReview, Located, MatchReview, Tally
from blotbook.analysis.identity.transcripts import FirstSeen
from blotbook.analysis.replay.results import GameReplay
from blotbook.analysis.studies.filters import Filter
from blotbook.analysis.studies.leaks import FEWEST_DECISIONS, Leak, Theme, leaks, themes_of
from blotbook.analysis.studies.ratings import Rating, Sample
from blotbook.analysis.themes.kinds import KINDS, PHASES, kinds_of, phase_of
from blotbook.notation.dates import read_date
from blotbook.notation.records import Player


@dataclass
class Cost:
    """What one kind of mistake has cost."""

    mistakes: int = 0
    loss: float = 0.0


class _Game(NamedTuple):
    path: str
    # Equal for all records of one match.
    match: int
    turns: int
    tally: Tally
    whole: Sample
    phases: dict[str, Sample]
    kinds: dict[str, Cost]
    themes: dict[Theme, Sample]

    @property
    def completeness(self) -> tuple[int, bool]:
        return self.turns, self.whole.day is not None


def _measured(decisions: list[Located], game: GameReplay, tally: Tally, match: int) -> _Game:
    first, setup = decisions[0], game.events[0].before
    blank = Sample(setup.rules.variant.name, read_date(first.date))
    whole, phases = replace(blank), defaultdict[str, Sample](lambda: replace(blank))
    kinds = defaultdict[str, Cost](Cost)
    themes = defaultdict[Theme, Sample](lambda: replace(blank))
    for decision, *_ in decisions:
        phase = phases[phase_of(decision, from_setup=setup.first_turn)]
        for sample in (whole, phase, *(themes[theme] for theme in themes_of(decision))):
            sample.decisions += decision.counts
            sample.loss += decision.loss
            sample.squares += decision.loss**2
        for kind, loss in kinds_of(decision).items():
            kinds[kind].mistakes += decision.is_mistake and loss >= ERROR
            kinds[kind].loss += loss
    return _Game(first.path, match, game.turns, tally, whole, phases, kinds, themes)


class Study:
    """It keeps a few figures a game, and no more mistakes than are wanted."""

    def __init__(self, name: str, top: int, wanted: Filter) -> None:
        """A filter on the loss narrows only the worst mistakes, since it would bias a rating."""
        self.name, self.top, self.wanted = name, top, wanted
        self._games: dict[object, _Game] = {}
        self._worst: list[tuple[object, Located]] = []

    def add(
        self, review: MatchReview, path: str, number: int, player: Player, known: FirstSeen
    ) -> None:
        """Takes one side of a match. Of two records of a game, the fuller one counts."""
        own = (each for each in review.located(path, number) if each.decision.player is player)
        taken = (each for each in own if self.wanted.takes(each.decision) and not each.decision.aid)
        for index, group in groupby(taken, lambda each: each.game - 1):
            decisions, replay = [*group], review.replay.games[index]
            tally = Tally.of([GameReview([each.decision for each in decisions], 0)], player)
            game = _measured(decisions, replay, tally, known.match)
            # With an alias, a player may have both sides of a game.
            key = known.games[index], player is replay.events[0].before.player
            if (other := self._games.get(key)) and other.completeness >= game.completeness:
                continue
            self._games[key] = game
            mistakes = (each for each in decisions if each.decision.is_mistake)
            marked = [(key, each) for each in mistakes if self.wanted.takes_loss(each.decision)]
            kept = [each for each in self._worst if each[0] != key]
            self._worst = sorted(kept + marked, key=lambda each: -each[1].decision.loss)[: self.top]

    @property
    def games(self) -> list[Sample]:
        return [game.whole for game in self._games.values()]

    @property
    def matches(self) -> int:
        return len({game.match for game in self._games.values()})

    @property
    def undated(self) -> list[str]:
        """The file of each match that has no clear date."""
        games = (game for game in self._games.values() if game.whole.day is None)
        return [*{game.match: game.path for game in games}.values()]

    @property
    def worst(self) -> list[Located]:
        return [mistake for _, mistake in self._worst]

    @property
    def tally(self) -> Tally:
        total = Tally()
        for game in self._games.values():
            total.add(game.tally)
        return total

    @property
    def rating(self) -> Rating:
        return Rating.of(self.games)

    @property
    def kinds(self) -> dict[str, Cost]:
        costs = {k: [g.kinds[k] for g in self._games.values() if k in g.kinds] for k in KINDS}
        return {
            kind: Cost(sum(cost.mistakes for cost in some), sum(cost.loss for cost in some))
            for kind, some in costs.items()
        }

    @property
    def leaks(self) -> list[Leak] | None:
        """None if there are too few decisions to tell."""
        if self.rating.decisions < FEWEST_DECISIONS:
            return None
        themes = defaultdict[Theme, list[Sample]](list)
        for game in self._games.values():
            for theme, sample in game.themes.items():
                themes[theme].append(sample)
        return leaks(themes, self.variants)

    @property
    def phases(self) -> dict[str, Rating]:
        games = self._games.values()
        return {p: Rating.of(game.phases[p] for game in games if p in game.phases) for p in PHASES}

    @property
    def variants(self) -> dict[str, Rating]:
        names = dict.fromkeys(game.variant for game in self.games)
        return {name: Rating.of(g for g in self.games if g.variant == name) for name in names}
