"""A moment of a record, with its board."""

import click

from blotbook.analysis.replay.moments import Moment
from blotbook.cli.render.summaries import result_text
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import printable
from blotbook.notation.actions import Roll


def caption(moment: Moment, asked: Roll | None = None) -> str:
    """A roll that was asked for takes the place of the recorded one."""
    names, situation = moment.replay.names, moment.situation
    if moment.is_over:
        return printable(f"Game {moment.game}: {result_text(moment.game_replay, names)}")
    where = f"Game {moment.game}, turn {moment.turn}"
    if moment.side_line:
        where += ", in a side line"
    if moment.replay.match.pasted:
        where = f"Position {moment.match}"
    elif moment.match > 1:
        where = f"Match {moment.match}, {where.lower()}"
    if moment.is_doubled:
        doubler, taker = names[situation.player], names[situation.player.opponent]
        return printable(f"{where}: {doubler} has doubled, {taker} to take or drop")
    roll = asked or (None if situation.hand else moment.roll)
    return printable(f"{where}: {names[situation.player]} to play" + (f" {roll}" if roll else ""))


def echo_moment(moment: Moment, asked: Roll | None = None) -> None:
    click.secho(caption(moment, asked), bold=True)
    click.echo(draw_board(moment.situation, moment.replay.names))
