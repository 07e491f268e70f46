"""What many matches show of one player: the rating, where the equity goes, the worst mistakes."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import groupby

from blotbook.analysis.review.decisions import ERROR, Located, MatchReview, Tally
from blotbook.analysis.review.kinds import KINDS, PHASES, kinds_of, phase_of
from blotbook.analysis.review.ratings import Rating, Sample
from blotbook.notation.dates import read_date
from blotbook.notation.records import Player


@dataclass
class Leak:
    """What one kind of mistake has cost."""

    mistakes: int = 0
    loss: float = 0.0


class Study:
    """It keeps a few figures a game, and no more mistakes than are wanted."""

    def __init__(self, name: str, top: int) -> None:
        self.name, self.top = name, top
        self.matches = self.undated = 0
        self.tally = Tally()
        self.games: list[Sample] = []
        self._kinds: dict[str, Leak] = defaultdict(Leak)
        self._phases: dict[str, list[Sample]] = defaultdict(list)
        self.worst: list[Located] = []

    def add(self, review: MatchReview, path: str, number: int, player: Player) -> None:
        """Takes one side of a match, which is the file's match of that number."""
        own = [each for each in review.located(path, number) if each.decision.player is player]
        if not own:
            return
        blank = Sample(review.replay.rules.variant.name, read_date(own[0].date))
        self.matches += 1
        self.undated += blank.day is None
        self.tally.add(Tally.of(review.games, player))
        for game, decisions in groupby(own, lambda each: each.game):
            from_setup = review.replay.games[game - 1].events[0].before.first_turn
            self._add_game([*decisions], blank, from_setup=from_setup)
        marked = (each for each in own if each.decision.mark)
        self.worst = sorted([*self.worst, *marked], key=lambda each: -each.decision.loss)
        del self.worst[self.top :]

    def _add_game(self, decisions: list[Located], blank: Sample, *, from_setup: bool) -> None:
        whole, phases = replace(blank), defaultdict[str, Sample](lambda: replace(blank))
        for decision, *_ in decisions:
            for sample in (whole, phases[phase_of(decision, from_setup=from_setup)]):
                sample.decisions += decision.counts
                sample.loss += decision.loss
                sample.squares += decision.loss**2
            for kind, loss in kinds_of(decision).items():
                self._kinds[kind].mistakes += loss >= ERROR
                self._kinds[kind].loss += loss
        self.games.append(whole)
        for phase, sample in phases.items():
            self._phases[phase].append(sample)

    @property
    def rating(self) -> Rating:
        return Rating.of(self.games)

    @property
    def kinds(self) -> dict[str, Leak]:
        return {kind: self._kinds.get(kind, Leak()) for kind in KINDS}

    @property
    def phases(self) -> dict[str, Rating]:
        return {phase: Rating.of(self._phases.get(phase, ())) for phase in PHASES}

    @property
    def variants(self) -> dict[str, Rating]:
        names = dict.fromkeys(game.variant for game in self.games)
        return {name: Rating.of(g for g in self.games if g.variant == name) for name in names}
