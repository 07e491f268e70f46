"""Writes what a command makes. Unless it is forced to, it replaces only its own earlier work."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from blotbook.analysis.identity.overlap import share_a_match
from blotbook.analysis.identity.summary import MatchSummary, summarize
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.writing import unchanged, write_atomically
from blotbook.cli.output.console import emit
from blotbook.cli.output.receipts import MOST_MATCHES, Receipt, content_hash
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

    A file is replaced only if the same command wrote it, nobody has changed it since, and the new
    one shares a match with it or is the same. What can be refused at once is, so that no long
    analysis is wasted.
    """

    def __init__(
        self, path: str | None, force: bool, command: str, inputs: Sequence[str] = ()
    ) -> None:
        self.path = Path(path) if path and path != "-" else None
        self.force, self.command, self.inputs = force, command, inputs
        # What the content is made from. It need only be complete once the content is.
        self.matches: list[MatchSummary] = []
        if self.path and not self.path.parent.is_dir():
            raise Failure(f"{path} cannot be written: there is no such folder")
        self.require_replaceable()

    def made_from(self, replay: MatchReplay) -> None:
        if self.path and len(self.matches) < MOST_MATCHES:
            self.matches.append(summarize("", replay))

    def require_replaceable(self, content: str | None = None) -> None:
        """`content` is the hash of the new file, once that is known."""
        if self.force or not (self.path and self.path.is_file()):
            return
        old = content_hash(self.path)
        receipt = Receipt.of_content(old)
        if any(is_same_file(str(self.path), each) for each in self.inputs):
            reason = "is the input"
        elif receipt is None:
            reason = "exists already, and is not as blotbook wrote it"
        elif receipt.command != self.command:
            reason = f"was written by `blotbook {receipt.command}`"
        elif content in (None, old) or share_a_match(receipt.matches, self.matches):
            return
        else:
            reason = "was written from other " + ("matches" if receipt.matches else "input")
        raise Failure(f"{self.path} {reason}: name another file, or replace it with --force")

    def beside(self, path: Path, matches: list[MatchSummary]) -> "Output":
        """Another file of the same run."""
        output = Output(str(path), self.force, self.command, self.inputs)
        output.matches = matches
        return output

    def write(self, texts: str | Iterable[str], pages: dict[str, str] | None = None) -> None:
        if self.path is None:
            emit([texts] if isinstance(texts, str) else texts)
            return

        def approve(draft: Path) -> None:
            content = content_hash(draft)
            self.require_replaceable(content)
            # It is kept first, so that a crash leaves no file without its receipt.
            Receipt(self.command, self.matches, pages or {}).keep(content)

        write_atomically(self.path, texts, approve)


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
