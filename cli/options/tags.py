"""Options that become the tags of a new match."""

from collections.abc import Iterable
from typing import Any

import click

from blotbook.analysis.rules.power.house import HOUSE_RULES
from blotbook.analysis.rules.tags import TagReader
from blotbook.analysis.rules.variants import DICE, VARIANTS
from blotbook.cli.options.common import Command, Number
from blotbook.cli.render.text import printable
from blotbook.notation import limits
from blotbook.notation.blot.lines import parse_line
from blotbook.notation.blot.writer import quote
from blotbook.notation.boards import SETUPS
from blotbook.notation.records import NOWHERE, Match, Tag


def _choice(words: Iterable[str], meaning: str, default: str) -> dict[str, Any]:
    return {"type": click.Choice([*words]), "help": f"{meaning}  [default: {default}]"}


def _switch(meaning: str, default: str) -> dict[str, Any]:
    return _choice(("on", "off"), meaning, default)


_OPTIONS: dict[str, dict[str, Any]] = {
    "white": {"metavar": "NAME", "help": "White's name."},
    "black": {"metavar": "NAME", "help": "Black's name."},
    "variant": _choice(VARIANTS, "The game.", "backgammon"),
    "setup": _choice(SETUPS, "The starting position.", "standard"),
    "dice": _choice(DICE, "What the pairs of a choice variant are.", "dice"),
    "stock": _choice(("return", "discard"), "What becomes of a played domino.", "return"),
    "length": {
        "type": Number(0, limits.MATCH_LENGTH),
        "help": "The points that win the match.  [default: 0, a money session]",
    },
    "cube": _switch("Whether the doubling cube is used.", "on, but off in a power-transfer match"),
    "crawford": _switch("Whether the Crawford rule applies in a match.", "on"),
    "jacoby": _switch("Whether gammons count only once the cube is turned.", "off"),
    "beavers": _switch("Whether a double may be beavered in a money session.", "on"),
    "rated": _switch("Whether a power-transfer game is rated, and so has no cube.", "off"),
    "house": {
        "metavar": "RULES",
        "help": f"House rules of power-transfer, with commas between: {', '.join(HOUSE_RULES)}.",
    },
    "event": {"metavar": "TEXT", "help": "The name of the event."},
    "site": {"metavar": "TEXT", "help": "Where it is played."},
    "round": {"metavar": "TEXT", "help": "The round, such as 2 or Final."},
    "date": {"metavar": "TEXT", "help": "The day, such as 2026-03-14."},
    "tag": {"metavar": "NAME=VALUE", "multiple": True, "help": "Any other tag."},
}


def rule_options(command: Command) -> Command:
    for name, settings in reversed(_OPTIONS.items()):
        command = click.option(f"--{name}", **settings)(command)
    return command


def given_tags(options: dict[str, Any], **extra: str) -> list[Tag]:
    values = {name.title(): options[name] for name in _OPTIONS if name != "tag"}
    values |= extra | dict(text.partition("=")[::2] for text in options["tag"])
    tags = {}
    for name, value in values.items():
        if value is not None:
            tag = parse_line(f"[{name} {quote(printable(value)[:1000])}]")
            if not isinstance(tag, Tag):
                raise click.UsageError(f"{printable(name)!r} cannot be the name of a tag")
            tags[tag.name.lower()] = Tag(NOWHERE, tag.name, tag.value)
    return list(tags.values())


def new_match(options: dict[str, Any], **extra: str) -> Match:
    match = Match(
        [*given_tags({**options, "variant": options["variant"] or "backgammon"}, **extra)]
    )
    reader = TagReader(match)
    reader.rules()
    for diagnostic in reader.diagnostics:
        if diagnostic.is_error:
            raise click.UsageError(diagnostic.message)
        click.echo(f"warning: {printable(diagnostic.message)}", err=True)
    return match
