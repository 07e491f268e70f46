"""Lists power-transfer turns, and writes one down in the fewest words."""

from collections.abc import Iterator
from itertools import combinations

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
        if state.position not in results and not state.owed():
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


def _continues(first: Step, second: Shift) -> bool:
    """Whether two shifts pass pips between the same two dice."""
    if not isinstance(first, Shift):
        return False
    source, target = first
    return second == Shift(
        source if isinstance(source, int) else Piece(source.place, source.face - 1),
        target if isinstance(target, int) else Piece(target.place, target.face + 1),
    )


def notate(position: Position, play: Play, house: House) -> tuple[Action, ...]:
    state = power.throw(position, play.roll, house)
    actions: list[Action] = []
    # The step that the last action ended with, while that action can still grow.
    previous: Step | None = None
    for step in play.steps:
        us, after = state.position.us, state.take(step)
        last = actions[-1] if actions else None
        if isinstance(step, Hop):
            hit = after.position.them is not state.position.them
            leg = Leg(step.target, hit, tuple(_named(us, piece) for piece in step.pickups))
            piece = Piece(step.source, step.face)
            move = Move(_named(us, piece), (leg,))
            arrived = isinstance(previous, Hop) and piece == (previous.target, previous.face)
            if isinstance(last, Move) and last.times == 1 and arrived and not leg.pickups:
                actions[-1] = last._replace(legs=(*last.legs, leg))
            elif isinstance(last, Move) and last[:2] == move[:2]:
                actions[-1] = last._replace(times=last.times + 1)
            else:
                actions.append(move)
        elif isinstance(step, Shift):
            if isinstance(last, Transfer) and previous and _continues(previous, step):
                actions[-1] = last._replace(pips=last.pips + 1)
            else:
                ends = [LETTERS[end] if isinstance(end, int) else _named(us, end) for end in step]
                actions.append(Transfer(ends[0], ends[1]))
        else:
            actions.append(Answer(step.point) if isinstance(step, Lift) else step)
        emptied = isinstance(step, Shift) and any(
            old.sets != new.sets for old, new in zip(state.dice, after.dice, strict=True)
        )
        state, previous = after, None if emptied else step
    return tuple(actions)
