"""`blotbook hint`"""

import json
from contextlib import suppress
from typing import TYPE_CHECKING

import click

from blotbook.analysis.replay.moments import Moment, questions
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.runtime.files import Failure, as_failure, status
from blotbook.cli.runtime.moments import (
    asked_moments,
    echo_moment,
    holds_option,
    load_position,
    own_play,
)
from blotbook.cli.runtime.options import (
    format_option,
    level_option,
    moment_options,
    roll_option,
)
from blotbook.cli.runtime.workers import progress
from blotbook.notation.actions import Roll

if TYPE_CHECKING:
    from blotbook.analysis.review.hints import Hint


_CUBE_ACTIONS = {
    **{action: action for action in ("double", "no double", "take", "pass", "beaver")},
    **{"doubles": "double", "redouble": "double", "no redouble": "no double", "takes": "take"},
    **{"drop": "pass", "drops": "pass", "beavers": "beaver"},
}


def _cube_action(moment: Moment, text: str, chosen: Roll | None) -> str | None:
    """`pass` is also the play of a roll that cannot move."""
    action = _CUBE_ACTIONS.get(" ".join(text.lower().replace("-", " ").split()))
    if action == "pass" and not moment.is_doubled:
        with suppress(Failure):
            return None if own_play(moment, text, chosen) else action
    return action


def _hint_at(moment: Moment, roll: Roll | None, play: str | None, level: str, top: int) -> "Hint":
    from blotbook.analysis.review.hints import advise
    from blotbook.cli.runtime.engines import start_engine

    situation = moment.decision
    if not situation.holdings.known:
        raise Failure(
            f"game {moment.game} does not say what all the held pairs are: add `holds` lines"
        )
    if moment.is_doubled and (roll or play):
        raise Failure("a double awaits its answer here, so there is no roll to play yet")
    played = own_play(moment, play, roll) if play is not None else None
    with as_failure():
        rolls = moment.rolls(roll)
    known = roll if situation.hand else played.roll if played else next(iter(rolls), None)
    before = moment.double and situation.with_betting(moment.double.before.betting)
    engine = start_engine(situation.rules.variant, level)
    return advise(engine, situation, known, count=top, played=played, before_double=before)


def _require_cube(moment: Moment, situation: Situation) -> None:
    if why := situation.why_no_double():
        reason = why.format(them=moment.replay.names[situation.player.opponent])
        raise Failure(f"there is no cube decision here: {reason}")


@click.command()
@click.argument("source", metavar="FILE")
@moment_options
@roll_option
@holds_option
@level_option
@click.option(
    "--play",
    metavar='"PLAY"',
    help='Grade this play, such as "61: 13/7 8/7", or double, "no double", take or pass.',
)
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
    help="Play each listed play and the cube out N times.",
)
@click.option("--scores", is_flag=True, help="Give the cube action at each score up to 7-away.")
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
    scores: bool,
    seed: int,
    form: str,
    **where: int | None,
) -> None:
    """Rank the plays at a turn, and the cube action.

    FILE may also be an XGID or a GNU Backgammon ID, or hold some. Unless a moment is picked,
    every game that ends in `to play` is answered, or failing that the end of the record.
    """
    from blotbook.analysis.review.annotating import jacoby_notes
    from blotbook.analysis.review.hints import (
        rolled_out,
        with_action,
        with_known_pairs,
        with_scores,
    )
    from blotbook.cli.render.advice import hint_json, hint_text
    from blotbook.cli.runtime.engines import start_engine

    replays = load_position(source, holds)
    for note in dict.fromkeys(note for each in replays for note in jacoby_notes(each)):
        click.echo(f"note: {note}", err=True)
    moments = [] if any(where.values()) or replays[0].match.pasted else questions(replays)
    for index, asked in enumerate(moments or asked_moments(replays, where, undecided=True)):
        moment = with_known_pairs(asked)
        action = play and _cube_action(moment, play, roll)
        advice = _hint_at(moment, roll, None if action else play, level, top)
        engine = start_engine(advice.situation.rules.variant, level)
        if action or (scores and len(replays) == 1):
            _require_cube(
                moment,
                advice.cube_situation._replace(crawford=bool(action) and advice.situation.crawford),
            )
        if rollout:
            with progress("Rolling out", len(advice.candidates) + 1) as bar:
                advice = rolled_out(engine, advice, rollout, seed, bar.advance)
        if action:
            with as_failure():
                advice = with_action(advice, action)
        if scores:
            advice = with_scores(engine, advice)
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
        if not (advice.candidates or moment.is_doubled or action or scores):
            click.echo("\nThe roll is not known: give it with --roll to rank its plays.")
    ctx.exit(status(replays))
