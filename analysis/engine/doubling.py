"""Advises on a double and on the answer to it."""

from blotbook.analysis.engine.advice import Chances, CubeAdvice
from blotbook.analysis.engine.compiling import Array
from blotbook.analysis.engine.cube import (
    THEM,
    US,
    cubeful_equity,
    cubeless_equity,
    mean_value,
    slot,
)
from blotbook.analysis.engine.game import Depth
from blotbook.analysis.engine.lookahead import CUBE_ERROR_SCALE, Lookahead
from blotbook.analysis.engine.nets.forward import CHANCES
from blotbook.analysis.engine.verifying import verified_cube, verifies
from blotbook.analysis.rules.situation import Situation

# If a double would lose more than this, `unless_clear` stops the search.
_NO_CUBE = 0.06
# In power-transfer a decision gets a short rollout if it is within this many errors of another.
_ERRORS_IN_DOUBT = 3


def cube_advice(
    search: Lookahead, situation: Situation, value: Array, depth: Depth, errors: tuple[float, float]
) -> CubeAdvice:
    """From the value of the player on turn, before deciding on the cube."""
    cube_info, taken = search.cube_info, value[slot(1, THEM)]
    if not (cube_info.alive[0, US] or cube_info.alive[0, THEM]):
        taken = cubeful_equity(value, 0.0, cube_info, 1, THEM)
    return CubeAdvice(
        float(value[search.now]),
        float(taken),
        float(cube_info.results[0, US, 0]),
        Chances.of(value),
        situation.rules.beavers,
        cubeless_equity(value, cube_info),
        plies=depth.plies,
        error=errors[0],
        answer_error=errors[1],
    )


def cube_before_rolling(
    search: Lookahead, situation: Situation, *, unless_clear: bool
) -> CubeAdvice:
    """Where pairs are not held."""
    game, depth = search.game, search.shallowest
    waiting = game.before_roll(situation)
    is_known = game.is_exact(waiting, search.cube_info)
    solved = search.solver(waiting, THEM) if search.solver and not is_known else None
    value = mean_value(*(solved or search.replies(waiting, US, depth)))
    if is_known or solved:
        return cube_advice(search, situation, value, depth, (0.0, 0.0))._replace(exact=True)
    error_scale = CUBE_ERROR_SCALE * game.error_scale(waiting, value[:CHANCES], search.cube_info)
    error = search.error(depth, error_scale, [(waiting, value)], THEM)
    advice = cube_advice(search, situation, value, depth, (error, error))

    def is_in_doubt(margin: float) -> bool:
        is_clear = advice.no_double - advice.double > _NO_CUBE and not advice.too_good
        return not (unless_clear and is_clear) and search.is_close_cube(value, margin)

    if verifies(search) and is_in_doubt(_ERRORS_IN_DOUBT * error):
        value, depth, error = verified_cube(search, waiting, value)
        # After a take the stake is twice as high.
        return cube_advice(search, situation, value, depth, (error, 2 * error))
    for move_filter in search.filters[1:]:
        if not is_in_doubt(move_filter.cube):
            break
        deeper = mean_value(*search.replies(waiting, US, move_filter.depth))
        value = deeper + move_filter.cube_shallower_weight * (value - deeper)
        error = search.error(move_filter.depth, error_scale)
        advice = cube_advice(search, situation, value, move_filter.depth, (error, error))
    return advice
