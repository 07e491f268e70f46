"""What `show`, `moves` and `hint` share: a moment from a file or a position ID."""

from pathlib import Path

import click

from blotbook.analysis.referee import replay
from blotbook.analysis.replay.moments import Moment
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.review.annotating import guess_notes
from blotbook.analysis.rules.situation import tags_for_hands
from blotbook.cli.render.board import draw_board
from blotbook.cli.render.summaries import result_text
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import Failure, replays_in
from blotbook.notation.blot.lines import parse_hand
from blotbook.notation.diagnostics import UnreadableError
from blotbook.notation.formats.position_ids import is_position_id, read_position_id
from blotbook.notation.records import NOWHERE, Holds, ToPlay
from blotbook.notation.wording import counted

holds_option = click.option(
    "--holds",
    nargs=2,
    metavar="OURS THEIRS",
    help=(
        'With a position ID: the pairs of the player on turn and of the other, as "65 41" "33 21".'
    ),
)


def load_position(source: str, holds: tuple[str, str] | None) -> list[MatchReplay]:
    """The replays of a file, or of the position that an ID describes."""
    if Path(source).exists() or not is_position_id(source):
        if holds:
            raise click.UsageError(
                "--holds goes with a position ID: a file has its own `holds` lines"
            )
        replays = list(replays_in(source))
        if errors := sum(len(each.errors) for each in replays):
            message = f"{source} has {counted(errors, 'error')}: run `blotbook check`"
            click.echo(f"warning: {printable(message)}", err=True)
        for note in (note for each in replays for note in guess_notes(each)):
            click.echo(f"warning: {printable(note)}", err=True)
        return replays
    try:
        snapshot = read_position_id(source)
    except UnreadableError as error:
        raise Failure(error) from error
    match = snapshot.as_match()
    if holds:
        try:
            pairs = [*map(parse_hand, holds)]
            match.header += tags_for_hands(pairs)
        except ValueError as error:
            raise click.UsageError(
                '--holds takes one to three pairs for each side, as "65 41" "33 21"'
            ) from error
        players = (snapshot.player, snapshot.player.opponent)
        hands = [Holds(NOWHERE, *held) for held in zip(players, pairs, strict=True)]
        statements = match.games[0].statements
        statements[-1:] = [
            *hands,
            statements[-1] if snapshot.doubled else ToPlay(NOWHERE, snapshot.player),
        ]
    replayed = replay(match, repair=False)
    if replayed.errors:
        raise Failure(f"that position is impossible: {replayed.errors[0].message}")
    return [replayed]


def caption(moment: Moment) -> str:
    names, situation = moment.replay.names, moment.situation
    if moment.is_over:
        return printable(f"Game {moment.game}: {result_text(moment.game_replay, names)}")
    where = f"Game {moment.game}, turn {moment.turn}"
    if moment.is_doubled:
        doubler, taker = names[situation.player], names[situation.player.opponent]
        return printable(f"{where}: {doubler} has doubled, {taker} to take or drop")
    roll = f" {moment.roll}" if moment.roll and not situation.hand else ""
    return printable(f"{where}: {names[situation.player]} to play{roll}")


def echo_moment(moment: Moment) -> None:
    click.secho(caption(moment), bold=True)
    click.echo(draw_board(moment.situation, moment.replay.names))
