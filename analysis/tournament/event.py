"""Decides which of an event's matches count, with notes on those that a director should look at."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from blotbook.analysis.decisions import Tally
from blotbook.analysis.identity.disagreements import Disagreements
from blotbook.analysis.identity.matches import Matches, OneMatch, is_crossed
from blotbook.analysis.identity.names import Aliases, Roster, look_alike, name_key, official_names
from blotbook.analysis.identity.notes import Note, Place, grouped
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.tournament.dice_audit import DiceCount
from blotbook.analysis.tournament.rounds import Tie
from blotbook.analysis.tournament.standings import Standings
from blotbook.analysis.tournament.timeline import Timeline
from blotbook.notation.wording import counted, listed

_NAMELESS = "it does not name its players"
_NO_RESULT = "it has no result"
# More strangers than this mean the wrong roster, and comparing names is slow.
_MOST_SUGGESTIONS = 200


class Played(NamedTuple):
    """A record, with each player's dice and graded decisions where they are wanted."""

    summary: MatchSummary
    dice: tuple[DiceCount, ...] = ()
    tallies: tuple[Tally, ...] = ()


def _why_not_counted(match: MatchSummary) -> str:
    named = [player for player, _ in match.named_players]
    if match.fault and match.victor is None:
        return match.fault
    # A player may be called Black, but not against one called White.
    if match.players == {"white", "black"}:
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
        return "it stops at {}-{}".format(*match.score) if begun else _NO_RESULT
    return ""


def _about(match: MatchSummary, note: Note) -> Note:
    return note._replace(words=(" v ".join(match.names), *note.words), place=match.place)


class Tournament:
    """If it has no errors, every player has the right number of wins."""

    def __init__(self, matches: Iterable[Played], aliases: Aliases, roster: Roster | None) -> None:
        self.roster = roster
        self.standings = Standings(roster.names if roster else None)
        # Names that are not on the roster.
        self.strangers: list[str] = []
        self.titles: Counter[str] = Counter()
        self.dice: dict[str, DiceCount] = defaultdict(DiceCount)
        self.tallies: dict[str, Tally] = defaultdict(Tally)

        self._played = [*matches]
        records = [
            each.summary._replace(names=official_names(each.summary.names, aliases, roster))
            for each in self._played
        ]
        self.matches = Matches(records, roster.spelling if roster else None)
        self._disagreements = Disagreements(self.matches)
        self.notes = [
            _about(records[number], note._replace(words=(": ", *note.words)))
            for number, _, note, _ in self._disagreements.faults
        ]
        self._awaited: list[Note] = []
        # By the number of the record that says where each is written.
        self._ties: dict[int, tuple[Tie, list[MatchSummary]]] = {}
        for record in records:
            self._check_roster(record)
        for match in self.matches.matches:
            self.notes += (_about(match.summary, note) for note in self._add(match))
        self.timeline = Timeline([self._ties[number] for number in sorted(self._ties)])
        self.notes += [*grouped(self._awaited), *self._look_alikes()]
        self.notes.sort(key=lambda note: not note.is_error)
        faulty = (*(each.errors for each in records), *(note.is_error for note in self.notes))
        self.has_errors = bool(self.strangers) or any(faulty)

    def _unlisted(self, match: MatchSummary) -> list[str]:
        if not self.roster:
            return []
        return [name for _, name in match.named_players if not self.roster.spelling(name)]

    def _check_roster(self, record: MatchSummary) -> None:
        for name in self._unlisted(record):
            advice = ""
            is_few = len(self.strangers) < _MOST_SUGGESTIONS
            if self.roster and is_few and (nearest := self.roster.nearest(name)):
                advice = f"; was {listed(nearest, 'or')} meant? Mend it, or add "
                advice += f'--alias "{name}={nearest[0]}"'
            self.strangers.append(f"{record.place}: {name} is not on the roster{advice}")

    def _look_alikes(self) -> Iterator[Note]:
        names = {} if self.roster else {name_key(name): name for name in self.standings.players}
        for pair in self.matches.look_alikes(names):
            first, second = map(names.__getitem__, pair)
            advice = f'if so, add --alias "{second}={first}", and if not, list both in a --roster'
            yield Note((f"{first} and {second} may be one player",), advice, is_error=True)

    def _other_names(self, match: OneMatch) -> Iterator[Note]:
        """Two transcripts of a match leave it open who played, unless a result says so."""
        ours, records = match.summary, [self.matches.records[n] for n in match.records]
        if self.roster or not all(record.is_transcript for record in records):
            return
        for record in records:
            crossed = is_crossed(ours, record)
            for player, theirs in record.named_players:
                name = ours.names[player.opponent if crossed else player]
                if not look_alike(name, theirs):
                    words = ": ", Place(record.place), f" has {theirs} for {name}"
                    advice = f'mend one of them, or add --alias "{theirs}={name}"'
                    yield Note(words, advice, is_error=True)

    def _add(self, match: OneMatch) -> Iterator[Note]:
        summary, reason = match.summary, _why_not_counted(match.summary)
        if unlisted := self._unlisted(summary):
            reason = f"{listed(unlisted)} {'are' if unlisted[1:] else 'is'} not on the roster"
        counts = not reason and self._disagreements.undecided.isdisjoint(match.records)
        transcript = self._add_play(match)
        if reason != _NAMELESS:
            (self.standings.add if counts else self.standings.leave_open)(summary)
            self._add_tie(match, Tie.of(summary, transcript, counts=counts))
        if summary.event:
            self.titles[summary.event] += 1

        # Leaving out a finished match costs somebody a win. A row with a score is finished.
        is_over = summary.victor is not None or (summary.is_row and summary.has_score)
        if reason == _NO_RESULT:
            self._awaited.append(_about(summary, Note((f" is not counted: {reason}",))))
        elif reason:
            yield Note((f" is not counted: {reason}",), is_error=is_over and not unlisted)
        if summary.errors and not (reason and reason == summary.fault):
            note = f" has {counted(summary.errors, 'error')}"
            if summary.guessed:
                note += "; its replay goes on from a guess"
            if summary.guessed and counts:
                note += ", but the result does not depend on that"
            elif counts:
                note += ", and counts as it replays"
            yield Note((note,))
        if len(match.records) > 1:
            yield from self._other_names(match)

    def _add_tie(self, match: OneMatch, tie: Tie) -> None:
        """A list of results gives the order of play better than the names of files do."""
        numbers = sorted(match.records, key=lambda n: (self.matches.records[n].is_transcript, n))
        records = [self.matches.records[number] for number in numbers]
        summary = tie.summary._replace(
            length=tie.summary.length or max(record.length for record in records),
            date=next((record.date for record in records if record.date), ""),
        )
        self._ties[numbers[0]] = tie._replace(summary=summary), records

    def _add_play(self, match: OneMatch) -> str:
        """Adds the dice and the decisions. Returns the place of the transcript, if there is one."""
        number = next((n for n in match.records if self.matches.records[n].is_transcript), None)
        if number is None:
            return ""
        record, played = self.matches.records[number], self._played[number]
        crossed = is_crossed(match.summary, record)
        for player, name in match.summary.named_players:
            side = player.opponent if crossed else player
            if played.dice:
                self.dice[name].add(played.dice[side])
            if played.tallies:
                self.tallies[name].add(played.tallies[side])
        return record.place
