"""Picks a moment out of a record, by match, game and turn or by line."""

from typing import NamedTuple

from blotbook.analysis.replay.results import Event, GameReplay, MatchReplay
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll
from blotbook.notation.records import CubeAction, ToPlay, Turn
from blotbook.notation.wording import counted

_LOST = "the replay loses the position before then: run `blotbook check`"


class NoSuchMomentError(LookupError):
    pass


class Moment(NamedTuple):
    replay: MatchReplay
    match: int
    game: int
    situation: Situation
    # What the record does at this moment. None at the end of a game.
    event: Event | None = None
    side_line: GameReplay | None = None

    @property
    def game_replay(self) -> GameReplay:
        return self.side_line or self.replay.games[self.game - 1]

    @property
    def turn(self) -> int:
        return self.event.turn if self.event else self.game_replay.turns + 1

    @property
    def roll(self) -> Roll | None:
        if not (self.event and isinstance(self.event.statement, Turn | ToPlay)):
            return None
        return self.event.statement.roll

    @property
    def is_over(self) -> bool:
        return self.event is None and self.game_replay.is_over

    @property
    def is_doubled(self) -> bool:
        """Whether the player on turn has doubled, and awaits the answer."""
        return self.roll is None and self.situation.doubler is not None

    @property
    def decision(self) -> Situation:
        """The situation, without a double that the record went on from unanswered."""
        return self.situation if self.is_doubled else self.situation._replace(doubler=None)

    @property
    def double(self) -> Event | None:
        """The double that this turn began with."""
        return _double(self.game_replay, self.turn)

    def rolls(self, chosen: Roll | None) -> list[Roll]:
        """What the player on turn may play: each held pair, or the roll if it is known."""
        situation, roll = self.situation, chosen or self.roll
        if situation.hand and not chosen:
            revealed = [Roll(roll.pair)] if roll and None in situation.hand else []
            return list(dict.fromkeys([*situation.possible_rolls(), *revealed]))
        return situation.for_roll(roll).rolls(roll, self.replay.names)


def _double(record: GameReplay, turn: int) -> Event | None:
    calls = (e for e in record.events if e.turn == turn and isinstance(e.statement, CubeAction))
    return next(calls, None)


def _at(
    replays: list[MatchReplay],
    match: int,
    game: int,
    event: Event | None,
    side_line: GameReplay | None = None,
) -> Moment:
    replay = replays[match - 1]
    record = side_line or replay.games[game - 1]
    event = event or record.question
    situation = event.before if event else record.end
    if situation is None:
        raise NoSuchMomentError(_LOST)
    return Moment(replay, match, game, situation, event, side_line)


def _pick(number: int | None, count: int, noun: str, owner: str, plural: str = "") -> int:
    if not count or (number and number > count):
        raise NoSuchMomentError(f"{owner} has {counted(count, noun, plural)}")
    return number or count


def find_moment(
    replays: list[MatchReplay],
    match: int | None = None,
    game: int | None = None,
    turn: int | None = None,
) -> Moment:
    """Just before a game's `turn`-th roll is played, or else the end of the game, match or file.

    A turn without a game is in the first game, and a game without a match in the first match.
    """
    game = game or (turn and 1)
    match = match or (game and 1)
    match = _pick(match, len(replays), "match", "the file", "matches")
    games = replays[match - 1].games
    game = _pick(game, len(games), "game", f"match {match}")
    record = games[game - 1]
    if turn is None:
        return _at(replays, match, game, None)
    rolls = (e for e in record.events if not isinstance(e.statement, CubeAction))
    event = next((event for event in rolls if event.turn == turn), None)
    if event is None and record.result:
        event = _double(record, turn)
    if event is None and turn > record.turns + 1:
        raise NoSuchMomentError(f"game {game} has {counted(record.turns, 'turn')}")
    if event is None and turn <= record.turns:
        raise NoSuchMomentError(_LOST)
    return _at(replays, match, game, event)


def _side_line_at(record: GameReplay, line: int) -> GameReplay | None:
    """The innermost one."""
    for opening, side in record.side_lines.items():
        if side.game.statements and opening.line <= line <= side.game.statements[-1].span.line:
            return _side_line_at(side, line) or side
    return None


def moment_at_line(replays: list[MatchReplay], line: int, column: int = 1) -> Moment:
    """Just before the first action at that place or after it, which may be in a side line."""
    for m, replay in enumerate(replays, 1):
        for g, record in enumerate(replay.games, 1):
            side = _side_line_at(record, line)
            if side or any(s.span.line >= line for s in record.game.statements):
                ends = ((e, e.statement.span) for e in (side or record).events)
                later = (e for e, span in ends if (span.line, span.end) > (line, column))
                return _at(replays, m, g, next(later, None), side)
    raise NoSuchMomentError(f"no game reaches line {line}")


def last_decision(moment: Moment) -> Moment:
    """The moment itself or, once its game is over, that game's last roll."""
    if not moment.is_over:
        return moment
    rolls = [e for e in moment.game_replay.events if not isinstance(e.statement, CubeAction)]
    rolls = rolls or moment.game_replay.events[:1]
    if not rolls:
        raise NoSuchMomentError(f"game {moment.game} is over, and has no turns")
    return moment._replace(situation=rolls[-1].before, event=rolls[-1])


def questions(replays: list[MatchReplay]) -> list[Moment]:
    """Every game that ends in `to play`, and every position that ends in a double."""
    return [
        _at(replays, m, g, None)
        for m, replay in enumerate(replays, 1)
        for g, record in enumerate(replay.games, 1)
        if record.question or record.asks_for_a_take
    ]
