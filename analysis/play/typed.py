"""A line as it is typed at a prompt: whose it is, what it says, and the notes after that."""

import re
from typing import NamedTuple

from blotbook.notation.blot.habits import with_player
from blotbook.notation.blot.lines import lift_remarks
from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.records import Player

_NUMBER = re.compile(r"\s*(?:\d{1,6}\s*[.)])?\s*")
# The brackets of a turn's number and of a repeat, as in `7) 33: 13/10(2)`.
_NO_SIDE_LINE = re.compile(r"^([\s(\[]*)\d+\)(?=\s*\S)|(?<=[^\s(])\(\d?\)?")


class Typed(NamedTuple):
    # None if the line leaves that to the order of play.
    player: Player | None
    body: str
    # The mark and the remarks, as they were typed.
    notes: str = ""

    @classmethod
    def of(cls, text: str, scribe: Scribe) -> "Typed":
        number, naming = _NUMBER.match(text), scribe.named(text)
        start, player = number.end() if number else 0, None
        # A player may be called Takes, and the line be only that word.
        if naming and len(naming.players) == 1 and with_player(text, "W", scribe) == text.strip():
            start, player = naming.end, naming.players[0]
        end = max(start, len(lift_remarks(text)[0].rstrip(" \t\n!?")))
        return cls(player, text[start:end].strip(), text[end:].rstrip())

    @property
    def lead(self) -> str:
        return "" if self.player is None else f"{self.player.letter} "


def outside_side_lines(text: str, depth: int) -> tuple[str, int]:
    """What a line has outside its brackets, and how many are open after it."""
    outside = ""
    for letter in _NO_SIDE_LINE.sub(r"\1", lift_remarks(text)[0]):
        if letter in "([":
            depth += 1
        elif letter in ")]" and depth:
            depth -= 1
        elif not depth:
            outside += letter
    return outside.strip(), depth
