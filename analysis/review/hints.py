"""Asks the engine about one position, for `hint` and `record`."""

from blotbook.analysis.engine.advice import Candidate
from blotbook.analysis.replay.results import Situation
from blotbook.analysis.review.grading import distinct_turns, split_loss
from blotbook.analysis.rules.position import Play
from blotbook.cli.render.advice import Hint
from blotbook.cli.runtime.engines import start_engine
from blotbook.cli.runtime.workers import progress
from blotbook.notation.actions import Roll


def advise(
    situation: Situation,
    roll: Roll | None,
    level: str,
    *,
    count: int = 5,
    played: Play | None = None,
    trials: int = 0,
    seed: int = 0,
) -> Hint:
    """Where pairs are held, a roll narrows the advice to that pair."""
    engine = start_engine(situation.rules.variant, level)
    if not (roll or situation.hand):
        return Hint(situation, engine.cube(situation), [])
    ranking = engine.rank(situation, roll, played=played, count=count)
    cube = ranking.cube or engine.cube(situation)
    shown = _shown(situation, ranking.candidates, roll, count)
    shown = [c for c in ranking.candidates if c is ranking.played or any(c is s for s in shown)]
    if trials:
        with progress("Rolling out", len(shown)) as bar:
            rolled: list[Candidate] = []
            for candidate in shown:
                rolled.append(engine.roll_out(situation, candidate, trials, seed))
                bar.advance(1)
        own = next((r for r, c in zip(rolled, shown, strict=True) if c is ranking.played), None)
        shown = sorted(rolled, key=lambda candidate: -candidate.equity)
        ranking = ranking._replace(candidates=shown, played=own)
    parts = split_loss(situation, ranking) if played else None
    return Hint(situation, cube, shown, ranking.exhaustive, ranking.played, parts)


def _shown(
    situation: Situation, candidates: list[Candidate], roll: Roll | None, count: int
) -> list[Candidate]:
    if situation.rules.variant.pieces.have_faces:
        return distinct_turns(candidates, count)
    if roll:
        candidates = [
            candidate for candidate in candidates if candidate.play.roll.pair == roll.pair
        ]
    pairs = [candidate.play.roll.pair for candidate in candidates]
    return [c for i, c in enumerate(candidates) if i < count or pairs.index(pairs[i]) == i]
