"""Starts the engine for a command, and runs it over many games."""

import sys
from collections import deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from functools import cache, partial
from random import Random
from typing import Generic, NamedTuple, TypeVar

import click

from blotbook.analysis.engine.compiling import on_compile
from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.analysis.review.annotating import jacoby_notes
from blotbook.analysis.review.decisions import GameReview, MatchReview
from blotbook.analysis.review.grading import review_game
from blotbook.analysis.rules.dealing import deal_opening, roll_dice
from blotbook.analysis.rules.variants import Rules, Variant
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.workers import Progress, core_count, in_order, progress
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import BOTH, Player
from blotbook.notation.wording import listed_briefly

Label = TypeVar("Label")

_COMPILING = "Compiling the engine. This takes up to a minute, and only happens once."
# Below this many bytes of records, starting workers costs about what it saves.
_WORTH_WORKERS = 6_000


class _Compiling:
    """Says that the engine is compiling. On a terminal it counts the functions as they come."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self) -> None:
        if not self.count:
            click.echo("\r\033[K" * sys.stderr.isatty() + _COMPILING, err=True)
        self.count += 1
        if sys.stderr.isatty():
            # The cursor goes back, so that whatever is printed next takes this line.
            click.echo(f"\r\033[K{self.count} functions compiled\r", err=True, nl=False)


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


_Task = tuple[GameReplay, Collection[Player]] | None


def _review(level: str, task: _Task) -> GameReview | None:
    return review_game(task[0], level, task[1]) if task else None


def review_each(
    jobs: Iterable[Job[Label]], level: str, workers: int, bar: Progress
) -> Iterator[tuple[Label, MatchReview | None]]:
    """Reviews matches a game at a time."""
    waiting: deque[Job[Label]] = deque()

    def games() -> Iterator[_Task]:
        for job in jobs:
            waiting.append(job)
            if replay := job.replay:
                if any(job.players):
                    start_engine(replay.rules.variant, level)
                yield from zip(replay.games, job.players, strict=True)
            # This marks the end of a match, which may have had no games.
            yield None

    done: list[GameReview] = []
    for reviewed in in_order(partial(_review, level), games(), workers):
        label, replay, _, share = waiting[0]
        count = len(replay.games) if replay else 0
        if reviewed:
            done.append(reviewed)
            bar.advance(share // count)
            continue
        bar.advance(share % count if count else share)
        yield label, MatchReview(replay, level, done) if replay else None
        waiting.popleft()
        done = []


def review_all(
    replays: list[MatchReplay], level: str, jobs: int | None, games: Container[int] | None = None
) -> list[MatchReview]:
    """With `games`, only those of each match are graded."""

    chosen = [
        [BOTH if games is None or n in games else () for n in range(1, len(replay.games) + 1)]
        for replay in replays
    ]
    turns = [sum(game.turns for game in replay.games) for replay in replays]
    jobs = jobs or min(core_count(), max(sum(each.count(BOTH) for each in chosen), 1))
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

    jobs = jobs or (core_count() if batch.size > _WORTH_WORKERS else 1)
    for (path, number, failure), review in review_each(items(), level, jobs, bar):
        outcome = review or failure
        assert outcome is not None
        for note in jacoby_notes(review.replay) if review and notes else ():
            assumed.setdefault(note, {})[path] = None
        yield Reviewed(path, number, outcome)
    for note, paths in assumed.items():
        bar.echo(printable(f"note: {listed_briefly([*paths])}: {note}"), err=True)
