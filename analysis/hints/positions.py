"""What `show`, `moves` and `hint` share: a moment from a file or a position ID."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from blotbook.analysis.annotating import guess_notes
from blotbook.analysis.batch.reading import replays_in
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
from blotbook.analysis.rules.position import Play
from blotbook.analysis.rules.situation import Situation, tags_for_hands
from blotbook.analysis.running.failures import CLEAN, FAULTY, Failure, OptionError, as_failure
from blotbook.analysis.transcribe import as_question
from blotbook.notation.actions import Roll
from blotbook.notation.blot.lines import parse_draft, parse_hand
from blotbook.notation.diagnostics import Code, UnreadableError
from blotbook.notation.formats.pasted import has_position_id, read_pasted
from blotbook.notation.records import CubeAction, Holds, Match, ToPlay
from blotbook.notation.wording import counted

Position = str | os.PathLike[str] | Match | Situation
"""A text is a file, FILE:LINE or a position ID."""
Tell = Callable[[str, str], None]
"""Hears a remark, and whether it is a note or a warning."""


class Loaded(NamedTuple):
    replays: list[MatchReplay]
    moments: list[Moment]

    @property
    def status(self) -> int:
        return FAULTY if any(replay.errors for replay in self.replays) else CLEAN


def _pick_moment(
    replays: list[MatchReplay],
    where: Mapping[str, int | None],
    *,
    undecided: bool,
) -> Moment:
    """With `undecided`, the end of a finished game stands for its last roll."""
    match, game, turn, line = map(where.get, ("match", "game", "turn", "line"))
    if line and (match or game or turn):
        raise OptionError("a line picks the moment by itself: leave out --match, --game and --turn")
    try:
        moment = (
            moment_at_line(replays, line, where.get("column") or 1)
            if line
            else find_moment(replays, match, game, turn)
        )
        return last_decision(moment) if undecided else moment
    except NoSuchMomentError as error:
        raise Failure(error) from error


def _with_pairs(match: Match, holds: tuple[str, str]) -> Match:
    """A position from an ID, with these pairs. They pick its variant, unless it names one."""
    try:
        pairs = [*map(parse_hand, holds)]
        match.header += [] if match.tag("Variant") else tags_for_hands(pairs)
    except ValueError as error:
        raise OptionError(
            '--holds takes one to three pairs for each side, as "65 41" "33 21"'
        ) from error
    game = match.games[0]
    game.statements = statements = [each for each in game.statements if type(each) is not Holds]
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


def _replays(source: Position, holds: tuple[str, str] | None, tell: Tell) -> list[MatchReplay]:
    """The replays of a file, or of the positions that an ID or a file of them describes."""
    if isinstance(source, Situation):
        doubled = source.doubler is not None
        source = as_question(source, ("White", "Black"), source.roll, doubled=doubled)
    if isinstance(source, Match):
        return [replay(source)]
    source = os.fspath(source)
    if has_position_id(source) and not os.path.exists(source):  # noqa: PTH110
        try:
            return [_position(match, holds) for match in read_pasted(source)]
        except UnreadableError as error:
            raise Failure(error) from error
    replays = list(replays_in(source, lambda text: tell(text, "note"), ids=True))
    if replays[0].match.pasted:
        return [_position(r.match, holds, f"{source}:{r.match.span.line}: ") for r in replays]
    if errors := sum(len(each.errors) for each in replays):
        tell(f"{source} has {counted(errors, 'error')}: run `blotbook check`", "warning")
    cubes = (d.message for each in replays for d in each.diagnostics if d.code is Code.CENTRED_CUBE)
    for note in (*cubes, *(note for each in replays for note in guess_notes(each))):
        tell(note, "warning")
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
    source: Position,
    holds: tuple[str, str] | None = None,
    where: Mapping[str, int | None] = {},
    tell: Tell = lambda text, label: None,
    *,
    undecided: bool = False,
    every_question: bool = False,
    any_holds: bool = False,
) -> Loaded:
    """The moment that is picked. Failing that, every ID of a list, or the end of the record."""
    source, place = split_address(source) if isinstance(source, str) else (source, {})
    if place and where.get("line"):
        raise OptionError("the line is given twice: leave out --line")
    replays, where = _replays(source, holds, tell), {**where, **place}
    if holds and not (any_holds or replays[0].match.pasted):
        raise OptionError("--holds goes with a position ID: a file has its own `holds` lines")
    if not any(where.values()):
        if replays[0].match.pasted:
            return Loaded(replays, [find_moment(replays, n) for n in range(1, len(replays) + 1)])
        if every_question and (asked := questions(replays)):
            return Loaded(replays, asked)
    return Loaded(replays, [_pick_moment(replays, where, undecided=undecided)])


def own_play(moment: Moment, text: str, chosen: Roll | None) -> Play:
    with as_failure("--play cannot be read: "):
        roll = parse_draft(text).roll or chosen or (None if moment.situation.hand else moment.roll)
    with as_failure():
        return moment.situation.for_roll(roll).parse_play(text, roll, moment.replay.names)
