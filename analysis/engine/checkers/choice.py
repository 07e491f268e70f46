"""The compiled search of the choice variants, one or two turns ahead.

A re-roll changes how good each play is, but not which plays there are. So plays are generated and
screened once, and only the few that could be best are valued again after every re-roll.
"""

import math
from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import Evaluator, appraise, is_exact, score
from blotbook.analysis.engine.checkers.moves import WHOLE_HAND, rearmost
from blotbook.analysis.engine.checkers.pools import ROOM, Pool, Width, best_in, screen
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
from blotbook.analysis.engine.cube import US, VALUE_SIZE, Stakes, offer_cube, slot
from blotbook.analysis.engine.nets.forward import CHANCES
from blotbook.analysis.engine.tree import Depth
from blotbook.analysis.engine.trials import Trial, note_turn

# Stepping by eleven makes the first re-rolls, which do the screening, differ widely.
_ORDER: Array = (13 + 11 * np.arange(TILES)) % TILES
_PROBES = 3
_SAFER_REPLIES = 3
# A few samples are a noisy judge of replies, so the net keeps the rest of the say.
_TRUST = 0.7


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


# A search is drawn to any play whose refutation it overlooks, so replies get the full net.
_NARROW = Widths(
    Width(8, 0.25, 0.16, careful=True), Width(4, 0.14, 0.04), Width(2, 0.06, 0.02), 2, 0.14, 36
)
_WIDE = Widths(
    Width(24, 0.5, 0.3, careful=True), Width(8, 0.24, 0.1), Width(3, 0.12, 0.04), 4, 0.22, 72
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
    # By reply and re-roll: the net's merit and chances.
    merits: Array
    chances: Array
    # By re-roll: the reply that is due to be searched on, the least merit that one must have,
    # and the merit of the best so far.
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
            merits=np.zeros((ROOM, TILES)),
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
    after: Array, weights: Array, width: Width, searcher: Searcher, stakes: Stakes, replier: int
) -> int:
    """Fills the first pool, with each reply's merit and chances after each re-roll."""
    evaluator, pool = searcher.evaluator, searcher.pools[0]
    probes = tried = 0
    for pair in _ORDER:
        if weights[pair] and probes < _PROBES:
            deal(after, pair, searcher.probes[probes])
            probes += 1
    states, scratch, slots = searcher.probes[:probes], searcher.scratch, WHOLE_HAND
    size = screen(states, slots, width, pool, evaluator, stakes, replier, scratch)
    for pair in _ORDER:
        if weights[pair]:
            deal(after, pair, scratch.state)
            regret = width.regret if tried >= _PROBES else np.inf
            best_in(pool, size, regret, scratch.state, evaluator, stakes, replier)
            tried += 1
            for row in range(size):
                searcher.merits[row, pair] = pool.merits[row]
                copy(pool.chances[row], searcher.chances[row, pair])
    return size


@kernel
def _favourite(merits: Array, size: int, pair: int) -> int:
    best = 0
    for row in range(size):
        if merits[row, pair] > merits[best, pair]:
            best = row
    return best


@kernel
def _add_safer_replies(
    after: Array, size: int, weights: Array, searcher: Searcher, stakes: Stakes, replier: int
) -> int:
    """The first re-rolls may all have missed a blot. So every reply is tried against the worst.

    A double is often the worst only for its pips, and is left out.
    """
    evaluator, scratch, merits = searcher.evaluator, searcher.scratch, searcher.merits
    for row in range(size, size + _SAFER_REPLIES):
        worst, least = NO_PAIR, np.inf
        for pair in range(TILES):
            merit = merits[_favourite(merits, row, pair), pair]
            if weights[pair] and HIGH[pair] != LOW[pair] and merit < least:
                worst, least = pair, merit
        if worst == NO_PAIR:
            return row
        deal(after, worst, scratch.state)
        count = value_plays(scratch.state, evaluator, stakes, replier, scratch)
        best, reply = scratch.merits[:count].argmax(), searcher.pools[0].plays[row]
        if scratch.merits[best] < least + 0.01:
            return row
        copy(scratch.plays[best], reply)
        for pair in range(TILES):
            if weights[pair]:
                deal(after, pair, scratch.state)
                restate(reply, scratch.state)
                merits[row, pair] = score(reply, evaluator, stakes, replier)
                copy(evaluator.net.chances, searcher.chances[row, pair])
    return size + _SAFER_REPLIES


