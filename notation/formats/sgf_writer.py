"""Writes plain backgammon as GNU Backgammon's `.sgf`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from sgfmill.sgf_grammar import escape_text

from blotbook.notation.blot.writer import statement_text
from blotbook.notation.dates import spelled_date
from blotbook.notation.diagnostics import UnwritableError
from blotbook.notation.formats.comments import comment_lines, is_private
from blotbook.notation.formats.foreign import require_classic, single_legs, with_takes
from blotbook.notation.formats.sgf import SETUP_RULES, TAGS, letter_of
from blotbook.notation.records import (
    Aside,
    Call,
    CubeAction,
    CubeAt,
    Format,
    Game,
    Has,
    Match,
    Resigns,
    SideLine,
    Statement,
    ToPlay,
    Turn,
    Wins,
)

_OFF = ("off", "no")
# Tags that the root's own properties express. The rest go in the private property XT.
_EXPRESSED = {"length", "crawford", "jacoby", "cube", "setup", "variant", *map(str.lower, TAGS)}


def _property(key: str, *values: object) -> str:
    escaped = (escape_text(str(value).encode()).decode() for value in values)
    return key + "".join(f"[{value}]" for value in escaped) if values else ""


def _comments(lines: list[str], public: str, private: str) -> str:
    """The author's own comments go in a property that other programs do not show."""
    kinds = {
        key: [line for line in lines if is_private(line) == (key == private)]
        for key in (public, private)
    }
    return "".join(_property(key, "\n".join(some)) for key, some in kinds.items() if some)


def _root(match: Match, game: Game, index: int) -> str:
    length = int(match.tag("Length") or 0)
    white, black = game.heading.score or (0, 0)
    rules = {
        "NoCube": match.tag("Cube").lower() in _OFF,
        "Crawford": length and match.tag("Crawford").lower() not in _OFF,
        "CrawfordGame": game.heading.crawford,
        "Jacoby": not length and match.tag("Jacoby").lower() in ("on", "yes"),
        **{name: match.tag("Setup").lower() == setup for setup, name in SETUP_RULES.items()},
    }
    others = [f"{t.name}={t.value}" for name, t in match.tags.items() if name not in _EXPRESSED]
    wins = next((s for s in game.statements if isinstance(s, Wins)), None)
    resigned = "R" if Resigns in map(type, game.statements) else ""
    values = {key: match.tag(name) for name, key in TAGS.items()}
    values["DT"] = spelled_date(values["DT"], "-")
    header = match.header if index == 0 else []
    remarks = [line for each in header for line in comment_lines(each, public=True)]
    properties = [
        ";FF[4]GM[6]CA[UTF-8]AP[blotbook:1]",
        _property("MI", f"length:{length}", f"game:{index}", f"ws:{white}", f"bs:{black}"),
        *(_property(key, value) for key, value in values.items() if value),
        _property("RU", ":".join(rule for rule, holds in rules.items() if holds)),
        _property("RE", f"{wins.player.letter}+{wins.points}{resigned}") if wins else "",
        _property("XT", *others),
        _comments(remarks, "GC", "XG"),
    ]
    return "".join(properties)


def _has(has: Has) -> str:
    places = [piece.place for piece, count in has.pieces for _ in range(count) if piece.place]
    return _property(f"A{has.player.letter}", *(letter_of(p, has.player) for p in places))


def _nodes(
    statement: Statement, previous: Statement | None, following: Statement | None
) -> list[str]:
    match statement:
        case Turn(player=player, roll=roll):
            legs = single_legs(statement)
            letters = "".join(letter_of(s, player) + letter_of(leg.to, player) for s, leg in legs)
            return [f";{player.letter}[{roll}{letters}]"]
        case CubeAction(player=player, call=Call.TAKES | Call.DROPS as call):
            return [f";{player.letter}[{call[:4]}]"]
        case CubeAction(player=player):
            return [f";{player.letter}[double]"]
        case ToPlay(player=player, roll=thrown):
            return [f";PL[{player.letter}]" + (f"DI[{thrown}]" if thrown else "")]
        case CubeAt(value=value, owner=owner):
            return [f";CV[{value}]", f";CP[{'c' if owner is None else owner.letter.lower()}]"]
        case Has() if isinstance(previous, Has) and previous.player is not statement.player:
            return [f";AE[a:y]{_has(previous)}{_has(statement)}"]
        case Has() if not isinstance(following, Has):
            raise UnwritableError(
                f".sgf cannot hold the one-sided `has` on line {statement.span.line}"
            )
    return []


class _Node(NamedTuple):
    properties: str
    comments: list[str]
    # The alternatives to it.
    side_lines: list[list["_Node"]]


def _line(statements: list[Statement], first: _Node, *, main: bool = False) -> list[_Node]:
    """Its `first` node takes the remarks that come before any move."""
    statements = with_takes(statements)
    said = [s for s in statements if not isinstance(s, Aside)]
    neighbours = iter(zip([None, *said], [*said[1:], None], strict=False))
    # The root gives the result, so an ending has a node only if something hangs on it.
    ending = dropwhile(lambda statement: not isinstance(statement, Resigns | Wins), statements)
    every_ending = not main or any(
        isinstance(s, SideLine) or (s.remarks and not isinstance(s, Aside)) for s in ending
    )
    nodes, replaced = [first], None
    for statement in statements:
        remarks = comment_lines(statement, public=True)
        if isinstance(statement, SideLine):
            if replaced is None:
                message = f"the side line on line {statement.span.line} follows nothing"
                raise UnwritableError(f"{message}: mend it first")
            *held, closing = statement.statements
            # The first of two `has` lines has no node to fork at.
            if replaced == len(nodes):
                nodes.append(_Node(";", [], []))
            nodes[replaced].side_lines.append(_line(held, _Node(";", remarks, [])))
            # Remarks after a side line need a node of their own to stay after it.
            nodes.append(_Node(";", comment_lines(closing, public=True), []))
            continue
        if not isinstance(statement, Aside):
            texts = _nodes(statement, *next(neighbours))
            if every_ending and isinstance(statement, Resigns | Wins):
                texts = [";" + _property("XT", statement_text(replace(statement, remarks=())))]
            replaced = len(nodes)
            nodes += (_Node(text, [], []) for text in texts)
        nodes[-1].comments.extend(remarks)
    return nodes


def _tree(nodes: list[_Node]) -> str:
    """At each fork the line goes on in the first branch, so the side lines come after its end."""
    rows, forks = list[str](), []
    for properties, comments, side_lines in nodes:
        row = properties + _comments(comments, "C", "XC")
        if side_lines:
            # A tree must have a node before it forks.
            rows = rows or [";"]
            rows.append(f"({row}")
            forks.append("\n".join([")", *map(_tree, side_lines)]))
        elif row != ";":
            rows.append(row)
    return "({}{})".format("\n".join(rows) or ";", "".join(reversed(forks)))


def _game(match: Match, game: Game, index: int) -> str:
    root = _Node(_root(match, game, index), comment_lines(game.heading, public=True), [])
    return _tree(_line(game.statements, root, main=True)) + "\n"


def sgf_texts(matches: Iterable[Match]) -> Iterator[str]:
    """The text of each match in turn."""
    for match in matches:
        require_classic(match, Format.SGF, SETUP_RULES)
        yield "".join(_game(match, game, index) for index, game in enumerate(match.games))


def write_sgf(matches: Iterable[Match]) -> str:
    """Takes matches from `as_foreign`. Raises `UnwritableError` for what the format cannot hold."""
    return "".join(sgf_texts(matches))
