"""The engine's advice on one position."""

from collections.abc import Mapping
from typing import NamedTuple

from blotbook.analysis.decisions import Decision, Option, cube_decision
from blotbook.analysis.engine.advice import CubeAdvice
from blotbook.analysis.reasons.wording import reason
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.running.failures import Failure
from blotbook.analysis.store.answers import (
    play_of,
    question,
    table_of,
)
from blotbook.notation.actions import Roll
from blotbook.notation.records import NOWHERE, Player, Score, ToPlay

MOST_AWAY = 7


def _event(table: Situation, player: Player) -> Event:
    return Event(ToPlay(NOWHERE, player), table, 0)


class Question(NamedTuple):
    situation: Situation
    # Where pairs are held, a roll narrows the advice to that pair.
    roll: Roll | None = None
    level: str = "normal"
    top: int = 5
    # The table before any double that the turn began with.
    before_double: Situation | None = None
    # The user's own play, or cube action.
    played: Play | None = None
    action: str | None = None
    scores: bool = False
    rollout: int | None = None
    seed: int = 0

    @property
    def cube_situation(self) -> Situation:
        return self.before_double or self.situation

    @property
    def event(self) -> Event:
        return _event(self.situation, self.situation.player)

    @property
    def key(self) -> bytes:
        tables = table_of(self.situation), self.before_double and table_of(self.before_double)
        own = self.played and (str(self.played.roll), play_of(self.played))
        options = self.level, self.top, self.scores, self.rollout, self.seed
        return question("hint", *tables, str(self.roll), own, options)


class AtScore(NamedTuple):
    # None if the cube is dead, or if the roll is not known.
    cube: CubeAdvice | None
    best: Option | None


class Hint(NamedTuple):
    asked: Question
    cube: CubeAdvice | None = None
    take_point: float | None = None
    # The choice of play, if there is one, and the best play beside the one that it is said to beat.
    decision: Decision | None = None
    contrast: Decision | None = None
    # The advice by the points that the player on turn and the other need.
    scores: Mapping[Score, AtScore] = {}

    @property
    def situation(self) -> Situation:
        return self.asked.situation

    @property
    def plays(self) -> tuple[Option, ...]:
        """Best first."""
        return self.decision.options if self.decision else ()

    @property
    def doubled(self) -> bool:
        """Whether a double has been offered, so that the decision is the other player's."""
        return self.situation.doubler is not None

    def _cube_decision(self, cube: CubeAdvice, action: str | None) -> Decision:
        """With no action, the second best is taken."""
        asked, table = self.asked.action, self.asked.cube_situation._replace(doubler=None)
        answering = asked not in cube.choices(answering=False) if asked else self.doubled
        choices = cube.choices(answering=answering)
        if action and action not in choices:
            raise Failure("these rules have no beavers")
        chosen = action or sorted(choices, key=choices.__getitem__, reverse=True)[1]
        event = _event(table, table.player.opponent if answering else table.player)
        return cube_decision(event, chosen, cube, answering=answering)

    @property
    def graded(self) -> Decision | None:
        """The user's own cube action or play."""
        if self.asked.action and self.cube:
            return self._cube_decision(self.cube, self.asked.action)
        return self.decision if self.decision and self.decision.own else None

    def reason(self, names: tuple[str, str] = ("White", "Black")) -> str:
        """Why the best choice beats the user's own, or else the next best."""
        contrast = self.contrast
        if self.cube and (self.asked.action or not self.decision):
            graded = self.graded
            contrast = graded if graded and graded.loss else self._cube_decision(self.cube, None)
        return reason(contrast, names) if contrast else ""
