"""A turn that is entered one action at a time."""

from collections.abc import Iterable
from typing import NamedTuple

from blotbook.analysis.rules.position import FITS, POINTS, Step, opposite
from blotbook.analysis.rules.power.judge import midway
from blotbook.analysis.rules.power.plays import Stage, next_moves, next_shifts
from blotbook.analysis.rules.power.steps import Throw
from blotbook.analysis.rules.rulings import Ruling
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Action, Charge, Roll, play_text


def _allowed(state: Throw, steps: Iterable[Step]) -> list[Action]:
    afters = ((step, state.allows(step)) for step in steps)
    return [*dict.fromkeys(Stage(state, (step,), after).action for step, after in afters if after)]


class PartialTurn(NamedTuple):
    situation: Situation
    roll: Roll
    # As they were entered, so that the last can be taken back.
    entries: tuple[tuple[Action, ...], ...] = ()

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(action for entry in self.entries for action in entry)

    @property
    def state(self) -> Throw | None:
        """The dice of power-transfer. None if no turn can begin like this."""
        return midway(self.situation.position, self.roll, self.actions, self.situation.rules.house)

    @property
    def ruling(self) -> Ruling:
        return self.situation.rules.judge(self.situation.position, self.roll, self.actions)

    @property
    def is_whole(self) -> bool:
        return self.ruling.play is not None

    @property
    def next_actions(self) -> list[Action]:
        """Moves, then transfers, then charges."""
        rules, position = self.situation.rules, self.situation.position
        if not rules.family.has_transfers:
            moves = rules.family.next_moves(position, self.roll, self.actions, rules.house)
            return [*dict.fromkeys(moves)]
        if (state := self.state) is None:
            return []
        stacks = [point for point in POINTS if state.position.them.counts[opposite(point)]]
        charges = (Charge(side, point) for side in FITS for point in stacks)
        found = _allowed(state, next_moves(state)) + _allowed(state, next_shifts(state))
        return found + [charge for charge in charges if state.allows(charge)]

    @property
    def is_possible(self) -> bool:
        """Whether a turn can begin like this."""
        if self.situation.rules.family.has_transfers:
            return self.state is not None
        return self.is_whole or bool(self.next_actions)

    @property
    def may_go_on(self) -> bool:
        """Whether a die or a button of power-transfer is left."""
        state = self.state
        if state is None or state.position.us.all_off:
            return False
        return any(die.sets for die in state.dice) or any(state.position.us.buttons)

    def then(self, actions: tuple[Action, ...]) -> "PartialTurn":
        return self._replace(entries=(*self.entries, actions))

    def without_the_last(self) -> "PartialTurn | None":
        return self._replace(entries=self.entries[:-1]) if len(self.entries) > 1 else None

    @property
    def line(self) -> str:
        return f"{self.roll}: {play_text(self.actions)}"
