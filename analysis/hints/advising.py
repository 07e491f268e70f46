"""Asks the engine about one position."""

from itertools import product
from math import hypot

from blotbook.analysis.decisions import LEAST_LOSS, Decision, Option
from blotbook.analysis.engine.advice import Candidate, CubeAdvice, Ranking
from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.hints.advice import MOST_AWAY, AtScore, Hint, Question
from blotbook.analysis.review.grades import split_loss, worth_listing
from blotbook.analysis.review.grading import start_engine
from blotbook.analysis.running.host import host
from blotbook.notation.records import Score


def _of_the_roll(asked: Question, ranking: Ranking) -> list[Candidate]:
    roll = asked.roll
    return [each for each in ranking.candidates if not roll or each.play.roll.pair == roll.pair]


def _rolled_out(
    engine: Engine, asked: Question, shown: list[Candidate], ranking: Ranking
) -> Ranking:
    assert asked.rollout
    rolled, played = [], None
    with host().progress("Rolling out", len(shown) + 1) as advance:
        for candidate in shown:
            rolled.append(engine.roll_out(asked.situation, candidate, asked.rollout, asked.seed))
            played = rolled[-1] if candidate is ranking.played else played
            advance(1)
    rolled.sort(key=lambda candidate: -candidate.equity)
    if played and played.errors and rolled[0].errors:
        ranking = ranking._replace(error=hypot(rolled[0].errors[0], played.errors[0]))
    return ranking._replace(candidates=rolled, played=played)


def _with_plays(engine: Engine, asked: Question) -> Hint:
    situation, event = asked.situation, asked.event
    # One play alone would not be searched as a list is, and would get other figures.
    ranking = engine.rank(situation, asked.roll, played=asked.played, count=max(asked.top, 2))
    listed = [*worth_listing(situation, _of_the_roll(asked, ranking), asked.top), ranking.played]
    shown = [c for c in ranking.candidates if any(c is each for each in listed)]
    if asked.rollout:
        ranking = _rolled_out(engine, asked, shown, ranking)
        shown = ranking.candidates
    played, options = ranking.played, tuple(Option.of(each, situation) for each in shown)
    own = next(
        (option for option, each in zip(options, shown, strict=True) if each is played), None
    )
    parts = split_loss(situation, ranking.candidates, played) if played else {}
    decision = Decision(
        event,
        situation.player,
        own,
        options,
        parts,
        exhaustive=ranking.exhaustive,
        error=ranking.error,
    )
    rival = played if played and played.equity < shown[0].equity else next(iter(shown[1:]), None)
    contrast = None
    if rival and shown[0].equity - rival.equity >= LEAST_LOSS:
        beaten, lost = Option.of(rival, situation), split_loss(situation, shown, rival)
        contrast = Decision(event, situation.player, beaten, options, lost)
    return Hint(asked, None if asked.before_double else ranking.cube, None, decision, contrast)


def _by_score(engine: Engine, asked: Question, *, has_plays: bool) -> dict[Score, AtScore]:
    """A score at which a player needs 1 is after the Crawford game."""
    scores = {}
    for ours, theirs in product(range(1, MOST_AWAY + 1), repeat=2):
        before, table = (t.at_score(ours, theirs) for t in (asked.cube_situation, asked.situation))
        cube = engine.cube(before) if before.is_cube_alive else None
        best = _of_the_roll(asked, engine.rank(table, asked.roll))[0] if has_plays else None
        scores[ours, theirs] = AtScore(cube, best and Option.of(best, asked.situation))
    return scores


def advise(asked: Question) -> Hint:
    situation, table = asked.situation, asked.cube_situation
    engine = start_engine(situation.rules.variant, asked.level)
    has_plays = situation.doubler is None and bool(asked.roll or situation.hand)
    hint = _with_plays(engine, asked) if has_plays else Hint(asked)
    cube: CubeAdvice | None
    if asked.rollout:
        cube = engine.roll_out_cube(table, asked.rollout, asked.seed)
    else:
        cube = hint.cube or engine.cube(table)
    return hint._replace(
        cube=cube,
        take_point=engine.take_point(table, cube.chances, cube.take) if cube else None,
        scores=_by_score(engine, asked, has_plays=has_plays) if asked.scores else {},
    )
