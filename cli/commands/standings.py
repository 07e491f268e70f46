"""`blotbook standings`"""

from pathlib import Path
from typing import Any

import click

from blotbook.analysis.batch import standings as library
from blotbook.analysis.running.failures import Failure
from blotbook.cli.options.common import (
    alias_options,
    force_option,
    jobs_option,
    level_option,
    paths_argument,
    store_option,
    strict_option,
)
from blotbook.cli.output.console import tell
from blotbook.cli.output.outcomes import finish
from blotbook.cli.output.outputs import Output
from blotbook.cli.render.standings import Report, render_standings

_SUFFIXES = {".md": "markdown", ".html": "html", ".csv": "csv", ".jsonl": "jsonl"}


def _rendered(report: Report, form: str) -> str:
    if form == "html":
        from blotbook.cli.render.pages.standings_page import render_standings_page

        return "".join(render_standings_page(report, {}, {}))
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
@click.option(
    "--elo", is_flag=True, help="Add each player's Elo rating, and on a site a page for each."
)
@alias_options
@click.option("--analyze", is_flag=True, help="Add each player's rating of play, and luck.")
@click.option("--no-audit", is_flag=True, help="Leave out the dice audit.")
@level_option
@store_option
@strict_option
@jobs_option
def standings(
    paths: tuple[str, ...],
    form: str | None,
    output: str | None,
    folder: Path | None,
    force: bool,
    no_audit: bool,
    **options: Any,
) -> None:
    """Rank the players of a tournament, and audit their dice.

    Players are ranked by wins, then fewer losses, results among the tied, Buchholz and points
    difference. A PATH may also be a CSV file or a workbook, with the columns white, black
    and score.
    """
    if folder and (output or form):
        raise click.UsageError("--site writes its own files: leave out --output and --format")
    form = "html" if folder else form or _SUFFIXES.get(Path(output or "").suffix.lower(), "text")
    lists = (options["roster"], options["aliases"])
    if output and Path(output).resolve() in (path.resolve() for path in lists if path):
        raise Failure(f"{output} is an input: name another file")
    target, site = Output(output, force, "standings", paths), None
    if folder:
        from blotbook.cli.output.site import Site

        site = Site(folder, force, paths)
        options |= {"crosstable": True, "each": site.add}
    table = library.standings(paths, audit=not no_audit, **options)
    notes, target.matches = table.remarks, table.matches
    is_public = form in ("html", "markdown")
    shown = [n.public if is_public else f"error: {n.text}" if n.is_error else n.text for n in notes]
    report = Report(table.title, table.entries, shown, table.missing, table.rounds)
    if table.entries and site:
        site.write(report, table.matches)
    elif table.entries:
        text = _rendered(report, form)
        # Without a byte-order mark, Excel reads the file in the local code page.
        needs_mark = form == "csv" and target.path and not text.isascii()
        target.write(f"\ufeff{text}" if needs_mark else text)
    for stranger in table.strangers:
        tell(stranger, "error")
    if form != "text" or target.path or not table.entries:
        for remark in notes:
            tell(remark.text, "error" if remark.is_error else "warning")
        table.notes[:0] = report.missing_lines
    finish(table)
