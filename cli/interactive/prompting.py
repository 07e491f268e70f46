"""The line editor of `blotbook record`."""

import re
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.utils import is_dumb_terminal

from blotbook.analysis.play.completion import continuations, split_last_word
from blotbook.analysis.play.session import Session, Stage
from blotbook.cli.interactive.dialogue import COMMANDS, handle
from blotbook.cli.interactive.transcribing import Prompt
from blotbook.notation.actions import Roll
from blotbook.notation.blot.grammar import Draft
from blotbook.notation.blot.lines import parse_draft


class _Legal(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def _offers(self, draft: Draft) -> list[str]:
        """Raises `ValueError` if the roll cannot be."""
        session, table = self.session, self.session.situation
        if session.turn:
            actions = session.turn.actions + (draft.actions or ())
            draft = draft._replace(roll=session.turn.roll, actions=actions)
        if draft.roll is None and draft.actions is None and not (draft.reroll or draft.annotated):
            if session.stage is Stage.DEALING:
                return ["holds ", *COMMANDS]
            rolls = [f"{act}: " for act in session.legal() if isinstance(act, Roll)]
            return [*rolls, *session.calls, "resigns", *COMMANDS]
        if session.recording.game.recovery.lost:
            return []
        table = table if draft.player is None else table.seen_by(draft.player)
        return continuations(table, draft, rerolls=session.engine_side is None)

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        before, word = split_last_word(document.text_before_cursor)
        try:
            offers = self._offers(parse_draft(before))
        except ValueError:
            return
        for offer in offers:
            if offer.startswith(word.lower()):
                text = f" {offer}" if before.endswith(":") else offer
                yield Completion(text, -len(word), display=offer)


def converse(prompt: Prompt) -> None:
    keys = KeyBindings()

    @keys.add("c-d")
    def _(event: KeyPressEvent) -> None:
        """Ctrl-D also quits on a line that holds only what the prompt offered."""
        if event.current_buffer.text in ("", prompt.default()):
            event.app.exit(exception=EOFError)
        else:
            event.current_buffer.delete()

    editor: PromptSession[str] = PromptSession(
        completer=_Legal(prompt.session), complete_while_typing=False, key_bindings=keys
    )
    pending: str | None = None
    while not prompt.done:
        offered = pending or prompt.default()
        # Such a terminal is not shown the text that its line starts out with.
        message = prompt.prompt() + (offered if is_dumb_terminal() else "")
        try:
            typed = editor.prompt(message, default=offered)
        except KeyboardInterrupt:
            # Ctrl-C gives up the line, and on a fresh line the sitting.
            if editor.default_buffer.text == prompt.default():
                return
            pending = None
        except EOFError:
            return
        else:
            # A command may follow what the prompt started out with.
            added = typed.removeprefix(prompt.default())
            command = re.sub(r"^(holds|([WB] )?[0-6r]{1,4}:)\s*", "", added).strip()
            pending = handle(prompt, command if command.partition(" ")[0] in COMMANDS else typed)
