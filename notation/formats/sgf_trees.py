"""Takes an SGF collection apart into main lines, whose nodes know their place in the file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sgfmill import sgf_grammar

from blotbook.notation import limits
from blotbook.notation.diagnostics import Span, UnreadableError

Node = dict[str, list[str]]

_VALUE_OR_MARK = re.compile(r"\[(?:[^\\\]]|\\.)*+\]?|([;()])", re.S)
_TREE_START = re.compile(r"\(\s*;")


class Tree(NamedTuple):
    nodes: list[tuple[Node, Span]]
    side_lines: int
    lines: dict[int, str]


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
        yield Tree(
            *_main_line(tree, iter(spans)), dict(enumerate(source.split("\n"), spans[0].line))
        )


def _main_line(
    tree: sgf_grammar.Coarse_game_tree, spans: Iterator[Span]
) -> tuple[list[tuple[Node, Span]], int]:
    nodes, side_lines = [], 0
    # Side lines are passed over, but their nodes still take up places in the file.
    pending = [(tree, True)]
    while pending:
        branch, is_main = pending.pop()
        for node, span in zip(branch.sequence, spans, strict=False):
            if is_main:
                values = {
                    key: [sgf_grammar.text_value(value).decode() for value in raw]
                    for key, raw in node.items()
                }
                nodes.append((values, span))
        side_lines += max(len(branch.children) - 1, 0)
        pending += reversed([(c, is_main and not i) for i, c in enumerate(branch.children)])
    return nodes, side_lines
