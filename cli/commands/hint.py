"""`blotbook hint`"""

import json
from typing import Any

import click

from blotbook.analysis.hints import hint as library
from blotbook.analysis.hints.advice import Hint
from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.running.failures import Failure
from blotbook.cli.options.common import Number, format_option, level_option, store_option
from blotbook.cli.options.positions import (
    holds_option,
    moment_options,
    roll_option,
    what_if_options,
)
from blotbook.cli.output.console import tell
from blotbook.cli.render.rows import hint_json
from blotbook.cli.render.terminal.advice import hint_text
from blotbook.cli.render.terminal.moments import echo_moment
from blotbook.cli.render.text import wrapped


@click.command()
@click.argument("source", metavar="FILE")
@moment_options
@roll_option
@holds_option
@what_if_options
@level_option
@store_option
@click.option(
    "--play",
    metavar='"PLAY"',
    help='Grade this play, such as "61: 13/7 8/7", or double, "no double", take or pass.',
)
@click.option(
    "--top",
    type=Number(1, 100),
    default=5,
    show_default=True,
    help="How many plays to list.",
)
@click.option(
    "--rollout",
    type=Number(2, 1_000_000),
    help="Play each listed play and the cube out N times.",
)
@click.option(
    "--scores",
    is_flag=True,
    help="Give the cube action and the best play at each score up to 7-away.",
)
@click.option(
    "--steps", is_flag=True, help="Tell the best power-transfer turn, an action at a time."
)
@click.option("--seed", type=int, default=0, show_default=True, help="For the rollouts' dice.")
@format_option("text", "jsonl")
@click.pass_context
def hint(ctx: click.Context, /, source: str, steps: bool, form: str, **options: Any) -> None:
    """Rank the plays at a turn, and the cube action.

    FILE is a record, and FILE:LINE picks one of its lines. It may also be an XGID, a GNU
    Backgammon ID or a BLOT ID from a page's "Copy position", or a file of such IDs.

    If no turn is picked, it advises wherever a game ends in `to play` or a position in a double,
    or else at the last turn.
    """
    gap = ""

    def show(moment: Moment, advice: Hint) -> None:
        nonlocal gap
        table, names = moment.situation, moment.replay.names
        if steps and not table.rules.family.has_transfers:
            raise Failure("--steps tells a turn of power-transfer, and this is another game")
        if form == "jsonl":
            place = {"match": moment.match, "game": moment.game, "turn": moment.turn}
            click.echo(
                json.dumps(place | {"player": table.player.letter} | hint_json(advice, names))
            )
            return
        text = hint_text(advice, names, steps=steps)
        click.echo(gap, nl=False)
        echo_moment(moment, advice.asked.roll)
        if text:
            click.echo(f"\n{wrapped(text)}")
        if not (advice.plays or advice.doubled or advice.asked.action or advice.scores):
            click.echo("\nThe roll is not known: give it with --roll to rank its plays.")
        gap = "\n"

    ctx.exit(library.hint(source, **options, each=show, tell=tell).status)
