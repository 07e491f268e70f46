"""`blotbook find`"""

import json
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import click

from blotbook.analysis.review.decisions import Located
from blotbook.analysis.review.subjects import Subjects
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.rows import decision_json
from blotbook.cli.render.terminal.findings import finding_text
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.files import FAILED, Failure
from blotbook.cli.runtime.filter_options import filter_options, read_filter, undated_notes
from blotbook.cli.runtime.finding import Finder, Query
from blotbook.cli.runtime.moments import load_moments
from blotbook.cli.runtime.name_lists import alias_options, read_aliases
from blotbook.cli.runtime.options import (
    COUNT,
    force_option,
    format_option,
    jobs_option,
    level_option,
    paths_argument,
    store_option,
)
from blotbook.cli.runtime.practice import outputs_option, practice_target, write_practice
from blotbook.notation.wording import counted, listed_briefly

_NEAREST, _MOST_TO_PRACTISE = 20, 1000


def _position(source: str) -> Situation:
    """As the player who decides there sees it."""
    _, (moment, *others) = load_moments(source, None, {}, undecided=True, every_question=True)
    if others:
        raise Failure(f"{source} has {len(others) + 1} positions: give --like one, as FILE:LINE")
    table = moment.decision
    return table.seen_by(table.player.opponent) if moment.is_doubled else table


def _whole(found: Located, pips: int | None) -> tuple[Located, int | None]:
    return found, pips


def _quiz(positions: list[Located], level: str) -> str:
    from blotbook.cli.render.pages.study_page import render_quiz

    return render_quiz(positions, level) if positions else ""


@click.command()
@paths_argument
@click.option(
    "--player",
    "players",
    metavar="NAME",
    multiple=True,
    help="Whose decisions.  [default: everyone's]",
)
@filter_options
@click.option(
    "--like",
    metavar="POSITION",
    help="List those nearest to this position: an ID, a file, or FILE:LINE.",
)
@click.option(
    "--top",
    type=COUNT,
    help=f"List only the first N.  [default: all, or {_NEAREST} with --like]",
)
@click.option("--boards", is_flag=True, help="Draw each board.")
@outputs_option
@force_option
@alias_options
@level_option
@store_option
@format_option("text", "jsonl")
@jobs_option
@click.pass_context
def find(
    ctx: click.Context,
    /,
    paths: tuple[str, ...],
    players: tuple[str, ...],
    like: str | None,
    top: int | None,
    boards: bool,
    outputs: tuple[str, ...],
    force: bool,
    alias: tuple[str, ...],
    aliases: Path | None,
    level: str,
    form: str,
    jobs: int | None,
    **filters: Any,
) -> None:
    """List the decisions that fit every filter, worst first.

    Each line has the loss, the place, the player, the score, the game plan and the play. A filter
    that is given twice takes either value. Whatever has not been analysed yet is analysed first.
    """
    if boards and form != "text":
        raise click.UsageError("--boards goes with text")
    wanted, subjects = read_filter(filters), Subjects(players, read_aliases(alias, aliases))
    targets = [practice_target(path, force, "find", paths) for path in outputs]
    # A line of text is far quicker to pass between processes than a whole decision.
    keep = _whole if targets or form != "text" else partial(finding_text, board=boards)
    near = None if like is None else _position(like)
    query = Query(wanted, subjects, level, near, top or (_NEAREST if near else None), keep)
    finder, count, positions = Finder(Batch(paths), query, jobs), 0, list[Located]()

    def shown(number: int, kept: str | tuple[Located, int | None]) -> str:
        if isinstance(kept, str):
            return kept
        found, pips = kept[0]._replace(match=number), kept[1]
        if targets and not found.decision.forced and len(positions) <= _MOST_TO_PRACTISE:
            positions.append(found)
        if form == "text":
            return finding_text(found, pips, board=boards)
        return json.dumps(decision_json(found) | ({} if pips is None else {"pips_away": pips}))

    lines = (shown(*each) for each in finder.found())
    while some := [*islice(lines, 1000)]:
        click.echo("\n".join(some))
        count += len(some)

    notes = [f"{listed_briefly([*where])}: {note}" for note, where in finder.assumed.items()]
    notes += [*(subjects.notes() if players else ()), *undated_notes(finder.undated)]
    if len(positions) > _MOST_TO_PRACTISE:
        notes.append(f"only the first {_MOST_TO_PRACTISE:,} positions are written")
        positions.pop()
    for note in notes:
        click.echo(printable(f"note: {note}"), err=True)
    if finder.batch.matches:
        searched = counted(finder.matches, "match", "matches")
        click.echo(f"Listed {counted(count, 'decision')} from {searched}.", err=True)
    for target in targets:
        target.matches = finder.transcripts.records
        write_practice(target, positions, partial(_quiz, positions, level))
    strangers = [*subjects.strangers()] if finder.batch.matches else []
    for stranger in strangers:
        Failure(stranger).show()
    ctx.exit(FAILED if strangers else finder.batch.status(faulty=finder.has_errors))
