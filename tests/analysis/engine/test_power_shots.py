"""The net's estimate of which stacks can be hit, against an enumeration of every turn."""

from random import Random

import numpy as np
import pytest

from blotbook.analysis.engine.cube import US
from blotbook.analysis.engine.engine import engine_for
from blotbook.analysis.engine.match_equity import money_cube_info
from blotbook.analysis.engine.nets.file import layout_of
from blotbook.analysis.engine.power.exhaustive import enumerate_turn
from blotbook.analysis.engine.power.features import encode
from blotbook.analysis.engine.power.inputs import SHOT, SHOT_AT, SHOT_SIZE
from blotbook.analysis.engine.power.state import COUNT, NO_CHARGES, SIDE, SIZE
from blotbook.analysis.engine.power.steps import may_end
from blotbook.analysis.rules.position import POINTS
from blotbook.analysis.rules.situation import Situation

OPENING = Situation.opening("power-transfer")


def turns(game, rng):
    """Before and after each throw. The estimate looks at two moves, so none is a double."""
    waiting = game.before_roll(OPENING)
    for _ in range(60):
        a, b = rng.sample(range(1, 7), 2)
        thrown = game.dealt(waiting, 7 * a + b)
        yield waiting, thrown.copy()
        waiting = game.move_list(thrown, money_cube_info(), US).best_state


@pytest.mark.slow
def test_the_estimate_tells_the_stacks_that_can_be_hit_from_the_others():
    game, variant = engine_for(OPENING.rules.variant, "fast").game, OPENING.rules.variant
    queue, seen, found = np.zeros((30_000, SIZE), np.int16), np.zeros(1 << 17, np.int64), []
    for waiting, thrown in (turn for seed in range(4) for turn in turns(game, Random(seed))):
        inputs, thrown[NO_CHARGES] = np.zeros(layout_of(variant).size, np.int16), True
        encode(waiting, inputs)
        chances = inputs[SHOT_AT + SHOT_SIZE + SHOT.chances :] / 72
        states = queue[: enumerate_turn(thrown, queue, seen, thrown.copy())]
        for point in POINTS if len(states) else ():
            if thrown[cell := SIDE + COUNT + 25 - point]:
                is_hit = any(
                    map(may_end, (states[row] for row in np.where(states[:, cell] == 0)[0]))
                )
                found.append((chances[point - 1], is_hit))
    estimates, hits = np.transpose(found)
    assert len(found) > 300
    assert ((estimates - hits) ** 2).mean() < hits.var() / 3
