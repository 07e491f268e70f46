"""Decides whether a written power-transfer turn is legal, and if not, which rule it breaks."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from blotbook.analysis.rules.position import Hop, Lift, Play, Position, Shift, Step, fits, opposite
from blotbook.analysis.rules.power import steps as power
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.power.plays import next_moves
from blotbook.analysis.rules.power.steps import LETTERS, SENDS, Throw, find
from blotbook.analysis.rules.rulings import Foul, Ruling, hit_mark_warnings
from blotbook.notation.actions import (
    BAR,
    IN,
    OFF,
    Action,
    Answer,
    Charge,
    Leg,
    Move,
    Piece,
    Roll,
    Transfer,
    place_name,
)
from blotbook.notation.diagnostics import Code
from blotbook.notation.wording import counted, listed


class _Reading(NamedTuple):
    """One assignment of the thrown dice to the actions so far.

    A turn has at most four hops and two dice to pay for each, so readings stay few.
    """

    state: Throw
    roll: Roll
    steps: tuple[Step, ...] = ()
    # The points hit, each with its action, and how many of them were only touched in passing.
    hits: tuple[tuple[int, int], ...] = ()
    passing_hits: int = 0
    warnings: tuple[Foul, ...] = ()


# Repairs and editors replay the same turns again and again.
@lru_cache(maxsize=2048)
def judge(position: Position, roll: Roll, actions: tuple[Action, ...], house: House) -> Ruling:
    try:
        starts = _starts(position, roll, house)
        try:
            reading = _Search(compounds=False).read(starts, actions)
        except Foul as plain:
            try:
                reading = _Search(compounds=True).read(starts, actions)
            except Foul as compound:
                raise max(plain, compound, key=lambda f: _foul_rank(f, len(actions))) from None
    except Foul as foul:
        after = None if foul.code is Code.AMBIGUOUS_MOVE else _by_hand(position, actions, house)
        for move, meant in _as_tandems(actions):
            if judge(position, roll, meant, house).play:
                advice = f"to pick a die up and carry it into the hit, write `{move}`"
                advised = Foul(foul.code, f"{foul.message}; {advice}", foul.action)
                return Ruling(None, after, advised)
        return Ruling(None, after, foul)
    marks = {
        leg.to: index
        for index, action in enumerate(actions)
        if type(action) is Move
        for leg in action.legs
        if leg.hit
    }
    warnings = reading.warnings
    if marks or reading.hits:
        warnings += hit_mark_warnings(dict(reading.hits), marks)
    after = reading.state.position
    return Ruling(Play(reading.roll, reading.steps, after), after, None, warnings)


def _as_tandems(actions: tuple[Action, ...]) -> Iterator[tuple[Move, tuple[Action, ...]]]:
    """The turn with `24/22 22/19` or `24/22/19` read as `24+22/19`, and that move."""
    for index, (first, second) in enumerate(zip(actions, (*actions[1:], None), strict=False)):
        if not isinstance(first, Move) or first.times > 1:
            continue
        stop = Piece(first.legs[0].to)
        if first.legs[1:]:
            move = Move(first.piece, (first.legs[1]._replace(pickups=(stop,)), *first.legs[2:]))
            yield move, (*actions[:index], move, *actions[index + 1 :])
        elif isinstance(second, Move) and second.piece.place == stop.place and second.times == 1:
            leg = second.legs[0]._replace(pickups=(second.piece, *second.legs[0].pickups))
            move = Move(first.piece, (leg, *second.legs[1:]))
            yield move, (*actions[:index], move, *actions[index + 2 :])


def midway(position: Position, roll: Roll, begun: tuple[Action, ...], house: House) -> Throw | None:
    """The table after these actions, if a turn may begin with them."""
    try:
        return _Search(compounds=True).follow(_starts(position, roll, house), begun)[0].state
    except Foul:
        return None


def completions(
    position: Position, roll: Roll, begun: tuple[Action, ...], house: House
) -> Iterator[Move]:
    """The single moves that could follow these actions."""
    try:
        states = _Search(compounds=False).follow(_starts(position, roll, house), begun)
    except Foul:
        return
    for state, *_ in states[:2]:
        for hop in state.plain_hops():
            if after := state.allows(hop):
                hit = after.position.them is not state.position.them
                piece = Piece(hop.source, 0 if hop.source == IN else hop.face)
                yield Move(piece, (Leg(hop.target, hit),))


def _starts(position: Position, roll: Roll, house: House) -> list[_Reading]:
    rolls = power.red_choices(position, roll)
    return [_Reading(power.throw(position, marked, house), marked) for marked in rolls]


def _foul_rank(foul: Foul, actions: int) -> tuple[int, bool]:
    """Ranks the fouls of different readings: the furthest and most specific is reported."""
    return actions if foul.action is None else foul.action, foul.code is not Code.WRONG_DISTANCE


class _Search:
    def __init__(self, *, compounds: bool) -> None:
        self.compounds = compounds
        self.index = 0
        self.fouls: list[Foul] = []

    def follow(self, readings: list[_Reading], actions: tuple[Action, ...]) -> list[_Reading]:
        for self.index, action in enumerate(actions):
            for _ in range(action.times if type(action) is Move else 1):
                self.fouls = []
                readings = [onward for r in readings for onward in self._apply(r, action)]
                if not readings:
                    foul = max(self.fouls, key=lambda f: f.code is not Code.WRONG_DISTANCE)
                    raise Foul(foul.code, foul.message, self.index)
        return readings

    def read(self, starts: list[_Reading], actions: tuple[Action, ...]) -> _Reading:
        """The one reading that is a whole legal turn."""
        readings = self.follow(starts, actions)
        ended = [reading for reading in readings if reading.state.may_end()]
        if not ended:
            raise _unplayed(min((reading.state for reading in readings), key=Throw.dodged))
        quiet = [reading for reading in ended if not reading.passing_hits] or ended
        if any(reading.state.position != quiet[0].state.position for reading in quiet[1:]):
            message = "the dice can make this move in two ways that end differently: write each leg"
            moves = [i for i, action in enumerate(actions) if type(action) is Move]
            raise Foul(Code.AMBIGUOUS_MOVE, message, moves[0])
        return quiet[0]

    def _apply(self, reading: _Reading, action: Action) -> list[_Reading]:
        try:
            if type(action) is Move:
                return self._move(reading, action)
            if type(action) is Transfer:
                return [_transfer(reading, action)]
            assert isinstance(action, Charge | Answer)
            return [self._button(reading, action)]
        except Foul as foul:
            self.fouls.append(foul)
            return []

    def _button(self, reading: _Reading, action: Charge | Answer) -> _Reading:
        step = Lift(action.point) if isinstance(action, Answer) else action
        state = reading.state.take(step)
        warnings = reading.warnings
        if isinstance(action, Charge) and not state.house.declared_answers:
            stack = state.position.them.faces[opposite(action.point)]
            if fits(stack, action.button):
                message = f"{{them}}'s stack is already {action.button}, so the button is wasted"
                warnings += (Foul(Code.WASTED_CHARGE, message, self.index),)
        return reading._replace(state=state, steps=(*reading.steps, step), warnings=warnings)

    def _move(self, reading: _Reading, move: Move) -> list[_Reading]:
        piece = move.piece
        if piece.place != IN:
            piece = find(reading.state.position.us, piece)
        travellers = [(reading, piece)]
        for leg in move.legs:
            travellers = [arrival for each in travellers for arrival in self._leg(*each, leg)]
        return [reading for reading, _ in travellers]

    def _leg(self, reading: _Reading, piece: Piece, leg: Leg) -> Iterator[tuple[_Reading, Piece]]:
        state = reading.state
        reached = False
        for index, die in enumerate(state.dice):
            if not die.sets or (piece.place == IN and piece.face not in (0, die.value)):
                continue
            stop = max(state.target(piece.place, die.value), OFF)
            passing = stop != leg.to
            if stop < leg.to:
                continue
            if passing and (leg.pickups or not self._reaches(state, index, stop, leg)):
                continue
            reached = True
            face = piece.face or die.value
            try:
                pickups = _pickups(state.position, leg) if leg.pickups else ()
                hop = Hop(piece.place, stop, face, pickups, index)
                after = state.hop(hop)
            except Foul as foul:
                self.fouls.append(foul)
                continue
            hit = after.position.them is not state.position.them
            onward = _Reading(
                after,
                reading.roll,
                (*reading.steps, hop),
                (*reading.hits, (stop, self.index)) if hit else reading.hits,
                reading.passing_hits + (hit and passing),
                reading.warnings,
            )
            if passing:
                yield from self._leg(onward, Piece(stop, face), leg)
            else:
                yield onward, Piece(stop, face)
        if not reached:
            self.fouls.append(_wrong_distance(state, piece, leg))

    def _reaches(self, state: Throw, index: int, stop: int, leg: Leg) -> bool:
        """Whether the other sets could finish a compound, so that a foul on the way is real."""
        if not self.compounds:
            return False
        dice = [die.spent() if i == index else die for i, die in enumerate(state.dice)]
        totals = {0}
        for die in dice:
            runs = [die.value + die.thrown * extra for extra in range(die.sets)]
            totals |= {total + run for total in totals for run in runs}
        return max(totals) >= stop if leg.to == OFF else stop - leg.to in totals


def _pickups(position: Position, leg: Leg) -> tuple[Piece, ...]:
    return tuple(find(position.us, piece) for piece in leg.pickups)


def _transfer(reading: _Reading, transfer: Transfer) -> _Reading:
    state = reading.state
    source, target, pips = transfer
    if isinstance(source, Piece) and isinstance(target, Piece):
        raise Foul(Code.TRANSFER_SOURCE, _no_thrown_die(state, source, target))
    if source == target:
        raise Foul(Code.TRANSFER_SOURCE, f"die {source} cannot send pips to itself")
    us = state.position.us
    giver, taker = (
        LETTERS.index(e) if isinstance(e, str) else find(us, e) for e in (source, target)
    )
    steps = reading.steps
    for sent in range(pips):
        if sent and isinstance(giver, int):
            is_spent = state.dice[giver].sets < reading.state.dice[giver].sets
            if is_spent:
                message = f"die {source} has only {counted(sent, 'pip')} to send"
                raise Foul(Code.TRANSFER_RANGE, message)
        shift = Shift(
            giver if isinstance(giver, int) else Piece(giver.place, giver.face - sent),
            taker if isinstance(taker, int) else Piece(taker.place, taker.face + sent),
        )
        state = state.shift(shift)
        steps += (shift,)
    return _Reading(state, reading.roll, steps, *reading[3:])


def _no_thrown_die(state: Throw, source: Piece, target: Piece) -> str:
    message = "pips never pass directly between dice in play: one end must be thrown die a or b"
    shown = [die.value for die in state.dice]
    for letters, values in (("a>b", shown), ("b>a", shown[::-1])):
        if [source.place, target.place] == values and not (source.face or target.face):
            return f"bare numbers are points: to pass pips between the thrown dice, write {letters}"
    return message


def _wrong_distance(state: Throw, piece: Piece, leg: Leg) -> Foul:
    name = f"{piece}/{place_name(leg.to)}"
    pips = state.target(piece.place, 0) - leg.to
    left = [f"{LETTERS[i]} shows {die.value}" for i, die in enumerate(state.dice) if die.sets]
    if pips <= 0:
        return Foul(Code.WRONG_DISTANCE, f"{name} does not move forward")
    but = listed(left) if left else "no thrown die is left"
    return Foul(Code.WRONG_DISTANCE, f"{name} is {counted(pips, 'pip')}, but {but}")


def _unplayed(state: Throw) -> Foul:
    if hop := state.owed():
        example = f"{place_name(hop.source)}/{place_name(hop.target)}"
        shown = f"die {LETTERS[hop.die]} shows {state.dice[hop.die].value}"
        return Foul(Code.UNPLAYED_DIE, f"{shown} and can still play {example}")
    index = state.dodged()[0]
    die = state.dice[index]
    traded = f"die {LETTERS[index]} has {'sent' if die.direction == SENDS else 'received'} pips"
    hops = (hop for hop in next_moves(state) if type(hop) is Hop and hop.die == index)
    carrying = next(filter(state.allows, hops), None)
    way = f"as in {carrying}" if carrying else f"but the {die.value} that it shows has no move"
    return Foul(Code.UNPLAYED_DIE, f"{traded}, so it must be played, {way}")


def _by_hand(position: Position, actions: tuple[Action, ...], house: House) -> Position | None:
    """The position after doing what is written, whatever the dice allow, if it can be done."""
    try:
        for action in actions:
            if isinstance(action, Move):
                for _ in range(action.times):
                    position = _move_by_hand(position, action, house)
            elif isinstance(action, Transfer):
                us = position.us
                for end, change in ((action.source, -action.pips), (action.target, action.pips)):
                    if isinstance(end, Piece):
                        us = power.refaced(us, find(us, end), change, house)
                position = Position(us, position.them)
            elif isinstance(action, Charge):
                position = power.charged(position, action, house)
            else:
                position = power.lifted(position, action.point, house)
    except Foul:
        return None
    # A button cannot lie on a point that its stack has left.
    charges = tuple(charge for charge in position.us.charges if position.us.counts[charge.point])
    return Position(position.us._replace(charges=charges), position.them)


def _move_by_hand(position: Position, move: Move, house: House) -> Position:
    place, face = move.piece if move.piece.place == IN else find(position.us, move.piece)
    face = face or BAR - house.enter_24 - move.legs[0].to
    if not 1 <= face <= 6:
        raise Foul(Code.WRONG_DISTANCE, "no face enters there")
    for leg in move.legs:
        position = power.carried(position, Hop(place, leg.to, face, _pickups(position, leg)))
        place = leg.to
    return position
