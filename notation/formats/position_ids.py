"""XGIDs and GNU Backgammon IDs, to and from a position with its match state."""

import base64
import re
from typing import NamedTuple

from blotbook.notation.actions import BAR, Roll
from blotbook.notation.boards import Board, board_of, has_lines, mirrored
from blotbook.notation.diagnostics import Span, UnreadableError
from blotbook.notation.records import (
    BLACK,
    NOWHERE,
    WHITE,
    Call,
    CubeAction,
    CubeAt,
    Game,
    Heading,
    Match,
    Player,
    Score,
    Tag,
    ToPlay,
)

_XGID = re.compile(
    r"(?:XGID=)?([-a-oA-O]{26}):(\d\d?):(-?[01]):(-?1):(00|[1-6]{2}|[DBR])"
    r":(\d{1,4}):(\d{1,4}):([0-3]):(\d{1,4})(?::(\d\d?))?"
)
_GNU_ID = re.compile(r"([A-Za-z0-9+/]{14})(?::([A-Za-z0-9+/]{12}))?")

USUAL_LIMIT = 1024

# The fields of a match ID, from its lowest bit, with their widths.
_MATCH_FIELDS = {
    **{"cube": 4, "owner": 2, "on_roll": 1, "crawford": 1, "state": 3, "turn": 1},
    **{"doubled": 1, "resigned": 2, "die1": 3, "die2": 3},
    **{"length": 15, "score0": 15, "score1": 15, "no_jacoby": 1},
}


class Snapshot(NamedTuple):
    """What an ID holds. White is XG's bottom player and GNU Backgammon's player 1."""

    board: Board
    player: Player = WHITE
    roll: Roll | None = None
    cube: int = 1
    owner: Player | None = None
    score: Score = (0, 0)
    length: int = 0
    crawford: bool = False
    jacoby: bool = False
    beavers: bool = False
    # The player on turn has doubled, and awaits the answer.
    doubled: bool = False
    cube_limit: int = USUAL_LIMIT

    def as_match(self, span: Span = NOWHERE) -> Match:
        tags = {"Length": str(self.length), "Beavers": "on" if self.beavers else "off"}
        if self.jacoby:
            tags["Jacoby"] = "on"
        tags["CubeLimit"] = str(self.cube_limit)
        double = CubeAction(span, self.player, Call.DOUBLES)
        statements = [
            *has_lines(span, self.board),
            CubeAt(span, self.cube, self.owner),
            double if self.doubled else ToPlay(span, self.player, self.roll),
        ]
        game = Game(Heading(span, 1, self.score, self.crawford), statements)
        return Match([Tag(span, name, value) for name, value in tags.items()], [game])


def is_position_id(text: str) -> bool:
    return bool(_XGID.fullmatch(text) or _GNU_ID.fullmatch(text))


def read_position_id(text: str) -> Snapshot:
    if found := _XGID.fullmatch(text.strip()):
        return _read_xgid(found)
    if found := _GNU_ID.fullmatch(text.strip()):
        return _read_gnu_id(found[1], found[2])
    if text.startswith("OGID"):
        raise UnreadableError("an OGID is not read: give the XGID instead")
    if text.startswith(":"):
        raise UnreadableError("this Match ID has no Position ID beside it")
    position, colon, match = text.strip().partition(":")
    if colon and ":" not in match:
        for name, part, size in (("Position", position, 14), ("Match", match, 12)):
            if len(part) != size:
                raise UnreadableError(
                    f"a {name} ID has {size} characters, and this one has {len(part)}"
                )
    raise UnreadableError("this is not a whole XGID or GNU Backgammon ID")


def _read_xgid(found: re.Match[str]) -> Snapshot:
    letters, cube, owner, turn, dice, white, black, flags, length, limit = found.groups()
    board = board_of(letters)
    if dice in ("B", "R"):
        raised = "beaver" if dice == "B" else "raccoon"
        raise UnreadableError(
            f"this XGID has a {raised} pending: give the position before or after"
        )
    if board[0] > 0 or board[BAR] < 0:
        raise UnreadableError("this XGID has a checker on the other player's bar")
    money = not int(length)
    return Snapshot(
        board,
        WHITE if turn == "1" else BLACK,
        Roll((int(dice[0]), int(dice[1]))) if dice.isdigit() and int(dice) else None,
        2 ** int(cube),
        {1: WHITE, -1: BLACK}.get(int(owner)),
        (int(white), int(black)),
        int(length),
        crawford=not money and flags == "1",
        jacoby=money and bool(int(flags) & 1),
        beavers=money and bool(int(flags) & 2),
        doubled=dice == "D",
        cube_limit=2 ** int(limit) if int(limit or 0) else max(USUAL_LIMIT, 2 << int(cube)),
    )


