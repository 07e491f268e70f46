"""The worth of a game and the score of a match."""

from typing import NamedTuple

from blotbook.analysis.rules.variants import Rules
from blotbook.notation.records import BOTH, WIN_NAMES, Player, Score

DEADLOCK = "neither player could move with any throw, so nobody scores"


class Result(NamedTuple):
    winner: Player
    points: int
    # As in `Resigns.multiple`.
    multiple: int = 1
    # "played out", "drop", "resignation", "settlement", or "" when the record is taken at its word.
    ending: str = ""

    @property
    def manner(self) -> str:
        """Such as "gammon, resigned", or nothing for a single game that was played out."""
        size = WIN_NAMES[self.multiple] if self.multiple != 1 else ""
        how = {"drop": "double dropped", "resignation": "resigned", "settlement": "settled"}
        return ", ".join(filter(None, (size, how.get(self.ending))))


def scored(score: Score, winner: Player, points: int) -> Score:
    white, black = score
    return (white, black + points) if winner else (white + points, black)


def match_winner(rules: Rules, score: Score) -> Player | None:
    if not rules.length or max(score) < rules.length:
        return None
    return BOTH[score[1] > score[0]]


def at_match_point(rules: Rules, score: Score) -> bool:
    """Whether exactly one player is a point from winning."""
    return min(score) < max(score) == rules.length - 1


def is_crawford_game(rules: Rules, previous: Score | None, score: Score) -> bool:
    """Whether a player has just come within a point. `previous` is the score a game earlier."""
    return (
        rules.crawford and previous is not None and max(previous) < max(score) == rules.length - 1
    )
