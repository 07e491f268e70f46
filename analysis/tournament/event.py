"""Decides which of an event's matches count, with notes on those that a director should look at."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from blotbook.analysis.identity.matches import Matches
from blotbook.analysis.identity.names import (
    Aliases,
    Roster,
    name_key,
    near_duplicates,
    official_names,
)
from blotbook.analysis.identity.occasions import Occasion
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.review.decisions import Tally
from blotbook.analysis.tournament.dice_audit import DiceCount
from blotbook.analysis.tournament.rounds import Rounds
from blotbook.analysis.tournament.standings import Standings
from blotbook.notation.diagnostics import Code
from blotbook.notation.wording import counted, listed

_NAMELESS = "it does not name its players"
# More strangers than this mean the wrong roster, and comparing names is slow.
_MOST_SUGGESTIONS = 200


class Played(NamedTuple):
    """A match, with each player's dice and graded decisions where they are wanted."""

    summary: MatchSummary
    dice: tuple[DiceCount, ...] = ()
    tallies: tuple[Tally, ...] = ()
    # The place of the record that has its turns, if any has.
    transcript: str = ""


def _why_not_counted(match: MatchSummary) -> str:
    named = [player for player, _ in match.named_players]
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
        # Where each player sat: by round and date, or by the match itself.
        self._seats: dict[str, set[object]] = defaultdict(set)

        records = []
        for played in matches:
            names = official_names(played.summary.names, aliases, roster)
            records.append(played._replace(summary=played.summary._replace(names=names)))
        self.matches = Matches(played.summary for played in records)
        self.has_errors = any(played.summary.errors for played in records)
        reasons = [self._check_roster(m) or _why_not_counted(m) for m in self.matches.records]
        counted_as = dict(self._one_record(n, records, reasons) for n in self.matches.records_of)
        for number, match in enumerate(self.matches.records):
            where = f"{match.place}: {match.names[0]} v {match.names[1]}"
            self.notes += [where + remark for remark in self._remarks(number)]
            if number in counted_as:
                self.notes += [f"{where} {note}" for note in self._add(*counted_as[number])]
        unlisted = () if roster else self.standings.players
        for first, second in near_duplicates(unlisted, self._sat_together):
            self.notes.append(
                f'{first} and {second} may be one player: if so, add --alias "{second}={first}"'
            )

    def _check_roster(self, match: MatchSummary) -> str:
        """Reports the match's names that are not on the roster, and says why it is not counted."""
        named = [name for _, name in match.named_players]
        if not self.roster or not (strangers := [n for n in named if not self.roster.spelling(n)]):
            return ""
        for name in strangers:
            advice = ""
            if len(self.errors) < _MOST_SUGGESTIONS and (nearest := self.roster.nearest(name)):
                advice = f"; was {listed(nearest, 'or')} meant? Mend it, or add "
                advice += f'--alias "{name}={nearest[0]}"'
            self.errors.append(f"{match.place}: {name} is not on the roster{advice}")
        return f"{listed(strangers)} {'are' if strangers[1:] else 'is'} not on the roster"

    def _one_record(
        self, match: int, records: list[Played], reasons: list[str]
    ) -> tuple[int, tuple[Played, str]]:
        """The number of a match's best record, what they all say, and why it is not counted."""
        numbers = self.matches.records_of[match]
        # Where the records name the players otherwise, those of the table of results are used.
        listed_as = [records[n].summary.players for n in numbers if n in self.matches.transcript_of]
        best = min(
            numbers, key=lambda n: (bool(reasons[n]), records[n].summary.players not in listed_as)
        )
        summary, reason = records[best].summary, reasons[best]
        for number in numbers:
            other = records[number].summary
            summary = summary._replace(
                event=summary.event or other.event,
                round=summary.round or other.round,
                date=summary.date or other.date,
            )
            if (rival := self.matches.conflicts.get(number)) is not None:
                rival = number if rival == best else rival
                reason = f"it conflicts with {records[rival].summary.place} about who won"
        # A bare result has neither dice nor decisions.
        played = next((records[n] for n in (best, *numbers) if records[n].summary.games), None)
        if played is None or played is records[best]:
            return best, (records[best]._replace(summary=summary), reason)
        dice, tallies = played.dice, played.tallies
        if played.summary.names == summary.names[::-1]:
            dice, tallies = dice[::-1], tallies[::-1]
        return best, (Played(summary, dice, tallies, played.transcript), reason)

    def _remarks(self, number: int) -> Iterator[str]:
        for fault in self.matches.faults.get(number, ()):
            if fault.code is Code.DOUBLE_BOOKED:
                yield f": {fault.message}"
            elif fault.code is Code.DUPLICATE_MATCH and self.matches.records[number].is_transcript:
                yield f" is counted once: {fault.message}"
            elif fault.code is Code.DUPLICATE_MATCH:
                yield f": {fault.message}, and is counted too"

    def _add(self, played: Played, reason: str) -> list[str]:
        match = played.summary
        if reason != _NAMELESS:
            (self.standings.leave_open if reason else self.standings.add)(match)
            self.rounds.add(match, played.transcript, counted=not reason)
        if match.event:
            self.titles[match.event] += 1
        for player, name in match.named_players:
            self._seats[name].add(match.place)
            if match.round:
                self._seats[name].add(Occasion.of(match))
            if played.dice:
                self.dice[name].add(played.dice[player])
            if played.tallies:
                self.tallies[name].add(played.tallies[player])
        notes = [f"is not counted: {reason}"] if reason else []
        if match.errors and not (reason and reason == match.fault):
            note = f"has {counted(match.errors, 'error')}"
            if match.guessed:
                note += "; its replay goes on from a guess"
            if match.guessed and not reason:
                note += ", but the result does not depend on that"
            elif not reason:
                note += ", and counts as it replays"
            notes.append(note)
        return notes

    def _sat_together(self, first: str, second: str) -> bool:
        """Nobody plays twice in a round, or against themselves."""
        return not self._seats[first].isdisjoint(self._seats[second])
