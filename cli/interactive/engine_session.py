"""A sitting of `blotbook record` in which the engine plays a side and the program rolls."""

import re
from contextlib import suppress

from blotbook.analysis.play.completion import forced_play
from blotbook.analysis.play.landings import Landed, landed, roll_of
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.sparring import Sparring
from blotbook.analysis.play.typed import Typed
from blotbook.analysis.referee import replay
from blotbook.analysis.review.decisions import Decision, mark_of
from blotbook.analysis.review.gradable import game_review, gradable
from blotbook.analysis.review.saved import saved_grades
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.interactive.open_record import OpenRecord
from blotbook.cli.interactive.session import InputError, Session
from blotbook.cli.interactive.stepping import PartialTurn, choices_text
from blotbook.cli.render.narration import turn_text
from blotbook.cli.render.terminal.analysis import report_card
from blotbook.cli.render.text import printable, wrapped
from blotbook.cli.runtime.engines import start_engine
from blotbook.notation.actions import BAR, Roll
from blotbook.notation.blot.habits import read_line
from blotbook.notation.blot.lines import parse_draft, parse_play, starts_with_play
from blotbook.notation.blot.parser import parse_blot
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import NotationError
from blotbook.notation.records import (
    THE_MATCH,
    WIN_NAMES,
    Aside,
    Call,
    CubeAction,
    Player,
    Resigns,
    Statement,
    Turn,
    Unreadable,
)
from blotbook.notation.wording import listed


