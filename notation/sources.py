"""Finds the records behind a path, and cuts long logs into parts that are read one at a time."""

import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from blotbook.notation import limits
from blotbook.notation.diagnostics import UnreadableError, UnrelatedError
from blotbook.notation.formats.registry import SUFFIXES, binary_format, parse_bytes, require_record
from blotbook.notation.records import Match

_PART_BYTES = 256 * 1024
_GAME = re.compile(rb"\n[ \t]*+game[ \t]*\d", re.I)
_HEADER = re.compile(
    rb'\n(?:\xef\xbb\xbf)?[ \t]*+(?:(?:;[ \t]*)?\[\w[\w ]*"[^\n]*"\]|\d{1,6} point match)', re.I
)
# What `zipfile` raises for a damaged, encrypted or unusually packed archive.
_ARCHIVE_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
)


class Part(NamedTuple):
    """Whole matches from a file, still as bytes so that a worker can read them."""

    data: bytes
    first_line: int
    suffix: str

    def matches(self, *, ids: bool = False) -> Iterator[Match]:
        return parse_bytes(self.data, self.first_line, suffix=self.suffix, ids=ids)


class Source(NamedTuple):
    """A file, a member of an archive, or standard input."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    size: int = 0
    # It was named by the user or has a record's suffix, so it cannot be skipped as unrelated.
    expected: bool = True
    archived: bool = False

    def parts(self) -> Iterator[Part]:
        """Raises `UnreadableError` for a file that cannot be opened or is past a limit."""
        try:
            with self.open() as stream:
                if self.size > limits.FILE_BYTES:
                    _refuse(stream.read(4096), "a file", limits.FILE_BYTES, 1)
                yield from _cut(stream, PurePath(self.name).suffix.lower())
        except OSError as error:
            raise UnreadableError(f"the file cannot be read: {error.strerror or error}") from error
        except _ARCHIVE_FAULTS as error:
            reason = "it is encrypted" if "encrypted" in str(error) else error
            reason = "a name in it is damaged" if isinstance(error, UnicodeError) else reason
            raise UnreadableError(f"the archive cannot be read: {reason}") from error

    def matches(self, *, ids: bool = False) -> Iterator[Match]:
        for part in self.parts():
            yield from part.matches(ids=ids)


def _refuse(head: bytes, what: str, limit: int, line: int) -> None:
    require_record(head[:4096])
    raise limits.too_large(f"{what} may be at most {limit // limits.MEGABYTE} MB", line)


def _next_match(data: bytes) -> int | None:
    """Where the first match starts that lies beyond a part's usual size."""
    if not (game := _GAME.search(data, _PART_BYTES)):
        return None
    for header in _HEADER.finditer(data, game.end()):
        before = data[max(header.start() - 65536, 0) : header.start()]
        if before.rfind(b"{") <= before.rfind(b"}"):
            return header.start() + 1
    return None


def _cut(stream: IO[bytes], suffix: str) -> Iterator[Part]:
    data, line = b"", 1
    while more := stream.read(max(len(data), 2 * _PART_BYTES)):
        data += more
        while not binary_format(data) and (cut := _next_match(data)):
            yield Part(data[:cut], line, suffix)
            line += data.count(b"\n", 0, cut)
            data = data[cut:]
        if len(data) > limits.MATCH_BYTES:
            _refuse(data, "one match", limits.MATCH_BYTES, line)
    yield Part(data, line, suffix)


def _file(path: Path, *, named: bool) -> Source:
    expected = named or path.suffix.lower() in SUFFIXES
    size = path.stat().st_size if path.is_file() else 0
    return Source(str(path), lambda: path.open("rb"), size, expected)


def _hidden(path: PurePath) -> bool:
    """Office programs keep a `~$` file beside each one that is open."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts if part != "..")


def _failing(name: str, error: Exception) -> Source:
    def fail() -> IO[bytes]:
        raise error

    meant = PurePath(name).suffix.lower() in SUFFIXES
    return Source(name, fail, expected=meant or not isinstance(error, UnrelatedError))


def _archive(path: Path) -> Iterator[Source]:
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, *_ARCHIVE_FAULTS) as error:
        yield _failing(str(path), error)
        return
    members = [m for m in archive.infolist() if not (m.is_dir() or _hidden(PurePath(m.filename)))]
    if len(members) > limits.ARCHIVE_FILES or sum(m.file_size for m in members) > limits.FILE_BYTES:
        message = (
            f"an archive may hold at most {limits.ARCHIVE_FILES:,} files "
            f"and {limits.FILE_BYTES // limits.MEGABYTE} MB"
        )
        yield _failing(str(path), limits.too_large(message))
        return
    for member in sorted(members, key=lambda member: _natural(member.filename)):
        name, suffix = f"{path}/{member.filename}", PurePath(member.filename).suffix.lower()
        if suffix == ".zip":
            yield _failing(name, UnreadableError("an archive within an archive: unpack it first"))
            continue
        expected = suffix in SUFFIXES
        yield Source(name, partial(archive.open, member), member.file_size, expected, archived=True)


def _natural(name: object) -> list[str]:
    """A sort key that puts round2 before round10."""
    return [re.sub(r"\d+", lambda n: n[0].zfill(12), part) for part in PurePath(str(name)).parts]


def _files_under(root: Path, closed: dict[Path, Exception]) -> Iterator[Path]:
    """What cannot be opened goes into `closed` with the reason, since it may hold records."""
    walk = os.walk(root, onerror=lambda error: closed.update({Path(error.filename): error}))
    for folder, folders, names in walk:
        folders[:] = [name for name in folders if not _hidden(PurePath(name))]
        for path in (Path(folder, n) for n in (*names, *folders) if not _hidden(PurePath(n))):
            if os.path.isfile(path):  # noqa: PTH113
                yield path
            elif os.path.islink(path):  # noqa: PTH114
                closed[path] = UnrelatedError("this is a link that does not lead to a file")


def find_sources(path: str | Path) -> Iterator[Source]:
    """The files at a path, which may be a folder, a `.zip` archive or `-`, in a fixed order."""
    if path == "-":
        yield Source("-", lambda: nullcontext(sys.stdin.buffer))
        return
    root = Path(path)
    files, closed = [root], dict[Path, Exception]()
    if root.is_dir():
        files = sorted([*_files_under(root, closed), *closed], key=_natural)
    for file in files:
        if file in closed:
            yield _failing(str(file), closed[file])
        elif file.suffix.lower() == ".zip":
            yield from _archive(file)
        else:
            yield _file(file, named=file is root)


def one_file(path: str | Path) -> Source:
    return next(find_sources(path)) if path == "-" else _file(Path(path), named=True)


def read(path: str | Path) -> list[Match]:
    """The matches in one file, or in `-`. Raises `UnreadableError` if there are none to be had."""
    return list(one_file(path).matches())
