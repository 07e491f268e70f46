"""What the pages that show boards and verdicts have in common."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from blotbook.analysis.decisions import Decision
from blotbook.analysis.reasons.reasons import verdict
from blotbook.cli.render.figures import LEGEND
from blotbook.cli.render.pages.frames import named_candidates, overlaid
from blotbook.cli.render.pages.web import render
from blotbook.cli.render.svg.layout import HEIGHT, WIDTH
from blotbook.cli.render.svg.shapes import definitions
from blotbook.cli.render.svg.style import stylesheet


class CubeRow(NamedTuple):
    action: str
    # The doubler's.
    equity: float
    is_right: bool
    is_played: bool


def _cube_rows(decision: Decision) -> list[CubeRow]:
    """The three equities, and a beaver's if that was played or would have been right."""
    held, taken, passed = decision.cube_equities
    best, played = decision.best.text, decision.played.text
    answer = "pass" if taken > passed else "take"
    best, played = (answer if each == "double" else each for each in (best, played))
    equities = {"no double": held, "take": taken, "pass": passed}
    if "beaver" in (best, played):
        equities["beaver"] = 2 * taken
    rows = []
    for name, equity in equities.items():
        action = "No double" if name == "no double" else f"Double, {name}"
        rows.append(CubeRow(action, equity, name == best, name == played))
    return rows


def render_boards(template: str, **values: object) -> Iterator[str]:
    return render(
        template,
        definitions=Markup(definitions()),
        paints=Markup(stylesheet()),
        size=f"{WIDTH} {HEIGHT}",
        legend=LEGEND,
        overlaid=overlaid,
        candidates_of=named_candidates,
        cube_rows=_cube_rows,
        verdict=verdict,
        **values,
    )
