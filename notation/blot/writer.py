"""Writes records as tidy `.blot` text."""

import re
from collections.abc import Iterable, Iterator

from blotbook.notation.actions import pair_name, play_text, repeated
from blotbook.notation.blot.grammar import unquote
from blotbook.notation.blot.numbering import are_evidence
from blotbook.notation.records import (
    WIN_NAMES,
    Aside,
    CubeAction,
    CubeAt,
    Has,
    Heading,
    Holds,
    Match,
    Resigns,
    Statement,
    Tag,
    ToPlay,
    Turn,
    Unreadable,
    Wins,
)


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
        case Has(player=player):
            pieces = (repeated(piece, count) for piece, count in statement.pieces)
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
            return [player.letter, f"wins {points}", statement.settled and "by settlement"]
        case Unreadable(text=text):
            return [text]
    return []


def statement_text(statement: Statement, number: int | None = None) -> str:
    """One statement with its remarks, after its turn number if it is given one."""
    # A comment runs to the end of the line, so it goes last.
    remarks = sorted(statement.remarks, key=lambda remark: not remark.braced)
    words = [number and f"{number}.", *_words(statement), *remarks]
    return " ".join(str(word) for word in words if word)


def _numbers(statements: list[Statement]) -> Iterator[int | None]:
    """Each turn's number. The author's stay where they may tell of a slip."""
    keep = are_evidence(statements) or Unreadable in map(type, statements)
    count: int | None = 0
    for statement in statements:
        if isinstance(statement, Turn):
            written = statement.number if keep else None
            count = written or (None if count is None else count + 1)
        elif isinstance(statement, Unreadable):
            # It may have been a turn, so counting on would be a guess.
            count = None
        yield count if isinstance(statement, Turn) else None


def blot_texts(matches: Iterable[Match]) -> Iterator[str]:
    """The text of each match in turn."""
    # Remarks set off by a blank line introduce what follows, and stay with it.
    introduced = started = False
    for match in matches:
        lines: list[str] = []
        numbers = [None] * len(match.header) + [
            number for game in match.games for number in (None, *_numbers(game.statements))
        ]
        for statement, number in zip(match.statements(), numbers, strict=True):
            if isinstance(statement, Aside):
                gap = statement.spaced or not lines
                introduced = introduced or statement.spaced
            else:
                gap = (not lines or isinstance(statement, Heading)) and not introduced
                introduced = False
            lines += [""] * (gap and started)
            lines.append(statement_text(statement, number))
            started = True
        yield "".join(f"{line}\n" for line in lines)


def write_blot(matches: Iterable[Match]) -> str:
    return "".join(blot_texts(matches))
