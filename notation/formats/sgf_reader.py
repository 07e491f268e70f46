"""Reads backgammon `.sgf` files: one game tree for each game."""

import re
from collections.abc import Iterator

from blotbook.notation import limits
from blotbook.notation.actions import BAR, OFF, Leg, Move, Piece, Roll
from blotbook.notation.boards import pieces_of, starting_board
from blotbook.notation.diagnostics import Code, Diagnostic, NotARecordError, Span
from blotbook.notation.formats.comments import take_comment
from blotbook.notation.formats.foreign import (
    change_sides,
    close_game,
    has_double,
    is_at_match_point,
    single_legs,
    spelled_date,
)
from blotbook.notation.formats.sgf import PLAYERS, SETUP_RULES, TAGS, place_of
from blotbook.notation.formats.sgf_trees import Node, Tree, trees
from blotbook.notation.records import (
    THE_MATCH,
    Blank,
    Call,
    CubeAction,
    CubeAt,
    Format,
    Game,
    Has,
    Heading,
    Match,
    Player,
    Resigns,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Unreadable,
    Wins,
    last_said,
)
from blotbook.notation.wording import counted

_MOVE = re.compile(r"([1-6])([1-6])((?:[a-y][a-xz]){0,4})")
_POINTS = re.compile(r"([a-z])(?::([a-z]))?")
_HAGGLING = re.compile(r"resign:\d+|accept|reject")
_CALLS = {"double": Call.DOUBLES, "take": Call.TAKES, "drop": Call.DROPS}
_SETUPS = {name.lower(): setup for setup, name in SETUP_RULES.items()}
_PLAIN_RULES = {
    "",
    "crawford",
    "crawfordgame",
    "jacoby",
    "nocube",
    "backgammon",
    "standard",
    "beavers",
}
_RULE_TAGS = ("Setup", "Jacoby", "Cube")
_ANALYSIS = {"A", "DA", "GS", "LU", "MR", "BC", "DC", "GB", "GW"}
_READ = {
    *("FF", "GM", "CA", "AP", "MI", "RU", "RE", "XT", "GC", "C", *PLAYERS, *TAGS.values()),
    *("AE", "AW", "AB", "PL", "DI", "CV", "CO", "CP"),
}


def _one(node: Node, key: str) -> str:
    return node.get(key, [""])[0].strip()


def _number(text: str | None) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,7}", text) else 0


def _rules(root: Node) -> list[str]:
    return [rule.strip() for rule in _one(root, "RU").lower().split(":")]


def _match_info(root: Node) -> dict[str, str]:
    pairs = (value.lower().partition(":") for value in root.get("MI", []))
    return {key.strip(): value.strip() for key, _, value in pairs}


def _tags(root: Node, span: Span) -> list[Statement]:
    rules, length = _rules(root), _match_info(root).get("length", "0")
    tags = {name: _one(root, key) for name, key in TAGS.items()}
    tags |= {"Date": spelled_date(tags["Date"], "-"), "Length": length}
    switch = "Crawford" if _number(length) else "Jacoby"
    tags[switch] = "on" if any(rule.startswith(switch.lower()) for rule in rules) else "off"
    if "nocube" in rules:
        tags["Cube"] = "off"
    for rule in sorted(rules, key=lambda rule: rule not in _SETUPS):
        # A rule that is not known may change the game, so it is refused as a setup.
        if rule not in _PLAIN_RULES:
            tags["Setup"] = _SETUPS.get(rule, rule)
    extra = (re.fullmatch(r"(\w[\w .-]*)=(.*)", value, re.S) for value in root.get("XT", []))
    tags |= {found[1].strip(): found[2] for found in extra if found}
    if not Match([Tag(span, "Round", tags["Round"])]).round:
        del tags["Round"]
    return [Tag(span, name, value) for name, value in tags.items() if value]


def _unreadable(span: Span, text: str, expected: str) -> Unreadable:
    message = f"expected {expected}, but found `{text[:30]}`"
    return Unreadable(span, text, Diagnostic(Code.SYNTAX, span, message))


class _GameReader:
    def __init__(self, game: Game, setup: str) -> None:
        self.statements = game.statements
        self.cube: CubeAt | None = None
        self.question: ToPlay | None = None
        self.begun = self.no_cube = False
        # Set-up properties change the board that is there: each side's checkers, by its own places.
        start = [max(count, 0) for count in starting_board(setup)]
        self.sides, self.checkers = (start, list(start)), sum(start)
        # The `has` lines that further set-up nodes still add to.
        self.stated: list[Has] = []

    def read(self, node: Node, span: Span, *, root: bool) -> None:
        if node.keys() & {"AW", "AB", "AE"}:
            self._set_up(node, span)
        # In the root, CP is the copyright.
        owner = _one(node, "CO") or ("" if root and len(_one(node, "CP")) > 1 else _one(node, "CP"))
        if owner or "CV" in node:
            self._set_cube(_one(node, "CV"), owner.upper(), span)
        if _one(node, "PL").upper() in PLAYERS:
            self.question = ToPlay(span, PLAYERS[_one(node, "PL").upper()])
        if self.question and re.fullmatch(r"[1-6]{2}", dice := _one(node, "DI")):
            self.question.roll = Roll((int(dice[0]), int(dice[1])))
        for letter, player in PLAYERS.items():
            text = _one(node, letter)
            # Gibbon also logs offers to resign, and the result says which was accepted.
            # PlayStrategy gives White an empty first move when Black starts.
            if letter in node and (text or self.begun) and not _HAGGLING.fullmatch(text):
                self.question = self.cube = None
                self.begun, self.stated = True, []
                self.statements.append(self._action(text, span, player))
        if "C" in node:
            take_comment(self.statements, span, "\n".join(node["C"]), public=True)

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
            self.cube.value = _number(value)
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
        last = last_said(self.statements)
        if call is not Call.DOUBLES or not isinstance(last, CubeAction):
            return call
        return {Call.DOUBLES: Call.BEAVERS, Call.TAKES: call}.get(last.call, Call.RACCOONS)


