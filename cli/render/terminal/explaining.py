"""What `explain` says of a diagnostic's code, or of a rule's number."""

import re
from difflib import get_close_matches
from textwrap import fill, indent

from click import style

from blotbook.notation.diagnostics import Code
from blotbook.notation.explanations import explanations, rulebook


def _rule_text(number: str) -> str:
    if number not in rulebook():
        last = [each for each in rulebook() if each[0] == number[0]][-1]
        raise ValueError(f"there is no rule {number}: they run from {number[0]}1 to {last}")
    rule, source = rulebook()[number]
    variant = "power-transfer" if number[0] == "P" else "the choice variants"
    heading = style(f"Rule {number} of {variant}", bold=True)
    return "\n\n".join((heading, fill(rule, 80), fill(f"Source: {source}", 80)))


def explanation_text(asked: str) -> str:
    """Raises `ValueError` if there is no such code or rule."""
    name = asked.strip().lower().replace("_", "-")
    if re.fullmatch(r"[cp][0-9]+", name):
        return _rule_text(name.upper())
    if name not in set(Code):
        close = get_close_matches(name, list(Code), 1)
        advice = f"was {close[0]} meant?" if close else "`blotbook explain` lists them"
        raise ValueError(f"there is no code {asked}: {advice}")
    entry = explanations()[Code(name)]
    blocks = [
        style(f"{name} ({Code(name).severity}): {entry.title}", bold=True),
        fill(entry.rule, 80),
    ]
    for label, colour, example in (("Wrong", "red", entry.wrong), ("Right", "green", entry.right)):
        blocks.append(f"{style(label, fg=colour, bold=True)}:\n{indent(example, '    ')}")
    return "\n\n".join(blocks)
