"""The engine's advice on one position, for `hint` and `record`."""

from collections.abc import Callable
from itertools import product
from math import hypot
from typing import NamedTuple

from blotbook.analysis.engine.advice import Candidate, CubeAdvice
from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.decisions import LEAST_LOSS, Decision, Option, mark_of
from blotbook.analysis.review.grading import cube_decision, split_loss, worth_listing
from blotbook.analysis.review.reasons import reason
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll
from blotbook.notation.records import NOWHERE, Score, ToPlay

MOST_AWAY = 7


class AtScore(NamedTuple):
    # None if the cube is dead, or if the roll is not known.
    cube: CubeAdvice | None
    best: Candidate | None


class Hint(NamedTuple):
    level: str
    situation: Situation
    # The table as the cube was decided on, which is before any double that the turn began with.
    cube_situation: Situation
    cube: CubeAdvice | None
    candidates: list[Candidate]
    exhaustive: bool = True
    # The user's own play, and its loss by part.
    played: Candidate | None = None
    parts: dict[str, float] | None = None
    take_point: float | None = None
    # The user's own cube action.
    action: str | None = None
    # The advice by the points that the player on turn and the other need.
    scores: dict[Score, AtScore] | None = None
    # The least loss of the user's play that the search is sure of.
    sure_loss: float = 0.0

    @property
    def mark(self) -> str:
        """For the user's own play or cube action."""
        sure_loss = self.cube.significant_loss if self.action and self.cube else self.sure_loss
        return mark_of(sum((self.parts or {}).values()), sure_loss)

    @property
    def doubled(self) -> bool:
        """Whether a double has been offered, so that the decision is the other player's."""
        return self.situation.doubler is not None


def advise(
    engine: Engine,
    situation: Situation,
    roll: Roll | None,
    *,
    count: int = 5,
    played: Play | None = None,
    before_double: Situation | None = None,
) -> Hint:
    """Where pairs are held, a roll narrows the advice to that pair."""
    hint = Hint(engine.level, situation, before_double or situation, None, [])
    if situation.doubler is not None or not (roll or situation.hand):
        return _with_cube(engine, hint, engine.cube(hint.cube_situation))
    # One play alone would not be searched as a list is, and would get other figures.
    ranking = engine.rank(situation, roll, played=played, count=max(count, 2))
    ranked = [c for c in ranking.candidates if not roll or c.play.roll.pair == roll.pair]
    listed = [*worth_listing(situation, ranked, count), ranking.played]
    shown = [c for c in ranking.candidates if any(c is each for each in listed)]
    parts = split_loss(situation, ranking.candidates, ranking.played) if ranking.played else None
    cube = (not before_double and ranking.cube) or engine.cube(hint.cube_situation)
    hint = hint._replace(
        candidates=shown, exhaustive=ranking.exhaustive, played=ranking.played, parts=parts
    )
    return _with_cube(engine, hint._replace(sure_loss=ranking.significant_loss), cube)


def _with_cube(engine: Engine, hint: Hint, cube: CubeAdvice | None) -> Hint:
    point = engine.take_point(hint.cube_situation, cube.chances, cube.take) if cube else None
    return hint._replace(cube=cube, take_point=point)


def hint_reason(hint: Hint, names: tuple[str, str]) -> str:
    """Why the best play beats the user's own, or else the next best. Without plays, the cube's."""
    situation = hint.situation
    if hint.action or not hint.candidates:
        return _cube_reason(hint, names)
    best, *others = hint.candidates
    is_worse = hint.played and hint.played.equity < best.equity
    rival = hint.played if is_worse else next(iter(others), None)
    if rival is None or best.equity - rival.equity < LEAST_LOSS:
        return ""
    event = Event(ToPlay(NOWHERE, situation.player), situation, 0)
    options = Option.of(best, situation), Option.of(rival, situation)
    parts = split_loss(situation, hint.candidates, rival)
    return reason(Decision(event, situation.player, options[1], options, parts), names)


def _cube_reason(hint: Hint, names: tuple[str, str]) -> str:
    if hint.cube is None:
        return ""
    table = hint.cube_situation._replace(doubler=None)
    answering = hint.action in hint.cube.choices(answering=True) if hint.action else hint.doubled
    choices = hint.cube.choices(answering=answering)
    best, second, *_ = sorted(choices, key=choices.__getitem__, reverse=True)
    player = table.player.opponent if answering else table.player
    event = Event(ToPlay(NOWHERE, player), table, 0)
    rival = second if hint.action in (None, best) else str(hint.action)
    return reason(cube_decision(event, rival, hint.cube, answering=answering), names)


def with_action(hint: Hint, action: str) -> Hint:
    """The hint with the user's cube action graded. Raises `ValueError` if it cannot be taken."""
    assert hint.cube is not None
    choices = hint.cube.choices(answering=action not in hint.cube.choices(answering=False))
    if action not in choices:
        raise ValueError("these rules have no beavers")
    return hint._replace(action=action, parts={"cube": max(choices.values()) - choices[action]})


def with_scores(engine: Engine, hint: Hint, roll: Roll | None) -> Hint:
    """The same position at each score. One that a player needs 1 at is after the Crawford game."""
    scores = {}
    for needs in product(range(1, MOST_AWAY + 1), repeat=2):
        before, table = (each.at_score(*needs) for each in (hint.cube_situation, hint.situation))
        cube = engine.cube(before) if engine.is_cube_alive(before) else None
        best = None
        if hint.candidates:
            ranked = engine.rank(table, roll).candidates
            best = next(each for each in ranked if not roll or each.play.roll.pair == roll.pair)
        scores[needs[0], needs[1]] = AtScore(cube, best)
    return hint._replace(scores=scores)


def rolled_out(
    engine: Engine, hint: Hint, trials: int, seed: int, advance: Callable[[int], None]
) -> Hint:
    """The hint with each candidate and the cube played out. `advance` hears of each candidate."""
    rolled, played = [], None
    for candidate in hint.candidates:
        rolled.append(engine.roll_out(hint.situation, candidate, trials, seed))
        played = rolled[-1] if candidate is hint.played else played
        advance(1)
    rolled.sort(key=lambda candidate: -candidate.equity)
    hint = hint._replace(candidates=rolled, played=played)
    if played and played.errors and rolled[0].errors:
        parts = split_loss(hint.situation, rolled, played)
        error = hypot(rolled[0].errors[0], played.errors[0])
        hint = hint._replace(parts=parts, sure_loss=2 * error)
    return _with_cube(engine, hint, engine.roll_out_cube(hint.cube_situation, trials, seed))
