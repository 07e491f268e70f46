"""Writes what a command makes. Unless it is forced to, it replaces only its own earlier work."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from blotbook.cli.runtime.files import Failure, emit, unchanged, write_atomically
from blotbook.cli.runtime.receipts import Receipt, content_hash
from blotbook.notation.diagnostics import UnreadableError, UnwritableError
from blotbook.notation.encoding import rewritten
from blotbook.notation.sources import one_file


def is_same_file(output: str | None, source: str) -> bool:
    """The source may be `-`, if standard input comes from a file."""
    with suppress(OSError, ValueError):
        if output and output != "-":
            read = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
            return os.path.samestat(read, Path(output).stat())
    return False


class Output:
    """Where an output option points. None or `-` is standard output.

    It refuses a file as soon as it is made, so that no long analysis is wasted.
    """

    def __init__(self, path: str | None, force: bool, command: str, inputs: Sequence[str]) -> None:
        self.path = Path(path) if path and path != "-" else None
        self.force, self.command, self.inputs = force, command, inputs
        if self.path and not self.path.parent.is_dir():
            raise Failure(f"{path} cannot be written: there is no such folder")
        self._require_ours()

    def _require_ours(self, draft: Path | None = None) -> None:
        if self.force or not (self.path and self.path.is_file()):
            return
        then, now = Receipt.load(self.path), Receipt.of(self.command, self.path, self.inputs)
        # A pipe has no name to be known by, so only its result shows that it is the same.
        is_other_pipe = draft and "-" in self.inputs and content_hash(draft) != now.content
        if then is None:
            is_input = any(is_same_file(str(self.path), each) for each in self.inputs)
            reason = "is the input" if is_input else "exists already"
        elif then.content != now.content:
            reason = "has been changed since blotbook wrote it"
        elif then.command != now.command:
            reason = f"was written by `blotbook {then.command}`"
        elif is_other_pipe or not now.has_inputs_of(then):
            reason = "was written from other input"
        else:
            return
        raise Failure(f"{self.path} {reason}: name another file, or replace it with --force")

    def beside(self, path: Path) -> "Output":
        """Another file of the same run."""
        return Output(str(path), self.force, self.command, self.inputs)

    def write(self, texts: str | Iterable[str]) -> None:
        if self.path is None:
            emit([texts] if isinstance(texts, str) else texts)
            return
        write_atomically(self.path, texts, self._require_ours)
        if self.path.is_file():
            Receipt.of(self.command, self.path, self.inputs).keep(self.path)


class Rewrite:
    """A `.blot` file that is both a command's input and its output. Make it before reading."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self._data = self.path.read_bytes()

    def write(self, texts: Iterable[str]) -> None:
        try:
            data = rewritten(self._data, "".join(texts))
        except UnwritableError as error:
            raise Failure(f"{self.path} cannot be rewritten: {error}") from error
        write_atomically(self.path, data, unchanged(self.path, self._data))


def is_blot_in_place(output: str | None, source: str) -> bool:
    """Whether the output is the input itself, and writing `.blot` to it would lose nothing."""
    if not (output and is_same_file(output, source) and Path(output).is_file()):
        return False
    try:
        return next(one_file(output).matches()).is_native
    except UnreadableError:
        return False
