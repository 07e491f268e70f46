"""Draws a position. White is at the bottom, and the points are numbered for the mover."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from blotbook.analysis.rules.position import Side
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.rules.variants import Rules
from blotbook.cli.render.svg.layout import (
    BAR_X,
    BOTTOM,
    LEFT_TRAY,
    MIDDLE,
    RIGHT_TRAY,
    TOP,
    WIDTH,
    column,
    die_scale,
    hand_place,
    slot,
    strip,
    top_of,
)
from blotbook.cli.render.svg.shapes import button, label, lines, use
from blotbook.cli.render.text import printable, width
from blotbook.notation.actions import BAR, IN, OFF, Pair
from blotbook.notation.records import Player

_NAME_CELLS = 20


@lru_cache(maxsize=4096)
def _checkers(count: int, place: int, player: Player) -> str:
    shown, colour = min(count, 4 if place == BAR else 5), player.letter
    pieces = [use("checker", *slot(place, player, i, count), colour) for i in range(shown)]
    if count > shown:
        x, y = slot(place, player, shown - 1, count)
        pieces.append(label(x, y + 6, count, f"count on-{colour}"))
    return "".join(pieces)


def _stack(side: Side, place: int, player: Player) -> str:
    count, colour = side.counts[place], player.letter
    if not side.faces:
        return _checkers(count, place, player)
    faces = side.faces[place][::-1]
    spots = [slot(place, player, index, count, dice=True) for index in range(count)]
    pieces = [
        use(f"die{face}", *spot, colour, die_scale(count))
        for face, spot in zip(faces, spots, strict=True)
    ]
    x, inwards = column(place, player)
    y = top_of(side, place, player) + inwards * 12
    if count > 1:
        pieces.append(
            f'<circle cx="{x}" cy="{y:g}" r="10.5" class="total"/>'
            + label(x, y + 4.5, sum(faces), "on-button")
        )
        y += inwards * 21
    for showing in (charge.button for charge in side.charges if charge.point == place):
        pieces.append(button(x, y, showing))
        y += inwards * 19
    return "".join(pieces)


def _trays(side: Side, player: Player) -> str:
    off, colour = side.counts[OFF], player.letter
    parts = [use("slab", *slot(OFF, player, index, off), colour) for index in range(off)]
    if off:
        # On the frame, where no arrow ends.
        edge = TOP - 8 if player else BOTTOM + 19
        parts.append(label(RIGHT_TRAY, edge, f"{off} off", "tray-name"))
    if side.counts[IN]:
        x, y = slot(IN, player, 0, 1)
        parts.append(use("die0" if side.faces else "checker", x, y, colour))
        parts.append(label(x, y + 6, side.counts[IN], f"count on-{colour}"))
        top, words = (
            y + (31 if player else -35),
            ("bone", "yard") if side.faces else ("to", "enter"),
        )
        parts.append(lines(*(label(x, top + 12 * n, words[n], "tray-name") for n in (0, 1))))
    return "".join(parts)


def _cube_height(owner: Player | None) -> int:
    return MIDDLE if owner is None else MIDDLE + (-110 if owner else 110)


def _discards(situation: Situation) -> str:
    """Dominoes that are set aside fill the cube's tray, highest first, and leave it its place."""
    aside, cube = situation.holdings.aside, _cube_height(situation.cube.owner)
    tiles = ["?"] if aside is None else [f"{high}|{low}" for high, low in sorted(aside)[::-1]]
    parts = [label(LEFT_TRAY, TOP - 8, "aside", "tray-name")] if tiles else []
    # Beside the cube the tray has room for 380, of which up to one tile's height is wasted.
    y, height = TOP + 1.0, min(22, round(380 / (len(tiles) + 1), 1))
    for tile in tiles:
        if situation.rules.cube and cube - 19 - height < y < cube + 19:
            y = cube + 19
        box = f'x="{LEFT_TRAY - 19}" y="{y:g}" width="38" height="{height - 1:g}" rx="3"'
        parts.append(f'<rect {box} class="discard"/>')
        parts.append(label(LEFT_TRAY, y + height / 2 + 4.5, tile, "on-pips"))
        y += height
    return "".join(parts)


def _cube(situation: Situation, *, offered: bool) -> str:
    """A cube that is on offer lies on the felt, turned to its new value."""
    value, owner = situation.cube
    if not situation.rules.cube:
        return ""
    x, y = LEFT_TRAY, _cube_height(owner)
    if offered:
        x, y, value = BAR_X + (154 if situation.player else -154), MIDDLE, 2 * value
    shown = "Cr" if situation.crawford else value
    style = "count on-cube small" if value > 64 else "count on-cube"
    return use("die0", x, y, "cube", 1.3 if offered else 1) + label(x, y + 6, shown, style)


@lru_cache(maxsize=1024)
def pair_of_dice(pair: Pair | None, x: float, y: float, player: Player, *, domino: bool) -> str:
    colour = player.letter
    if pair is None or domino:
        tile = (
            f'<rect x="{x - 32:g}" y="{y - 15:g}" width="64" height="30" rx="5" class="{colour}"/>'
        )
        if pair is None:
            return tile + label(x, y + 6, "?", f"count on-{colour}")
        halves = (
            use(f"spots{n}", x + dx, y, colour, 0.88) for n, dx in zip(pair, (-16, 16), strict=True)
        )
        return f'{tile}<path d="M{x:g} {y - 11:g}v22" class="{colour}"/>{"".join(halves)}'
    return "".join(
        use(f"die{n}", x + dx, y, colour, 0.88) for n, dx in zip(pair, (-16.5, 16.5), strict=True)
    )


# Each alternative to a play draws both players again.
@lru_cache(maxsize=32)
def _player(
    player: Player, name: str, side: Side, score: int, hand: tuple[Pair | None, ...], rules: Rules
) -> str:
    y, name = strip(player), printable(name)
    while width(name) > _NAME_CELLS:
        name = name[:-2] + "…"
    facts = f"{score}{f' of {rules.length}' if rules.length else ''} · {side.pips} pips"
    parts = [
        use("checker", 20, y, player.letter, 0.62),
        lines(label(40, y - 1, name, "name"), label(40, y + 17, f"score {facts}", "facts")),
    ]
    for index, pair in enumerate(hand):
        place = hand_place(player, index, rules.variant.pairs)
        parts.append(pair_of_dice(pair, *place, player, domino=rules.dominoes))
    for kind, letters in enumerate(("H/L", "E/O")):
        for index in range(rules.family.buttons):
            x = WIDTH - 24 - 41 * index - 132 * (1 - kind)
            parts.append(button(x, y, letters, "" if index < side.buttons[kind] else "spent"))
    return "".join(parts)


class Picture(NamedTuple):
    """The parts of a board, layer by layer from the bottom."""

    table: list[str]
    under: list[str]
    pieces: list[str]
    over: list[str]

    def __str__(self) -> str:
        return "".join(chain(*self))


def draw_position(
    situation: Situation, names: tuple[str, str], *, offered: bool = False
) -> Picture:
    table = ['<use href="#table"/>', f'<use href="#numbers-{situation.player.letter}"/>']
    pieces = [_cube(situation, offered=offered), _discards(situation)]
    for player, side in zip(Player, situation.sides, strict=True):
        pieces += [_stack(side, place, player) for place in range(1, IN) if side.counts[place]]
        pieces.append(_trays(side, player))
        score, hand = situation.score[player], situation.holdings.hands[player]
        pieces.append(_player(player, names[player], side, score, hand, situation.rules))
    return Picture(table, [], pieces, [])
