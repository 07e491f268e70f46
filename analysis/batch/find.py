"""What `blotbook find` does. The workers read what is saved, and the engine grades the rest."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from heapq import nsmallest
from typing import IO, Any, NamedTuple, Unpack

from blotbook.analysis.annotating import jacoby_notes
from blotbook.analysis.batch.analyze import assumptions
from blotbook.analysis.batch.name_lists import File, read_aliases
from blotbook.analysis.batch.reading import Batch, Fault, Inputs, Outcome
from blotbook.analysis.decisions import Decision, Located, Locator
from blotbook.analysis.hints.positions import Position, load_moments
from blotbook.analysis.identity.names import official_names
from blotbook.analysis.identity.summary import MatchSummary, summarize
from blotbook.analysis.identity.transcripts import Transcripts
from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.review.gradable import gradable
from blotbook.analysis.review.grading import Job, grade_each
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.host import host
from blotbook.analysis.store.answers import grading_question, saving, store_in_use, unpacked
from blotbook.analysis.store.database import Store
from blotbook.analysis.studies.filter_options import (
    FilterOptions,
    Several,
    read_filter,
    several,
    undated_notes,
)
from blotbook.analysis.studies.filters import Filter, distance
from blotbook.analysis.studies.subjects import Subjects
from blotbook.analysis.themes.kinds import table_for
from blotbook.notation.diagnostics import Diagnostic

NEAREST = 20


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
    errors: list[Diagnostic]
    notes: list[str]
    is_undated: bool
    found: list[_Finding]
    # The events that have no saved analysis, with the means to say where they are.
    left: list[_Wanted]
    locator: Locator | None


class _Query(NamedTuple):
    wanted: Filter
    subjects: Subjects
    level: str
    like: Situation | None
    top: int | None
    describe: Callable[[Located], str] | None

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
        found = []
        for index, game in enumerate(replay.games):
            events = [
                _Wanted(like and distance(like.position, table_for(event).position), index, event)
                for event in gradable(game.events, players)
                if self.wanted.takes_event(event)
            ]
            found += (
                nsmallest(1, events, key=lambda each: each.pips or 0) if self.nearest else events
            )
        return found

    def findings(
        self, each: _Wanted, decisions: list[Decision], locator: Locator
    ) -> Iterator[_Finding]:
        for decision in decisions:
            if self.wanted.takes(decision) and self.wanted.takes_loss(decision):
                found = locator.at(each.game, decision)._replace(pips_away=each.pips)
                shown = self.describe(found) if self.describe else found
                rank = -decision.loss if each.pips is None else each.pips
                yield _Finding(rank, each.game, decision.line, pickle.dumps(shown))


@dataclass
class _Scanner:
    query: _Query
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
            replay.errors,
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


@dataclass(repr=False)
class Found(Outcome):
    # The worst first, or the nearest.
    decisions: list[Located] = field(default_factory=list)
    matches: list[MatchSummary] = field(default_factory=list)
    # The number of decisions, and of matches without their copies.
    listed: int = 0
    searched: int = 0


class _Finder:
    def __init__(self, batch: Batch, query: _Query, jobs: int | None, like: Moment | None) -> None:
        self.batch, self.query, self.jobs, self.like = batch, query, jobs, like
        self.transcripts, self.undated = Transcripts(), list[str]()
        # Each match's number in its file, and how each finding sorts and where it is spooled.
        self._numbers: list[int] = []
        self._index: list[tuple[float, int, int, int, int]] = []
        self._found = _Spool()
        # For each game, the turns of the record that has most of it, and which game that is.
        self._fullest: dict[tuple[int, int], tuple[int, tuple[int, int]]] = {}

    def _keep(self, match: int, findings: Iterable[_Finding]) -> None:
        for rank, game, line, shown in findings:
            self._index.append((rank, match, line, game, self._found.add(shown)))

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
        outcome, assumed = self.batch.outcome, list[tuple[str, str]]()
        for read in self.batch.read_shown(
            "Reading", _Scanner(self.query, store_in_use()), self.jobs
        ):
            if isinstance(read, Fault):
                outcome.faults.append(read)
                continue
            path, number, scanned, _ = read
            self._numbers.append(number)
            self._meet(scanned)
            outcome.faults += (Fault(path, error) for error in scanned.errors)
            assumed += ((path, note) for note in scanned.notes)
            if scanned.is_undated:
                self.undated.append(path)
            self._keep(len(self._numbers) - 1, scanned.found)
            if scanned.left:
                yield len(self._numbers) - 1, scanned
        outcome.has_errors, outcome.assumed = bool(outcome.faults), assumptions(assumed)

    def _own_game(self) -> tuple[int, int] | None:
        """The game that the position of `like` is from, in whichever record it was first seen."""
        if not self.like:
            return None
        own, transcripts = summarize("", self.like.replay), self.transcripts
        own = own._replace(names=official_names(own.names, self.query.subjects.aliases, None))
        game, seen = self.like.game - 1, transcripts.first_seen
        # A game without a roll has no copies, so its own record is looked for too.
        places = [
            (n, game) for n, each in enumerate(transcripts.records) if each._replace(path="") == own
        ]
        places += (
            (c.original, c.games[game]) for c in transcripts.copies_of(own) if game in c.games
        )
        return min((seen[record].games[at] for record, at in places), default=None)

    def _search(self) -> None:
        with closing(_Spool()) as left:
            places, events = [], list[tuple[int, int, int]]()
            for match, scanned in self._scan():
                places.append(left.add(pickle.dumps((match, scanned.left, scanned.locator))))
                events += ((match, each.game, each.pips or 0) for each in scanned.left)
            own = self._own_game()
            counted = {game for first, (_, game) in self._fullest.items() if first != own}
            self._index = [each for each in self._index if (each[1], each[3]) in counted]
            distances = [pips for match, game, pips in events if (match, game) in counted]
            furthest = max(nsmallest(self.query.nearest or len(distances), distances), default=0)

            def jobs() -> Iterator[Job[tuple[int, list[_Wanted], Locator]]]:
                for match, wanted, locator in map(left.read, places):
                    events = [each for each in wanted if (match, each.game) in counted]
                    near = [each for each in events if (each.pips or 0) <= furthest]
                    yield Job((match, near, locator), [each.event for each in near], len(events))

            with host().progress("Analysing", len(distances)) as advance:
                for (match, near, locator), grades in grade_each(
                    jobs(), self.query.level, self.jobs, advance
                ):
                    for each, decisions in zip(near, grades, strict=True):
                        self._keep(match, self.query.findings(each, decisions, locator))

    def found(self) -> Iterator[Located | str]:
        with closing(self._found):
            self._search()
            self._index.sort()
            if self.like:
                nearest = {(each[1], each[3]): each for each in reversed(self._index)}
                self._index = sorted(nearest.values())
            for _, match, _, _, at in self._index[: self.query.top]:
                kept = self._found.read(at)
                yield kept if isinstance(kept, str) else kept._replace(match=self._numbers[match])


def _moment(source: Position) -> Moment:
    moment, *others = load_moments(source, undecided=True, every_question=True).moments
    if others:
        raise Failure(f"{source} has {len(others) + 1} positions: give --like one, as FILE:LINE")
    return moment


def _position(moment: Moment) -> Situation:
    """As the player who decides there sees it."""
    table = moment.decision
    return table.seen_by(table.player.opponent) if moment.is_doubled else table


def find(
    inputs: Inputs,
    *,
    player: Several = (),
    like: Position | None = None,
    top: int | None = None,
    alias: Several = (),
    aliases: File | None = None,
    level: str = "normal",
    jobs: int | None = None,
    store: bool = True,
    each: Callable[[Any], object] | None = None,
    describe: Callable[[Located], str] | None = None,
    **filters: Unpack[FilterOptions],
) -> Found:
    """The decisions that fit every filter. With `each`, they go to it and are not kept.

    It gets the text of `describe` instead, if that is given. A line of text is far quicker to pass
    between processes than a whole decision.
    """
    wanted, batch = read_filter(filters), Batch(inputs, found := Found())
    subjects = Subjects(several(player), read_aliases(alias, aliases, found.notes))
    moment = None if like is None else _moment(like)
    near = _position(moment) if moment else None
    query = _Query(wanted, subjects, level, near, top or (NEAREST if near else None), describe)
    finder = _Finder(batch, query, jobs, moment)
    keep: Callable[[Any], object] = each or found.decisions.append
    with saving(store):
        for decision in finder.found():
            keep(decision)
            found.listed += 1
    found.matches = finder.transcripts.records
    found.searched = len({seen.match for seen in finder.transcripts.first_seen})
    found.notes += [*(subjects.notes() if player else ()), *undated_notes(finder.undated)]
    if found.records:
        found.failures += subjects.strangers()
    return found
