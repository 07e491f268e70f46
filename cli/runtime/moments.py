"""What `show`, `moves` and `hint` share: a moment from a file or a position ID."""

import os
import re
from dataclasses import replace

import click

from blotbook.analysis.referee import replay
from blotbook.analysis.replay.moments import (
    Moment,
    NoSuchMomentError,
    find_moment,
    last_decision,
    moment_at_line,
    questions,
)
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.review.annotating import guess_notes
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import tags_for_hands
from blotbook.cli.render.summaries import result_text
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import printable
from blotbook.cli.runtime.files import Failure, as_failure, replays_in
from blotbook.cli.runtime.options import COUNT, Command
from blotbook.notation.actions import Roll
from blotbook.notation.blot.lines import parse_draft, parse_hand, parse_roll
from blotbook.notation.diagnostics import Code, NotationError, UnreadableError
from blotbook.notation.formats.pasted import has_position_id, read_pasted
from blotbook.notation.records import CubeAction, Holds, Match, ToPlay
from blotbook.notation.wording import counted

holds_option = click.option(
    "--holds",
    nargs=2,
    metavar="OURS THEIRS",
    help='The pairs of the player on turn and of the other, as "65 41" "33 21".',
)


def moment_options(command: Command) -> Command:
    for name, meaning in (
        ("--line", "Take the position just before this line."),
        ("--turn", "Take the position just before this turn. Both players' turns count, from 1."),
        ("--game", "Which game of the match."),
        ("--match", "Which match of the file."),
    ):
        command = click.option(name, type=COUNT, help=meaning)(command)
    return command


def _pick_moment(
    replays: list[MatchReplay],
    where: dict[str, int | None],
    *,
    undecided: bool = False,
) -> Moment:
    """With `undecided`, the end of a finished game stands for its last roll."""
    match, game, turn, line = map(where.get, ("match", "game", "turn", "line"))
    if line and (match or game or turn):
        raise click.UsageError(
            "a line picks the moment by itself: leave out --match, --game and --turn"
        )
    try:
        moment = (
            moment_at_line(replays, line, where.get("column") or 1)
            if line
            else find_moment(replays, match, game, turn)
        )
        return last_decision(moment) if undecided else moment
    except NoSuchMomentError as error:
        raise Failure(error) from error


def _as_roll(ctx: click.Context, param: click.Parameter, text: str | None) -> Roll | None:
    try:
        return None if text is None else parse_roll(text)
    except NotationError:
        raise click.BadParameter(f"{text!r} is not a roll such as 61") from None


roll_option = click.option(
    "--roll", metavar="ROLL", callback=_as_roll, help="Use this roll or held pair alone."
)


def _with_pairs(match: Match, holds: tuple[str, str]) -> Match:
    """A position from an ID, in the choice variant that these pairs belong to."""
    try:
        pairs = [*map(parse_hand, holds)]
        match.header += tags_for_hands(pairs)
    except ValueError as error:
        raise click.UsageError(
            '--holds takes one to three pairs for each side, as "65 41" "33 21"'
        ) from error
    statements = match.games[0].statements
    last = statements.pop()
    assert isinstance(last, ToPlay | CubeAction)
    players = (last.player, last.player.opponent)
    statements += [Holds(last.span, *held) for held in zip(players, pairs, strict=True)]
    statements.append(replace(last, roll=None) if isinstance(last, ToPlay) else last)
    return match


def _position(match: Match, holds: tuple[str, str] | None, where: str = "") -> MatchReplay:
    replayed = replay(_with_pairs(match, holds) if holds else match, repair=False)
    for fault in replayed.diagnostics:
        if fault.is_error or fault.code is Code.CENTRED_CUBE:
            raise Failure(f"{where}that position is impossible: {fault.message}")
    return replayed


def _replays(source: str, holds: tuple[str, str] | None) -> list[MatchReplay]:
    """The replays of a file, or of the positions that an ID or a file of them describes."""
    if has_position_id(source) and not os.path.exists(source):  # noqa: PTH110
        try:
            return [_position(match, holds) for match in read_pasted(source)]
        except UnreadableError as error:
            raise Failure(error) from error
    replays = list(replays_in(source, ids=True))
    if replays[0].match.pasted:
        return [_position(r.match, holds, f"{source}:{r.match.span.line}: ") for r in replays]
    if errors := sum(len(each.errors) for each in replays):
        message = f"{source} has {counted(errors, 'error')}: run `blotbook check`"
        click.echo(f"warning: {printable(message)}", err=True)
    cubes = (d.message for each in replays for d in each.diagnostics if d.code is Code.CENTRED_CUBE)
    for note in (*cubes, *(note for each in replays for note in guess_notes(each))):
        click.echo(f"warning: {printable(note)}", err=True)
    return replays


def split_address(source: str) -> tuple[str, dict[str, int | None]]:
    """A file, with any line and column, as in `r1.blot:14` or `r1.mat:14:34`."""
    number = r":([1-9][0-9]{0,8})"
    with_line = re.fullmatch(rf"(.+){number}():?", source)
    if not with_line or os.path.exists(source) or has_position_id(source):  # noqa: PTH110
        return source, {}
    with_column = re.fullmatch(rf"(.+){number}{number}:?", source)
    found = with_column if with_column and not os.path.exists(with_line[1]) else with_line  # noqa: PTH110
    return found[1], {"line": int(found[2]), "column": int(found[3] or 1)}


def load_moments(
    source: str,
    holds: tuple[str, str] | None,
    where: dict[str, int | None],
    *,
    undecided: bool = False,
    every_question: bool = False,
    any_holds: bool = False,
) -> tuple[list[MatchReplay], list[Moment]]:
    """The moment that is picked. Failing that, every ID of a list, or the end of the record."""
    source, place = split_address(source)
    if place and where.get("line"):
        raise click.UsageError("the line is given twice: leave out --line")
    replays, where = _replays(source, holds), where | place
    if holds and not (any_holds or replays[0].match.pasted):
        raise click.UsageError("--holds goes with a position ID: a file has its own `holds` lines")
    if not any(where.values()):
        if replays[0].match.pasted:
            return replays, [find_moment(replays, match) for match in range(1, len(replays) + 1)]
        if every_question and (asked := questions(replays)):
            return replays, asked
    return replays, [_pick_moment(replays, where, undecided=undecided)]


def own_play(moment: Moment, text: str, chosen: Roll | None) -> Play:
    with as_failure("--play cannot be read: "):
        roll = parse_draft(text).roll or chosen or (None if moment.situation.hand else moment.roll)
    with as_failure():
        return moment.situation.for_roll(roll).parse_play(text, roll, moment.replay.names)


def caption(moment: Moment) -> str:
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
    roll = f" {moment.roll}" if moment.roll and not situation.hand else ""
    return printable(f"{where}: {names[situation.player]} to play{roll}")


def echo_moment(moment: Moment) -> None:
    click.secho(caption(moment), bold=True)
    click.echo(draw_board(moment.situation, moment.replay.names))
