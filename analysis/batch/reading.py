"""Replays many records, and keeps count of what could and could not be read."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from blotbook.analysis.referee import replay
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.running.failures import CLEAN, FAILED, FAULTY, Failure
from blotbook.analysis.running.host import host
from blotbook.analysis.running.workers import default_jobs, in_order
from blotbook.notation import limits
from blotbook.notation.diagnostics import Diagnostic, NotARecordError, UnreadableError
from blotbook.notation.encoding import Encoding
from blotbook.notation.records import Format, Match
from blotbook.notation.sources import Part, Source, find_sources, one_file
from blotbook.notation.wording import counted, listed

Digest = TypeVar("Digest")
Input = str | os.PathLike[str] | Match
Inputs = Input | Iterable[Input]
"""Files, folders, archives and records."""

# Small files travel to a worker together, up to about this many bytes.
_TASK_BYTES = 128 * 1024
_LARGE_BATCH = limits.MEGABYTE // 2


class Fault(NamedTuple):
    path: str
    diagnostic: Diagnostic
    # The diagnostic as its caller described it, while its replay was at hand.
    text: str = ""


@dataclass(repr=False)
class Outcome:
    """What every job on a batch has to say, besides its own findings."""

    files: int = 0
    records: int = 0
    # The files of a folder or an archive that are no records.
    skipped: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What the analysis assumes of the rules.
    assumed: list[str] = field(default_factory=list)
    # What was asked for and could not be done.
    failures: list[str] = field(default_factory=list)
    has_errors: bool = False
    lacks_a_path: bool = False

    @property
    def status(self) -> int:
        """The command's exit status."""
        if self.failures or self.lacks_a_path or not self.records:
            return FAILED
        return FAULTY if self.has_errors else CLEAN

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {counted(self.records, 'record')}, status {self.status}>"


def guess_note(path: str, encoding: Encoding) -> list[str]:
    said = f"{path} is not UTF-8, and its encoding is taken to be {encoding.name}"
    return [f"{said}: if a name looks wrong, save it as UTF-8"] if encoding.guessed else []


def skipped_note(paths: list[str]) -> list[str]:
    return [f"skipped {counted(len(paths), 'unrelated file')}: {listed(paths)}"] if paths else []


def replays_in(
    file: str | Source, note: Callable[[str], None], *, repair: bool = True, ids: bool = False
) -> Iterator[MatchReplay]:
    """The replays of the matches in one file, each read only when it is asked for."""
    source = one_file(file) if isinstance(file, str) else file
    path, noted = file if isinstance(file, str) else source.name, set[str]()
    try:
        for match in source.matches(ids=ids):
            for text in {*guess_note(path, match.encoding)} - noted:
                noted.add(text)
                note(text)
            yield replay(match, repair=repair and not match.pasted)
    except UnreadableError as error:
        line = error.diagnostic.span.line
        raise Failure(f"{path}:{line}: {error}" if line > 1 else f"{path}: {error}") from error


class _Job(NamedTuple):
    path: str
    content: Part | Match | UnreadableError
    expected: bool
    first: bool

    @property
    def size(self) -> int:
        return len(self.content.data) if isinstance(self.content, Part) else 0


@dataclass(slots=True)
class _Chunk(Generic[Digest]):
    """The matches of a file, or of a stretch of a long one."""

    path: str
    first: bool
    size: int
    digests: list[Digest] = field(default_factory=list)
    failure: Diagnostic | None = None
    skipped: bool = False
    notes: dict[str, None] = field(default_factory=dict)


class Read(NamedTuple, Generic[Digest]):
    path: str
    # The match's place in its file, from 1.
    number: int
    digest: Digest
    # Its share of the batch's bytes.
    size: int


def _digest(digest: Callable[[str, MatchReplay], Digest], jobs: list[_Job]) -> list[_Chunk[Digest]]:
    chunks = []
    for job in jobs:
        path, content, expected, first = job
        chunks.append(chunk := _Chunk[Digest](path, first, job.size))
        try:
            if isinstance(content, UnreadableError):
                raise content
            for match in [content] if isinstance(content, Match) else content.matches():
                hidden = match.dropped if match.format is Format.CSV else ()
                notes = guess_note(path, match.encoding) + [
                    f"{path}: {x} is left out" for x in hidden
                ]
                chunk.notes |= dict.fromkeys(notes)
                chunk.digests.append(digest(path, replay(match)))
        except UnreadableError as error:
            chunk.skipped = first and not expected and isinstance(error, NotARecordError)
            chunk.failure = error.diagnostic
    return chunks


class Batch:
    def __init__(self, inputs: Inputs, outcome: Outcome) -> None:
        self.outcome, self.sources, self._given = outcome, list[Source](), list[Source | Match]()
        for each in [inputs] if isinstance(inputs, str | os.PathLike | Match) else inputs:
            if isinstance(each, Match):
                self._given.append(each)
                continue
            found = [*find_sources(os.fspath(each))]
            self.sources += found
            self._given += found
            outcome.lacks_a_path |= each != "-" and not Path(each).exists()
        self.size = sum(source.size for source in self.sources)

    @property
    def is_large(self) -> bool:
        return self.size > _LARGE_BATCH

    def _jobs(self) -> Iterator[_Job]:
        numbers = count(1)
        for source in self._given:
            if isinstance(source, Match):
                yield _Job(f"<record {next(numbers)}>", source, expected=True, first=True)
                continue
            first = True
            try:
                for part in source.parts():
                    yield _Job(source.name, part, source.expected, first)
                    first = False
            except UnreadableError as error:
                yield _Job(source.name, error, source.expected, first)

    def _tasks(self) -> Iterator[list[_Job]]:
        task, size = list[_Job](), 0
        for job in self._jobs():
            task.append(job)
            size += job.size
            if size > _TASK_BYTES:
                yield task
                task, size = [], 0
        yield task

    def read(
        self, digest: Callable[[str, MatchReplay], Digest], jobs: int | None
    ) -> Iterator[Read[Digest] | Fault]:
        """Each match, and the fault of each file that cannot be read to its end.

        `digest` runs in a worker, so it and what it returns must pickle.
        """
        jobs = jobs or (default_jobs() if self.is_large else 1)
        outcome, skipping, number, noted = self.outcome, False, 0, set[str]()
        for chunks in in_order(partial(_digest, digest), self._tasks(), jobs):
            for chunk in chunks:
                if chunk.first:
                    skipping, number = chunk.skipped, 0
                    outcome.skipped += [chunk.path] if skipping else []
                    outcome.files += not skipping
                if skipping:
                    continue
                outcome.records += len(chunk.digests)
                outcome.notes += (note for note in chunk.notes if note not in noted)
                noted |= chunk.notes.keys()
                for found in chunk.digests:
                    number += 1
                    yield Read(chunk.path, number, found, chunk.size // len(chunk.digests))
                if chunk.failure:
                    outcome.has_errors = True
                    yield Fault(chunk.path, chunk.failure)

    def read_shown(
        self, label: str, digest: Callable[[str, MatchReplay], Digest], jobs: int | None
    ) -> Iterator[Read[Digest] | Fault]:
        """With a progress bar, if there is much to read."""
        with host().progress(label, self.size if self.is_large else 0) as advance:
            for each in self.read(digest, jobs):
                yield each
                if isinstance(each, Read):
                    advance(each.size)


def is_small_file(paths: Iterable[str]) -> bool:
    """Whether the paths come to one file, which is read in a moment."""
    found = [*islice((source for path in paths for source in find_sources(path)), 2)]
    return len(found) == 1 and found[0].size <= _LARGE_BATCH