def write_xgid(snapshot: Snapshot) -> str:
    letters = "".join(chr(64 + n) if n > 0 else chr(96 - n) if n else "-" for n in snapshot.board)
    signs = {None: 0, WHITE: 1, BLACK: -1}
    flags = int(snapshot.crawford) if snapshot.length else snapshot.jacoby + 2 * snapshot.beavers
    fields = (
        *(letters, snapshot.cube.bit_length() - 1, signs[snapshot.owner], signs[snapshot.player]),
        "D" if snapshot.doubled else snapshot.roll or "00",
        *(*snapshot.score, flags, snapshot.length, snapshot.cube_limit.bit_length() - 1),
    )
    return "XGID=" + ":".join(map(str, fields))


def _bits(text: str) -> int:
    return int.from_bytes(base64.b64decode(text + "=="), "little")


def _base64(bits: int, size: int) -> str:
    return base64.b64encode(bits.to_bytes(size, "little")).decode().rstrip("=")


def _read_gnu_id(position: str, match: str | None) -> Snapshot:
    # Each place is a run of ones closed by a zero: the waiting player's 25, then the mover's.
    runs = [len(run) for run in f"{_bits(position):080b}"[::-1].split("0")]
    runs += [0] * (50 - len(runs))
    them, us = [0, *runs[:25]], [0, *runs[25:50]]
    if any(us[point] and them[25 - point] for point in range(1, 25)):
        raise UnreadableError("this position ID puts both players on one point")
    board = tuple(us[place] - them[25 - place] for place in range(BAR + 1))
    if match is None:
        return Snapshot(board)
    bits, field = _bits(match), {}
    for name, width in _MATCH_FIELDS.items():
        bits, field[name] = divmod(bits, 1 << width)
    player, dice = Player(1 - field["on_roll"]), (field["die1"], field["die2"])
    if max(dice) > 6:
        raise UnreadableError("this match ID has a die above six")
    if field["resigned"]:
        raise UnreadableError(
            "this match ID has a resignation pending: give the position before it"
        )
    if field["state"] > 1:
        raise UnreadableError("this match ID is of a game that is over")
    return Snapshot(
        mirrored(board) if player else board,
        player,
        Roll(dice) if all(dice) else None,
        2 ** field["cube"],
        {0: BLACK, 1: WHITE}.get(field["owner"]),
        (field["score1"], field["score0"]),
        field["length"],
        crawford=bool(field["crawford"]),
        jacoby=not (field["length"] or field["no_jacoby"]),
        doubled=bool(field["doubled"]),
        cube_limit=max(USUAL_LIMIT, 2 << field["cube"]),
    )


def write_gnu_id(snapshot: Snapshot) -> str:
    board = mirrored(snapshot.board) if snapshot.player else snapshot.board
    runs = ("1" * max(count, 0) + "0" for side in (mirrored(board), board) for count in side[1:])
    dice = snapshot.roll.dice if snapshot.roll else (0, 0)
    values = {
        "cube": min(snapshot.cube.bit_length() - 1, 15),
        "owner": 3 if snapshot.owner is None else 1 - snapshot.owner,
        "on_roll": 1 - snapshot.player,
        "crawford": snapshot.crawford,
        "state": 1,
        "turn": snapshot.player if snapshot.doubled else 1 - snapshot.player,
        "doubled": snapshot.doubled,
        "die1": dice[0],
        "die2": dice[1],
        "length": snapshot.length,
        "score0": snapshot.score[BLACK],
        "score1": snapshot.score[WHITE],
        "no_jacoby": not snapshot.jacoby,
    }
    bits = 0
    for name, width in reversed(_MATCH_FIELDS.items()):
        bits = bits << width | min(values.get(name, 0), (1 << width) - 1)
    return f"{_base64(int(''.join(runs)[::-1], 2), 10)}:{_base64(bits, 9)}"
