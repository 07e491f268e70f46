"""Takes an SGF collection apart into lines of play, whose nodes know their place in the file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sgfmill import sgf_grammar

from blotbook.notation import limits
from blotbook.notation.diagnostics import Span, UnreadableError

Node = dict[str, list[str]]

_VALUE_OR_MARK = re.compile(r"\[(?:[^\\\]]|\\.)*+\]?|([;()])", re.S)
_TREE_START = re.compile(r"\(\s*;")


class Line(NamedTuple):
    nodes: list[tuple[Node, Span]]
    # By the index of the node that they are alternatives to.
    side_lines: dict[int, list["Line"]]


class Tree(NamedTuple):
    main: Line
    # How many nodes it has, side lines included.
    size: int
    lines: dict[int, str]


def value_of(node: Node, key: str) -> str:
    return node.get(key, [""])[0].strip()


def as_number(text: str | None) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,7}", text) else 0


def trees(text: str, first_line: int) -> Iterator[Tree]:
    """One at a time, so that a long collection is never held whole."""
    end = counted = line_start = 0
    line = first_line
    while start := _TREE_START.search(text, end):
        # The parser does not say where a node starts.
        spans: list[Span] = []
        depth = 0
        for found in _VALUE_OR_MARK.finditer(text, start.start()):
            end = found.end()
            depth += (found[1] == "(") - (found[1] == ")")
            if not depth:
                break
            if found[1] == ";":
                if breaks := text.count("\n", counted, found.start()):
                    line, line_start = line + breaks, text.rfind("\n", counted, found.start()) + 1
                counted = found.start()
                column = counted - line_start + 1
                first = re.match(r";[^\]\n]{0,30}\]?", text[counted : counted + 32])
                spans.append(Span(line, column, column + (first.end() if first else 1)))
                limits.check_match(len(spans), 0, line)
        try:
            tree = sgf_grammar.parse_sgf_game(text[start.start() : end].encode())
        except ValueError as error:
            cause = "is cut short" if depth else "has text outside its properties' brackets"
            message = f"the SGF file is damaged: this game {cause}"
            raise UnreadableError(message, line=spans[0].line) from error
        # A line that holds many trees is not worth a copy for each.
        indent = spans[0].column - 1
        source = text[start.end() - 1 - indent : end] if indent < limits.LINE_CHARACTERS else ""
        lines = dict(enumerate(source.split("\n"), spans[0].line))
        yield Tree(_main_line(tree, iter(spans)), len(spans), lines)


def _main_line(tree: sgf_grammar.Coarse_game_tree, spans: Iterator[Span]) -> Line:
    """A line goes on in the first branch of each fork, and the others are its side lines."""
    main = Line([], {})
    pending = [(tree, main, 0)]
    while pending:
        branch, line, depth = pending.pop()
        for node, span in zip(branch.sequence, spans, strict=False):
            limits.check_depth(depth, span.line)
            values = {
                key: [sgf_grammar.text_value(value).decode() for value in raw]
                for key, raw in node.items()
            }
            line.nodes.append((values, span))
        others = [(child, Line([], {}), depth + 1) for child in branch.children[1:]]
        if others:
            line.side_lines[len(line.nodes)] = [other for _, other, _ in others]
        pending += [*reversed(others), *((first, line, depth) for first in branch.children[:1])]
    return main
