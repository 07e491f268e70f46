"""Keeps the engine's answers between runs, in one SQLite file.

The store is only a cache. Whatever goes wrong with it, an answer is just worked out again.
"""

import os
import platform
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

from platformdirs import user_cache_path

# Past this size, the oldest tenth of the answers is dropped.
MOST_BYTES = 500_000_000
# SQLite keeps this mark at a fixed place in a file's header.
_MARK, _MARK_AT = b"blot", 68
_SQLITE = b"SQLite format 3\0"
_LOCK_SECONDS = 2
_KEYS_A_QUERY = 500
_ANSWERS_A_COMMIT, _MOST_UNSAVED = 64, 100_000


def usual_path() -> Path | None:
    """None for a user who has no home folder."""
    with suppress(RuntimeError, OSError, KeyError):
        return user_cache_path("blotbook", appauthor=False).expanduser() / "analysis.sqlite"
    return None


def store_path() -> Path | None:
    chosen = os.environ.get("BLOTBOOK_STORE")
    return Path(os.path.expanduser(chosen)) if chosen else usual_path()  # noqa: PTH111


@cache
def _identity() -> bytes:
    """Of the source and the nets, so that no other build's answer is ever found."""
    digest, analysis = (
        blake2b(platform.machine().encode(), digest_size=32),
        Path(__file__).parents[1],
    )
    folders = analysis, analysis.parent / "notation"
    sources = (path for folder in folders for path in folder.rglob("*.py"))
    for path in sorted([*sources, *(analysis / "engine" / "weights").iterdir()]):
        digest.update(path.read_bytes())
    return digest.digest()


def key_of(question: bytes) -> bytes:
    return blake2b(question, digest_size=16, key=_identity()).digest()


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        # What went wrong with reading and with writing. Neither is tried again after that.
        self.problems: dict[str, str] = {}
        # Answers that wait for more to come, or for another program to unlock the store.
        self.unsaved: dict[bytes, bytes] = {}
        self._was_locked = False
        self._connection: sqlite3.Connection | None = None

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """Each process needs a connection of its own."""
        return Store, (self.path,)

    @property
    def is_foreign(self) -> bool:
        """Whether the path names some other file, which must never be changed."""
        if self.path == usual_path() or not self.path.exists():
            return False
        if not self.path.is_file():
            return True
        with self.path.open("rb") as stream:
            header = stream.read(_MARK_AT + len(_MARK))
        return bool(header) and not (header.startswith(_SQLITE) and header[_MARK_AT:] == _MARK)

    def _connect(self) -> sqlite3.Connection:
        # Only the first try waits for a lock, or a long one would hold up every answer.
        patience = 0 if self._was_locked else _LOCK_SECONDS
        if self._connection is None:
            if self.is_foreign:
                raise OSError("it is not a store of blotbook's")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = connection = sqlite3.connect(self.path, timeout=patience)
            if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                connection.execute(f"PRAGMA application_id = {int.from_bytes(_MARK)}")
                connection.execute("CREATE TABLE IF NOT EXISTS answers (key UNIQUE, answer)")
                # With a write-ahead log, readers do not wait for writers.
                connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = NORMAL")
        return self._connection

    @contextmanager
    def _trying(self, action: str) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                self._was_locked = True
                self._disconnect()
                return
            self.problems[action] = str(getattr(error, "strerror", None) or error)
            self.unsaved.clear()
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                with suppress(OSError):
                    self.clear()
            elif self._connection is None:
                self.problems["write"] = self.problems[action]

    def get(self, keys: Sequence[bytes]) -> list[bytes | None]:
        found: dict[bytes, object] = {}
        for at in range(0, len(keys), _KEYS_A_QUERY):
            some = keys[at : at + _KEYS_A_QUERY]
            query = f"SELECT key, answer FROM answers WHERE key IN ({', '.join('?' * len(some))})"
            if "read" not in self.problems:
                with self._trying("read"):
                    found.update(self._connect().execute(query, some))
        return [self.unsaved.get(key) or _checked(key, found.get(key)) for key in keys]

    def put_soon(self, key: bytes, answer: bytes) -> None:
        """For answers that come one at a time, and may take less work than a commit does."""
        if len(self.unsaved) < _ANSWERS_A_COMMIT and "write" not in self.problems:
            self.unsaved[key] = answer
        else:
            self.put({key: answer})

    def put(self, answers: dict[bytes, bytes]) -> None:
        if "write" in self.problems:
            return
        if len(self.unsaved) < _MOST_UNSAVED:
            self.unsaved |= answers
        rows = ((key, _checksum(key, answer) + answer) for key, answer in self.unsaved.items())
        with self._trying("write"):
            with self._connect() as connection:
                connection.executemany("REPLACE INTO answers VALUES (?, ?)", rows)
                if self._bytes_used(connection) > MOST_BYTES:
                    oldest = "SELECT min(rowid) + (max(rowid) - min(rowid)) / 10 FROM answers"
                    connection.execute(f"DELETE FROM answers WHERE rowid <= ({oldest})")
            self.unsaved.clear()

    @staticmethod
    def _bytes_used(connection: sqlite3.Connection) -> int:
        pages, free, size = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)

    def count(self) -> int:
        with self._trying("read"):
            return int(self._connect().execute("SELECT count(*) FROM answers").fetchone()[0])
        self.problems.setdefault("read", "another program has it locked")
        return 0

    def files(self) -> list[Path]:
        names = (Path(f"{self.path}{suffix}") for suffix in ("-wal", "-shm", "-journal", ""))
        return [path for path in names if path.is_file()]

    def close(self) -> None:
        if self.unsaved:
            self._disconnect()
            self._was_locked = False
            self.put({})
        self._disconnect()

    def _disconnect(self) -> None:
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.close()
        self._connection = None

    def clear(self) -> None:
        self._disconnect()
        if not self.is_foreign:
            for path in self.files():
                path.unlink(missing_ok=True)


def _checksum(key: bytes, answer: bytes) -> bytes:
    """SQLite notices damage to its own structure, but not to what it holds."""
    return zlib.crc32(answer, zlib.crc32(key)).to_bytes(4)


def _checked(key: bytes, row: object) -> bytes | None:
    return row[4:] if isinstance(row, bytes) and row[:4] == _checksum(key, row[4:]) else None
