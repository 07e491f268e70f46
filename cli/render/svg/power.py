"""Marks a power-transfer turn, or one stage of it, without covering any die's face.

Arrows run between the ends of the stacks, and lie under any dice that they pass.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from blotbook.analysis.rules.position import Hop, Play, Shift, opposite
from blotbook.analysis.rules.power.plays import Stage, stages
from blotbook.analysis.rules.power.steps import LETTERS, Throw, Thrown, throw
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.narration import sentence
from blotbook.cli.render.svg.board import Picture, draw_position
from blotbook.cli.render.svg.layout import Spot, column, die_scale, slot, thrown_place, top_of
from blotbook.cli.render.svg.shapes import arrow, button, label, use
from blotbook.notation.actions import BAR, IN, OFF, Action, Charge, Move, Piece, Roll, Transfer


def _thrown(die: Thrown, index: int, situation: Situation) -> str:
    """A spent die is blank, and a double's second set waits behind its first."""
    player = situation.player
    x, y = thrown_place(player, index)
    colour = "red" if die.red or not situation.sides[player].counts[IN] else player.letter
    parts = [label(x - 28, y + 7, LETTERS[index], "letter")]
    if die.sets > 1:
        parts.append(use("die0", x + 4, y - 4, colour))
    parts.append(use(f"die{die.value}", x, y, colour) if die.sets else use("die0", x, y, "used"))
    return "".join(parts)


def thrown_dice(situation: Situation, state: Throw) -> list[str]:
    return [_thrown(die, index, situation) for index, die in enumerate(state.dice)]


class _Marks:
    """Places are the mover's."""

    def __init__(self, situation: Situation) -> None:
        self.player = situation.player
        self.us, self.them = situation.position
        self.under: list[str] = []
        self.over: list[str] = []
        # How many signs have been put at the end of each stack, and how often each die is ringed.
        self._signs: Counter[int] = Counter()
        self._ringed: Counter[Piece] = Counter()

    def _end(self, place: int) -> Spot:
        """Just past whichever stack is there, with its total, its buttons and our signs."""
        side, player, own = self.us, self.player, place
        if OFF < place < BAR and self.them.counts[opposite(place)]:
            side, player, own = self.them, player.opponent, opposite(place)
        x, inwards = column(place, self.player)
        if place in (OFF, IN):
            return x - 20, slot(place, player, max(side.counts[OFF] - 1, 0), 1)[1]
        signs = (side.counts[own] > 1) + sum(c.point == own for c in side.charges)
        return x, top_of(side, own, player) + inwards * (3 + 20 * (signs + self._signs[place]))

    def _sign(self, place: int) -> Spot:
        x, y = self._end(place)
        self._signs[place] += 1
        return x, y + 9 * column(place, self.player)[1]

    def move(self, source: int, target: int, style: str = "") -> None:
        (x0, y0), (x1, y1) = self._end(source), self._end(target)
        leaving, landing = (column(place, self.player)[1] for place in (source, target))
        reach = min(26 + abs(x1 - x0) / 6, 60)
        bends = [(x0, y0 + leaving * reach), (x1, y1 + landing * (reach + 14))]
        if leaving == landing:
            level = leaving * max(leaving * y for _, y in bends)
            bends = [(x0, level), (x1, level)]
        if source == IN:
            bends = [(x0 - 20, y0), (x1, y1 + landing * 50)]
        end = (x1, y1 + landing * 7)
        if target == OFF:
            bends, end = [(x0, y0 + leaving * reach), (x1 - 40, y1 + leaving * 40)], (x1 - 4, y1)
        self.under.append(arrow((x0, y0), *bends, end, style=style))

    def _ring(self, spot: Spot, half: float, style: str) -> None:
        x, y = spot
        self.over.append(
            f'<rect x="{x - half:g}" y="{y - half:g}" width="{2 * half:g}" '
            f'height="{2 * half:g}" rx="{half / 2.6:.0f}" class="{style}"/>'
        )

    def ring(self, piece: Piece | int) -> None:
        """Rings a thrown die, or the next of our dice like this one."""
        if isinstance(piece, int):
            self._ring(thrown_place(self.player, piece), 19, "ring")
            return
        faces = self.us.faces[piece.place][::-1] if OFF < piece.place < IN else ()
        alike = [i for i, face in enumerate(faces) if piece.face in (0, face)][::-1]
        if self._ringed[piece] < len(alike):
            spot = slot(piece.place, self.player, alike[self._ringed[piece]], len(faces), dice=True)
            self._ring(spot, 18 * die_scale(len(faces)), "ring")
            self._ringed[piece] += 1

    def ring_theirs(self, point: int, style: str) -> None:
        count = self.them.counts[opposite(point)]
        for index in range(count):
            spot = slot(opposite(point), self.player.opponent, index, count, dice=True)
            self._ring(spot, 18 * die_scale(count), style)

    def pips(self, end: int | str, change: int) -> None:
        """What a place, or a thrown die, gains in all."""
        if isinstance(end, str):
            left, centre = thrown_place(self.player, LETTERS.index(end))
            x, y = left + 33.0, centre - 13.0
        else:
            x, y = self._sign(end)
        badge = f'<rect x="{x - 14:g}" y="{y - 9:g}" width="28" height="18" rx="9" class="pips"/>'
        self.over.append(badge + label(x, y + 5, f"{change:+d}".replace("-", "−"), "on-pips"))

    def transfers(self, transfers: list[Transfer]) -> None:
        gained: Counter[int | str] = Counter()
        for source, target, pips in transfers:
            for end, change in ((source, -pips), (target, pips)):
                gained[end.place if isinstance(end, Piece) else end] += change
        for place, change in gained.items():
            if change and place not in (OFF, IN):
                self.pips(place, change)
        for source in {t.source for t in transfers if {t.source, t.target} == set(LETTERS)}:
            x, y = thrown_place(self.player, 0)
            start, way = (x + 22, 1) if source == "a" else (x + 60, -1)
            self.over.append(arrow((start, y + 16), (start + 30 * way, y + 16), style="thin"))

    def charge(self, charge: Charge) -> None:
        self.over.append(button(*self._sign(charge.point), charge.button, "new"))

    def on(self, picture: Picture) -> Picture:
        return picture._replace(under=["".join(self.under)], over=["".join(self.over)])