@kernel
def _reply(
    after: Array,
    row: int,
    pair: int,
    searcher: Searcher,
    stakes: Stakes,
    replier: int,
    value: Array,
) -> bool:
    """Sets the state after one reply to one re-roll, and its value. Returns whether it is exact."""
    reply = searcher.replies[pair]
    copy(searcher.pools[0].plays[row], reply)
    deal(after, pair, searcher.scratch.state)
    restate(reply, searcher.scratch.state)
    copy(searcher.chances[row, pair], value)
    appraise(reply, searcher.evaluator.tables, stakes, replier, value)
    return is_exact(reply, stakes)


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
    stakes: Stakes,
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
            size = screen(state, slots, width, rerolled, evaluator, stakes, mover, scratch)
        pool, best = rerolled, best_in(rerolled, size, regret, state[0], evaluator, stakes, mover)
        regret = widths.kept.regret if tried >= 2 * _PROBES else np.inf
        rival = best_in(kept, kept_size, regret, state[0], evaluator, stakes, mover)
        if kept_size and kept.merits[rival] > rerolled.merits[best]:
            pool, best = kept, rival
        copy(pool.chances[best], value)
        appraise(pool.plays[best], evaluator.tables, stakes, mover, value)
        offer_cube(value, stakes, mover)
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
    stakes: Stakes,
    replier: int,
    values: Array,
) -> None:
    """Looks a turn past one reply, for the re-rolls that have it due. Keeps it where it is best."""
    evaluator, scratch, probes = searcher.evaluator, searcher.scratch, searcher.probes[:2]
    sign, now, found = 1 if replier == US else -1, slot(0, stakes.owner), searcher.found
    new, total = _empty_slot(after), 0
    sample = tried = kept_size = 0
    for weight in weights:
        total += int(weight)
    # A player with one pair has no kept plays to value, and hangs on the re-roll all the more.
    repeats = max(round(widths.samples / total), 1) * (3 if after[PAIRS_HELD] == 1 else 1)
    for pair in _ORDER:
        count = repeats * int(weights[pair])
        sample += count
        if searcher.due[pair] != row:
            continue
        reply = searcher.replies[pair]
        if not _reply(after, row, pair, searcher, stakes, replier, found):
            if not tried:
                deal(reply, draw(reply, 0.1), probes[0])
                deal(reply, draw(reply, 0.7), probes[1])
                slots, pool = WHOLE_HAND ^ new, searcher.pools[1]
                kept_size = screen(
                    probes, slots, widths.kept, pool, evaluator, stakes, 1 - replier, scratch
                )
            _sample(reply, sample - count, count, repeats * total, searcher.times)
            tried = _next_turn(reply, new, kept_size, tried, widths, searcher, stakes, 1 - replier)
        merit = _TRUST * sign * found[now] + (1 - _TRUST) * searcher.merits[row, pair]
        searcher.merits[row, pair] = -np.inf
        if merit > searcher.best[pair]:
            searcher.best[pair] = merit
            copy(found, values[pair])


@kernel
def search(
    after: Array,
    searcher: Searcher,
    stakes: Stakes,
    replier: int,
    depth: int,
    weights: Array,
    values: Array,
) -> None:
    """Each re-roll's weight, and the value of the best reply to it."""
    for pair in range(TILES):
        weights[pair] = chance_weight(after, pair)
    # One pair has so few plays that the wide search costs little.
    wide = depth == Depth.WIDE or after[PAIRS_HELD] == 1
    widths, merits = searcher.wide if wide else searcher.narrow, searcher.merits
    size = _value_replies(after, weights, widths.replies, searcher, stakes, replier)
    size = _add_safer_replies(after, size, weights, searcher, stakes, replier)
    searcher.value[:] = searcher.found[:] = 0
    for pair in range(TILES):
        if weights[pair]:
            row, values[pair] = _favourite(merits, size, pair), 0
            _reply(after, row, pair, searcher, stakes, replier, values[pair])
            searcher.best[pair], searcher.floors[pair] = -np.inf, merits[row, pair] - widths.margin
    for _ in range(widths.searched if depth > Depth.ONE_TURN else 0):
        for pair in range(TILES):
            row = _favourite(merits, size, pair)
            near = weights[pair] and merits[row, pair] >= searcher.floors[pair]
            searcher.due[pair] = row if near else -1
        for row in range(size):
            _search_on(after, row, weights, widths, searcher, stakes, replier, values)


@kernel
def play_on(
    after: Array,
    searcher: Searcher,
    stakes: Stakes,
    mover: int,
    trial: Trial,
    weights: Array,
    values: Array,
) -> int:
    """Plays a trial on from a state, which it changes. Returns the number of turns."""
    for turn in range(len(trial.dice)):
        mover = 1 - mover
        search(after, searcher, stakes, mover, 1, weights, values)
        copy(searcher.replies[note_turn(trial, turn, weights, values, stakes, mover)], after)
        if is_exact(after, stakes):
            return turn + 1
    return len(trial.dice)
