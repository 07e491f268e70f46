"""Puts hit marks right, in the games that have no other fault."""

from collections.abc import Iterator

from blotbook.analysis.replay.results import Event, GameReplay, MatchReplay
from blotbook.notation.actions import Action, Move, play_text
from blotbook.notation.diagnostics import Fix, Trait
from blotbook.notation.records import Turn


def offer_hit_marks(replay: MatchReplay) -> None:
    """Gives each warning about a hit mark the fix for its whole line."""
    fixes = {fix.line: fix for game in replay.games for fix in _fixes(game, replay.match.lines)}
    replay.diagnostics[:] = [
        d._replace(fixes=(fixes[d.span.line],))
        if d.code.has(Trait.HIT_MARK) and d.span.line in fixes
        else d
        for d in replay.diagnostics
    ]


def _fixes(game: GameReplay, lines: dict[int, str]) -> Iterator[Fix]:
    # In a game with a slip, a mark that does not fit is evidence of what was really played.
    if game.has_a_slip or game.guessed_from is not None:
        return
    warned = {d.span.line for d in game.diagnostics if d.code.has(Trait.HIT_MARK)}
    for event in game.events:
        line = event.statement.span.line
        if line in warned and (text := _marked(event, lines[line])):
            yield Fix(line, text, safe=True)
    for side_line in game.side_lines.values():
        yield from _fixes(side_line, lines)


def _restarred(actions: tuple[Action, ...], hits: set[int]) -> Iterator[Action]:
    """The actions with a star on the first landing on each point that is hit, and on no other."""
    starred = {leg.to for a in actions if isinstance(a, Move) for leg in a.legs if leg.hit}
    unmarked = hits - starred
    for action in actions:
        if isinstance(action, Move):
            legs = (
                leg._replace(hit=leg.to in (hits if leg.hit else unmarked)) for leg in action.legs
            )
            action = action._replace(legs=tuple(legs))
            unmarked -= {leg.to for leg in action.legs}
        yield action


def _marked(event: Event, line: str) -> str | None:
    turn, play = event.statement, event.play
    rules, position = event.before.rules, event.before.position
    if not (isinstance(turn, Turn) and play and all(w.line == turn.span.line for w in turn.words)):
        return None
    actions = tuple(_restarred(turn.actions, set(position.points_hit_in(play.after))))
    ruling = rules.judge(position, turn.roll, actions)
    if any(warning.code.has(Trait.HIT_MARK) for warning in ruling.warnings):
        # A hit in passing needs its stop written out.
        start, end = turn.words[0].column - 1, turn.words[-1].end - 1
        whole = line[:start] + play_text(rules.notate(position, play)) + line[end:]
        return None if "{" in line[start:end] else whole
    for word, old, new in reversed([*zip(turn.words, turn.actions, actions, strict=True)]):
        if new != old:
            line = line[: word.column - 1] + str(new) + line[word.end - 1 :]
    return line
