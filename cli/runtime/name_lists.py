"""The lists of names that a user brings: a roster, and aliases."""

import re
from io import BytesIO
from pathlib import Path

import click

from blotbook.analysis.tournament.names import Aliases, Roster
from blotbook.cli.runtime.files import Failure, note_guess
from blotbook.cli.runtime.options import Command
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.encoding import decode
from blotbook.notation.limits import MEGABYTE

_LIST_BYTES = 8 * MEGABYTE


def alias_options(command: Command) -> Command:
    command = click.option(
        "--aliases",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A file with one ALIAS = NAME on each line.",
    )(command)
    return click.option(
        "--alias", multiple=True, metavar="ALIAS=NAME", help="Count one name as another."
    )(command)


def _lines(file: Path | None, what: str) -> list[str]:
    try:
        with file.open("rb") if file else BytesIO() as stream:
            data = stream.read(_LIST_BYTES + 1)
        if len(data) > _LIST_BYTES:
            raise UnreadableError(f"it may be at most {_LIST_BYTES // MEGABYTE} MB")
        text, encoding = decode(data)
    except (OSError, UnreadableError) as error:
        reason = getattr(error, "strerror", error)
        raise Failure(f"{file} cannot be read as {what}: {reason}") from error
    note_guess(str(file), encoding)
    return text.split("\n")


def read_roster(file: Path) -> Roster:
    """A list may be numbered, or saved from a spreadsheet with its heading."""
    lines = (
        re.sub(r"^\s*(\d+[.)]|[-*•])\s+|[\s,;]+$", "", line) for line in _lines(file, "a roster")
    )
    names = [" ".join(re.sub(r'^"(.*)"$', r"\1", line).split()) for line in lines]
    names = [name for name in names if name and not name.startswith("#")]
    if names and re.fullmatch(r"(?i)(names?|players?|roster):?", names[0]):
        del names[0]
    if not names:
        raise Failure(f"{file} names nobody: a roster has one player on each line")
    return Roster(names)


def read_aliases(given: tuple[str, ...], file: Path | None) -> Aliases:
    pairs = []
    for line in (*_lines(file, "a list of aliases"), *given):
        alias, _, name = (part.strip() for part in line.partition("="))
        if alias and name and not alias.startswith("#"):
            pairs.append((alias, name))
        elif line.strip() and not alias.startswith("#"):
            raise Failure(f'an alias is written "A. Finch = Ada Finch", not "{line[:60]}"')
    return Aliases(pairs)
