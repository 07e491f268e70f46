"""`blotbook hint`"""

import json

import click

from blotbook.analysis.replay.moments import Moment, questions
from blotbook.analysis.rules.position import Play
from blotbook.cli.runtime.files import Failure, as_failure, status
from blotbook.cli.runtime.moments import echo_moment, holds_option, load_position
from blotbook.cli.runtime.options import (
    format_option,
    level_option,
    moment_options,
    pick_moment,
    roll_option,
)
from blotbook.cli.runtime.workers import progress
from blotbook.notation.actions import Roll
from blotbook.notation.blot.lines import parse_draft


def _own_play(moment: Moment, text: str, chosen: Roll | None) -> Play:
    with as_failure("--play cannot be read: "):
        roll = parse_draft(text).roll or chosen or (None if moment.situation.hand else moment.roll)
    with as_failure():
        return moment.situation.for_roll(roll).parse_play(text, roll, moment.replay.names)


@click.command()
@click.argument("source", metavar="FILE")
@moment_options
@roll_option
@holds_option
@level_option
@click.option("--play", metavar='"PLAY"', help='Grade this play, such as "61: 13/7 8/7".')
@click.option(
    "--top",
    type=click.IntRange(1, 100),
    default=5,
    show_default=True,
    help="How many plays to list.",
)
@click.option(
    "--rollout",
    type=click.IntRange(2, 1_000_000),
    metavar="N",
    help="Play each listed play out N times.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="For the rollouts' dice.")
@format_option("text", "jsonl")
@click.pass_context
def hint(
    ctx: click.Context,
    /,
    source: str,
    roll: Roll | None,
    holds: tuple[str, str] | None,
    level: str,
    play: str | None,
    top: int,
    rollout: int | None,
    seed: int,
    form: str,
    **where: int | None,
) -> None:
    """Rank the plays at a turn, and the cube action.

    FILE may also be an XGID or a GNU Backgammon ID. Unless a moment is picked, every game that
    ends in `to play` is answered, or failing that the end of the record.
    """
    from blotbook.analysis.review.hints import advise, rolled_out, with_known_pairs
    from blotbook.cli.render.advice import hint_json, hint_text
    from blotbook.cli.runtime.engines import start_engine

    replays = load_position(source, holds)
    moments = [] if any(where.values()) else questions(replays)
    for index, asked in enumerate(moments or [pick_moment(replays, where, undecided=True)]):
        moment = with_known_pairs(asked)
        if not moment.situation.holdings.known:
            raise Failure(
                f"game {moment.game} does not say what all the held pairs are: add `holds` lines"
            )
        if moment.is_doubled and (roll or play):
            raise Failure("a double awaits its answer here, so there is no roll to play yet")
        played = _own_play(moment, play, roll) if play is not None else None
        with as_failure():
            rolls = moment.rolls(roll)
        situation = moment.situation._replace(
            doubler=moment.situation.doubler if moment.is_doubled else None
        )
        known = roll if situation.hand else played.roll if played else next(iter(rolls), None)
        engine = start_engine(situation.rules.variant, level)
        advice = advise(engine, situation, known, count=top, played=played)
        if rollout and advice.candidates:
            with progress("Rolling out", len(advice.candidates)) as bar:
                advice = rolled_out(engine, advice, rollout, seed, bar.advance)
        if form == "jsonl":
            place = {"match": moment.match, "game": moment.game, "turn": moment.turn}
            click.echo(
                json.dumps(place | {"player": moment.situation.player.letter} | hint_json(advice))
            )
            continue
        click.echo("\n" * (index > 0), nl=False)
        echo_moment(moment)
        if text := hint_text(advice):
            click.echo(f"\n{text}")
        if not (advice.candidates or moment.is_doubled):
            click.echo("\nThe roll is not known: give it with --roll to rank its plays.")
    ctx.exit(status(replays))
