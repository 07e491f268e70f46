"""Unpacks an eXtreme Gammon file into its records and comments, by XG's published layout."""

import struct
import zlib
from enum import IntEnum
from typing import NamedTuple

from striprtf.striprtf import rtf_to_text

from blotbook.notation import limits
from blotbook.notation.boards import Board
from blotbook.notation.diagnostics import Span, UnreadableError

_HEADER_BYTES = 8232
_RECORD_BYTES = 2560
# The file ends with where its directory is. An entry has a name, its sizes and its place.
_TRAILER = struct.Struct("<12xi20x")
_ENTRY = struct.Struct("<256p256x4xii4xB3x")


class Kind(IntEnum):
    MATCH = 0
    GAME = 1
    CUBE = 2
    MOVE = 3
    GAME_END = 4


class Record(NamedTuple):
    """There are no lines in such a file, so a span's line is the number of its record."""

    data: memoryview
    span: Span

    @property
    def kind(self) -> int:
        return self.data[8]

    def number(self, at: int) -> int:
        return int.from_bytes(self.data[at : at + 4], "little", signed=True)

    def board(self, at: int) -> Board:
        return struct.unpack_from("26b", self.data, at)

    def text(self, at: int, older_at: int | None = None) -> str:
        """A Unicode field or, in a file from XG 1, the narrow one that it replaced."""
        text = str(self.data[at : at + 258], "utf-16-le", "replace").partition("\0")[0]
        if text or older_at is None:
            return text
        return str(self.data[older_at + 1 :][: self.data[older_at]], "cp1252", "replace")


def _inflated(data: bytes) -> bytes:
    stream = zlib.decompressobj()
    inflated = stream.decompress(data, limits.MATCH_BYTES)
    if stream.unconsumed_tail:
        raise limits.too_large(
            f"one match may be at most {limits.MATCH_BYTES // limits.MEGABYTE} MB"
        )
    if not stream.eof:
        raise ValueError("cut short")
    return inflated


def _plain(rtf: str) -> str:
    """RTF writes an emoji as the two halves of its UTF-16, which have to be joined."""
    text: str = rtf_to_text(rtf, errors="replace")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _comments(archive: bytes) -> list[str]:
    """Some exporters write only the records, with no directory."""
    first = zlib.decompressobj()
    first.decompress(archive)
    if not first.unused_data:
        return []
    [directory_bytes] = _TRAILER.unpack(archive[-_TRAILER.size :])
    directory = _inflated(archive[-_TRAILER.size - directory_bytes : -_TRAILER.size])
    for name, size, start, stored in _ENTRY.iter_unpack(directory):
        if name.lower().endswith(b".xgc"):
            packed = archive[start : start + size]
            lines = (packed if stored else _inflated(packed)).decode("cp1252", "replace")
            rich = (line.replace("\1\2", "\n") for line in lines.split("\r\n"))
            return [_plain(each) if each.startswith("{\\rtf") else each for each in rich]
    return []


def unpack(data: bytes) -> tuple[list[Record], list[str]]:
    try:
        archive = data[_HEADER_BYTES + struct.unpack_from("<I", data, 20)[0] :]
        stream, comments = memoryview(_inflated(archive)), _comments(archive)
    except (ValueError, LookupError, struct.error, zlib.error):
        stream, comments = memoryview(b""), []
    starts = range(0, len(stream) - _RECORD_BYTES + 1, _RECORD_BYTES)
    records = [Record(stream[at:][:_RECORD_BYTES], Span(n, 1, 1)) for n, at in enumerate(starts, 1)]
    if not records or records[0].kind != Kind.MATCH:
        raise UnreadableError("this .xg file is damaged or cut short")
    return records, comments
