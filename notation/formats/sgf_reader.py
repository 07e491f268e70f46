"""Reads GNU Backgammon's `.sgf` files: one game tree for each game."""

import re
from collections.abc import Iterator

from sgfmill import sgf_grammar

from blotbook.notation.actions import BAR, Leg, Move, Piece, Roll
from blotbook.notation.diagnostics import Code, Diagnostic, Span, UnreadableError
from blotbook.notation.formats.foreign import close_game, has_line, take_comment
from blotbook.notation.formats.sgf import PLAYERS, SETUP_RULES, TAGS, place_of
from blotbook.notation.reading import NotARecordError
from blotbook.notation.records import (
    BLACK,
    WHITE,
    Blank,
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
    Unreadable,
    Wins,
    last_said,
)

_Node = dict[str, list[str]]

_VALUE_OR_NODE = re.compile(r"\[(?:[^\\\]]|\\.)*+\]|(;)", re.S)
_MOVE = re.compile(r"([1-6])([1-6])((?:[a-y][a-xz]){0,4})")
_HAGGLING = re.compile(r"resign:\d+|accept|reject")
_CALLS = {"double": Call.DOUBLES, "take": Call.TAKES, "drop": Call.DROPS}


def _node_spans(text: str, line: int) -> Iterator[Span]:
    """Where each node starts, which the SGF parser does not say."""
    counted = line_start = 0
    for found in _VALUE_OR_NODE.finditer(text):
        if found[1]:
            if breaks := text.count("\n", counted, found.start()):
                line, line_start = line + breaks, text.rfind("\n", counted, found.start()) + 1
            counted = found.start()
            column = counted - line_start + 1
            first = re.match(r";[^\]\n]{0,30}\]?", text[counted : counted + 32])
            yield Span(line, column, column + (first.end() if first else 1))


def _main_line(
    tree: sgf_grammar.Coarse_game_tree, spans: Iterator[Span]
) -> list[tuple[_Node, Span]]:
    nodes = []
    # Variations are passed over, but their nodes still take up places in the file.
    pending = [(tree, True)]
    while pending:
        branch, is_main = pending.pop()
        for node in branch.sequence:
            span = next(spans)
            if is_main:
                text = {
                    k: [sgf_grammar.text_value(v).decode() for v in vs] for k, vs in node.items()
                }
                nodes.append((text, span))
        pending += reversed([(c, is_main and not i) for i, c in enumerate(branch.children)])
    return nodes


def _number(text: str | None) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,7}", text) else 0


def _tags(root: _Node, span: Span, length: int) -> list[Statement]:
    rules = root.get("RU", [""])[0].split(":")
    tags = {name: root[key][0] for name, key in TAGS.items() if root.get(key, [""])[0]}
    tags["Length"] = str(length)
    if length:
        tags["Crawford"] = "on" if "Crawford" in rules else "off"
    else:
        tags["Jacoby"] = "on" if "Jacoby" in rules else "off"
    if "NoCube" in rules:
        tags["Cube"] = "off"
    for rule in rules:
        if rule in SETUP_RULES.values() or rule.startswith("Hypergammon"):
            tags["Setup"] = next((s for s, name in SETUP_RULES.items() if name == rule), rule)
    extra = (value.partition("=") for value in root.get("XT", []))
    tags |= {name: value for name, _, value in extra}
    return [Tag(span, name, value) for name, value in tags.items()]


