"""Remembers which command wrote a file from which inputs, and what it wrote.

The receipts lie in the user's own folder, since not every format has room for a comment. They
hold only hashes. Without its receipt a file is somebody else's, so losing one loses nothing.
"""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

_SAMPLED_BYTES, _TELLING_LINES = 8192, 8


def _hash(text: str | Path) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:32]


def content_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _place(output: Path) -> Path:
    return user_state_path("blotbook", appauthor=False) / "outputs" / _hash(output.resolve())


def _lines_of_play(path: str) -> set[str]:
    """A sample of a record's turns, by their digits alone, which tidying does not change."""
    if not os.path.isfile(path):  # noqa: PTH113
        return set()
    with suppress(OSError), Path(path).open("rb") as stream:
        if b"\0" not in (head := stream.read(_SAMPLED_BYTES)):
            lines = (re.sub(rb"^\s*\d+[.)]|[{#].*|\D", b"", line) for line in head.splitlines())
            return {f"{zlib.crc32(digits):x}" for digits in lines if len(digits) >= 6}
    return set()


class Receipt(NamedTuple):
    command: str
    content: str
    inputs: list[str]
    lines: list[str]

    @classmethod
    def of(cls, command: str, content: Path, inputs: Sequence[str]) -> "Receipt":
        """An input is a path, or a text such as a position ID."""
        paths = [_hash(os.path.realpath(each)) for each in inputs]
        lines = _lines_of_play(inputs[0]) if len(inputs) == 1 else ()
        return cls(command, content_hash(content), paths, [*lines])

    def has_inputs_of(self, earlier: "Receipt") -> bool:
        """They may have grown or been mended, but not replaced by another match of that name."""
        is_judged = len(earlier.lines) >= _TELLING_LINES and len(self.inputs) == 1
        kept = len({*earlier.lines} & {*self.lines})
        is_replaced = is_judged and kept < len(earlier.lines) / 2
        return {*earlier.inputs} <= {*self.inputs} and not is_replaced

    @classmethod
    def load(cls, output: Path) -> "Receipt | None":
        try:
            return cls(*json.loads(_place(output).read_bytes()))
        except (OSError, ValueError, TypeError, RuntimeError):
            return None

    def keep(self, output: Path) -> None:
        with suppress(OSError, RuntimeError):
            place = _place(output)
            place.parent.mkdir(parents=True, exist_ok=True)
            draft = place.with_suffix(f".{os.getpid()}")
            draft.write_text(json.dumps(self), "ascii")
            draft.replace(place)
