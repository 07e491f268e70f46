"""The compiled search of the choice variants, at 1-ply and 2-ply.

A re-roll changes how good each play is, but not which plays there are. So plays are generated and
pruned once, and only the few that could be best are valued again after every re-roll.
"""

import math
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import (
    Evaluator,
    add_cubeful_equities,
    evaluate,
    is_exact,
)
from blotbook.analysis.engine.checkers.moves import WHOLE_HAND, rearmost
from blotbook.analysis.engine.checkers.pools import ROOM, Pool, Width, best_in, prune
from blotbook.analysis.engine.checkers.search import Scratch, value_plays
from blotbook.analysis.engine.checkers.state import (
    HAND,
    HIGH,
    LOW,
    NO_PAIR,
    PAIRS_HELD,
    SIDE,
    SIZE,
    TILES,
    chance_weight,
    deal,
    draw,
    restate,
)
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import US, VALUE_SIZE, CubeInfo, offer_cube, slot
from blotbook.analysis.engine.nets.forward import CHANCES
from blotbook.analysis.engine.tree import Depth
from blotbook.analysis.engine.trials import Trial, record_turn

# The order of the re-rolls. The first few prune the plays, so they should differ widely.
_ORDER: Array = (13 + 11 * np.arange(TILES)) % TILES
_PROBES = 3
_SAFER_REPLIES = 3
# Weight of the sampled 2-ply value against the static evaluation, which has less noise.
_SAMPLED_WEIGHT = 0.7


class Widths(NamedTuple):
    replies: Width
    # The next turn's plays of the pairs that were kept, and of the re-roll.
    kept: Width
    rerolled: Width
    # After each re-roll this many replies are searched on, if they come this close to the best,
    searched: int
    margin: float
    # with about this many pairs of re-rolls in all.
    samples: int


# Replies are pruned by the full net: a play whose refutation is pruned would look best.
_NARROW = Widths(
    Width(8, 0.25, 0.16, by_full_net=True), Width(4, 0.14, 0.04), Width(2, 0.06, 0.02), 2, 0.14, 36
)
_WIDE = Widths(
    Width(24, 0.5, 0.3, by_full_net=True), Width(8, 0.24, 0.1), Width(3, 0.12, 0.04), 4, 0.22, 72
)


class Searcher(NamedTuple):
    evaluator: Evaluator
    scratch: Scratch
    # The best reply to each re-roll.
    replies: Array
    narrow: Widths
    wide: Widths
    # The replies, and the next turn's plays of the kept pairs and of the re-roll.
    pools: tuple[Pool, Pool, Pool]
    # By reply and re-roll: the static equity and chances.
    equities: Array
    chances: Array
    # By re-roll: the reply that is due to be searched on, the least equity that one must have,
    # and the equity of the best so far.
    due: Array
    floors: Array
    best: Array
    probes: Array
    times: Array
    value: Array
    found: Array

    @classmethod
    def new(cls, evaluator: Evaluator, scratch: Scratch) -> "Searcher":
        return cls(
            evaluator,
            scratch,
            replies=np.zeros((TILES, SIZE), np.int8),
            narrow=_NARROW,
            wide=_WIDE,
            pools=(Pool.new(), Pool.new(), Pool.new()),
            equities=np.zeros((ROOM, TILES)),
            chances=np.zeros((ROOM, TILES, CHANCES)),
            due=np.zeros(TILES, np.int64),
            floors=np.zeros(TILES),
            best=np.zeros(TILES),
            probes=np.zeros((_PROBES, SIZE), np.int8),
            times=np.zeros(TILES),
            value=np.zeros(VALUE_SIZE),
            found=np.zeros(VALUE_SIZE),
        )


@kernel
def _value_replies(
    after: Array,
    weights: Array,
    width: Width,
    searcher: Searcher,
    cube_info: CubeInfo,
    replier: int,
) -> int:
    """Fills the first pool, with each reply's equity and chances after each re-roll."""
    evaluator, pool = searcher.evaluator, searcher.pools[0]
    probes = tried = 0
    for pair in _ORDER:
        if weights[pair] and probes < _PROBES:
            deal(after, pair, searcher.probes[probes])
            probes += 1
    states, scratch, slots = searcher.probes[:probes], searcher.scratch, WHOLE_HAND
    size = prune(states, slots, width, pool, evaluator, cube_info, replier, scratch)
    for pair in _ORDER:
        if weights[pair]:
            deal(after, pair, scratch.state)
            regret = width.regret if tried >= _PROBES else np.inf
            best_in(pool, size, regret, scratch.state, evaluator, cube_info, replier)
            tried += 1
            for row in range(size):
                searcher.equities[row, pair] = pool.equities[row]
                copy(pool.chances[row], searcher.chances[row, pair])
    return size


