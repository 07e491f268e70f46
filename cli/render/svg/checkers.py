"""Marks a play of checkers: arrows for its moves, and a ring round the pair that it uses."""

import math
from collections.abc import Iterator
from functools import lru_cache

from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.svg.board import Picture
from blotbook.cli.render.svg.layout import MIDDLE, Spot, hand_place, roll_place, slot
from blotbook.cli.render.svg.shapes import arrow, use
from blotbook.notation.actions import IN, OFF, Action, Move, Roll


@lru_cache(maxsize=4096)
def _arrow(start: Spot, end: Spot) -> str:
    (x0, y0), (x1, y1) = start, end
    # An arrow along one edge bows towards the middle, clear of the stacks that it passes.
    bow = min(abs(x1 - x0) / 3 + 14, 60) if (y0 < MIDDLE) == (y1 < MIDDLE) else 0
    cx, cy = (x0 + x1) / 2, (y0 + y1) / 2 + (bow if y0 < MIDDLE else -bow)
    short = 8 / (math.hypot(x1 - cx, y1 - cy) or 1)
    x1, y1 = x1 - (x1 - cx) * short, y1 - (y1 - cy) * short
    return arrow(start, (cx, cy), (x1, y1))


class _Sketch:
    """Follows the stacks' heights through a play, which may be an illegal one."""

    def __init__(self, situation: Situation) -> None:
        self.player = situation.player
        self.heights = list(situation.position.us.counts)
        self.parts: list[str] = []

    def _top(self, place: int) -> Spot:
        index = max(self.heights[place], 0)
        return slot(place, self.player, index, index + 1)

    def _leave(self, place: int) -> Spot:
        self.heights[place] -= 1
        x, y = self._top(place)
        # The waiting pieces show their number, which an arrow would cover.
        return (x - 17 if place == IN else x), y

    def move(self, move: Move) -> None:
        # The lowest of several pieces lands lowest, so that their arrows do not cross.
        for start in [self._leave(move.piece.place) for _ in range(move.times)][::-1]:
            for leg in move.legs:
                end = self._top(leg.to)
                if leg.hit and leg.to != OFF and not self.heights[leg.to]:
                    ring = f'<circle cx="{end[0]:g}" cy="{end[1]:g}" r="22" class="hit"/>'
                    self.parts.append(ring)
                self.parts.append(_arrow(start, end))
                start = end
            self.heights[move.legs[-1].to] += 1


def draw_roll(situation: Situation, roll: Roll) -> list[str]:
    """A held pair is in its owner's hand already."""
    player, dice = situation.player, () if situation.hand else roll.dice
    return [use(f"die{die}", *roll_place(player, n), player.letter) for n, die in enumerate(dice)]


def mark_play(
    picture: Picture, situation: Situation, roll: Roll, actions: tuple[Action, ...]
) -> Picture:
    sketch = _Sketch(situation)
    for move in (action for action in actions if isinstance(action, Move)):
        sketch.move(move)
    if roll.pair in situation.hand:
        x, y = hand_place(situation.player, situation.hand.index(roll.pair), len(situation.hand))
        sketch.parts.append(
            f'<rect x="{x - 38}" y="{y - 21}" width="76" height="42" rx="9" class="picked"/>'
        )
    return picture._replace(over=["".join(sketch.parts)])


def draw_stages(
    situation: Situation, names: tuple[str, str], play: Play
) -> Iterator[tuple[Picture, str, str]]:
    """Four moves at most fit in one picture."""
    return iter(())
