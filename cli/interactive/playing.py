"""The prompt of `blotbook record` where the engine plays a side and the program rolls."""

import re
from contextlib import suppress

from blotbook.analysis.play.completion import forced_play
from blotbook.analysis.play.engine_session import EngineSession
from blotbook.analysis.play.landings import Landed, landed, roll_of
from blotbook.analysis.play.partial_turn import PartialTurn
from blotbook.analysis.play.session import Control, InputError, Stage, Taken
from blotbook.analysis.play.tutor import missed_double
from blotbook.analysis.play.typed import Typed
from blotbook.cli.interactive.stepping import choices_text
from blotbook.cli.interactive.transcribing import Prompt
from blotbook.cli.render.narration import turn_text
from blotbook.cli.render.terminal.analysis import report_card
from blotbook.cli.render.text import printable, wrapped
from blotbook.notation.actions import BAR, Roll
from blotbook.notation.blot.lines import parse_draft, parse_play, starts_with_play
from blotbook.notation.diagnostics import NotationError
from blotbook.notation.records import Aside, Statement, Turn
from blotbook.notation.wording import listed


class EnginePrompt(Prompt):
    session: EngineSession

    def show(self) -> None:
        """Lets the engine act, then shows what the person faces."""
        session = self.session
        while taken := session.reply():
            self.say(wrapped(self._told(taken)))
            self.keep(taken)
        if session.stage is not Stage.BETWEEN_GAMES:
            super().show()
        if session.roll and not self.screen:
            self.say(f"{session.speaker.letter} rolls {session.roll}")
        elif session.stage is Stage.BEFORE_ROLL and not self.screen:
            self.say(f"{session.speaker.letter} may double: type `{session.calls[0]}`, or `roll`")
        self._show_choices()

    def _told(self, taken: Taken) -> str:
        """A turn of power-transfer is told in sentences, numbered as the person sees the board."""
        [line], event = taken.lines, taken.event
        if not (event and event.play and event.before.rules.family.has_transfers):
            return printable(line)
        thrown = f"{self.session.names[event.before.player]} throws {event.play.roll}:"
        heading = printable(thrown if self.screen else line)
        return f"{heading}\n{turn_text(event.before, event.play, turned=True)}"

    def _show_choices(self) -> None:
        table, roll = self.session.situation, self.session.roll
        if self.screen and roll and table.rules.family.has_transfers:
            self.say(choices_text(PartialTurn(table, roll)))

    def keep(self, taken: Taken) -> None:
        super().keep(taken)
        if taken.ended and self.session.stage is Stage.OVER:
            self._sum_up()

    def close(self) -> None:
        """A money session ends when its player leaves."""
        super().close()
        if self.recording.referee.replay.games and not self.recording.game.rules.length:
            self._sum_up()

    def _sum_up(self) -> None:
        if self.screen:
            self.say("Grading your decisions...")
        person = self.session.engine_side.opponent
        self.say(wrapped(report_card(self.session.review(), person, self.session.names)))

    def prompt(self) -> str:
        if self.session.stage is Stage.BETWEEN_GAMES:
            return "Press Enter for the next game, or quit> "
        return super().prompt()

    def default(self) -> str:
        if self.session.turn or self.session.stage is not Stage.TURN:
            return ""
        roll, *others = self.session.rolls
        return "" if others else f"{roll}: {forced_play(self.session.situation, roll) or ''}"

    def take(self, typed: str) -> str | None:
        session = self.session
        if typed.strip().lower() in ("", "roll"):
            self._go_on()
            return None
        if isinstance(session.read(self.with_player(typed)), Aside):
            self.add(typed)
            return None
        if session.stage is Stage.BETWEEN_GAMES:
            self._go_on()
        said = Typed.of(typed, self.recording.scribe)
        is_own = said.player is not session.engine_side
        is_play = starts_with_play(said.body) or said.body[:1].isdecimal()
        if is_own and is_play and session.stage is Stage.BEFORE_ROLL:
            session.roll_for(said.body)
        line = self.with_player(typed)
        if is_own and session.stage is Stage.TURN:
            if (fitting := self._landed(said)) is not None:
                return self.choose(session.situation, fitting, said)
            if self._lacks_roll(said.body, session.read(line)):
                roll = self._roll_for(said.body)
                line = f"{session.speaker.letter} {roll}: {said.body}{said.notes}"
            turn = session.read(line)
            if isinstance(turn, Turn) and not said.notes and self.begin(turn.roll, turn.actions):
                return None
        return self.commit(line, typed)

    def _landed(self, said: Typed) -> list[Landed] | None:
        """None if the line is not given by its landings."""
        table, rolled, rolls = self.session.situation, self.session.roll, self.session.rolls
        if re.fullmatch(r"[0-6]{2}:?", said.body) and parse_draft(said.body).roll in rolls:
            return None
        fitting = landed(table, said.body, rolls, rerolls=False)
        if fitting == []:
            roll = roll_of(table, said.body)
            if rolled and roll and roll.pair != rolled.pair and int(str(roll)) > BAR:
                raise InputError(f"You rolled {rolled}, not {roll}.")
            self.refuse_landings(table, said, self.recording.check)
        return fitting

    def _lacks_roll(self, typed: str, statement: Statement) -> bool:
        """`pass` is a play here, and `6-5 6-2` is two moves unless a 65 is to be played."""
        if not isinstance(statement, Turn):
            return starts_with_play(typed)
        if statement.actions and statement.roll.pair in (roll.pair for roll in self.session.rolls):
            return False
        with suppress(NotationError):
            return bool(parse_play(typed))
        return False

    def _go_on(self) -> None:
        stage = self.session.stage
        if stage is Stage.BETWEEN_GAMES or (
            stage is Stage.BEFORE_ROLL and not self._urges_double()
        ):
            self.session.take(Control.GO_ON)
            if self.screen and stage is Stage.BEFORE_ROLL:
                self._show_choices()
            else:
                self.show()

    def _urges_double(self) -> bool:
        is_due = self.tutor and self._warned != "roll"
        loss = missed_double(self.session.situation, self.session.level) if is_due else None
        self._warned = "" if loss is None else "roll"
        if loss is not None:
            self.say(f"Tutor: Doubling is better by {loss:.3f}. Press Enter to roll anyway.")
        return loss is not None and self.screen

    def _roll_for(self, play: str) -> Roll:
        """The roll of a play that is typed without one."""
        table, rolls = self.session.situation, self.session.rolls
        try:
            actions = parse_draft(play).actions or ()
        except NotationError:
            return rolls[0]
        fitting = [r for r in rolls if table.rules.judge(table.position, r, actions).play] or rolls
        if len(fitting) > 1:
            raise InputError(
                f"Say which pair, {listed(fitting, 'or')}, as in `{fitting[0]}: {play}`."
            )
        return fitting[0]
