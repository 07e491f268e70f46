"""The options that narrow down the decisions, for `find` and `study`."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import click

from blotbook.analysis.studies.filter_options import WORDS, hyphenated
from blotbook.cli.options.common import Command, min_loss_option


class Words(click.Choice[str]):
    """A choice that may be typed with hyphens for its spaces, so that it needs no quotes."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return hyphenated(str(choice))


def _option(
    name: str, meaning: str, *other_names: str, many: bool = False, metavar: str = ""
) -> Callable[[Command], Command]:
    kind = Words([*WORDS[name]]) if name in WORDS else None
    shown = (
        f"{meaning.rstrip('.')}: {', '.join(kind.normalize_choice(w, None) for w in kind.choices)}."
        if kind
        else meaning
    )
    return click.option(
        f"--{name}",
        *other_names,
        type=kind,
        multiple=many,
        metavar=metavar or name.split("-")[-1].upper(),
        help=shown,
    )


def filter_options(command: Command) -> Command:
    options: tuple[Callable[[Command], Command], ...] = (
        min_loss_option("Only decisions that lose at least this much."),
        _option("kind", "A kind of decision or of mistake", many=True),
        _option("plan", "A game plan or phase", "--phase", many=True),
        _option(
            "side", "Whether the player is playing that plan, is against it, or both sides have it"
        ),
        _option(
            "away",
            "The points that the player and the opponent need, as 2-4, 2 or any-2.",
            metavar="N-M",
        ),
        _option("score", "A kind of score", many=True),
        _option("cube-owner", "Who has the cube"),
        _option("roll", "The roll or the pair that was played.", many=True),
        _option("pick", "Which of the held pairs was played", many=True),
        _option("holds", 'Pairs that the player holds, as "66 21".', metavar="PAIRS"),
        _option("opponent-holds", "Pairs that the opponent holds.", metavar="PAIRS"),
        _option("has", 'Pieces that the player has, as "20(2) bar(0)".', metavar="PIECES"),
        _option("opponent-has", "The opponent's, in their own numbering.", metavar="PIECES"),
        _option("since", "Matches of this date or later, as 2026-03-14.", metavar="DATE"),
        _option("until", "Matches of this date or earlier.", metavar="DATE"),
        _option("variant", "A variant", many=True),
    )
    for option in reversed(options):
        command = option(command)
    return command


def command_line(command: str, paths: Iterable[str], options: Mapping[str, Any]) -> str:
    """As it would be typed. An option's value may be a tuple of several, or None."""
    words = [
        "blotbook",
        command,
        *(f"./{path}" if path[:1] == "-" and path[1:] else path for path in paths),
    ]
    for name, given in options.items():
        for value in given if isinstance(given, tuple) else () if given is None else (given,):
            text = (
                str(value).replace(" ", "-")
                if name in ("kind", "plan", "score", "pick")
                else str(value)
            )
            words += [f"--{name.replace('_', '-')}", text]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
