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
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.diagnostics import Diagnostic
from blotbook.notation.records import Call, CubeAction, Player, Remark, Turn, aid_of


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
    # Whether the program rolls.
    is_dealt = False

    def __init__(
        self, recording: Recording, level: str = "normal", *, is_played: bool = False
    ) -> None:
        """A match that `is_played` here, and not transcribed, marks the lines that had help."""
        self.recording, self.level, self.is_played = recording, level, is_played
        self.turn: PartialTurn | None = None
        # The help that a player has had, by the game and the turn.
        self._aids: dict[tuple[int, int, Player], str] = {}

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
        if self.stage is Stage.ANSWER:
            return [Call.TAKES, Call.DROPS, *self._if_allowed(Call.BEAVERS)]
        return self._raises() if self.stage is Stage.TURN and not self.turn else []

    def _raises(self) -> list[Call]:
        return [Call.DOUBLES] if self.situation.may_double else self._if_allowed(Call.RACCOONS)

    def _if_allowed(self, call: Call) -> list[Call]:
        table = self.recording.game.situation
        try:
            table.betting.check_answer(table.rules, self.speaker, call)
        except Foul:
            return []
        return [call]

    def _endings(self, turn: PartialTurn) -> list[Act]:
        play, table = turn.ruling.play, turn.situation
        if play is None:
            return []
        if self.is_dealt or not table.hand or play.after.us.all_off:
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
        line = self._completed(line)
        if aid := self._aids.get(self._place):
            said = self.recording.check(line)[0]
            if isinstance(said, Turn | CubeAction) and not aid_of(said):
                said.remarks += (Remark(f"[%{aid}]", braced=True),)
                line = statement_text(said)
        return self.write(line)

    @property
    def _place(self) -> tuple[int, int, Player]:
        return self.recording.heading.number, self.recording.game.turns + 1, self.speaker

    def note_hint(self) -> None:
        """The player who is to act has been shown the engine's advice."""
        if self.is_played:
            self._aids[self._place] = "hint"

    def write(self, line: str) -> Taken:
        """Adds a line that needs nothing more, such as the engine's."""
        recording, finished = self.recording, self.recording.finished
        log = recording.add(line)
        self.turn = None
        ended = recording.finished if recording.finished is not finished else None
        return Taken((line,), tuple(log.diagnostics), next(reversed(log.events), None), ended)

    def _go_on(self) -> None:
        """Here people roll, and each game follows the last at once."""

    def _undo(self) -> list[str]:
        played = self.recording.events
        lines = self.recording.undo(self.engine_side, is_dealt=self.is_dealt)
        if self.is_played:
            for game, event in played[len(self.recording.events) :]:
                self._aids.setdefault((game, event.turn, event.statement.player), "retry")
        return lines

    def _redo(self) -> list[str]:
        return self.recording.redo()

    def events_of(self, line: str) -> list[Event]:
        """What could be graded in a line, if it were taken."""
        events = self.recording.check(self._completed(line))[1].log.events
        return [event for event in events if event.sound and event.before.holdings.known]

    def is_too_late(self, decision: Decision) -> bool:
        """Whether a decision in the line that is being entered can no longer be changed."""
        return False
