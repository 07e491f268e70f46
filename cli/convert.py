"""`blotbook convert`"""

from pathlib import Path

import click

from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.transcribe import as_blot, as_foreign
from blotbook.cli.files import Failure, emit, load, status
from blotbook.cli.render.diagnostics import headline
from blotbook.notation.diagnostics import Code, UnwritableError
from blotbook.notation.formats.mat_writer import write_mat
from blotbook.notation.formats.sgf_writer import write_sgf
from blotbook.notation.writer import write_blot

_FORMATS = ("blot", "mat", "sgf")


def _converted(replays: list[MatchReplay], target: str) -> str:
    if target == "blot":
        return write_blot(map(as_blot, replays))
    for error in (error for replay in replays for error in replay.errors):
        if error.code is Code.BAD_TAG:
            raise UnwritableError(f"line {error.span.line}: {error.message}")
    return (write_mat if target == "mat" else write_sgf)(map(as_foreign, replays))


@click.command()
@click.argument("path", metavar="FILE")
@click.option("--to", "target", type=click.Choice(_FORMATS), help="[default: OUT's suffix]")
@click.option("--output", "-o", metavar="OUT", help="Write here instead of to standard output.")
@click.pass_context
def convert(ctx: click.Context, path: str, target: str | None, output: str | None) -> None:
    """Change a record's format, keeping its tags and comments."""
    target = target or Path(output or "").suffix.lower().lstrip(".")
    if target not in _FORMATS:
        raise click.UsageError("say which format with --to blot, mat or sgf")
    replays = load(path, repair=False)
    try:
        emit(_converted(replays, target), output)
    except UnwritableError as error:
        raise Failure(f"{path}: {error}") from error
    for replay in replays:
        for fault in replay.errors:
            click.echo(headline(path, fault), err=True)
    ctx.exit(status(replays))
