"""The course of a match that is being recorded: what is legal next, and taking one action.

It reads and prints nothing. A prompt or a board is a view of it, which saves `recording.text`.
"""

from enum import Enum, auto
from typing import NamedTuple

from blotbook.analysis.decisions import Decision
from blotbook.analysis.play.partial_turn import PartialTurn
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.replay.game import GameReferee
from blotbook.analysis.replay.results import Event
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Action, Pair, Roll, pair_name
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import Call, Player


class InputError(Exception):
    """An action that makes no sense just now, though it may break no rule."""


class Stage(Enum):
    DEALING = auto()
    # The program is to roll, unless the player doubles first.
    BEFORE_ROLL = auto()
    TURN = auto()
    ANSWER = auto()
    BETWEEN_GAMES = auto()
    OVER = auto()


class Control(Enum):
    # Has the program roll, or start the next game.
    GO_ON = auto()
    # Ends the turn that is under way.
    CONFIRM = auto()
    UNDO = auto()
    REDO = auto()


class Reroll(NamedTuple):
    """Ends a turn of a choice variant, where people roll their own dice."""

    pair: Pair


Act = Roll | Action | Reroll | Call | Control
"""A roll starts a turn, and an action goes on with it."""


class Taken(NamedTuple):
    """The lines that an action has added to the record, or taken from it."""

    lines: tuple[str, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    event: Event | None = None
    # The game, if it has ended with this.
    ended: GameReferee | None = None


class Session:
    """People roll the dice, and play both sides."""

    engine_side: Player | None = None

    def __init__(self, recording: Recording, level: str = "normal") -> None:
        self.recording, self.level = recording, level
        self.turn: PartialTurn | None = None

    @property
    def situation(self) -> Situation:
        return self.recording.game.situation

    @property
    def speaker(self) -> Player:
        """Who acts next."""
        return self.recording.speaker

    @property
    def names(self) -> tuple[str, str]:
        return self.recording.match.names

    @property
    def roll(self) -> Roll | None:
        """The roll, where the program has made it."""
        return None

    @property
    def stage(self) -> Stage:
        if self.recording.winner is not None:
            return Stage.OVER
        if self.recording.is_dealing:
            return Stage.DEALING
        return Stage.TURN if self.recording.game.situation.doubler is None else Stage.ANSWER

    @property
    def is_anyones_turn(self) -> bool:
        """Whether the first turn is to come, and no rule says whose it is."""
        return self.situation.first_turn and self.situation.starter is None

    @property
    def rolls(self) -> list[Roll]:
        """Those that a turn may start with."""
        return [self.roll] if self.roll else self.situation.possible_rolls()

    @property
    def calls(self) -> list[Call]:
        table = self.recording.game.situation
        if self.stage is not Stage.ANSWER:
            may_double = self.stage is Stage.TURN and self.situation.may_double and not self.turn
            return [Call.DOUBLES] if may_double else []
        try:
            table.betting.check_answer(table.rules, self.speaker, Call.BEAVERS)
        except Foul:
            return [Call.TAKES, Call.DROPS]
        return [Call.TAKES, Call.DROPS, Call.BEAVERS]

    def _endings(self, turn: PartialTurn) -> list[Act]:
        play, table = turn.ruling.play, turn.situation
        if play is None:
            return []
        if self.engine_side is not None or not table.hand or play.after.us.all_off:
            return [Control.CONFIRM]
        left = table.holdings.picked(table.player, turn.roll.pair)
        return [*map(Reroll, left.put_back(table.rules, turn.roll.pair).draws(table.rules))]

    def legal(self) -> list[Act]:
        """What may be done next, but for undoing, resigning and stating the opening pairs."""
        if self.turn:
            return [*self.turn.next_actions, *self._endings(self.turn)]
        if self.stage in (Stage.BEFORE_ROLL, Stage.BETWEEN_GAMES):
            return [*self.calls, Control.GO_ON]
        return [*self.rolls, *self.calls] if self.stage is Stage.TURN else [*self.calls]

    def take(self, act: Act | str) -> Taken:
        """A text is a whole line of the record. Raises `RefusedError` or `InputError`."""
        letter = self.speaker.letter
        match act:
            case Call():
                return self._add(f"{letter} {act}")
            case str():
                return self._add(act)
            case Control.GO_ON:
                self._go_on()
            case Control.UNDO if self.turn:
                self.turn = self.turn.without_the_last()
            case Control.UNDO | Control.REDO:
                self.turn = None
                return Taken(tuple(self._undo() if act is Control.UNDO else self._redo()))
            case Roll():
                self.turn = self._begun(act)
            case Control.CONFIRM | Reroll():
                reroll = f" -> {pair_name(act.pair)}" if isinstance(act, Reroll) else ""
                return self._add(f"{letter} {self._under_way().line}{reroll}")
            case _:
                self.step((act,))
        return Taken()

    def _under_way(self) -> PartialTurn:
        if self.turn is None:
            raise InputError("A turn starts with its roll.")
        return self.turn

    def _begun(self, roll: Roll) -> PartialTurn:
        if self.stage is not Stage.TURN:
            raise InputError("No turn is to be played just now.")
        try:
            self.situation.rolls(roll, self.names)
        except ValueError as error:
            raise InputError(error) from error
        return PartialTurn(self.situation, roll)

    def step(self, actions: tuple[Action, ...]) -> None:
        """Goes on with the turn that is under way, by actions that are taken back together."""
        longer = self._under_way().then(actions)
        if not longer.is_possible:
            # The referee says what is wrong with it.
            self.recording.check(f"{self.speaker.letter} {longer.line}")
            raise InputError("No legal turn goes on like that.")
        self.turn = longer

    def _completed(self, line: str) -> str:
        """The line as it goes into the record."""
        return line

    def _add(self, line: str) -> Taken:
        return self._write(self._completed(line))

    def _write(self, line: str) -> Taken:
        recording, finished = self.recording, self.recording.finished
        log = recording.add(line)
        self.turn = None
        ended = recording.finished if recording.finished is not finished else None
        return Taken((line,), tuple(log.diagnostics), next(reversed(log.events), None), ended)

    def _go_on(self) -> None:
        """Here people roll, and each game follows the last at once."""

    def _undo(self) -> list[str]:
        return self.recording.undo(self.engine_side)

    def _redo(self) -> list[str]:
        return self.recording.redo()

    def blunders(self, line: str) -> list[Decision]:
        """Those that a line would commit."""
        from blotbook.analysis.review.grading import saved_grades

        events = self.recording.check(self._completed(line))[1].log.events
        sound = (event for event in events if event.sound and event.before.holdings.known)
        return [d for event in sound for d in saved_grades(event, self.level) if d.mark == "??"]
