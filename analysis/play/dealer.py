"""The program's dice, for a match that is being played."""

from random import Random

from blotbook.analysis.play.recording import Recording
from blotbook.analysis.rules.dealing import deal_opening, reroll, roll_dice
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import Pair, Roll


class Dealer:
    """Each turn's dice follow from the seed, so undoing or resuming does not change them."""

    def __init__(self, recording: Recording, seed: str) -> None:
        self.recording, self.seed = recording, seed

    def dice(self, turn: int | None = None) -> Random:
        turn = self.recording.game.turns + 1 if turn is None else turn
        return Random(f"{self.seed} {self.recording.heading.number} {turn}")

    @property
    def opening(self) -> Situation:
        return deal_opening(self.recording.game.rules, self.dice(0))

    @property
    def situation(self) -> Situation:
        situation = self.recording.game.situation
        is_open = situation.first_turn and situation.starter is None
        return situation.seen_by(self.opening.player) if is_open else situation

    @property
    def roll(self) -> Roll:
        return roll_dice(self.situation, self.dice())

    def reroll(self, played: Pair) -> Pair:
        return reroll(self.situation, played, self.dice())
