"""Reads the nodes of an SGF game into statements, side lines included."""

import re
from collections.abc import Iterator
from copy import copy

from blotbook.notation.actions import BAR, OFF, Leg, Move, Piece, Roll
from blotbook.notation.blot.lines import parse_line
from blotbook.notation.boards import pieces_of, starting_board
from blotbook.notation.diagnostics import Span
from blotbook.notation.formats.comments import take_comment
from blotbook.notation.formats.foreign import close_game, single_legs
from blotbook.notation.formats.sgf import PLAYERS, place_of
from blotbook.notation.formats.sgf_trees import Line, Node, as_number, value_of
from blotbook.notation.records import (
    Aside,
    Blank,
    Call,
    Closing,
    CubeAction,
    CubeAt,
    Game,
    Has,
    Player,
    Resigns,
    SideLine,
    Statement,
    ToPlay,
    Turn,
    Unreadable,
    Wins,
    last_said,
    syntax_error,
)

_MOVE = re.compile(r"([1-6])([1-6])((?:[a-y][a-xz]){0,4})")
_POINTS = re.compile(r"([a-z])(?::([a-z]))?")
_HAGGLING = re.compile(r"resign:\d+|accept|reject")
_CALLS = {"double": Call.DOUBLES, "take": Call.TAKES, "drop": Call.DROPS}


def _unreadable(span: Span, text: str, expected: str) -> Unreadable:
    return syntax_error(span, text, f"expected {expected}, but found `{text[:30]}`")


def _is_said(statement: Statement) -> bool:
    return not isinstance(statement, Aside)


