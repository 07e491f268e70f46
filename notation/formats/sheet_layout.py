"""Where a sheet's two columns lie, and whose they are."""

import csv
import re
from statistics import median
from typing import NamedTuple

from blotbook.notation.blot.scribe import Scribe
from blotbook.notation.formats.mat_reader import column_name
from blotbook.notation.records import BLACK, WHITE, Match, Player
from blotbook.notation.wording import folded

# In a spreadsheet's CSV, a cell that holds a turn starts straight after its delimiter.
_DELIMITED = re.compile(
    r'^[^#{\[\n]*?(,|; ?)"?[0-6]-?[0-6]:?[ ,;](?:bar|in|\d\d?)[/-]', re.I | re.M
)
_TURN = re.compile(r"^.*[0-6]:?[ ,;](?:bar|in|\d\d?)[/-]", re.I | re.M)
_SAMPLED = 4000
# A cell this far right of the left column is not in it, however wide that is.
_WIDEST_INDENT = 16


def with_tabs(text: str) -> str:
    """A sheet that was saved with commas or semicolons between its cells, with tabs instead."""
    found = [each[0] for each in _DELIMITED.findall(text[:_SAMPLED])]
    if not found or 2 * len(found) < len(_TURN.findall(text[:_SAMPLED])):
        return text
    delimiter = max(",;", key=found.count)

    def tabbed(line: str) -> str:
        if line.startswith(("[", "#", "{")) or "\t" in line:
            return line.rstrip(delimiter)
        cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter), [])
        return "\t".join(cells).rstrip()

    return "\n".join(map(tabbed, text.split("\n")))


class Place(NamedTuple):
    """Where a cell starts, by each thing that may part the columns."""

    bars: int
    tabs: int
    column: int

    @classmethod
    def after(cls, lead: str) -> "Place":
        return cls(lead.count("|"), lead.count("\t"), len(lead.expandtabs()))


class Layout(NamedTuple):
    """Where the cells start in some rows that have both."""

    left: tuple[Place, ...] = (Place(0, 0, 4),)
    right: tuple[Place, ...] = (Place(1, 2, 36),)
    # The same for rows that have one.
    lone: tuple[Place, ...] = ()

    def is_right(self, place: Place) -> bool:
        bars, tabs = {each.bars for each in self.right}, {each.tabs for each in self.right}
        if place.bars and min(bars) > max(each.bars for each in self.left):
            return place.bars >= min(bars)
        # Where their number varies, tabs only line the cells up.
        if place.tabs and len(tabs) == 1 and min(tabs) > max(each.tabs for each in self.left):
            # Some people put in more tabs to get past an empty cell.
            more = (each.tabs for each in self.lone if each.tabs > min(tabs))
            return place.tabs >= min(more, default=min(tabs))
        left, right = (median(each.column for each in side) for side in (self.left, self.right))
        return place.column > left + min((right - left) / 2, _WIDEST_INDENT)


def column_headings(match: Match) -> list[str]:
    """The names as a score line can hold them. The tags have them in full."""
    names = [column_name(name.translate(dict.fromkeys(b'#{}["|', " "))) for name in match.names]
    return [name if name[:1].isalpha() else p.letter for p, name in zip(Player, names, strict=True)]


def _support(heading: str, player: Player, match: Match) -> int | None:
    """How surely a heading stands for a player. None if it is somebody else's name."""
    if (named := Scribe(match).called(heading)) is not None:
        return 3 if named is player else None
    word, *_ = re.findall(r"\w+", folded(heading)) or [""]
    if not (word and match.tag(player.name)) or word == "player":
        return 1
    words = re.findall(r"\w+", folded(match.names[player]))
    if any(each.startswith(word) or word.startswith(each) for each in words):
        return 2
    return 0 if any(each[0] == word[0] for each in words) else None


def left_player(headings: list[str], match: Match) -> Player | None:
    """Whose column the left one is. None if the headings and the tags disagree."""
    if headings == column_headings(match):
        return WHITE
    support = {}
    for left in (WHITE, BLACK):
        ours = _support(headings[0], left, match)
        theirs = _support(headings[1], left.opponent, match)
        if ours is not None and theirs is not None and ours + theirs:
            support[left] = ours + theirs
    return max(support, key=support.__getitem__, default=None)
