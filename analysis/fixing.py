"""Applies repairs to a record's text: all that are safe, and the guesses that somebody chooses."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from blotbook.analysis.referee import replay
from blotbook.analysis.replay.results import GameReplay, MatchReplay
from blotbook.notation import limits
from blotbook.notation.blot.numbering import is_miscounted
from blotbook.notation.diagnostics import Code, Diagnostic, Fix, UnreadableError
from blotbook.notation.formats.registry import TEXT_FORMATS, editing, parse, with_lines
from blotbook.notation.records import Match, Turn, Unreadable

Chooser = Callable[[Diagnostic, MatchReplay], tuple[Fix, ...] | None]
"""Picks one of a diagnostic's repairs, or none."""


def the_sure_repair(error: Diagnostic, replayed: MatchReplay) -> tuple[Fix, ...] | None:
    """Checked once more, on the text that it gives."""
    if not (error.is_error and error.sure_repair):
        return None
    left = sum(len(replay(match).errors) for match in with_lines(replayed.match, error.sure_repair))
    return error.sure_repair if left < len(replayed.errors) else None


def repaired(text: str, first_line: int, choose: Chooser | None) -> str:
    """Raises `UnreadableError` if the text holds no record."""
    # Spelling comes first, since a misspelt tag can hide where a match starts.
    respellings = [
        statement.respelling
        for match in parse(text, first_line)
        for statement in match.statements()
        if isinstance(statement, Unreadable)
    ]
    text = _edited(text, first_line, filter(None, respellings))
    lines, done, pieces = text.split("\n"), 0, []
    for match in parse(text, first_line):
        if not editing(match):
            return text
        start, end = min(match.lines) - first_line, max(match.lines) - first_line + 1
        pieces += [*lines[done:start], _repaired_match(match, "\n".join(lines[start:end]), choose)]
        done = end
    return "\n".join([*pieces, *lines[done:]])


def _edited(text: str, first_line: int, fixes: Iterable[Fix]) -> str:
    lines = text.split("\n")
    for fix in fixes:
        lines[fix.line - first_line] = fix.text
    return "\n".join(lines)


def _repaired_match(match: Match, text: str, choose: Chooser | None) -> str:
    first, declined = min(match.lines), set[tuple[int, Code, str]]()
    while True:
        replayed = replay(match)
        safe = [fix for d in replayed.diagnostics for fix in d.fixes if fix.safe]
        safe = safe or [fix for game in replayed.games for fix in _renumbering(game, match)]
        fixes = [fix for fix in safe if fix.text != match.lines[fix.line]]
        if choose and not fixes:
            for fault in replayed.diagnostics:
                # Line numbers shift as comments go in, so a fault is known by its game and text.
                game = sum(game.heading.span.line <= fault.span.line for game in match.games)
                asked = game, fault.code, match.lines.get(fault.span.line, "")
                if fault.repairs and asked not in declined:
                    declined.add(asked)
                    if chosen := choose(fault, replayed):
                        fixes = _keeping_old_lines(chosen, match)
                        break
        if not fixes:
            return text
        try:
            edited = _edited(text, first, fixes)
            limits.check_lines(edited, first)
            match, *others = TEXT_FORMATS[match.format].read(edited, first)
        except UnreadableError:
            return text
        if others:
            return text
        text = edited


def _keeping_old_lines(chosen: tuple[Fix, ...], match: Match) -> list[Fix]:
    """The fixes with a comment for each line that they replace."""
    olds = [match.lines[fix.line] for fix in chosen]
    notes = [
        "(no such line)" if old in fix.text.split("\n") else old.strip()
        for old, fix in zip(olds, chosen, strict=True)
    ]
    if match.is_typed:
        pairs = zip(chosen, notes, strict=True)
        return [
            Fix(fix.line, f"# was: {note}\n{fix.text}".removesuffix("\n")) for fix, note in pairs
        ]
    # GNU Backgammon reads a comment inside a game as a move.
    texts = {fix.line: fix.text for fix in chosen}
    top = match.tags["length"].span.line if "length" in match.tags else min(match.lines)
    texts[top] = "".join(f"; # was: {note}\n" for note in notes) + texts.get(top, match.lines[top])
    return [Fix(line, text) for line, text in texts.items()]


def _renumbering(game: GameReplay, match: Match) -> Iterator[Fix]:
    """Numbers are mended only in a legal game, where they cannot be evidence of a slip."""
    statements = game.game.statements
    if not match.is_native or game.has_a_slip or game.unchecked or not is_miscounted(statements):
        return
    turns = [statement for statement in statements if isinstance(statement, Turn)]
    offsets = Counter(turn.number - n for n, turn in enumerate(turns, 1) if turn.number is not None)
    # A game that is taken up midway counts on from where it was.
    midway = not game.events[0].before.first_turn
    skipped = max(offsets.most_common(1)[0][0], 0) if midway else 0
    for number, turn in enumerate(turns, 1 + skipped):
        if turn.number not in (None, number):
            line, start = match.lines[turn.span.line], turn.span.column - 1
            renumbered = re.sub(r"\d+", str(number), line[start:], count=1)
            yield Fix(turn.span.line, line[:start] + renumbered)
