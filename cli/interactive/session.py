"""A sitting of `blotbook record`: takes typed lines, answers them and keeps the file up to date."""

import click

from blotbook.analysis.play.completion import forced_play
from blotbook.analysis.play.recording import Recording, RefusedError
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.review.decisions import Decision
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.interactive.open_record import OpenRecord
from blotbook.cli.render.board import draw_board
from blotbook.cli.render.diagnostics import render_diagnostic
from blotbook.cli.render.summaries import result_text
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import Failure
from blotbook.notation.actions import Roll
from blotbook.notation.blot.habits import with_player
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.diagnostics import Code, NotationError
from blotbook.notation.records import Player

COMMANDS = ("undo", "redo", "hint", "board", "help", "quit")
HELP = """\
Type one statement a line. The player's letter and the turn number may be left out.
  61: 13/7 8/7          a turn; in a choice variant add the re-roll, as in -> 54
  holds 63 44 61        opening pairs, White's first
  doubles, takes, drops, beavers, resigns, resigns gammon
  # text   or   {text}  a comment
  ... stands            accept an illegal play that the table let stand
Tab completes rolls and moves. Results, scores and headings are filled in.
  undo   take back the last line       hint [ROLL]   ask the engine
  redo   put it back                   quit          stop (so does Ctrl-D); all is saved
  board  show the board again"""

_CAN_STAND = "Correct the line, or add `stands` if the table let it stand."
_CANNOT_STAND = "No board could show this, so it cannot stand: correct it, or undo an earlier line."


class MisfitError(Exception):
    """A line that makes no sense just now, though it may break no rule."""


