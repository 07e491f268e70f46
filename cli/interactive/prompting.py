"""The line editor of `blotbook record`."""

import re
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from blotbook.analysis.play.completion import continuations, openers, split_last_word
from blotbook.cli.interactive.dialogue import COMMANDS, handle
from blotbook.cli.interactive.session import Session
from blotbook.notation.blot.grammar import Draft
from blotbook.notation.blot.lines import parse_draft


class _Legal(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def _offers(self, draft: Draft) -> list[str]:
        """Raises `ValueError` if the roll cannot be."""
        session, game = self.session, self.session.recording.game
        if session.partial_turn:
            actions = session.partial_turn.actions + (draft.actions or ())
            draft = draft._replace(roll=session.partial_turn.roll, actions=actions)
        if draft.roll is None and draft.actions is None and not (draft.reroll or draft.annotated):
            if session.recording.is_dealing:
                return ["holds ", *COMMANDS]
            situation = session.situation._replace(doubler=game.situation.doubler)
            return [*openers(situation, session.roll), *COMMANDS]
        if game.recovery.lost:
            return []
        player = session.situation.player if draft.player is None else draft.player
        rerolls = session.engine_side is None
        return continuations(session.situation.seen_by(player), draft, rerolls=rerolls)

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


def converse(session: Session) -> None:
    keys = KeyBindings()

    @keys.add("c-d")
    def _(event: KeyPressEvent) -> None:
        """Ctrl-D also quits on a line that holds only what the prompt offered."""
        if event.current_buffer.text in ("", session.default()):
            event.app.exit(exception=EOFError)
        else:
            event.current_buffer.delete()

    editor: PromptSession[str] = PromptSession(
        completer=_Legal(session), complete_while_typing=False, key_bindings=keys
    )
    pending: str | None = None
    while not session.done:
        try:
            typed = editor.prompt(session.prompt(), default=pending or session.default())
        except KeyboardInterrupt:
            # Ctrl-C gives up the line, and on a fresh line the sitting.
            if editor.default_buffer.text == session.default():
                return
            pending = None
        except EOFError:
            return
        else:
            # A command may follow what the prompt started out with.
            offered = typed.removeprefix(session.default())
            command = re.sub(r"^(holds|([WB] )?[0-6r]{1,4}:)\s*", "", offered).strip()
            pending = handle(session, command if command.partition(" ")[0] in COMMANDS else typed)
