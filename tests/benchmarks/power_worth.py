"""What a button and a pip are worth in power-transfer."""

from collections import defaultdict
from functools import partial
from itertools import islice, product

import numpy as np

from blotbook.analysis.engine.cube import US, VALUE_SIZE
from blotbook.analysis.engine.nets.forward import WIN
from blotbook.analysis.engine.power.kinds import has_contact
from blotbook.analysis.engine.power.shortlist import Evaluator
from blotbook.analysis.engine.power.state import (
    BUTTONS,
    CHARGE_POINT,
    CHARGE_SLOTS,
    DICE,
    FACE,
    PLACE,
    POWER,
    SIDE,
)
from blotbook.analysis.engine.power.trial import set_value
from blotbook.analysis.rules.position import POINTS
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running.workers import in_order
from tests.benchmarks.duels import EnginePlayer
from tests.benchmarks.measuring import mean_with_error, sized
from tests.benchmarks.power_games import CUBELESS, RULES, own_turns
from tests.benchmarks.power_rollouts import WHOLE_GAME, rolled

_TRIALS = 12
_KINDS = ("High/Low", "Even/Odd")


def wins_by_the_net(after):
    value, net = np.zeros(VALUE_SIZE), EnginePlayer("fast").engine(RULES.variant).game.net
    set_value(after, Evaluator(net, CUBELESS, US), value)
    return 100 * value[WIN]


def _with_a_button_less(after, side, kind):
    poorer = after.copy()
    poorer[side + BUTTONS + kind] -= 1
    return poorer


def _button(turn, kind, seed):
    """Its worth in wins, by games and by the net. Either side loses one, which halves the noise."""
    [after] = [after for _, after in islice(own_turns(seed), turn)][-1:]
    if not (after[BUTTONS + kind] and after[SIDE + BUTTONS + kind] and has_contact(after)):
        return None
    pair = [_with_a_button_less(after, side, kind) for side in (SIDE, 0)]
    table = Situation.opening(RULES)
    better, worse = (100 * rolled(table, each, US, WHOLE_GAME, seed, _TRIALS)[WIN] for each in pair)
    return (better - worse) / 2, (wins_by_the_net(pair[0]) - wins_by_the_net(pair[1])) / 2


def power_buttons(options):
    for (turn, positions), (kind, name) in product(((4, 100), (50, 150)), enumerate(_KINDS)):
        work, seeds = partial(_button, turn, kind), range(sized(positions, options))
        found = [*filter(None, (work(0), *in_order(work, seeds[1:], options.jobs)))]
        games, net = zip(*found, strict=True)
        yield (
            f"after turn {turn}, {name}: a button is worth {mean_with_error(games, '.1f')} points "
            f"of wins in {2 * _TRIALS * len(found)} games, and "
            f"{mean_with_error(net, '.1f')} by the net"
        )


def _pips(seed):
    """What one more pip on each die would add to the mover's wins, in the open positions."""
    found = []
    for _, after in islice(own_turns(seed), 10, None, 5):
        wins, charged = wins_by_the_net(after), after[CHARGE_POINT:][:CHARGE_SLOTS]
        for die in range(DICE) if 20 < wins < 80 and has_contact(after) else ():
            point = int(after[PLACE + die])
            if point in POINTS and point not in charged and after[FACE + die] < 6:
                stronger = after.copy()
                stronger[[FACE + die, POWER + point]] += 1
                size = "up to 6" if after[POWER + point] <= 6 else "7 or more"
                gain = wins_by_the_net(stronger) - wins
                found += [("any stack", gain), (f"a stack with a power of {size}", gain)]
    return found


def power_pips(options):
    gains, seeds = defaultdict(lambda: defaultdict(list)), range(sized(100, options))
    for seed, found in enumerate((_pips(0), *in_order(_pips, seeds[1:], options.jobs))):
        for title, gain in found:
            gains[title][seed].append(gain)
    for title, games in sorted(gains.items()):
        yield f"{title}: {mean_with_error(map(np.mean, games.values()), '.2f')} points of wins"


BENCHMARKS = (power_buttons, power_pips)