class _GameReader:
    def __init__(self, game: Game) -> None:
        self.statements = game.statements
        self.cube: CubeAt | None = None
        self.question: ToPlay | None = None

    def read(self, node: _Node, span: Span) -> None:
        if node.keys() & {"AW", "AB", "AE"}:
            self._set_up(node, span)
        if node.keys() & {"CV", "CP"}:
            self._set_cube(node, span)
        if node.get("PL", [""])[0] in PLAYERS:
            self.question = ToPlay(span, PLAYERS[node["PL"][0]])
        if self.question and re.fullmatch(r"[1-6]{2}", dice := node.get("DI", [""])[0]):
            self.question.roll = Roll((int(dice[0]), int(dice[1])))
        for letter, player in PLAYERS.items():
            # Gibbon also logs offers to resign. The result says which was accepted.
            if letter in node and not _HAGGLING.fullmatch(text := node[letter][0].strip()):
                self.question = self.cube = None
                self.statements.append(self._action(text, span, player))
        for line in "\n".join(node.get("C", [])).splitlines():
            take_comment(self.statements, span, line)

    def _set_up(self, node: _Node, span: Span) -> None:
        for key, player in (("AW", WHITE), ("AB", BLACK)):
            counts = [0] * (BAR + 1)
            for letter in node.get(key, []):
                if re.fullmatch("[a-y]", letter):
                    counts[place_of(letter, player)] += 1
            self.statements.append(has_line(span, player, counts))

    def _set_cube(self, node: _Node, span: Span) -> None:
        if self.cube is None:
            self.cube = CubeAt(span, 1)
            self.statements.append(self.cube)
        if "CV" in node:
            self.cube.value = _number(node["CV"][0])
        if "CP" in node:
            self.cube.owner = PLAYERS.get(node["CP"][0].upper())

    def _action(self, text: str, span: Span, player: Player) -> Statement:
        if text in _CALLS:
            return CubeAction(span, player, self._call(_CALLS[text]))
        move = _MOVE.fullmatch(text)
        if not move:
            message = f"expected dice and moves, or a cube action, but found `{text[:30]}`"
            return Unreadable(span, text, Diagnostic(Code.SYNTAX, span, message))
        places = [place_of(letter, player) for letter in move[3]]
        legs = zip(places[::2], places[1::2], strict=True)
        moves = tuple(Move(Piece(source), (Leg(target),)) for source, target in legs)
        turn = Turn(span, player, Roll((int(move[1]), int(move[2]))), moves)
        turn.blank = None if moves else Blank.MIDGAME
        return turn

    def _call(self, call: Call) -> Call:
        """A double that answers a double is a beaver, and one that answers that a raccoon."""
        last = last_said(self.statements)
        if call is not Call.DOUBLES or not isinstance(last, CubeAction):
            return call
        return {Call.DOUBLES: Call.BEAVERS, Call.TAKES: call}.get(last.call, Call.RACCOONS)


def _game(nodes: list[tuple[_Node, Span]], info: dict[str, str]) -> Game:
    root, span = nodes[0]
    score = _number(info.get("ws")), _number(info.get("bs"))
    crawford = "CrawfordGame" in root.get("RU", [""])[0]
    game = Game(Heading(span, _number(info.get("game")) + 1, score, crawford))
    reader = _GameReader(game)
    for node, at in nodes:
        reader.read(node, at)
    if reader.question:
        game.statements.append(reader.question)
    if result := re.match(r"([WB])\+([0-9]{1,7})", root.get("RE", [""])[0]):
        game.statements.append(Wins(nodes[-1][1], PLAYERS[result[1]], int(result[2])))
    close_game(game)
    return game


def read_sgf(text: str, first_line: int = 1) -> Iterator[Match]:
    if not re.search(r"GM\s*\[6\]", text):
        raise NotARecordError("this SGF file records some other game than backgammon")
    try:
        trees = sgf_grammar.parse_sgf_collection(text.encode())
    except ValueError as error:
        raise UnreadableError(f"the SGF file is damaged or cut short: {error}") from error
    spans = _node_spans(text, first_line)
    lines = dict(enumerate(text.split("\n"), first_line))
    match = None
    for tree in trees:
        nodes = _main_line(tree, spans)
        root, span = nodes[0]
        info = dict(value.partition(":")[::2] for value in root.get("MI", []))
        game = _game(nodes, info)
        if match is None or game.heading.number == 1:
            if match:
                yield match
            match = Match(_tags(root, span, _number(info.get("length"))), [], Format.SGF, lines)
        match.games.append(game)
    if match:
        yield match
