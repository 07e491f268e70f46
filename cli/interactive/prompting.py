"""The line editor of `blotbook record`."""

from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from blotbook.analysis.play.completion import next_moves
from blotbook.cli.interactive.session import COMMANDS, Session
from blotbook.notation.blot.grammar import Draft
from blotbook.notation.blot.lines import parse_draft


class _Legal(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def _openers(self) -> list[str]:
        session = self.session
        situation, recording = session.situation, session.recording
        if recording.is_dealing:
            return ["holds "]
        if recording.game.situation.doubler is not None:
            return ["takes", "drops", *["beavers"] * situation.rules.beavers]
        rolls = [session.roll] if session.roll else situation.possible_rolls()
        return [*(f"{roll}: " for roll in rolls), *["doubles"] * situation.may_double, "resigns"]

    def _offers(self, draft: Draft) -> list[str]:
        """Raises `ValueError` if the roll cannot be."""
        if draft.roll is None:
            return [] if draft.actions is not None else [*self._openers(), *COMMANDS]
        if not draft.picked:
            return []
        session = self.session
        situation = session.situation.seen_by(
            session.situation.player if draft.player is None else draft.player
        )
        situation.rolls(draft.roll)
        lost = session.recording.game.recovery.lost
        moves = [] if lost else next_moves(situation, draft.roll, draft.actions or ())
        rerolls = situation.hand and session.engine_side is None
        return [f"{move} " for move in moves] or ["-> "] * bool(rerolls)

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text = document.text_before_cursor
        word = text.rpartition(" ")[2].rpartition(":")[2]
        before = text[: len(text) - len(word)]
        try:
            draft = parse_draft(before)
            offers = [] if draft.reroll or draft.annotated else self._offers(draft)
        except ValueError:
            return
        for offer in offers:
            if offer.startswith(word.lower()):
                yield Completion(" " * before.endswith(":") + offer, -len(word), display=offer)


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
    pending = None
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
            command = typed.removeprefix(session.default()).strip()
            pending = session.handle(command if command.partition(" ")[0] in COMMANDS else typed)
