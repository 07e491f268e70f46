"""Names the slips that written turn numbers show: lines out of order, and lines missing."""

from blotbook.analysis.repair.edits import Patch, is_whole, patched, whole_line
from blotbook.analysis.replay.game import GameReferee
from blotbook.notation.blot.numbering import Gap, gaps, in_numbered_order
from blotbook.notation.diagnostics import Code, Diagnostic
from blotbook.notation.records import Format, Match, Statement, Turn


def missing(gap: Gap, format: Format) -> str:
    first, *others = gap.numbers
    if format is not Format.BLOT:
        return "a row is missing, as the numbers show"
    if not others:
        return f"turn {first} is missing, as the numbers show"
    joint = "and" if len(others) == 1 else "to"
    return f"turns {first} {joint} {others[-1]} are missing, as the numbers show"


def swapped(written: list[Statement], ordered: list[Statement], format: Format) -> str:
    moved = [old for old, new in zip(written, ordered, strict=True) if old is not new]
    noun, numbers = "turn", sorted(turn.number or 0 for turn in moved if isinstance(turn, Turn))
    if format is not Format.BLOT:
        noun, numbers = "line", sorted({statement.span.line for statement in moved})
    if len(numbers) == 2:
        return f"{noun}s {numbers[0]} and {numbers[1]} are swapped"
    return f"{noun}s {numbers[0]} to {numbers[-1]} are out of order"


def reordering(
    written: list[Statement], ordered: list[Statement], match: Match
) -> tuple[Patch, ...]:
    """Nothing, unless the statements can be moved as whole lines."""
    pairs, lines = zip(written, ordered, strict=True), match.lines
    sources = {old.span.line: new.span.line for old, new in pairs if old is not new}
    if sorted(sources) != sorted(sources.values()) or not all(is_whole(lines[n]) for n in sources):
        return ()
    return tuple((whole_line(lines, line), lines[source]) for line, source in sources.items())


def warnings(start: GameReferee, statements: list[Statement], match: Match) -> list[Diagnostic]:
    """What the numbers hold against a game that is legal as it stands."""
    numbers = [statement.number for statement in statements if type(statement) is Turn]
    if not any(numbers) or numbers == list(range(1, len(numbers) + 1)):
        return []
    ordered = in_numbered_order(statements)
    if ordered and start.reach(ordered) == len(ordered):
        first = next(old for old, new in zip(statements, ordered, strict=True) if old is not new)
        message = f"{swapped(statements, ordered, match.format)}, or else only their numbers are"
        together = patched(match.lines, reordering(statements, ordered, match))
        return [Diagnostic(Code.TURN_NUMBERS, first.span, message, together=together)]
    return [
        Diagnostic(
            Code.TURN_NUMBERS,
            statements[gap.before].span,
            f"{missing(gap, match.format)}, although the game is legal as it stands",
        )
        for gap in gaps(statements)
    ]
