"""What a training run is to do."""

from pathlib import Path
from typing import NamedTuple

_WARM_UP = 0.01
_FINAL_RATE = 0.02


class Plan(NamedTuple):
    variant: str
    seed: int
    rounds: int
    # A round plays this many turns in each of this many games.
    games: int
    turns: int
    # With no sizes, a net keeps those of its start.
    hidden: tuple[int, ...]
    batch: int
    rate: float
    # Each round's positions are learned from this often, over this many rounds.
    passes: float
    memory: int
    teacher: str | None = None
    sparsity: float = 0.0
    # The net is to be its teacher's "pruning" net or "luck" head.
    helper: str | None = None
    # The net is a running average of the learner's weights over about this many rounds.
    average: int = 400

    def refines(self, start: Path | None) -> bool:
        """Whether the run is to improve a net by its own games, rather than teach it afresh."""
        return bool(start) and self.teacher in (None, "search") and not self.helper

    @property
    def name(self) -> str:
        return f"{self.variant}-{self.helper}" if self.helper else self.variant

    def rate_in(self, round_number: int) -> float:
        share = round_number / self.rounds
        return self.rate * min(share / _WARM_UP, 1 - (1 - _FINAL_RATE) * share)


class Progress(NamedTuple):
    round: int
    games: int
    turns: int
    # The root mean square difference between the equities and their targets.
    error: float
