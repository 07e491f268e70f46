"""Starts the engine for a command, and runs it over many games."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache, partial
from random import Random
from typing import TypeVar

import click

from blotbook.analysis.engine.compiling import on_first_compile
from blotbook.analysis.engine.engine import Engine, engine_for
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.analysis.review.decisions import GameReview, MatchReview
from blotbook.analysis.review.grading import review_game
from blotbook.analysis.rules.dealing import deal_opening, roll_dice
from blotbook.analysis.rules.variants import Rules, Variant
from blotbook.cli.runtime.batch import Batch
from blotbook.cli.runtime.workers import Progress, core_count, in_order, progress
from blotbook.notation.diagnostics import Diagnostic

Label = TypeVar("Label")

_COMPILING = "Compiling the engine. This takes up to a minute, and only happens once."
# Below this many bytes of records, starting workers costs about what it saves.
_WORTH_WORKERS = 6_000


@cache
def _announce_compiling() -> None:
    on_first_compile(partial(click.echo, _COMPILING, err=True))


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


def _review(level: str, game: GameReplay | None) -> GameReview | None:
    return review_game(game, level) if game else None


def review_each(
    items: Iterable[tuple[Label, MatchReplay | None, int]], level: str, jobs: int, bar: Progress
) -> Iterator[tuple[Label, MatchReview | None]]:
    """Reviews matches a game at a time. Each comes with a label and its share of the bar."""
    waiting: deque[tuple[Label, MatchReplay | None, int]] = deque()

    def games() -> Iterator[GameReplay | None]:
        for item in items:
            waiting.append(item)
            if replay := item[1]:
                if replay.games:
                    start_engine(replay.rules.variant, level)
                yield from replay.games
            # This marks the end of a match, which may have had no games.
            yield None

    done: list[GameReview] = []
    for reviewed in in_order(partial(_review, level), games(), jobs):
        label, replay, share = waiting[0]
        count = len(replay.games) if replay else 0
        if reviewed:
            done.append(reviewed)
            bar.advance(share // count)
            continue
        bar.advance(share % count if count else share)
        yield label, MatchReview(replay, level, done) if replay else None
        waiting.popleft()
        done = []


def review_all(replays: list[MatchReplay], level: str, jobs: int | None) -> list[MatchReview]:
    turns = [sum(game.turns for game in replay.games) for replay in replays]
    jobs = jobs or min(core_count(), max(sum(len(replay.games) for replay in replays), 1))
    with progress("Analysing", sum(turns)) as bar:
        items = ((None, replay, share) for replay, share in zip(replays, turns, strict=True))
        return [review for _, review in review_each(items, level, jobs, bar) if review]


def review_batch(
    batch: Batch, level: str, jobs: int | None, bar: Progress
) -> Iterator[tuple[str, MatchReview | Diagnostic]]:
    """Each match of a batch with its path, or the reason why a file could not be read."""

    def items() -> Iterator[tuple[tuple[str, Diagnostic | None], MatchReplay | None, int]]:
        for chunk in batch.run(lambda _, replay: replay, jobs=1):
            for replay in chunk.digests:
                yield (chunk.path, None), replay, chunk.size // len(chunk.digests)
            if chunk.failure:
                yield (chunk.path, chunk.failure), None, 0

    jobs = jobs or (core_count() if batch.size > _WORTH_WORKERS else 1)
    for (path, failure), review in review_each(items(), level, jobs, bar):
        outcome = review or failure
        assert outcome is not None
        yield path, outcome
