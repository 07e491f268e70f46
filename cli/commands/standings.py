"""`blotbook standings`"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.tournament.dice_audit import audit, count_dice
from blotbook.analysis.tournament.event import Played, Tournament
from blotbook.analysis.tournament.names import Aliases
from blotbook.analysis.tournament.summary import summarize
from blotbook.cli.render.standings import Entry, render_standings
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.files import Failure, note_guess
from blotbook.cli.runtime.options import (
    format_option,
    jobs_option,
    level_option,
    paths_argument,
    strict_option,
)
from blotbook.cli.runtime.workers import progress
from blotbook.notation.diagnostics import Diagnostic, UnreadableError
from blotbook.notation.encoding import decode
from blotbook.notation.wording import counted


def _played(path: str, replay: MatchReplay, *, dice: bool) -> Played:
    return Played(summarize(path, replay), count_dice(replay) if dice else ())


def _matches(
    batch: Batch, level: str | None, jobs: int | None, *, dice: bool
) -> Iterator[tuple[str, Played | Diagnostic]]:
    played = partial(_played, dice=dice)
    with progress("Reading", batch.size, wanted=batch.is_large or bool(level)) as bar:
        if level:
            from blotbook.cli.runtime.engines import review_batch

            for path, review in review_batch(batch, level, jobs, bar):
                if isinstance(review, Diagnostic):
                    yield path, review
                else:
                    yield path, played(path, review.replay)._replace(tallies=tuple(review.tallies))
            return
        for chunk in batch.run(played, jobs):
            yield from ((chunk.path, record) for record in chunk.digests)
            if chunk.failure:
                yield chunk.path, chunk.failure
            bar.advance(chunk.size)


def _aliases(given: tuple[str, ...], file: Path | None) -> Aliases:
    try:
        text, encoding = decode(file.read_bytes() if file else b"")
    except (OSError, UnreadableError) as error:
        reason = getattr(error, "strerror", error)
        raise Failure(f"{file} cannot be read as a list of aliases: {reason}") from error
    note_guess(str(file), encoding)
    pairs = []
    for line in (*text.split("\n"), *given):
        alias, _, name = (part.strip() for part in line.partition("="))
        if alias and name and not alias.startswith("#"):
            pairs.append((alias, name))
        elif line.strip() and not alias.startswith("#"):
            raise Failure(f'an alias is written "A. Finch = Ada Finch", not "{line[:60]}"')
    return Aliases(pairs)


def _entries(event: Tournament, *, analysed: bool, audited: bool) -> Iterator[Entry]:
    tests = audit(event.dice)
    for row in event.standings.ranked():
        tally = event.tallies[row.name]
        play = (tally.rating, tally.luck) if analysed else None
        yield Entry(row, event.dice[row.name] if audited else None, tests.get(row.name), play)


@click.command()
@paths_argument
@format_option("text", "markdown", "csv", "jsonl")
@click.option("--alias", multiple=True, metavar="ALIAS=NAME", help="Count one name as another.")
@click.option(
    "--aliases",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A file with one ALIAS = NAME on each line.",
)
@click.option("--analyze", is_flag=True, help="Add each player's rating and luck.")
@click.option("--no-audit", is_flag=True, help="Leave out the dice audit.")
@level_option
@strict_option
@jobs_option
@click.pass_context
def standings(
    ctx: click.Context,
    paths: tuple[str, ...],
    form: str,
    alias: tuple[str, ...],
    aliases: Path | None,
    analyze: bool,
    no_audit: bool,
    level: str,
    strict: bool,
    jobs: int | None,
) -> None:
    """Tournament table, player statistics and dice audit.

    Players are ranked by wins, then fewer losses, results among the tied, Buchholz and points
    difference.
    """
    batch, names = Batch(paths), _aliases(alias, aliases)
    found = list(_matches(batch, level if analyze else None, jobs, dice=not no_audit))
    event = Tournament((match for _, match in found if isinstance(match, Played)), names)
    unread = [
        f"{path} is not counted: {d.message}" for path, d in found if isinstance(d, Diagnostic)
    ]
    notes = [*unread, *event.notes]
    entries = list(_entries(event, analysed=analyze, audited=not no_audit))
    if entries:
        click.echo(render_standings(entries, notes, form))
    if form in ("csv", "jsonl") or not entries:
        for note in notes:
            click.echo(f"warning: {printable(note)}", err=True)
    if batch.skipped:
        click.echo(f"note: skipped {counted(batch.skipped, 'unrelated file')}", err=True)
    ctx.exit(batch.status(faulty=event.has_errors or (strict and bool(notes))))
