"""`blotbook study`"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import click

from blotbook.analysis.batch import study as library
from blotbook.analysis.decisions import ERROR
from blotbook.analysis.studies.filter_options import FilterOptions
from blotbook.analysis.studies.leaks import Weakness
from blotbook.analysis.studies.study import Study
from blotbook.cli.options.common import (
    Number,
    alias_options,
    force_option,
    format_option,
    jobs_option,
    level_option,
    paths_argument,
    store_option,
)
from blotbook.cli.options.filters import command_line, filter_options
from blotbook.cli.output.outcomes import finish, tell_faults
from blotbook.cli.output.practice import outputs_option, practice_target, write_practice
from blotbook.cli.render.studies import study_json
from blotbook.cli.render.terminal.study import study_text


def _for_a_page(path: str) -> str:
    """A page gets passed around, and a full path tells of its writer's machine."""
    return PurePath(path).name if PurePath(path).is_absolute() else path


@click.command()
@paths_argument
@click.option(
    "--player",
    metavar="NAME",
    multiple=True,
    help="Whose play to study.  [default: everyone's]",
)
@click.option(
    "--top",
    type=Number(0, 1000),
    default=10,
    show_default=True,
    help="How many of each player's worst mistakes to give.",
)
@outputs_option
@force_option
@filter_options
@alias_options
@level_option
@store_option
@format_option("text", "jsonl")
@jobs_option
def study(
    paths: tuple[str, ...], outputs: tuple[str, ...], force: bool, form: str, **options: Any
) -> None:
    """Report on a player over many matches.

    It gives the rating, its trend and the worst mistakes, and ends with three themes to work on.
    The filters are those of `find`. --min-loss narrows only the list of mistakes.
    """
    targets, level = (
        [practice_target(path, force, "study", paths) for path in outputs],
        options["level"],
    )
    studied = library.study(paths, **options)
    tell_faults(studied)

    def command(
        name: str, study: Study, weakness: Weakness, shown: Callable[[str], str] = str
    ) -> str:
        aliases = options["aliases"] and shown(options["aliases"])
        who = {"player": study.name, "alias": options["alias"], "aliases": aliases}
        filters = {key: options[key] for key in FilterOptions.__annotations__}
        # A theme is made of whole decisions, whatever they lose.
        filters |= {"kind": study.wanted.decisions, "min_loss": ERROR if name == "find" else None}
        how = {"level": None if level == "normal" else level}
        return command_line(name, map(shown, paths), who | how | filters | weakness.filters)

    if studies := studied.studies:
        if form == "jsonl":
            click.echo("\n".join(json.dumps(study_json(each, command)) for each in studies))
        else:
            click.echo("\n\n\n".join(study_text(each, command) for each in studies))
        mistakes = [mistake for each in studies for mistake in each.worst]
        for target in targets:
            from blotbook.cli.render.pages.study_page import render_study

            page = partial(render_study, studies, level, partial(command, shown=_for_a_page))
            write_practice(target, studied.matches, mistakes, page)
    finish(studied)
