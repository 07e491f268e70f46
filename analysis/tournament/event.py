"""Decides which of an event's matches count, with notes on those that a director should look at."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from blotbook.analysis.review.decisions import Tally
from blotbook.analysis.tournament.clashes import Clashes, round_of
from blotbook.analysis.tournament.dice_audit import DiceCount
from blotbook.analysis.tournament.names import (
    Aliases,
    Roster,
    is_unknown,
    name_key,
    near_duplicates,
)
from blotbook.analysis.tournament.rounds import Rounds
from blotbook.analysis.tournament.standings import Standings
from blotbook.analysis.tournament.summary import MatchSummary
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import Player
from blotbook.notation.wording import counted, listed

_NAMELESS = "it does not name its players"
# More strangers than this mean the wrong roster, and comparing names is slow.
_MOST_SUGGESTIONS = 200


class Played(NamedTuple):
    """A match, with each player's dice and graded decisions where they are wanted."""

    summary: MatchSummary
    dice: tuple[DiceCount, ...] = ()
    tallies: tuple[Tally, ...] = ()


def _why_not_counted(match: MatchSummary) -> str:
    named = [player for player in Player if not is_unknown(match.names[player], player)]
    if match.fault and match.victor is None:
        return match.fault
    # A player may be called Black, but not against one called White.
    if {*map(name_key, match.names)} == {"white", "black"}:
        return _NAMELESS
    if named != [match.victor] if match.is_bye else len(named) < 2:
        return "it does not name both players" if named else _NAMELESS
    if match.names[0] == match.names[1]:
        return "it has one player on both sides"
    if match.disputed:
        return "it contradicts itself about who won"
    if match.unplayable:
        return "none of its turns replays"
    if match.result_is_guess:
        return "its result rests on a guess at what was played"
    if match.victor is None and (match.length or match.score == (0, 0)):
        begun = match.games or any(match.score)
        return "it stops at {}-{}".format(*match.score) if begun else "it has no result"
    return ""


class Tournament:
    def __init__(self, matches: Iterable[Played], aliases: Aliases, roster: Roster | None) -> None:
        self.roster = roster
        self.standings, self.rounds = Standings(roster.names if roster else None), Rounds()
        # Names that are not on the roster.
        self.errors: list[str] = []
        self.titles: Counter[str] = Counter()
        self.dice: dict[str, DiceCount] = defaultdict(DiceCount)
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self.notes: list[str] = []
        self.has_errors = False
        # Where each player sat: by round and date, or by the match itself.
        self._seats: dict[str, set[object]] = defaultdict(set)

        records = []
        for played in matches:
            names = map(aliases, played.summary.names)
            white, black = ((roster and roster.spelling(name)) or name for name in names)
            records.append(played._replace(summary=played.summary._replace(names=(white, black))))
        summaries = [played.summary for played in records]
        reasons = [self._check_roster(match) or _why_not_counted(match) for match in summaries]
        remarks, copies = self._compare(summaries, reasons)
        for number, played in enumerate(records):
            match = played.summary
            where = f"{match.place}: {match.names[0]} v {match.names[1]}"
            self.has_errors |= match.errors > 0
            self.notes += [where + remark for remark in remarks[number]]
            if number not in copies:
                self.notes += [f"{where} {note}" for note in self._add(played, reasons[number])]
        unlisted = () if roster else self.standings.players
        for first, second in near_duplicates(unlisted, self._sat_together):
            self.notes.append(
                f'{first} and {second} may be one player: if so, add --alias "{second}={first}"'
            )

    def _check_roster(self, match: MatchSummary) -> str:
        """Reports the match's names that are not on the roster, and says why it is not counted."""
        named = [
            name for p, name in zip(Player, match.names, strict=True) if not is_unknown(name, p)
        ]
        if not self.roster or not (strangers := [n for n in named if not self.roster.spelling(n)]):
            return ""
        for name in strangers:
            advice = ""
            if len(self.errors) < _MOST_SUGGESTIONS and (nearest := self.roster.nearest(name)):
                advice = f"; was {listed(nearest, 'or')} meant? Mend it, or add "
                advice += f'--alias "{name}={nearest[0]}"'
            self.errors.append(f"{match.place}: {name} is not on the roster{advice}")
        return f"{listed(strangers)} {'are' if strangers[1:] else 'is'} not on the roster"

    @staticmethod
    def _compare(
        matches: list[MatchSummary], reasons: list[str]
    ) -> tuple[dict[int, list[str]], set[int]]:
        """What the clashes say of each match, and which are copies. Conflicts go into `reasons`."""
        clashes, remarks, copies = Clashes(), defaultdict(list), set()
        # For the first record of a match, the one of its copies that is used.
        chosen: dict[int, int] = {}
        for number, match in enumerate(matches):
            for (code, _, message, *_), first in clashes.check(match):
                other = chosen.get(first, first)
                if code is Code.CONFLICTING_RESULTS:
                    reasons[number] = f"it conflicts with {matches[other].place} about who won"
                    reasons[other] = f"it conflicts with {match.place} about who won"
                elif code is Code.DUPLICATE_MATCH and match.fingerprint:
                    remarks[number].append(f" is counted once: {message}")
                    better = _why_not_counted(matches[other]) and not reasons[number]
                    chosen[first] = number if better else other
                    copies.add(other if better else number)
                else:
                    counts = ", and is counted too" * (code is Code.DUPLICATE_MATCH)
                    remarks[number].append(f": {message}{counts}")
        return remarks, copies

    def _add(self, played: Played, reason: str) -> list[str]:
        match = played.summary
        if reason != _NAMELESS:
            (self.standings.leave_open if reason else self.standings.add)(match)
            self.rounds.add(match, counted=not reason)
        self.titles.update(filter(None, [match.event]))
        for player, name in zip(Player, match.names, strict=True):
            if is_unknown(name, player):
                continue
            self._seats[name] |= {
                match.place,
                (round_of(match), match.date) if match.round else match.place,
            }
            if played.dice:
                self.dice[name].add(played.dice[player])
            if played.tallies:
                self.tallies[name].add(played.tallies[player])
        notes = [f"is not counted: {reason}"] if reason else []
        if match.errors and not (reason and reason == match.fault):
            guess = "; its replay goes on from a guess" * match.guessed
            counts = (
                ", but the result does not depend on that"
                if guess
                else ", and counts as it replays"
            )
            notes.append(f"has {counted(match.errors, 'error')}{guess}{'' if reason else counts}")
        return notes

    def _sat_together(self, first: str, second: str) -> bool:
        """Nobody plays twice in a round, or against themselves."""
        return not self._seats[first].isdisjoint(self._seats[second])
