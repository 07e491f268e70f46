"""Writes what a command makes, without replacing a record that would then be lost."""

import filecmp
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import is_zipfile

from blotbook.analysis.tournament.likeness import covers
from blotbook.cli.runtime.files import Failure, emit, write_atomically
from blotbook.notation.diagnostics import NotARecordError, UnreadableError, UnwritableError
from blotbook.notation.encoding import rewritten
from blotbook.notation.records import Format, Match
from blotbook.notation.sources import one_file
from blotbook.notation.wording import listed


class Output(NamedTuple):
    """Where an output option points. None or `-` is standard output."""

    path: str | None
    force: bool
    # The file that the command reads.
    source: str | None = None

    @property
    def is_file(self) -> bool:
        return self.path not in (None, "", "-")

    @property
    def is_source(self) -> bool:
        with suppress(OSError, ValueError):
            if self.source and self.path:
                read = (
                    os.fstat(sys.stdin.fileno()) if self.source == "-" else Path(self.source).stat()
                )
                return os.path.samestat(read, Path(self.path).stat())
        return False

    def write_records(self, texts: Iterable[str], format: Format) -> None:
        if not (self.path and self.is_file):
            emit(texts)
        elif self.is_source and format is Format.BLOT is self._format():
            try:
                write_atomically(self.path, rewritten(Path(self.path).read_bytes(), "".join(texts)))
            except UnwritableError as error:
                raise Failure(f"{self.path} cannot be rewritten: {error}") from error
        else:
            write_atomically(self.path, texts, self._approve)

    def write_other(self, text: str, *, signature: str = "") -> None:
        """For what is not a record. A file with the `signature` in it is an earlier run's."""
        self.require_no_record(signature)
        if self.path and self.is_file:
            write_atomically(self.path, text)
        else:
            emit([text])

    def require_folder(self) -> None:
        if not Path(self.path or "").parent.is_dir():
            raise Failure(f"{self.path} cannot be written: there is no such folder")

    def require_no_record(self, signature: str = "") -> None:
        # An article quotes its moves, and can pass for a record.
        ours = (
            signature
            and self._format()
            and signature.encode() in Path(self.path or "").read_bytes()
        )
        if not self.force and self._format() and (self.is_source or not ours):
            raise self._refusal("is the input" if self.is_source else "holds a record")

    def _refusal(self, reason: str) -> Failure:
        return Failure(f"{self.path} {reason}: name another file, or replace it with --force")

    def _matches(self) -> Iterator[Match]:
        """What the file holds now."""
        try:
            if self.path and self.is_file and Path(self.path).is_file():
                if is_zipfile(self.path):
                    raise UnreadableError("it is an archive")
                yield from one_file(self.path).matches()
        except NotARecordError:
            return
        except UnreadableError as error:
            if not self.force:
                raise self._refusal(f"may hold a record ({error})") from error

    def _format(self) -> Format | None:
        return next((match.format for match in self._matches()), None)

    def _approve(self, draft: Path) -> None:
        if self.force or filecmp.cmp(draft, self.path or "", shallow=False):
            return
        if self.is_source:
            raise self._refusal("is the input, and this copy of it may hold less")
        new = one_file(draft).matches()
        for old in self._matches():
            # The file's matches must all come again, in order, though others may lie between.
            if not any(covers(match, old) for match in new):
                raise self._refusal(f"holds another match, or more of it ({' v '.join(old.names)})")
            if old.dropped:
                raise self._refusal(f"holds {listed(old.dropped)}, which would be lost")
