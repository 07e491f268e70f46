"""The rule behind each diagnostic, with a wrong and a right example."""

import tomllib
from functools import cache
from pathlib import Path
from textwrap import fill
from typing import NamedTuple

from blotbook.notation.diagnostics import Code, Severity


class Explanation(NamedTuple):
    title: str
    rule: str
    wrong: str
    right: str


@cache
def explanations() -> dict[Code, Explanation]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

    def explanation(title: str, rule: str, wrong: str, right: str, start: str = "") -> Explanation:
        """`start` is what both examples begin with."""
        return Explanation(
            title, " ".join(rule.split()), (start + wrong).strip(), (start + right).strip()
        )

    return {code: explanation(**entries[code]) for code in Code}


@cache
def rulebook() -> dict[str, list[str]]:
    """By its number, such as P14, each rule of the variants and its source."""
    return tomllib.loads(Path(__file__).with_name("rulebook.toml").read_text("utf-8"))


def reference_page() -> str:
    """The text of docs/diagnostics.md."""
    blocks = [
        "# Diagnostics",
        "`blotbook explain CODE` prints each entry. This page is the output of\n"
        "`blotbook explain --markdown`; the text lives in `notation/explanations.toml`.",
    ]
    for severity in Severity:
        blocks.append(f"## {severity.title()}s")
        for code, (title, rule, wrong, right) in explanations().items():
            if code.severity is severity:
                blocks += [f"### {code}", fill(f"{title}. {rule}", 100, break_on_hyphens=False)]
                blocks += [f"Wrong:\n\n```\n{wrong}\n```", f"Right:\n\n```\n{right}\n```"]
    return "\n\n".join(blocks) + "\n"
