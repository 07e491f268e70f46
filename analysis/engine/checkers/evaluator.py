"""Values a checkers position without a search, by whichever knows it best: a table or the net."""

from typing import NamedTuple

from blotbook.analysis.engine.checkers.bearoffs import (
    CUBELESS,
    SMALL_POSITIONS,
    Bearoffs,
    bearoffs,
    number,
)
from blotbook.analysis.engine.checkers.endings import certain_points
from blotbook.analysis.engine.checkers.features import encode
from blotbook.analysis.engine.checkers.moves import rearmost
from blotbook.analysis.engine.checkers.state import PAIRS_HELD, SIDE
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.analysis.engine.cube import (
    CENTRED,
    SEARCHED_LEVELS,
    THEM,
    US,
    Stakes,
    merit,
    offer_cube,
    slot,
    spread,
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
from blotbook.analysis.rules.variants import Variant
from blotbook.notation.actions import BAR, IN, OFF

# A race swings more with each roll as it gets shorter, so its doubles are less well timed. By the
# pips of the side that has fewer, the cube is this efficient against a game with contact. Up to 30
# pips the line is fitted to the two-sided table.
_RACE_PIPS = (2, 6, 80)
_RACE_EFFICIENCY = (0.0, 0.4, 1.0)


class Evaluator(NamedTuple):
    net: Net
    # Empty where pairs are held, since the tables are for dice that nobody has seen.
    tables: Bearoffs


def evaluator_for(net: Net, variant: Variant) -> Evaluator:
    return Evaluator(net, Bearoffs.none() if variant.pairs else bearoffs())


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
def _sooner(ours: Array, theirs: Array) -> float:
    """The chance that we need fewer rolls than they do, given the chances of each number."""
    found = done = 0.0
    for rolls in range(len(theirs)):
        found += done * theirs[rolls]
        done += ours[rolls] if rolls < len(ours) else 0
    return min(found, 1.0)


@kernel
def _look_up(after: Array, tables: Bearoffs, chances: Array) -> None:
    ours, theirs = number(after, 0), number(after, SIDE)
    chances[:] = 0
    if _is_small(after):
        chances[WIN] = (1 - tables.equities[theirs, ours, CUBELESS]) / 2
        return
    chances[WIN] = _sooner(tables.all_off[ours], tables.all_off[theirs])
    if not after[SIDE + OFF]:
        chances[WIN_GAMMON] = _sooner(tables.all_off[ours], tables.first_off[theirs])
    if not after[OFF]:
        chances[LOSE_GAMMON] = 1 - _sooner(tables.first_off[ours], tables.all_off[theirs])


@kernel
def by_net(after: Array, net: Net) -> None:
    net.features[:] = 0
    encode(after, net.features)
    run(net)
    reconcile(net.chances, after[OFF] > 0, after[SIDE + OFF] > 0)


@kernel
def cube_share(after: Array) -> float:
    """How efficient the cube is in this kind of position, against the variant's usual figure."""
    share = 1.0
    if not after[PAIRS_HELD] and rearmost(after, 0) + rearmost(after, SIDE) <= BAR:
        ours = theirs = 0
        for place in range(1, IN + 1):
            ours, theirs = ours + place * after[place], theirs + place * after[SIDE + place]
        pips = min(max(min(ours, theirs), _RACE_PIPS[0]), _RACE_PIPS[2])
        at = int(pips > _RACE_PIPS[1])
        along = (pips - _RACE_PIPS[at]) / (_RACE_PIPS[at + 1] - _RACE_PIPS[at])
        share = _RACE_EFFICIENCY[at] + along * (_RACE_EFFICIENCY[at + 1] - _RACE_EFFICIENCY[at])
    return share


@kernel
def _stakes_in(after: Array, stakes: Stakes) -> Stakes:
    results, alive, owner, efficiency, jacoby, unlimited = stakes
    return Stakes(results, alive, owner, cube_share(after) * efficiency, jacoby, unlimited)


@kernel
def score(after: Array, evaluator: Evaluator, stakes: Stakes, mover: int) -> float:
    """How much the mover likes a position. Sets the net's `chances` to ours.

    It leaves out a double next turn, which would make all plays that lead to a cash look alike.
    """
    chances = evaluator.net.chances
    points = certain_points(after)
    if points:
        settle(chances, points)
    elif is_bearoff(after):
        _look_up(after, evaluator.tables, chances)
    else:
        by_net(after, evaluator.net)
    return merit(chances, _stakes_in(after, stakes), mover)


@kernel
def appraise(after: Array, tables: Bearoffs, stakes: Stakes, mover: int, value: Array) -> None:
    """Fills in a value's equities, once it has its chances."""
    if not (stakes.unlimited and _is_small(after)):
        spread(value, _stakes_in(after, stakes))
        if not after[PAIRS_HELD]:
            offer_cube(value, stakes, 1 - mover)
        return
    for owner in (US, THEM, CENTRED):
        seen = CENTRED if owner == CENTRED else THEM if owner == mover else US
        ours = tables.equities[number(after, SIDE), number(after, 0), seen] * (2 * mover - 1)
        for level in range(SEARCHED_LEVELS):
            value[slot(level, owner)] = ours * 2**level
