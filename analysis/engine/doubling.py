"""Advises on a double and on the answer to it."""

from blotbook.analysis.engine.advice import Chances, CubeAdvice
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import THEM, US, cubeful_equity, cubeless_equity, slot
from blotbook.analysis.engine.lookahead import Lookahead
from blotbook.analysis.engine.tree import Depth
from blotbook.analysis.rules.situation import Situation

# A cube that is this far from a double is not searched deeper.
_NO_CUBE = 0.08
# A double or an answer that gains less than this over the other choice is worth a rollout.
_CLOSE_CUBE = 0.06


def cube_advice(search: Lookahead, situation: Situation, value: Array) -> CubeAdvice:
    """From the value of the player on turn, before deciding on the cube."""
    cube_info, taken = search.cube_info, value[slot(1, THEM)]
    if not cube_info.alive[0].any():
        taken = cubeful_equity(value, 0.0, cube_info, 1, THEM)
    figures = map(float, (value[search.now], taken, cube_info.results[0, US, 0]))
    no_double, take, drop = figures
    cubeless = cubeless_equity(value, cube_info)
    return CubeAdvice(no_double, take, drop, Chances.of(value), situation.rules.beavers, cubeless)


def cube_before_rolling(
    search: Lookahead, situation: Situation, *, unless_clear: bool
) -> CubeAdvice:
    """Where pairs are not held."""
    waiting = search.tree.before_roll(situation)
    is_known = search.tree.is_exact(waiting, search.cube_info)
    solved = None if is_known else search.solve_outcomes(waiting, THEM)
    deeper = [] if is_known or solved else [each.depth for each in search.filters[1:]]
    searches = [depth for depth in deeper if depth != Depth.TRUNCATED_ROLLOUT]
    depths = [search.shallowest, *searches[-1:]]
    for depth in depths if unless_clear else depths[-1:]:
        weights, values = solved or search.replies(waiting, US, depth)
        value = weights @ values / weights.sum()
        advice = cube_advice(search, situation, value)
        if advice.no_double - advice.double > _NO_CUBE and not advice.too_good:
            return advice
    if Depth.TRUNCATED_ROLLOUT in deeper and search.is_close_cube(value, _CLOSE_CUBE):
        return cube_advice(search, situation, value + search.truncated_rollout(waiting, THEM))
    return advice
