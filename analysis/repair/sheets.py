"""Slips that run through a whole sheet, and so get one diagnostic and one repair."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from blotbook.analysis.repair.edits import Patch, other_side, patched
from blotbook.analysis.replay.match import reach
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.position import POINTS
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.actions import OFF, Move
from blotbook.notation.blot.habits import unnamed
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.diagnostics import Code, Diagnostic, Span
from blotbook.notation.formats.registry import editing, with_lines
from blotbook.notation.records import (
    Game,
    Holds,
    Match,
    Player,
    Turn,
    Unreadable,
    without_side_lines,
)
from blotbook.notation.wording import counted

# Swapping the pairs must finish the game, or replay this many more statements before a typo.
_CONVINCING = 4
_MOST_NAMES = 6


class _Slip(NamedTuple):
    cause: str
    # What the repair does to the lines.
    does: str
    patches: list[Patch]


def _goes_backwards(move: Move) -> bool:
    source, target = move.piece.place, move.legs[0].to
    if source in POINTS:
        return source > 18 if target == OFF else target > source
    return OFF < target < 7


def _from_the_other_end(game: Game, player: Player) -> list[Patch]:
    turns = [s for s in game.statements if type(s) is Turn and s.player is player and s.words]
    ways = [[_goes_backwards(a) for a in turn.actions if type(a) is Move] for turn in turns]
    backwards = sum(any(way) for way in ways)
    if backwards < 2 or backwards < 0.8 * len(turns):
        return []
    words = (pair for turn in turns for pair in zip(turn.words, turn.actions, strict=True))
    return [(word, str(other_side(action))) for word, action in words]


def _swapped_holds(faulty: MatchReplay, game: Game) -> list[Patch]:
    """The pairs of each `holds` line of the deal, in the other's place."""
    first = next((at for at, s in enumerate(game.statements) if type(s) is Turn), 0)
    deal = [s for s in game.statements[:first] if type(s) is Holds][-2:]
    if len({holds.player for holds in deal}) < 2:
        return []
    swapped = [
        replace(s, player=s.player.opponent) if type(s) is Holds and s in deal else s
        for s in without_side_lines(game.statements)
    ]
    match, rules = faulty.match, faulty.rules
    stated, other = (reach(match, Game(game.heading, s), rules) for s in (game.statements, swapped))
    if other <= stated or other < min(len(swapped), stated + _CONVINCING):
        return []
    places = []
    for holds in deal:
        line, start, end = holds.span
        pairs = re.compile(r"holds?:?\s*(.*)", re.I).search(match.lines[line], start - 1, end - 1)
        if not pairs:
            return []
        places.append((Span(line, pairs.start(1) + 1, end), pairs[1]))
    (one, ours), (two, theirs) = places
    return [(one, theirs), (two, ours)]


def _fit(match: Match, rules: Rules) -> tuple[int, int]:
    """How often the players take turns, and then how much replays."""
    turns = ([s.player for s in game.statements if type(s) is Turn] for game in match.games)
    alternations = sum(a is not b for players in turns for a, b in pairwise(players))
    return alternations, sum(reach(match, game, rules) for game in match.games)


def _unknown_names(faulty: MatchReplay) -> Iterator[_Slip]:
    """A name that stands on line after line is the player whom the record fits better."""
    match, scribe = faulty.match, Scribe(faulty.match)
    uses: dict[str, list[tuple[Diagnostic, Span]]] = defaultdict(list)
    lines = [match.header, *(game.statements for game in match.games)] if match.is_native else []
    for statement in chain(*lines):
        if type(statement) is Unreadable and (naming := unnamed(statement.text, scribe)):
            fault = statement.diagnostic
            at = Span(fault.span.line, naming.start + 1, naming.end + 1)
            if at == fault.span:
                uses[fault.message.casefold()].append((fault, at))
    # Each name costs a replay, so a record with many has other troubles.
    if len(uses) > _MOST_NAMES:
        return
    for used in (used for used in uses.values() if len(used) > 1):
        readings = [[(at, player.letter) for _, at in used] for player in Player]
        meant = [_reread(match, edits) for edits in readings]
        white, black = (_fit(each, faulty.rules) if each else () for each in meant)
        if white != black:
            player = Player(black > white)
            cause = f"{used[0][0].message}, here and on {counted(len(used) - 1, 'more line')}"
            yield _Slip(cause, f"the name stands for {faulty.names[player]}", readings[player])


def _slips(faulty: MatchReplay) -> Iterator[_Slip]:
    yield from _unknown_names(faulty)
    games = [each.game for each in faulty.games if any(d.is_error for d in each.diagnostics)]
    for player in Player:
        name, other = faulty.names[player], faulty.names[player.opponent]
        cause = f"{name}'s points are numbered from the other end, which is {other}'s side"
        edits = [edit for game in games for edit in _from_the_other_end(game, player)]
        yield _Slip(cause, "each point is counted from the mover's own side", edits)
    edits = [edit for game in games for edit in _swapped_holds(faulty, game)]
    yield _Slip("the `holds` lines are swapped", "each player gets the other's pairs", edits)


def _reread(match: Match, patches: list[Patch]) -> Match | None:
    """The match with these changes, if it still has the same games."""
    meant, *others = with_lines(match, patched(match.lines, patches))
    return None if others or len(meant.games) != len(match.games) else meant


def replayed_as_meant(
    faulty: MatchReplay, replay: Callable[[Match], MatchReplay]
) -> MatchReplay | None:
    """The replay without a slip that runs through the match, and with one error for it."""
    if editing(faulty.match):
        for slip in _slips(faulty):
            if slip.patches and (meant := _reread(faulty.match, slip.patches)):
                return _reported(slip, faulty, replay(meant))
    return None


def _reported(slip: _Slip, faulty: MatchReplay, mended: MatchReplay) -> MatchReplay:
    fixes = patched(faulty.match.lines, slip.patches)
    error = next((error for error in faulty.errors if error.span.line >= fixes[0].line), None)
    code, span = error[:2] if error else (Code.WRONG_DISTANCE, slip.patches[0][0])
    named = Diagnostic(code, span, slip.cause, together_does=slip.does, sure_repair=fixes)
    named = named._replace(together=fixes) if fixes[1:] else named._replace(fixes=fixes)
    _as_written(mended, faulty.match, {fix.line for fix in fixes})
    if span in faulty.scenes:
        mended.scenes[span] = faulty.scenes[span]
    mended.add(named.supposing(slip.does))
    return mended


def _as_written(mended: MatchReplay, match: Match, lines: set[int]) -> None:
    """Gives a replay the record's own text again, so that no command writes out the guess."""
    mended.match = match
    for game, written in zip(mended.games, match.games, strict=True):
        spans = (statement.span.line for statement in written.statements)
        if changed := [line for line in spans if line in lines]:
            game.guessed_from = min(changed[0], game.guessed_from or changed[0])
        game.game = written
        game.events[:] = [
            event._replace(sound=False) if event.statement.span.line in lines else event
            for event in game.events
        ]
    # Fixes to the changed lines contain the guess, so they must not be applied automatically.
    mended.diagnostics[:] = [
        d._replace(fixes=tuple(fix._replace(safe=False) for fix in d.fixes), sure_repair=())
        if d.span.line in lines or any(fix.line in lines for fix in d.sure_repair)
        else d
        for d in mended.diagnostics
    ]
