"""The line editor of `blotbook record`."""

import re
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from blotbook.analysis.play.completion import next_moves
from blotbook.analysis.replay.rolls import check_roll, possible_rolls
from blotbook.analysis.rules.rulings import Foul
from blotbook.cli.interactive.session import COMMANDS, Session
from blotbook.notation.actions import read_roll
from blotbook.notation.records import Player

_PREFIX = r"\s*(?:\d+\.\s*)?(?:([wb])\s+)?"


class _Legal(Completer):
    def __init__(self, session: Session) -> None:
        self.session = session

    def _openers(self) -> list[str]:
        session = self.session
        situation, recording = session.situation, session.recording
        if recording.is_dealing:
            return ["holds "]
        if recording.game.betting.doubler is not None:
            return ["takes", "drops", *["beavers"] * situation.rules.beavers]
        rolls = [session.roll] if session.roll else possible_rolls(situation)
        return [*(f"{roll}: " for roll in rolls), *["doubles"] * situation.may_double, "resigns"]

    def _moves(self, letter: str | None, dice: str, typed: str) -> list[str]:
        session, roll = self.session, read_roll(dice)
        situation = session.situation
        if letter:
            situation = situation._replace(player=Player("wb".index(letter.lower())))
        try:
            check_roll(situation, roll)
        except Foul:
            return []
        moves = [] if session.recording.game.lost else next_moves(situation, roll, typed)
        rerolls = situation.hand and session.engine_side is None
        return [f"{move} " for move in moves] or ["-> "] * bool(rerolls)

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text = document.text_before_cursor
        word = text.rpartition(" ")[2].rpartition(":")[2]
        before = text[: len(text) - len(word)]
        offers = []
        if turn := re.fullmatch(rf"{_PREFIX}([0-6]r?-?[0-6]?r?):([^#{{]*)", before, re.I):
            offers = [] if "->" in before else self._moves(*turn.groups())
        elif re.fullmatch(_PREFIX, before, re.I):
            offers = [*self._openers(), *COMMANDS]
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
