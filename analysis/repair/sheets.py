"""Slips that run through a whole sheet, and so get one diagnostic and one repair."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from blotbook.analysis.repair.edits import other_side
from blotbook.analysis.repair.trials import reach
from blotbook.analysis.replay.results import MatchReplay
from blotbook.analysis.rules.position import POINTS
from blotbook.notation.actions import OFF, Move
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, Span
from blotbook.notation.formats.registry import TEXT_FORMATS, editing
from blotbook.notation.records import Game, Holds, Match, Player, Turn

# With its pairs swapped, a game that has a typo as well still gets this much further.
_CONVINCING = 4

_Edits = list[tuple[Span, str]]
"""Stretches of lines, each with its new text."""


class _Slip(NamedTuple):
    cause: str
    # What the repair does to the lines.
    does: str
    edits: _Edits


def _goes_backwards(move: Move) -> bool:
    source, target = move.piece.place, move.legs[0].to
    if source in POINTS:
        return source > 18 if target == OFF else target > source
    return OFF < target < 7


def _from_the_other_end(game: Game, player: Player) -> _Edits:
    turns = [s for s in game.statements if type(s) is Turn and s.player is player and s.words]
    ways = [[_goes_backwards(a) for a in turn.actions if type(a) is Move] for turn in turns]
    backwards = sum(any(way) for way in ways)
    if backwards < 2 or backwards < 0.8 * len(turns):
        return []
    words = (pair for turn in turns for pair in zip(turn.words, turn.actions, strict=True))
    return [(word, str(other_side(action))) for word, action in words]


def _swapped_holds(faulty: MatchReplay, game: Game) -> _Edits:
    """The pairs of each `holds` line of the deal, in the other's place."""
    first = next((at for at, s in enumerate(game.statements) if type(s) is Turn), 0)
    deal = [s for s in game.statements[:first] if type(s) is Holds][-2:]
    if len({holds.player for holds in deal}) < 2:
        return []
    swapped = [
        replace(s, player=s.player.opponent) if type(s) is Holds and s in deal else s
        for s in game.statements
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


def _slips(faulty: MatchReplay) -> Iterator[_Slip]:
    games = [each.game for each in faulty.games if any(d.is_error for d in each.diagnostics)]
    for player in Player:
        name, other = faulty.names[player], faulty.names[player.opponent]
        cause = f"{name}'s points are numbered from the other end, which is {other}'s side"
        edits = [edit for game in games for edit in _from_the_other_end(game, player)]
        yield _Slip(cause, "each point is counted from the mover's own side", edits)
    edits = [edit for game in games for edit in _swapped_holds(faulty, game)]
    yield _Slip("the `holds` lines are swapped", "each player gets the other's pairs", edits)


def _edited(match: Match, edits: _Edits) -> dict[int, str]:
    lines: dict[int, str] = {}
    for (line, start, end), text in sorted(edits, reverse=True):
        old = lines.get(line) or match.lines[line]
        lines[line] = old[: start - 1] + text + old[end - 1 :]
    return lines


def under_a_slip(faulty: MatchReplay, replay: Callable[[Match], MatchReplay]) -> MatchReplay | None:
    """The replay of the match as it was meant, with one error for all that the slip caused."""
    match = faulty.match
    for cause, does, edits in _slips(faulty) if editing(match) else ():
        if not edits:
            continue
        lines, first = _edited(match, edits), min(match.lines)
        rows = (lines.get(n, match.lines.get(n, "")) for n in range(first, max(match.lines) + 1))
        meant, *others = TEXT_FORMATS[match.format].read("\n".join(rows), first)
        if others or len(meant.games) != len(match.games):
            continue
        mended, begins = replay(meant), min(lines)
        error = next((error for error in faulty.errors if error.span.line >= begins), None)
        fixes = tuple(Fix(line, lines[line], complete=True) for line in sorted(lines))
        code, span = error[:2] if error else (Code.WRONG_DISTANCE, edits[0][0])
        named = Diagnostic(code, span, cause, together_does=does)
        named = named._replace(together=fixes) if fixes[1:] else named._replace(fixes=fixes)
        _as_written(mended, match, lines)
        mended.scenes.update({span: faulty.scenes[span]} if span in faulty.scenes else {})
        mended.diagnostics.append(named.supposing(does))
        mended.diagnostics.sort(key=lambda diagnostic: diagnostic.span)
        return mended
    return None


def _as_written(mended: MatchReplay, match: Match, lines: dict[int, str]) -> None:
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
    # Their fixes would bring the guess in with them.
    mended.diagnostics[:] = [
        d._replace(fixes=tuple(fix._replace(safe=False) for fix in d.fixes))
        if d.span.line in lines
        else d
        for d in mended.diagnostics
    ]
