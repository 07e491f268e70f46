"""`blotbook study`"""

import json
from pathlib import Path

import click

from blotbook.analysis.identity.summary import summarize
from blotbook.analysis.identity.transcripts import Transcripts
from blotbook.cli.render.diagnostics import brief, headline
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.files import FAILED, Failure
from blotbook.cli.runtime.name_lists import alias_options, read_aliases
from blotbook.cli.runtime.options import (
    force_option,
    format_option,
    jobs_option,
    level_option,
    paths_argument,
)
from blotbook.cli.runtime.outputs import Output
from blotbook.cli.runtime.workers import progress
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import Player


def _target(path: str, force: bool, paths: tuple[str, ...]) -> Output:
    if Path(path).suffix.lower() not in (".blot", ".html", ".htm"):
        raise click.UsageError("OUT must end in .html or .blot")
    return Output(path, force, "study", paths)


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
    type=click.IntRange(0, 1000),
    default=10,
    show_default=True,
    help="How many of each player's worst mistakes to give.",
)
@click.option(
    "--output",
    "-o",
    "outputs",
    metavar="OUT",
    multiple=True,
    help="Also write a .html page with a quiz, or a .blot file of drills. Give it twice for both.",
)
@force_option
@alias_options
@level_option
@format_option("text", "jsonl")
@jobs_option
@click.pass_context
def study(
    ctx: click.Context,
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
) -> None:
    """Report on a player over many matches.

    It gives the rating and its trend, where the equity goes, and the worst mistakes.
    """
    from blotbook.analysis.review.study import Study
    from blotbook.analysis.review.subjects import Subjects
    from blotbook.cli.render.studies import drills_text, study_json, study_text
    from blotbook.cli.runtime.engines import review_batch

    targets, batch = [_target(path, force, paths) for path in outputs], Batch(paths)
    subjects, faulty = Subjects(players, read_aliases(alias, aliases)), False
    found: dict[str, Study] = {}
    transcripts, twice = Transcripts(), []
    with progress("Analysing", batch.size) as bar:
        for path, number, review in review_batch(batch, level, jobs, bar, subjects.choose):
            if isinstance(review, Diagnostic):
                bar.echo(headline(path, review), err=True)
                continue
            for fault in review.replay.errors:
                bar.echo(brief(path, fault), err=True)
                faulty = True
            white, black = map(subjects.aliases, review.replay.names)
            match = summarize(path, review.replay)._replace(names=(white, black))
            for copy in transcripts.add(match):
                original = transcripts.records[copy.original]
                twice.append(f"{match.place} is counted once: {copy.describe(original)}")
            for player, name in zip(Player, match.names, strict=True):
                subject = found.setdefault(name, Study(name, top))
                subject.add(review, path, number, player, transcripts.first_seen[-1])
    if not batch.matches:
        ctx.exit(batch.status(faulty=faulty))
    for note in (*twice, *subjects.notes()):
        click.echo(printable(f"note: {note}"), err=True)
    studies = sorted((each for each in found.values() if each.games), key=lambda each: each.name)
    strangers = [*subjects.strangers()]
    if not studies:
        raise Failure("; ".join(strangers) or "these records have no decision to grade")
    if form == "jsonl":
        click.echo("\n".join(json.dumps(study_json(each)) for each in studies))
    else:
        click.echo("\n\n\n".join(map(study_text, studies)))
    for target in targets:
        from blotbook.cli.render.study_page import render_study

        drills = str(target.path).lower().endswith(".blot")
        text = drills_text(studies) if drills else render_study(studies, level)
        if text:
            target.write(text)
        done = (
            f"Wrote {target.path}" if text else f"{target.path} is not written: no mistake to drill"
        )
        click.echo(printable(done), err=True)
    for stranger in strangers:
        Failure(stranger).show()
    ctx.exit(FAILED if strangers else batch.status(faulty=faulty))
