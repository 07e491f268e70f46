"""More plays than a grade needs: the runners-up for a page, and wrong answers for a quiz."""

from functools import partial

from blotbook.analysis.decisions import ERROR, Decision, Option, mark_of
from blotbook.analysis.replay.results import Event
from blotbook.analysis.store.answers import grading_question, packed, remembered, unpacked

_WRONG_ANSWERS = 3
# So many of the net's favourites are graded in the search for wrong answers.
_MOST_TRIED = 12
_FAVOURITES = 30


def _regraded(event: Event) -> bytes:
    from blotbook.analysis.engine.engine import engine_for
    from blotbook.analysis.review.grades import grade_play

    engine = engine_for(event.before.rules.variant, "fast")
    return packed([grade_play(engine, event, runners_up=True)[0]])


def with_runners_up(decision: Decision, level: str) -> Decision:
    """Only a grade at `fast` lacks them."""
    if level != "fast" or decision.kind == "cube" or decision.forced or decision.averaged:
        return decision
    event = decision.event
    answer = remembered(grading_question(event, "runners-up"), partial(_regraded, event))
    return decision._replace(runners_up=unpacked(answer, event)[0].runners_up)


def _wrong_answers(decision: Decision, level: str) -> bytes:
    from blotbook.analysis.engine.engine import engine_for
    from blotbook.analysis.review.grades import worth_listing

    situation, roll = decision.event.before, decision.roll
    fast, engine = (engine_for(situation.rules.variant, each) for each in ("fast", level))
    favourites = fast.rank(situation, roll, count=_FAVOURITES).candidates
    wrong = [decision.played] if decision.loss >= ERROR else []
    known = {option.play_in(situation).after for option in (decision.best, *wrong)}
    unknown = [each for each in favourites if each.play.after not in known]
    # Plays that are close to the best at 0-ply are the least likely to be wrong, so they go last.
    unknown.sort(key=lambda each: favourites[0].equity - each.equity < ERROR / 2)
    for favourite in worth_listing(situation, unknown, _MOST_TRIED):
        if len(wrong) == _WRONG_ANSWERS:
            break
        ranking = engine.rank(situation, roll, played=favourite.play)
        assert ranking.played
        loss = ranking.candidates[0].equity - ranking.played.equity
        if mark_of(loss, ranking.error) in ("?", "??"):
            option = Option.of(ranking.played, situation)
            wrong.append(option._replace(equity=decision.best.equity - loss))
    others = [option for option in wrong if option is not decision.played]
    return packed([decision._replace(options=(decision.best,), runners_up=tuple(others))])


def as_quiz(decision: Decision, level: str) -> Decision:
    """Its candidates are the best play, the played one, and likely plays that surely lose."""
    if decision.kind == "cube":
        return decision
    key = grading_question(decision.event, f"quiz at {level}")
    return unpacked(remembered(key, partial(_wrong_answers, decision, level)), decision.event)[0]
