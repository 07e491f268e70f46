"""`blotbook hint`"""

import json
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import click

from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.review.annotating import jacoby_notes
from blotbook.analysis.review.gradable import with_known_pairs
from blotbook.analysis.review.reasons import blank_names, with_names
from blotbook.analysis.review.saved import play_of, question, remembered, table_of
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.text import columns, printable, wrapped
from blotbook.cli.runtime.files import Failure, as_failure, status
from blotbook.cli.runtime.moments import (
    echo_moment,
    holds_option,
    load_moments,
    moment_options,
    own_play,
    roll_option,
)
from blotbook.cli.runtime.options import (
    Number,
    format_option,
    level_option,
    store_option,
)
from blotbook.cli.runtime.what_if import WhatIf, what_if_options
from blotbook.cli.runtime.workers import progress
from blotbook.notation.actions import Roll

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


class _Question(NamedTuple):
    situation: Situation
    # The table before any double that the turn began with.
    before_double: Situation | None
    roll: Roll | None
    played: Play | None
    action: str | None

    @classmethod
    def at(
        cls, moment: Moment, roll: Roll | None, play: str | None, *, as_recorded: bool
    ) -> "_Question":
        situation = moment.decision
        if not situation.holdings.known:
            raise Failure(
                f"game {moment.game} does not say what all the held pairs are: add `holds` lines"
            )
        action = _cube_action(moment, play, roll) if play else None
        if moment.is_doubled and (roll or (play and not action)):
            raise Failure("a double awaits its answer here, so there is no roll to play yet")
        played = own_play(moment, play, roll) if play is not None and not action else None
        with as_failure():
            rolls = moment.rolls(roll)
        known = roll if situation.hand else played.roll if played else next(iter(rolls), None)
        double = moment.double if as_recorded else None
        before = double and situation.with_betting(double.before.betting)
        return cls(situation, before, known, played, action)

    def key(self, *options: object) -> bytes:
        situation, before, roll, played, action = self
        own = played and (str(played.roll), play_of(played))
        tables = table_of(situation), before and table_of(before)
        return question("hint", *tables, str(roll), own, action, options, columns())

    def answer(
        self, level: str, top: int, scores: bool, rollout: int | None, seed: int, steps: bool
    ) -> bytes:
        """The advice both as JSON and as text."""
        from blotbook.analysis.review.hints import (
            advise,
            hint_reason,
            rolled_out,
            with_action,
            with_scores,
        )
        from blotbook.cli.render.terminal.advice import hint_json, hint_text
        from blotbook.cli.runtime.engines import start_engine

        situation, before, roll, played, action = self
        engine = start_engine(situation.rules.variant, level)
        advice = advise(engine, situation, roll, count=top, played=played, before_double=before)
        if rollout:
            with progress("Rolling out", len(advice.candidates) + 1) as bar:
                advice = rolled_out(engine, advice, rollout, seed, bar.advance)
        if action:
            with as_failure():
                advice = with_action(advice, action)
        if scores:
            advice = with_scores(engine, advice, roll)
        why = hint_reason(advice, blank_names(situation.player))
        return json.dumps([hint_json(advice, why), hint_text(advice, why, steps=steps)]).encode()


def _require_cube(moment: Moment, situation: Situation) -> None:
    if why := situation.why_no_double():
        reason = why.format(them=moment.replay.names[situation.player.opponent])
        raise Failure(f"there is no cube decision here: {reason}")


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
def hint(
    ctx: click.Context,
    /,
    source: str,
    roll: Roll | None,
    holds: tuple[str, str] | None,
    away: str | None,
    crawford: bool,
    cube: int | None,
    cube_owner: str | None,
    level: str,
    play: str | None,
    top: int,
    rollout: int | None,
    scores: bool,
    seed: int,
    steps: bool,
    form: str,
    **where: int | None,
) -> None:
    """Rank the plays at a turn, and the cube action.

    FILE is a record, and FILE:LINE picks one of its lines. It may also be an XGID or a GNU
    Backgammon ID, or a file of such IDs.

    If no turn is picked, it advises wherever a game ends in `to play`, or else at the last turn.
    """
    replays, moments = load_moments(
        source, holds, where, undecided=True, every_question=True, any_holds=True
    )
    for note in dict.fromkeys(note for each in replays for note in jacoby_notes(each)):
        click.echo(f"note: {note}", err=True)
    # An ID has been given its pairs already, since they pick its variant.
    what_if = WhatIf(away, crawford, cube, cube_owner, None if replays[0].match.pasted else holds)
    for index, asked in enumerate(moments):
        moment = what_if.applied(with_known_pairs(asked))
        if steps and not moment.situation.rules.family.has_transfers:
            raise Failure("--steps tells a turn of power-transfer, and this is another game")
        asking = _Question.at(moment, roll, play, as_recorded=not (cube or cube_owner))
        table = asking.before_double or asking.situation
        has_plays = bool(asking.roll or asking.situation.hand)
        if asking.action or (scores and len(replays) == 1 and not has_plays):
            _require_cube(moment, table._replace(crawford=bool(asking.action) and table.crawford))
        options = level, top, scores, rollout, seed, steps
        found, text = json.loads(remembered(asking.key(*options), partial(asking.answer, *options)))
        player, names = moment.situation.player, moment.replay.names
        found["reason"] = with_names(found["reason"], player, names)
        text = with_names(text, player, (printable(names[0]), printable(names[1])))
        if form == "jsonl":
            place = {"match": moment.match, "game": moment.game, "turn": moment.turn}
            click.echo(json.dumps(place | {"player": player.letter} | found))
            continue
        if index > 0:
            click.echo()
        echo_moment(moment)
        if text:
            click.echo(f"\n{wrapped(text)}")
        if not (has_plays or moment.is_doubled or asking.action or scores):
            click.echo("\nThe roll is not known: give it with --roll to rank its plays.")
    ctx.exit(status(replays))
