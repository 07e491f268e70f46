"""Reads eXtreme Gammon's `.xg` matches and `.xgp` positions. White is XG's player 1."""

import struct
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import takewhile

from blotbook.notation.actions import Roll
from blotbook.notation.boards import has_lines, mirrored, starting_board
from blotbook.notation.formats.comments import annotation
from blotbook.notation.formats.foreign import close_game
from blotbook.notation.formats.xg_file import Kind, Record, unpack
from blotbook.notation.records import (
    BLACK,
    WHITE,
    Call,
    CubeAction,
    CubeAt,
    Format,
    Game,
    Heading,
    Match,
    Player,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Wins,
    stated_round,
)

# Where each field lies in its record.
_LENGTH, _VARIATION, _DATE, _MATCH_COMMENTS, _CUBE_LIMIT = 92, 96, 128, (576, 580), 612
_SWITCHES = {"Crawford": 100, "Jacoby": 101, "Beavers": 102}
_TEXTS = {
    **{"White": (880, 9), "Black": (1138, 50), "Event": (622, 136), "Site": (1396, 283)},
    **{"Round": (1654, 417), "Transcriber": (1960, None)},
}
_SCORES, _CRAWFORD_GAME, _GAME_COMMENTS, _AUTOMATIC_DOUBLES = (12, 16), 20, (56, 60), 64
_DOUBLED, _ANSWERS = 16, (20, 24, 28)
_BOARD_AFTER, _FIRST_MOVE, _DICE = 35, 68, (100, 104)
_WINNER, _POINTS, _ENDING = 24, 28, 32
# Cube records have these, and move records have them elsewhere.
_PLAYER = {Kind.CUBE.value: 12, Kind.MOVE.value: 64}
_BOARD = {Kind.CUBE.value: 36, Kind.MOVE.value: 9}
_CUBE = {Kind.CUBE.value: 32, Kind.MOVE.value: 108}
_COMMENT = {Kind.CUBE.value: 292, Kind.MOVE.value: 2524}

_MONEY, _RESIGNED, _SETTLED, _USUAL_LIMIT = 99999, 100, 1000, 10
_SETUPS = {0: "", 1: "nackgammon", 2: "hypergammon", 3: "longgammon"}


def _player(sign: int) -> Player:
    return WHITE if sign > 0 else BLACK


def _tags(header: Record) -> list[Statement]:
    length = 0 if header.number(_LENGTH) == _MONEY else header.number(_LENGTH)
    tags = {name: header.text(*places) for name, places in _TEXTS.items()}
    variation, limit = header.number(_VARIATION), header.number(_CUBE_LIMIT)
    tags |= {"Length": str(length), "Setup": _SETUPS.get(variation, f"variation {variation}")}
    for name in ("Crawford",) if length else ("Jacoby", "Beavers"):
        tags[name] = "on" if header.data[_SWITCHES[name]] else "off"
    # Files from before the limit existed have a zero.
    if 0 < limit < _USUAL_LIMIT:
        tags["CubeLimit"] = str(2**limit)
    [days] = struct.unpack_from("<d", header.data, _DATE)
    if 1 < days < 100_000:
        tags["Date"] = str(date(1899, 12, 30) + timedelta(days))
    tags["Round"] = stated_round(tags["Round"])
    return [Tag(header.span, name, value) for name, value in tags.items() if value]


def _setup(header: Record, first: Record, setup: str) -> list[Statement]:
    """The lines that set up a game's board and cube, unless they are the usual ones."""
    board, code = first.board(_BOARD[first.kind]), first.number(_CUBE[first.kind])
    # XG's records count the cube from 1, whatever the automatic doubles made it.
    turns = abs(code) + max(header.number(_AUTOMATIC_DOUBLES), 0)
    cube = CubeAt(first.span, 2 ** min(turns, 30), _player(code) if code else None)
    usual = board == starting_board(setup) and not code
    board_lines = [] if usual else has_lines(first.span, board)
    return [*board_lines, cube] if turns else board_lines


def _cube_actions(record: Record, player: Player, *, dropped: bool) -> Iterator[Statement]:
    yield CubeAction(record.span, player, Call.DOUBLES)
    for at, raised in zip(_ANSWERS, (Call.BEAVERS, Call.RACCOONS, None), strict=True):
        player, answer, first = player.opponent, record.number(at), raised is Call.BEAVERS
        if answer == 2 and raised:
            yield CubeAction(record.span, player, raised)
            continue
        if answer == 0 and (first or dropped):
            yield CubeAction(record.span, player, Call.DROPS)
        elif answer == 1 and first:
            yield CubeAction(record.span, player, Call.TAKES)
        return


def _action(record: Record, then: Record | None) -> Iterator[Statement]:
    """`then` is the game's next record. A play is taken from the board that it leaves."""
    player = _player(record.number(_PLAYER[record.kind]))
    ended = then is not None and then.kind == Kind.GAME_END
    if record.kind == Kind.CUBE:
        if record.number(_DOUBLED) == 1:
            dropped = bool(ended and then and not then.number(_ENDING))
            yield from _cube_actions(record, player, dropped=dropped)
        elif then is None:
            yield ToPlay(record.span, player)
        return
    roll = Roll(tuple(map(record.number, _DICE)))
    before, after = record.board(_BOARD[record.kind]), record.board(_BOARD_AFTER)
    danced = record.data[_FIRST_MOVE] == 0xFF and ended
    unplayed = not any(after) or (after in (before, mirrored(before)) and not danced)
    if not all(1 <= die <= 6 for die in roll.dice):
        if then is None:
            yield ToPlay(record.span, player)
    elif unplayed and (then is None or ended):
        yield ToPlay(record.span, player, roll)
    else:
        yield Turn(record.span, player, roll, outcome=after)


def read_xg(data: bytes) -> Iterator[Match]:
    records, comments = unpack(data)
    unused = dict(enumerate(comments))

    def comment(record: Record, at: int) -> list[Statement]:
        return annotation(record.span, unused.pop(record.number(at), ""))

    match = Match(_tags(records[0]), [], Format.XG, dropped=["XG's analysis"])
    match.header += [remark for at in _MATCH_COMMENTS for remark in comment(records[0], at)]
    for start, header in enumerate(records):
        if header.kind != Kind.GAME:
            continue
        later = (records[index] for index in range(start + 1, len(records)))
        own = list(takewhile(lambda record: Kind.CUBE <= record.kind <= Kind.GAME_END, later))
        white, black = (max(header.number(at), 0) for at in _SCORES)
        crawford = bool(header.data[_CRAWFORD_GAME])
        game = Game(Heading(header.span, len(match.games) + 1, (white, black), crawford))
        if own and own[0].kind != Kind.GAME_END:
            game.statements += _setup(header, own[0], match.tag("Setup"))
        for record, then in zip(own, [*own[1:], None], strict=False):
            if record.kind != Kind.GAME_END:
                game.statements += [*_action(record, then), *comment(record, _COMMENT[record.kind])]
            elif record.number(_WINNER) and (points := record.number(_POINTS)) >= 0:
                settled = record.number(_ENDING) >= _SETTLED
                wins = Wins(record.span, _player(record.number(_WINNER)), points, settled=settled)
                wins.resigned = _RESIGNED <= record.number(_ENDING) < _SETTLED
                if points or settled:
                    game.statements.append(wins)
        game.statements[:0] = comment(header, _GAME_COMMENTS[0])
        game.statements += comment(header, _GAME_COMMENTS[1])
        close_game(game)
        match.games.append(game)
    yield match
