"""What the pages that show boards and verdicts have in common."""

from collections.abc import Iterator

from markupsafe import Markup

from blotbook.analysis.reasons.wording import verdict
from blotbook.cli.render.figures import LEGEND
from blotbook.cli.render.pages.frames import named_candidates, overlaid
from blotbook.cli.render.pages.web import render
from blotbook.cli.render.svg.layout import HEIGHT, WIDTH
from blotbook.cli.render.svg.shapes import definitions
from blotbook.cli.render.svg.style import stylesheet


def render_boards(template: str, **values: object) -> Iterator[str]:
    return render(
        template,
        definitions=Markup(definitions()),
        paints=Markup(stylesheet()),
        size=f"{WIDTH} {HEIGHT}",
        legend=LEGEND,
        overlaid=overlaid,
        candidates_of=named_candidates,
        verdict=verdict,
        **values,
    )
