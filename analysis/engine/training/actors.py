"""Plays a stretch of many games on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random
from typing import Any, NamedTuple

from blotbook.analysis.engine.checkers.features import CHOICE_FEATURES, PLAIN_FEATURES
from blotbook.analysis.engine.checkers.search import Scratch
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.match_equity import money_stakes
from blotbook.analysis.engine.nets.forward import Layers, Net
from blotbook.analysis.engine.power.features import FEATURES
from blotbook.analysis.engine.power.search import NARROW
from blotbook.analysis.engine.power.shortlist import Workshop
from blotbook.analysis.engine.training import checkers_games, power_games
from blotbook.analysis.engine.training.stretch import Stretch
from blotbook.analysis.rules.variants import Variant


class Course(NamedTuple):
    """What training needs to know about a variant's games."""

    features: int
    starts: Callable[[Variant, Random, int], Array]
    play: Callable[..., None]
    workspace: Callable[[], Any]


def course_of(variant: Variant) -> Course:
    if variant.pieces.have_faces:
        return Course(FEATURES, power_games.starts, power_games.play, partial(Workshop.new, NARROW))
    features = CHOICE_FEATURES if variant.pairs else PLAIN_FEATURES
    return Course(features, checkers_games.starts, checkers_games.play, Scratch.new)


def play_on_cores(
    course: Course, layers: Layers, games: Array, fresh: Array, uniforms: Array, threads: int
) -> Stretch:
    """Advances `games`. Each has its own random numbers, so threads do not affect the result."""
    stretch = Stretch.new(len(uniforms), len(games), course.features)
    waiting = iter(range(len(games)))

    def work(_: int) -> None:
        net, stakes, workspace = Net.of(layers), money_stakes(), course.workspace()
        for game in waiting:
            course.play(game, games, fresh, uniforms, stretch, net, stakes, workspace)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
    return stretch
