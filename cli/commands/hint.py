"""`blotbook hint`"""

import json
import re

import click

from blotbook.analysis.replay.moments import Moment, questions
from blotbook.analysis.rules.position import Play
from blotbook.cli.runtime.files import Failure, status
from blotbook.cli.runtime.moments import echo_moment, holds_option, load_position, rolls_at
from blotbook.cli.runtime.options import (
    format_option,
    level_option,
    moment_options,
    pick_moment,
    roll_option,
)
from blotbook.notation.actions import Roll
from blotbook.notation.blot.parser import parse_line
from blotbook.notation.records import Turn, Unreadable
from blotbook.notation.wording import listed


def _own_play(moment: Moment, text: str, chosen: Roll | None) -> Play:
    """The user's play. Its roll may be left out wherever only one would do."""
    situation = moment.situation
    text = re.sub(r"^\s*(\d+\.\s*)?(white|black|w|b)\s+(?=\d)", "", text, flags=re.I)
    turn = parse_line(f"W {text}" if ":" in text else f"W 11: {text}")
    if not isinstance(turn, Turn):
        why = turn.diagnostic.message if isinstance(turn, Unreadable) else "it is not a play"
        raise Failure(f"--play cannot be read: {why}")
    rolls = rolls_at(moment, turn.roll if ":" in text else chosen)
    if not rolls:
        raise Failure('the roll is not known: write it into the play, as in "61: 13/7 8/7"')
    rulings = [situation.rules.judge(situation.position, roll, turn.actions) for roll in rolls]
    plays = [ruling.play for ruling in rulings if ruling.play]
    if len(plays) > 1:
        pairs = listed((play.roll for play in plays), "or")
        raise Failure(f'that play could use {pairs}: say which, as in "{plays[0].roll}: {text}"')
    if not plays:
        fouls = (
            f"with {roll}, {ruling.foul.worded(moment.replay.names, situation.player)}"
            for roll, ruling in zip(rolls, rulings, strict=True)
            if ruling.foul
        )
        raise Failure(f"that play is illegal: {'; '.join(fouls)}")
    return plays[0]


def _with_known_pairs(moment: Moment) -> Moment:
    from blotbook.analysis.review.grading import with_pairs_revealed

    events = moment.game_replay.events
    for event, revealed in zip(events, with_pairs_revealed(events), strict=True):
        if event is moment.event:
            moment = moment._replace(situation=revealed.before)
    if not moment.situation.holdings.known:
        raise Failure(
            f"game {moment.game} does not say what all the held pairs are: add `holds` lines"
        )
    return moment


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
    from blotbook.analysis.review.hints import advise
    from blotbook.cli.render.advice import hint_json, hint_text

    replays = load_position(source, holds)
    moments = [] if any(where.values()) else questions(replays)
    for index, asked in enumerate(moments or [pick_moment(replays, where, undecided=True)]):
        moment = _with_known_pairs(asked)
        if moment.is_doubled and (roll or play):
            raise Failure("a double awaits its answer here, so there is no roll to play yet")
        played = _own_play(moment, play, roll) if play is not None else None
        rolls = rolls_at(moment, roll)
        known = (
            roll if moment.situation.hand else played.roll if played else next(iter(rolls), None)
        )
        advice = advise(
            moment.situation, known, level, count=top, played=played, trials=rollout or 0, seed=seed
        )
        if moment.is_doubled:
            advice = advice._replace(candidates=[], doubled=True)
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
        if not (advice.candidates or advice.doubled):
            click.echo("\nThe roll is not known: give it with --roll to rank its plays.")
    ctx.exit(status(replays))
