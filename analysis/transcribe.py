"""Restates a replayed match so that another format can hold it, with the same replay."""

from dataclasses import replace

from blotbook.analysis.replay.results import Event, GameReplay, MatchReplay, contains
from blotbook.analysis.rules.checkers.moves import moves_between
from blotbook.analysis.rules.position import Hop, Position
from blotbook.analysis.rules.tags import TagReader
from blotbook.notation.actions import Action, Leg, Move, Piece
from blotbook.notation.blot.lines import parse_line
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import (
    Blank,
    Call,
    CubeAction,
    Game,
    Match,
    Resigns,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Wins,
)


def _events(replay: MatchReplay, game: GameReplay) -> dict[Span, Event]:
    """The events by their statements' spans. A faulty turn is as written, not as repaired."""
    events = {e.statement.span: e for e in game.events if not isinstance(e.statement, CubeAction)}
    return events | {scene.statement.span: scene for scene in replay.scenes.values()}


def _is_faulty(game: GameReplay, statement: Statement) -> bool:
    return any(d.is_error and contains(statement.span, d.span) for d in game.diagnostics)


def as_blot(replay: MatchReplay) -> Match:
    """The match as a `.blot` file says it. What a `.blot` file said already is kept."""
    match = replay.match
    reader = TagReader(match)
    reader.rules()
    tidied = {id(match.tags[name]): value for name, value in reader.tidied.items()}
    header = [
        replace(s, value=tidied[id(s)]) if isinstance(s, Tag) and id(s) in tidied else s
        for s in match.header
    ]
    if replay.rules.jacoby and "jacoby" not in match.tags:
        header.append(Tag(match.span, "Jacoby", "on"))
    games: list[Game] = []
    for game in replay.games:
        statements = list(game.game.statements)
        if not match.is_native:
            events = _events(replay, game)
            statements = [new for old in statements for new in _spelled_out(game, old, events)]
        tidy = [_without_stake(game, statement) for statement in statements]
        # Only a first game needs to say so: later, the scores show it.
        stated = game.game.heading.crawford and (not games or match.is_native)
        possible = replay.rules.crawford and max(game.score) == replay.rules.length - 1 > min(
            game.score
        )
        crawford = stated and (possible or match.is_native)
        games.append(Game(replace(game.game.heading, crawford=crawford), tidy))
    return Match(header, games)


def as_sheet(replay: MatchReplay) -> Match:
    """The match as `.blot` says it, with the score at the head of every game."""
    match = as_blot(replay)
    for game, replayed in zip(match.games, replay.games, strict=True):
        game.heading.score = game.heading.score or replayed.score
    return match


def _without_stake(game: GameReplay, statement: Statement) -> Statement:
    """`doubles to 4` as `doubles`, unless the number may be a fault that must not be lost."""
    if not isinstance(statement, CubeAction) or statement.value is None:
        return statement
    checked = any(event.statement is statement and event.sound for event in game.events)
    return replace(statement, value=None) if checked else statement


def _spelled_out(
    game: GameReplay, statement: Statement, events: dict[Span, Event]
) -> list[Statement]:
    """A foreign statement with what it leaves unsaid: hits, forced plays and resignations."""
    result = game.result
    if isinstance(statement, Wins) and result and result.ending and not _is_faulty(game, statement):
        wins = replace(statement, points=result.points)
        resigned = any(isinstance(s, Resigns) for s in game.game.statements)
        if result.ending != "resignation" or resigned:
            return [wins]
        return [Resigns(statement.span, result.winner.opponent, result.multiple), wins]
    event = events.get(statement.span)
    if isinstance(statement, Turn):
        statement = replace(statement, number=None)
    if not isinstance(statement, Turn) or event is None:
        return [statement]
    if isinstance(event.statement, ToPlay):
        return [event.statement]
    position = event.before.position
    if event.play and event.sound:
        return [replace(statement, actions=event.before.rules.notate(position, event.play))]
    if statement.outcome and event.after:
        return [replace(statement, actions=moves_between(position, event.after))]
    if statement.blank:
        # `pass` would claim that nothing moved. This stays a fault until somebody knows the play.
        return [parse_line(f"{statement.player.letter} {statement.roll}: ???", statement.span.line)]
    return [statement]


def _single_moves(position: Position, hops: list[Hop]) -> tuple[Action, ...]:
    blots = {25 - point for point in range(1, 25) if position.them.counts[point]}
    moves = []
    for hop in hops:
        moves.append(Move(Piece(hop.source), (Leg(hop.target, hop.target in blots),)))
        blots.discard(hop.target)
    return tuple(moves)


def as_foreign(replay: MatchReplay) -> Match:
    """The match as other programs want it: a move for each die, and all scores and stakes."""
    games = []
    for game in replay.games:
        events = _events(replay, game)
        stakes = {id(e.statement): e for e in game.events if isinstance(e.statement, CubeAction)}
        statements: list[Statement] = []
        for statement in game.game.statements:
            if isinstance(statement, Turn) and (event := events.get(statement.span)):
                statement = _die_by_die(statement, event)
            elif isinstance(statement, CubeAction) and (event := stakes.get(id(statement))):
                factor = 4 if statement.call is Call.BEAVERS else 2
                stake = statement.value or factor * event.before.cube.value
                statement = replace(statement, value=stake)
            elif isinstance(statement, Wins) and game.result and not _is_faulty(game, statement):
                statement = replace(statement, points=game.result.points)
            statements.append(statement)
        result = game.result
        if result and result.ending == "resignation" and Resigns not in map(type, statements):
            statements.append(Resigns(game.game.heading.span, result.winner.opponent))
        if game.result and not any(isinstance(s, Wins) for s in statements):
            statements.append(Wins(game.game.heading.span, game.result.winner, game.result.points))
        heading = game.game.heading
        crawford = any(event.before.crawford for event in game.events[:1])
        crawford |= heading.crawford and replay.rules.crawford
        games.append(
            Game(replace(heading, score=heading.score or game.score, crawford=crawford), statements)
        )
    return Match(as_blot(replay).header, games)


def _die_by_die(turn: Turn, event: Event) -> Statement:
    if isinstance(event.statement, ToPlay):
        return event.statement
    position = event.before.position
    if event.play and event.sound:
        hops = [step for step in event.play.steps if isinstance(step, Hop)]
        return replace(
            turn, actions=_single_moves(position, hops), blank=None if hops else Blank.MIDGAME
        )
    if turn.outcome and event.after:
        return replace(turn, actions=moves_between(position, event.after))
    return turn
