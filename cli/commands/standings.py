"""`blotbook standings`"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from blotbook.analysis.identity.notes import Note, Place
from blotbook.analysis.identity.summary import summarize
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.tournament.dice_audit import audit, count_dice
from blotbook.analysis.tournament.event import Played, Tournament
from blotbook.cli.render.standings import Entry, Report, render_standings
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.files import Failure, note_results_with_transcripts
from blotbook.cli.runtime.name_lists import alias_options, read_aliases, read_roster
from blotbook.cli.runtime.options import (
    force_option,
    jobs_option,
    level_option,
    paths_argument,
    store_option,
    strict_option,
)
from blotbook.cli.runtime.outputs import Output
from blotbook.cli.runtime.workers import progress
from blotbook.notation.diagnostics import Diagnostic

if TYPE_CHECKING:
    from blotbook.cli.runtime.site import Site

_SUFFIXES = {".md": "markdown", ".html": "html", ".csv": "csv", ".jsonl": "jsonl"}


def _played(path: str, replay: MatchReplay, *, dice: bool) -> Played:
    return Played(summarize(path, replay), count_dice(replay) if dice and replay.games else ())


def _matches(
    batch: Batch, level: str | None, jobs: int | None, site: "Site | None", *, dice: bool
) -> Iterator[tuple[str, Played | Diagnostic]]:
    played = partial(_played, dice=dice)
    with progress("Reading", batch.size, wanted=batch.is_large or bool(level)) as bar:
        if level:
            from blotbook.cli.runtime.engines import review_batch

            for path, _, review in review_batch(batch, level, jobs, bar):
                if isinstance(review, Diagnostic):
                    yield path, review
                    continue
                match = played(path, review.replay)
                if site:
                    site.add(match.summary, review)
                yield path, match._replace(tallies=tuple(review.tallies))
            return
        for chunk in batch.run(played, jobs):
            yield from ((chunk.path, record) for record in chunk.digests)
            if chunk.failure:
                yield chunk.path, chunk.failure
            bar.advance(chunk.size)


def _entries(event: Tournament, *, analysed: bool, audited: bool, crossed: bool) -> Iterator[Entry]:
    tests, names = audit(event.dice), event.rounds.names
    for row in event.standings.ranked():
        tally = event.tallies[row.name]
        play = (tally.rating, tally.luck) if analysed else None
        dice = event.dice[row.name] if audited else None
        rounds = {name: event.rounds.of(row.name, name) for name in names} if crossed else None
        yield Entry(row, dice, tests.get(row.name), play, rounds)


def _rendered(report: Report, form: str) -> str:
    if form == "html":
        from blotbook.cli.render.pages.standings_page import render_standings_page

        return "".join(render_standings_page(report, {}))
    return render_standings(report, form) + "\n"


@click.command()
@paths_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", *_SUFFIXES.values()]),
    help="The form of the output.  [default: by the ending of OUT, or text]",
)
@click.option("--output", "-o", metavar="OUT", help="Write here instead of to standard output.")
@click.option(
    "--site",
    "folder",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the table as FOLDER/index.html, with each result linked to its annotated match.",
)
@force_option
@click.option(
    "--roster",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file with one player on each line. Any other name is an error.",
)
@click.option(
    "--crosstable", is_flag=True, help="Add each player's opponents and results by round."
)
@alias_options
@click.option("--analyze", is_flag=True, help="Add each player's rating and luck.")
@click.option("--no-audit", is_flag=True, help="Leave out the dice audit.")
@level_option
@store_option
@strict_option
@jobs_option
@click.pass_context
def standings(
    ctx: click.Context,
    paths: tuple[str, ...],
    form: str | None,
    output: str | None,
    folder: Path | None,
    force: bool,
    roster: Path | None,
    crosstable: bool,
    alias: tuple[str, ...],
    aliases: Path | None,
    analyze: bool,
    no_audit: bool,
    level: str,
    strict: bool,
    jobs: int | None,
) -> None:
    """Rank the players of a tournament, and audit their dice.

    Players are ranked by wins, then fewer losses, results among the tied, Buchholz and points
    difference. A PATH may also be a spreadsheet's CSV, with the columns white, black and score.
    """
    if folder and (output or form):
        raise click.UsageError("--site writes its own files: leave out --output and --format")
    form = "html" if folder else form or _SUFFIXES.get(Path(output or "").suffix.lower(), "text")
    if output and Path(output).resolve() in (path.resolve() for path in (roster, aliases) if path):
        raise Failure(f"{output} is an input: name another file")
    target = Output(output, force, "standings", paths)
    batch, names = Batch(paths), read_aliases(alias, aliases)
    players = read_roster(roster) if roster else None
    site = None
    if folder:
        from blotbook.cli.runtime.site import Site

        site = Site(folder, force, paths, names, players)
    graded_at = level if analyze or site else None
    found = list(_matches(batch, graded_at, jobs, site, dice=not no_audit))
    played = [match for _, match in found if isinstance(match, Played)]
    event, target.matches = Tournament(played, names, players), [each.summary for each in played]
    unread = [
        Note((Place(path), f" is not counted: {d.message}"), is_error=True)
        for path, d in found
        if isinstance(d, Diagnostic)
    ]
    notes = [*unread, *event.notes]
    crossed = crosstable or site is not None
    entries = list(_entries(event, analysed=analyze, audited=not no_audit, crossed=crossed))
    title = max(event.titles, key=event.titles.__getitem__, default="Standings")
    missing = event.rounds.without_result(entry.standing.name for entry in entries)
    is_public = form in ("html", "markdown")
    shown = [n.public if is_public else f"error: {n.text}" if n.is_error else n.text for n in notes]
    report = Report(title, entries, shown, missing)
    if entries and site:
        site.write(report, target.matches)
    elif entries:
        text = _rendered(report, form)
        # Without a byte-order mark, Excel reads the file in the local code page.
        needs_mark = form == "csv" and target.path and not text.isascii()
        target.write(f"\ufeff{text}" if needs_mark else text)
    remarks = [f"error: {error}" for error in event.strangers]
    if form != "text" or target.path or not entries:
        remarks += [f"{'error' if n.is_error else 'warning'}: {n.text}" for n in notes]
        remarks += [f"note: {line}" for line in report.missing_lines]
    for remark in remarks:
        click.echo(printable(remark), err=True)
    note_results_with_transcripts(event.matches)
    ctx.exit(batch.status(faulty=event.has_errors or bool(strict and notes)))