class LineReader:
    def __init__(self, game: Game, setup: str) -> None:
        self.heading, self.statements = game.heading, game.statements
        # In a side line, what was said before it.
        self.earlier: Statement | None = None
        self.cube: CubeAt | None = None
        self.question: ToPlay | None = None
        self.on_turn = Player.WHITE
        self.begun = self.no_cube = False
        # Set-up properties change the board that is there: each side's checkers, by its own places.
        start = [max(count, 0) for count in starting_board(setup)]
        self.sides, self.checkers = (start, list(start)), sum(start)
        # The `has` lines that further set-up nodes still add to.
        self.stated: list[Has] = []
        # The properties that any node has had.
        self.keys: set[str] = set()

    def read(self, line: Line, *, root: bool = False) -> None:
        # Side lines wait for the statement that they replace, since a node need not make one.
        waiting: list[SideLine] = []
        for index, (node, span) in enumerate(line.nodes):
            waiting += map(self._side_line, line.side_lines.get(index, ()))
            known = len(self.statements)
            self._read_node(node, span, root=root and not index)
            said = [at for at, s in enumerate(self.statements[known:], known) if _is_said(s)]
            if said:
                place = said[1] if said[1:] else len(self.statements)
                self.statements[place:place], waiting = waiting, []
        # Where the line itself stops, its side lines answer the question that it leaves open.
        first = next((s for each in waiting for s in each.statements if _is_said(s)), None)
        doubles = isinstance(first, CubeAction) and first.call is Call.DOUBLES
        if isinstance(first, Turn | CubeAction) and (doubles or isinstance(first, Turn)):
            self.question = self.question or ToPlay(line.nodes[-1][1], first.player)
        if self.question:
            self.statements.append(self.question)
        self.statements += waiting

    def _side_line(self, line: Line) -> SideLine:
        side = copy(self)
        side.earlier, side.statements = last_said(self.statements) or self.earlier, []
        side.sides = list(self.sides[0]), list(self.sides[1])
        side.cube, side.question, side.stated = None, None, []
        side.read(line)
        close_game(Game(self.heading, side.statements))
        (_, first), (_, last) = line.nodes[0], line.nodes[-1]
        opening = Span(first.line, max(first.column - 1, 1), first.column)
        return SideLine(opening, statements=[*side.statements, Closing(last)])

    def _read_node(self, node: Node, span: Span, *, root: bool) -> None:
        self.keys.update(node)
        if node.keys() & {"AW", "AB", "AE"}:
            self._set_up(node, span)
        # In the root, CP is the copyright.
        is_copyright = root and len(value_of(node, "CP")) > 1
        owner = value_of(node, "CO") or ("" if is_copyright else value_of(node, "CP"))
        if owner or "CV" in node:
            self._set_cube(value_of(node, "CV"), owner.upper(), span)
        if value_of(node, "PL").upper() in PLAYERS:
            self.question = ToPlay(span, PLAYERS[value_of(node, "PL").upper()])
        if re.fullmatch(r"[1-6]{2}", dice := value_of(node, "DI")):
            self.question = self.question or ToPlay(span, self.on_turn)
            self.question.roll = Roll((int(dice[0]), int(dice[1])))
        for letter, player in PLAYERS.items():
            text = value_of(node, letter)
            # Gibbon also logs offers to resign, and the result says which was accepted.
            # PlayStrategy gives White an empty first move when Black starts.
            if letter in node and (text or self.begun) and not _HAGGLING.fullmatch(text):
                self.question = self.cube = None
                self.begun, self.stated = True, []
                self.statements.append(action := self._action(text, span, player))
                if isinstance(action, Turn):
                    self.on_turn = player.opponent
                elif isinstance(action, CubeAction) and action.call is Call.DOUBLES:
                    self.on_turn = player
        if "XT" in node and not root:
            ending = parse_line(value_of(node, "XT"), span.line)
            if isinstance(ending, Resigns | Wins):
                ending.span = span
                self.statements.append(ending)
        for key in filter(node.__contains__, ("C", "XC")):
            take_comment(self.statements, span, "\n".join(node[key]), public=True)

    def _letters(self, values: list[str], span: Span) -> Iterator[str]:
        for value in values:
            if found := _POINTS.fullmatch(value):
                first, last = sorted(map(ord, (found[1], found[2] or found[1])))
                yield from map(chr, range(first, last + 1))
            elif value:
                self.statements.append(_unreadable(span, value, "a point's letter, or a range"))

    def _set_up(self, node: Node, span: Span) -> None:
        emptied, *added = ([*self._letters(node.get(k, []), span)] for k in ("AE", "AW", "AB"))
        for player, side in zip(Player, self.sides, strict=True):
            # A whole position may come without its AE, since it could not be meant as extra.
            if all(added) and not emptied and sum(side[1:]) + len(added[player]) > self.checkers:
                side[:] = [0] * len(side)
            for letter in emptied:
                side[place_of(letter, player)] = 0
            for letter in added[player]:
                side[place_of(letter, player)] += 1
        if not self.stated:
            self.stated = [Has(span, player, ()) for player in Player]
            self.statements += self.stated
        for stated, side in zip(self.stated, self.sides, strict=True):
            stated.pieces = pieces_of(side)

    def _set_cube(self, value: str, owner: str, span: Span) -> None:
        self.no_cube |= owner == "N"
        if self.cube is None and not self.begun and value in ("", "1") and owner in ("", "C", "N"):
            return
        if self.cube is None:
            self.cube = CubeAt(span, 1)
            self.statements.append(self.cube)
        if value:
            self.cube.value = as_number(value)
        if owner in (*PLAYERS, "C", "N"):
            self.cube.owner = PLAYERS.get(owner)
        elif owner:
            self.statements.append(_unreadable(span, owner, "w, b, c or n for the cube's owner"))

    def _action(self, text: str, span: Span, player: Player) -> Statement:
        if text in _CALLS:
            return CubeAction(span, player, self._call(_CALLS[text]))
        move = _MOVE.fullmatch(text)
        if not move:
            return _unreadable(span, text, "dice and moves, or a cube action")
        places = [place_of(letter, player) for letter in move[3]]
        legs = zip(places[::2], places[1::2], strict=True)
        moves = tuple(Move(Piece(source), (Leg(target),)) for source, target in legs)
        turn = Turn(span, player, Roll((int(move[1]), int(move[2]))), moves)
        turn.blank = None if moves else Blank.MIDGAME
        us, them = self.sides[player], self.sides[player.opponent]
        for source, leg in single_legs(turn):
            us[source], us[leg.to] = us[source] - 1, us[leg.to] + 1
            if leg.to != OFF:
                them[BAR], them[BAR - leg.to] = them[BAR] + them[BAR - leg.to], 0
        return turn

    def _call(self, call: Call) -> Call:
        """A double that answers a double is a beaver, and one that answers that a raccoon."""
        last = last_said(self.statements) or self.earlier
        if call is not Call.DOUBLES or not isinstance(last, CubeAction):
            return call
        return {Call.DOUBLES: Call.BEAVERS, Call.TAKES: call}.get(last.call, Call.RACCOONS)
