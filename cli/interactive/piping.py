"""Feeds piped lines to `blotbook record`, where nobody is there to correct a refused one."""

import re
import sys
from collections.abc import Iterator
from io import BufferedIOBase
from typing import cast

from blotbook.analysis.batch.reading import guess_note
from blotbook.analysis.play.typed import Typed
from blotbook.analysis.running.failures import Failure
from blotbook.cli.interactive.dialogue import COMMANDS, command_in, handle, is_aside
from blotbook.cli.interactive.transcribing import Prompt
from blotbook.cli.output.console import note
from blotbook.cli.render.text import printable
from blotbook.notation.blot.lines import is_unclosed
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.encoding import Encoding, decoded_lines
from blotbook.notation.records import BOTH, Player

_ANNOTATION_LINES = 100
_HARMLESS_COMMANDS = COMMANDS.keys() - {"undo", "redo", "edit", "play"}


def _note_guess(encoding: Encoding) -> None:
    for text in guess_note("standard input", encoding):
        note(text)


def _statements() -> Iterator[str]:
    """The lines of standard input as they come, with an annotation's lines joined."""
    opened: list[str] = []
    for line in decoded_lines(cast(BufferedIOBase, sys.stdin.buffer), _note_guess):
        if opened and "{" in line.partition("}")[0]:
            yield from opened
            opened = []
        opened.append(line)
        if not is_unclosed("\n".join(opened)) or len(opened) > _ANNOTATION_LINES:
            yield from opened if len(opened) > _ANNOTATION_LINES else ["\n".join(opened)]
            opened = []
    yield from opened


def _who_may_go_on(prompt: Prompt, refused: str) -> tuple[Player, ...]:
    """The input can go on only with another try at the line that was refused."""
    if command_in(refused):
        return ()
    said = Typed.of(refused, prompt.recording.scribe)
    if not prompt.session.is_anyones_turn:
        return (prompt.session.speaker,)
    is_turn = re.match(r"\d", said.body)
    return (prompt.session.speaker if said.player is None else said.player,) if is_turn else BOTH


def _feed(prompt: Prompt) -> None:
    # After a refusal, whom the next line must name. The engine's opponent is always the same.
    awaited: tuple[Player, ...] | None = None
    for typed in _statements():
        was_aside, refusals = is_aside(prompt, typed), prompt.refused
        is_harmless = was_aside or command_in(typed) in _HARMLESS_COMMANDS
        if awaited is not None and not is_harmless:
            said = Typed.of(typed, prompt.recording.scribe)
            if not said.body and said.player is None:
                # A comment here is about the line that was refused.
                if said.notes:
                    prompt.complain(f"Skipped: {printable(typed[:200])}")
                continue
            if said.player not in awaited:
                prompt.complain(
                    f"Stopped at `{printable(typed[:60])}`, which may be meant to follow the line "
                    "that was refused. Mend that line, and pipe in the rest from there."
                )
                return
            awaited = None
        left = handle(prompt, typed)
        # A side line or a comment that is refused leaves the order of play as it was.
        is_lost = left is not None if was_aside else not is_harmless
        is_lost = is_lost and bool(Typed.of(left or typed, prompt.recording.scribe).body)
        if prompt.refused > refusals and is_lost and prompt.session.engine_side is None:
            awaited = _who_may_go_on(prompt, left or typed)
        if prompt.done:
            return


def read_pipe(prompt: Prompt) -> None:
    try:
        _feed(prompt)
    except UnreadableError as error:
        raise Failure(f"standard input, line {error.diagnostic.span.line}: {error}") from error
