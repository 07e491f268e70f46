"""What many matches show of one player: the rating, where the equity goes, the worst mistakes."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from blotbook.analysis.decisions import LEAST_LOSS, GameReview, Located, MatchReview, Tally
from blotbook.analysis.identity.transcripts import FirstSeen
from blotbook.analysis.replay.results import GameReplay
from blotbook.analysis.studies.filters import Filter
from blotbook.analysis.studies.leaks import (
    FEWEST_DECISIONS,
    LEAK,
    Evidence,
    Loss,
    Weakness,
    weaknesses,
)
from blotbook.analysis.studies.ratings import Rating, Sample
from blotbook.analysis.studies.themes import Theme, direction_of, themes_of
from blotbook.analysis.themes.kinds import KINDS, kinds_of
from blotbook.analysis.themes.plans import PHASES, PLANS
from blotbook.notation.dates import read_date
from blotbook.notation.records import Player

_THEMES = 3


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
    kinds: dict[str, Cost]
    evidence: Evidence

    @property
    def completeness(self) -> tuple[int, bool]:
        return self.turns, self.whole.day is not None


def _measured(
    decisions: list[tuple[Located, list[Theme]]], game: GameReplay, tally: Tally, match: int
) -> _Game:
    first = decisions[0][0]
    blank = Sample(game.events[0].before.rules.variant.name, read_date(first.date))
    whole, kinds, losses = replace(blank), defaultdict[str, Cost](Cost), []
    samples = defaultdict[Theme, Sample](lambda: replace(blank))
    for (decision, *_), themes in decisions:
        whole.add(decision.counts, decision.loss)
        for theme in themes:
            samples[theme].add(decision.counts, theme.loss_in(decision))
        by_kind, is_mistake = kinds_of(decision), decision.is_mistake
        for kind, loss in by_kind.items():
            kinds[kind].loss += loss
        if is_mistake:
            kinds[max(by_kind, key=by_kind.__getitem__)].mistakes += 1
        for part, loss in decision.parts.items():
            if loss > 0:
                within = tuple(theme for theme in themes if theme.part in (None, part))
                direction = direction_of(decision, part) if is_mistake else None
                losses.append(Loss(within, loss, is_mistake and loss >= LEAST_LOSS, direction))
    return _Game(
        first.path, match, game.turns, tally, whole, kinds, Evidence(dict(samples), losses)
    )


class Study:
    """It keeps a few figures a game, and no more mistakes than are wanted."""

    def __init__(self, name: str, top: int, wanted: Filter) -> None:
        """A filter on the loss narrows only the worst mistakes, since it would bias a rating."""
        self.name, self.top, self.wanted = name, top, wanted
        self._games: dict[object, _Game] = {}
        self._worst: list[tuple[object, Located]] = []
        self._examples = defaultdict[Theme, list[tuple[object, Located]]](list)
        self._ranked: list[Weakness] | None = None

    def add(
        self, review: MatchReview, path: str, number: int, player: Player, known: FirstSeen
    ) -> None:
        """Takes one side of a match. Of two records of a game, the fuller one counts."""
        self._ranked = None
        own = (each for each in review.located(path, number) if each.decision.player is player)
        taken = (each for each in own if self.wanted.takes(each.decision) and not each.decision.aid)
        for index, group in groupby(taken, lambda each: each.game - 1):
            decisions, replay = [*group], review.replay.games[index]
            tally = Tally.of([GameReview([each.decision for each in decisions], 0)], player)
            themed = [(each, [*themes_of(each.decision)]) for each in decisions]
            game = _measured(themed, replay, tally, known.match)
            # With an alias, a player may have both sides of a game.
            key = known.games[index], player is replay.events[0].before.player
            if (other := self._games.get(key)) and other.completeness >= game.completeness:
                continue
            self._games[key] = game
            self._keep_examples(key, themed, replaces=other is not None)
            mistakes = (each for each in decisions if each.decision.is_mistake)
            marked = [(key, each) for each in mistakes if self.wanted.takes_loss(each.decision)]
            kept = [each for each in self._worst if each[0] != key]
            self._worst = sorted(kept + marked, key=lambda each: -each[1].decision.loss)[: self.top]

    def _keep_examples(
        self, key: object, decisions: list[tuple[Located, list[Theme]]], *, replaces: bool
    ) -> None:
        if replaces:
            for kept in self._examples.values():
                kept[:] = (each for each in kept if each[0] != key)
        for located, themes in decisions:
            for theme in themes:
                if theme.loss_in(located.decision) >= LEAST_LOSS:
                    kept = self._examples[theme]
                    kept.append((key, located))
                    kept.sort(key=lambda each: theme.weight_of(each[1].decision), reverse=True)
                    del kept[_THEMES:]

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
    def _weaknesses(self) -> list[Weakness]:
        if self._ranked is not None:
            return self._ranked
        totals = {name: Sample.total(games) for name, games in self.by_variant.items()}
        examples = {
            theme: [example for _, example in kept]
            for theme, kept in self._examples.items()
            if kept
        }
        ranked = weaknesses([game.evidence for game in self._games.values()], totals, examples)
        self._ranked = [*islice(ranked, _THEMES), *takewhile(lambda each: each.gain > 0, ranked)]
        return self._ranked

    @property
    def themes(self) -> list[Weakness]:
        """The three whose mending would gain most. There are none if nothing was lost."""
        return self._weaknesses[:_THEMES]

    @property
    def leaks(self) -> list[Weakness] | None:
        """None if there are too few decisions to tell."""
        if self.rating.decisions < FEWEST_DECISIONS:
            return None
        return [each for each in self._weaknesses if each.sureness == LEAK]

    @property
    def plans(self) -> dict[str, Rating]:
        """Each game plan that came up, whichever side had it, and always the four phases."""
        found: dict[str, list[Sample]] = {plan: [] for plan in PLANS}
        for game in self._games.values():
            sides = defaultdict[str, list[Sample]](list)
            for theme, sample in game.evidence.samples.items():
                if plan := dict(theme.options).get("plan"):
                    sides[plan].append(sample)
            for plan, samples in sides.items():
                found[plan].append(Sample.total(samples))
        return {plan: Rating.of(games) for plan, games in found.items() if games or plan in PHASES}

    @property
    def by_variant(self) -> dict[str, list[Sample]]:
        names = dict.fromkeys(game.variant for game in self.games)
        return {name: [game for game in self.games if game.variant == name] for name in names}

    @property
    def variants(self) -> dict[str, Rating]:
        return {name: Rating.of(games) for name, games in self.by_variant.items()}
