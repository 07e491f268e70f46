"""A match in brief: small enough to keep for every match of a batch."""

from typing import NamedTuple

from blotbook.analysis.identity.names import is_unknown, name_key
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.analysis.rules.scoring import Result
from blotbook.notation.dates import spelled_date
from blotbook.notation.diagnostics import Code, Span
from blotbook.notation.records import Player, Score, Turn, Unreadable


class GameSummary(NamedTuple):
    result: Result | None
    turns: int
    unchecked: int
    disputed: bool
    deadlocked: bool
    starter: Player | None
    # A byte for each turn: its dice, such as 65, and a hash of the mover's pieces after it.
    rolls: bytes
    boards: bytes


class MatchSummary(NamedTuple):
    path: str
    span: Span
    names: tuple[str, str]
    variant: str
    length: int
    description: str
    event: str
    round: str
    score: Score
    winner: Player | None
    walkover: bool
    games: tuple[GameSummary, ...]
    # Not counting those in side lines.
    errors: int
    date: str
    disputed: bool
    # Whether the replay goes on from a guess, and whether the result depends on it.
    guessed: bool
    result_is_guess: bool
    # It has turns, but the replay could follow none.
    unplayable: bool
    # The first error, where there are no games for `check` to show it in.
    fault: str

    @property
    def turns(self) -> int:
        return sum(game.turns for game in self.games)

    @property
    def players(self) -> frozenset[str]:
        return frozenset(map(name_key, self.names))

    @property
    def named_players(self) -> list[tuple[Player, str]]:
        """Each player whom the record identifies, with the name."""
        names = zip(Player, self.names, strict=True)
        return [(player, name) for player, name in names if not is_unknown(name, player)]

    @property
    def is_transcript(self) -> bool:
        """Whether it has turns. Otherwise it is a bare result, or a pairing that awaits one."""
        return any(game.rolls for game in self.games)

    @property
    def has_score(self) -> bool:
        """A bye, a forfeit and a result that only names the winner have none."""
        return any(self.score) and not (self.walkover or self.is_bye)

    @property
    def points(self) -> list[int]:
        """A last game that overshoots the match earns nothing extra."""
        return [min(score, self.length or score) for score in self.score]

    @property
    def place(self) -> str:
        return f"{self.path}:{self.span.line}"

    @property
    def victor(self) -> Player | None:
        """The winner. A money session, or a bare score with no length, goes to whoever is ahead."""
        white, black = self.score
        if self.winner is not None or self.length or self.disputed or white == black:
            return self.winner
        return Player(black > white)

    @property
    def is_bye(self) -> bool:
        if self.victor is None:
            return False
        loser = self.victor.opponent
        unnamed = self.walkover and is_unknown(self.names[loser], loser)
        return unnamed or name_key(self.names[loser]) == "bye"


def _game_summary(game: GameReplay) -> GameSummary:
    turns = [statement for statement in game.game.statements if type(statement) is Turn]
    # Formats differ on whether a last roll that moved nothing is a turn.
    while turns and not (turns[-1].actions or turns[-1].outcome):
        turns.pop()
    pairs = [turn.roll.pair for turn in turns]
    return GameSummary(
        game.result,
        game.turns,
        game.unchecked,
        game.disputed,
        game.deadlocked,
        turns[0].player if turns else None,
        bytes([10 * high + low for high, low in pairs]),
        bytes([hash(event.after.us.counts) & 255 for event in game.events if event.after]),
    )


def _is_unplayable(replay: MatchReplay) -> bool:
    written = (s for game in replay.match.games for s in game.statements)
    followed = (event.after for game in replay.games for event in game.events)
    return not any(followed) and any(isinstance(s, Turn | Unreadable) for s in written)


def summarize(path: str, replay: MatchReplay) -> MatchSummary:
    match = replay.match
    # A bracket that is out of place may have swallowed part of the game.
    aside = {d for d in replay.side_line_faults if d.code is not Code.SIDE_LINE}
    errors = [error for error in replay.errors if error not in aside]
    return MatchSummary(
        path,
        match.span,
        match.names,
        replay.rules.variant.name,
        replay.rules.length,
        replay.rules.describe(),
        match.tag("Event"),
        match.round,
        replay.score,
        replay.winner,
        replay.walkover,
        tuple(map(_game_summary, replay.games)),
        len(errors),
        spelled_date(match.tag("Date"), "-"),
        replay.disputed,
        any(error.guess for error in errors),
        replay.result_is_guess,
        _is_unplayable(replay),
        errors[0].message if errors and not match.games else "",
    )
