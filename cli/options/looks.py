"""The options that say how a diagram is drawn."""

import click

from blotbook.cli.options.common import Command
from blotbook.cli.render.svg.diagram import Look
from blotbook.notation.records import BLACK, WHITE

_SIDES = {"white": WHITE, "black": BLACK, "w": WHITE, "b": BLACK, "mover": None}


def look_options(command: Command) -> Command:
    command = click.option(
        "--black-and-white", "--bw", is_flag=True, help="Draw diagrams without colour, for print."
    )(command)
    return click.option(
        "--bottom",
        type=click.Choice(list(_SIDES), case_sensitive=False),
        metavar="[white|black|mover]",
        help="Who is at the bottom of an SVG diagram.  [default: white]",
    )(command)


def look_of(bottom: str | None, black_and_white: bool, *, needs: str) -> Look:
    """`needs` is what the command lacks to draw a diagram, if anything."""
    if needs and (bottom or black_and_white):
        raise click.UsageError(f"--bottom and --black-and-white go with {needs}")
    return Look(_SIDES[bottom or "white"], black_and_white)
