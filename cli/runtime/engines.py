"""Starts the engine for a command, and runs it over many games."""

import sys
import time
from collections import deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import click

from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.review.annotating import jacoby_notes
from blotbook.analysis.review.decisions import Decision, MatchReview
from blotbook.analysis.review.gradable import game_review, gradable
from blotbook.analysis.review.saved import grade, grading_question, store_in_use, unpacked
from blotbook.analysis.rules.variants import Variant
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.workers import Progress, blank_line, core_count, in_order, progress
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import BOTH, Player
from blotbook.notation.wording import listed_briefly

if TYPE_CHECKING:
    from blotbook.analysis.engine.engine import Engine

Label = TypeVar("Label")

_COMPILING = "Compiling a part of the engine for its first use. This takes up to half a minute."
# Starting workers costs about this many seconds.
_WORTH_WORKERS = 0.1
# The events that a worker grades at a time, which are then saved together.
_RUN_LENGTHS = {"fast": 64, "normal": 8, "deep": 2}


class _Compiling:
    """Says that the engine is compiling. On a terminal it counts the functions as they come."""

    def __init__(self) -> None:
        self.count = self.under_way = 0

    def __call__(self, under_way: int) -> None:
        if self.count == self.under_way == 0:
            click.echo(_COMPILING, err=True)
        self.count += under_way < self.under_way
        self.under_way = under_way
        if sys.stderr.isatty():
            # The line is left empty at the end, for whatever is printed next.
            count = f"{self.count} functions compiled" if under_way else ""
            click.echo(blank_line() + count, err=True, nl=False)


@cache
def _announce_compiling() -> None:
    from blotbook.analysis.engine.compiling import on_compile

    on_compile(_Compiling())


@cache
def start_engine(variant: Variant, level: str) -> "Engine":
    """An engine whose kernels are ready, so that workers do not each compile them."""
    from blotbook.analysis.engine.engine import engine_for

    _announce_compiling()
    engine = engine_for(variant, level)
    engine.warm_up()
    return engine


class Job(NamedTuple, Generic[Label]):
    label: Label
    # All of one variant.
    events: Sequence[Event] = ()
    # Its share of the progress bar.
    share: int = 0


def _grade_runs(
    runs: Iterator[list[Event]], level: str, workers: int | None
) -> Iterator[list[bytes]]:
    """Unless their number is given, workers start once the job has proved long enough for them."""
    spent = 0.0
    for run in runs:
        began = time.perf_counter()
        if workers and run:
            runs = chain([run], runs)
            break
        yield grade(run, level)
        spent += time.perf_counter() - began
        if spent > _WORTH_WORKERS:
            break
    yield from in_order(partial(grade, level=level), runs, workers or core_count())


def grade_each(
    jobs: Iterable[Job[Label]], level: str, workers: int | None, bar: Progress
) -> Iterator[tuple[Label, list[list[Decision]]]]:
    """The decisions of each event. Those that are not saved go to the workers a few at a time, so
    that even one game is shared among the cores."""
    store = store_in_use.get()
    waiting: deque[tuple[Job[Label], list[bytes], dict[bytes, bytes]]] = deque()
    asked: deque[list[bytes]] = deque()

    def runs() -> Iterator[list[Event]]:
        for job in jobs:
            keys = [grading_question(event, level) for event in job.events]
            saved = zip(keys, store.get(keys), strict=True) if store else ()
            answers = {key: answer for key, answer in saved if answer}
            waiting.append((job, keys, answers))
            pairs = zip(keys, job.events, strict=True)
            missing = iter({key: event for key, event in pairs if key not in answers}.items())
            while run := dict(islice(missing, _RUN_LENGTHS[level])):
                start_engine(job.events[0].before.rules.variant, level)
                asked.append([*run])
                yield [*run.values()]
            # An empty run marks the end of a job.
            yield []

    shown = 0
    for graded in _grade_runs(runs(), level, workers):
        job, keys, answers = waiting[0]
        if graded:
            new = dict(zip(asked.popleft(), graded, strict=True))
            answers |= new
            if store:
                store.put(new)
        done = job.share * len(answers) // len(keys) if graded else job.share
        bar.advance(done - shown)
        shown = done if graded else 0
        if not graded:
            waiting.popleft()
            yield job.label, [*map(unpacked, map(answers.__getitem__, keys), job.events)]


