"""A moment of a game as a reader is shown it: the board, the verdict and the author's words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from blotbook.analysis.decisions import GRADES, Decision
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.summaries import repair_text
from blotbook.notation.actions import pair_name
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import (
    BLACK,
    Player,
    Statement,
    Turn,
    Unreadable,
    aid_of,
)

LOST = "The replay has lost the position. This is the last board that it knew."
_AIDED = {"hint": "had a hint", "retry": "was played again after an undo"}


class Branch(NamedTuple):
    """A side line, with the author's words before its first move and after its last."""

    foreword: list[str]
    scenes: list["Scene"]
    afterword: list[str]


@dataclass
class Scene:
    anchor: str
    title: str
    # The statement, without its player, its mark, its re-roll and its remarks.
    text: str = ""
    statement: Statement | None = None
    # The turn that it is or leads to, and whether it is that turn's roll.
    turn: int = 0
    is_turn: bool = False
    # The table before the action.
    situation: Situation | None = None
    # Why that table may not be the true one.
    caution: str = ""
    play: Play | None = None
    decisions: list[Decision] = field(default_factory=list)
    mistakes: list[Decision] = field(default_factory=list)
    faults: list[Diagnostic] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    wants_diagram: bool = False
    branches: list[Branch] = field(default_factory=list)
    # The anchor of its turn, where that has no roll to take it.
    alias: str = ""
    in_side_line: bool = False

    @property
    def player(self) -> Player | None:
        return getattr(self.statement, "player", None)

    @property
    def reroll(self) -> str:
        turn = self.statement
        return (
            pair_name(turn.reroll)
            if isinstance(turn, Turn) and (turn.reroll or turn.missed)
            else ""
        )

    @property
    def is_lost(self) -> bool:
        return self.caution == LOST

    @property
    def drawn(self) -> Statement | None:
        """A play means nothing on a board that it was not made on."""
        return None if self.is_lost else self.statement

    @property
    def is_notable(self) -> bool:
        return bool(self.faults or self.mistakes)

    @property
    def loss(self) -> float:
        """Of the action itself, and not of a turn's decision against doubling."""
        return self.decisions[-1].loss if self.decisions else 0.0

    @property
    def aid_note(self) -> str:
        aid = aid_of(self.statement) if self.statement else ""
        return f"This turn {_AIDED[aid]}, so it does not count in the rating." if aid else ""

    @property
    def mark(self) -> str:
        """The author's or else, in the game as it was played, the engine's."""
        if self.faults:
            return "unreadable" if isinstance(self.statement, Unreadable) else "illegal"
        return getattr(self.statement, "mark", "") or (
            "" if self.in_side_line else self._worst_mark
        )

    @property
    def _worst_mark(self) -> str:
        return max((decision.mark for decision in self.mistakes), key=[*GRADES].index, default="")

    @property
    def grade(self) -> str:
        if self.faults:
            return "illegal"
        return GRADES[self._worst_mark] if self.mistakes else ""

    @property
    def white_wins(self) -> float | None:
        if not self.decisions:
            return None
        decision = self.decisions[-1]
        win = decision.played.chances.win
        return 1 - win if decision.player is BLACK else win


def every_scene(scenes: Iterable[Scene]) -> Iterator[Scene]:
    for scene in scenes:
        yield scene
        for branch in scene.branches:
            yield from every_scene(branch.scenes)


def repairs_text(fault: Diagnostic) -> list[str]:
    """The repairs that `check` offers."""
    repairs = (repair_text(fault, each) for each in fault.repairs[:3])
    # A line's comment is its author's own, and is not for readers.
    return [f"Repair {where}: {how.partition('#')[0].strip()}" for where, how in repairs]
