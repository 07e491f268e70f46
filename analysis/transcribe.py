"""Restates a replayed match so that another format can hold it, with the same replay."""

from collections.abc import Callable
from dataclasses import replace

from blotbook.analysis.replay.results import Event, GameReplay, MatchReplay
from blotbook.analysis.rules.checkers.moves import moves_between
from blotbook.analysis.rules.family import Actions
from blotbook.analysis.rules.has_lines import has_line
from blotbook.analysis.rules.position import Hop, Play, Position
from blotbook.analysis.rules.scoring import at_match_point
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.tags import rule_tags
from blotbook.notation.actions import Leg, Move, Piece, Roll
from blotbook.notation.blot.lines import parse_line
from blotbook.notation.diagnostics import Span
from blotbook.notation.records import (
    BLACK,
    IMPLIED,
    NOWHERE,
    WHITE,
    Blank,
    Call,
    CubeAction,
    CubeAt,
    Discards,
    Game,
    Heading,
    Holds,
    Match,
    Player,
    Resigns,
    SideLine,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Wins,
)

_Restating = Callable[[GameReplay, Statement, Event | None], list[Statement]]


def _restated(game: GameReplay, scenes: dict[Span, Event], restate: _Restating) -> list[Statement]:
    """A game or a side line. A faulty turn is as written, not as repaired."""
    events = {e.statement.span: e for e in game.events if not isinstance(e.statement, CubeAction)}
    events |= {s.span: scenes[s.span] for s in game.game.statements if s.span in scenes}
    statements: list[Statement] = []
    for statement in game.game.statements:
        if isinstance(statement, SideLine) and statement.span in game.side_lines:
            # Its replay may be of a guess at the text, which must not be written out.
            line = game.side_lines[statement.span]
            written = replace(line, game=Game(line.game.heading, statement.statements))
            held = _restated(written, scenes, restate)
            statements.append(replace(statement, statements=held))
        else:
            statements += restate(game, statement, events.get(statement.span))
    return statements


def _is_faulty(game: GameReplay, statement: Statement) -> bool:
    return any(d.is_error and statement.span.has_start_of(d.span) for d in game.diagnostics)


def as_blot(replay: MatchReplay) -> Match:
    """The match as a `.blot` file says it. What a `.blot` file said already is kept."""
    match = replay.match
    tidied = {id(match.tags[name]): value for name, value in replay.tidied.items()}
    header = [
        replace(s, value=tidied[id(s)]) if isinstance(s, Tag) and id(s) in tidied else s
        for s in match.header
    ]
    if replay.rules.jacoby and "jacoby" not in match.tags:
        header.append(Tag(match.span, "Jacoby", "on"))
    games: list[Game] = []
    scenes = replay.faulty_turns
    for game in replay.games:
        tidy = _restated(game, scenes, _tidied if match.is_native else _spelled_out)
        # Only a first game needs to say so: later, the scores show it.
        stated = game.game.heading.crawford and (not games or match.is_native)
        possible = replay.rules.crawford and at_match_point(replay.rules, game.score)
        crawford = stated and (possible or match.is_native)
        games.append(Game(replace(game.game.heading, crawford=crawford), tidy))
    return Match(header, games)


def as_question(
    situation: Situation, names: tuple[str, str], roll: Roll | None, *, doubled: bool = False
) -> Match:
    """A record of this table alone, which ends in `to play` or a double. Pairs must be known."""
    rules, holdings = situation.rules, situation.holdings
    tags = {"White": names[WHITE], "Black": names[BLACK]} | rule_tags(rules)
    lines: list[Statement] = []
    # `has` lines would do away with the rules of a first turn.
    if not situation.first_turn:
        lines += (has_line(rules, situation.sides, player) for player in Player)
    for player, hand in zip(Player, holdings.hands, strict=True):
        if hand:
            lines.append(Holds(NOWHERE, player, tuple(filter(None, hand))))
    if holdings.aside:
        lines.append(Discards(NOWHERE, holdings.aside))
    if situation.cube.value > 1:
        lines.append(CubeAt(NOWHERE, *situation.cube))
    double = CubeAction(NOWHERE, situation.player, Call.DOUBLES)
    lines.append(double if doubled else ToPlay(NOWHERE, situation.player, roll))
    game = Game(Heading(NOWHERE, 1, situation.score, situation.crawford), lines)
    return Match([Tag(NOWHERE, name, value) for name, value in tags.items()], [game])


