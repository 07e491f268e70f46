"""`blotbook convert`"""

from collections.abc import Iterator
from pathlib import Path

import click

from blotbook.analysis.batch.reading import replays_in
from blotbook.analysis.running.failures import CLEAN, FAULTY, Failure
from blotbook.analysis.transcribe import as_blot, as_foreign, as_sheet
from blotbook.cli.options.common import force_option, paths_argument
from blotbook.cli.output.console import note
from blotbook.cli.output.folders import fill, folder_meant, records_under
from blotbook.cli.output.outcomes import note_dropped
from blotbook.cli.output.outputs import Output, Rewrite, is_blot_in_place, is_same_file
from blotbook.cli.render.terminal.diagnostics import headline
from blotbook.notation.diagnostics import Code, UnwritableError
from blotbook.notation.formats.mat_writer import misreadings
from blotbook.notation.formats.registry import TEXT_FORMATS
from blotbook.notation.records import Closing, Format, Match
from blotbook.notation.sources import Source
from blotbook.notation.wording import counted, listed

_WRITERS = {name: format.write for name, format in sorted(TEXT_FORMATS.items()) if format.write}
_RESTATED = {Format.BLOT: as_blot, Format.SHEET: as_sheet}


class _Conversion:
    def __init__(self, format: Format, force: bool) -> None:
        self.format, self.force = format, force
        self.outcome = CLEAN
        self._reading = ""

    def _matches(self, source: Source, target: Output | Rewrite) -> Iterator[Match]:
        self._reading = source.name
        for replay in replays_in(source, note, repair=False, ids=True):
            if isinstance(target, Output):
                target.made_from(replay)
            for error in replay.errors:
                if error.code is Code.BAD_TAG and self.format not in _RESTATED:
                    raise UnwritableError(f"line {error.span.line}: {error.message}")
                click.echo(headline(source.name, error), err=True)
                self.outcome = max(self.outcome, FAULTY)
            for fault in (fault for fault in replay.diagnostics if fault.excused):
                click.echo(headline(source.name, fault), err=True)
            closed = sum(isinstance(s, Closing) for s in replay.match.statements())
            if self.format is Format.MAT and closed:
                replay.match.dropped.append(counted(closed, "side line"))
            note_dropped(source.name, replay.match)
            match = _RESTATED.get(self.format, as_foreign)(replay)
            yield match
            if self.format is Format.MAT and (ways := [*misreadings(match)]):
                said = f"GNU Backgammon will read the .mat file {listed(ways)}"
                note(f"{source.name}:{replay.match.span.line}: {said}")

    def write(self, sources: list[Source], output: str | None) -> None:
        """All the matches of these files, as one."""
        names = [source.name for source in sources]
        if len(names) > 1 and any(is_same_file(output, name) for name in names):
            raise Failure(f"{output} is one of the inputs: name another file")
        target: Output | Rewrite
        if output and self.format is Format.BLOT and is_blot_in_place(output, names[0]):
            target = Rewrite(output)
        else:
            target = Output(output, self.force, "convert", names)
        try:
            matches = (match for each in sources for match in self._matches(each, target))
            target.write(_WRITERS[self.format](matches))
        except UnwritableError as error:
            raise Failure(f"{self._reading}: {error}") from error


@click.command()
@paths_argument
@click.option(
    "--to",
    "target",
    type=click.Choice([*map(str, _WRITERS)]),
    help="The format to write.  [default: by the ending of OUT]",
)
@click.option(
    "--output", "-o", metavar="OUT", help="A file or a folder, instead of standard output."
)
@force_option
@click.pass_context
def convert(
    ctx: click.Context, paths: tuple[str, ...], target: str | None, output: str | None, force: bool
) -> None:
    """Change the format of records, keeping their tags and comments.

    Where OUT is a folder, each file is written into it under its own name. A file may also hold
    XGIDs or GNU Backgammon IDs.
    """
    suffix = Path(output or "").suffix.lower().lstrip(".")
    if (target or suffix) not in _WRITERS:
        raise click.UsageError(f"say which format with --to {listed(_WRITERS, 'or')}")
    conversion, found = _Conversion(Format(target or suffix), force), [*records_under(paths)]
    if not found:
        raise Failure("nothing to convert: no backgammon records were found")
    outcome = CLEAN
    if folder := folder_meant(output, paths, found):
        suffix = f".{conversion.format}"
        outcome = fill(folder, found, suffix, lambda each, out: conversion.write([each], out))
    else:
        conversion.write([source for _, source in found], output)
    ctx.exit(max(outcome, conversion.outcome))
