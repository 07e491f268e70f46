"""The drills and the quiz that `study` and `find` write."""

from collections.abc import Callable
from pathlib import Path

import click

from blotbook.analysis.decisions import Located
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.cli.output.console import tell
from blotbook.cli.output.outputs import Output

outputs_option = click.option(
    "--output",
    "-o",
    "outputs",
    metavar="OUT",
    multiple=True,
    help="Also write a .html page with a quiz, or a .blot file of drills. Give it twice for both.",
)


def practice_target(path: str, force: bool, command: str, paths: tuple[str, ...]) -> Output:
    if Path(path).suffix.lower() not in (".blot", ".html", ".htm"):
        raise click.UsageError("OUT must end in .html or .blot")
    return Output(path, force, command, paths)


def write_practice(
    target: Output, matches: list[MatchSummary], positions: list[Located], page: Callable[[], str]
) -> None:
    from blotbook.cli.render.studies import drills_text

    target.matches = matches
    if text := drills_text(positions) if str(target.path).lower().endswith(".blot") else page():
        target.write(text)
    tell(f"Wrote {target.path}" if text else f"{target.path} is not written: no mistake to drill")
