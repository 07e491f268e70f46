"""Reading and writing the user's files, with failures as clear messages."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import click

from blotbook.analysis.referee import replay
from blotbook.analysis.replay.results import MatchReplay
from blotbook.cli.render.text import printable
from blotbook.notation import UnreadableError, read

CLEAN, FAULTY, FAILED = 0, 1, 2


class Failure(click.ClickException):
    """The run failed, as opposed to finding errors in the records."""

    exit_code = FAILED

    def __init__(self, message: object) -> None:
        super().__init__(printable(message))


def load(path: str, *, repair: bool = True) -> list[MatchReplay]:
    """The replays of the matches in one file."""
    try:
        return [replay(match, repair=repair) for match in read(path)]
    except UnreadableError as error:
        raise Failure(f"{path}: {error}") from error


def status(replays: list[MatchReplay]) -> int:
    return FAULTY if any(replay.errors for replay in replays) else CLEAN


def write_atomically(path: str | Path, content: str | bytes) -> None:
    """Replaces a file so that a crash leaves either the old content or the new."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(path).resolve()
    try:
        if target.exists() and not target.is_file():
            # A device or a pipe cannot be replaced, and a folder gives the right error.
            Path(path).write_bytes(data)
            return
        with tempfile.TemporaryDirectory(prefix=".blotbook-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise Failure(f"{path} cannot be written: {error.strerror}") from error


def emit(text: str, output: str | None) -> None:
    """Writes a record to a file, or to standard output, where a terminal gets only plain text."""
    if output and output != "-":
        write_atomically(output, text)
        return
    if sys.stdout.isatty():
        text = "\n".join(map(printable, text.split("\n")))
    sys.stdout.write(text)
    sys.stdout.flush()
