"""The standings as a web page, which prints on one sheet for thirty players."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import ceil
from string import ascii_lowercase
from typing import NamedTuple

from blotbook.analysis.batch.standings import Entry
from blotbook.cli.render.pages.web import render
from blotbook.cli.render.standings import Report, audit_table, legend, ranking, result_of
from blotbook.cli.render.text import width

# Further rounds go into another table, below the first.
_MOST_ROUNDS = 19
# Where players have their own pages, more results each than this are left to those.
_MOST_RESULTS = 40
_SHORT_TABLE = 20
# These come before the rounds, and the other figures after, so that a phone shows some results.
_LEADING = ("Won", "Lost", "Elo")


class Room(NamedTuple):
    """What the widest table needs. The estimates allow for a broad font."""

    players: int
    # Its columns of figures and of rounds, and the results in its fullest row.
    figures: int
    rounds: int
    results: int
    # The letters of the longest name, and of the longest word in any name.
    name: int
    word: int

    @property
    def ample_rem(self) -> float:
        return max(60, 44 + self.results * (self.name + 5) / 2)

    @property
    def least_rem(self) -> float:
        """The width of a screen that can show every round with the opponents' names."""
        return 12 + 4.5 * self.figures + self.rounds * max(5, (self.word + 2) / 2)

    @property
    def is_landscape(self) -> bool:
        return self.results > (10 if self.players <= _SHORT_TABLE else 13)

    @property
    def prints_names(self) -> bool:
        """A long table has no room on its sheet for names that take a second line."""
        letters = (140 if self.players <= _SHORT_TABLE else 120) - 6 * self.figures
        return self.results <= 10 and self.results * (self.name + 2) <= letters

    @property
    def print_points(self) -> float:
        if not self.rounds:
            return 10
        is_roomy = self.is_landscape or self.results <= 3
        return 8.5 if is_roomy and self.players <= _SHORT_TABLE and self.figures <= 7 else 7.5


def _numbers(entries: list[Entry]) -> dict[str, str]:
    """Each player's rank, with letters to tell apart those who share one."""
    sharing = Counter(entry.standing.rank for entry in entries)
    numbers = {}
    for place, entry in enumerate(entries, 1):
        rank = entry.standing.rank
        laps, letter = divmod(place - rank, len(ascii_lowercase))
        suffix = ascii_lowercase[letter] + str(laps or "") if sharing[rank] > 1 else ""
        numbers[entry.standing.name] = f"{rank}{suffix}"
    return numbers


def render_standings_page(
    report: Report, links: Mapping[str, str], players: Mapping[str, str]
) -> Iterator[str]:
    """`links` has the page of each transcript, by its place, and `players` that of each player."""
    entries, table = report.entries, ranking(report)
    busiest = {
        name: max(len(entry.rounds[name]) for entry in entries if entry.rounds)
        for name in entries[0].rounds or ()
    }
    rounds = [] if players and sum(busiest.values()) > _MOST_RESULTS else [*busiest]
    size = ceil(len(rounds) / ceil(len(rounds) / _MOST_ROUNDS)) if rounds else 1
    blocks = [rounds[at : at + size] for at in range(0, len(rounds), size)] or [[]]
    names = [entry.standing.name for entry in entries]
    # A column of notes may be empty.
    filled = [n for n in range(2, len(table.headers)) if any(row[n] != "" for row in table.rows)]
    room = Room(
        len(entries),
        len(filled),
        len(blocks[0]),
        min(max(sum(map(busiest.__getitem__, block)) for block in blocks), _MOST_ROUNDS),
        max(map(width, names)),
        max(width(word) for name in names for word in name.split(" ")),
    )
    leading = [n for n in filled if table.headers[n] in _LEADING]
    tested = [entry for entry in entries if entry.dice and entry.tests]
    return render(
        "standings.html",
        report=report,
        ranking=table,
        leading=leading,
        trailing=[n for n in filled if n not in leading],
        blocks=blocks,
        room=room,
        numbers=_numbers(entries),
        legend=legend(report),
        result_of=result_of,
        links=links,
        players=players,
        # An audit that has nothing to say is left out.
        audit=audit_table(entries) if tested else None,
        tested=len(tested),
        unusual=[entry.standing.name for entry in tested if entry.verdict == "unusual"],
    )
