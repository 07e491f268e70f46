"""Reading and writing the user's files, with failures as clear messages."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from blotbook.analysis.identity.matches import Matches
from blotbook.analysis.referee import replay
from blotbook.analysis.replay.results import MatchReplay
from blotbook.cli.render.text import printable
from blotbook.notation import Match, UnreadableError
from blotbook.notation.encoding import UTF_8, Encoding
from blotbook.notation.sources import Source, one_file
from blotbook.notation.wording import counted, listed, listed_briefly

CLEAN, FAULTY, FAILED = 0, 1, 2
# Seconds between tries to replace a file.
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


class Failure(click.ClickException):
    """The run failed, as opposed to finding errors in the records."""

    exit_code = FAILED

    def __init__(self, message: object) -> None:
        super().__init__(printable(message))


@contextmanager
def as_failure(prefix: str = "") -> Iterator[None]:
    """For a call whose `ValueError` says what is wrong with the user's input."""
    try:
        yield
    except ValueError as error:
        raise Failure(f"{prefix}{error}") from error


def note_guess(path: str, encoding: Encoding) -> None:
    if encoding.guessed:
        note = f"note: {path} is not UTF-8, and its encoding is taken to be {encoding.name}"
        click.echo(printable(f"{note}: if a name looks wrong, save it as UTF-8"), err=True)


def note_skipped(paths: list[str]) -> None:
    if paths:
        note = f"note: skipped {counted(len(paths), 'unrelated file')}: {listed(paths)}"
        click.echo(printable(note), err=True)


def note_results_with_transcripts(matches: Matches) -> None:
    pairs = [
        f"{matches.records[result].place} is {matches.records[transcript].place}"
        for result, transcript in sorted(matches.transcript_of.items())
    ]
    if pairs:
        note = f"note: a result and its transcript are one match: {listed_briefly(pairs)}"
        click.echo(printable(note), err=True)


def dropped_note(path: str, match: Match) -> str:
    return printable(f"note: {path}:{match.span.line}: dropped {listed(match.dropped)}")


def replays_in(
    file: str | Source, *, repair: bool = True, ids: bool = False
) -> Iterator[MatchReplay]:
    """The replays of the matches in one file, each read only when it is asked for."""
    source = one_file(file) if isinstance(file, str) else file
    path, noted = file if isinstance(file, str) else source.name, UTF_8
    try:
        for match in source.matches(ids=ids):
            if match.encoding != noted:
                note_guess(path, noted := match.encoding)
            yield replay(match, repair=repair and not match.pasted)
    except UnreadableError as error:
        line = error.diagnostic.span.line
        raise Failure(f"{path}:{line}: {error}" if line > 1 else f"{path}: {error}") from error


def status(replays: list[MatchReplay]) -> int:
    return FAULTY if any(replay.errors for replay in replays) else CLEAN


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"{folder} cannot be made: {error.strerror}") from error


def is_read_only(path: Path) -> bool:
    """Replacing a file needs only its folder's permission, and an administrator needs none."""
    return path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def _copy_permissions(old: Path, new: Path) -> None:
    if sys.platform != "win32":
        # A user who may not give a file away may still give it to a group.
        for owner, group in ((-1, old.stat().st_gid), (old.stat().st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
    shutil.copymode(old, new)


def _replace(draft: Path, target: Path, approve: Callable[[Path], None]) -> None:
    """On Windows, a virus scanner or an indexer may hold either file for a moment."""
    for pause in _PAUSES:
        try:
            approve(draft)
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(pause)
    approve(draft)
    draft.replace(target)


def write_atomically(
    path: str | Path,
    content: str | bytes | Iterable[str],
    approve: Callable[[Path], None] = lambda draft: None,
) -> None:
    """Replaces a file so that a crash leaves either the old content or the new.

    `approve` sees the new content in a file of its own, and raises if it must not be written.
    """
    pieces = [content] if isinstance(content, str | bytes) else content
    chunks = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A device or a pipe cannot be replaced, and a folder gives the right error.
            with Path(path).open("wb") as device:
                device.writelines(chunks)
            return
        target = Path(path).resolve()
        if is_read_only(target):
            raise Failure(f"{path} is read-only, and is left as it is")
        # Not from `tempfile`, whose files stay private on Windows after they are moved.
        draft = target.with_name(f".blotbook-{os.urandom(8).hex()}.tmp")
        stream = draft.open("xb")
        try:
            with stream:
                if target.exists():
                    _copy_permissions(target, draft)
                stream.writelines(chunks)
                stream.flush()
                os.fsync(stream.fileno())
            _replace(draft, target, approve)
        finally:
            with suppress(OSError):
                draft.unlink()
    except OSError as error:
        raise Failure(f"{path} cannot be written: {error.strerror}") from error


def unchanged(path: str | Path, seen: bytes) -> Callable[[Path], None]:
    """For `write_atomically`: approves only while the file is still as it was last seen."""

    def approve(draft: Path) -> None:
        if Path(path).exists() and Path(path).read_bytes() != seen:
            raise Failure(f"{path} was changed by another program meanwhile, and is left as it is")

    return approve


def emit(texts: Iterable[str]) -> None:
    """Prints a record whole or not at all. A terminal gets only plain text."""
    with tempfile.SpooledTemporaryFile(1 << 20, "w+", encoding="utf-8", newline="\n") as spool:
        for text in texts:
            spool.write(text)
        spool.seek(0)
        plain = (printable(line.removesuffix("\n")) + "\n" for line in spool)
        sys.stdout.writelines(plain if sys.stdout.isatty() else spool)
    sys.stdout.flush()
