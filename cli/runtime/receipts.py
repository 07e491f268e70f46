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

_SAMPLED_BYTES, _TELLING_LINES = 8192, 6
_TURN = re.compile(rb"\d:? \S*\w[/-]\w")


def _hash(text: str | Path) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:32]


def content_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _place(output: Path) -> Path:
    return user_state_path("blotbook", appauthor=False) / "outputs" / _hash(output.resolve())


def _sample(path: str) -> set[str]:
    """A record's first turns by their digits, or else a table's first rows by their letters.

    Tidying a record changes neither, and nor does filling in a score.
    """
    head = b""
    if os.path.isfile(path):  # noqa: PTH113
        with suppress(OSError), Path(path).open("rb") as stream:
            head = stream.read(_SAMPLED_BYTES)
    lines = [] if b"\0" in head else head.lower().splitlines()
    digits = (re.sub(rb"^\s*\d+[.)]|[{#].*|\D", b"", line) for line in lines if _TURN.search(line))
    rows = (re.sub(rb"[^a-z]", b"", line) for line in lines if re.search(rb"[,;\t]", line))
    found = {each for each in digits if len(each) >= 6} or {*rows}
    return {f"{zlib.crc32(each):x}" for each in found}


class Receipt(NamedTuple):
    command: str
    content: str
    inputs: list[str]
    lines: list[str]

    @classmethod
    def of(cls, command: str, content: Path, inputs: Sequence[str]) -> "Receipt":
        """An input is a path, or a text such as a position ID."""
        paths = [_hash(os.path.realpath(each)) for each in inputs]
        lines = _sample(inputs[0])
        return cls(command, content_hash(content), paths, [*lines])

    def has_inputs_of(self, earlier: "Receipt") -> bool:
        """They may have grown or been mended, but not replaced by another match of that name."""
        is_judged = len(earlier.lines) >= _TELLING_LINES and self.inputs[0] == earlier.inputs[0]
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
