"""A graded decision, and a player's totals. Equities are the decider's, at a cube of 1."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from blotbook.analysis.engine.advice import NO_LOSS, Candidate, Chances, CubeAdvice
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Action, Roll
from blotbook.notation.blot.lines import parse_play
from blotbook.notation.records import WHITE, Player, Turn, aid_of

ERROR, BLUNDER = 0.02, 0.08
GRADES = {"": "slip", "?!": "doubtful", "?": "error", "??": "blunder"}
"""The name of each mark, the mildest first."""
RATING = 500
# How many plays a page lists.
CANDIDATES = 5
# Any less rounds to nothing.
LEAST_LOSS = 0.0005


def equity_text(equity: float, *, rough: bool) -> str:
    return f"≈{equity:+.3f}" if rough else f"{equity:+.3f}"


def mark_of(loss: float, error: float) -> str:
    """A mistake is sure if something is still lost once the error is taken off."""
    if loss < ERROR:
        return ""
    if loss - error < NO_LOSS:
        return "?!"
    return "??" if loss >= BLUNDER else "?"


class Stakes(NamedTuple):
    """What winning and losing a single game would leave: a chance in the match, or else points."""

    won: float = 1.0
    lost: float = -1.0

    @property
    def unit(self) -> float:
        """What one point of equity comes to."""
        return (self.won - self.lost) / 2

    def worth(self, equity: float) -> float:
        return self.lost + (equity + 1) * self.unit


class Option(NamedTuple):
    """A play or a cube action."""

    text: str
    equity: float
    chances: Chances
    # None for a cube action.
    roll: Roll | None = None
    plies: int = 0
    # It was searched less deeply than the best play.
    is_rough: bool = False
    # The ending was solved, so the figures do not come from a net.
    exact: bool = False
    # The standard errors of the equity and of the winning chance, after a rollout.
    errors: tuple[float, float] | None = None

    @classmethod
    def of(cls, candidate: Candidate, situation: Situation) -> "Option":
        play, equity, chances = candidate[:3]
        depth = candidate.plies, candidate.is_rough, candidate.exact, candidate.errors
        return cls(situation.play_text(play), equity, chances, play.roll, *depth)

    @property
    def actions(self) -> tuple[Action, ...]:
        # Word by word, since far fewer words than plays have to be parsed.
        return tuple([action for word in self.text.split() for action in parse_play(word)])

    def play_in(self, situation: Situation) -> Play:
        assert self.roll
        play = situation.rules.judge(situation.position, self.roll, self.actions).play
        assert play
        return play

    @property
    def equity_text(self) -> str:
        return equity_text(self.equity, rough=self.is_rough)

    def __str__(self) -> str:
        return f"{self.roll}: {self.text}" if self.roll else self.text


def _ranked(options: list[Option]) -> list[Option]:
    return sorted(options, key=lambda option: (option.is_rough, -round(option.equity, 9)))


class Decision(NamedTuple):
    event: Event
    player: Player
    # None in a hint, which is a decision that has no play yet.
    own: Option | None
    # Best first: the best play of each held pair, other good plays, or every cube action.
    options: tuple[Option, ...]
    # The loss, split by what went wrong: "pair", "play", "cube", "charge" and so on.
    parts: dict[str, float]
    # A choice among equal plays, or a cube nowhere near a double, says nothing about the player.
    counts: bool = True
    luck: float = 0.0
    exhaustive: bool = True
    forced: bool = False
    # A held pair is unknown, so there is no grade: the play's figures are a mean over the pairs.
    averaged: bool = False
    # The standard error of the loss.
    error: float = 0.0
    # The next best plays, which make up the candidates.
    runners_up: tuple[Option, ...] = ()
    # The doubler's equity without a double, after a take and after a pass.
    cube_equities: tuple[float, ...] = ()
    stakes: Stakes = Stakes()

    @property
    def kind(self) -> str:
        if self.best.roll:
            return "play"
        return "resignation" if "resignation" in self.parts else "cube"

    @property
    def played(self) -> Option:
        if self.own is None:
            raise ValueError("nothing has been played yet")
        return self.own

    @property
    def best(self) -> Option:
        return self.options[0]

    @property
    def listed(self) -> list[Option]:
        """The options with the played one among them: best first, and any rough ones last."""
        others = [option for option in self.options if str(option) != str(self.played)]
        return _ranked([self.played, *others])

    @property
    def candidates(self) -> list[Option]:
        """The listed options and the runners-up, in the same order."""
        return _ranked([*self.listed, *self.runners_up])

    @property
    def loss(self) -> float:
        return sum(self.parts.values())

    @property
    def mark(self) -> str:
        return self.mark_for(self.loss)

    def mark_for(self, loss: float) -> str:
        """That of another choice here, which has this loss."""
        mark = mark_of(loss, self.error)
        if mark == "?!" and loss < self.event.before.rules.family.least_doubtful:
            return ""
        return mark

    @property
    def loss_text(self) -> str:
        """With its error, where that leaves the mark in doubt."""
        loss, error = self.loss, self.error
        is_near = any(abs(loss - limit) < error for limit in (ERROR, BLUNDER))
        is_shown = error >= LEAST_LOSS and (is_near or self.is_unsure)
        return f"{loss:.3f} ± {error:.3f}" if is_shown else f"{loss:.3f}"

    @property
    def grade(self) -> str:
        return GRADES[self.mark]

    @property
    def is_mistake(self) -> bool:
        """Whether it is surely an error or a blunder."""
        return self.mark in ("?", "??")

    @property
    def is_unsure(self) -> bool:
        """Whether it seems to lose enough for a mark, but may lose nothing."""
        return self.loss >= ERROR and not self.is_mistake

    @property
    def aid(self) -> str:
        """Says "hint" or "retry" if the player had that help, which keeps it out of ratings."""
        return aid_of(self.event.statement) if self.event.statement.remarks else ""

    @property
    def line(self) -> int:
        return self.event.statement.span.line

    @property
    def roll(self) -> Roll | None:
        """The roll that had to be played, where it was no part of the choice."""
        turn, rolled = self.event.statement, self.kind == "play" and not self.event.before.hand
        return turn.roll if rolled and isinstance(turn, Turn) else None


def cube_decision(event: Event, chosen: str, advice: CubeAdvice, *, answering: bool) -> Decision:
    chances = advice.chances.flipped() if answering else advice.chances
    equities = advice.choices(answering=answering).items()
    options = [Option(action, equity, chances, plies=advice.plies) for action, equity in equities]
    options.sort(key=lambda option: (-round(option.equity, 9), option.text != chosen))
    played = next(option for option in options if option.text == chosen)
    loss = max(options[0].equity - played.equity, 0.0)
    player, parts = event.statement.player, {"cube": loss}
    error = advice.answer_error if answering else advice.error
    decision = Decision(event, player, played, tuple(options), parts, error=error)
    return decision._replace(cube_equities=(advice.no_double, advice.take, advice.drop))


class Located(NamedTuple):
    """A decision with all that it takes to tell of it away from its match."""

    decision: Decision
    path: str
    match: int
    game: int
    names: tuple[str, str]
    date: str
    after_guess: bool
    # Whether an earlier action shares its line, as in the right cell of a sheet.
    shares_line: bool = False
    # How far it is from a position that was asked for.
    pips_away: int | None = None

    @property
    def address(self) -> str:
        """As `show`, `moves` and `hint` take it."""
        line, column, _ = self.decision.event.statement.span
        return f"{self.path}:{line}:{column}" if self.shares_line else f"{self.path}:{line}"

    @property
    def place(self) -> str:
        match = f"match {self.match}, " if self.match > 1 else ""
        return f"{self.address}, {match}game {self.game}, turn {self.decision.event.turn}"


class Locator:
    """For the decisions of one match, which is its file's match of this number."""

    def __init__(self, replay: MatchReplay, path: str, number: int) -> None:
        self.path, self.number = path, number
        self.names, self.date = replay.names, replay.match.tag("Date")
        self._guessed_from = [game.guessed_from for game in replay.games]
        spans = (event.statement.span for game in replay.games for event in game.events)
        # The column of each line's first action.
        self._starts = {span.line: span.column for span in reversed([*spans])}

    def at(self, game: int, decision: Decision) -> Located:
        """Games count from 0 here."""
        (line, column, _), guessed_from = decision.event.statement.span, self._guessed_from[game]
        after_guess = guessed_from is not None and line >= guessed_from
        where = self.path, self.number, game + 1, self.names, self.date
        return Located(decision, *where, after_guess, column > self._starts.get(line, column))


