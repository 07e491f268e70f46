"""The file that `record` or `play` keeps up to date, and that nobody else may be writing."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.writing import is_read_only, unchanged, write_atomically
from blotbook.notation.diagnostics import UnwritableError
from blotbook.notation.encoding import rewritten


class BusyError(Failure):
    """Another run of blotbook is writing the file."""


class OpenRecord:
    def __init__(self, path: Path) -> None:
        self.path = path
        # What the file held when it was last read or saved.
        self.data = path.read_bytes() if path.exists() else b""

    def cannot_hold(self, text: str) -> str:
        """Why the file's encoding has no room for a text, or nothing if it has."""
        try:
            rewritten(self.data, text)
        except UnwritableError as error:
            return str(error)
        return ""

    def save(self, text: str) -> None:
        try:
            data = rewritten(self.data, text)
        except UnwritableError as error:
            raise Failure(f"{self.path} cannot be rewritten: {error}") from error
        if data != self.data:
            write_atomically(self.path, data, unchanged(self.path, self.data))
            self.data = data


@contextmanager
def open_record(path: Path) -> Iterator[OpenRecord]:
    # Each save replaces the file, so the lock has to be on another. It ends with the process.
    target = path.resolve()
    beside = target.with_name(f".{target.name}.lock")
    if is_read_only(target):
        raise Failure(f"{path} is read-only")
    if not target.parent.is_dir():
        raise Failure(f"{path} cannot be written: there is no such folder")
    lock = FileLock(beside, timeout=0)
    try:
        lock.acquire()
    except Timeout as error:
        raise BusyError(
            f"{path} is open in another `blotbook record` or `play`: quit that one first"
        ) from error
    except OSError as error:
        raise Failure(f"{path} cannot be written: {error.strerror}") from error
    try:
        yield OpenRecord(path)
    finally:
        with suppress(OSError):
            beside.unlink()
        lock.release()
