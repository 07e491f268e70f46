"""Grades an answer to a question, just as `analyze` would grade it in a match."""

from enum import StrEnum
from typing import NamedTuple

from blotbook.analysis.decisions import Decision, Option
from blotbook.analysis.drills.questions import Question
from blotbook.analysis.hints import advice, saved
from blotbook.analysis.replay.results import Event
from blotbook.analysis.review.grading import saved_grades
from blotbook.analysis.rules.position import Play
from blotbook.notation.records import ANSWERS, NOWHERE, Call, CubeAction, Turn

Answer = Play | str | None
"""A play, a cube action as an `Option` names it, or None from somebody who gives up."""


class Result(StrEnum):
    RIGHT = "right"
    # It loses something by the engine's figures, but the engine is not sure of that.
    DOUBTFUL = "doubtful"
    WRONG = "wrong"

    @classmethod
    def of(cls, mark: str) -> "Result":
        return {"": cls.RIGHT, "?!": cls.DOUBTFUL}.get(mark, cls.WRONG)


class Marked(NamedTuple):
    question: Question
    result: Result
    # The grade of the answer, if one was given.
    given: Decision | None
    best: Option
    # The best choice beside a worse one, for a reason to tell them apart.
    contrast: Decision | None


def _with_own(decision: Decision, own: Option) -> Decision:
    return decision._replace(own=own, parts={"cube": decision.best.equity - own.equity})


def _graded(question: Question, answer: Play | str, level: str) -> Decision:
    table = question.table
    if isinstance(answer, Play):
        turn = Turn(NOWHERE, table.player, answer.roll, table.rules.notate(table.position, answer))
        *cube, play = saved_grades(Event(turn, table, 0, answer, answer.after), level)
        missed = (each for each in cube if question.may_double_first and each.loss > play.loss)
        return next(missed, play)
    call = CubeAction(NOWHERE, question.player, ANSWERS.get(answer, Call.DOUBLES))
    [decision] = saved_grades(Event(call, table, 0), level)
    return _with_own(decision, next(each for each in decision.options if each.text == answer))


def _unplayed(question: Question, level: str) -> tuple[Option, Decision | None]:
    """The best choice in a bare position, and its contrast with the next best."""
    if question.kind != "play":
        decision = _graded(question, "take" if question.kind == "take" else "double", level)
        return decision.best, _with_own(decision, decision.options[1])
    hint = saved.answer(advice.Question(question.table, question.roll, level))
    return hint.plays[0], hint.contrast


def mark(question: Question, answer: Answer, level: str) -> Marked:
    given = None if answer is None else _graded(question, answer, level)
    result = Result.of(given.mark) if given else Result.WRONG
    if given and result is not Result.RIGHT:
        return Marked(question, result, given, given.best, given)
    if given and given.kind == "cube":
        return Marked(question, result, given, given.best, _with_own(given, given.options[1]))
    past = question.past
    return Marked(
        question, result, given, *((past.best, past) if past else _unplayed(question, level))
    )
