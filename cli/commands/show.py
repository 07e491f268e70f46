"""`blotbook show`"""

from pathlib import Path

import click

from blotbook.analysis.hints.positions import load_moments, own_play, split_address
from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.rules.power.plays import stages
from blotbook.analysis.rules.power.steps import throw
from blotbook.analysis.running.failures import Failure
from blotbook.cli.options.common import force_option
from blotbook.cli.options.looks import look_of, look_options
from blotbook.cli.options.positions import holds_option, moment_options
from blotbook.cli.output.console import tell
from blotbook.cli.output.outputs import Output
from blotbook.cli.render.narration import sentence, thrown_text
from blotbook.cli.render.svg.diagram import draw_diagram
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.terminal.moments import caption, echo_moment
from blotbook.cli.render.text import printable
from blotbook.notation.formats.position_ids import write_gnu_id, write_xgid
from blotbook.notation.records import NOWHERE, Statement, ToPlay, Turn


def _echo_steps(moment: Moment) -> None:
    """Where the record has no turn at this moment, the last one is shown."""
    rules, names = moment.situation.rules, moment.replay.names
    if not rules.family.has_transfers:
        raise Failure(f"--steps is for power-transfer, and this is {rules.variant.title}")
    turns = [e for e in moment.game_replay.events if isinstance(e.statement, Turn)]
    event = next((e for e in reversed(turns) if e.turn <= moment.turn), None)
    if event is None:
        raise Failure(f"game {moment.game} has no turn to go through")
    if event.play is None or not event.sound:
        raise Failure(f"turn {event.turn} is not legal as written: run `blotbook check`")
    before = event.before
    echo_moment(moment._replace(situation=before, event=event))
    click.echo(thrown_text(throw(before.position, event.play.roll, rules.house)))
    found = stages(before.position, event.play, rules.house)
    for number, stage in enumerate(found, 1):
        click.secho(f"\n{number} of {len(found)}, {stage.action}: {sentence(stage)}", bold=True)
        click.echo(draw_board(before.with_position(stage.after.position), names))
        click.echo(thrown_text(stage.after))
    if not found:
        click.echo(f"\n{printable(names[before.player])} passes.")


def _echo_boards(moments: list[Moment]) -> None:
    for index, moment in enumerate(moments):
        if index > 0:
            click.echo()
        echo_moment(moment)
        roll = None if moment.situation.hand else moment.roll
        if snapshot := moment.decision._replace(roll=roll).snapshot:
            click.echo(f"{write_xgid(snapshot)}\nGNU Backgammon ID: {write_gnu_id(snapshot)}")


def _drawn(moment: Moment, play: str | None) -> Statement:
    """With an empty `play`, the one that the record has."""
    situation = moment.situation
    if play is None:
        return ToPlay(NOWHERE, situation.player, moment.roll)
    if play:
        own = own_play(moment, play, None)
        actions = situation.rules.notate(situation.position, own)
        return Turn(NOWHERE, situation.player, own.roll, actions)
    if not (moment.event and isinstance(moment.event.statement, Turn)):
        raise Failure('the record has no play here: give one, as in --play "61: 13/7 8/7"')
    return moment.event.statement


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
@click.option(
    "--play",
    is_flag=False,
    flag_value="",
    metavar='["PLAY"]',
    help="Draw the recorded play on the diagram, or this one.",
)
@look_options
@click.option(
    "--steps", is_flag=True, help="Go through a power-transfer turn, an action at a time."
)
@force_option
@click.pass_context
def show(
    ctx: click.Context,
    /,
    source: str,
    holds: tuple[str, str] | None,
    svg: str | None,
    play: str | None,
    bottom: str | None,
    black_and_white: bool,
    steps: bool,
    force: bool,
    **where: int | None,
) -> None:
    """Draw the board at a turn, from the side of the player on turn.

    FILE is a record, and FILE:LINE picks one of its lines. It may also be an XGID, a GNU
    Backgammon ID or a BLOT ID from a page's "Copy position", or a file of such IDs.
    """
    if steps and svg:
        raise click.UsageError("--steps is for the terminal, and a diagram shows one moment")
    if play is not None and not svg:
        raise click.UsageError("--play goes with --svg")
    if Path(svg or "").suffix.lower() in (".png", ".jpg", ".jpeg", ".gif", ".pdf"):
        raise click.UsageError("a diagram is SVG: name a .svg file, and convert it afterwards")
    look = look_of(bottom, black_and_white, needs="" if svg else "--svg")
    loaded = load_moments(source, holds, where, tell, undecided=play is not None)
    moments = loaded.moments
    if svg:
        moment, *others = moments
        if others:
            raise Failure(
                f"a diagram shows one of the {len(moments)} positions: pick it with --match"
            )
        names, drawn = moment.replay.names, _drawn(moment, play)
        title = caption(moment, drawn.roll if play and isinstance(drawn, Turn) else None)
        diagram = draw_diagram(moment.situation, names, drawn, title, look)
        target = Output(svg, force, "show", [split_address(source)[0]])
        target.made_from(moment.replay)
        target.write(diagram)
    elif steps:
        _echo_steps(moments[0])
    else:
        _echo_boards(moments)
    ctx.exit(loaded.status)