@kernel
def _favourite(equities: Array, size: int, pair: int) -> int:
    best = 0
    for row in range(size):
        if equities[row, pair] > equities[best, pair]:
            best = row
    return best


@kernel
def _add_safer_replies(
    after: Array, size: int, weights: Array, searcher: Searcher, cube_info: CubeInfo, replier: int
) -> int:
    """Adds the best reply against our most dangerous re-roll, which the pruning may have dropped.

    Doubles are not counted as dangerous, since they are often the worst only for their pips.
    """
    evaluator, scratch, equities = searcher.evaluator, searcher.scratch, searcher.equities
    for row in range(size, size + _SAFER_REPLIES):
        worst, least = NO_PAIR, np.inf
        for pair in range(TILES):
            equity = equities[_favourite(equities, row, pair), pair]
            if weights[pair] and HIGH[pair] != LOW[pair] and equity < least:
                worst, least = pair, equity
        if worst == NO_PAIR:
            return row
        deal(after, worst, scratch.state)
        count = value_plays(scratch.state, evaluator, cube_info, replier, scratch)
        best, reply = scratch.equities[:count].argmax(), searcher.pools[0].plays[row]
        if scratch.equities[best] < least + 0.01:
            return row
        copy(scratch.plays[best], reply)
        for pair in range(TILES):
            if weights[pair]:
                deal(after, pair, scratch.state)
                restate(reply, scratch.state)
                equities[row, pair] = evaluate(reply, evaluator, cube_info, replier)
                copy(evaluator.chances, searcher.chances[row, pair])
    return size + _SAFER_REPLIES


@kernel
def _reply(
    after: Array,
    row: int,
    pair: int,
    searcher: Searcher,
    cube_info: CubeInfo,
    replier: int,
    value: Array,
) -> bool:
    """Sets the state after one reply to one re-roll, and its value. Returns whether it is exact."""
    reply = searcher.replies[pair]
    copy(searcher.pools[0].plays[row], reply)
    deal(after, pair, searcher.scratch.state)
    restate(reply, searcher.scratch.state)
    copy(searcher.chances[row, pair], value)
    add_cubeful_equities(reply, searcher.evaluator.tables, cube_info, replier, value)
    return is_exact(reply, cube_info)


@kernel
def _sample(reply: Array, first: int, count: int, samples: int, times: Array) -> None:
    """Sets how often each of the replier's re-rolls comes up in some of the samples.

    Over all samples each comes up as often as it should, so its own luck cancels. In a bear-off
    that is not enough, since the two re-rolls decide the game together, and all are tried.
    """
    times[:] = 0
    if rearmost(reply, 0) <= 6 and rearmost(reply, SIDE) <= 6:
        total = 0
        for pair in range(TILES):
            total += chance_weight(reply, pair)
        for pair in range(TILES):
            times[pair] = count * chance_weight(reply, pair) / total
        return
    step = int(0.37 * samples)
    while math.gcd(step, samples) > 1:
        step += 1
    for sample in range(first, first + count):
        times[draw(reply, ((sample * step + 5) % samples + 0.5) / samples)] += 1


@kernel
def _empty_slot(after: Array) -> int:
    """The bit of the place in the hand that the re-roll will fill."""
    index = 0
    while after[HAND + index] != NO_PAIR:
        index += 1
    return 1 << index


@kernel
def _next_turn(
    reply: Array,
    slots: int,
    kept_size: int,
    tried: int,
    widths: Widths,
    searcher: Searcher,
    cube_info: CubeInfo,
    mover: int,
) -> int:
    """Sets `found` to the mean value of the best next play, over the re-rolls in `times`.

    Returns how many re-rolls the kept plays have now been tried with.
    """
    evaluator, scratch, state = searcher.evaluator, searcher.scratch, searcher.probes[:1]
    kept, rerolled, value = searcher.pools[1], searcher.pools[2], searcher.value
    found, size, total = searcher.found, 0, 0.0
    width = widths.rerolled if kept_size else widths.kept
    found[:] = 0
    for theirs in _ORDER:
        times = searcher.times[theirs]
        if not times:
            continue
        deal(reply, theirs, state[0])
        regret = width.regret if size else np.inf
        if not size:
            size = prune(state, slots, width, rerolled, evaluator, cube_info, mover, scratch)
        pool, best = (
            rerolled,
            best_in(rerolled, size, regret, state[0], evaluator, cube_info, mover),
        )
        regret = widths.kept.regret if tried >= 2 * _PROBES else np.inf
        rival = best_in(kept, kept_size, regret, state[0], evaluator, cube_info, mover)
        if kept_size and kept.equities[rival] > rerolled.equities[best]:
            pool, best = kept, rival
        copy(pool.chances[best], value)
        add_cubeful_equities(pool.plays[best], evaluator.tables, cube_info, mover, value)
        offer_cube(value, cube_info, mover)
        tried, total = tried + 1, total + times
        for k in range(VALUE_SIZE):
            found[k] += times / total * (value[k] - found[k])
    return tried


