"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from blotbook.analysis.replay.moments import (
    Moment,
    NoSuchMomentError,
    find_moment,
    last_decision,
    moment_at_line,
)
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.variants import VARIANTS
from blotbook.cli.runtime.files import Failure
from blotbook.notation.actions import Roll
from blotbook.notation.blot.lines import parse_roll
from blotbook.notation.diagnostics import NotationError

Command = TypeVar("Command", bound=Callable[..., Any])

COUNT = click.IntRange(min=1)
LEVELS = ("fast", "normal", "deep")

paths_argument = click.argument("paths", metavar="PATH...", nargs=-1, required=True)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 256),
    help="Worker processes.  [default: all cores for a large batch]",
)
level_option = click.option(
    "--level", type=click.Choice(LEVELS), default="normal", show_default=True, help="Search depth."
)
force_option = click.option(
    "--force", is_flag=True, help="Replace OUT even if it is not this command's own work."
)
strict_option = click.option("--strict", is_flag=True, help="Count warnings as errors.")


def _use_store(ctx: click.Context, param: click.Parameter, bypassed: bool) -> None:
    from blotbook.analysis.review.saved import saving_in
    from blotbook.analysis.store import Store, store_path

    ctx.with_resource(saving_in(None if bypassed else Store(store_path())))


store_option = click.option(
    "--no-store",
    is_flag=True,
    expose_value=False,
    callback=_use_store,
    help="Neither use saved analysis nor save any.",
)


def format_option(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats)
    return click.option("--format", "form", type=choice, default=formats[0], show_default=True)


def moment_options(command: Command) -> Command:
    for name, meaning in (
        ("--line", "Pick the moment just before this line."),
        ("--turn", "Pick the moment just before this roll, counting both players from 1."),
        ("--game", "The game in the match."),
        ("--match", "The match in the file."),
    ):
        command = click.option(name, type=COUNT, metavar="N", help=meaning)(command)
    return command


def pick_moment(
    replays: list[MatchReplay],
    where: dict[str, int | None],
    *,
    undecided: bool = False,
) -> Moment:
    """With `undecided`, the end of a finished game stands for its last roll."""
    match, game, turn, line = map(where.get, ("match", "game", "turn", "line"))
    if line and (match or game or turn):
        raise click.UsageError(
            "a line picks the moment by itself: leave out --match, --game and --turn"
        )
    try:
        moment = (
            moment_at_line(replays, line, where.get("column") or 1)
            if line
            else find_moment(replays, match, game, turn)
        )
        return last_decision(moment) if undecided else moment
    except NoSuchMomentError as error:
        raise Failure(error) from error


def _as_roll(ctx: click.Context, param: click.Parameter, text: str | None) -> Roll | None:
    try:
        return None if text is None else parse_roll(text)
    except NotationError:
        raise click.BadParameter(f"{text!r} is not a roll such as 61") from None


roll_option = click.option(
    "--roll", metavar="ROLL", callback=_as_roll, help="Use this roll or held pair alone."
)
variant_option = click.option(
    "--variant", type=click.Choice(list(VARIANTS)), default="backgammon", show_default=True
)


def min_loss_option(meaning: str) -> Callable[[Command], Command]:
    return click.option("--min-loss", type=click.FloatRange(min=0), metavar="LOSS", help=meaning)
