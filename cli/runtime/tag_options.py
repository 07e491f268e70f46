"""Options that become the tags of a new match."""

from typing import Any

import click

from blotbook.analysis.rules.power.house import HOUSE_RULES
from blotbook.analysis.rules.tags import TagReader
from blotbook.analysis.rules.variants import DICE, VARIANTS
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.options import Command
from blotbook.notation import limits
from blotbook.notation.blot.lines import parse_line
from blotbook.notation.blot.writer import quote
from blotbook.notation.boards import SETUPS
from blotbook.notation.records import NOWHERE, Match, Tag

_SWITCH = click.Choice(("on", "off"))
_OPTIONS: dict[str, dict[str, Any]] = {
    "white": {"metavar": "NAME"},
    "black": {"metavar": "NAME"},
    "variant": {"type": click.Choice(list(VARIANTS)), "help": "[default: backgammon]"},
    "setup": {"type": click.Choice(list(SETUPS))},
    "dice": {"type": click.Choice(list(DICE))},
    "stock": {"type": click.Choice(("return", "discard"))},
    "length": {
        "type": click.IntRange(0, limits.MATCH_LENGTH),
        "help": "Points to win; 0 is a money session.",
    },
    **{name: {"type": _SWITCH} for name in ("cube", "crawford", "jacoby", "beavers", "rated")},
    "house": {"metavar": "RULES", "help": f"Any of {', '.join(HOUSE_RULES)}, with commas between."},
    **{name: {"metavar": "TEXT"} for name in ("event", "site", "round", "date")},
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
