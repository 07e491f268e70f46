"""How the engine opens, picks up and charges in power-transfer."""

from collections import defaultdict
from itertools import islice

import numpy as np

from blotbook.analysis.engine.game import Level
from blotbook.analysis.engine.power.arrays import codes_of, play_of, position_of
from blotbook.analysis.engine.power.state import HOP
from blotbook.analysis.reasons.power_reasons import pips_to_answer
from blotbook.analysis.rules.position import FITS, POINTS, Hop, opposite
from blotbook.analysis.running.workers import in_order
from blotbook.notation.actions import BAR, IN, Charge
from tests.benchmarks.duels import EnginePlayer
from tests.benchmarks.measuring import sized
from tests.benchmarks.power_games import CUBELESS, RULES, own_turns


def _tallied(work, games, options):
    """`work` gives a game's figures by their titles. A game is one sample, however many it has."""
    found = defaultdict(list)
    for figures in (work(0), *in_order(work, range(1, sized(games, options)), options.jobs)):
        for title, values in figures.items():
            found[title].append((sum(values), len(values)))
    for title, pairs in sorted(found.items()):
        sums, counts = np.array(pairs, float).T
        mean = sums.sum() / counts.sum()
        error = ((sums - mean * counts) ** 2).sum() ** 0.5 / counts.sum()
        yield f"{title}: {mean:.2f} ± {error:.2f} of {counts.sum():.0f}"


def _opening(seed):
    found = defaultdict(list)
    for number, (state, after) in enumerate(islice(own_turns(seed), 12), 1):
        play = play_of(state, codes_of(after))
        for hop in (step for step in play.steps if isinstance(step, Hop) and number > 1):
            found["moves that enter a new die"].append(hop.source == IN)
            for face in range(1, 7) if hop.source == IN else ():
                found[f"new dice that enter as a {face}"].append(hop.face == face)
    us = play.after.us
    found["dice in the boneyard after six turns"].append(us.counts[IN])
    found["stacks after six turns"].append(sum(us.counts[point] > 0 for point in POINTS))
    found["power in play after six turns"].append(sum(map(sum, us.faces)))
    for point in (19, 24):
        found[f"power on {point} after six turns"].append(sum(us.faces[point]))
    return found


def power_openings(options):
    return _tallied(_opening, 600, options)


def _pips_lost(state, turn):
    return position_of(turn).them.pips - position_of(state).them.pips


def _picks_up(turn):
    return any(kind == HOP and pickups for kind, _, _, pickups in codes_of(turn))


def _pick_ups(seed):
    """Where a wide search finds a hit: whether its best turn is one."""
    found, game = defaultdict(list), EnginePlayer("fast").engine(RULES.variant).game
    for number, (state, after) in enumerate(own_turns(seed)):
        if _pips_lost(state, after):
            found["hits that pick up"].append(_picks_up(after))
        if number % 8 != seed % 8:
            continue
        options = game.root_moves(state, CUBELESS, Level.NORMAL, played=None)
        turns = options.states[(-options.equities).argsort()]
        for place, turn in enumerate(turns):
            if pips := _pips_lost(state, turn):
                kind = "picks up" if _picks_up(turn) else "is plain"
                size = "1 to 11" if pips < 12 else "12 to 35" if pips < 36 else "36 or more"
                found[f"the best hit {kind}, and sends back {size} pips"].append(place == 0)
                break
    return found


def power_pick_ups(options):
    return _tallied(_pick_ups, 100, options)


def _charges(seed):
    found = defaultdict(list)
    for number, (state, after) in enumerate(own_turns(seed), 1):
        play = play_of(state, codes_of(after))
        them, charges = play.after.them, [step for step in play.steps if isinstance(step, Charge)]
        if sum(position_of(state).us.buttons):
            where = "is on the bar" if them.counts[BAR] else "is not on the bar"
            found[f"turns that charge, if the opponent {where}"].append(bool(charges))
        for button, point in charges:
            is_closing = point <= 6 and them.counts[BAR] > 0
            found["charges in the first 20 turns"].append(number <= 20)
            found["charges on an entry point, with the opponent on the bar"].append(is_closing)
            if them.is_charged(opposite(point)):
                kind = "closing an entry" if is_closing else "elsewhere"
                found[f"{kind}: dice in the stack"].append(them.counts[opposite(point)])
                found[f"{kind}: pips to answer"].append(pips_to_answer(them, opposite(point)))
                for side in FITS:
                    found[f"{kind}: the button shows {side}"].append(button == side)
    return found


def power_charges(options):
    return _tallied(_charges, 200, options)


BENCHMARKS = (power_openings, power_pick_ups, power_charges)
