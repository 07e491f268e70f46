"""A board as an SVG file of its own, for any program that draws SVG.

Many know no style sheets or references, so each shape is written out with its own paint.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, tostring

from blotbook.analysis.rules.cube import Cube
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.svg.layout import HEIGHT, WIDTH
from blotbook.cli.render.svg.plays import draw_statement
from blotbook.cli.render.svg.shapes import definitions, xml
from blotbook.cli.render.svg.style import BLACK_AND_WHITE, COLOUR, Paint
from blotbook.notation.records import BLACK, WHITE, Player, Statement

# ImageMagick takes one font by name and no list, so the list is for those that read styles.
_FONT = "DejaVu Sans"
_FONTS = "<style>text { font-family: Arial, 'DejaVu Sans', sans-serif; }</style>"
_OTHER_COLOUR = {"W": "B", "B": "W", "on-W": "on-B", "on-B": "on-W"}


class Look(NamedTuple):
    # None is whoever is on turn.
    bottom: Player | None = WHITE
    black_and_white: bool = False


def _with_seats_changed(situation: Situation) -> Situation:
    (white, black), (value, owner) = situation.holdings.hands, situation.cube
    return situation._replace(
        score=situation.score[::-1],
        sides=situation.sides[::-1],
        player=situation.player.opponent,
        holdings=situation.holdings._replace(hands=(black, white)),
        cube=Cube(value, None if owner is None else owner.opponent),
    )


@cache
def _shapes() -> dict[str, Element]:
    return {f"#{shape.get('id')}": shape for shape in fromstring(definitions())}


def _painted(element: Element, paints: dict[str, Paint], inherited: Paint) -> Iterator[str]:
    own = dict(element.attrib)
    classes, paint = own.pop("class", "").split(), dict(inherited)
    for name in filter(classes.__contains__, paints):
        paint |= paints[name]
    if element.tag == "g":
        yield from (part for each in element for part in _painted(each, paints, paint))
        return
    if element.tag == "use":
        place = own.get("transform") or f"translate({own.get('x', 0)} {own.get('y', 0)})"
        parts = (part for each in _shapes()[own["href"]] for part in _painted(each, paints, paint))
        yield f'<g transform="{place}">{"".join(parts)}</g>'
        return
    spots = paint.pop("color", "")
    paint |= {key: spots if value == "currentColor" else value for key, value in own.items()}
    shape = Element(element.tag, {key: str(value) for key, value in paint.items()})
    shape.text = element.text
    yield tostring(shape, encoding="unicode")


def draw_diagram(
    situation: Situation,
    names: tuple[str, str],
    statement: Statement | None,
    title: str,
    look: Look,
) -> str:
    paints = BLACK_AND_WHITE if look.black_and_white else COLOUR
    # Black is put at the bottom by drawing that side in White's seat, in its own colour.
    if (situation.player if look.bottom is None else look.bottom) is BLACK:
        situation, names = _with_seats_changed(situation), names[::-1]
        paints = {_OTHER_COLOUR.get(name, name): paint for name, paint in paints.items()}
    paper = f'<rect width="{WIDTH}" height="{HEIGHT}" rx="10" class="paper"/>'
    board = fromstring(f"<g>{paper}{draw_statement(situation, names, statement)}</g>")
    shapes = "\n".join(
        part for each in board for part in _painted(each, paints, {"stroke": "none"})
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'height="{HEIGHT}" font-family="{_FONT}" role="img">\n'
        f"<title>{xml(title)}</title>\n{_FONTS}\n{shapes}\n</svg>\n"
    )
