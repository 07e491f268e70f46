"""Remembers what blotbook wrote, by the hash of its content, and the matches that it came from.

The receipts lie in the user's own folder, since not every format has room for a comment. Without
its receipt a file is somebody else's, so losing one loses nothing.
"""

import hashlib
import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_state_path

from blotbook.analysis.identity.summary import GameSummary, MatchSummary
from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.writing import write_atomically
from blotbook.notation.records import Player

MOST_MATCHES = 1000
"""A receipt keeps the first of them."""


def content_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _place(content: str) -> Path:
    return user_state_path("blotbook", appauthor=False) / "outputs" / content


def _summary(fields: list[Any]) -> MatchSummary:
    match = MatchSummary(*fields)
    written: Any = match.games
    games = (GameSummary(*game[:-2], *map(bytes.fromhex, game[-2:])) for game in written)
    winner = None if match.winner is None else Player(match.winner)
    return match._replace(games=tuple(games), winner=winner)


class Receipt(NamedTuple):
    command: str
    matches: list[MatchSummary]
    # For the index of a site, every page that it has had, with the hash of its content.
    pages: dict[str, str]

    @classmethod
    def of_content(cls, content: str) -> "Receipt | None":
        try:
            command, matches, pages = json.loads(zlib.decompress(_place(content).read_bytes()))
            return cls(command, [*map(_summary, matches)], pages)
        except (OSError, ValueError, TypeError, RuntimeError, zlib.error):
            return None

    @classmethod
    def of(cls, file: Path) -> "Receipt | None":
        """None unless blotbook wrote the file, and nobody has changed it since."""
        return cls.of_content(content_hash(file)) if file.is_file() else None

    def keep(self, content: str) -> None:
        matches = [match._replace(path="") for match in self.matches[:MOST_MATCHES]]
        text = json.dumps(self._replace(matches=matches), default=bytes.hex)
        with suppress(OSError, RuntimeError, Failure):
            _place(content).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(_place(content), zlib.compress(text.encode(), 1))
