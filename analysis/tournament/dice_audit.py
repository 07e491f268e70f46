"""Tests whether each player's dice look fair. Only dice as they fell are counted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.records import Game, Has, Holds, Player, Turn

FEWEST_ROLLS = 30
SIGNIFICANCE = 0.05


@dataclass
class DiceCount:
    rolls: int = 0
    doubles: int = 0
    faces: list[int] = field(default_factory=lambda: [0] * 6)

    def add(self, other: "DiceCount") -> None:
        self.rolls += other.rolls
        self.doubles += other.doubles
        self.faces = [a + b for a, b in zip(self.faces, other.faces, strict=True)]

    @property
    def average(self) -> float:
        """Of one die."""
        return sum(face * count for face, count in enumerate(self.faces, 1)) / (2 * self.rolls)


def _fresh_rolls(game: Game, rules: Rules) -> Iterator[tuple[Player, tuple[int, ...]]]:
    """A picked pair was chosen, and an opening roll is never a double, so neither is fresh."""
    opening = True
    for statement in game.statements:
        if isinstance(statement, Has):
            opening = False
        elif isinstance(statement, Holds) and opening:
            yield from ((statement.player, pair) for pair in statement.pairs)
        elif isinstance(statement, Turn):
            if rules.variant.pairs and statement.reroll:
                yield statement.player, statement.reroll
            elif not (rules.variant.pairs or opening):
                yield statement.player, statement.roll.dice
            opening = False


def count_dice(replay: MatchReplay) -> tuple[DiceCount, DiceCount]:
    """White's and Black's. Dominoes are left out: what can be drawn depends on what was kept."""
    counts = DiceCount(), DiceCount()
    for game in () if replay.rules.dominoes else replay.match.games:
        for player, dice in _fresh_rolls(game, replay.rules):
            if len(dice) == 2 and 0 not in dice:
                counts[player].rolls += 1
                counts[player].doubles += dice[0] == dice[1]
                for die in dice:
                    counts[player].faces[die - 1] += 1
    return counts


def doubles_p_value(count: DiceCount) -> float:
    """An exact binomial test: the chance of a number of doubles no likelier than this one."""
    n = count.rolls

    def log_chance(k: int) -> float:
        ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
        return ways + k * math.log(1 / 6) + (n - k) * math.log(5 / 6)

    seen = log_chance(count.doubles) + 1e-9
    return min(sum(math.exp(c) for c in map(log_chance, range(n + 1)) if c <= seen), 1.0)


def faces_p_value(count: DiceCount) -> float:
    """Pearson's test that the six faces are equally likely, with five degrees of freedom."""
    expected = count.rolls / 3
    x = sum((seen - expected) ** 2 for seen in count.faces) / expected
    return math.erfc(math.sqrt(x / 2)) + math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)


def audit(counts: dict[str, DiceCount]) -> dict[str, tuple[float, float]]:
    """The p-values of the two tests for each player with enough rolls.

    Holm's method adjusts them for the number of tests, so that among any number of honest players
    the chance that one falls below a level is no more than that level.
    """
    raw = {
        (name, index): test(count)
        for name, count in counts.items()
        if count.rolls >= FEWEST_ROLLS
        for index, test in enumerate((doubles_p_value, faces_p_value))
    }
    adjusted, floor = {}, 0.0
    for passed, key in enumerate(sorted(raw, key=raw.__getitem__)):
        floor = adjusted[key] = max(floor, min((len(raw) - passed) * raw[key], 1.0))
    return {name: (adjusted[name, 0], adjusted[name, 1]) for name, _ in raw}