@kernel
def _search_on(
    after: Array,
    row: int,
    weights: Array,
    widths: Widths,
    searcher: Searcher,
    cube_info: CubeInfo,
    replier: int,
    values: Array,
) -> None:
    """Looks a turn past one reply, for the re-rolls that have it due. Keeps it where it is best."""
    evaluator, scratch, probes = searcher.evaluator, searcher.scratch, searcher.probes[:2]
    sign, now, found = 1 if replier == US else -1, slot(0, cube_info.owner), searcher.found
    new, total = _empty_slot(after), 0
    sample = tried = kept_size = 0
    for weight in weights:
        total += int(weight)
    # With one pair the re-roll is the whole next turn, so it needs more samples.
    repeats = max(round(widths.samples / total), 1) * (3 if after[PAIRS_HELD] == 1 else 1)
    for pair in _ORDER:
        count = repeats * int(weights[pair])
        sample += count
        if searcher.due[pair] != row:
            continue
        reply = searcher.replies[pair]
        if not _reply(after, row, pair, searcher, cube_info, replier, found):
            if not tried:
                deal(reply, draw(reply, 0.1), probes[0])
                deal(reply, draw(reply, 0.7), probes[1])
                slots, pool = WHOLE_HAND ^ new, searcher.pools[1]
                kept_size = prune(
                    probes, slots, widths.kept, pool, evaluator, cube_info, 1 - replier, scratch
                )
            _sample(reply, sample - count, count, repeats * total, searcher.times)
            tried = _next_turn(
                reply, new, kept_size, tried, widths, searcher, cube_info, 1 - replier
            )
        equity = (
            _SAMPLED_WEIGHT * sign * found[now]
            + (1 - _SAMPLED_WEIGHT) * searcher.equities[row, pair]
        )
        searcher.equities[row, pair] = -np.inf
        if equity > searcher.best[pair]:
            searcher.best[pair] = equity
            copy(found, values[pair])


@kernel
def search(
    after: Array,
    searcher: Searcher,
    cube_info: CubeInfo,
    replier: int,
    depth: int,
    weights: Array,
    values: Array,
) -> None:
    """Each re-roll's weight, and the value of the best reply to it."""
    for pair in range(TILES):
        weights[pair] = chance_weight(after, pair)
    # One pair has so few plays that the wide search costs little.
    wide = depth == Depth.WIDE_TWO_PLY or after[PAIRS_HELD] == 1
    widths, equities = searcher.wide if wide else searcher.narrow, searcher.equities
    size = _value_replies(after, weights, widths.replies, searcher, cube_info, replier)
    size = _add_safer_replies(after, size, weights, searcher, cube_info, replier)
    searcher.value[:] = searcher.found[:] = 0
    for pair in range(TILES):
        if weights[pair]:
            row, values[pair] = _favourite(equities, size, pair), 0
            _reply(after, row, pair, searcher, cube_info, replier, values[pair])
            searcher.best[pair], searcher.floors[pair] = (
                -np.inf,
                equities[row, pair] - widths.margin,
            )
    if depth <= Depth.ONE_PLY:
        return
    for _ in range(widths.searched):
        for pair in range(TILES):
            row = _favourite(equities, size, pair)
            near = weights[pair] and equities[row, pair] >= searcher.floors[pair]
            searcher.due[pair] = row if near else -1
        for row in range(size):
            _search_on(after, row, weights, widths, searcher, cube_info, replier, values)


@kernel
def play_on(
    after: Array,
    searcher: Searcher,
    cube_info: CubeInfo,
    mover: int,
    trial: Trial,
    weights: Array,
    values: Array,
) -> int:
    """Plays a trial on from a state, which it changes. Returns the number of turns."""
    for turn in range(len(trial.dice)):
        mover = 1 - mover
        search(after, searcher, cube_info, mover, 1, weights, values)
        copy(searcher.replies[record_turn(trial, turn, weights, values, cube_info, mover)], after)
        if is_exact(after, cube_info):
            return turn + 1
    return len(trial.dice)
