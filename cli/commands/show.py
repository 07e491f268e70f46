"""`blotbook show`"""

import click

from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.replay.results import Situation
from blotbook.cli.runtime.files import status
from blotbook.cli.runtime.moments import caption, echo_moment, holds_option, load_position
from blotbook.cli.runtime.options import force_option, moment_options, pick_moment
from blotbook.cli.runtime.outputs import Output
from blotbook.notation import limits
from blotbook.notation.actions import BAR, IN
from blotbook.notation.formats.position_ids import USUAL_LIMIT, Snapshot, write_gnu_id, write_xgid


def _cube_limit(situation: Situation) -> int:
    """An XGID always has a limit, and its usual one stands for none."""
    rules = situation.rules
    if rules.cube_limit == limits.CUBE_VALUE and rules.cube:
        return max(USUAL_LIMIT, 2 * situation.cube.value)
    return rules.cube_limit if rules.cube else 1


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
        moment.is_doubled,
        _cube_limit(situation),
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
        if snapshot := _snapshot(moment):
            click.echo(f"{write_xgid(snapshot)}\nGNU Backgammon ID: {write_gnu_id(snapshot)}")
    ctx.exit(status(replays))
