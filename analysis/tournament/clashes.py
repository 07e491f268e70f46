"""Faults that only show between matches: one recorded twice, a player twice in a round."""

from blotbook.analysis.tournament.names import name_key
from blotbook.analysis.tournament.summary import MatchSummary
from blotbook.notation.diagnostics import Code, Diagnostic

NOBODY = ("white", "black", "bye")
"""Names that stand for no player in particular."""


class Clashes:
    """Takes the matches of a batch in order, and blames the later of two."""

    def __init__(self) -> None:
        self._matches: dict[bytes, str] = {}
        self._seats: dict[tuple[str, str, str], str] = {}

    def check(self, match: MatchSummary) -> list[Diagnostic]:
        here = f"{match.path}:{match.span.line}"
        if first := self._matches.get(match.fingerprint):
            message = f"this match is already recorded at {first}"
            return [Diagnostic(Code.DUPLICATE_MATCH, match.span, message)]
        if match.fingerprint:
            self._matches[match.fingerprint] = here
        found = []
        for name in match.names if match.round else ():
            seat = (name_key(match.event), name_key(match.round), name_key(name))
            if seat in self._seats:
                message = f"{name} already plays in round {match.round}, at {self._seats[seat]}"
                found.append(Diagnostic(Code.DOUBLE_BOOKED, match.span, message))
            elif seat[2] not in NOBODY:
                self._seats[seat] = here
        return found
