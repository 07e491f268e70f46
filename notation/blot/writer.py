"""Writes records as tidy `.blot` text."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from blotbook.notation.actions import pair_name, play_text, repeated
from blotbook.notation.blot.grammar import unquote
from blotbook.notation.blot.numbering import are_evidence
from blotbook.notation.records import (
    WIN_NAMES,
    Aside,
    Closing,
    CubeAction,
    CubeAt,
    Discards,
    Has,
    Heading,
    Holds,
    Match,
    Resigns,
    SideLine,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Unreadable,
    Wins,
)

# A report writes a position for each decision, with the same names and stacks again and again.
_stack_text = lru_cache(1024)(repeated)


@lru_cache(64)
def quote(value: str) -> str:
    escaped = re.sub(r"[\r\n]+", " ", value).replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"'


def _words(statement: Statement) -> list[object]:
    match statement:
        case Turn(player=player, roll=roll):
            reroll = statement.reroll or statement.missed
            return [
                f"{player.letter} {roll}:",
                play_text(statement.actions),
                statement.stands and "stands",
                statement.mark,
                reroll and f"-> {pair_name(statement.reroll)}",
            ]
        case Tag(name=name, value=value, spelling=spelling):
            # What looks like a backslash may be half a character, in an encoding not recognised.
            unchanged = spelling[:1] == '"' and unquote(spelling) == value
            return [f"[{name} {spelling if unchanged else quote(value)}]"]
        case Heading(number=number, score=score):
            crawford = statement.crawford and "Crawford"
            return [f"Game {number}", score and f"({score[0]}-{score[1]})", crawford]
        case Holds(player=player, pairs=pairs):
            return [player.letter, "holds", *map(pair_name, pairs)]
        case Discards(tiles=tiles):
            return ["discards", *map(pair_name, tiles)]
        case SideLine():
            return ["("]
        case Closing():
            return [")"]
        case Has(player=player):
            pieces = [_stack_text(piece, count) for piece, count in statement.pieces]
            unused = zip(("hl", "eo"), statement.buttons, strict=True)
            buttons = (f"{name}({count})" for name, count in unused if count is not None)
            return [player.letter, "has", *pieces, *statement.charges, *buttons]
        case CubeAt(value=cube, owner=owner):
            return [f"cube {cube}", owner is not None and owner.letter]
        case ToPlay(player=player, roll=thrown):
            return [player.letter, "to play", thrown]
        case CubeAction(player=player, call=call, value=to):
            return [player.letter, call, to is not None and f"to {to}", statement.mark]
        case Resigns(player=player, multiple=multiple):
            return [player.letter, "resigns", multiple != 1 and WIN_NAMES[multiple]]
        case Wins(player=player, points=points):
            settled = statement.settled and "by settlement"
            return [player.letter, "wins", statement.has_points and str(points), settled]
        case Unreadable(text=text):
            return [text]
    return []


def statement_text(statement: Statement, number: int | None = None) -> str:
    """One statement with its remarks, after its turn number if it is given one."""
    # A comment runs to the end of the line, so it goes last.
    remarks = sorted(statement.remarks, key=lambda remark: not remark.braced)
    words = [number and f"{number}.", *_words(statement), *remarks]
    return " ".join(str(word) for word in words if word)


def _numbers(
    statements: list[Statement], count: int | None = 0, *, keep: bool = False
) -> Iterator[int | None]:
    """Each turn's number, side lines included. The author's stay where they may tell of a slip."""
    keep = keep or Unreadable in map(type, statements)
    # The count before the last statement, from which an alternative to it goes on.
    before = count
    for statement in statements:
        before = before if isinstance(statement, Aside) else count
        if isinstance(statement, Turn):
            written = statement.number if keep else None
            count = written or (None if count is None else count + 1)
            before = count and count - 1
        elif isinstance(statement, Unreadable):
            # It may have been a turn, so counting on would be a guess.
            count = None
        yield count if isinstance(statement, Turn) else None
        if isinstance(statement, SideLine):
            yield from _numbers(statement.statements, before, keep=not statement.is_closed)


def blot_texts(matches: Iterable[Match]) -> Iterator[str]:
    """The text of each match in turn."""
    # Remarks set off by a blank line introduce what follows, and stay with it.
    introduced = started = False
    for match in matches:
        lines: list[str] = []
        numbers: list[int | None] = [None] * len(match.header)
        for game in match.games:
            # A `)` without its `(` means that a side line's turns stand among the game's.
            keep = are_evidence(game.statements) or Closing in map(type, game.statements)
            numbers += [None, *_numbers(game.statements, keep=keep)]
        for statement, number in zip(match.statements(), numbers, strict=True):
            if isinstance(statement, Aside):
                gap = statement.spaced or not lines
                introduced = type(statement) is Aside and (introduced or statement.spaced)
            else:
                gap = (not lines or isinstance(statement, Heading)) and not introduced
                introduced = False
            if gap and started:
                lines.append("")
            lines.append(statement_text(statement, number))
            started = True
        yield "".join(f"{line}\n" for line in lines)


def write_blot(matches: Iterable[Match]) -> str:
    return "".join(blot_texts(matches))
