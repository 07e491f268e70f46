"""A match in brief: small enough to keep for every match of a batch."""

from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from blotbook.analysis.identity.names import is_unknown, name_key
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.analysis.rules.position import Side
from blotbook.analysis.rules.scoring import Result
from blotbook.notation.actions import Roll
from blotbook.notation.dates import spelled_date
from blotbook.notation.diagnostics import Code, Span
from blotbook.notation.records import BOTH, Format, Player, Score, Turn, Unreadable


class GameSummary(NamedTuple):
    result: Result | None
    turns: int
    unchecked: int
    disputed: bool
    deadlocked: bool
    # A hash of the position that it starts from, or 0 if that is not known.
    start: int
    # A byte for each turn: its dice, such as 65, and a hash of its play, or 0 for a faulty one.
    rolls: bytes
    plays: bytes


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
    time: str
    match_id: str
    # It is a row of a table. A row that gives no variant may be of any.
    is_row: bool
    states_variant: bool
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
    def keys(self) -> tuple[str, str]:
        """The names, as they are compared."""
        return name_key(self.names[0]), name_key(self.names[1])

    @property
    def players(self) -> frozenset[str]:
        return frozenset(self.keys)

    @property
    def named_players(self) -> list[tuple[Player, str]]:
        """Each player whom the record identifies, with the name."""
        names = self.names
        return [(player, names[player]) for player in BOTH if not is_unknown(names[player], player)]

    @property
    def is_transcript(self) -> bool:
        """Whether it has turns. Otherwise it is a bare result, or a pairing that awaits one."""
        return bool(self.games) and any(game.rolls for game in self.games)

    @property
    def is_position(self) -> bool:
        """Whether it only sets up a board, as a drill does."""
        return bool(self.games) and not any(game.rolls or game.result for game in self.games)

    @property
    def has_score(self) -> bool:
        """A bye, a forfeit and a result that only names the winner have none."""
        return any(self.score) and not (self.walkover or self.is_bye)

    @property
    def points(self) -> list[int]:
        """A last game that overshoots the match earns nothing extra."""
        return [min(score, self.length) for score in self.score] if self.length else [*self.score]

    @property
    def points_by_name(self) -> dict[str, int]:
        return dict(zip(self.keys, self.points, strict=True))

    @property
    def place(self) -> str:
        return f"{self.path}:{self.span.line}" if self.path else f"line {self.span.line}"

    @property
    def victor(self) -> Player | None:
        """The winner. A money session, or a bare score with no length, goes to whoever is ahead."""
        white, black = self.score
        if self.winner is not None or self.length or self.disputed or white == black:
            return self.winner
        return None if self.is_position else BOTH[black > white]

    @property
    def winners_key(self) -> str | None:
        return None if self.victor is None else self.keys[self.victor]

    @property
    def has_sure_result(self) -> bool:
        is_sound = not (self.disputed or self.result_is_guess or self.unplayable)
        return is_sound and self.victor is not None

    @property
    def is_bye(self) -> bool:
        if (victor := self.victor) is None:
            return False
        loser = victor.opponent
        unnamed = self.walkover and is_unknown(self.names[loser], loser)
        return unnamed or name_key(self.names[loser]) == "bye"


@lru_cache(256)
def _roll_byte(roll: Roll) -> int:
    high, low = roll.pair
    return 10 * high + low


def _play_hash(before: Side, after: Side) -> int:
    """Hashes what changed and not the board, so that one slip does not spoil all later turns."""
    return 1 + (int.from_bytes(after.counts) - int.from_bytes(before.counts)) % 251


def _start(game: GameReplay) -> int:
    """The same whichever player has which colour."""
    table = game.events[0].before if game.events else game.end
    return crc32(b"".join(sorted(bytes(side.counts) for side in table.position))) if table else 0


def _game_summary(game: GameReplay) -> GameSummary:
    turns = [statement for statement in game.game.statements if type(statement) is Turn]
    # Formats differ on whether a last roll that moved nothing is a turn.
    while turns and not (turns[-1].actions or turns[-1].outcome):
        turns.pop()
    plays = {
        event.statement.span: _play_hash(event.before.sides[event.before.player], event.after.us)
        for event in game.events
        if event.after and event.sound
    }
    return GameSummary(
        game.result,
        game.turns,
        game.unchecked,
        game.disputed,
        game.deadlocked,
        _start(game),
        bytes([_roll_byte(turn.roll) for turn in turns]),
        bytes([plays.get(turn.span, 0) for turn in turns]),
    )


def _is_unplayable(replay: MatchReplay) -> bool:
    written = (s for game in replay.match.games for s in game.statements)
    followed = (event.after for game in replay.games for event in game.events)
    return not any(followed) and any(isinstance(s, Turn | Unreadable) for s in written)


def summarize(path: str, replay: MatchReplay) -> MatchSummary:
    match = replay.match
    tags = {name: tag.value.strip() for name, tag in match.tags.items()}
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
        tags.get("event", ""),
        match.round,
        replay.score,
        replay.winner,
        replay.walkover,
        tuple(map(_game_summary, replay.games)),
        len(errors),
        spelled_date(tags.get("date", ""), "-"),
        tags.get("eventtime") or tags.get("time", ""),
        tags.get("match id") or tags.get("matchid", ""),
        match.format is Format.CSV,
        bool(tags.get("variant")),
        replay.disputed,
        any(error.guess for error in errors),
        replay.result_is_guess,
        _is_unplayable(replay),
        errors[0].message if errors and not match.games else "",
    )
