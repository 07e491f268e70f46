"""What the pages that show boards and verdicts have in common."""

from markupsafe import Markup

from blotbook.analysis.review.reasons import verdict
from blotbook.cli.render.figures import LEGEND
from blotbook.cli.render.frames import overlaid
from blotbook.cli.render.svg.layout import HEIGHT, WIDTH
from blotbook.cli.render.svg.shapes import definitions
from blotbook.cli.render.svg.style import stylesheet
from blotbook.cli.render.web import render


def render_boards(template: str, **values: object) -> str:
    return render(
        template,
        definitions=Markup(definitions()),
        paints=Markup(stylesheet()),
        size=f"{WIDTH} {HEIGHT}",
        legend=LEGEND,
        overlaid=overlaid,
        verdict=verdict,
        **values,
    )
