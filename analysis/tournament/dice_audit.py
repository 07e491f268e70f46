"""Tests whether each player's dice look fair. Only dice as they fell are counted."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from blotbook.analysis.replay.results import Event, GameReplay, MatchReplay
from blotbook.notation.records import Has, Holds, Player, Turn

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


def _may_be_made_up(event: Event) -> bool:
    """Scribes write 66, or anything, for a roll that moves nothing or cannot fail to win.

    This goes by the position alone. Leaving out only the rolls that did move nothing would bias
    the rest, since those are mostly doubles.
    """
    position = event.before.position
    if sum(position.us.counts[1:]) <= 2 and position.us.all_home:
        return True
    return event.before.rules.family.may_be_stuck(position)


def _fresh_rolls(game: GameReplay) -> Iterator[tuple[Player, tuple[int, ...]]]:
    """A picked pair was chosen, and an opening roll is never a double, so neither is fresh."""
    faulty = {line for d in game.diagnostics if d.is_error for line in d.lines}
    for statement in game.game.statements:
        if isinstance(statement, Has | Turn):
            break
        if isinstance(statement, Holds) and statement.span.line not in faulty:
            yield from ((statement.player, pair) for pair in statement.pairs)
    for event in game.events:
        turn = event.statement
        if not (isinstance(turn, Turn) and event.sound) or turn.span.line in faulty:
            continue
        if turn.reroll:
            yield turn.player, turn.reroll
        elif not (event.before.hand or event.before.first_turn or _may_be_made_up(event)):
            yield turn.player, turn.roll.dice


def count_dice(replay: MatchReplay) -> tuple[DiceCount, DiceCount]:
    """White's and Black's. Dominoes are left out: what can be drawn depends on what was kept."""
    counts = DiceCount(), DiceCount()
    if replay.rules.dominoes:
        return counts
    for game in replay.games:
        for player, dice in _fresh_rolls(game):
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
