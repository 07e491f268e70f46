"""Looks through a batch for the decisions that fit. The workers read what is saved."""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from heapq import nsmallest
from typing import IO, Any, NamedTuple

from blotbook.analysis.identity.names import official_names
from blotbook.analysis.identity.summary import MatchSummary, summarize
from blotbook.analysis.identity.transcripts import Transcripts
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.review.annotating import jacoby_notes
from blotbook.analysis.review.decisions import Decision, Located, Locator
from blotbook.analysis.review.filters import Filter, distance
from blotbook.analysis.review.gradable import gradable
from blotbook.analysis.review.kinds import table_for
from blotbook.analysis.review.saved import grading_question, store_in_use, unpacked
from blotbook.analysis.review.subjects import Subjects
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.store import Store
from blotbook.cli.render.terminal.diagnostics import brief, headline
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.engines import Job, grade_each
from blotbook.cli.runtime.workers import progress


class _Wanted(NamedTuple):
    """An event that may hold a decision that fits."""

    # From the position that was asked for, if one was.
    pips: int | None
    game: int
    event: Event


class _Finding(NamedTuple):
    # The smaller comes first.
    rank: float
    game: int
    line: int
    # Pickled, since most are only passed on.
    shown: bytes


class _Scanned(NamedTuple):
    match: MatchSummary
    # Whether the query takes any of its events.
    is_wanted: bool
    errors: list[str]
    notes: list[str]
    is_undated: bool
    found: list[_Finding]
    # The events that have no saved analysis, with the means to say where they are.
    left: list[_Wanted]
    locator: Locator | None


class Query(NamedTuple):
    wanted: Filter
    subjects: Subjects
    level: str
    like: Situation | None
    top: int | None
    # What to keep of a decision, and of its distance.
    keep: Callable[[Located, int | None], object]

    @property
    def nearest(self) -> int | None:
        """If the nearest events are all that need grading, then how many."""
        # Whether a turn is also a cube decision is for the engine to say.
        is_known = not self.wanted.needs_a_loss and {*self.wanted.kinds}.isdisjoint(
            ("cube", "double")
        )
        return self.top if self.like and is_known else None

    def events(self, replay: MatchReplay) -> list[_Wanted]:
        players, like = self.subjects.choose(replay), self.like
        if not self.wanted.takes_match(replay) or (
            like and like.rules.family is not replay.rules.family
        ):
            return []
        found = [
            _Wanted(like and distance(like.position, table_for(event).position), index, event)
            for index, game in enumerate(replay.games)
            for event in gradable(game, players)
            if self.wanted.takes_event(event)
        ]
        return (
            nsmallest(self.nearest, found, key=lambda each: each.pips or 0)
            if self.nearest
            else found
        )

    def findings(
        self, each: _Wanted, decisions: list[Decision], locator: Locator
    ) -> Iterator[_Finding]:
        for decision in decisions:
            if self.wanted.takes(decision) and self.wanted.takes_loss(decision):
                shown = self.keep(locator.at(each.game, decision), each.pips)
                rank = -decision.loss if each.pips is None else each.pips
                yield _Finding(rank, each.game, decision.line, pickle.dumps(shown))


@dataclass
class _Scanner:
    query: Query
    store: Store | None

    def __call__(self, path: str, replay: MatchReplay) -> _Scanned:
        query, found, left = self.query, list[_Finding](), []
        events, locator = query.events(replay), Locator(replay, path, 0)
        keys = [grading_question(each.event, query.level) for each in events] if self.store else []
        answers = self.store.get(keys) if self.store and not query.nearest else [None] * len(events)
        for each, answer in zip(events, answers, strict=True):
            if answer is None:
                left.append(each)
            elif decisions := unpacked(answer, each.event, query.wanted.min_loss):
                found += query.findings(each, decisions, locator)
        return _Scanned(
            summarize(path, replay),
            bool(events),
            [brief(path, fault) for fault in replay.errors],
            jacoby_notes(replay) if events else [],
            query.wanted.lacks_its_date(replay),
            found,
            left,
            locator if left else None,
        )


class _Spool:
    """Holds on disk what could be too much for memory."""

    def __init__(self) -> None:
        self._file: IO[bytes] = tempfile.SpooledTemporaryFile(20_000_000)  # noqa: SIM115

    def add(self, data: bytes) -> int:
        """Returns where it is. Nothing may be added once reading has begun."""
        at = self._file.tell()
        self._file.write(data)
        return at

    def read(self, at: int) -> Any:
        self._file.seek(at)
        return pickle.load(self._file)

    def close(self) -> None:
        self._file.close()


