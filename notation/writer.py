"""Writes records as tidy `.blot` text."""

from collections.abc import Iterable

from blotbook.notation.actions import pair_name, play_text, repeated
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
    escaped = " ".join(value.splitlines()).replace("\\", "\\\\").replace('"', '\\"')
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
        case Tag(name=name, value=value):
            return [f"[{name} {quote(value)}]"]
        case Heading(number=number, score=score):
            return [f"Game {number}", score and f"({score[0]}-{score[1]})"]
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
            return [player.letter, f"wins {points}"]
        case Unreadable(text=text):
            return [text]
    return []


def statement_text(statement: Statement, number: int | None = None) -> str:
    """One statement with its remarks, after its turn number if it is given one."""
    # A comment runs to the end of the line, so it goes last.
    remarks = sorted(statement.remarks, key=lambda remark: not remark.braced)
    words = [number and f"{number}.", *_words(statement), *remarks]
    return " ".join(str(word) for word in words if word)


def write_blot(matches: Iterable[Match]) -> str:
    lines: list[str] = []
    # Remarks set off by a blank line introduce what follows, and stay with it.
    introduced = False
    for match in matches:
        turns = 0
        for index, statement in enumerate(match.statements()):
            if isinstance(statement, Aside):
                gap = statement.spaced
                introduced = introduced or gap
            else:
                gap = (index == 0 or isinstance(statement, Heading)) and not introduced
                introduced = False
            if gap and lines:
                lines.append("")
            turns = 0 if isinstance(statement, Heading) else turns + isinstance(statement, Turn)
            lines.append(statement_text(statement, turns if isinstance(statement, Turn) else None))
    return "".join(f"{line}\n" for line in lines)
