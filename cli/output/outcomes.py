"""How a command that has gone through a batch ends."""

from typing import NoReturn

import click

from blotbook.analysis.batch.reading import Outcome, skipped_note
from blotbook.cli.output.console import echo, note, tell
from blotbook.cli.render.terminal.diagnostics import brief
from blotbook.notation.records import Match
from blotbook.notation.wording import listed


def note_dropped(path: str, match: Match) -> None:
    if match.dropped:
        note(f"{path}:{match.span.line}: dropped {listed(match.dropped)}")


def tell_faults(outcome: Outcome) -> None:
    for path, diagnostic, _ in outcome.faults:
        echo(brief(path, diagnostic), err=True)


def finish(outcome: Outcome) -> NoReturn:
    for text in (*outcome.assumed, *outcome.notes, *skipped_note(outcome.skipped)):
        note(text)
    if not outcome.files:
        tell("Nothing to read: no backgammon records were found.")
    for failure in outcome.failures:
        tell(failure, "Error")
    click.get_current_context().exit(outcome.status)
