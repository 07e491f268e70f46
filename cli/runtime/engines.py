"""Starts the engine for a command, and runs it over many games."""

import sys
import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from functools import cache, partial
from random import Random
from typing import Generic, NamedTuple, TypeVar

import click

from blotbook.analysis.engine.compiling import on_compile
from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.review.annotating import jacoby_notes
from blotbook.analysis.review.decisions import Decision, MatchReview
from blotbook.analysis.review.grading import game_review, gradable, grade_events
from blotbook.analysis.rules.dealing import deal_opening, roll_dice
from blotbook.analysis.rules.variants import Rules, Variant
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.workers import Progress, core_count, in_order, progress
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import BOTH, Player
from blotbook.notation.wording import listed_briefly

Label = TypeVar("Label")

_COMPILING = "Compiling the engine. This takes about half a minute, and only happens once."
# Starting workers costs about this many seconds.
_WORTH_WORKERS = 0.1
_RUN_LENGTH = 8


class _Compiling:
    """Says that the engine is compiling. On a terminal it counts the functions as they come."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self) -> None:
        self.count += 1
        if sys.stderr.isatty():
            # The cursor goes back, so that whatever is printed next takes this line.
            heading = f"{_COMPILING}\n" if self.count == 1 else ""
            click.echo(f"\r\033[K{heading}{self.count} functions compiled\r", err=True, nl=False)
        elif self.count == 1:
            click.echo(_COMPILING, err=True)


@cache
def _announce_compiling() -> None:
    on_compile(_Compiling())


@cache
def start_engine(variant: Variant, level: str) -> Engine:
    """An engine whose kernels are ready, so that workers do not each compile them."""
    _announce_compiling()
    engine, rng = engine_for(variant, level), Random(0)
    situation = deal_opening(Rules.of(variant), rng)
    roll = None if situation.hand else roll_dice(situation, rng)
    play = engine.best(situation, roll).candidates[0].play
    engine.rank(situation, roll, played=play)
    return engine


class Job(NamedTuple, Generic[Label]):
    label: Label
    replay: MatchReplay | None
    # For each game, whose decisions are graded.
    players: Sequence[Collection[Player]] = ()
    # Its share of the progress bar.
    share: int = 0


class _Run(NamedTuple):
    """A few events of one game, which is a worker's task."""

    game: int
    events: list[Event]
    # Its share of the progress bar.
    share: int


_Graded = tuple[int, list[Decision], int] | None


def _runs(job: Job[Label]) -> list[_Run]:
    games = zip(job.replay.games, job.players, strict=True) if job.replay else ()
    parts = [
        (number, events[at : at + _RUN_LENGTH])
        for number, events in enumerate(gradable(*each) for each in games)
        for at in range(0, len(events), _RUN_LENGTH)
    ]
    return [_Run(*part, (job.share + index) // len(parts)) for index, part in enumerate(parts)]


def _grade(level: str, run: _Run | None) -> _Graded:
    return run and (run.game, grade_events(run.events, level), run.share)


def _grade_each(runs: Iterator[_Run | None], level: str, workers: int | None) -> Iterator[_Graded]:
    """Unless their number is given, workers start once the job has proved long enough for them."""
    spent = 0.0
    if not workers:
        for run in runs:
            began = time.perf_counter()
            graded = _grade(level, run)
            spent += time.perf_counter() - began
            yield graded
            if spent > _WORTH_WORKERS:
                break
    yield from in_order(partial(_grade, level), runs, workers or core_count())


def review_each(
    jobs: Iterable[Job[Label]], level: str, workers: int | None, bar: Progress
) -> Iterator[tuple[Label, MatchReview | None]]:
    """Reviews matches a few turns at a time, so that even one game is shared among the cores."""
    waiting: deque[Job[Label]] = deque()

    def runs() -> Iterator[_Run | None]:
        for job in jobs:
            waiting.append(job)
            if job.replay and any(job.players):
                start_engine(job.replay.rules.variant, level)
            yield from _runs(job)
            # This marks the end of a match, which may have had nothing to grade.
            yield None

    decisions: defaultdict[int, list[Decision]] = defaultdict(list)
    for graded in _grade_each(runs(), level, workers):
        if graded:
            game, found, share = graded
            decisions[game] += found
            bar.advance(share)
            continue
        label, replay, players, share = waiting.popleft()
        if not decisions:
            bar.advance(share)
        games = enumerate(replay.games if replay else ())
        reviews = [game_review(each, players[n], decisions.pop(n, [])) for n, each in games]
        yield label, MatchReview(replay, level, reviews) if replay else None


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
        items = (Job(None, *each) for each in zip(replays, chosen, turns, strict=True))
        reviews = review_each(items, level, jobs, bar)
        return [review for _, review in reviews if review]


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
    choose: Callable[[MatchReplay], Collection[Player]] = lambda replay: BOTH,
    *,
    notes: bool = True,
) -> Iterator[Reviewed]:
    """`choose` says whose decisions are graded in a match. One with nobody's is passed over.

    With `notes`, what the analysis assumes is said on standard error at the end.
    """
    assumed: dict[str, dict[str, None]] = {}

    def items() -> Iterator[Job[tuple[str, int, Diagnostic | None]]]:
        number = 0
        for chunk in batch.run(lambda _, replay: replay, jobs=1):
            number = 0 if chunk.first else number
            for replay in chunk.digests:
                number, share = number + 1, chunk.size // len(chunk.digests)
                if players := choose(replay):
                    label = chunk.path, number, None
                    yield Job(label, replay, [players] * len(replay.games), share)
                else:
                    bar.advance(share)
            if chunk.failure:
                yield Job((chunk.path, number, chunk.failure), None)

    for (path, number, failure), review in review_each(items(), level, jobs, bar):
        outcome = review or failure
        assert outcome is not None
        if review and notes:
            for note in jacoby_notes(review.replay):
                assumed.setdefault(note, {})[path] = None
        yield Reviewed(path, number, outcome)
    for note, paths in assumed.items():
        bar.echo(printable(f"note: {listed_briefly([*paths])}: {note}"), err=True)
