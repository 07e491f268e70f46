"""`blotbook convert`"""

from collections.abc import Iterator
from pathlib import Path

import click

from blotbook.analysis.transcribe import as_blot, as_foreign
from blotbook.cli.render.diagnostics import headline
from blotbook.cli.runtime.files import CLEAN, FAULTY, Failure, dropped_note, replays_in
from blotbook.cli.runtime.options import force_option
from blotbook.cli.runtime.outputs import Output
from blotbook.notation.diagnostics import Code, UnwritableError
from blotbook.notation.formats.registry import TEXT_FORMATS
from blotbook.notation.records import Format, Match
from blotbook.notation.wording import listed

_FORMATS = tuple(name.value for name in Format if name in TEXT_FORMATS)


@click.command()
@click.argument("path", metavar="FILE")
@click.option("--to", "target", type=click.Choice(_FORMATS), help="[default: OUT's suffix]")
@click.option("--output", "-o", metavar="OUT", help="Write here instead of to standard output.")
@force_option
@click.pass_context
def convert(
    ctx: click.Context, path: str, target: str | None, output: str | None, force: bool
) -> None:
    """Change a record's format, keeping its tags and comments.

    FILE may also hold XGIDs or GNU Backgammon IDs.
    """
    target = target or Path(output or "").suffix.lower().lstrip(".")
    if target not in _FORMATS:
        raise click.UsageError(f"say which format with --to {listed(_FORMATS, 'or')}")
    outcome = CLEAN

    def restated() -> Iterator[Match]:
        nonlocal outcome
        for replay in replays_in(path, repair=False, ids=True):
            for error in replay.errors:
                if error.code is Code.BAD_TAG and target != "blot":
                    raise UnwritableError(f"line {error.span.line}: {error.message}")
                click.echo(headline(path, error), err=True)
                outcome = FAULTY
            if replay.match.dropped:
                click.echo(dropped_note(path, replay.match), err=True)
            yield as_blot(replay) if target == "blot" else as_foreign(replay)

    try:
        Output(output, force, path).write_records(
            TEXT_FORMATS[Format(target)].write(restated()), Format(target)
        )
    except UnwritableError as error:
        raise Failure(f"{path}: {error}") from error
    ctx.exit(outcome)
