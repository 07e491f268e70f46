"""`blotbook moves`"""

import json
from itertools import islice

import click

from blotbook.analysis.hints.positions import load_moments
from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.running.failures import Failure, as_failure
from blotbook.cli.options.common import Number, format_option
from blotbook.cli.options.positions import holds_option, moment_options, roll_option
from blotbook.cli.output.console import tell
from blotbook.cli.render.terminal.moments import echo_moment
from blotbook.notation.actions import Roll
from blotbook.notation.wording import counted


def _list_plays(
    moment: Moment, roll: Roll | None, limit: int | None, form: str, place: dict[str, int]
) -> None:
    rules, position = moment.situation.rules, moment.situation.position
    with as_failure():
        rolls = moment.rolls(roll)
    if not rolls and moment.situation.hand:
        raise Failure("the record does not say which pairs are held: name one with --roll")
    limit = limit or rules.family.most_listed
    if form == "text":
        echo_moment(moment, roll)
    for each in rolls or moment.situation.possible_rolls():
        plays = list(islice(rules.legal_plays(position, each), limit and limit + 1))
        cut = f"stopped at {limit}: there are more" if limit and len(plays) > limit else ""
        if form == "text":
            click.secho(f"\n{each}: {cut or counted(len(plays), 'play')}", bold=True)
        for play in plays[:limit]:
            text = rules.play_text(position, play)
            if form == "jsonl":
                click.echo(json.dumps({**place, "roll": str(play.roll), "play": text}))
            else:
                click.echo(f"  {text}" if play.roll == each else f"  {play.roll}: {text}")
        if cut and form == "jsonl":
            click.echo(f"{each}: {cut}", err=True)


@click.command()
@click.argument("source", metavar="FILE")
@moment_options
@roll_option
@holds_option
@click.option(
    "--limit",
    type=Number(1, 100_000),
    help=(
        f"List at most this many plays of a roll.  [default: {POWER.most_listed} in power-transfer]"
    ),
)
@format_option("text", "jsonl")
@click.pass_context
def moves(
    ctx: click.Context,
    /,
    source: str,
    roll: Roll | None,
    holds: tuple[str, str] | None,
    limit: int | None,
    form: str,
    **where: int | None,
) -> None:
    """List the legal plays at a turn, for every held pair.

    FILE is a record, and FILE:LINE picks one of its lines. It may also be an XGID, a GNU
    Backgammon ID or a BLOT ID from a page's "Copy position", or a file of such IDs.

    Where the roll is not yet known, every roll is listed. Power-transfer plays are listed without
    charges, and those that transfer the fewest pips come first.
    """
    loaded = load_moments(source, holds, where, tell, undecided=True)
    for index, moment in enumerate(moments := loaded.moments):
        if index > 0 and form == "text":
            click.echo()
        _list_plays(moment, roll, limit, form, {"match": moment.match} if moments[1:] else {})
    ctx.exit(loaded.status)
