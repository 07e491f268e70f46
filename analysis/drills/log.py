"""The answers, as JSON Lines. They are the user's data, so the file is only ever appended to."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO, NamedTuple

from filelock import FileLock
from platformdirs import user_data_path

from blotbook.analysis.drills.marking import Result
from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.writing import is_read_only

FORMAT = 1
# A clock that is set further off than this has no use in a schedule.
YEARS = range(2000, 3000)
_PATIENCE = 10


class Review(NamedTuple):
    time: datetime
    # The key of its question.
    position: str
    result: Result


class _LaterFormatError(ValueError):
    pass


def _review(line: bytes) -> Review:
    row = json.loads(line)
    if row["format"] > FORMAT:
        raise _LaterFormatError
    time, position = datetime.fromisoformat(row["time"]), row["position"]
    if time.tzinfo is None or time.year not in YEARS or not isinstance(position, str):
        raise ValueError
    return Review(time, position, Result(row["result"]))


class Log:
    def __init__(self, path: Path | None = None) -> None:
        """Without a path, it is in the user's data folder."""
        self.path = path or user_data_path("blotbook", appauthor=False) / "drills.jsonl"
        self._makes_folder = path is None
        self.reviews: list[Review] = []
        # The lines that were passed over, by why.
        self.damaged: list[int] = []
        self.later: list[int] = []

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        """For appending, by one drill at a time."""
        if is_read_only(self.path):
            raise Failure(f"{self.path} is read-only, so no answer could be saved")
        lock = self.path.with_name(f".{self.path.name}.lock")
        try:
            if self._makes_folder:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a+b", buffering=0) as file, FileLock(lock, _PATIENCE):
                yield file
                with suppress(OSError):
                    lock.unlink()
        except OSError as error:
            raise Failure(f"{self.path} cannot be written: {error.strerror or error}") from error

    def read(self) -> None:
        """Fails now, and not after the first answer, if the log cannot be written."""
        with self._opened() as file:
            file.seek(0)
            data = file.read()
        for number, line in enumerate(data.split(b"\n"), 1):
            try:
                self.reviews += [_review(line)] if line.strip() else []
            except _LaterFormatError:
                self.later.append(number)
            except (ValueError, LookupError, TypeError, RecursionError):
                self.damaged.append(number)
        # Even a first answer that was cut short starts as one does.
        start = data.lstrip()[:10]
        if self.damaged and not (self.reviews or self.later or b'{"format":'.startswith(start)):
            raise Failure(f"{self.path} is not a log of drills: name another file")

    def add(self, review: Review, **details: object) -> None:
        time, position, result = review
        row = {"format": FORMAT, "time": time.isoformat(timespec="seconds"), "position": position}
        line = json.dumps(row | {"result": result} | details).encode() + b"\n"
        with self._opened() as file:
            if file.seek(0, os.SEEK_END):
                # A line that was cut short must not spoil this one too.
                file.seek(-1, os.SEEK_END)
                line = line if file.read(1) == b"\n" else b"\n" + line
            while line:
                line = line[file.write(line) :]
            os.fsync(file.fileno())
        self.reviews.append(review)