class Finder:
    def __init__(self, batch: Batch, query: Query, jobs: int | None) -> None:
        self.batch, self.query, self.jobs = batch, query, jobs
        self.has_errors, self.undated = False, list[str]()
        # The files for which analysis makes each assumption.
        self.assumed: dict[str, dict[str, None]] = {}
        # Each match's number in its file, and how each finding sorts and where it is spooled.
        self._numbers: list[int] = []
        self._index: list[tuple[float, int, int, int, int]] = []
        self.transcripts = Transcripts()
        # For each game, the record that has most of it, and its index there.
        self._fullest: dict[tuple[int, int], tuple[int, tuple[int, int]]] = {}
        self._found = _Spool()

    def _keep(self, match: int, findings: Iterator[_Finding] | list[_Finding]) -> None:
        for rank, game, line, shown in findings:
            self._index.append((rank, match, line, game, self._found.add(shown)))

    @property
    def matches(self) -> int:
        return len({seen.match for seen in self.transcripts.first_seen})

    def _meet(self, scanned: _Scanned) -> None:
        subjects, match = self.query.subjects, scanned.match
        if match.games:
            subjects.meet(match.names)
            match = match._replace(names=official_names(match.names, subjects.aliases, None))
        self.transcripts.add(match)
        if scanned.is_wanted:
            for at, game in enumerate(self.transcripts.first_seen[-1].games):
                if match.games[at].turns > self._fullest.get(game, (-1,))[0]:
                    self._fullest[game] = match.games[at].turns, (len(self._numbers) - 1, at)

    def _scan(self) -> Iterator[tuple[int, _Scanned]]:
        """Yields the matches that need the engine."""
        scanner, number = _Scanner(self.query, store_in_use.get()), 0
        with progress("Reading", self.batch.size, wanted=self.batch.is_large) as bar:
            for chunk in self.batch.run(scanner, self.jobs):
                number = 0 if chunk.first else number
                for scanned in chunk.digests:
                    self._numbers.append(number := number + 1)
                    self._meet(scanned)
                    for error in scanned.errors:
                        bar.echo(error, err=True)
                        self.has_errors = True
                    for note in scanned.notes:
                        self.assumed.setdefault(note, {})[chunk.path] = None
                    if scanned.is_undated:
                        self.undated.append(chunk.path)
                    self._keep(len(self._numbers) - 1, scanned.found)
                    if scanned.left:
                        yield len(self._numbers) - 1, scanned
                if chunk.failure:
                    bar.echo(headline(chunk.path, chunk.failure), err=True)
                bar.advance(chunk.size)

    def _search(self) -> None:
        with closing(_Spool()) as left:
            places, events = [], list[tuple[int, int, int]]()
            for match, scanned in self._scan():
                places.append(left.add(pickle.dumps((match, scanned.left, scanned.locator))))
                events += ((match, each.game, each.pips or 0) for each in scanned.left)
            counted = {game for _, game in self._fullest.values()}
            self._index = [each for each in self._index if (each[1], each[3]) in counted]
            distances = [pips for match, game, pips in events if (match, game) in counted]
            furthest = max(nsmallest(self.query.nearest or len(distances), distances), default=0)

            def jobs() -> Iterator[Job[tuple[int, list[_Wanted], Locator]]]:
                for match, wanted, locator in map(left.read, places):
                    events = [each for each in wanted if (match, each.game) in counted]
                    near = [each for each in events if (each.pips or 0) <= furthest]
                    yield Job((match, near, locator), [each.event for each in near], len(events))

            with progress("Analysing", len(distances)) as bar:
                for (match, near, locator), grades in grade_each(
                    jobs(), self.query.level, self.jobs, bar
                ):
                    for each, decisions in zip(near, grades, strict=True):
                        self._keep(match, self.query.findings(each, decisions, locator))

    def found(self) -> Iterator[tuple[int, Any]]:
        """What the query keeps of each decision, in order, with its match's number in its file."""
        with closing(self._found):
            self._search()
            self._index.sort()
            for _, match, _, _, at in self._index[: self.query.top]:
                yield self._numbers[match], self._found.read(at)
