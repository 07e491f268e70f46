"""Values a checkers position without a search, by whichever knows it best: a table or the net."""

from typing import NamedTuple

from blotbook.analysis.engine.checkers.bearoffs import (
    CUBELESS,
    SMALL_POSITIONS,
    Bearoffs,
    number,
    sooner,
)
from blotbook.analysis.engine.checkers.endings import certain_points
from blotbook.analysis.engine.checkers.features import encode
from blotbook.analysis.engine.checkers.kinds import kind_of
from blotbook.analysis.engine.checkers.moves import rearmost
from blotbook.analysis.engine.checkers.state import PAIRS_HELD, SIDE
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import (
    CENTRED,
    SEARCHED_LEVELS,
    THEM,
    US,
    Stakes,
    dead_equity,
    merit,
    offer_cube,
    slot,
    spread,
    turn_around,
)
from blotbook.analysis.engine.nets.forward import (
    LOSE_GAMMON,
    WIN,
    WIN_GAMMON,
    Net,
    reconcile,
    run,
    settle,
)
from blotbook.notation.actions import OFF


class Evaluator(NamedTuple):
    net: Net
    # A small net, which picks out the plays that the other need look at.
    rough: Net
    tables: Bearoffs


@kernel
def is_bearoff(after: Array) -> bool:
    return not after[PAIRS_HELD] and rearmost(after, 0) <= 6 and rearmost(after, SIDE) <= 6


@kernel
def _is_small(after: Array) -> bool:
    """Whether the two-sided table has the position. It knows no gammons."""
    if not (after[OFF] and after[SIDE + OFF] and is_bearoff(after)):
        return False
    return 0 < number(after, 0) < SMALL_POSITIONS and number(after, SIDE) < SMALL_POSITIONS


@kernel
def is_exact(after: Array, stakes: Stakes) -> bool:
    if certain_points(after):
        return True
    dead = not (stakes.alive[0, US] or stakes.alive[0, THEM])
    return (stakes.unlimited or dead) and _is_small(after)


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
def by_net(after: Array, net: Net, tables: Bearoffs) -> None:
    net.features[:] = 0
    encode(after, tables, net.features)
    run(net)
    reconcile(net.chances, after[OFF] > 0, after[SIDE + OFF] > 0)


@kernel
def score(after: Array, evaluator: Evaluator, stakes: Stakes, mover: int) -> float:
    """How much the mover likes a position. Sets the net's `chances` to ours.

    It leaves out a double next turn, which would make all plays that lead to a cash look alike.
    """
    chances = evaluator.net.chances
    if not look_up(after, evaluator.tables, chances):
        by_net(after, evaluator.net, evaluator.tables)
    return merit(chances, kind_of(after), stakes, mover)


@kernel
def guess(after: Array, evaluator: Evaluator, stakes: Stakes, mover: int) -> float:
    """Like `score`, but by the small net and without the cube."""
    chances = evaluator.rough.chances
    if not look_up(after, evaluator.tables, chances):
        by_net(after, evaluator.rough, evaluator.tables)
    if mover != US:
        turn_around(chances)
    return dead_equity(chances, stakes) * (1 if mover == US else -1)


@kernel
def appraise(after: Array, tables: Bearoffs, stakes: Stakes, mover: int, value: Array) -> None:
    """Fills in a value's equities, once it has its chances."""
    if not (stakes.unlimited and _is_small(after)):
        spread(value, kind_of(after), stakes)
        if not after[PAIRS_HELD]:
            offer_cube(value, stakes, 1 - mover)
        return
    for owner in (US, THEM, CENTRED):
        seen = CENTRED if owner == CENTRED else THEM if owner == mover else US
        ours = tables.equities[number(after, SIDE), number(after, 0), seen] * (2 * mover - 1)
        for level in range(SEARCHED_LEVELS):
            value[slot(level, owner)] = ours * 2**level
