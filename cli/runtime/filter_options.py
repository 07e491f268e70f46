"""The options that narrow down the decisions, for `find` and `study`."""

import os
import re
import shlex
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from typing import Any, TypeVar

import click

from blotbook.analysis.review.filters import DECISIONS, MISTAKES, OWNERS, Filter
from blotbook.analysis.review.kinds import PICKS, SCORES
from blotbook.analysis.review.plans import PLANS, SIDES
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.cli.runtime.options import Command, min_loss_option
from blotbook.notation.actions import Pair
from blotbook.notation.blot.lines import parse_hand, parse_line, parse_roll
from blotbook.notation.dates import read_date
from blotbook.notation.records import Has
from blotbook.notation.wording import counted, listed_briefly

Value = TypeVar("Value")


class Words(click.Choice[str]):
    """A choice that may be typed with hyphens for its spaces, so that it needs no quotes."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return re.sub(r"[\s_-]+", "-", str(choice).strip().lower()).replace("centered", "centred")


def _option(
    name: str, meaning: str, words: Iterable[str] = (), *, many: bool = False, metavar: str = ""
) -> Callable[[Command], Command]:
    kind = Words([*words]) if words else None
    shown = (
        f"{meaning.rstrip('.')}: {', '.join(kind.normalize_choice(w, None) for w in kind.choices)}."
        if kind
        else meaning
    )
    return click.option(
        f"--{name}",
        type=kind,
        multiple=many,
        metavar=metavar or name.split("-")[-1].upper(),
        help=shown,
    )


def filter_options(command: Command) -> Command:
    options: tuple[Callable[[Command], Command], ...] = (
        min_loss_option("Only decisions that lose at least this much."),
        _option("kind", "A kind of decision or of mistake", (*DECISIONS, *MISTAKES), many=True),
        _option("plan", "A game plan", PLANS, many=True),
        _option("side", "Whether the player is playing that plan, or is against it", SIDES),
        _option(
            "away",
            "The points that the player and the opponent need, as 2-4, 2 or any-2.",
            metavar="N-M",
        ),
        _option("score", "A kind of score", SCORES, many=True),
        _option("cube-owner", "Who has the cube", OWNERS),
        _option("roll", "The roll or the pair that was played.", many=True),
        _option("pick", "Which of the held pairs was played", PICKS, many=True),
        _option("holds", 'Pairs that the player holds, as "66 21".', metavar="PAIRS"),
        _option("opponent-holds", "Pairs that the opponent holds.", metavar="PAIRS"),
        _option("has", 'Pieces that the player has, as "20(2) bar(0)".', metavar="PIECES"),
        _option("opponent-has", "The opponent's, in their own numbering.", metavar="PIECES"),
        _option("since", "Matches of this date or later, as 2026-03-14.", metavar="DATE"),
        _option("until", "Matches of this date or earlier.", metavar="DATE"),
        _option("variant", "A variant", VARIANTS, many=True),
    )
    for option in reversed(options):
        command = option(command)
    return command


def read_away(text: str) -> tuple[int | None, int | None]:
    """Raises `ValueError`, as the readers below do."""
    away = r"\s*(?:0*([1-9][0-9]{0,5})a?(?:-?away)?|any|\*)\s*"
    if not (found := re.fullmatch(rf"{away}(?:[-,:/ ]{away})?", text.lower())):
        raise ValueError("write the points that the player and the opponent need, as 2-4")
    ours, theirs = (int(each) if each else None for each in found.groups())
    return ours, theirs


def _day(text: str) -> date:
    if not (day := read_date(text)):
        raise ValueError("write a date as 2026-03-14")
    return day


def _pattern(text: str) -> Has:
    pattern = parse_line(text if re.match(r"(?i)\s*[wb]\s+has\b", text) else f"W has {text}")
    if not isinstance(pattern, Has) or pattern.buttons != (None, None):
        raise ValueError('write pieces as in a `has` line, such as "20(2) 13 bar(0)"')
    return pattern


def _roll(text: str) -> Pair:
    return parse_roll(text).pair


def parsed(name: str, text: str, read: Callable[[str], Value]) -> Value:
    try:
        return read(text)
    except ValueError as error:
        raise click.BadParameter(f"{text!r}: {error}", param_hint=f"--{name}") from None


def read_filter(given: Mapping[str, Any]) -> Filter:
    def one(name: str, read: Callable[[str], Value]) -> Value | None:
        text = given[name.replace("-", "_")]
        return None if text is None else parsed(name, text, read)

    return Filter(
        variants=given["variant"],
        since=one("since", _day),
        until=one("until", _day),
        kinds=given["kind"],
        plans=given["plan"],
        side=given["side"],
        away=one("away", read_away),
        scores=given["score"],
        cube_owner=given["cube_owner"],
        rolls=tuple(parsed("roll", text, _roll) for text in given["roll"]),
        picks=given["pick"],
        holds=one("holds", parse_hand) or (),
        opponent_holds=one("opponent-holds", parse_hand) or (),
        has=one("has", _pattern),
        opponent_has=one("opponent-has", _pattern),
        min_loss=given["min_loss"] or 0.0,
    )


def find_command(paths: Iterable[str], options: Mapping[str, Any]) -> str:
    """As it would be typed. An option's value may be a tuple of several, or None."""
    words = ["blotbook", "find", *paths]
    for name, given in options.items():
        for value in given if isinstance(given, tuple) else () if given is None else (given,):
            text = (
                str(value).replace(" ", "-")
                if name in ("kind", "plan", "score", "pick")
                else str(value)
            )
            words += [f"--{name.replace('_', '-')}", text]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def undated_notes(paths: list[str]) -> Iterator[str]:
    if paths:
        matches, where = (
            counted(len(paths), "match", "matches"),
            listed_briefly([*dict.fromkeys(paths)]),
        )
        yield f'left out: {matches} without a date such as [Date "2026-03-14"], in {where}'
