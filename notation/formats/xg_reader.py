"""Reads eXtreme Gammon's binary `.xg` files through GammonView.

There are no lines in such a file, so a span's line is the number of its record.
"""

import struct
import zlib
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

from blotbook.notation import limits
from blotbook.notation.actions import Roll
from blotbook.notation.diagnostics import Code, Span, UnreadableError
from blotbook.notation.formats.foreign import has_line, mirrored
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
)

_Record = dict[str, Any]

_HEADER_BYTES = 8232
_MONEY = 99999
_STANDARD = (0, -2, 0, 0, 0, 0, 5, 0, 3, 0, 0, 0, -5, 5, 0, 0, 0, -3, 0, -5, 0, 0, 0, 0, 2, 0)


def _records(data: bytes) -> list[tuple[str, _Record]]:
    try:
        from gvformat.xg import read_xg as read_records
    except ImportError as error:
        message = 'reading .xg files needs the xg extra: pip install ".[xg]"'
        raise UnreadableError(message) from error
    try:
        # GammonView unpacks without a limit, and reads a damaged stream as if it were plain.
        stream = zlib.decompressobj()
        thumbnail = struct.unpack_from("<I", data, 20)[0]
        stream.decompress(data[_HEADER_BYTES + thumbnail :], limits.MATCH_BYTES)
        if stream.unconsumed_tail:
            message = f"one match may be at most {limits.MATCH_BYTES // limits.MEGABYTE} MB"
            raise UnreadableError(message, Code.TOO_LARGE)
        records: list[tuple[str, _Record]] = read_records(data) if stream.eof else []
    except (ValueError, struct.error, zlib.error):
        records = []
    if not records or records[0][0] != "header_match":
        raise UnreadableError("this .xg file is damaged or cut short")
    return records


def _player(sign: int) -> Player:
    return WHITE if sign > 0 else BLACK


def _tags(header: _Record, span: Span) -> list[Statement]:
    length = 0 if header["match_length"] == _MONEY else header["match_length"]
    tags = {"White": header["player1"], "Black": header["player2"], "Length": str(length)}
    rules = {"Crawford": "crawford"} if length else {"Jacoby": "jacoby", "Beavers": "beaver"}
    tags |= {name: "on" if header[key] else "off" for name, key in rules.items()}
    tags |= {"Event": header["event"], "Site": header["location"]}
    if 1 < header["date"] < 100_000:
        tags["Date"] = str(date(1899, 12, 30) + timedelta(header["date"]))
    return [Tag(span, name, value) for name, value in tags.items() if value]


def _cube_actions(record: _Record, span: Span) -> list[Statement]:
    if record["doubled"] != 1:
        return []
    doubler = _player(record["actif"])
    answer = {0: Call.DROPS, 1: Call.TAKES, 2: Call.BEAVERS}.get(record["take"])
    double = CubeAction(span, doubler, Call.DOUBLES)
    return [double, CubeAction(span, doubler.opponent, answer)] if answer else [double]


def _setup(record: _Record, span: Span) -> list[Statement]:
    """The lines that set up the board of a game's first move, unless it is the usual one."""
    board = tuple(record["pos_before"])
    if board == _STANDARD:
        return []
    code = record["cube_a"]
    cube = [CubeAt(span, 2 ** min(abs(code), 20), _player(code))] if code else []
    return [has_line(span, WHITE, board), has_line(span, BLACK, mirrored(board)), *cube]


def _move(record: _Record, span: Span, *, last: bool) -> list[Statement]:
    """GammonView misreads the moves themselves, so a play is taken from the board it leaves."""
    player, roll = _player(record["actifp"]), Roll(tuple(record["dice"]))
    if not all(1 <= die <= 6 for die in roll.dice):
        return []
    before, after = tuple(record["pos_before"]), tuple(record["pos_after"])
    unmoved = after in (before, mirrored(before)) and record["played_from"]
    if last and (unmoved or not any(after)):
        return [ToPlay(span, player, roll)]
    return [Turn(span, player, roll, outcome=after)]


def read_xg(data: bytes) -> Iterator[Match]:
    records = _records(data)
    match = Match(_tags(records[0][1], Span(1, 1, 1)), [], Format.XG)
    started = False
    following = [kind for kind, _ in records[1:]] + [""]
    for number, ((kind, record), then) in enumerate(zip(records, following, strict=True), 1):
        span = Span(number, 1, 1)
        if kind == "header_game":
            score = max(record["score1"], 0), max(record["score2"], 0)
            heading = Heading(span, len(match.games) + 1, score, record["is_crawford"])
            match.games.append(Game(heading))
            started = False
        elif not match.games:
            continue
        statements = match.games[-1].statements
        if kind == "cube":
            statements += _cube_actions(record, span)
        elif kind == "move":
            if not started:
                statements[:0] = _setup(record, span)
            statements += _move(record, span, last=then not in ("cube", "move"))
            started = True
        elif kind == "footer_game" and record["winner"] and record["points"] > 0:
            statements.append(Wins(span, _player(record["winner"]), record["points"]))
    yield match
