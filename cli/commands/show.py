"""`blotbook show`"""

import click

from blotbook.cli.runtime.files import status
from blotbook.cli.runtime.moments import caption, echo_moment, holds_option, load_position
from blotbook.cli.runtime.options import force_option, moment_options, pick_moment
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

    FILE may also be an XGID or a GNU Backgammon ID.
    """
    replays = load_position(source, holds)
    moment = pick_moment(replays, where)
    if svg:
        from blotbook.cli.render.svg import draw_diagram

        diagram = draw_diagram(moment.situation, moment.replay.names, caption(moment), moment.roll)
        Output(svg, force, source).write_other(diagram)
    else:
        echo_moment(moment)
        roll = None if moment.situation.hand else moment.roll
        doubler = moment.situation.doubler if moment.is_doubled else None
        if snapshot := moment.situation._replace(roll=roll, doubler=doubler).snapshot:
            click.echo(f"{write_xgid(snapshot)}\nGNU Backgammon ID: {write_gnu_id(snapshot)}")
    ctx.exit(status(replays))
