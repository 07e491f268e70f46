"""Draws the board as SVG. White is at the bottom, and the points are numbered for the mover."""

from functools import cache
from html import escape
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import Side
from blotbook.analysis.rules.power.steps import LETTERS, Throw, Thrown, throw
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.svg_layout import (
    BAR_X,
    BOTTOM,
    HEIGHT,
    LEFT,
    LEFT_TRAY,
    MIDDLE,
    POINT,
    RIGHT,
    RIGHT_TRAY,
    TOP,
    WIDTH,
    column,
    die_scale,
    hand_place,
    slot,
    strip,
    thrown_place,
    top_of,
)
from blotbook.cli.render.text import printable, width
from blotbook.notation.actions import BAR, IN, OFF, Pair, Roll
from blotbook.notation.records import BLACK, WHITE, Player

TEMPLATES = Path(__file__).with_name("templates")

_NAME_CELLS = 20
_SPOTS = {
    0: "",
    1: "4",
    2: "26",
    3: "246",
    4: "0268",
    5: "02468",
    6: "023568",
}
"""Each face's spots, on a three-by-three grid numbered from 0."""


def xml(text: object) -> str:
    return escape(printable(text))


def label(x: float, y: float, text: object, style: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" class="{style}">{xml(text)}</text>'


def _use(shape: str, x: float, y: float, style: str = "", scale: float = 1) -> str:
    place = (
        f'x="{x:g}" y="{y:g}"'
        if scale == 1
        else f'transform="translate({x:g} {y:g}) scale({scale:g})"'
    )
    return f'<use href="#{shape}" {place} class="{style}"/>'


def _table() -> str:
    parts = [
        f'<rect x="2" y="{TOP - 24}" width="{WIDTH - 4}" '
        f'height="{BOTTOM - TOP + 48}" rx="10" class="frame"/>'
    ]
    for x, across, style in (
        (LEFT, 6 * POINT, "felt"),
        (RIGHT - 6 * POINT, 6 * POINT, "felt"),
        (LEFT_TRAY - 21, 42, "tray"),
        (RIGHT_TRAY - 21, 42, "tray"),
    ):
        parts.append(
            f'<rect x="{x}" y="{TOP}" width="{across}" '
            f'height="{BOTTOM - TOP}" rx="3" class="{style}"/>'
        )
    for point in range(1, 25):
        x, inwards = column(point, WHITE)
        base = BOTTOM if inwards < 0 else TOP
        outline = f"M{x - 21} {base}l21 {176 * inwards}l21 {-176 * inwards}z"
        parts.append(f'<path d="{outline}" class="{"odd" if point % 2 else "even"}"/>')
    return "".join(parts)


def _numbers(player: Player) -> str:
    places = ((point, *column(point, player)) for point in range(1, 25))
    return "".join(
        label(x, BOTTOM + 17 if up < 0 else TOP - 7, point, "number") for point, x, up in places
    )


@cache
def definitions() -> str:
    """The shapes that every board refers to."""
    shapes = {
        "table": _table(),
        "numbers-W": _numbers(WHITE),
        "numbers-B": _numbers(BLACK),
        "checker": '<circle r="18.5"/><circle r="11.5" fill="none" opacity=".35"/>',
        "slab": '<rect x="-18" y="-3.5" width="36" height="7" rx="2.5"/>',
    }
    for face, spots in _SPOTS.items():
        centres = ((int(spot) % 3 * 9 - 9, int(spot) // 3 * 9 - 9) for spot in spots)
        dots = "".join(
            f'<circle cx="{x}" cy="{y}" r="3.3" fill="currentColor" stroke="none"/>'
            for x, y in centres
        )
        shapes[f"spots{face}"] = dots
        shapes[f"die{face}"] = f'<rect x="-17" y="-17" width="34" height="34" rx="6"/>{dots}'
    groups = "".join(f'<g id="{name}">{shape}</g>' for name, shape in shapes.items())
    head = (
        '<marker id="head" viewBox="0 0 10 10" refX="6" '
        'refY="5" markerWidth="3.4" markerHeight="3.4" '
        'orient="auto"><path d="M0 0L10 5L0 10z" fill="#ffb020"/></marker>'
    )
    return f"<defs>{groups}{head}</defs>"


def button(x: float, y: float, side: str, style: str = "") -> str:
    shape = (
        f'<rect x="{x - 19:g}" y="{y - 9:g}" width="38" height="18" rx="9" class="button {style}"/>'
    )
    return shape + label(x, y + 4.5, side, "on-button")


def arrow(path: str, style: str = "") -> str:
    head = ' marker-end="url(#head)"' * (style != "pickup")
    casing = f'<path d="{path}" class="casing"/>' * (not style)
    return f'{casing}<path d="{path}" class="arrow {style}"{head}/>'


def _stack(side: Side, place: int, player: Player) -> str:
    count, colour = side.counts[place], player.letter
    if not side.faces:
        shown = min(count, 4 if place == BAR else 5)
        pieces = [_use("checker", *slot(place, player, i, count), colour) for i in range(shown)]
        x, y = slot(place, player, shown - 1, count)
        return "".join(pieces) + (
            label(x, y + 6, count, f"count on-{colour}") if count > shown else ""
        )
    faces = side.faces[place][::-1]
    spots = [slot(place, player, index, count, dice=True) for index in range(count)]
    pieces = [
        _use(f"die{face}", *spot, colour, die_scale(count))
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


def _trays(side: Side, player: Player, family: Family) -> str:
    off, colour = side.counts[OFF], player.letter
    parts = [_use("slab", *slot(OFF, player, index, off), colour) for index in range(off)]
    if off:
        x, y = slot(OFF, player, off, off)
        parts.append(label(x, y + (10 if player else 1), off, "number"))
    if side.counts[IN]:
        x, y = slot(IN, player, 0, 1)
        parts.append(_use("die0" if side.faces else "checker", x, y, colour))
        parts.append(label(x, y + 6, side.counts[IN], f"count on-{colour}"))
        for line, word in enumerate(("bone", "yard") if family.red_dice else ("to", "enter")):
            parts.append(label(x, y + 12 * line + (31 if player else -35), word, "tray-name"))
    return "".join(parts)


def _cube(situation: Situation) -> str:
    value, owner = situation.cube
    if not situation.rules.cube:
        return ""
    y = MIDDLE if owner is None else MIDDLE + (-110 if owner else 110)
    shown = "Cr" if situation.crawford else value
    style = "count on-W" + " small" * (value > 64)
    return _use("die0", LEFT_TRAY, y, "cube") + label(LEFT_TRAY, y + 6, shown, style)


def _pair(pair: Pair | None, x: float, y: float, player: Player, *, domino: bool) -> str:
    colour = player.letter
    if pair is None or domino:
        tile = (
            f'<rect x="{x - 32:g}" y="{y - 15:g}" width="64" height="30" rx="5" class="{colour}"/>'
        )
        if pair is None:
            return tile + label(x, y + 6, "?", f"count on-{colour}")
        halves = (
            _use(f"spots{n}", x + dx, y, colour, 0.88)
            for n, dx in zip(pair, (-16, 16), strict=True)
        )
        return f'{tile}<path d="M{x:g} {y - 11:g}v22" class="{colour}"/>{"".join(halves)}'
    return "".join(
        _use(f"die{n}", x + dx, y, colour, 0.88) for n, dx in zip(pair, (-16.5, 16.5), strict=True)
    )


def _player(situation: Situation, player: Player, name: str) -> str:
    side, y = situation.sides[player], strip(player)
    while width(name) > _NAME_CELLS:
        name = name[:-2] + "…"
    length = situation.rules.length
    facts = f"{situation.score[player]}{f' of {length}' if length else ''} · {side.pips} pips"
    parts = [
        _use("checker", 20, y, player.letter, 0.62),
        label(40, y - 1, name, "name"),
        label(40, y + 17, f"score {facts}", "facts"),
    ]
    for index, pair in enumerate(situation.holdings.hands[player]):
        parts.append(
            _pair(
                pair,
                *hand_place(player, index, situation.rules.variant.pairs),
                player,
                domino=situation.rules.dominoes,
            )
        )
    for kind, letters in enumerate(("H/L", "E/O")):
        for index in range(situation.rules.family.buttons):
            x = WIDTH - 24 - 41 * index - 132 * (1 - kind)
            parts.append(button(x, y, letters, "" if index < side.buttons[kind] else "spent"))
    return "".join(parts)


def _thrown(die: Thrown, index: int, situation: Situation) -> str:
    """A spent die is blank, and a double's second set waits behind its first."""
    player = situation.player
    x, y = thrown_place(player, index)
    colour = "red" if die.red or not situation.sides[player].counts[IN] else player.letter
    parts = [label(x - 28, y + 7, LETTERS[index], "letter")]
    parts += [_use("die0", x + 4, y - 4, colour)] * (die.sets > 1)
    parts.append(_use(f"die{die.value}", x, y, colour) if die.sets else _use("die0", x, y, "used"))
    return "".join(parts)


def _roll(situation: Situation, roll: Roll) -> list[str]:
    """A held pair is in its owner's hand already."""
    if situation.rules.family.red_dice:
        return thrown_dice(situation, throw(situation.position, roll, situation.rules.house))
    x, colour = BAR_X + (-175 if situation.player else 133), situation.player.letter
    dice = () if situation.hand else roll.dice
    return [_use(f"die{die}", x + 42 * index, MIDDLE, colour) for index, die in enumerate(dice)]


def thrown_dice(situation: Situation, state: Throw) -> list[str]:
    return [_thrown(die, index, situation) for index, die in enumerate(state.dice)]


class Picture(NamedTuple):
    """The parts of a board, layer by layer from the bottom."""

    table: list[str]
    under: list[str]
    pieces: list[str]
    over: list[str]

    def __str__(self) -> str:
        return "".join(chain(*self))


def draw_position(
    situation: Situation, names: tuple[str, str], roll: Roll | None = None
) -> Picture:
    table = ['<use href="#table"/>', f'<use href="#numbers-{situation.player.letter}"/>']
    pieces = [_cube(situation)]
    for player, side in zip(Player, situation.sides, strict=True):
        pieces += [_stack(side, place, player) for place in range(1, IN) if side.counts[place]]
        pieces.append(_trays(side, player, situation.rules.family))
        pieces.append(_player(situation, player, printable(names[player])))
    return Picture(table, [], pieces + (_roll(situation, roll) if roll else []), [])


def draw_diagram(picture: Picture, title: str) -> str:
    """A whole SVG file."""
    style = (TEMPLATES / "board.css").read_text("utf-8")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'height="{HEIGHT}" class="board" role="img">\n<title>{xml(title)}</title>\n'
        f"<style>\n{style}</style>\n{definitions()}\n"
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="10" fill="#fbfaf7"/>\n'
        f"{picture}\n</svg>\n"
    )
