"""A sitting of `blotbook record`: takes the lines of a match, and keeps the file up to date."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

import click

from blotbook.analysis.play.completion import forced_play
from blotbook.analysis.play.landings import Landed, attempted, landed, roll_of
from blotbook.analysis.play.likely import LikelyPlays, rule_of_thumb
from blotbook.analysis.play.recording import Recording, RefusedError
from blotbook.analysis.play.typed import Typed
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.review.decisions import Decision
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.interactive.open_record import OpenRecord
from blotbook.cli.interactive.stepping import PartialTurn
from blotbook.cli.render.summaries import result_text
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import printable, wrapped
from blotbook.notation.actions import Action, Roll
from blotbook.notation.blot.grammar import Draft
from blotbook.notation.blot.habits import readable, with_player
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.diagnostics import Code, Diagnostic, NotationError
from blotbook.notation.records import Player
from blotbook.notation.wording import listed

if TYPE_CHECKING:
    from blotbook.analysis.review.hints import Hint

# One of them, as a whole line, picks from a list of plays.
_MENU_KEYS = "asdfgjkl"
_LISTED_PLAYS = 6
_ARROW = " -> "
# A turn without moves has these faults, whatever else is wrong with it.
_OF_NO_MOVES = (Code.UNPLAYED_DIE, Code.MISSING_REROLL)


class InputError(Exception):
    """A line that makes no sense just now, though it may break no rule."""


class Session:
    """Transcribes."""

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
        # The lines that a letter can pick, and a power-transfer turn that is under way.
        self.menu: dict[str, str] = {}
        self.partial_turn: PartialTurn | None = None
        # How many side lines are open. They are passed over.
        self.side_lines = 0
        self.hinted: Hint | None = None
        self._likely = LikelyPlays(recording.game.rules.variant)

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
        if self.screen and self.engine_side is None:
            self._likely.loading.start()
        self.show()

    def board(self) -> str:
        """As the player who is to type sees it, also when that is to answer a double."""
        if self.partial_turn:
            return self.partial_turn.text(self.names)
        is_doubled = self.recording.game.situation.doubler is not None
        table = self.situation.seen_by(self.speaker) if is_doubled else self.situation
        return draw_board(table, self.names)

    def show(self) -> None:
        recording = self.recording
        if (
            self.screen
            and recording.winner is None
            and not (recording.game.recovery.lost or recording.is_dealing)
        ):
            self.say(f"\n{self.board()}")

    def prompt(self) -> str:
        recording, game = self.recording, self.recording.game
        if self.side_lines:
            return "In a side line, which is not saved. Type ) to end it> "
        if recording.winner is not None:
            return "Match over (undo, a comment, or quit)> "
        who = f"{self.speaker.letter} {printable(self.names[self.speaker])}"
        if self.partial_turn:
            return f"{game.turns + 1}. {who}, {self.partial_turn.line}> "
        if recording.is_dealing:
            return f"Game {recording.heading.number}, {who}> "
        if game.situation.doubler is not None:
            return f"{who}, takes or drops?> "
        if self.is_anyones_turn and self.engine_side is None:
            return f"Game {recording.heading.number}, 1. {who} (or start with B)> "
        return f"{game.turns + 1}. {who}> "

    def default(self) -> str:
        """What the prompt starts out with."""
        is_dealing = self.recording.is_dealing and self.recording.winner is None
        return "holds " if is_dealing and not self.side_lines else ""

    def complain(self, text: str) -> None:
        click.echo(text, err=not self.screen)

    def take(self, typed: str) -> str | None:
        """Takes a line that is no command. Returns the text to offer for editing, if any."""
        if not typed.strip():
            return None
        said = Typed.of(typed, self.recording.scribe)
        table = self.situation if said.player is None else self.situation.seen_by(said.player)
        is_open = self._is_open and (table.player is self.speaker or self.is_anyones_turn)
        draft = self._draft(said.body) if self.screen and is_open and not said.notes else None
        if draft and (forced := self._forced(table, draft)):
            self.say("That roll has only one legal play.")
            return said.lead + forced
        fitting = landed(table, said.body, [], rerolls=bool(table.hand)) if is_open else None
        if fitting:
            return self.choose(table, fitting, said)
        line = self.with_player(typed)
        if roll_of(table, said.body) and not readable(line, 1, self.recording.scribe):
            self.refuse_landings(table, said, self.recording.check)
        if draft and draft.roll:
            if draft.actions is None and not draft.picked:
                return self._list_plays(table, said, draft.roll, draft.reroll)
            if self.begin(draft.roll, draft.actions):
                return None
        return self.commit(line, typed)

    @property
    def is_anyones_turn(self) -> bool:
        """Whether the first turn is to come, and no rule says whose it is."""
        return self.situation.first_turn and self.situation.starter is None

    def refuse_landings(
        self, table: Situation, said: Typed, check: Callable[[str], object]
    ) -> NoReturn:
        """With what the referee says of the same turn in full, if that can be told."""
        lead, moves = said.lead or f"{table.player.letter} ", attempted(table, said.body)
        if roll := roll_of(table, said.body):
            try:
                check(f"{lead}{roll}: {moves}".strip())
            except RefusedError as refusal:
                if refusal.diagnostic.code not in _OF_NO_MOVES:
                    raise
        raise InputError(
            f"No legal play fits `{said.body[:40]}`: "
            "give the roll, and then where each checker lands."
        )

    @property
    def _is_open(self) -> bool:
        """Whether a turn comes next, on a board that is known."""
        recording = self.recording
        waits = recording.is_dealing or recording.game.situation.doubler is not None
        return recording.winner is None and not (waits or recording.game.recovery.lost)

    def _draft(self, typed: str) -> Draft | None:
        """If the line is no more than a turn, or the start of one, of the player on turn."""
        try:
            draft = parse_draft(typed)
        except NotationError:
            return None
        return None if draft.player is not None or draft.annotated else draft

    def line_of(self, table: Situation, play: Play, reroll: str = "") -> str:
        """It ends in an arrow if a re-roll is still to be typed."""
        line = f"{play.roll}: {table.play_text(play)}"
        needs_one = table.hand and self.engine_side is None and not play.after.us.all_off
        return f"{line}{_ARROW}{reroll}" if reroll or needs_one else line

    def in_full(self, table: Situation, fitting: list[Landed], said: Typed) -> list[str]:
        """The likeliest first. Each has what was typed before and after the landings."""
        likeliest = sorted(fitting, key=lambda each: -rule_of_thumb(each.play))
        lines = [said.lead + self.line_of(table, *each) for each in likeliest]
        return [line.removesuffix(_ARROW) + said.notes for line in lines] if said.notes else lines

    def one_of(self, lines: list[str]) -> str:
        """For where there is no way to ask which."""
        plays = [line.removesuffix(_ARROW) for line in lines]
        if len(plays) > 1:
            raise InputError(f"That could be {listed(plays, 'or')}: write which.")
        return plays[0]

    def enter(self, line: str) -> str | None:
        """Takes a line that the program has written, or offers it if it lacks its re-roll."""
        if self.screen and line.endswith(_ARROW):
            return line
        return self.take(line.removesuffix(_ARROW))

    def _offer(self, lines: list[str], said: Typed, roll: Roll) -> str:
        self.menu = dict(zip(_MENU_KEYS, lines, strict=False))
        for key, line in self.menu.items():
            self.say(f"  {key}) {printable(line.removesuffix(_ARROW))}")
        self.say("Type a play's letter, or the play itself.")
        return f"{said.lead}{roll}: "

    def choose(self, table: Situation, fitting: list[Landed], said: Typed) -> str | None:
        """Takes the one play that lands as was typed, or asks which."""
        lines = self.in_full(table, fitting, said)
        if len(lines) == 1:
            return self.enter(lines[0])
        if not self.screen and self.engine_side is None:
            return self.enter(self.one_of(lines))
        return self._offer(lines, said, fitting[0].play.roll)

    def _list_plays(self, table: Situation, said: Typed, roll: Roll, reroll: str) -> str:
        try:
            (plain,) = table.rolls(roll, self.names)
        except ValueError as error:
            raise InputError(error) from error
        plays = self._likely.of(table, plain, _LISTED_PLAYS)
        lines = [self.line_of(table, play, reroll.removeprefix("-> ")) for play in plays]
        return self._offer([said.lead + line for line in lines], said, roll)

    def begin(self, roll: Roll, actions: tuple[Action, ...] | None) -> bool:
        """Whether these actions are the start of a power-transfer turn, which then goes on."""
        if not (actions and self.situation.rules.family.has_transfers):
            return False
        with suppress(ValueError):
            self.situation.rolls(roll)
            partial_turn = PartialTurn(self.situation, roll, (actions,))
            if partial_turn.state and not partial_turn.is_whole:
                self.partial_turn = partial_turn
                self.say(partial_turn.text(self.names))
        return self.partial_turn is not None

    def step(self, partial_turn: PartialTurn, typed: str) -> str | None:
        """Takes the next action of a turn that is under way. An empty line ends a whole turn."""
        if typed.strip():
            draft = self._draft(typed)
            actions = draft.actions if draft and not draft.roll else None
            longer = partial_turn.then(actions) if actions else None
            if not (longer and longer.state):
                # The referee says what is wrong with it.
                self.recording.check(self.with_player(f"{partial_turn.line} {typed}"))
                raise InputError("Type one more action, or `undo`.")
            partial_turn = longer
        if not partial_turn.is_whole or (typed.strip() and partial_turn.may_go_on):
            self.partial_turn = partial_turn
            self.say(partial_turn.text(self.names))
            return None
        self.partial_turn = None
        return self.take(partial_turn.line)

    def with_player(self, typed: str) -> str:
        return with_player(typed, self.speaker.letter, self.recording.scribe)

    def _forced(self, table: Situation, draft: Draft) -> str | None:
        """The line with its play put in, if it gives only a roll and that has one play."""
        if not draft.roll or draft.actions is not None:
            return None
        play = forced_play(table, draft.roll)
        if play is None or (play == "pass" and draft.picked):
            return None
        reroll = f" {draft.reroll or '-> '}" if table.hand else ""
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
        self.require_room(line)
        warnings = recording.add(line)
        self.save()
        self.warn(warnings)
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
            self.say(click.style(wrapped(printable(text)), fg="yellow"))
        return bool(blunders)

    def is_blunder(self, decision: Decision) -> bool:
        return decision.mark == "??"

    def require_room(self, line: str) -> None:
        if refusal := not line.isascii() and self.file.cannot_hold(line):
            raise InputError(f"The file cannot take this line: {refusal}.")

    def warn(self, warnings: list[Diagnostic]) -> None:
        for warning in warnings:
            self.complain(f"warning[{warning.code}]: {printable(warning.message)}")

    def undo(self) -> None:
        self.tell(self.recording.undo(self.engine_side), "Took back", "take back")

    def redo(self) -> None:
        self.tell(self.recording.redo(), "Put back", "put back")

    def tell(self, lines: list[str], done: str, do: str) -> None:
        self.save()
        self.say(
            "\n".join(f"{done}: {printable(line)}" for line in lines)
            or f"There is nothing to {do}."
        )
        self.show()

    def close(self) -> None:
        """Called once, when the sitting is over."""
        if self.partial_turn:
            self.refused += 1
            self.complain(f"The turn was not finished, and is not saved: {self.partial_turn.line}")
