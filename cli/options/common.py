"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from blotbook.analysis.rules.variants import VARIANTS
from blotbook.analysis.running.windows import expanded, is_windows

Command = TypeVar("Command", bound=Callable[..., Any])


class Number(click.ParamType):  # type: ignore[type-arg]
    """A number in a range, whose limits are told in an error and not in `--help`."""

    name = "n"

    def __init__(self, least: int, most: int | None = None, *, whole: bool = True) -> None:
        self._range = (click.IntRange if whole else click.FloatRange)(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return self._range.convert(value, param, ctx)


COUNT = Number(1)
LEVELS = ("fast", "normal", "deep")


def _with_wildcards(ctx: click.Context, _: click.Parameter, paths: tuple[str, ...]) -> Any:
    return tuple(each for path in paths for each in expanded(path)) if is_windows() else paths


paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, callback=_with_wildcards
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=Number(1, 256),
    help="How many cores to use.  [default: all, for a large job]",
)
level_option = click.option(
    "--level",
    type=click.Choice(LEVELS),
    default="normal",
    show_default=True,
    help="How far the engine searches.",
)
force_option = click.option(
    "--force",
    is_flag=True,
    help="Replace a file even if it was edited, or written by something else.",
)
strict_option = click.option("--strict", is_flag=True, help="Count warnings as errors.")


def _use_store(ctx: click.Context, param: click.Parameter, bypassed: bool) -> None:
    from blotbook.analysis.store.answers import saving

    def note_unsaved() -> None:
        if store and store.unsaved:
            click.echo("note: some analysis is not saved, as the store stayed locked", err=True)

    ctx.call_on_close(note_unsaved)
    store = ctx.with_resource(saving(not bypassed))


store_option = click.option(
    "--no-store",
    is_flag=True,
    expose_value=False,
    callback=_use_store,
    help="Neither use saved analysis nor save any.",
)


def format_option(*formats: str) -> Callable[[Command], Command]:
    choice = click.Choice(formats)
    return click.option(
        "--format",
        "form",
        type=choice,
        default=formats[0],
        show_default=True,
        help="The form of the output. jsonl is one JSON object on each line.",
    )


variant_option = click.option(
    "--variant",
    type=click.Choice(list(VARIANTS)),
    default="backgammon",
    show_default=True,
    help="The game.",
)


def min_loss_option(meaning: str) -> Callable[[Command], Command]:
    return click.option("--min-loss", type=Number(0, whole=False), metavar="LOSS", help=meaning)


def alias_options(command: Command) -> Command:
    command = click.option(
        "--aliases",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A file with one ALIAS = NAME on each line.",
    )(command)
    return click.option(
        "--alias", multiple=True, metavar="ALIAS=NAME", help="Count one name as another."
    )(command)