class GameReview(NamedTuple):
    decisions: list[Decision]
    # Turns that were illegal, unchecked, or played with a pair in hand that the record never shows.
    ungraded: int
    # It is kept apart from the decisions, since people also resign because they must leave.
    resignation: Decision | None = None

    @property
    def rows(self) -> list[Decision]:
        """All that a report lists."""
        return [*self.decisions, self.resignation] if self.resignation else self.decisions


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
    # The loss and the luck again, in match-winning chances or else in points.
    staked_loss: float = 0.0
    staked_luck: float = 0.0

    @classmethod
    def of(cls, games: Iterable[GameReview], player: Player) -> "Tally":
        tally = cls()
        for decision in (d for game in games for d in game.decisions if d.player is player):
            tally.staked_luck += decision.luck * decision.stakes.unit
            if decision.aid:
                tally.luck += decision.luck
                continue
            tally.staked_loss += decision.loss * decision.stakes.unit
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
        self.staked_loss += other.staked_loss
        self.staked_luck += other.staked_luck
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
    # Empty if the engine was not asked.
    level: str
    games: list[GameReview]

    @property
    def tallies(self) -> list[Tally]:
        return [Tally.of(self.games, player) for player in Player]

    @property
    def luck_adjusted(self) -> tuple[float, float] | None:
        """Each player's result less the luck of both: a chance in the match, or else points.

        It takes the result, and the luck of every turn.
        """
        replay, games = self.replay, [*zip(self.replay.games, self.games, strict=True)]
        if not games or any(b.ungraded or (a.turns and not b.decisions) for a, b in games):
            return None
        white, black = self.tallies
        luck = white.staked_luck - black.staked_luck
        if replay.rules.length:
            won = float(replay.winner is WHITE)
            return None if replay.winner is None else (won - luck, 1 - won + luck)
        if not all(game.is_over and not game.disputed for game, _ in games):
            return None
        results = (game.result for game, _ in games if game.result)
        points = sum(each.points if each.winner is WHITE else -each.points for each in results)
        return points - luck, luck - points

    @property
    def parts(self) -> tuple[str, ...]:
        rules = self.replay.rules
        # With one pair or none there is no choice of pair.
        has_choice = rules.variant.pairs > 1
        plays = tuple(part for part in rules.family.loss_parts if part != "pair" or has_choice)
        return (*plays, "cube") if rules.cube else plays

    def located(self, path: str, number: int) -> Iterator[Located]:
        """Each row, where this is the file's match of that number."""
        locator = Locator(self.replay, path, number)
        for index, graded in enumerate(self.games):
            yield from (locator.at(index, decision) for decision in graded.rows)

    def __repr__(self) -> str:
        return f"<MatchReview {' v '.join(self.replay.names)}, {self.level}>"
