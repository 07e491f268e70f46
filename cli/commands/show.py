"""`blotbook show`"""

import click

from blotbook.cli.runtime.files import Failure, status
from blotbook.cli.runtime.moments import (
    asked_moments,
    caption,
    echo_moment,
    holds_option,
    load_position,
)
from blotbook.cli.runtime.options import force_option, moment_options
from blotbook.cli.runtime.outputs import Output
from blotbook.notation.formats.position_ids import write_gnu_id, write_xgid


@click.command()
@click.argument("source", metavar="FILE")
@moment_options
@holds_option
@click.option(
    "--svg",
    is_flag=False,
    flag_value="-",
    metavar="[OUT]",
    help="Write an SVG diagram instead, to OUT or to standard output.",
)
@force_option
@click.pass_context
def show(
    ctx: click.Context,
    /,
    source: str,
    holds: tuple[str, str] | None,
    svg: str | None,
    force: bool,
    **where: int | None,
) -> None:
    """Draw the board at a turn, from the side of the player on turn.

    FILE may also be an XGID or a GNU Backgammon ID, or hold some.
    """
    replays = load_position(source, holds)
    moments = asked_moments(replays, where)
    if svg:
        from blotbook.cli.render.svg import draw_diagram

        moment, *others = moments
        if others:
            raise Failure(
                f"a diagram shows one of the {len(moments)} positions: pick it with --match"
            )
        diagram = draw_diagram(moment.situation, moment.replay.names, caption(moment), moment.roll)
        Output(svg, force, source).write_other(diagram)
    for index, moment in enumerate([] if svg else moments):
        click.echo("\n" * (index > 0), nl=False)
        echo_moment(moment)
        roll = None if moment.situation.hand else moment.roll
        if snapshot := moment.decision._replace(roll=roll).snapshot:
            click.echo(f"{write_xgid(snapshot)}\nGNU Backgammon ID: {write_gnu_id(snapshot)}")
    ctx.exit(status(replays))