class _MatchReader:
    def __init__(self, tree: Tree) -> None:
        root, span = tree.nodes[0]
        self.match = Match(_tags(root, span), [], Format.SGF)
        self.comment = _one(root, "GC")
        take_comment(self.match.header, span, self.comment, public=True)
        self.first = self.last = _number(_match_info(root).get("game"))
        self.nodes = self.side_lines = 0
        self.no_cube = False
        self.root = root
        self.unread: set[str] = set()

    def goes_on_in(self, tree: Tree) -> bool:
        """Whether a tree is a later game of this match. It need not repeat the names."""
        root, span = tree.nodes[0]
        ours, theirs = self.match, Match(_tags(root, span))
        named = {"PW", "PB"} & root.keys()
        stated = (
            ("Length", "length" in _match_info(root)),
            *((t, "RU" in root) for t in _RULE_TAGS),
        )
        return (
            _number(_match_info(root).get("game")) > self.last
            and (not named or set(theirs.names) == set(ours.names))
            and all(ours.tag(tag) == theirs.tag(tag) for tag, is_stated in stated if is_stated)
        )

    def read(self, tree: Tree) -> None:
        (root, span), match = tree.nodes[0], self.match
        self.nodes += len(tree.nodes)
        limits.check_match(self.nodes, 0, span.line)
        info = _match_info(root)
        score = _number(info.get("ws")), _number(info.get("bs"))
        self.last = _number(info.get("game"))
        if not match.games and any(score):
            # A match that is taken up midway counts on from its earlier games, from 0.
            self.first = 0
        stated = score if {"ws", "bs"} & info.keys() or not match.games else None
        game = Game(
            Heading(span, self.last - self.first + 1, stated, "crawfordgame" in _rules(root))
        )
        if _one(root, "GC") != self.comment:
            take_comment(game.statements, span, _one(root, "GC"), public=True)
        reader = _GameReader(game, match.tag("Setup"))
        for index, (node, at) in enumerate(tree.nodes):
            reader.read(node, at, root=not index)
            self.unread |= node.keys() - _READ
        # A match has one value for each tag, and none for a copyright.
        later = (key for key in TAGS.values() if key in root and key not in ("PW", "PB"))
        self.unread |= {key for key in later if root[key] != self.root.get(key)}
        self.unread |= {"CP"} if len(_one(root, "CP")) > 1 else set()
        game.statements += [*filter(None, [reader.question]), *self._result(tree, game)]
        close_game(game)
        if reader.no_cube and not has_double(game):
            # No cube is in play in the Crawford game, nor in a match without one.
            game.heading.crawford |= is_at_match_point(match, game)
            self.no_cube |= str(max(score) + 1) != match.tag("Length")
        if (_one(root, "PB"), _one(root, "PW")) == match.names != match.names[::-1]:
            change_sides(game)
        match.games.append(game)
        match.lines.update(tree.lines)
        self.side_lines += tree.side_lines

    def _result(self, tree: Tree, game: Game) -> list[Statement]:
        span = tree.nodes[-1][1]
        result = re.match(r"([WB])\+(?:([0-9]{1,7})|([RTF]))", _one(tree.nodes[0][0], "RE").upper())
        last = last_said(game.statements)
        if not result or (result[3] and isinstance(last, CubeAction) and last.call is Call.DROPS):
            return []
        if result[2]:
            return [Wins(span, PLAYERS[result[1]], int(result[2]))]
        # A loss on time or by forfeit is of the whole match.
        whole = result[3] != "R" and self.match.tag("Length") != "0"
        return [Resigns(span, PLAYERS[result[1]].opponent, THE_MATCH if whole else 1)]

    def finish(self) -> Match:
        match = self.match
        if self.no_cube and not any(map(has_double, match.games)) and "cube" not in match.tags:
            match.header.append(Tag(match.span, "Cube", "off"))
        match.dropped += [counted(self.side_lines, "side line")] * bool(self.side_lines)
        match.dropped += ["another program's analysis"] * bool(self.unread & _ANALYSIS)
        if others := sorted(self.unread - _ANALYSIS):
            match.dropped.append(f"the SGF properties {' '.join(others[:20])}")
        return match


def recognise(text: str) -> float:
    return bool(re.match(r"\s*\(\s*;", text))


def read_sgf(text: str, first_line: int = 1) -> Iterator[Match]:
    if not re.search(r"GM\s*\[6\]", text):
        raise NotARecordError("this SGF file records some other game than backgammon")
    reader = None
    for tree in trees(text, first_line):
        if reader and not reader.goes_on_in(tree):
            yield reader.finish()
            reader = None
        reader = reader or _MatchReader(tree)
        reader.read(tree)
    if reader:
        yield reader.finish()
