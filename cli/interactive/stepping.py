"""A power-transfer turn that is entered one action at a time."""

from collections.abc import Iterator
from textwrap import fill
from typing import NamedTuple

from blotbook.analysis.rules.position import POINTS, Step, opposite
from blotbook.analysis.rules.power.judge import midway
from blotbook.analysis.rules.power.plays import Stage, next_moves, next_shifts
from blotbook.analysis.rules.power.steps import Throw
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.narration import thrown_text
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import columns
from blotbook.notation.actions import Action, Charge, Roll, play_text
from blotbook.notation.wording import listed

_MOST_LISTED = 30


def _legal(state: Throw, steps: Iterator[Step]) -> list[str]:
    afters = ((step, state.allows(step)) for step in steps)
    return [
        *dict.fromkeys(str(Stage(state, (step,), after).action) for step, after in afters if after)
    ]


def _charges(state: Throw) -> list[str]:
    stacks = [point for point in POINTS if state.position.them.counts[opposite(point)]]
    sides = [
        f"{side}@"
        for side in ("high", "low", "even", "odd")
        if any(state.allows(Charge(side, point)) for point in stacks)
    ]
    return [f"{listed(sides, 'or')} and then {listed(stacks, 'or')}"] if sides else []


def choices_text(state: Throw) -> str:
    """The thrown dice, and what can be done next."""
    kinds = {
        "Move": _legal(state, next_moves(state)),
        "Pass a pip": _legal(state, next_shifts(state)),
        "Charge": _charges(state),
    }
    lines = [f"Dice: {thrown_text(state)}."]
    for kind, texts in kinds.items():
        shown = [*texts[:_MOST_LISTED], "and more"] if len(texts) > _MOST_LISTED else texts
        if shown:
            lines.append(fill(f"{kind}: {'  '.join(shown)}", columns(), subsequent_indent="    "))
    return "\n".join(lines)


class PartialTurn(NamedTuple):
    situation: Situation
    roll: Roll
    # As they were entered, so that the last can be taken back.
    entries: tuple[tuple[Action, ...], ...]

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(action for entry in self.entries for action in entry)

    @property
    def state(self) -> Throw | None:
        """None if no turn can begin like this."""
        return midway(self.situation.position, self.roll, self.actions, self.situation.rules.house)

    @property
    def is_whole(self) -> bool:
        situation = self.situation
        return situation.rules.judge(situation.position, self.roll, self.actions).play is not None

    @property
    def may_go_on(self) -> bool:
        """Whether a die or a button is left."""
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

    def text(self, names: tuple[str, str]) -> str:
        state = self.state
        assert state
        board = draw_board(self.situation.with_position(state.position), names)
        if self.is_whole:
            then = "Enter ends the turn, and `undo` takes the last action back."
        elif _legal(state, next_moves(state)) or _legal(state, next_shifts(state)):
            then = "Type the next action, or `undo` to take the last one back."
        else:
            then = "No legal turn goes on from here, so `undo` the last action."
        return f"\n{board}\n{choices_text(state)}\n{then}"
