"""A graded decision, and a player's totals. Equities are the decider's, at a cube of 1."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from blotbook.analysis.engine.advice import Candidate, Chances
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Action, Roll, play_text
from blotbook.notation.records import Player, Turn

ERROR, BLUNDER = 0.02, 0.08
GRADES = {"": "slip", "?!": "doubtful", "?": "error", "??": "blunder"}
"""The name of each mark, the mildest first."""
RATING = 500
# Any less rounds to nothing.
LEAST_LOSS = 0.0005


def equity_text(equity: float, *, rough: bool) -> str:
    return f"≈{equity:+.3f}" if rough else f"{equity:+.3f}"


def mark_of(loss: float, sure_loss: float) -> str:
    if loss < ERROR:
        return ""
    if loss < sure_loss:
        return "?!"
    return "??" if loss >= BLUNDER else "?"


class Option(NamedTuple):
    """A play or a cube action."""

    text: str
    equity: float
    chances: Chances
    play: Play | None = None
    actions: tuple[Action, ...] = ()
    plies: int = 0
    # It was searched less deeply than the best play.
    is_rough: bool = False

    @classmethod
    def of(cls, candidate: Candidate, situation: Situation) -> "Option":
        actions = situation.rules.notate(situation.position, candidate.play)
        return cls(
            play_text(actions),
            candidate.equity,
            candidate.chances,
            candidate.play,
            actions,
            candidate.plies,
            candidate.is_rough,
        )

    @property
    def equity_text(self) -> str:
        return equity_text(self.equity, rough=self.is_rough)

    def __str__(self) -> str:
        return f"{self.play.roll}: {self.text}" if self.play else self.text


class Decision(NamedTuple):
    event: Event
    player: Player
    played: Option
    # Best first: the best play of each held pair, other good plays, or every cube action.
    options: tuple[Option, ...]
    # The loss, split by what went wrong: "pair", "play", "cube", "transfer", "move" or "charge".
    parts: dict[str, float]
    # A choice among equal plays, or a cube nowhere near a double, says nothing about the player.
    counts: bool = True
    luck: float = 0.0
    exhaustive: bool = True
    forced: bool = False
    # A held pair is unknown, so there is no grade: the play's figures are a mean over the pairs.
    averaged: bool = False
    # The least loss that the search is sure of.
    sure_loss: float = 0.0

    @property
    def kind(self) -> str:
        return "play" if self.played.play else "cube"

    @property
    def best(self) -> Option:
        return self.options[0]

    @property
    def listed(self) -> list[Option]:
        """The options with the played one among them, best first."""
        others = [option for option in self.options if str(option) != str(self.played)]
        return sorted([self.played, *others], key=lambda option: -round(option.equity, 9))

    @property
    def loss(self) -> float:
        return sum(self.parts.values())

    @property
    def mark(self) -> str:
        return mark_of(self.loss, self.sure_loss)

    @property
    def grade(self) -> str:
        return GRADES[self.mark]

    @property
    def is_mistake(self) -> bool:
        """Whether it is surely an error or a blunder."""
        return self.mark in ("?", "??")

    @property
    def line(self) -> int:
        return self.event.statement.span.line

    @property
    def roll(self) -> Roll | None:
        """The roll that had to be played, where it was no part of the choice."""
        turn, rolled = self.event.statement, self.kind == "play" and not self.event.before.hand
        return turn.roll if rolled and isinstance(turn, Turn) else None


class Located(NamedTuple):
    """A decision with all that it takes to tell of it away from its match."""

    decision: Decision
    path: str
    match: int
    game: int
    names: tuple[str, str]
    date: str
    after_guess: bool

    @property
    def place(self) -> str:
        match = f"match {self.match}, " * (self.match > 1)
        where = f"{match}game {self.game}, turn {self.decision.event.turn}"
        return f"{self.path}:{self.decision.line}, {where}"


class GameReview(NamedTuple):
    decisions: list[Decision]
    # Turns that were illegal, unchecked, or played with a pair in hand that the record never shows.
    ungraded: int


@dataclass
class Tally:
    decisions: int = 0
    doubtful: int = 0
    errors: int = 0
    blunders: int = 0
    luck: float = 0.0
    losses: dict[str, float] = field(default_factory=dict)
    # How many decisions had an error or a blunder in each part.
    mistakes: dict[str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, games: Iterable[GameReview], player: Player) -> "Tally":
        tally = cls()
        for decision in (d for game in games for d in game.decisions if d.player is player):
            sure = decision.is_mistake
            mistakes = {part: int(sure and loss >= ERROR) for part, loss in decision.parts.items()}
            marks = decision.mark == "?!", decision.mark == "?", decision.mark == "??"
            tally.add(cls(decision.counts, *marks, decision.luck, decision.parts, mistakes))
        return tally

    def add(self, other: "Tally") -> None:
        self.decisions += other.decisions
        self.doubtful += other.doubtful
        self.errors += other.errors
        self.blunders += other.blunders
        self.luck += other.luck
        for part, loss in other.losses.items():
            self.losses[part] = self.losses.get(part, 0.0) + loss
            self.mistakes[part] = self.mistakes.get(part, 0) + other.mistakes[part]

    @property
    def loss(self) -> float:
        return sum(self.losses.values())

    @property
    def rating(self) -> float | None:
        """The performance rating: 500 times the average loss of an unforced decision."""
        return RATING * self.loss / self.decisions if self.decisions else None


class MatchReview(NamedTuple):
    replay: MatchReplay
    # Empty where the engine had no say.
    level: str
    games: list[GameReview]

    @property
    def tallies(self) -> list[Tally]:
        return [Tally.of(self.games, player) for player in Player]

    @property
    def parts(self) -> tuple[str, ...]:
        rules = self.replay.rules
        # With one pair or none there is no choice of pair.
        plays = (
            part for part in rules.family.loss_parts if part != "pair" or rules.variant.pairs > 1
        )
        return (*plays, "cube") if rules.cube else (*plays,)

    def located(self, path: str, number: int) -> Iterator[Located]:
        """Each decision, where this is the file's match of that number."""
        names, date = self.replay.names, self.replay.match.tag("Date")
        for index, (game, graded) in enumerate(zip(self.replay.games, self.games, strict=True), 1):
            for decision in graded.decisions:
                guessed = game.rests_on_guess(decision.line)
                yield Located(decision, path, number, index, names, date, guessed)

    def __repr__(self) -> str:
        return f"<MatchReview {' v '.join(self.replay.names)}, {self.level}>"
