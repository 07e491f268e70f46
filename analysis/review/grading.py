"""Grades matches: from the store where it has the answer, and else by the engine, in workers."""

import time
from collections import deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from blotbook.analysis.decisions import Decision, MatchReview
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.review.gradable import game_review, gradable
from blotbook.analysis.rules.variants import Variant
from blotbook.analysis.running.host import Advance, host
from blotbook.analysis.running.workers import default_jobs, in_order
from blotbook.analysis.store.answers import (
    grading_question,
    packed,
    remembered,
    saving,
    store_in_use,
    unpacked,
)
from blotbook.notation.records import BOTH, Player

if TYPE_CHECKING:
    from blotbook.analysis.engine.engine import Engine

Label = TypeVar("Label")

# Starting workers costs about this many seconds.
_WORTH_WORKERS = 0.1
# The events that a worker grades at a time, which are then saved together.
_RUN_LENGTHS = {"fast": 64, "normal": 8, "deep": 2}


@cache
def _announce_compiling() -> None:
    from blotbook.analysis.engine.compiling import on_compile

    on_compile(lambda under_way: host().compiling(under_way))


@cache
def start_engine(variant: Variant, level: str) -> "Engine":
    """An engine whose kernels are ready, so that workers do not each compile them."""
    from blotbook.analysis.engine.engine import engine_for

    _announce_compiling()
    engine = engine_for(variant, level)
    engine.warm_up()
    return engine


def grade(events: Sequence[Event], level: str) -> list[bytes]:
    """Asks the engine, which is imported only now."""
    if not events:
        return []
    from blotbook.analysis.review.grades import grade_event

    engine = start_engine(events[0].before.rules.variant, level)
    return [packed(grade_event(engine, event)) for event in events]


def saved_grades(event: Event, level: str) -> list[Decision]:
    """For one event at a time. A batch should ask the store for many at once."""
    key = grading_question(event, level)
    return unpacked(remembered(key, lambda: grade([event], level)[0]), event)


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
    yield from in_order(partial(grade, level=level), runs, workers or default_jobs())


def grade_each(
    jobs: Iterable[Job[Label]], level: str, workers: int | None, advance: Advance
) -> Iterator[tuple[Label, list[list[Decision]]]]:
    """The decisions of each event. Those that are not saved go to the workers a few at a time, so
    that even one game is shared among the cores."""
    store = store_in_use()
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
        advance(done - shown)
        shown = done if graded else 0
        if not graded:
            waiting.popleft()
            yield job.label, [*map(unpacked, map(answers.__getitem__, keys), job.events)]


class ToGrade(NamedTuple):
    """A match, with what is to be graded in it."""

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
    ) -> "ToGrade":
        games = zip(replay.games, players, strict=True)
        events = [[*filter(wanted, gradable(game.events, whose))] for game, whose in games]
        for game, whose, graded in zip(replay.games, players, events, strict=True):
            resigned = None if wanted or len(whose) < len(BOTH) else game.resignation
            if resigned and resigned.before.holdings.known:
                graded.append(resigned)
        return cls(replay, players, events)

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
    with host().progress("Analysing", sum(turns)) as advance:
        matches = map(ToGrade.of, replays, chosen)
        items = (match.job(match, share) for match, share in zip(matches, turns, strict=True))
        return [
            match.review(grades, level) for match, grades in grade_each(items, level, jobs, advance)
        ]


def review(
    replay: MatchReplay, level: str = "normal", *, jobs: int | None = None, store: bool = True
) -> MatchReview:
    with saving(store):
        return review_all([replay], level, jobs)[0]
