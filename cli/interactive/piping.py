"""Feeds piped lines to `blotbook record`, where nobody is there to correct a refused one."""

import re
import sys
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase
from typing import cast

from blotbook.analysis.play.typed import Typed
from blotbook.cli.interactive.dialogue import command_in, handle, is_aside
from blotbook.cli.interactive.session import Session
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import Failure, note_guess
from blotbook.notation.blot.lines import is_unclosed
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.encoding import decoded_lines
from blotbook.notation.records import BOTH, Player

_ANNOTATION_LINES = 100
_CHANGING_COMMANDS = ("undo", "redo", "edit", "play")


def _statements() -> Iterator[str]:
    """The lines of standard input as they come, with an annotation's lines joined."""
    opened: list[str] = []
    for line in decoded_lines(
        cast(BufferedIOBase, sys.stdin.buffer), partial(note_guess, "standard input")
    ):
        if opened and "{" in line.partition("}")[0]:
            yield from opened
            opened = []
        opened.append(line)
        if not is_unclosed("\n".join(opened)) or len(opened) > _ANNOTATION_LINES:
            yield from opened if len(opened) > _ANNOTATION_LINES else ["\n".join(opened)]
            opened = []
    yield from opened


def _who_may_go_on(session: Session, refused: str) -> tuple[Player, ...]:
    """The input can go on only with another try at the line that was refused."""
    if command_in(refused):
        return ()
    said = Typed.of(refused, session.recording.scribe)
    if not session.is_anyones_turn:
        return (session.speaker,)
    is_turn = re.match(r"\d", said.body)
    return (session.speaker if said.player is None else said.player,) if is_turn else BOTH


def _feed(session: Session) -> None:
    # After a refusal, whom the next line must name. The engine's opponent is always the same.
    awaited: tuple[Player, ...] | None = None
    for typed in _statements():
        is_harmless = is_aside(session, typed) or command_in(typed) not in (
            None,
            *_CHANGING_COMMANDS,
        )
        if awaited is not None and not is_harmless:
            said = Typed.of(typed, session.recording.scribe)
            if not said.body and said.player is None:
                # A comment here is about the line that was refused.
                if said.notes:
                    session.complain(f"Skipped: {printable(typed[:200])}")
                continue
            if said.player not in awaited:
                session.complain(
                    f"Stopped at `{printable(typed[:60])}`, which may be meant to follow the line "
                    "that was refused. Mend that line, and pipe in the rest from there."
                )
                return
            awaited = None
        was_aside, refusals = is_aside(session, typed), session.refused
        left = handle(session, typed)
        is_lost = left is not None if was_aside else not is_harmless
        if session.refused > refusals and is_lost and session.engine_side is None:
            awaited = _who_may_go_on(session, left or typed)
        if session.done:
            return


def read_pipe(session: Session) -> None:
    try:
        _feed(session)
    except UnreadableError as error:
        raise Failure(f"standard input, line {error.diagnostic.span.line}: {error}") from error
