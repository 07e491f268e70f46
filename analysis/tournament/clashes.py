"""Faults that only show between matches: one recorded twice, a player twice in a round."""

from typing import NamedTuple

from blotbook.analysis.tournament.names import is_unknown, name_key
from blotbook.analysis.tournament.rounds import round_name
from blotbook.analysis.tournament.summary import MatchSummary
from blotbook.notation.diagnostics import Code, Diagnostic
from blotbook.notation.records import Player


class Clash(NamedTuple):
    diagnostic: Diagnostic
    # The number of the other match, counting those checked from 0.
    other: int


class _Seen(NamedTuple):
    number: int
    place: str
    # Each player's name with their points, in order of name.
    points: tuple[tuple[str, int], ...]
    winner: str | None
    walkover: bool

    def contradicts(self, other: "_Seen") -> bool:
        same_players = dict(self.points).keys() == dict(other.points).keys()
        return same_players and len({self.winner, other.winner} - {None}) == 2


def round_of(match: MatchSummary) -> tuple[str, str]:
    return name_key(match.event), round_name(match.round)


class Clashes:
    """Takes the matches of a batch in order, and blames the later of two."""

    def __init__(self) -> None:
        self._count = 0
        self._matches: dict[bytes, _Seen] = {}
        # By round and player, then by date, since a weekly event counts its rounds afresh.
        self._seats: dict[tuple[str, str, str], dict[str, _Seen]] = {}
        # By round, players and date, then by winner and by whether it was a forfeit.
        self._meetings: dict[object, dict[tuple[str | None, bool], _Seen]] = {}

    def check(self, match: MatchSummary) -> list[Clash]:
        keys = [name_key(name) for name in match.names]
        points = tuple(sorted(zip(keys, match.score, strict=True)))
        winner = None if match.victor is None else keys[match.victor]
        this = _Seen(self._count, match.place, points, winner, match.walkover)
        self._count += 1

        def clash(code: Code, message: str, other: _Seen) -> Clash:
            return Clash(Diagnostic(code, match.span, f"{message} at {other.place}"), other.number)

        conflict = (
            Code.CONFLICTING_RESULTS,
            "the two records conflict: the other player wins this match",
        )
        first = self._matches.setdefault(match.fingerprint, this) if match.fingerprint else this
        if first.contradicts(this):
            return [clash(*conflict, first)]
        if first is not this:
            return [clash(Code.DUPLICATE_MATCH, "this match is already recorded", first)]
        if match.round:
            meetings = self._meetings.setdefault((round_of(match), *sorted(keys), match.date), {})
            meetings.setdefault((winner, this.walkover), this)
            # Two scores may be of two matches, as in a final. A forfeit leaves no second one.
            rivals = (met for met in meetings.values() if met.walkover or this.walkover)
            if conflicts := [
                clash(*conflict, rival) for rival in rivals if rival.contradicts(this)
            ]:
                return conflicts
        found = []
        for player, name in zip(Player, match.names, strict=True):
            if not match.round or is_unknown(name, player):
                continue
            dates = self._seats.setdefault((*round_of(match), keys[player]), {})
            other = (
                (dates.get(match.date) or dates.get(""))
                if match.date
                else next(iter(dates.values()), None)
            )
            dates.setdefault(match.date, this)
            if other is None or other is this:
                continue
            if (other.points, other.winner) == (points, winner) and not match.fingerprint:
                return [clash(Code.DUPLICATE_MATCH, "this result may be the one", other)]
            found.append(
                clash(Code.DOUBLE_BOOKED, f"{name} already plays in round {match.round},", other)
            )
        return found
