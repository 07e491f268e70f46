"""A session in which the engine plays one side, and the program rolls for both."""

from contextlib import suppress

from blotbook.analysis.decisions import Decision, GameReview, mark_of
from blotbook.analysis.play.partial_turn import PartialTurn
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.session import InputError, Session, Stage, Taken
from blotbook.analysis.play.sparring import Sparring
from blotbook.analysis.referee import replay
from blotbook.analysis.review.gradable import game_review, gradable
from blotbook.analysis.review.grading import saved_grades, start_engine
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Roll
from blotbook.notation.blot.habits import read_line
from blotbook.notation.blot.lines import parse_draft
from blotbook.notation.blot.parser import parse_blot
from blotbook.notation.blot.writer import statement_text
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

# Refusing a play in any other words would show the roll to somebody who may still double.
_NOT_ROLLED = "You have not rolled yet: type `doubles`, or `roll`."


class EngineSession(Session):
    def __init__(self, recording: Recording, level: str, side: Player, seed: str) -> None:
        super().__init__(recording, level)
        self.engine_side, self._sparring = side, Sparring(recording, side, seed)
        self.engine = start_engine(recording.game.rules.variant, level)
        # The person has chosen to roll rather than double.
        self._rolled = False
        # A game has ended, and the next waits to be asked for.
        self._resting = False

    @property
    def situation(self) -> Situation:
        return self._sparring.situation

    @property
    def speaker(self) -> Player:
        return self._sparring.speaker

    @property
    def stage(self) -> Stage:
        stage, table = super().stage, self.situation
        if self._resting and stage is not Stage.OVER:
            return Stage.BETWEEN_GAMES
        may_double = stage is Stage.TURN and not (self._rolled or table.hand)
        return Stage.BEFORE_ROLL if may_double and self.engine.is_cube_alive(table) else stage

    @property
    def roll(self) -> Roll | None:
        return self._sparring.roll if self.stage is Stage.TURN and not self.situation.hand else None

    @property
    def calls(self) -> list[Call]:
        return (
            [Call.DOUBLES]
            if self.stage is Stage.BEFORE_ROLL
            else []
            if self.roll
            else super().calls
        )

    def reply(self) -> Taken | None:
        """Deals the opening pairs or lets the engine act, unless it is the person's turn."""
        line = None if self._resting else self._sparring.next_line(self.engine)
        return self._write(line) if line else None

    def roll_for(self, play: str) -> None:
        """A play may be given without asking for the roll, if it is legal with that roll."""
        roll = self._sparring.roll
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
        if isinstance(said, CubeAction) and said.call is Call.DOUBLES and self._rolled:
            raise InputError("You have rolled, so it is too late to double.")
        if isinstance(said, Resigns) and self.stage is not Stage.OVER:
            self._consider(said)
        if isinstance(said, Turn) and self.stage in (Stage.BEFORE_ROLL, Stage.TURN):
            self._supply_dice(said)
        return statement_text(said)

    def _consider(self, offer: Resigns) -> None:
        least = self._sparring.least_resignation(self.engine, self.roll)
        if offer.multiple != THE_MATCH and offer.multiple < least:
            raise InputError(
                f"The engine refuses a {WIN_NAMES[offer.multiple]}, since it expects more. "
                f"Play on, or type `resigns {WIN_NAMES[least]}`."
            )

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
                turn.reroll = self._sparring.reroll(turn.roll.pair)

    def _write(self, line: str) -> Taken:
        turns, taken = self.recording.game.turns, super()._write(line)
        self._resting = self._resting or taken.ended is not None
        self._rolled = self._rolled and not self._resting and turns == self.recording.game.turns
        return taken

    def _go_on(self) -> None:
        self._rolled, self._resting = self._rolled or self.stage is Stage.BEFORE_ROLL, False

    def _undo(self) -> list[str]:
        self._rolled = self._resting = False
        return super()._undo()

    def _redo(self) -> list[str]:
        if lines := super()._redo():
            self._rolled, self._resting = False, self.recording.finished is not None
        return lines

    def blunders(self, line: str) -> list[Decision]:
        """Once the dice are rolled it is too late to double, so see `missed_double` before that."""
        found = super().blunders(line)
        return [each for each in found if each.played.text != "no double" or self.situation.hand]

    def missed_double(self) -> float | None:
        """What rolling would lose, if it would be a blunder."""
        advice = self.engine.cube(self.situation) if self.stage is Stage.BEFORE_ROLL else None
        loss = advice.double - advice.no_double if advice else 0.0
        return loss if advice and mark_of(loss, advice.significant_loss) == "??" else None

    def review(self) -> list[GameReview]:
        """Of the person's decisions."""
        *_, match = parse_blot(self.recording.text)
        person, games = [self._sparring.side.opponent], []
        for game in replay(match, repair=False).games:
            grades = (saved_grades(event, self.level) for event in gradable(game, person))
            games.append(game_review(game, person, [each for found in grades for each in found]))
        return games