class _Match(NamedTuple):
    replay: MatchReplay
    # For each game, whose decisions are graded and in which events.
    players: Sequence[Collection[Player]]
    events: list[list[Event]]

    @classmethod
    def of(
        cls,
        replay: MatchReplay,
        players: Sequence[Collection[Player]],
        wanted: Callable[[Event], bool] | None = None,
    ) -> "_Match":
        games = zip(replay.games, players, strict=True)
        return cls(replay, players, [[*filter(wanted, gradable(*each))] for each in games])

    def job(self, label: Label, share: int) -> Job[Label]:
        return Job(label, [event for events in self.events for event in events], share)

    def review(self, grades: list[list[Decision]], level: str) -> MatchReview:
        remaining, games = iter(grades), []
        for game, players, events in zip(self.replay.games, self.players, self.events, strict=True):
            decisions = [each for found in islice(remaining, len(events)) for each in found]
            games.append(game_review(game, players, decisions))
        return MatchReview(self.replay, level, games)


def review_all(
    replays: list[MatchReplay], level: str, jobs: int | None, games: Container[int] | None = None
) -> list[MatchReview]:
    """With `games`, only those of each match are graded."""
    chosen = [
        [BOTH if games is None or n in games else () for n in range(1, len(replay.games) + 1)]
        for replay in replays
    ]
    turns = [sum(game.turns for game in replay.games) for replay in replays]
    with progress("Analysing", sum(turns)) as bar:
        matches = map(_Match.of, replays, chosen)
        items = (match.job(match, share) for match, share in zip(matches, turns, strict=True))
        return [
            match.review(grades, level) for match, grades in grade_each(items, level, jobs, bar)
        ]


class Reviewed(NamedTuple):
    path: str
    # The match's place in its file, from 1.
    number: int
    # The reason instead, if the file could not be read.
    review: MatchReview | Diagnostic


def review_batch(
    batch: Batch,
    level: str,
    jobs: int | None,
    bar: Progress,
    choose: Callable[[str, MatchReplay], Collection[Player]] = lambda path, replay: BOTH,
    wanted: Callable[[Event], bool] | None = None,
    *,
    notes: bool = True,
) -> Iterator[Reviewed]:
    """`choose` says whose decisions are graded in a match. One with nobody's is passed over.

    `wanted` narrows them further.
    With `notes`, what the analysis assumes is said on standard error at the end.
    """
    assumed: dict[str, dict[str, None]] = {}

    def items() -> Iterator[Job[tuple[str, int, _Match | Diagnostic]]]:
        number = 0
        for chunk in batch.run(lambda _, replay: replay, jobs=1):
            number = 0 if chunk.first else number
            for replay in chunk.digests:
                number, share = number + 1, chunk.size // len(chunk.digests)
                if players := choose(chunk.path, replay):
                    match = _Match.of(replay, [players] * len(replay.games), wanted)
                    yield match.job((chunk.path, number, match), share)
                else:
                    bar.advance(share)
            if chunk.failure:
                yield Job((chunk.path, number, chunk.failure))

    for (path, number, found), grades in grade_each(items(), level, jobs, bar):
        if isinstance(found, Diagnostic):
            yield Reviewed(path, number, found)
            continue
        for note in jacoby_notes(found.replay) if notes else ():
            assumed.setdefault(note, {})[path] = None
        yield Reviewed(path, number, found.review(grades, level))
    for note, paths in assumed.items():
        bar.echo(printable(f"note: {listed_briefly([*paths])}: {note}"), err=True)
