"""The shapes that boards are made of."""

import math
from collections.abc import Iterable
from functools import cache
from html import escape

from blotbook.cli.render.svg.layout import (
    BOTTOM,
    LEFT,
    LEFT_TRAY,
    POINT,
    RIGHT,
    RIGHT_TRAY,
    TOP,
    WIDTH,
    Spot,
    column,
)
from blotbook.cli.render.text import printable
from blotbook.notation.records import BLACK, WHITE, Player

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


def lines(*labels: str) -> str:
    """They stay in their order on a board that is flipped."""
    return f'<g class="lines">{"".join(labels)}</g>'


def use(shape: str, x: float, y: float, style: str = "", scale: float = 1) -> str:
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
        label(x, BOTTOM + 19 if up < 0 else TOP - 6, point, "number") for point, x, up in places
    )


@cache
def definitions() -> str:
    """The shapes that every board refers to."""
    shapes = {
        "table": _table(),
        "numbers-W": _numbers(WHITE),
        "numbers-B": _numbers(BLACK),
        "checker": '<circle r="18.5"/><circle r="11.5" fill="none" stroke-opacity=".35"/>',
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
    return f"<defs>{groups}</defs>"


def button(x: float, y: float, side: str, style: str = "") -> str:
    shape = (
        f'<rect x="{x - 19:g}" y="{y - 9:g}" width="38" height="18" rx="9" class="button {style}"/>'
    )
    return shape + label(x, y + 4.5, side, "on-button")


def _spots(spots: Iterable[Spot]) -> str:
    return " ".join(f"{x:.0f} {y:.0f}" for x, y in spots)


def arrow(start: Spot, *rest: Spot, style: str = "") -> str:
    """A line or a curve, through its control points. A pick-up has no head."""
    # ImageMagick would close the curve, but for a last move.
    path = f"M{_spots([start])}{'LQC'[len(rest) - 1]}{_spots(rest)}M{_spots(rest[-1:])}"
    (x0, y0), (x1, y1) = (start, *rest)[-2:]
    unit = (2.4 if style else 3.4) / (math.hypot(x1 - x0, y1 - y0) or 1)
    dx, dy = (x1 - x0) * unit, (y1 - y0) * unit
    barbs = [(x1 - 3 * dx + side * dy, y1 - 3 * dy - side * dx) for side in (2.5, -2.5)]
    outline = f"M{_spots([(x1 + 2 * dx, y1 + 2 * dy)])}L{_spots(barbs)}z"
    head = "" if style == "pickup" else f'<path d="{outline}" class="head"/>'
    casing = "" if style else f'<path d="{path}" class="casing"/>'
    return f'{casing}{head}<path d="{path}" class="arrow {style}"/>'
