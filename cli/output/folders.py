"""For the commands that write a file for each record that they are given."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from blotbook.analysis.batch.reading import skipped_note
from blotbook.analysis.running.failures import CLEAN, FAILED, Failure
from blotbook.analysis.running.writing import make_folder
from blotbook.cli.output.console import note, tell
from blotbook.notation.diagnostics import NotARecordError, UnreadableError
from blotbook.notation.sources import Source, find_sources
from blotbook.notation.wording import counted

Found = list[tuple[Path, Source]]


def _holds_a_record(source: Source) -> bool:
    try:
        return source.expected or bool(next(source.matches()))
    except UnreadableError as error:
        return not isinstance(error, NotARecordError)


def _harmless(parts: Iterable[str]) -> Iterator[str]:
    """An archive's own names may point anywhere, on Windows also by a drive or a backslash."""
    for part in re.split(r"[/\\]", "/".join(parts)):
        if part.strip(". "):
            yield part.replace(":", "_")


def records_under(paths: tuple[str, ...]) -> Iterator[tuple[Path, Source]]:
    """Each file, with its path inside the folder or archive that was named."""
    skipped = []
    for path in paths:
        for source in find_sources(path):
            if not _holds_a_record(source):
                skipped.append(source.name)
                continue
            parts = Path(source.name).parts[len(Path(path).parts) :] or [Path(path).name]
            yield Path(*(_harmless(parts) if source.archived else parts)), source
    for text in skipped_note(skipped):
        note(text)


def folder_meant(output: str | None, paths: tuple[str, ...], found: Found) -> Path | None:
    """A name without a suffix is a folder too, if there are several records."""
    if not output or output == "-":
        return None
    is_several = len(paths) > 1 or Path(paths[0]).is_dir() or found[0][1].archived
    is_folder = output.endswith(("/", os.sep)) or Path(output).is_dir()
    if not (is_folder or (is_several and not Path(output).suffix)):
        return None
    if "-" in paths:
        raise click.UsageError("standard input has no name to be written under")
    return Path(output)


def fill(folder: Path, found: Found, suffix: str, write: Callable[[Source, str], None]) -> int:
    """One file for each, at its path within the folder. A failure does not stop the rest."""
    inputs = {Path(source.name).resolve(): source.name for _, source in found}
    written, outcome = dict[str, str](), CLEAN
    for within, source in found:
        output = folder / within.with_suffix(suffix)
        rival = written.get(str(output).casefold()) or inputs.get(output.resolve(), source.name)
        try:
            if rival != source.name:
                raise Failure(f"{source.name} is left out: {output} is taken by {rival}")
            make_folder(output.parent)
            write(source, str(output))
            written[str(output).casefold()] = source.name
        except Failure as failure:
            tell(failure, "Error")
            outcome = FAILED
    tell(f"Wrote {counted(len(written), 'file')} in {folder}.")
    return outcome
