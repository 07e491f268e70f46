"""Replays the files under some paths, and hands back what a command makes of each match."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import click

from blotbook.analysis.referee import replay
from blotbook.analysis.replay.results import MatchReplay
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import CLEAN, FAILED, FAULTY, note_guess, note_skipped
from blotbook.cli.runtime.workers import core_count, in_order
from blotbook.notation import limits
from blotbook.notation.diagnostics import Diagnostic, NotARecordError, UnreadableError
from blotbook.notation.encoding import UTF_8, Encoding
from blotbook.notation.records import Format
from blotbook.notation.sources import Part, find_sources

Digest = TypeVar("Digest")

# Small files travel to a worker together, up to about this many bytes.
_TASK_BYTES = 128 * 1024
_LARGE_BATCH = limits.MEGABYTE // 2


class _Job(NamedTuple):
    path: str
    content: Part | UnreadableError
    expected: bool
    first: bool


@dataclass(slots=True)
class Chunk(Generic[Digest]):
    """The matches of a file, or of a stretch of a long one."""

    path: str
    first: bool
    size: int = 0
    digests: list[Digest] = field(default_factory=list)
    failure: Diagnostic | None = None
    skipped: bool = False
    encoding: Encoding = UTF_8
    # The parts of a workbook that have results, and are not read.
    left_out: list[str] = field(default_factory=list)


def _digest(digest: Callable[[str, MatchReplay], Digest], jobs: list[_Job]) -> list[Chunk[Digest]]:
    chunks = []
    for path, content, expected, first in jobs:
        chunk: Chunk[Digest] = Chunk(path, first)
        chunks.append(chunk)
        try:
            if isinstance(content, UnreadableError):
                raise content
            chunk.size = len(content.data)
            for match in content.matches():
                chunk.encoding = match.encoding
                if match.format is Format.CSV:
                    chunk.left_out += match.dropped
                chunk.digests.append(digest(path, replay(match)))
        except UnreadableError as error:
            chunk.skipped = first and not expected and isinstance(error, NotARecordError)
            chunk.failure = error.diagnostic
    return chunks


class Batch:
    """Keeps count of what could and could not be read, which decides the exit status."""

    def __init__(self, paths: Sequence[str]) -> None:
        self.sources = [source for path in paths for source in find_sources(path)]
        self.size = sum(source.size for source in self.sources)
        self.missing = any(path != "-" and not Path(path).exists() for path in paths)
        self.files = self.unreadable = self.matches = 0
        self.skipped: list[str] = []

    @property
    def is_large(self) -> bool:
        return self.size > _LARGE_BATCH

    def _jobs(self) -> Iterator[_Job]:
        for source in self.sources:
            first = True
            try:
                for part in source.parts():
                    yield _Job(source.name, part, source.expected, first)
                    first = False
            except UnreadableError as error:
                yield _Job(source.name, error, source.expected, first)

    def _tasks(self) -> Iterator[list[_Job]]:
        task: list[_Job] = []
        size = 0
        for job in self._jobs():
            task.append(job)
            size += len(job.content.data) if isinstance(job.content, Part) else 0
            if size > _TASK_BYTES:
                yield task
                task, size = [], 0
        yield task

    def run(
        self, digest: Callable[[str, MatchReplay], Digest], jobs: int | None = None
    ) -> Iterator[Chunk[Digest]]:
        """`digest` runs in a worker, so it and what it returns must pickle."""
        jobs = jobs or (core_count() if self.is_large else 1)
        skipping, noted = False, ("", UTF_8)
        for chunks in in_order(partial(_digest, digest), self._tasks(), jobs):
            for chunk in chunks:
                skipping = chunk.skipped if chunk.first else skipping
                if chunk.skipped:
                    self.skipped.append(chunk.path)
                if not skipping:
                    self.files += chunk.first
                    self.unreadable += chunk.failure is not None
                    self.matches += len(chunk.digests)
                    if noted != (chunk.path, chunk.encoding):
                        note_guess(*(noted := (chunk.path, chunk.encoding)))
                    for part in chunk.left_out:
                        click.echo(printable(f"note: {chunk.path}: {part} is left out"), err=True)
                    yield chunk

    def status(self, *, faulty: bool) -> int:
        """Also names the files that were skipped."""
        note_skipped(self.skipped)
        if not self.files:
            click.echo("Nothing to read: no backgammon records were found.", err=True)
        if self.missing or not self.matches:
            return FAILED
        return FAULTY if faulty or self.unreadable else CLEAN
