"""Decisions as a quiz: a web page of its own, or the end of a study's."""

from functools import partial
from typing import NamedTuple

from blotbook.analysis.decisions import Decision, Located, Option
from blotbook.analysis.drills.marking import Result
from blotbook.analysis.drills.questions import Question, merged
from blotbook.analysis.review.candidates import as_quiz
from blotbook.cli.render import drills, studies
from blotbook.cli.render.pages.boards_page import render_boards
from blotbook.cli.render.pages.frames import Frame, named_candidates
from blotbook.cli.render.svg.board import draw_position
from blotbook.cli.render.svg.plays import draw_play, draw_question
from blotbook.notation.wording import counted


class Choice(NamedTuple):
    # As in the table of options.
    name: str
    option: Option
    result: Result
    words: str


class Card(NamedTuple):
    question: Question
    # With the likely wrong plays as its candidates.
    decision: Decision
    # The bare position, and then each play.
    frames: list[Frame]
    # In an order that gives nothing away.
    choices: list[Choice]


def _card(question: Question, level: str) -> Card:
    assert question.past
    decision, names = as_quiz(question.past, level), question.names
    table, choices = question.table.seen_by(question.player), []
    if question.kind == "take":
        frames = [Frame("", draw_position(table, names, offered=True))]
    else:
        frames = [Frame("", draw_question(table, names, question.roll))]
    for name, option in sorted(named_candidates(decision), key=lambda each: str(each[1])):
        loss = max(decision.best.equity - option.equity, 0)
        result = Result.of(decision.mark_for(loss))
        choices.append(Choice(name, option, result, drills.result_text(result, str(option), loss)))
        if option.roll:
            frames.append(Frame(name, draw_play(table, names, option.roll, option.actions)))
    return Card(question, decision, frames, choices)


def _cards(found: list[Located], level: str) -> list[Card]:
    return [_card(each, level) for each in merged(map(Question.of, found)).values()]


def render_quiz(found: list[Located], level: str) -> str:
    title = f"A quiz of {counted(len(merged(map(Question.of, found))), 'position')}"
    return render_with_quiz("quiz.html", title, level, found=found)


def render_with_quiz(template: str, title: str, level: str, **values: object) -> str:
    """The template is `quiz.html`, or extends it."""
    pieces = render_boards(
        template,
        title=title,
        level=level,
        drills=drills,
        words=studies,
        cards_of=partial(_cards, level=level),
        **values,
    )
    return "".join(pieces)
