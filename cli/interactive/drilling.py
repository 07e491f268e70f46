"""A drill at the terminal, with typed or piped answers."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from threading import Thread

import click

from blotbook.analysis.drills.drill import Drill
from blotbook.analysis.drills.marking import Answer, Result, mark
from blotbook.analysis.drills.questions import Question
from blotbook.analysis.drills.typed import cube_actions, read_answer
from blotbook.analysis.play.partial_turn import PartialTurn
from blotbook.analysis.review.grading import start_engine
from blotbook.analysis.rules.variants import Variant
from blotbook.cli.interactive.stepping import turn_so_far
from blotbook.cli.render import drills as words
from blotbook.cli.render.narration import turn_text
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import printable, wrapped
from blotbook.notation import limits
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.diagnostics import NotationError
from blotbook.notation.wording import listed

_HELP = "Type a play or a cube action. `?` shows the answer, `skip` passes over, and `quit` stops."
_COLOURS = {Result.RIGHT: "green", Result.DOUBTFUL: "yellow", Result.WRONG: "red"}


class RefusedAnswerError(Exception):
    """In a pipe, the later answers could then go to the wrong questions."""


def _say(text: str, colour: str | None = None) -> None:
    click.echo(
        click.style(wrapped(printable(text)), fg=colour) if colour else wrapped(printable(text))
    )


def _next_line(prompt: str) -> str:
    """One that is not blank. Raises `EOFError` at the end of the input, and for `quit`."""
    while not (line := input(prompt if sys.stdin.isatty() else "").lstrip("\ufeff").strip()):
        pass
    if line.lower() in ("quit", "q", "exit"):
        raise EOFError
    return line[: limits.LINE_CHARACTERS]


def _begun(question: Question, text: str) -> PartialTurn | None:
    """The start of a turn of power-transfer, which is then typed one action at a time."""
    with suppress(NotationError):
        if question.roll and question.table.rules.family.has_transfers:
            draft = parse_draft(text)
            turn = PartialTurn(question.table, question.roll, (draft.actions or (),))
            if draft.roll in (None, question.roll) and turn.actions and turn.is_possible:
                return turn
    return None


def _answer(question: Question) -> Answer:
    """An answer of "skip" is no answer at all."""
    actions, typed = cube_actions(question), list[str]()
    prompt = listed(actions, "or") if question.kind != "play" else str(question.roll or "")
    while True:
        line = _next_line(f"{' '.join([prompt, *typed])}> ")
        if line.lower() in ("?", "skip"):
            return None if line == "?" else "skip"
        if line.lower() in ("undo", "help"):
            typed = typed[:-1] if line.lower() == "undo" else typed
            _say(_HELP)
            continue
        try:
            return read_answer(question, text := " ".join([*typed, line]))
        except ValueError as error:
            if turn := _begun(question, text):
                typed.append(line)
                click.echo(turn_so_far(turn, question.names))
            elif sys.stdin.isatty():
                _say(f"That is no answer: {error}.")
            else:
                raise RefusedAnswerError(f"{line[:60]!r} is no answer: {error}") from error


@contextmanager
def _loading(variant: Variant, level: str) -> Iterator[None]:
    """The engine loads while a person thinks. Somebody who quits need not wait for it."""
    if not sys.stdin.isatty():
        yield
        return
    loading = Thread(target=copy_context().run, args=(start_engine, variant, level), daemon=True)
    loading.start()
    yield
    loading.join()


def _ask(drill: Drill, number: int, question: Question) -> None:
    table = question.table
    _say(f"{words.progress_text(drill, number)} {words.rules_text(question)}")
    click.echo(draw_board(table.seen_by(question.player), question.names))
    _say(words.task_text(question))
    with _loading(table.rules.variant, drill.level):
        answer = _answer(question)
    if answer != "skip":
        drill.keep(marked := mark(question, answer, drill.level))
        _say(words.outcome_text(marked), _COLOURS[marked.result])
        _say(words.best_text(marked))
        if marked.best.roll and table.rules.family.has_transfers:
            click.echo(turn_text(table, marked.best.play_in(table)))
        _say(words.source_text(question))
    click.echo()


def converse(drill: Drill) -> None:
    """Raises `RefusedAnswerError`."""
    if drill.asked and sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401
        _say(_HELP)
    with suppress(EOFError, KeyboardInterrupt):
        for number, question in enumerate(drill.asked, 1):
            _ask(drill, number, question)