def draw_roll(situation: Situation, roll: Roll) -> list[str]:
    return thrown_dice(situation, throw(situation.position, roll, situation.rules.house))


def mark_play(
    picture: Picture, situation: Situation, roll: Roll, actions: tuple[Action, ...]
) -> Picture:
    marks = _Marks(situation)
    marks.transfers([action for action in actions if isinstance(action, Transfer)])
    for charge in (action for action in actions if isinstance(action, Charge)):
        marks.charge(charge)
    for move in (action for action in actions if isinstance(action, Move)):
        places = pairwise((move.piece.place, *(leg.to for leg in move.legs)))
        for (source, target), leg in zip(places, move.legs, strict=True):
            for place in {piece.place for piece in leg.pickups}:
                marks.move(place, target, "pickup")
            marks.move(source, target)
            if leg.hit and target != OFF:
                marks.ring_theirs(target, "ring struck")
    return marks.on(picture)


def _draw_stage(situation: Situation, names: tuple[str, str], stage: Stage) -> Picture:
    """The position after one stage of a turn, with what it changed."""
    after = situation.with_position(stage.after.position)
    picture, marks = draw_position(after, names), _Marks(after)
    # A die that has entered is still not red, though it may have left the boneyard empty.
    picture.pieces.extend(thrown_dice(situation, stage.after))
    step, action = stage.steps[-1], stage.action
    if isinstance(step, Shift) and isinstance(action, Transfer):
        marks.transfers([action])
        for end, change in zip(step, (-1, 1), strict=True):
            marks.ring(end if isinstance(end, int) else Piece(end.place, end.face + change))
    elif isinstance(step, Hop):
        for place in {piece.place for piece in step.pickups}:
            marks.move(place, step.target, "pickup")
        marks.move(step.source, step.target)
        for face in (step.face, *(piece.face for piece in step.pickups)):
            marks.ring(Piece(step.target, face))
        marks.ring(step.die)
    elif isinstance(step, Charge):
        marks.ring_theirs(step.point, "ring")
    return marks.on(picture)


def draw_stages(
    situation: Situation, names: tuple[str, str], play: Play
) -> Iterator[tuple[Picture, str, str]]:
    for stage in stages(situation.position, play, situation.rules.house):
        yield _draw_stage(situation, names, stage), str(stage.action), sentence(stage)