class Session:
    """Transcribes. `handle` returns the text to offer for editing, or None if the line is done."""

    engine_side: Player | None = None

    def __init__(
        self, file: OpenRecord, recording: Recording, level: str, *, tutor: bool, screen: bool
    ) -> None:
        self.file, self.recording, self.level = file, recording, level
        self.tutor, self.screen = tutor, screen
        self.refused = 0
        self.done = False
        # The line that the tutor last spoke up about, which stands if it is entered again.
        self._warned = ""

    @property
    def situation(self) -> Situation:
        return self.recording.game.situation

    @property
    def speaker(self) -> Player:
        return self.recording.speaker

    @property
    def roll(self) -> Roll | None:
        """The roll, where the program has made it."""
        return None

    @property
    def names(self) -> tuple[str, str]:
        return self.recording.match.names

    def say(self, text: str) -> None:
        click.echo(text)

    def save(self) -> None:
        self.file.save(self.recording.text)

    def start(self) -> None:
        self.save()
        self.show()

    def show(self) -> None:
        recording = self.recording
        if (
            self.screen
            and recording.winner is None
            and not (recording.game.recovery.lost or recording.is_dealing)
        ):
            self.say(f"\n{draw_board(self.situation, self.names)}")

    def prompt(self) -> str:
        recording, game = self.recording, self.recording.game
        if recording.winner is not None:
            return "Match over (undo, a comment, or quit)> "
        who = f"{self.speaker.letter} {printable(self.names[self.speaker])}"
        if recording.is_dealing:
            return f"Game {recording.heading.number}, {who}> "
        if game.situation.doubler is not None:
            return f"{who}, takes or drops?> "
        if (
            game.situation.first_turn
            and game.situation.starter is None
            and self.engine_side is None
        ):
            return f"Game {recording.heading.number}, 1. {who} (or start with B)> "
        return f"{game.turns + 1}. {who}> "

    def default(self) -> str:
        """What the prompt starts out with."""
        return "holds " if self.recording.is_dealing and self.recording.winner is None else ""

    def handle(self, typed: str) -> str | None:
        word, _, rest = typed.strip().lower().partition(" ")
        try:
            if word in (*COMMANDS, "exit", "?"):
                self._command(word, rest.strip())
                return None
            return self.take(typed)
        except RefusedError as refusal:
            self.refused += 1
            diagnostic, replay = refusal.diagnostic, refusal.replay
            self._complain(render_diagnostic(str(self.file.path), diagnostic, replay, board=False))
            # The side line's moves would follow, and could pass for the game's.
            self.done = diagnostic.code is Code.SIDE_LINE and not self.screen
            scene = replay.scenes.get(diagnostic.span)
            if self.screen and self.engine_side is None and scene:
                self.say(_CAN_STAND if scene.after else _CANNOT_STAND)
        except Failure as failure:
            raise Failure(f"{failure.message}. Not saved: {typed[:200]}") from failure
        except MisfitError as misfit:
            self.refused += 1
            self._complain(printable(misfit))
        if not self.screen:
            self._complain(f"Skipped: {printable(typed[:200])}")
        return typed

    def _complain(self, text: str) -> None:
        click.echo(text, err=not self.screen)

    def take(self, typed: str) -> str | None:
        if not typed.strip():
            return None
        if self.screen and (forced := self._forced(typed)):
            self.say("That roll has only one legal play.")
            return forced
        return self.commit(self.with_player(typed), typed)

    def with_player(self, typed: str) -> str:
        return with_player(typed, self.speaker.letter, self.recording.scribe)

    def _forced(self, typed: str) -> str | None:
        """The line with its play put in, if it gives only a roll and that has one play."""
        try:
            draft = parse_draft(typed)
        except NotationError:
            return None
        more = draft.player is not None or draft.actions is not None or draft.annotated
        if not draft.roll or more or self.recording.game.recovery.lost:
            return None
        play = forced_play(self.situation, draft.roll)
        if play is None or (play == "pass" and draft.picked):
            return None
        reroll = f" {draft.reroll or '-> '}" if self.situation.hand else ""
        return f"{draft.roll}: {play}{reroll}"

    def commit(self, line: str, typed: str) -> str | None:
        _, after = self.recording.check(line)
        if self.tutor and line != self._warned and self._speaks_up(after):
            self._warned = line
            if self.screen:
                self.say("Press Enter to play it anyway, or change it.")
                return typed
        self.add(line)
        self.show()
        return None

    def add(self, line: str) -> None:
        recording = self.recording
        ended = recording.finished
        if refusal := not line.isascii() and self.file.cannot_hold(line):
            raise MisfitError(f"The file cannot take this line: {refusal}.")
        warnings = recording.add(line)
        self.save()
        for warning in warnings:
            self._complain(f"warning[{warning.code}]: {printable(warning.message)}")
        if recording.finished and recording.finished is not ended:
            white, black = recording.referee.scores[0]
            result = result_text(recording.finished, self.names)
            result = result.capitalize() if recording.finished.deadlocked else result
            outcome = f"{result}. The score is {white}-{black}."
            if recording.winner is not None:
                outcome += f" {self.names[recording.winner]} wins the match."
            self.say(click.style(printable(outcome), bold=True))

    def _speaks_up(self, after: GameReferee) -> bool:
        from blotbook.analysis.review.reasons import verdict
        from blotbook.analysis.review.saved import saved_grades
        from blotbook.cli.runtime.engines import start_engine

        start_engine(after.rules.variant, self.level)
        events = [
            event for event in after.log.events if event.sound and event.before.holdings.known
        ]
        blunders = [
            d for event in events for d in saved_grades(event, self.level) if self.is_blunder(d)
        ]
        for decision in blunders:
            text = f"Tutor: {verdict(decision, self.names)}"
            self.say(click.style(printable(text), fg="yellow"))
        return bool(blunders)

    def is_blunder(self, decision: Decision) -> bool:
        return decision.mark == "??"

    def _command(self, word: str, rest: str) -> None:
        if word in ("quit", "exit"):
            self.done = True
        elif word == "undo":
            self.undo()
        elif word == "redo":
            self.redo()
        elif word == "hint":
            self._hint(rest)
        elif word == "board":
            self.say(draw_board(self.situation, self.names))
        else:
            self.say(HELP)

    def undo(self) -> None:
        self._tell(self.recording.undo(self.engine_side), "Took back", "take back")

    def redo(self) -> None:
        self._tell(self.recording.redo(), "Put back", "put back")

    def _tell(self, lines: list[str], done: str, do: str) -> None:
        self.save()
        self.say(
            "\n".join(f"{done}: {printable(line)}" for line in lines)
            or f"There is nothing to {do}."
        )
        self.show()

    def close(self) -> None:
        """Called once, when the sitting is over."""

    def _hint(self, rest: str) -> None:
        from blotbook.analysis.review.hints import advise
        from blotbook.cli.render.advice import hint_text
        from blotbook.cli.runtime.engines import start_engine

        recording, situation = self.recording, self.situation
        if (
            recording.game.recovery.lost
            or recording.winner is not None
            or not situation.holdings.known
        ):
            raise MisfitError("A hint needs a game under way, with all its held pairs known.")
        roll = self.roll
        if rest and not roll:
            try:
                (roll,) = situation.rolls(parse_draft(rest).roll or Roll(()), self.names)
            except NotationError:
                raise MisfitError("Say which roll, as in `hint 61`.") from None
            except ValueError as error:
                raise MisfitError(error) from error
        engine = start_engine(situation.rules.variant, self.level)
        advice = advise(engine, situation, roll)
        self.say(hint_text(advice) or "Say which roll, as in `hint 61`.")
