"""Reads backgammon `.sgf` files: one game tree for each game."""

import re
from collections.abc import Iterator

from blotbook.notation import limits
from blotbook.notation.dates import spelled_date
from blotbook.notation.diagnostics import NotARecordError, Span
from blotbook.notation.formats.comments import take_comment
from blotbook.notation.formats.foreign import (
    change_sides,
    close_game,
    has_double,
    is_at_match_point,
)
from blotbook.notation.formats.sgf import PLAYERS, SETUP_RULES, TAGS
from blotbook.notation.formats.sgf_lines import LineReader
from blotbook.notation.formats.sgf_trees import Node, Tree, as_number, trees, value_of
from blotbook.notation.records import (
    THE_MATCH,
    Call,
    CubeAction,
    Format,
    Game,
    Heading,
    Match,
    Resigns,
    Statement,
    Tag,
    Wins,
    last_said,
    stated_round,
)

_SETUPS = {name.lower(): setup for setup, name in SETUP_RULES.items()}
_PLAIN_RULES = {
    *("", "backgammon", "standard"),
    *("crawford", "crawfordgame", "jacoby", "nocube", "beavers"),
}
_RULE_TAGS = ("Setup", "Jacoby", "Cube")
_ANALYSIS = {"A", "DA", "GS", "LU", "MR", "BC", "DC", "GB", "GW"}
_READ = {
    *("FF", "GM", "CA", "AP", "MI", "RU", "RE", "XT", "GC", "C", "XG", "XC"),
    *("AE", "AW", "AB", "PL", "DI", "CV", "CO", "CP"),
    *PLAYERS,
    *TAGS.values(),
}


def _rules(root: Node) -> list[str]:
    return [rule.strip() for rule in value_of(root, "RU").lower().split(":")]


def _match_info(root: Node) -> dict[str, str]:
    pairs = (value.lower().partition(":") for value in root.get("MI", []))
    return {key.strip(): value.strip() for key, _, value in pairs}


def _tags(root: Node, span: Span) -> list[Statement]:
    rules, length = _rules(root), _match_info(root).get("length", "0")
    tags = {name: value_of(root, key) for name, key in TAGS.items()}
    tags |= {"Date": spelled_date(tags["Date"], "-"), "Length": length}
    switch = "Crawford" if as_number(length) else "Jacoby"
    tags[switch] = "on" if any(rule.startswith(switch.lower()) for rule in rules) else "off"
    if "nocube" in rules:
        tags["Cube"] = "off"
    for rule in sorted(rules, key=lambda rule: rule not in _SETUPS):
        # A rule that is not known may change the game, so it is refused as a setup.
        if rule not in _PLAIN_RULES:
            tags["Setup"] = _SETUPS.get(rule, rule)
    extra = (re.fullmatch(r"(\w[\w .-]*)=(.*)", value, re.S) for value in root.get("XT", []))
    tags |= {found[1].strip(): found[2] for found in extra if found}
    tags["Round"] = stated_round(tags["Round"])
    return [Tag(span, name, value) for name, value in tags.items() if value]


class _MatchReader:
    def __init__(self, tree: Tree) -> None:
        root, span = tree.main.nodes[0]
        self.match = Match(_tags(root, span), [], Format.SGF)
        self.comment = value_of(root, "GC")
        for key in ("GC", "XG"):
            take_comment(self.match.header, span, value_of(root, key), public=True)
        self.first = self.last = as_number(_match_info(root).get("game"))
        self.nodes = 0
        self.no_cube = False
        self.root = root
        self.unread: set[str] = set()

    def goes_on_in(self, tree: Tree) -> bool:
        """Whether a tree is a later game of this match. It need not repeat the names."""
        root, span = tree.main.nodes[0]
        ours, theirs = self.match, Match(_tags(root, span))
        named = {"PW", "PB"} & root.keys()
        stated = ["Length"] if "length" in _match_info(root) else []
        if "RU" in root:
            stated += _RULE_TAGS
        return (
            as_number(_match_info(root).get("game")) > self.last
            and (not named or set(theirs.names) == set(ours.names))
            and all(ours.tag(tag) == theirs.tag(tag) for tag in stated)
        )

    def read(self, tree: Tree) -> None:
        (root, span), match = tree.main.nodes[0], self.match
        self.nodes += tree.size
        limits.check_match(self.nodes, 0, span.line)
        info = _match_info(root)
        score = as_number(info.get("ws")), as_number(info.get("bs"))
        self.last = as_number(info.get("game"))
        if not match.games and any(score):
            # A match that is taken up midway counts on from its earlier games, from 0.
            self.first = 0
        stated = score if {"ws", "bs"} & info.keys() or not match.games else None
        crawford = "crawfordgame" in _rules(root)
        game = Game(Heading(span, self.last - self.first + 1, stated, crawford))
        if value_of(root, "GC") != self.comment:
            take_comment(game.statements, span, value_of(root, "GC"), public=True)
        reader = LineReader(game, match.tag("Setup"))
        reader.read(tree.main, root=True)
        self.unread |= reader.keys - _READ
        # A match has one value for each tag, and none for a copyright.
        later = (key for key in TAGS.values() if key in root and key not in ("PW", "PB"))
        self.unread |= {key for key in later if root[key] != self.root.get(key)}
        if len(value_of(root, "CP")) > 1:
            self.unread.add("CP")
        game.statements += self._result(tree, game)
        close_game(game)
        if reader.no_cube and not has_double(game):
            # No cube is in play in the Crawford game, nor in a match without one.
            game.heading.crawford |= is_at_match_point(match, game)
            self.no_cube |= str(max(score) + 1) != match.tag("Length")
        if (value_of(root, "PB"), value_of(root, "PW")) == match.names != match.names[::-1]:
            change_sides(game)
        match.games.append(game)
        match.lines.update(tree.lines)

    def _result(self, tree: Tree, game: Game) -> list[Statement]:
        span = tree.main.nodes[-1][1]
        written = value_of(tree.main.nodes[0][0], "RE").upper()
        result = re.match(r"([WB])\+(?:([0-9]{1,7})|([RTF]))(R?)", written)
        last = last_said(game.statements)
        if not result or isinstance(last, Wins):
            return []
        if result[3] and isinstance(last, CubeAction) and last.call is Call.DROPS:
            return []
        if result[2]:
            return [Wins(span, PLAYERS[result[1]], int(result[2]), resigned=bool(result[4]))]
        # A loss on time or by forfeit is of the whole match.
        whole = result[3] != "R" and self.match.tag("Length") != "0"
        return [Resigns(span, PLAYERS[result[1]].opponent, THE_MATCH if whole else 1, implied=True)]

    def finish(self) -> Match:
        match = self.match
        if self.no_cube and not any(map(has_double, match.games)) and "cube" not in match.tags:
            match.header.append(Tag(match.span, "Cube", "off"))
        if self.unread & _ANALYSIS:
            match.dropped.append("another program's analysis")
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
