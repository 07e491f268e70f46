"""Advises on a double and on the answer to it."""

from blotbook.analysis.engine.advice import Chances, CubeAdvice
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, US, cubeful_equity, cubeless_equity, slot
from blotbook.analysis.engine.lookahead import Lookahead, Replies
from blotbook.analysis.engine.tree import Depth
from blotbook.analysis.rules.situation import Situation

# A cube that is this far from a double is not searched deeper.
_NO_CUBE = 0.06


def cube_advice(search: Lookahead, situation: Situation, value: Array) -> CubeAdvice:
    """From the value of the player on turn, before deciding on the cube."""
    cube_info, taken = search.cube_info, value[slot(1, THEM)]
    if not cube_info.alive[0].any():
        taken = cubeful_equity(value, 0.0, cube_info, 1, THEM)
    figures = map(float, (value[search.now], taken, cube_info.results[0, US, 0]))
    no_double, take, drop = figures
    cubeless = cubeless_equity(value, cube_info)
    return CubeAdvice(no_double, take, drop, Chances.of(value), situation.rules.beavers, cubeless)


def _before_the_roll(replies: Replies) -> Array:
    weights, values = replies
    mean: Array = weights @ values / weights.sum()
    return mean


def cube_before_rolling(
    search: Lookahead, situation: Situation, *, unless_clear: bool
) -> CubeAdvice:
    """Where pairs are not held."""
    waiting = search.tree.before_roll(situation)
    is_known = search.tree.is_exact(waiting, search.cube_info)
    solved = None if is_known else search.solve_outcomes(waiting, THEM)
    value = _before_the_roll(solved or search.replies(waiting, US, search.shallowest))
    advice = cube_advice(search, situation, value)
    if is_known or solved:
        return advice
    for move_filter in search.filters[1:]:
        is_clear = advice.no_double - advice.double > _NO_CUBE and not advice.too_good
        if (unless_clear and is_clear) or not search.is_close_cube(value, move_filter.cube):
            break
        deeper = _before_the_roll(search.replies(waiting, US, move_filter.depth))
        # Odd and even plies are biased in opposite directions.
        value = (value + deeper) / 2 if move_filter.depth == Depth.THREE_PLY else deeper
        advice = cube_advice(search, situation, value)
    return advice
