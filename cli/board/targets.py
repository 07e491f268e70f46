"""The parts of a board that can be pointed at, and the marks of where a piece may land."""

from collections.abc import Iterator

from blotbook.analysis.play.midway import End, Midway
from blotbook.analysis.rules.position import POINTS, Hop, Shift, opposite
from blotbook.analysis.rules.power.steps import LETTERS
from blotbook.cli.board.entry import Entry, place_of
from blotbook.cli.render.svg.layout import (
    MIDDLE,
    POINT,
    TOP,
    Spot,
    column,
    die_scale,
    hand_place,
    slot,
    thrown_place,
    top_of,
)
from blotbook.notation.actions import BAR, IN, OFF, Piece, pair_name
from blotbook.notation.wording import counted

_PLACES = (IN, BAR, *POINTS, OFF)
_TRAY, _IN_THE_STRIP = 58, (80, 52)
ENDS: dict[str, End] = {
    str(end): end
    for end in (*LETTERS, *(Piece(place, face) for place in _PLACES for face in range(7)))
}
"""By the name that the page knows each by."""


def _box(centre: Spot, size: Spot, attributes: str) -> str:
    (x, y), (width, height) = centre, size
    corner = f'x="{x - width / 2:g}" y="{y - height / 2:g}"'
    return f'<rect {corner} width="{width:g}" height="{height:g}" rx="7" {attributes}/>'


def _described(entry: Entry, place: int) -> str:
    """For a screen reader."""
    us, them = entry.turn.position if entry.turn else entry.table.position
    name = {OFF: "Off", BAR: "Bar", IN: "Waiting to enter"}.get(place, f"Point {place}")
    is_theirs = place in POINTS and them.counts[opposite(place)]
    side, at, whose = (them, opposite(place), "opposing") if is_theirs else (us, place, "own")
    if side.faces and OFF < at < IN and side.faces[at]:
        return f"{name}, {whose} dice {' '.join(map(str, side.faces[at]))}"
    return f"{name}, {counted(side.counts[at], f'{whose} piece')}" if side.counts[at] else name


class _Targets:
    def __init__(self, entry: Entry) -> None:
        self.entry, self.player, held = entry, entry.table.player, entry.held
        self.open = [way for way in entry.ways if held is not None and way.source == held]
        self.landings = {place_of(way.target) for way in entry.choices or self.open}
        self.sources = {place_of(way.source or way.target) for way in entry.ways}

    def _attributes(self, end: End, label: str, piece: str) -> str:
        """The keyboard stops only where pointing leads somewhere."""
        place, held = place_of(end), self.entry.held
        is_source = held is None and place in self.sources
        style = "lands" if place in self.landings else "source" if is_source else ""
        style = "held" if place == place_of(held) else style
        attributes = f'id="at-{end}" class="target {style}" data-point="{end}" data-piece="{piece}"'
        if style or self.entry.by_hand:
            return f'{attributes} tabindex="0" role="button" aria-label="{label}"'
        return attributes

    def places(self) -> Iterator[str]:
        turn, colour, half = self.entry.turn, self.player.letter, MIDDLE - TOP
        us = (turn.position if turn else self.entry.table.position).us
        for place in _PLACES:
            x, inwards = column(place, self.player)
            stack = us.faces[place][::-1] if us.faces and OFF < place < IN else ()
            shape = f"die{stack[0] if stack else 0}" if us.faces else "checker"
            piece = f"{shape} {colour}" if place and us.counts[place] else ""
            attributes = self._attributes(Piece(place), _described(self.entry, place), piece)
            width = _TRAY if place in (OFF, IN) else POINT
            yield _box((x, MIDDLE - inwards * half / 2), (width, half), attributes)
            for index, face in enumerate(stack):
                spot = slot(place, self.player, index, len(stack), dice=True)
                size, end = 36 * die_scale(len(stack)), Piece(place, face)
                attributes = f'class="target" data-point="{end}" data-piece="die{face} {colour}"'
                yield _box(spot, (size, size), attributes)
        for index, die in enumerate(turn.state.dice if turn and turn.state else ()):
            letter, piece = LETTERS[index], f"die{die.value} {colour}" if die.sets else ""
            attributes = self._attributes(letter, f"Thrown die {letter}, {die.value}", piece)
            yield _box(thrown_place(self.player, index), _IN_THE_STRIP, attributes)

    def _ring(self, turn: Midway, end: End, style: str) -> str:
        """Round the piece that would move, or the die that would gain a pip."""
        if isinstance(end, str):
            return _box(thrown_place(self.player, LETTERS.index(end)), (42, 42), f'class="{style}"')
        us, place = turn.position.us, end.place
        count = us.counts[place]
        if us.faces and place != IN:
            index, size = us.faces[place][::-1].index(end.face), 38 * die_scale(count)
            spot = slot(place, self.player, index, count, dice=True)
            return _box(spot, (size, size), f'class="{style}"')
        x, y = slot(place, self.player, count - 1, count)
        return f'<circle cx="{x:g}" cy="{y:g}" r="{24 if us.faces else 20}" class="{style}"/>'

    def _dot(self, turn: Midway, place: int) -> str:
        """Where the piece would come to lie."""
        (us, them), player = turn.position, self.player
        x, y = slot(place, player, us.counts[place], us.counts[place] + 1)
        if us.faces and place != OFF:
            stack = (us, place, player)
            if them.counts[opposite(place)]:
                stack = (them, opposite(place), player.opponent)
            has_total = stack[0].counts[stack[1]] > 1
            y = top_of(*stack) + column(place, player)[1] * (38 if has_total else 16)
        return f'<circle cx="{x:g}" cy="{y:g}" r="10" class="landing"/>'

    def marks(self, turn: Midway) -> Iterator[str]:
        if (held := self.entry.held) is not None:
            yield self._ring(turn, held, "in-hand")
        else:
            ways, is_guided = self.entry.ways, self.entry.script is not None
            movers = (way.source for way in ways if is_guided or isinstance(way.after.step, Hop))
            yield from (self._ring(turn, end, "may-move") for end in dict.fromkeys(movers) if end)
        for _, target, after in self.open:
            if isinstance(after.step, Shift):
                yield self._ring(turn, target, "partner")
            elif isinstance(target, Piece):
                yield self._dot(turn, target.place)


def draw_targets(entry: Entry) -> str:
    targets, table = _Targets(entry), entry.table
    parts = [*(targets.marks(entry.turn) if entry.turn else ()), *targets.places()]
    for index, pair in enumerate(table.hand):
        attributes = f'class="target" data-act="pair-{pair_name(pair)}"'
        parts.append(
            _box(hand_place(table.player, index, len(table.hand)), _IN_THE_STRIP, attributes)
        )
    return "".join(parts)
