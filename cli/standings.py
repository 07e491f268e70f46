"""`blotbook standings`"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.review.decisions import Tally
from blotbook.analysis.rules.rulings import counted
from blotbook.analysis.tournament.clashes import Clashes
from blotbook.analysis.tournament.dice_audit import DiceCount, audit, count_dice
from blotbook.analysis.tournament.names import Aliases, near_duplicates
from blotbook.analysis.tournament.standings import Standings, is_unfinished
from blotbook.analysis.tournament.summary import MatchSummary, summarize
from blotbook.cli.batch import Batch
from blotbook.cli.files import Failure
from blotbook.cli.options import (
    format_option,
    jobs_option,
    level_option,
    paths_argument,
    strict_option,
)
from blotbook.cli.render.standings import Entry, render_standings
from blotbook.cli.render.text import printable
from blotbook.cli.workers import progress
from blotbook.notation.diagnostics import Code, Diagnostic, UnreadableError
from blotbook.notation.reading import decode


class _Record(NamedTuple):
    summary: MatchSummary
    dice: tuple[DiceCount, DiceCount]
    tallies: tuple[Tally, ...] = ()


def _record(path: str, replay: MatchReplay) -> _Record:
    return _Record(summarize(path, replay), count_dice(replay))


def _records(
    batch: Batch, level: str | None, jobs: int | None
) -> Iterator[tuple[str, _Record | Diagnostic]]:
    with progress("Reading", batch.size, wanted=batch.is_large or bool(level)) as bar:
        if level:
            from blotbook.cli.engines import review_batch

            for path, review in review_batch(batch, level, jobs, bar):
                if isinstance(review, Diagnostic):
                    yield path, review
                else:
                    yield path, _record(path, review.replay)._replace(tallies=tuple(review.tallies))
            return
        for chunk in batch.run(_record, jobs):
            yield from ((chunk.path, record) for record in chunk.digests)
            if chunk.failure:
                yield chunk.path, chunk.failure
            bar.advance(chunk.size)


def _aliases(given: tuple[str, ...], file: Path | None) -> Aliases:
    try:
        lines = decode(file.read_bytes()).splitlines() if file else []
    except (OSError, UnreadableError) as error:
        raise Failure(f"{file} cannot be read as a list of aliases") from error
    pairs = []
    for line in (*lines, *given):
        alias, _, name = (part.strip() for part in line.partition("="))
        if alias and name and not alias.startswith("#"):
            pairs.append((alias, name))
        elif line.strip() and not alias.startswith("#"):
            raise Failure(f'an alias is written "A. Finch = Ada Finch", not "{line[:60]}"')
    return Aliases(pairs)


class _Event:
    """Gathers a tournament's matches, with notes on those that a director should look at."""

    def __init__(self, aliases: Aliases) -> None:
        self.aliases = aliases
        self.standings, self.clashes = Standings(), Clashes()
        self.dice: dict[str, DiceCount] = defaultdict(DiceCount)
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self.notes: list[str] = []
        self.has_errors = False

    def add(self, record: _Record) -> None:
        white, black = map(self.aliases, record.summary.names)
        match = record.summary._replace(names=(white, black))
        where = f"{match.path}:{match.span.line}: {white} v {black}"
        self.has_errors |= match.errors > 0
        for clash in self.clashes.check(match):
            if clash.code is Code.DUPLICATE_MATCH:
                self.notes.append(f"{where} is counted once: {clash.message}")
                return
            self.notes.append(f"{where}: {clash.message}")
        if is_unfinished(match):
            self.notes.append(
                f"{where} is not counted: it stops at {match.score[0]}-{match.score[1]}"
            )
        if match.errors:
            counts = "" if is_unfinished(match) else ", and counts as it replays"
            self.notes.append(f"{where} has {counted(match.errors, 'error')}{counts}")
        self.standings.add(match)
        for name, dice in zip(match.names, record.dice, strict=True):
            self.dice[name].add(dice)
        for name, tally in zip(match.names, record.tallies, strict=False):
            self.tallies[name].add(tally)

    def entries(self, *, analysed: bool) -> list[Entry]:
        rows, tests = self.standings.ranked(), audit(self.dice)
        for first, second in near_duplicates(self.standings.players):
            self.notes.append(
                f'{first} and {second} may be one player: if so, add --alias "{second}={first}"'
            )
        tallies = [self.tallies[row.name] for row in rows]
        return [
            Entry(
                row,
                self.dice[row.name],
                tests.get(row.name),
                (tally.rating, tally.luck) if analysed else None,
            )
            for row, tally in zip(rows, tallies, strict=True)
        ]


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
    level: str,
    strict: bool,
    jobs: int | None,
) -> None:
    """Tournament table, player statistics and dice audit.

    Players are ranked by wins, then fewer losses, results among the tied, Buchholz and points
    difference.
    """
    batch, event = Batch(paths), _Event(_aliases(alias, aliases))
    for path, record in _records(batch, level if analyze else None, jobs):
        if isinstance(record, Diagnostic):
            event.notes.append(f"{path} is not counted: {record.message}")
        else:
            event.add(record)
    entries = event.entries(analysed=analyze)
    if entries:
        click.echo(render_standings(entries, event.notes, form))
    if form in ("csv", "jsonl") or not entries:
        for note in event.notes:
            click.echo(f"warning: {printable(note)}", err=True)
    ctx.exit(batch.status(faulty=event.has_errors or (strict and bool(event.notes))))
