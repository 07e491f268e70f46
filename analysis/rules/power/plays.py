"""Lists power-transfer turns, and writes one down in the fewest words."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from blotbook.analysis.rules.position import POINTS, Hop, Lift, Play, Position, Shift, Side, Step
from blotbook.analysis.rules.power import steps as power
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.power.steps import LETTERS, Throw
from blotbook.notation.actions import BAR, IN, OFF, Action, Answer, Leg, Move, Piece, Roll, Transfer

_Line = tuple[Throw, Roll, tuple[Step, ...]]


def next_moves(state: Throw) -> Iterator[Hop | Lift]:
    """The moves that are worth trying next. Not all of them are legal."""
    us, them = state.position
    hops = list(state.plain_hops())
    yield from hops
    for hop in hops:
        if hop.target != OFF and (state.house.free_tandem or them.counts[25 - hop.target]):
            between = range(hop.target + 1, min(hop.source, BAR))
            passed = [Piece(point, face) for point in reversed(between) for face in us.faces[point]]
            for count in range(1, len(passed) + 1):
                for pickups in dict.fromkeys(combinations(passed, count)):
                    yield hop._replace(pickups=pickups)
    if state.house.declared_answers:
        yield from dict.fromkeys(Lift(charge.point) for charge in us.charges)


def next_shifts(state: Throw) -> Iterator[Shift]:
    us = state.position.us
    thrown = [index for index, die in enumerate(state.dice) if die.sets]
    pieces = [Piece(place, f) for place in (BAR, *POINTS) for f in dict.fromkeys(us.faces[place])]
    for die in thrown:
        yield from (Shift(die, other) for other in thrown if other != die)
        for piece in pieces:
            yield Shift(die, piece)
            yield Shift(piece, die)


def legal_plays(position: Position, roll: Roll, house: House) -> Iterator[Play]:
    """One play for each result without new charges, those that transfer the fewest pips first.

    There can be millions, so they are found only as they are asked for.
    """
    seen: set[Throw] = set()
    results: set[Position] = set()

    def spread(line: _Line, level: list[_Line]) -> Iterator[Play]:
        state, marked, steps = line
        if state in seen:
            return
        seen.add(state)
        level.append(line)
        if state.position not in results and state.may_end():
            results.add(state.position)
            yield Play(marked, steps, state.position)
        for hop in next_moves(state):
            if after := state.allows(hop):
                yield from spread((after, marked, (*steps, hop)), level)

    level: list[_Line] = []
    for marked in power.red_choices(position, roll):
        yield from spread((power.throw(position, marked, house), marked, ()), level)
    while level:
        previous, level = level, []
        for state, marked, steps in previous:
            for shift in next_shifts(state):
                if after := state.allows(shift):
                    yield from spread((after, marked, (*steps, shift)), level)


def _named(us: Side, piece: Piece) -> Piece:
    """The piece without its face, where every die in that place shows the same."""
    mixed = piece.place != IN and len(set(us.faces[piece.place])) > 1
    return piece if mixed else Piece(piece.place)


def _continues(first: Step, second: Step) -> bool:
    """Whether two shifts pass pips between the same two dice."""
    if not isinstance(first, Shift):
        return False
    source, target = first
    return second == Shift(
        source if isinstance(source, int) else Piece(source.place, source.face - 1),
        target if isinstance(target, int) else Piece(target.place, target.face + 1),
    )


class Stage(NamedTuple):
    """One hop, one button, or the pips that pass between two dice in one go."""

    before: Throw
    steps: tuple[Step, ...]
    after: Throw

    @property
    def hits(self) -> bool:
        return self.after.position.them.counts != self.before.position.them.counts

    @property
    def spends_a_set(self) -> bool:
        return [die.sets for die in self.before.dice] != [die.sets for die in self.after.dice]

    @property
    def action(self) -> Action:
        us, step = self.before.position.us, self.steps[0]
        if isinstance(step, Hop):
            leg = Leg(step.target, self.hits, tuple(_named(us, piece) for piece in step.pickups))
            return Move(_named(us, Piece(step.source, step.face)), (leg,))
        if isinstance(step, Shift):
            source, target = (LETTERS[e] if isinstance(e, int) else _named(us, e) for e in step)
            return Transfer(source, target, len(self.steps))
        return Answer(step.point) if isinstance(step, Lift) else step


def stages(position: Position, play: Play, house: House) -> list[Stage]:
    state = power.throw(position, play.roll, house)
    found: list[Stage] = []
    for step in play.steps:
        before, state = state, state.take(step)
        last = found[-1] if found else None
        if last and _continues(last.steps[-1], step) and not last.spends_a_set:
            found[-1] = Stage(last.before, (*last.steps, step), state)
        else:
            found.append(Stage(before, (step,), state))
    return found


def _travels_on(first: Step | None, second: Step) -> bool:
    if not (isinstance(first, Hop) and isinstance(second, Hop)) or second.pickups:
        return False
    return (second.source, second.face) == (first.target, first.face)


def notate(position: Position, play: Play, house: House) -> tuple[Action, ...]:
    actions: list[Action] = []
    previous: Step | None = None
    for stage in stages(position, play, house):
        step, action, last = stage.steps[0], stage.action, actions[-1] if actions else None
        if not (isinstance(last, Move) and isinstance(action, Move)):
            actions.append(action)
        elif last.times == 1 and _travels_on(previous, step):
            actions[-1] = last._replace(legs=last.legs + action.legs)
        elif last[:2] == action[:2]:
            actions[-1] = last._replace(times=last.times + 1)
        else:
            actions.append(action)
        previous = step
    return tuple(actions)
