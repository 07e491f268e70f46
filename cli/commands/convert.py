"""`blotbook convert`"""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from blotbook.analysis.transcribe import as_blot, as_foreign, as_sheet
from blotbook.cli.render.diagnostics import headline
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import (
    CLEAN,
    FAILED,
    FAULTY,
    Failure,
    dropped_note,
    note_skipped,
    replays_in,
)
from blotbook.cli.runtime.options import force_option, paths_argument
from blotbook.cli.runtime.outputs import Output, Rewrite, is_blot_in_place, is_same_file
from blotbook.notation.diagnostics import Code, NotARecordError, UnreadableError, UnwritableError
from blotbook.notation.formats.mat_writer import misreadings
from blotbook.notation.formats.registry import TEXT_FORMATS
from blotbook.notation.records import Closing, Format, Match
from blotbook.notation.sources import Source, find_sources
from blotbook.notation.wording import counted, listed

_WRITERS = {name: format.write for name, format in sorted(TEXT_FORMATS.items()) if format.write}
_RESTATED = {Format.BLOT: as_blot, Format.SHEET: as_sheet}


class _Conversion:
    def __init__(self, format: Format, force: bool) -> None:
        self.format, self.force = format, force
        self.outcome = CLEAN
        self._reading = ""

    def _matches(self, source: Source) -> Iterator[Match]:
        self._reading = source.name
        for replay in replays_in(source, repair=False, ids=True):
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
            if replay.match.dropped:
                click.echo(dropped_note(source.name, replay.match), err=True)
            match = _RESTATED.get(self.format, as_foreign)(replay)
            yield match
            if self.format is Format.MAT and (ways := [*misreadings(match)]):
                note = f"GNU Backgammon will read the .mat file {listed(ways)}"
                click.echo(
                    printable(f"note: {source.name}:{replay.match.span.line}: {note}"), err=True
                )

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
            target.write(_WRITERS[self.format](m for each in sources for m in self._matches(each)))
        except UnwritableError as error:
            raise Failure(f"{self._reading}: {error}") from error

    def fill(self, folder: Path, sources: list[tuple[Path, Source]]) -> None:
        """One file for each, at its path within the folder. A failure does not stop the rest."""
        inputs = {Path(source.name).resolve(): source.name for _, source in sources}
        written: dict[str, str] = {}
        for within, source in sources:
            output = folder / within.with_suffix(f".{self.format}")
            rival = written.get(str(output).casefold()) or inputs.get(output.resolve(), source.name)
            try:
                if rival != source.name:
                    raise Failure(f"{source.name} is not converted: {output} is taken by {rival}")
                output.parent.mkdir(parents=True, exist_ok=True)
                self.write([source], str(output))
                written[str(output).casefold()] = source.name
            except Failure as failure:
                failure.show()
                self.outcome = FAILED
        click.echo(printable(f"Wrote {counted(len(written), 'file')} in {folder}."), err=True)


def _holds_a_record(source: Source) -> bool:
    try:
        return source.expected or bool(next(source.matches()))
    except UnreadableError as error:
        return not isinstance(error, NotARecordError)


def _sources(paths: tuple[str, ...]) -> Iterator[tuple[Path, Source]]:
    """Each file, with its path inside the folder or archive that was named."""
    skipped = []
    for path in paths:
        for source in find_sources(path):
            if not _holds_a_record(source):
                skipped.append(source.name)
                continue
            # An archive's own names may point anywhere.
            parts = Path(source.name).parts[len(Path(path).parts) :] or [Path(path).name]
            yield Path(*(part for part in parts if part != "..")), source
    note_skipped(skipped)


@click.command()
@paths_argument
@click.option(
    "--to", "target", type=click.Choice([*map(str, _WRITERS)]), help="[default: OUT's suffix]"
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
    conversion, sources = _Conversion(Format(target or suffix), force), [*_sources(paths)]
    if not sources:
        raise Failure("nothing to convert: no backgammon records were found")
    several = len(paths) > 1 or Path(paths[0]).is_dir() or sources[0][1].archived
    named = output if output and output != "-" else ""
    if named.endswith(("/", os.sep)) or (
        named and (Path(named).is_dir() or (several and not suffix))
    ):
        if "-" in paths:
            raise click.UsageError("standard input has no name to be written under")
        conversion.fill(Path(named), sources)
    else:
        conversion.write([source for _, source in sources], output)
    ctx.exit(conversion.outcome)