def as_sheet(replay: MatchReplay) -> Match:
    """The match as `.blot` says it, with the score at the head of every game."""
    match = as_blot(replay)
    for game, replayed in zip(match.games, replay.games, strict=True):
        game.heading.score = game.heading.score or replayed.score
    return match


def _tidied(game: GameReplay, statement: Statement, event: Event | None) -> list[Statement]:
    """What `.blot` said, but with `doubles to 4` as `doubles` unless the number is a fault."""
    if not isinstance(statement, CubeAction) or statement.value is None:
        return [statement]
    checked = any(each.statement is statement and each.sound for each in game.events)
    return [replace(statement, value=None) if checked else statement]


def _spelled_out(game: GameReplay, statement: Statement, event: Event | None) -> list[Statement]:
    """A foreign statement with what it leaves unsaid: hits, forced plays and resignations."""
    result = game.result
    if isinstance(statement, Wins) and result and result.ending and not _is_faulty(game, statement):
        wins = replace(statement, points=result.points, has_points=True)
        resigned = any(isinstance(s, Resigns) for s in game.game.statements)
        if result.ending != "resignation" or resigned:
            return [wins]
        resigns = Resigns(statement.span, result.winner.opponent, result.multiple)
        return [resigns if wins.resigned else replace(resigns, remarks=(IMPLIED,)), wins]
    if isinstance(statement, Resigns) and statement.implied:
        return [replace(statement, remarks=(*statement.remarks, IMPLIED))]
    if not isinstance(statement, Turn):
        return _tidied(game, statement, event)
    turn = replace(statement, number=None)
    if event and (played := _as_played(turn, event, event.before.rules.notate)):
        return [played]
    if event and turn.blank:
        # `pass` would claim that nothing moved. This stays a fault until somebody knows the play.
        return [parse_line(f"{turn.player.letter} {turn.roll}: ???", turn.span.line)]
    return [turn]


def _as_played(
    turn: Turn, event: Event, notate: Callable[[Position, Play], Actions]
) -> Statement | None:
    """A turn with the moves that the replay made of it. None if it made none."""
    if isinstance(event.statement, ToPlay):
        return event.statement
    if event.play and event.sound:
        actions = notate(event.before.position, event.play)
        return replace(turn, actions=actions, blank=None if actions else Blank.MIDGAME)
    if turn.outcome and event.after:
        return replace(turn, actions=moves_between(event.before.position, event.after))
    return None


def _die_by_die(position: Position, play: Play) -> Actions:
    blots = {25 - point for point in range(1, 25) if position.them.counts[point]}
    moves = []
    for hop in (step for step in play.steps if isinstance(step, Hop)):
        moves.append(Move(Piece(hop.source), (Leg(hop.target, hop.target in blots),)))
        blots.discard(hop.target)
    return tuple(moves)


def as_foreign(replay: MatchReplay) -> Match:
    """The match as other programs want it: a move for each die, and all scores and stakes."""
    games, scenes = [], replay.faulty_turns
    for game in replay.games:
        statements = _restated(game, scenes, _in_full)
        result, heading = game.result, game.game.heading
        if result and result.ending == "resignation" and Resigns not in map(type, statements):
            statements.append(Resigns(heading.span, result.winner.opponent))
        if result and Wins not in map(type, statements):
            statements.append(Wins(heading.span, result.winner, result.points))
        crawford = game.is_crawford or (heading.crawford and replay.rules.crawford)
        heading = replace(heading, score=heading.score or game.score, crawford=crawford)
        games.append(Game(heading, statements))
    return Match(as_blot(replay).header, games)


def _in_full(game: GameReplay, statement: Statement, event: Event | None) -> list[Statement]:
    if isinstance(statement, Turn) and event:
        return [_as_played(statement, event, _die_by_die) or statement]
    if isinstance(statement, CubeAction) and not statement.value:
        factor = 4 if statement.call is Call.BEAVERS else 2
        cubes = (e.before.cube.value for e in game.events if e.statement is statement)
        return [replace(statement, value=factor * next(cubes, 0) or None)]
    if isinstance(statement, Wins) and game.result and not _is_faulty(game, statement):
        return [replace(statement, points=game.result.points, has_points=True)]
    return [statement]