class EngineSession(Session):
    def __init__(
        self,
        file: OpenRecord,
        recording: Recording,
        level: str,
        side: Player,
        seed: str,
        *,
        tutor: bool,
        screen: bool,
    ) -> None:
        super().__init__(file, recording, level, tutor=tutor, screen=screen)
        self.engine_side = side
        self.sparring = Sparring(recording, side, seed)
        self.engine = start_engine(recording.game.rules.variant, level)
        # The person has chosen to roll rather than double.
        self._rolled = False
        # A game has ended, and the next waits to be asked for.
        self._resting = False

    @property
    def situation(self) -> Situation:
        return self.sparring.situation

    @property
    def speaker(self) -> Player:
        return self.sparring.speaker

    @property
    def _is_to_play(self) -> bool:
        recording = self.recording
        return (
            not self._resting
            and recording.winner is None
            and recording.game.situation.doubler is None
        )

    @property
    def _may_still_double(self) -> bool:
        situation = self.situation
        return not (self._rolled or situation.hand) and self.engine.is_cube_alive(situation)

    @property
    def roll(self) -> Roll | None:
        known = self._is_to_play and not (self.situation.hand or self._may_still_double)
        return self.sparring.roll if known else None

    def show(self) -> None:
        """Lets the engine act, then shows what the person faces."""
        while not self._resting and (line := self.sparring.next_line(self.engine)):
            self.say(wrapped(self._told(line)))
            self.add(line)
        if not self._resting:
            super().show()
        if self.roll and not self.screen:
            self.say(f"{self.speaker.letter} rolls {self.roll}")
        elif not self.screen and self._is_to_play and self._may_still_double:
            self.say(f"{self.speaker.letter} may double: type `doubles`, or `roll`")
        self._show_choices()

    def _told(self, line: str) -> str:
        """A turn of power-transfer is told in sentences, numbered as the person sees the board."""
        events = self.recording.check(line)[1].log.events
        if not (self.situation.rules.family.has_transfers and events and (play := events[-1].play)):
            return printable(line)
        thrown = f"{self.names[self.sparring.side]} throws {play.roll}:"
        heading = printable(thrown if self.screen else line)
        return f"{heading}\n{turn_text(events[-1].before, play, turned=True)}"

    def _show_choices(self) -> None:
        if self.screen and (roll := self.roll) and self.situation.rules.family.has_transfers:
            state = PartialTurn(self.situation, roll, ()).state
            assert state
            self.say(choices_text(state))

    def add(self, line: str) -> None:
        turns, game = self.recording.game.turns, self.recording.heading
        super().add(line)
        self._resting = self._resting or self.recording.heading is not game
        self._rolled = self._rolled and not self._resting and turns == self.recording.game.turns
        if self.recording.heading is not game and self.recording.winner is not None:
            self._sum_up()

    def close(self) -> None:
        """A money session ends when its player leaves."""
        super().close()
        if self.recording.referee.replay.games and not self.recording.game.rules.length:
            self._sum_up()

    def _sum_up(self) -> None:
        *_, match = parse_blot(self.recording.text)
        person, played = self.sparring.side.opponent, replay(match, repair=False)
        if self.screen:
            self.say("Grading your decisions...")
        games = []
        for game in played.games:
            grades = (saved_grades(event, self.level) for event in gradable(game, [person]))
            games.append(game_review(game, [person], [each for found in grades for each in found]))
        self.say(wrapped(report_card(games, person, self.names)))

    def undo(self) -> None:
        self._rolled = self._resting = False
        super().undo()

    def redo(self) -> None:
        lines = self.recording.redo()
        if lines:
            self._rolled, self._resting = False, self.recording.finished is not None
        self.tell(lines, "Put back", "put back")

    def prompt(self) -> str:
        if self._resting and self.recording.winner is None:
            return "Press Enter for the next game, or quit> "
        prompt = super().prompt()
        asked = self._is_to_play and self._may_still_double
        return f"{prompt[:-2]}, doubles or Enter to roll> " if asked else prompt

    def default(self) -> str:
        if self.partial_turn or not self._is_to_play:
            return ""
        pairs = {pair for pair in self.situation.hand if pair}
        roll = Roll(pairs.pop()) if len(pairs) == 1 else self.roll
        return f"{roll}: {forced_play(self.situation, roll) or ''}" if roll else ""

    def is_blunder(self, decision: Decision) -> bool:
        # Once the dice are rolled it is too late to double, so `take` speaks up before that.
        late = decision.played.text == "no double" and not self.situation.hand
        return super().is_blunder(decision) and not late

    def take(self, typed: str) -> str | None:
        if typed.strip().lower() in ("", "roll"):
            self._go_on()
            return None
        if isinstance(self._read(self.with_player(typed)), Aside):
            self.add(typed)
            return None
        if self._resting and self.recording.winner is None:
            self._go_on()
        said = Typed.of(typed, self.recording.scribe)
        if self._is_to_play and said.player is not self.engine_side:
            typed = said.body + said.notes
            if self._may_still_double:
                self._require_legal_unrolled(said.body)
            elif (fitting := self._landed(said)) is not None:
                return self.choose(self.situation, fitting, said)
        statement = self._read(self.with_player(typed))
        if self._is_to_play and self._lacks_roll(typed, statement):
            statement = self._read(f"{self.speaker.letter} {self._roll_for(typed)}: {typed}")
        if isinstance(statement, Unreadable):
            return self.commit(statement.text, typed)
        if (
            not isinstance(statement, Turn | CubeAction | Resigns)
            or statement.player is self.engine_side
        ):
            raise InputError(
                "Against the engine, type only your own plays, cube actions or resignation."
            )
        if isinstance(statement, CubeAction) and statement.call is Call.DOUBLES and self._rolled:
            raise InputError("You have rolled, so it is too late to double.")
        if isinstance(statement, Resigns) and self.recording.winner is None:
            self._consider(statement)
        if isinstance(statement, Turn) and self._is_to_play:
            self._supply_dice(statement)
            if self.begin(statement.roll, statement.actions):
                return None
        return self.commit(statement_text(statement), typed)

    def _landed(self, said: Typed) -> list[Landed] | None:
        """None if the line is not given by its landings."""
        table = self.situation
        rolls = [self.roll] if self.roll else table.possible_rolls()
        if re.fullmatch(r"[0-6]{2}:?", said.body) and parse_draft(said.body).roll in rolls:
            return None
        fitting = landed(table, said.body, rolls, rerolls=False)
        if fitting == []:
            roll = roll_of(table, said.body)
            if self.roll and roll and roll.pair != self.roll.pair and int(str(roll)) > BAR:
                raise InputError(f"You rolled {self.roll}, not {roll}.")
            self.refuse_landings(table, said, self.recording.check)
        return fitting

    def _require_legal_unrolled(self, body: str) -> None:
        """Refusing a play would show the roll to somebody who may still double."""
        if not (starts_with_play(body) or re.match(r"\d", body)):
            return
        with suppress(ValueError):
            self.situation.parse_play(body, self.sparring.roll)
            if parse_draft(body).roll in (None, self.sparring.roll):
                return
        raise InputError("You have not rolled yet: type `doubles`, or `roll`.")

    def _read(self, line: str) -> Statement:
        """The program makes the re-rolls, so a last `6-5` is a move."""
        return read_line(line, 1, self.recording.scribe, rerolls=False)

    def _lacks_roll(self, typed: str, statement: Statement) -> bool:
        """`pass` is a play here, and `6-5 6-2` is two moves unless a 65 is to be played."""
        if not isinstance(statement, Turn):
            return starts_with_play(typed)
        pairs = self.situation.hand or (self.sparring.roll.pair,)
        if statement.actions and statement.roll.pair in pairs:
            return False
        with suppress(NotationError):
            return bool(parse_play(typed))
        return False

    def _consider(self, offer: Resigns) -> None:
        least = self.sparring.least_resignation(self.engine, self.roll)
        if offer.multiple != THE_MATCH and offer.multiple < least:
            raise InputError(
                f"The engine refuses a {WIN_NAMES[offer.multiple]}, since it expects more. "
                f"Play on, or type `resigns {WIN_NAMES[least]}`."
            )

    def _go_on(self) -> None:
        if self._resting:
            self._resting = False
            self.show()
        elif self._is_to_play and self._may_still_double and not self._urges_double():
            self._rolled = True
            if self.screen:
                self._show_choices()
            else:
                self.show()

    def _urges_double(self) -> bool:
        advice = self.engine.cube(self.situation) if self.tutor and self._warned != "roll" else None
        self._warned = ""
        if not advice or mark_of(advice.double - advice.no_double, advice.significant_loss) != "??":
            return False
        self.say(
            f"Tutor: Doubling is better by {advice.double - advice.no_double:.3f}. "
            "Press Enter to roll anyway."
        )
        self._warned = "roll"
        return self.screen

    def _roll_for(self, play: str) -> Roll:
        """The roll of a play that is typed without one."""
        situation = self.situation
        if not situation.hand:
            return self.sparring.roll
        rolls = situation.possible_rolls()
        try:
            actions = parse_draft(play).actions or ()
        except NotationError:
            return rolls[0]
        fitting = [r for r in rolls if situation.rules.judge(situation.position, r, actions).play]
        if len(fitting) > 1 or (not fitting and len(rolls) > 1):
            raise InputError(
                f"Say which pair, {listed(fitting or rolls, 'or')}, "
                f"as in `{(fitting or rolls)[0]}: {play}`."
            )
        return (fitting or rolls)[0]

    def _supply_dice(self, turn: Turn) -> None:
        situation = self.situation
        if turn.reroll or turn.missed:
            raise InputError("The program rolls the dice: leave out the re-roll.")
        if turn.stands:
            raise InputError("The engine does not let an illegal play stand.")
        if not situation.hand:
            roll, self._rolled = self.sparring.roll, True
            plain = situation.rules.family.plain_roll
            if plain(turn.roll).dice != plain(roll).dice:
                raise InputError(f"You rolled {roll}, not {turn.roll}.")
            turn.roll = roll
        elif turn.roll.pair in situation.hand:
            # A line that is refused is shown, so only a legal play gets its re-roll.
            play = situation.rules.judge(situation.position, turn.roll, turn.actions).play
            if play and not play.after.us.all_off:
                turn.reroll = self.sparring.reroll(turn.roll.pair)
