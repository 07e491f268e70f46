"""A game against the engine, in which the program rolls the dice for both sides."""

from random import Random

from blotbook.analysis.engine.cube import CENTRED, US
from blotbook.analysis.engine.engine import Engine
from blotbook.analysis.engine.match_equity import cube_info_of
from blotbook.analysis.play.recording import Recording
from blotbook.analysis.play.selfplay import answer_double, holds_lines, take_turn
from blotbook.analysis.rules.dealing import deal_opening, reroll, roll_dice
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Pair, Roll
from blotbook.notation.blot.writer import statement_text
from blotbook.notation.records import Player

# The engine gives up this much equity, rather than make somebody play on in a lost game.
_CONCEDED = 0.05


class Sparring:
    """Each turn's dice follow from the seed, so undoing or resuming does not change them."""

    def __init__(self, recording: Recording, side: Player, seed: str) -> None:
        self.recording = recording
        self.side = side
        self.seed = seed

    def _dice(self, turn: int | None = None) -> Random:
        turn = self.recording.game.turns + 1 if turn is None else turn
        return Random(f"{self.seed} {self.recording.heading.number} {turn}")

    def _opening(self) -> Situation:
        return deal_opening(self.recording.game.rules, self._dice(0))

    @property
    def situation(self) -> Situation:
        situation = self.recording.game.situation
        is_open = situation.first_turn and situation.starter is None
        return situation.seen_by(self._opening().player) if is_open else situation

    @property
    def speaker(self) -> Player:
        answering = self.recording.game.situation.doubler is not None
        return self.recording.speaker if answering else self.situation.player

    @property
    def roll(self) -> Roll:
        return roll_dice(self.situation, self._dice())

    def reroll(self, played: Pair) -> Pair:
        return reroll(self.situation, played, self._dice())

    def least_resignation(self, engine: Engine, roll: Roll | None) -> int:
        """The least multiple that the engine accepts, which is about what it would win anyway."""
        situation = self.situation
        if situation.doubler is not None or not situation.holdings.known:
            return 1
        ours = situation.player is self.side
        equity = (
            engine.equity_on_turn(situation) if ours else -engine.equity_on_turn(situation, roll)
        )
        cube_info = cube_info_of(situation.seen_by(self.side), engine.model)
        if cube_info.jacoby and cube_info.owner == CENTRED:
            return 1
        return 1 + int((cube_info.results[0, US, :2] + _CONCEDED < equity).sum())

    def next_line(self, engine: Engine) -> str | None:
        """The opening pairs or the engine's action, if it is not the person's turn."""
        recording = self.recording
        if recording.winner is not None:
            return None
        if recording.is_dealing:
            return statement_text(holds_lines(self._opening())[recording.speaker])
        if self.speaker is not self.side:
            return None
        if recording.game.situation.doubler is not None:
            return statement_text(answer_double(engine, self.situation))
        return statement_text(take_turn(engine, self.situation, self._dice()))
