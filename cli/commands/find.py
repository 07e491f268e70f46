"""`blotbook find`"""

import json
from functools import partial
from typing import Any

import click

from blotbook.analysis.batch import find as library
from blotbook.analysis.decisions import Located
from blotbook.cli.options.common import (
    COUNT,
    alias_options,
    force_option,
    format_option,
    jobs_option,
    level_option,
    paths_argument,
    store_option,
)
from blotbook.cli.options.filters import filter_options
from blotbook.cli.output.console import tell
from blotbook.cli.output.outcomes import finish, tell_faults
from blotbook.cli.output.practice import outputs_option, practice_target, write_practice
from blotbook.cli.render.rows import decision_json
from blotbook.cli.render.terminal.findings import finding_text
from blotbook.notation.wording import counted

_MOST_TO_PRACTISE = 1000
# Lines are printed this many at a time.
_LINES = 1000


def _json(found: Located) -> str:
    distance = {} if found.pips_away is None else {"pips_away": found.pips_away}
    return json.dumps(decision_json(found) | distance)


def _quiz(positions: list[Located], level: str) -> str:
    from blotbook.cli.render.pages.quiz import render_quiz

    return render_quiz(positions, level) if positions else ""


@click.command()
@paths_argument
@click.option(
    "--player",
    metavar="NAME",
    multiple=True,
    help="Whose decisions.  [default: everyone's]",
)
@filter_options
@click.option(
    "--like",
    metavar="POSITION",
    help="List each other game's nearest to this position: an ID, a file, or FILE:LINE.",
)
@click.option(
    "--top",
    type=COUNT,
    help=f"List only the first N.  [default: all, or {library.NEAREST} with --like]",
)
@click.option("--boards", is_flag=True, help="Draw each board.")
@outputs_option
@force_option
@alias_options
@level_option
@store_option
@format_option("text", "jsonl")
@jobs_option
def find(
    paths: tuple[str, ...],
    boards: bool,
    outputs: tuple[str, ...],
    force: bool,
    form: str,
    **options: Any,
) -> None:
    """List the decisions that fit every filter, worst first.

    Each line has the loss, the place, the player, the score, the game plan and the play. A filter
    that is given twice takes either value. Whatever has not been analysed yet is analysed first.
    """
    if boards and form != "text":
        raise click.UsageError("--boards goes with text")
    targets = [practice_target(path, force, "find", paths) for path in outputs]
    describe = partial(finding_text, board=boards) if form == "text" else _json
    lines, positions = list[str](), list[Located]()

    def show(found: Located | str) -> None:
        lines.append(found if isinstance(found, str) else describe(found))
        if (
            isinstance(found, Located)
            and not found.decision.forced
            and len(positions) <= _MOST_TO_PRACTISE
        ):
            positions.append(found)
        if len(lines) == _LINES:
            click.echo("\n".join(lines))
            lines.clear()

    needs_only_text = form == "text" and not targets
    found = library.find(
        paths, **options, each=show, describe=describe if needs_only_text else None
    )
    if lines:
        click.echo("\n".join(lines))
    tell_faults(found)
    if targets and len(positions) > _MOST_TO_PRACTISE:
        found.notes.append(f"only the first {_MOST_TO_PRACTISE:,} positions are written")
        positions.pop()
    if found.records:
        searched = counted(found.searched, "match", "matches")
        tell(f"Listed {counted(found.listed, 'decision')} from {searched}.")
    for target in targets:
        write_practice(
            target, found.matches, positions, partial(_quiz, positions, options["level"])
        )
    finish(found)
