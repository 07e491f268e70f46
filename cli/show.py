"""`blotbook show`"""

import click

from blotbook.analysis.replay.moments import Moment
from blotbook.cli.files import emit, status
from blotbook.cli.moments import caption, echo_moment, holds_option, load_position
from blotbook.cli.options import moment_options, pick_moment
from blotbook.notation.actions import BAR, IN
from blotbook.notation.formats.position_ids import Snapshot, write_gnu_id, write_xgid


def _snapshot(moment: Moment) -> Snapshot | None:
    """The position as an ID holds it. No ID has room for faces or for pieces that wait."""
    situation, rules = moment.situation, moment.situation.rules
    white, black = situation.sides
    if white.faces or white.counts[IN] or black.counts[IN]:
        return None
    points = (white.counts[point] - black.counts[25 - point] for point in range(1, BAR))
    return Snapshot(
        (-black.counts[BAR], *points, white.counts[BAR]),
        situation.player,
        None if situation.hand else moment.roll,
        *situation.cube,
        situation.score,
        rules.length,
        situation.crawford,
        rules.jacoby,
        rules.beavers,
    )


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
@click.pass_context
def show(
    ctx: click.Context,
    /,
    source: str,
    holds: tuple[str, str] | None,
    svg: str | None,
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
        emit(diagram, svg)
    else:
        echo_moment(moment)
        if snapshot := _snapshot(moment):
            click.echo(f"{write_xgid(snapshot)}\nGNU Backgammon ID: {write_gnu_id(snapshot)}")
    ctx.exit(status(replays))
