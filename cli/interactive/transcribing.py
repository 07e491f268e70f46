"""The prompt of `blotbook record` where people play both sides."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

import click

from blotbook.analysis.play.completion import forced_play
from blotbook.analysis.play.landings import Landed, attempted, landed, roll_of
from blotbook.analysis.play.likely import LikelyPlays, rule_of_thumb
from blotbook.analysis.play.partial_turn import PartialTurn
from blotbook.analysis.play.recording import RefusedError
from blotbook.analysis.play.session import InputError, Session, Stage, Taken
from blotbook.analysis.play.typed import Typed
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.interactive.open_record import OpenRecord
from blotbook.cli.interactive.stepping import turn_so_far
from blotbook.cli.render.summaries import result_text
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import printable, wrapped
from blotbook.notation.actions import Action, Roll
from blotbook.notation.blot.grammar import Draft
from blotbook.notation.blot.habits import readable, with_player
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.diagnostics import Code, Diagnostic, NotationError
from blotbook.notation.wording import listed

if TYPE_CHECKING:
    from blotbook.analysis.hints.advice import Hint

# One of them, as a whole line, picks from a list of plays.
_MENU_KEYS = "asdfgjkl"
_LISTED_PLAYS = 6
_ARROW = " -> "
# A turn without moves has these faults, whatever else is wrong with it.
_OF_NO_MOVES = (Code.UNPLAYED_DIE, Code.MISSING_REROLL)


class Prompt:
    """Reads what is typed as actions of a session, shows the table, and saves the file."""

    def __init__(self, file: OpenRecord, session: Session, *, tutor: bool, screen: bool) -> None:
        self.file, self.session, self.recording = file, session, session.recording
        self.tutor, self.screen = tutor, screen
        self.refused = 0
        self.done = False
        # The line that the tutor last spoke up about, which stands if it is entered again.
        self._warned = ""
        # The lines that a letter can pick.
        self.menu: dict[str, str] = {}
        # How many side lines are open. They are passed over.
        self.side_lines = 0
        self.hinted: Hint | None = None
        self._likely = LikelyPlays(self.recording.game.rules.variant)

    def say(self, text: str) -> None:
        click.echo(text)

    def save(self) -> None:
        self.file.save(self.recording.text)

    def start(self) -> None:
        self.save()
        if self.screen and self.session.engine_side is None:
            self._likely.loading.start()
        self.show()

    def board(self) -> str:
        """As the player who is to type sees it, also when that is to answer a double."""
        session, table = self.session, self.session.situation
        if session.turn:
            return turn_so_far(session.turn, session.names)
        is_doubled = session.stage is Stage.ANSWER
        return draw_board(table.seen_by(session.speaker) if is_doubled else table, session.names)

    def show(self) -> None:
        has_board = self.session.stage not in (Stage.OVER, Stage.DEALING)
        if self.screen and has_board and not self.recording.game.recovery.lost:
            self.say(f"\n{self.board()}")

    def prompt(self) -> str:
        session, game, stage = self.session, self.recording.heading.number, self.session.stage
        if self.side_lines:
            return "In a side line, which is not saved. Type ) to end it> "
        if stage is Stage.OVER:
            return "Match over (undo, a comment, or quit)> "
        who = f"{session.speaker.letter} {printable(session.names[session.speaker])}"
        turn = f"{self.recording.game.turns + 1}. {who}"
        if session.turn:
            return f"{turn}, {session.turn.line}> "
        if stage is Stage.DEALING:
            return f"Game {game}, {who}> "
        if stage is Stage.ANSWER:
            return f"{who}, takes or drops?> "
        if session.is_anyones_turn and session.engine_side is None:
            return f"Game {game}, 1. {who} (or start with B)> "
        if stage is Stage.BEFORE_ROLL:
            return f"{turn}, {session.calls[0]} or Enter to roll> "
        return f"{turn}> "

    def default(self) -> str:
        """What the prompt starts out with."""
        return "holds " if self.session.stage is Stage.DEALING and not self.side_lines else ""

    def complain(self, text: str) -> None:
        click.echo(text, err=not self.screen)

    def take(self, typed: str) -> str | None:
        """Takes a line that is no command. Returns the text to offer for editing, if any."""
        if not typed.strip():
            return None
        session, said = self.session, Typed.of(typed, self.recording.scribe)
        table = session.situation if said.player is None else session.situation.seen_by(said.player)
        is_open = session.stage is Stage.TURN and not self.recording.game.recovery.lost
        is_open = is_open and (table.player is session.speaker or session.is_anyones_turn)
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
        needs_one = table.hand and self.session.engine_side is None and not play.after.us.all_off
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
        if not self.screen and self.session.engine_side is None:
            return self.enter(self.one_of(lines))
        return self._offer(lines, said, fitting[0].play.roll)

    def _list_plays(self, table: Situation, said: Typed, roll: Roll, reroll: str) -> str:
        try:
            (plain,) = table.rolls(roll, self.session.names)
        except ValueError as error:
            raise InputError(error) from error
        plays = self._likely.of(table, plain, _LISTED_PLAYS)
        lines = [self.line_of(table, play, reroll.removeprefix("-> ")) for play in plays]
        return self._offer([said.lead + line for line in lines], said, roll)

    def begin(self, roll: Roll, actions: tuple[Action, ...] | None) -> bool:
        """Whether these actions are the start of a power-transfer turn, which then goes on."""
        table = self.session.situation
        if not (actions and table.rules.family.has_transfers):
            return False
        with suppress(InputError, RefusedError):
            self.session.take(roll)
            self.session.step(actions)
        turn = self.session.turn
        if turn and turn.actions and not turn.is_whole:
            self.say(self.board())
            return True
        self.session.turn = None
        return False

    def step(self, turn: PartialTurn, typed: str) -> str | None:
        """Takes the next action of a turn that is under way. An empty line ends a whole turn."""
        if typed.strip():
            draft = self._draft(typed)
            if not (draft and draft.actions and not draft.roll):
                self.recording.check(self.with_player(f"{turn.line} {typed}"))
                raise InputError("Type one more action, or `undo`.")
            self.session.step(draft.actions)
            turn = turn.then(draft.actions)
        if not turn.is_whole or (typed.strip() and turn.may_go_on):
            self.say(self.board())
            return None
        self.session.turn = None
        return self.take(turn.line)

    def with_player(self, typed: str) -> str:
        return with_player(typed, self.session.speaker.letter, self.recording.scribe)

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
        if self.tutor and line != self._warned and self._speaks_up(line):
            self._warned = line
            if self.screen:
                self.say("Press Enter to play it anyway, or change it.")
                return typed
        if self._warned not in ("", line):
            self.session.note_hint()
        self._warned = ""
        self.add(line)
        self.show()
        return None

    def add(self, line: str) -> None:
        self.require_room(line)
        self.keep(self.session.take(line))

    def keep(self, taken: Taken) -> None:
        self.save()
        self.warn(taken.warnings)
        if taken.ended:
            names, winner = self.session.names, self.recording.winner
            result = result_text(taken.ended, names)
            result = result.capitalize() if taken.ended.deadlocked else result
            outcome = "{}. The score is {}-{}.".format(result, *self.recording.referee.scores[0])
            if winner is not None:
                outcome += f" {names[winner]} wins the match."
            self.say(click.style(printable(outcome), bold=True))

    def _speaks_up(self, line: str) -> bool:
        from blotbook.analysis.play.tutor import blunders
        from blotbook.analysis.reasons.wording import verdict

        found = blunders(self.session, self.session.events_of(line))
        for decision in found:
            text = f"Tutor: {verdict(decision, self.session.names)}"
            self.say(click.style(wrapped(printable(text)), fg="yellow"))
        return bool(found)

    def require_room(self, line: str) -> None:
        if refusal := not line.isascii() and self.file.cannot_hold(line):
            raise InputError(f"The file cannot take this line: {refusal}.")

    def warn(self, warnings: Iterable[Diagnostic]) -> None:
        for warning in warnings:
            self.complain(f"warning[{warning.code}]: {printable(warning.message)}")

    def tell(self, lines: Iterable[str], done: str, do: str) -> None:
        self.save()
        self.say(
            "\n".join(f"{done}: {printable(line)}" for line in lines)
            or f"There is nothing to {do}."
        )
        self.show()

    def close(self) -> None:
        """Called once, when the sitting is over."""
        if self.session.turn:
            self.refused += 1
            self.complain(f"The turn was not finished, and is not saved: {self.session.turn.line}")
