"""The engine's advice on one position, for `hint` and `record`."""

from collections.abc import Callable
from typing import NamedTuple

from blotbook.analysis.engine.advice import Candidate, CubeAdvice
from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.review.grading import split_loss, with_pairs_revealed, worth_listing
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll


class Hint(NamedTuple):
    situation: Situation
    cube: CubeAdvice | None
    candidates: list[Candidate]
    exhaustive: bool = True
    # The user's own play, and its loss by part.
    played: Candidate | None = None
    parts: dict[str, float] | None = None

    @property
    def doubled(self) -> bool:
        """Whether a double has been offered, so that the decision is the other player's."""
        return self.situation.doubler is not None


def with_known_pairs(moment: Moment) -> Moment:
    """The moment with any missed re-roll that the record later reveals."""
    events = moment.game_replay.events
    for event, revealed in zip(events, with_pairs_revealed(events), strict=True):
        if event is moment.event:
            return moment._replace(situation=revealed.before)
    return moment


def advise(
    engine: Engine,
    situation: Situation,
    roll: Roll | None,
    *,
    count: int = 5,
    played: Play | None = None,
) -> Hint:
    """Where pairs are held, a roll narrows the advice to that pair."""
    if situation.doubler is not None or not (roll or situation.hand):
        return Hint(situation, engine.cube(situation), [])
    ranking = engine.rank(situation, roll, played=played, count=count)
    ranked = [c for c in ranking.candidates if not roll or c.play.roll.pair == roll.pair]
    listed = [*worth_listing(situation, ranked, count), ranking.played]
    shown = [c for c in ranking.candidates if any(c is each for each in listed)]
    parts = split_loss(situation, ranking.candidates, ranking.played) if ranking.played else None
    cube = ranking.cube or engine.cube(situation)
    return Hint(situation, cube, shown, ranking.exhaustive, ranking.played, parts)


def rolled_out(
    engine: Engine, hint: Hint, trials: int, seed: int, advance: Callable[[int], None]
) -> Hint:
    """The hint with each candidate played out. `advance` hears of each one that is done."""
    rolled, played = [], None
    for candidate in hint.candidates:
        rolled.append(engine.roll_out(hint.situation, candidate, trials, seed))
        played = rolled[-1] if candidate is hint.played else played
        advance(1)
    rolled.sort(key=lambda candidate: -candidate.equity)
    parts = split_loss(hint.situation, rolled, played) if played else None
    return hint._replace(candidates=rolled, played=played, parts=parts)
