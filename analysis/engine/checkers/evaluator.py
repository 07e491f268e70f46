"""Values a checkers position without a search, by a bear-off table or else the net."""

from typing import NamedTuple

import numpy as np

from blotbook.analysis.engine.checkers.endings.bearoffs import (
    CUBELESS,
    SMALL_POSITIONS,
    Bearoffs,
    bearoffs,
    number,
    sooner,
)
from blotbook.analysis.engine.checkers.endings.certain import certain_points
from blotbook.analysis.engine.checkers.inputs.features import encode, new_board
from blotbook.analysis.engine.checkers.kinds import kind_of
from blotbook.analysis.engine.checkers.moves import rearmost
from blotbook.analysis.engine.checkers.state import PAIRS_HELD, PLAYED, SIDE
from blotbook.analysis.engine.compiling import Array, Record, kernel
from blotbook.analysis.engine.cube import (
    CENTRED,
    SEARCHED_LEVELS,
    THEM,
    US,
    CubeInfo,
    cubeless_equity,
    fill_equities,
    offer_cube,
    slot,
    turn_around,
)
from blotbook.analysis.engine.nets.file import NetFile, Nets
from blotbook.analysis.engine.nets.forward import (
    CACHED,
    CHANCES,
    LOSE_GAMMON,
    WIN,
    WIN_GAMMON,
    Net,
    recall,
    reconcile,
    remember,
    run,
    settle,
)
from blotbook.notation.actions import OFF

_MULTIPLIERS = np.random.default_rng(0).integers(1 << 64, size=PLAYED // 4, dtype=np.uint64)


class BoardNet(NamedTuple):
    net: Net
    # The board that the net's inputs stand for.
    board: Record

    @classmethod
    def of(cls, file: NetFile, cached: int = CACHED) -> "BoardNet":
        return cls(Net.of(file.layers, cached), new_board(board_only=file.board_only))


class Evaluator(NamedTuple):
    full: BoardNet
    # A small net that picks the few plays for the other to evaluate.
    pruning: BoardNet
    tables: Bearoffs
    # The chances in the position that was evaluated last.
    chances: Array

    @classmethod
    def new(cls, nets: Nets, cached: int = CACHED) -> "Evaluator":
        full, pruning = BoardNet.of(nets.full, cached), BoardNet.of(nets.pruning)
        return cls(full, pruning, bearoffs(), np.zeros(CHANCES))


@kernel
def is_bearoff(after: Array) -> bool:
    return not after[PAIRS_HELD] and rearmost(after, 0) <= 6 and rearmost(after, SIDE) <= 6


@kernel
def _is_small(after: Array) -> bool:
    """Whether the two-sided table has the position, in which no gammon may be possible."""
    if not (after[OFF] and after[SIDE + OFF] and is_bearoff(after)):
        return False
    return 0 < number(after, 0) < SMALL_POSITIONS and number(after, SIDE) < SMALL_POSITIONS


@kernel
def is_exact(after: Array, cube_info: CubeInfo) -> bool:
    if certain_points(after):
        return True
    dead = not (cube_info.alive[0, US] or cube_info.alive[0, THEM])
    return (cube_info.unlimited or dead) and _is_small(after)


@kernel
def look_up(after: Array, tables: Bearoffs, chances: Array) -> bool:
    """Sets the mover's chances if they are known without a net."""
    points = certain_points(after)
    if points:
        settle(chances, points)
    if points or not is_bearoff(after):
        return points != 0
    ours, theirs = number(after, 0), number(after, SIDE)
    settle(chances, -1)
    if _is_small(after):
        chances[WIN] = (1 - tables.equities[theirs, ours, CUBELESS]) / 2
        return True
    chances[WIN] = sooner(tables.all_off[ours], tables.all_off[theirs], 0)
    if not after[SIDE + OFF]:
        chances[WIN_GAMMON] = sooner(tables.all_off[ours], tables.first_off[theirs], 0)
    if not after[OFF]:
        chances[LOSE_GAMMON] = 1 - sooner(tables.first_off[ours], tables.all_off[theirs], 0)
    return True


@kernel
def cache_key(after: Array) -> np.uint64:
    """A multilinear hash of all that a net sees, four cells at a time."""
    words, key = after[:PLAYED].view(np.uint32), np.uint64(0)
    for index in range(len(words)):
        key += words[index] * _MULTIPLIERS[index]
    return key


@kernel
def set_chances(after: Array, board_net: BoardNet, tables: Bearoffs, chances: Array) -> None:
    """The mover's, from a table, the cache or the net."""
    if look_up(after, tables, chances):
        return
    net, key = board_net.net, cache_key(after)
    if not recall(net, key):
        encode(after, tables, board_net.board, net.work.inputs)
        run(net)
        remember(net, key)
    for k in range(CHANCES):
        chances[k] = net.work.chances[k]
    reconcile(chances, after[OFF] > 0, after[SIDE + OFF] > 0)


@kernel
def equity_by(
    board_net: BoardNet, after: Array, evaluator: Evaluator, cube_info: CubeInfo, mover: int
) -> float:
    """The mover's cubeless equity by one of the nets. Sets the evaluator's `chances` to ours."""
    chances = evaluator.chances
    set_chances(after, board_net, evaluator.tables, chances)
    if mover != US:
        turn_around(chances)
    return cubeless_equity(chances, cube_info) * (1 if mover == US else -1)


@kernel
def add_cubeful_equities(
    after: Array, tables: Bearoffs, cube_info: CubeInfo, mover: int, value: Array
) -> None:
    """Fills in a value's equities, once it has its chances."""
    if not (cube_info.unlimited and _is_small(after)):
        fill_equities(value, kind_of(after), cube_info)
        if not after[PAIRS_HELD]:
            offer_cube(value, cube_info, 1 - mover)
        return
    for owner in (US, THEM, CENTRED):
        seen = CENTRED if owner == CENTRED else THEM if owner == mover else US
        ours = tables.equities[number(after, SIDE), number(after, 0), seen] * (2 * mover - 1)
        for level in range(SEARCHED_LEVELS):
            value[slot(level, owner)] = ours * 2**level
