"""Opponents for the power-transfer engine that owe nothing to its net."""

from blotbook.analysis.rules.position import POINTS, Play, opposite
from blotbook.analysis.rules.power.plays import next_moves, next_shifts
from blotbook.analysis.rules.power.steps import throw
from blotbook.notation.actions import BAR, Charge


def random_player(situation, roll, rng):
    """Takes random legal steps: a move half the time, else a transfer or sometimes a charge."""
    start = throw(situation.position, roll, situation.rules.house)
    state, steps = start, []
    while not state.may_end():
        if not state.owed():
            state, steps = start, []
        hops, shifts = list(next_moves(state)), list(next_shifts(state))
        charges = [Charge(rng.choice(("high", "low", "even", "odd")), rng.choice(POINTS))]
        step = rng.choice(rng.choices((hops, shifts or hops, charges), (10, 9, 1))[0])
        if after := state.allows(step):
            state, steps = after, [*steps, step]
    return Play(roll, tuple(steps), state.position)


def _sensible(position):
    """Hit when possible, keep stacks strong where they can be reached, and race."""
    us, them = position
    front = 25 - min(them.rearmost, BAR)
    weak = sum(
        max(7 - sum(us.faces[point]), 0) * us.counts[point] * opposite(point)
        for point in POINTS
        if us.counts[point] and point > front
    )
    return (
        2 * them.pips
        + 8 * them.counts[BAR]
        - us.pips
        - 0.06 * weak
        + 0.5 * sum(map(sum, us.faces))
        + 9 * us.counts[0]
    )


def _may_go_on(state):
    """Whether plain moves can finish the turn."""
    afters = filter(None, map(state.allows, state.plain_hops()))
    return not state.dodged() or any(map(_may_go_on, afters))


def heuristic_player(situation, roll, rng):
    """Plays each set in the way that `_sensible` likes best, after passing up to five pips."""
    state, steps = throw(situation.position, roll, situation.rules.house), ()
    while state.owed():
        starts = [(state, ())]
        for shift in next_shifts(state):
            current, taken = state, ()
            # Between the thrown dice, or taken from a die in play to move further.
            while isinstance(shift.target, int) and (current := current.allows(shift)):
                taken += (shift,)
                starts.append((current, taken))
                if not isinstance(shift.source, int):
                    break
        ends = [
            (after, (*taken, hop))
            for start, taken in starts
            for hop in next_moves(start)
            if (after := start.allows(hop)) and _may_go_on(after)
        ]
        state, taken = max(
            ends,
            key=lambda end: (
                _sensible(end[0].position) + sum(d.value for d in end[0].dice if d.sets)
            ),
        )
        steps += taken
    return Play(roll, steps, state.position)
