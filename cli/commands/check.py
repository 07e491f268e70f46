"""`blotbook check`"""

import sys
from typing import Any

import click

from blotbook.analysis.batch import check as library
from blotbook.analysis.batch.check import Fixed
from blotbook.analysis.batch.reading import Fault, is_small_file
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.cli.interactive.fixing import ask
from blotbook.cli.options.common import format_option, jobs_option, paths_argument, strict_option
from blotbook.cli.output.console import echo
from blotbook.cli.output.outcomes import finish
from blotbook.cli.render.terminal.check_report import (
    CsvReport,
    JsonReport,
    Report,
    TextReport,
)
from blotbook.cli.render.terminal.diagnostics import render_diagnostic
from blotbook.cli.render.terminal.diffs import render_diff

_REPORTS = {"concise": Report, "jsonl": JsonReport, "csv": CsvReport}
_LEFT_ALONE = (
    "--guess repairs a game only if one explanation of all its errors is clearly the best. "
    "On a terminal, --fix alone lets you choose."
)


@click.command()
@paths_argument
@format_option("text", "concise", "jsonl", "csv")
@strict_option
@click.option(
    "--fix",
    is_flag=True,
    help="Mend spelling, hit marks and turn numbers. On a terminal, also ask about each guess.",
)
@click.option(
    "--guess",
    is_flag=True,
    help="With --fix, also apply a game's repairs unasked, if no other explanation comes close.",
)
@click.option("--quiet", "-q", is_flag=True, help="Do not list the matches.")
@jobs_option
def check(paths: tuple[str, ...], form: str, quiet: bool, **options: Any) -> None:
    """Replay every game and report what is illegal.

    A PATH is a file, a folder, a .zip archive, or - for standard input.
    """
    report = (
        TextReport(echo, quiet=quiet, list_games=is_small_file(paths))
        if form == "text"
        else _REPORTS[form](echo)
    )

    def show(found: Fixed | Fault | MatchSummary) -> None:
        if isinstance(found, Fixed):
            echo(render_diff(*found) + "\n", err=form != "text")
        elif isinstance(found, Fault):
            report.fault(found)
        else:
            report.match(found)

    is_attended = sys.stdin.isatty() and sys.stderr.isatty() and sys.stdout.isatty()
    checked = library.check(
        paths,
        **options,
        each=show,
        describe=render_diagnostic if form == "text" else None,
        choose=ask if is_attended else None,
    )
    report.close(checked)
    if options["guess"] and any(match.errors for match in checked.matches):
        checked.notes.append(_LEFT_ALONE)
    finish(checked)
