"""A match in brief: small enough to keep for every match of a batch."""

from hashlib import blake2b
from typing import NamedTuple

from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.scoring import Result
from blotbook.analysis.tournament.names import is_unknown, name_key
from blotbook.notation.dates import spelled_date
from blotbook.notation.diagnostics import Code, Span
from blotbook.notation.records import Player, Score, Turn, Unreadable

# With this many rolls in common, two records are of one match whatever they call its players.
_TELLING_ROLLS = 20


class GameSummary(NamedTuple):
    result: Result | None
    turns: int
    unchecked: int
    disputed: bool
    deadlocked: bool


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
    # Equal for two records of one match, in any format. Empty for a match without turns.
    fingerprint: bytes
    date: str
    disputed: bool
    # The replay goes on from a guess, and then whether the result depends on it.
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


def _fingerprint(replay: MatchReplay) -> bytes:
    match = replay.match
    games = [[s.roll.pair for s in game.statements if type(s) is Turn] for game in match.games]
    # Only the start of a game counts: formats differ on a last roll that was never played.
    openings = [rolls[:_TELLING_ROLLS] for rolls in games if len(rolls) > _TELLING_ROLLS + 1]
    facts: object
    if openings:
        facts = openings, len(games)
    elif any(games):
        players = sorted(zip(map(name_key, match.names), replay.score, strict=True))
        facts = players, games, match.tag("Event"), match.round, match.tag("Date")
    else:
        return b""
    return blake2b(repr(facts).encode(), digest_size=12).digest()


def _is_unplayable(replay: MatchReplay) -> bool:
    written = (s for game in replay.match.games for s in game.statements)
    followed = (event.after for game in replay.games for event in game.events)
    return not any(followed) and any(isinstance(s, Turn | Unreadable) for s in written)


def summarize(path: str, replay: MatchReplay) -> MatchSummary:
    # A bracket that is out of place may have swallowed part of the game.
    match, aside = (
        replay.match,
        {d for d in replay.side_line_faults if d.code is not Code.SIDE_LINE},
    )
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
        tuple(
            GameSummary(g.result, g.turns, g.unchecked, g.disputed, g.deadlocked)
            for g in replay.games
        ),
        len(errors),
        _fingerprint(replay),
        spelled_date(match.tag("Date"), "-"),
        replay.disputed,
        any(error.guess for error in errors),
        replay.result_is_guess,
        _is_unplayable(replay),
        next((error.message for error in errors if not match.games), ""),
    )
