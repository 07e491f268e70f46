"""A match in brief: small enough to keep for every match of a batch."""

from hashlib import blake2b
from typing import NamedTuple

from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.scoring import Result
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import Player, Score, Turn

# With this many rolls in common, two records are of one match whatever they call its players.
_TELLING_ROLLS = 20


class GameSummary(NamedTuple):
    result: Result | None
    turns: int
    unchecked: int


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
    errors: int
    # Equal for two records of one match, in any format. Empty where nothing could tell.
    fingerprint: bytes

    @property
    def turns(self) -> int:
        return sum(game.turns for game in self.games)


def _fingerprint(replay: MatchReplay) -> bytes:
    match = replay.match
    games = [[s.roll.pair for s in game.statements if type(s) is Turn] for game in match.games]
    # Only the start of a game counts: formats differ on a last roll that was never played.
    openings = [rolls[:_TELLING_ROLLS] for rolls in games if len(rolls) > _TELLING_ROLLS + 1]
    facts: object
    if openings:
        facts = openings, len(games)
    elif any(games) or match.tag("Round"):
        players = sorted(zip(map(str.casefold, match.names), replay.score, strict=True))
        facts = players, games, match.tag("Event"), match.tag("Round")
    else:
        return b""
    return blake2b(repr(facts).encode(), digest_size=12).digest()


def summarize(path: str, replay: MatchReplay) -> MatchSummary:
    match = replay.match
    return MatchSummary(
        path,
        match.span,
        match.names,
        replay.rules.variant.name,
        replay.rules.length,
        replay.rules.describe(),
        match.tag("Event"),
        match.tag("Round"),
        replay.score,
        replay.winner,
        replay.walkover,
        tuple(GameSummary(game.result, game.turns, game.unchecked) for game in replay.games),
        len(replay.errors),
        _fingerprint(replay),
    )
