"""A turn that is made by pointing: where each piece, pip or button can go next."""

from collections.abc import Iterator
from typing import NamedTuple

from blotbook.analysis.rules.checkers.moves import after_hop, dice_of, next_hops
from blotbook.analysis.rules.position import (
    FITS,
    POINTS,
    Hop,
    Lift,
    Play,
    Position,
    Step,
    opposite,
)
from blotbook.analysis.rules.power.plays import Stage, next_shifts
from blotbook.analysis.rules.power.steps import LETTERS, Throw, throw
from blotbook.analysis.rules.rulings import Foul, Ruling
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, IN, OFF, Action, Charge, Leg, Move, Piece, Roll, Transfer

End = Piece | str
"""What can be pointed at: a place, a die in that place, or a thrown die by its letter."""


class Way(NamedTuple):
    # None for a button, which only goes on a point or comes off one.
    source: End | None
    target: End
    after: "Midway"


class Midway(NamedTuple):
    """Unlike a typed turn, it knows which die has paid for each move."""

    situation: Situation
    roll: Roll
    position: Position
    # The dice that are left for checkers, or else the thrown dice of power-transfer.
    dice: tuple[int, ...] = ()
    state: Throw | None = None
    actions: tuple[Action, ...] = ()
    # The last step, and the turn before it.
    step: Step | None = None
    before: "Midway | None" = None
    # A rule has been broken, so the dice no longer say what may follow.
    is_illegal: bool = False

    @classmethod
    def start(cls, table: Situation, roll: Roll) -> "Midway":
        position, rules = table.position, table.rules
        if rules.family.has_transfers:
            marked = rules.family.marked_roll(position, roll)
            return cls(table, marked, position, state=throw(position, marked, rules.house))
        return cls(table, roll, position, dice_of(roll))

    @classmethod
    def of(cls, table: Situation, play: Play) -> "Midway":
        turn = cls.start(table, play.roll)
        for step in play.steps:
            if turn.state:
                turn = turn.then(step)
            else:
                turn = next(after for after in turn._checker_hops() if after.step == step)
        return turn

    @property
    def ruling(self) -> Ruling:
        return self.situation.rules.judge(self.situation.position, self.roll, self.actions)

    def ways(self) -> list[Way]:
        if self.is_illegal or self.position.us.all_off:
            return []
        return [*self._power_ways(self.state)] if self.state else self._checker_ways()

    def _checker_hops(self, source: int | None = None) -> Iterator["Midway"]:
        for hop, left in next_hops(self.position, self.dice):
            if source in (None, hop.source):
                after = after_hop(self.position, hop)
                move = Move(Piece(hop.source), (Leg(hop.target, after.them != self.position.them),))
                yield Midway(*self[:2], after, left, None, (*self.actions, move), hop, self)

    def _checker_ways(self) -> list[Way]:
        """One checker may use several dice. Routes count as different only if their hits do."""
        found: dict[object, Way] = {}
        routes = [(after.step, after) for after in self._checker_hops()]
        for first, after in routes:
            assert isinstance(first, Hop)
            assert isinstance(after.step, Hop)
            source, target = Piece(first.source), after.step.target
            way = Way(source, Piece(target), after._replace(before=self))
            found.setdefault((source, after.position), way)
            if target != OFF:
                routes += [(first, onward) for onward in after._checker_hops(target)]
        return [*found.values()]

    def then(self, step: Step) -> "Midway":
        """One step of power-transfer. Raises `Foul`."""
        assert self.state
        after = self.state.take(step)
        actions = (*self.actions, Stage(self.state, (step,), after).action)
        return Midway(*self[:2], after.position, (), after, actions, step, self)

    def passed(self, hop: Hop) -> list[Piece]:
        """The dice that a move could pick up."""
        us = self.position.us
        between = range(min(hop.source, BAR) - 1, hop.target, -1)
        return [Piece(at, face) for at in between if not us.is_charged(at) for face in us.faces[at]]

    def _with_fewest_pickups(self, hop: Hop) -> Hop:
        """With just enough to hit, if the die is too weak alone."""
        defence = sum(self.position.them.faces[opposite(hop.target)]) if hop.target else 0
        pickups: list[Piece] = []
        for piece in sorted(self.passed(hop), key=lambda piece: -piece.face):
            if hop.face + sum(each.face for each in pickups) < defence:
                pickups.append(piece)
        return hop._replace(pickups=tuple(pickups))

    def _power_ways(self, state: Throw) -> Iterator[Way]:
        def urgency(hop: Hop) -> tuple[bool, bool, int, int]:
            """Of two dice that could pay, the one that is less use for anything else goes first."""
            die = state.dice[hop.die]
            return not die.bound, not die.red, die.value, -die.sets

        paid = set()
        for hop in map(self._with_fewest_pickups, sorted(state.plain_hops(), key=urgency)):
            if state.allows(hop):
                after, target = self.then(hop), Piece(hop.target)
                if hop.source == IN:
                    yield Way(LETTERS[hop.die], target, after)
                if hop[:3] not in paid:
                    paid.add(hop[:3])
                    yield Way(Piece(hop.source, 0 if hop.source == IN else hop.face), target, after)
        for shift in filter(state.allows, next_shifts(state)):
            giver, taker = (LETTERS[end] if isinstance(end, int) else end for end in shift)
            yield Way(giver, taker, self.then(shift))
        us, them = self.position
        charges = (Charge(side, at) for at in POINTS if them.counts[opposite(at)] for side in FITS)
        lifts = map(Lift, dict.fromkeys(charge.point for charge in us.charges))
        buttons: list[Charge | Lift] = [*charges, *lifts]
        for button in filter(state.allows, buttons):
            yield Way(None, Piece(button.point), self.then(button))

    def written(self, source: End, target: End) -> Action:
        """What pointing from one to the other would say, legal or not."""
        if isinstance(target, str):
            return Transfer(source, target)
        us, them = self.position
        if isinstance(source, str):
            if target.place < IN and us.faces[target.place]:
                return Transfer(
                    source, Piece(target.place, target.face or us.faces[target.place][-1])
                )
            source = Piece(IN)
        hit = target.place in POINTS and them.counts[opposite(target.place)] > 0
        return Move(source, (Leg(target.place, hit),))

    def by_hand(self, action: Action) -> "Midway":
        """After an action that breaks a rule. Raises `Foul` if no board could show it."""
        turn = self._replace(actions=(*self.actions, action), step=None, before=self)
        _, after, foul, _ = turn.ruling
        if after is None:
            assert foul
            raise foul
        return turn._replace(position=after, is_illegal=True)

    def foul_of(self, action: Action) -> Foul | None:
        """The rule that keeps an action from coming next."""
        return self._replace(actions=(*self.actions, action)).ruling.foul
