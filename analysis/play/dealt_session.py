"""A session in which the program rolls for both sides."""

from contextlib import suppress

from blotbook.analysis.decisions import Decision
from blotbook.analysis.play.dealer import Dealer
from blotbook.analysis.play.partial_turn import PartialTurn
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.session import InputError, Session, Stage, Taken
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll
from blotbook.notation.blot.habits import read_line
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import (
    NOWHERE,
    Aside,
    Call,
    CubeAction,
    Holds,
    Player,
    Resigns,
    Statement,
    Turn,
    Unreadable,
)

# Refusing a play in any other words would show the roll to somebody who may still double.
_NOT_ROLLED = "You have not rolled yet: type `doubles`, or `roll`."


class DealtSession(Session):
    is_dealt = True

    def __init__(self, recording: Recording, level: str, dealer: Dealer) -> None:
        super().__init__(recording, level, is_played=True)
        self.dealer = dealer
        # The person has chosen to roll rather than double.
        self._rolled = False
        # A game has ended, and the next waits to be asked for.
        self._resting = False

    @property
    def situation(self) -> Situation:
        return self.dealer.situation

    @property
    def speaker(self) -> Player:
        answering = self.recording.game.situation.doubler is not None
        return self.recording.speaker if answering else self.situation.player

    @property
    def stage(self) -> Stage:
        stage, table = super().stage, self.situation
        if self._resting and stage is not Stage.OVER:
            return Stage.BETWEEN_GAMES
        may_wait = stage is Stage.TURN and not (self._rolled or table.hand)
        has_choice = table.is_cube_alive or table.raiser is table.player.opponent
        return Stage.BEFORE_ROLL if may_wait and has_choice and self._raises() else stage

    @property
    def roll(self) -> Roll | None:
        return self.dealer.roll if self.stage is Stage.TURN and not self.situation.hand else None

    @property
    def calls(self) -> list[Call]:
        if self.stage is Stage.BEFORE_ROLL:
            return self._raises()
        return [] if self.roll else super().calls

    def deal(self) -> Taken | None:
        """Deals a player's opening pairs, if that comes next."""
        if self.stage is not Stage.DEALING:
            return None
        player = self.recording.speaker
        pairs = tuple(filter(None, self.dealer.opening.holdings.hands[player]))
        return self.write(statement_text(Holds(NOWHERE, player, pairs)))

    def roll_for(self, play: str) -> None:
        """A play may be given without asking for the roll, if it is legal with that roll."""
        roll = self.dealer.roll
        with suppress(ValueError):
            self.situation.parse_play(play, roll)
            self._rolled = parse_draft(play).roll in (None, roll)
        if not self._rolled:
            raise InputError(_NOT_ROLLED)

    def _require_rolled(self, roll: Roll) -> Roll:
        if self.stage is Stage.BEFORE_ROLL:
            raise InputError(_NOT_ROLLED)
        plain = self.situation.rules.family.plain_roll
        if self.roll and plain(roll).dice != plain(self.roll).dice:
            raise InputError(f"You rolled {self.roll}, not {roll}.")
        return self.roll or roll

    def _begun(self, roll: Roll) -> PartialTurn:
        return super()._begun(self._require_rolled(roll))

    def read(self, line: str) -> Statement:
        """The program makes the re-rolls, so a last `6-5` is a move."""
        return read_line(line, 1, self.recording.scribe, rerolls=False)

    def _completed(self, line: str) -> str:
        said = self.read(line)
        if isinstance(said, Aside | Unreadable):
            return line
        if not isinstance(said, Turn | CubeAction | Resigns) or said.player is self.engine_side:
            raise InputError(
                "Against the engine, type only your own plays, cube actions or resignation."
            )
        if isinstance(said, CubeAction) and self._rolled:
            raise InputError("You have rolled, so it is too late to double.")
        if isinstance(said, Resigns) and self.stage is not Stage.OVER:
            self._consider(said)
        if isinstance(said, Turn) and self.stage in (Stage.BEFORE_ROLL, Stage.TURN):
            self._supply_dice(said)
        return statement_text(said)

    def _consider(self, offer: Resigns) -> None:
        """People at one screen agree on a resignation between themselves."""

    def _supply_dice(self, turn: Turn) -> None:
        if turn.reroll or turn.missed:
            raise InputError("The program rolls the dice: leave out the re-roll.")
        if turn.stands:
            raise InputError("The engine does not let an illegal play stand.")
        table, turn.roll = self.situation, self._require_rolled(turn.roll)
        if turn.roll.pair in table.hand:
            # A line that is refused is shown, so only a legal play gets its re-roll.
            play = table.rules.judge(table.position, turn.roll, turn.actions).play
            if play and not play.after.us.all_off:
                turn.reroll = self.dealer.reroll(turn.roll.pair)

    def write(self, line: str) -> Taken:
        turns, taken = self.recording.game.turns, super().write(line)
        self._resting = self._resting or taken.ended is not None
        self._rolled = self._rolled and not self._resting and turns == self.recording.game.turns
        return taken

    def _go_on(self) -> None:
        self._rolled, self._resting = self._rolled or self.stage is Stage.BEFORE_ROLL, False

    def _undo(self) -> list[str]:
        count, lines = len(self.recording.events), super()._undo()
        # Taking back a note does not hide the dice again.
        if len(self.recording.events) < count or not self.recording.finished:
            self._resting = False
        self._rolled = self._rolled and len(self.recording.events) == count
        return lines

    def _redo(self) -> list[str]:
        if lines := super()._redo():
            self._rolled, self._resting = False, self.recording.finished is not None
        return lines

    def is_too_late(self, decision: Decision) -> bool:
        """Once the dice are rolled nobody can double, so see `missed_double` before that."""
        return decision.played.text == "no double" and not decision.event.before.hand
