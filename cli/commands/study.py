"""`blotbook study`"""

import json
from functools import partial
from pathlib import Path
from typing import Any

import click

from blotbook.analysis.identity.summary import summarize
from blotbook.analysis.identity.transcripts import Transcripts
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.review.decisions import ERROR
from blotbook.analysis.review.leaks import Theme
from blotbook.analysis.review.study import Study
from blotbook.analysis.review.subjects import Subjects
from blotbook.cli.render.terminal.diagnostics import brief, headline
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.files import FAILED, Failure
from blotbook.cli.runtime.filter_options import (
    filter_options,
    find_command,
    read_filter,
    undated_notes,
)
from blotbook.cli.runtime.name_lists import alias_options, read_aliases
from blotbook.cli.runtime.options import (
    Number,
    force_option,
    format_option,
    jobs_option,
    level_option,
    paths_argument,
    store_option,
)
from blotbook.cli.runtime.practice import outputs_option, practice_target, write_practice
from blotbook.cli.runtime.workers import progress
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import Player


@click.command()
@paths_argument
@click.option(
    "--player",
    "players",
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
@click.pass_context
def study(
    ctx: click.Context,
    /,
    paths: tuple[str, ...],
    players: tuple[str, ...],
    top: int,
    outputs: tuple[str, ...],
    force: bool,
    alias: tuple[str, ...],
    aliases: Path | None,
    level: str,
    form: str,
    jobs: int | None,
    **filters: Any,
) -> None:
    """Report on a player over many matches.

    It gives the rating and its trend, the leaks, and the worst mistakes. The filters are those of
    `find`. --min-loss narrows only the list of mistakes.
    """
    from blotbook.cli.render.studies import study_json
    from blotbook.cli.render.terminal.study import study_text
    from blotbook.cli.runtime.engines import review_batch

    wanted = read_filter(filters)
    targets, batch = (
        [practice_target(path, force, "study", paths) for path in outputs],
        Batch(paths),
    )
    subjects, faulty = Subjects(players, read_aliases(alias, aliases)), False
    found: dict[str, Study] = {}
    transcripts, twice = Transcripts(), []
    undated: list[str] = []

    def choose(path: str, replay: MatchReplay) -> list[Player]:
        if wanted.lacks_its_date(replay):
            undated.append(path)
        chosen = subjects.choose(replay)
        return chosen if wanted.takes_match(replay) else []

    def command(study: Study, theme: Theme) -> str:
        who = {"player": study.name, "alias": alias, "aliases": aliases}
        how = {"min_loss": wanted.min_loss or ERROR, "level": None if level == "normal" else level}
        return find_command(paths, who | filters | dict(theme.options) | how)

    with progress("Analysing", batch.size) as bar:
        for path, number, review in review_batch(
            batch, level, jobs, bar, choose, wanted.takes_event
        ):
            if isinstance(review, Diagnostic):
                bar.echo(headline(path, review), err=True)
                continue
            for fault in review.replay.errors:
                bar.echo(brief(path, fault), err=True)
                faulty = True
            white, black = map(subjects.aliases, review.replay.names)
            match = summarize(path, review.replay)._replace(names=(white, black))
            for copy in transcripts.add(match):
                twice.append(copy.note(transcripts.records[copy.original], match.place).text)
            for player, name in zip(Player, match.names, strict=True):
                subject = found.setdefault(name, Study(name, top, wanted))
                subject.add(review, path, number, player, transcripts.first_seen[-1])
    if not batch.matches:
        ctx.exit(batch.status(faulty=faulty))
    for note in (*twice, *subjects.notes(), *undated_notes(undated)):
        click.echo(printable(f"note: {note}"), err=True)
    studies = sorted((each for each in found.values() if each.games), key=lambda each: each.name)
    strangers = [*subjects.strangers()]
    if not studies:
        raise Failure("; ".join(strangers) or "these records have no decision to grade")
    if form == "jsonl":
        click.echo("\n".join(json.dumps(study_json(each, command)) for each in studies))
    else:
        click.echo("\n\n\n".join(study_text(each, command) for each in studies))
    for target in targets:
        from blotbook.cli.render.pages.study_page import render_study

        mistakes = [mistake for each in studies for mistake in each.worst]
        target.matches = transcripts.records
        write_practice(target, mistakes, partial(render_study, studies, level))
    for stranger in strangers:
        Failure(stranger).show()
    ctx.exit(FAILED if strangers else batch.status(faulty=faulty))
