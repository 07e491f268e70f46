"""The tournament table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from blotbook.analysis.identity.names import name_key
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.notation.records import Player


@dataclass
class Standing:
    name: str
    rank: int = 0
    wins: int = 0
    losses: int = 0
    draws: int = 0
    # Byes and forfeits are among the wins and losses, and score no points.
    byes: int = 0
    forfeits_won: int = 0
    forfeits_lost: int = 0
    points_for: int = 0
    points_against: int = 0
    # Matches that are not counted, since they have no result or none that is sure.
    unfinished: int = 0
    # Matches whose records have errors.
    flagged: int = 0
    # The wins of this player's opponents, summed.
    buchholz: int = 0
    opponents: list[str] = field(default_factory=list)
    beat: list[str] = field(default_factory=list)


class Standings:
    def __init__(self, roster: Iterable[str] | None = None) -> None:
        self.players = {name: Standing(name) for name in roster or ()}
        self._open = roster is None

    def _rows(self, match: MatchSummary) -> Iterator[tuple[Player, Standing]]:
        for player, name in match.named_players:
            if self._open and name not in self.players:
                self.players[name] = Standing(name)
            if row := self.players.get(name):
                row.flagged += match.errors > 0
                yield player, row

    def leave_open(self, match: MatchSummary) -> None:
        """Shows a match beside its players without counting it."""
        for _, row in self._rows(match):
            row.unfinished += 1

    def add(self, match: MatchSummary) -> None:
        winner, is_bye, points = match.victor, match.is_bye, match.points
        for player, row in self._rows(match):
            other = match.names[player.opponent]
            row.wins += winner is player
            row.losses += winner is player.opponent
            row.draws += winner is None
            if is_bye:
                row.byes += 1
                continue
            row.opponents.append(other)
            if winner is player:
                row.beat.append(other)
            if match.walkover:
                row.forfeits_won += winner is player
                row.forfeits_lost += winner is not player
                continue
            row.points_for += points[player]
            row.points_against += points[player.opponent]

    def ranked(self) -> list[Standing]:
        """By wins, then fewer losses, results among the tied, Buchholz and points difference."""
        rows = sorted(
            self.players.values(), key=lambda row: (-row.wins, row.losses, name_key(row.name))
        )
        for row in rows:
            row.buchholz = sum(self.players[name].wins for name in row.opponents)
        table: list[Standing] = []
        for _, group in groupby(rows, lambda row: (row.wins, row.losses)):
            tied = list(group)
            keys = _tie_breaks(tied)
            ahead: dict[tuple[int, int, int], int] = {}
            for place, key in enumerate(sorted(keys.values(), reverse=True)):
                ahead.setdefault(key, place)
            for row in tied:
                row.rank = len(table) + 1 + ahead[keys[row.name]]
            table += sorted(tied, key=lambda row: row.rank)
        return table


def _tie_breaks(tied: list[Standing]) -> dict[str, tuple[int, int, int]]:
    names = {row.name for row in tied}
    # Results among the tied compare like with like only if they have all met.
    all_met = all(len(names.intersection(row.opponents)) == len(names) - 1 for row in tied)
    return {
        row.name: (
            sum(name in names for name in row.beat) if all_met else 0,
            row.buchholz,
            row.points_for - row.points_against,
        )
        for row in tied
    }
