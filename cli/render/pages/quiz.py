"""Decisions as a quiz: a web page of its own, or the end of a study's."""

from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from blotbook.analysis.decisions import ERROR, Decision, Located, Option
from blotbook.analysis.review.candidates import as_quiz
from blotbook.cli.render import studies
from blotbook.cli.render.pages.boards_page import render_boards
from blotbook.cli.render.pages.frames import Frame, named_candidates
from blotbook.cli.render.svg.board import draw_position
from blotbook.cli.render.svg.plays import draw_play, draw_question
from blotbook.notation.wording import counted


class Question(NamedTuple):
    decision: Decision
    # The bare position, and then each play, named as in the table of options.
    frames: list[Frame]
    # In an order that gives nothing away.
    choices: list[tuple[str, Option]]
    # Where it comes from, without the folders of the file.
    place: str


def _question(mistake: Located, level: str) -> Question:
    decision, names = as_quiz(mistake.decision, level), mistake.names
    situation, options = decision.event.before.seen_by(decision.player), named_candidates(decision)
    if decision.player is decision.event.before.player:
        frames = [Frame("", draw_question(situation, names, decision.roll))]
    else:
        frames = [Frame("", draw_position(situation, names, offered=True))]
    for name, option in options:
        if option.roll:
            frames.append(Frame(name, draw_play(situation, names, option.roll, option.actions)))
    place = mistake._replace(path=PurePath(mistake.path).name).place
    return Question(decision, frames, sorted(options, key=lambda each: str(each[1])), place)


def render_quiz(found: list[Located], level: str) -> str:
    title = f"A quiz of {counted(len(found), 'position')}"
    return render_with_quiz("quiz.html", title, level, found=found)


def render_with_quiz(template: str, title: str, level: str, **values: object) -> str:
    """The template is `quiz.html`, or extends it."""
    pieces = render_boards(
        template,
        title=title,
        level=level,
        error=ERROR,
        words=studies,
        question_of=partial(_question, level=level),
        **values,
    )
    return "".join(pieces)
