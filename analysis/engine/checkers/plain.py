"""The compiled search of plain backgammon, one or two turns ahead."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.evaluator import (
    Evaluator,
    appraise,
    guess,
    is_bearoff,
    is_exact,
)
from blotbook.analysis.engine.checkers.moves import generate
from blotbook.analysis.engine.checkers.search import Scratch, value_play
from blotbook.analysis.engine.checkers.state import (
    HOP_COUNT,
    HOPS,
    PLAYED,
    SIZE,
    TILES,
    chance_weight,
    deal,
)
from blotbook.analysis.engine.compiling import Array, copy, kernel
from blotbook.analysis.engine.cube import US, VALUE_SIZE, Stakes, expect
from blotbook.analysis.engine.nets.forward import CHANCES, WIN
from blotbook.analysis.engine.tree import Depth
from blotbook.analysis.engine.trials import Trial, note_turn

# The evaluator sees at most this many plays of a roll, and those this close to the small net's
# best. A reply that is searched on is worth more care than the last one.
_WIDTHS = ((2, 0.05), (5, 0.16), (3, 0.05))
_GLANCED, _FIRST, _LAST = range(3)
# Most replies leave the next turn's plays as they were. One that has been seen this often, and was
# never among this many or this close to the best of its roll, is not looked at again.
_SIGHTINGS, _HOPEFUL, _HOPELESS = 2, 5, 0.09
_NOTES = 1 << 14


class Searcher(NamedTuple):
    evaluator: Evaluator
    scratch: Scratch
    # The best reply to each roll.
    replies: Array
    # The values of the rolls that follow one, and room for one more.
    values: Array
    other: Array
    # By a hash of a play: how often it has been found hopeless, or below zero if once it was not.
    notes: Array

    @classmethod
    def new(cls, evaluator: Evaluator, scratch: Scratch) -> "Searcher":
        spaces = np.zeros((TILES, SIZE), np.int8), np.zeros((TILES, VALUE_SIZE))
        return cls(evaluator, scratch, *spaces, np.zeros(VALUE_SIZE), np.zeros(_NOTES, np.int8))


@kernel
def _note_of(play: Array) -> int:
    key = int(play[PLAYED])
    for cell in range(HOPS, HOPS + 2 * play[HOP_COUNT]):
        key = (key * 61 + play[cell]) * 0x9E3779B1 & 0xFFFFFFF
    return key >> 14


@kernel
def _guess_again(count: int, searcher: Searcher, stakes: Stakes, mover: int) -> None:
    """The small net's opinion of each play of the last turn that is not known to be hopeless."""
    plays, guesses, notes = searcher.scratch.plays, searcher.scratch.guesses, searcher.notes
    best, seen = -np.inf, 0
    for row in range(count):
        guesses[row] = -np.inf
        seen += notes[_note_of(plays[row])] < 0
    for row in range(count):
        # With the good plays blocked, a hopeless one may be the best that is left.
        if not seen or notes[_note_of(plays[row])] < _SIGHTINGS:
            guesses[row] = guess(plays[row], searcher.evaluator, stakes, mover)
            best = max(best, guesses[row])
    for row in range(count):
        note, ahead = _note_of(plays[row]), 0
        for other in range(count if guesses[row] > best - _HOPELESS else 0):
            ahead += guesses[other] > guesses[row]
        if guesses[row] > best - _HOPELESS and ahead < _HOPEFUL:
            notes[note] = -1
        elif 0 <= notes[note] < _SIGHTINGS:
            notes[note] += 1


@kernel
def _best_reply(count: int, searcher: Searcher, stakes: Stakes, mover: int, kind: int) -> int:
    """The row of the best of the scratch's plays."""
    scratch, guesses = searcher.scratch, searcher.scratch.guesses
    most, margin = _WIDTHS[kind]
    if count == 1 or is_bearoff(scratch.state):
        guesses[:count], most = 0, count
    elif kind == _LAST:
        _guess_again(count, searcher, stakes, mover)
    else:
        for row in range(count):
            guesses[row] = guess(scratch.plays[row], searcher.evaluator, stakes, mover)
    best, floor = 0, 0.0
    for rank in range(min(most, count)):
        row = 0
        for index in range(count):
            if guesses[index] > guesses[row]:
                row = index
        if not rank:
            best, floor = row, guesses[row] - margin
        if guesses[row] < floor:
            break
        guesses[row] = -np.inf
        if value_play(row, searcher.evaluator, stakes, mover, scratch) > scratch.merits[best]:
            best = row
    return best


@kernel
def _best_for_each_cube(
    count: int, searcher: Searcher, stakes: Stakes, mover: int, value: Array
) -> None:
    """To be exact, each state of the cube must have its own best play, and so must no cube."""
    scratch, other, sign = searcher.scratch, searcher.other, 1 if mover == US else -1
    for row in range(count):
        if is_exact(scratch.plays[row], stakes):
            other[:] = 0
            copy(scratch.chances[row], other)
            appraise(scratch.plays[row], searcher.evaluator.tables, stakes, mover, other)
            for k in range(VALUE_SIZE):
                if (k == WIN or k >= CHANCES) and sign * other[k] > sign * value[k]:
                    value[k] = other[k]


@kernel
def _reply(
    after: Array,
    pair: int,
    searcher: Searcher,
    stakes: Stakes,
    mover: int,
    kind: int,
    value: Array,
) -> int:
    """Sets the value of the best reply to one roll, and returns its row."""
    scratch = searcher.scratch
    deal(after, pair, scratch.state)
    count = generate(scratch.state, scratch.work, scratch.plays)
    best = _best_reply(count, searcher, stakes, mover, kind)
    for k in range(CHANCES):
        value[k] = scratch.chances[best, k]
    appraise(scratch.plays[best], searcher.evaluator.tables, stakes, mover, value)
    if is_bearoff(scratch.state) and is_exact(scratch.plays[best], stakes):
        _best_for_each_cube(count, searcher, stakes, mover, value)
    return best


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
    """Each roll's weight, and the value of the best reply to it."""
    for pair in range(TILES):
        weights[pair] = chance_weight(after, pair)
    first = _GLANCED if depth == Depth.GLANCE else _FIRST
    if depth > 1:
        searcher.notes[:] = 0
    for pair in range(TILES):
        if not weights[pair]:
            continue
        best = _reply(after, pair, searcher, stakes, replier, first, values[pair])
        reply = searcher.replies[pair]
        copy(searcher.scratch.plays[best], reply)
        if depth > 1 and not is_exact(reply, stakes):
            for later in range(TILES):
                if weights[later]:
                    value = searcher.values[later]
                    _reply(reply, later, searcher, stakes, 1 - replier, _LAST, value)
            expect(weights, searcher.values, stakes, 1 - replier, False, values[pair])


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
    """As in `choice`. One kernel that took the search as an argument could not be cached."""
    for turn in range(len(trial.dice)):
        mover = 1 - mover
        search(after, searcher, stakes, mover, 1, weights, values)
        copy(searcher.replies[note_turn(trial, turn, weights, values, stakes, mover)], after)
        if is_exact(after, stakes):
            return turn + 1
    return len(trial.dice)
