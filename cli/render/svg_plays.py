"""Draws a play over the board: arrows for moves, and signs for transfers, charges and the pair."""

import math
from collections import Counter

from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.svg import button, label
from blotbook.cli.render.svg_layout import MIDDLE, RIGHT_TRAY, column, hand_place, slot
from blotbook.notation.actions import IN, OFF, Action, Charge, Move, Piece, Roll, Transfer

_Spot = tuple[float, float]


def _arrow(start: _Spot, end: _Spot, style: str) -> str:
    (x0, y0), (x1, y1) = start, end
    # An arrow along one edge bows towards the middle, clear of the stacks that it passes.
    bow = min(abs(x1 - x0) / 3 + 14, 60) if (y0 < MIDDLE) == (y1 < MIDDLE) else 0
    cx, cy = (x0 + x1) / 2, (y0 + y1) / 2 + (bow if y0 < MIDDLE else -bow)
    short = 8 / (math.hypot(x1 - cx, y1 - cy) or 1)
    path = (
        f"M{x0:.0f} {y0:.0f}Q{cx:.0f} {cy:.0f} {x1 - (x1 - cx) * short:.0f} "
        f"{y1 - (y1 - cy) * short:.0f}"
    )
    return (
        f'<path d="{path}" class="casing"/><path d="{path}" '
        f'class="arrow {style}" marker-end="url(#head)"/>'
    )


class _Sketch:
    """Follows the stacks' heights through a play, which may be an illegal one."""

    def __init__(self, situation: Situation) -> None:
        self.player = situation.player
        self.side = situation.sides[self.player]
        self.heights = list(self.side.counts)
        self.parts: list[str] = []

    def _spot(self, place: int, index: int) -> _Spot:
        count = max(self.side.counts[place], index + 1)
        return slot(place, self.player, max(index, 0), count, dice=bool(self.side.faces))

    def _leave(self, piece: Piece) -> _Spot:
        place = piece.place
        if place == IN:
            # From beside the points of entry, since the waiting pieces lie across the board.
            return RIGHT_TRAY, MIDDLE + (60 if self.player else -60)
        self.heights[place] -= 1
        faces = self.side.faces[place][::-1] if self.side.faces else ()
        return self._spot(
            place, faces.index(piece.face) if piece.face in faces else self.heights[place]
        )

    def move(self, move: Move) -> None:
        # The lowest of several pieces lands lowest, so that their arrows do not cross.
        for start in [self._leave(move.piece) for _ in range(move.times)][::-1]:
            for leg in move.legs:
                end = self._spot(leg.to, self.heights[leg.to])
                if leg.hit and leg.to != OFF:
                    self.parts.append(
                        f'<circle cx="{end[0]:g}" cy="{end[1]:g}" r="22" class="hit"/>'
                    )
                self.parts += [_arrow(self._leave(piece), end, "pickup") for piece in leg.pickups]
                self.parts.append(_arrow(start, end, ""))
                start = end
            self.heights[move.legs[-1].to] += 1

    def pips(self, place: int, change: int) -> None:
        x, inwards = column(place, self.player)
        y = MIDDLE - 28 * inwards
        badge = f'<rect x="{x - 16}" y="{y - 10}" width="32" height="20" rx="10" class="pips"/>'
        self.parts.append(badge + label(x, y + 5, f"{change:+d}".replace("-", "−"), "on-pips"))

    def charge(self, charge: Charge, earlier: int) -> None:
        x, inwards = column(charge.point, self.player)
        self.parts.append(button(x, MIDDLE - inwards * (28 + 19 * earlier), charge.button, "new"))


def draw_play(situation: Situation, roll: Roll, actions: tuple[Action, ...]) -> str:
    sketch = _Sketch(situation)
    gained: Counter[int] = Counter()
    charged: list[int] = []
    for action in actions:
        if isinstance(action, Move):
            sketch.move(action)
        elif isinstance(action, Transfer):
            for end, change in ((action.source, -action.pips), (action.target, action.pips)):
                if isinstance(end, Piece):
                    gained[end.place] += change
        elif isinstance(action, Charge):
            sketch.charge(action, charged.count(action.point))
            charged.append(action.point)
    for place, change in gained.items():
        if change:
            sketch.pips(place, change)
    if roll.pair in situation.hand:
        x, y = hand_place(situation.player, situation.hand.index(roll.pair), len(situation.hand))
        sketch.parts.append(
            f'<rect x="{x - 38}" y="{y - 21}" width="76" height="42" rx="9" class="picked"/>'
        )
    return "".join(sketch.parts)
