"""Sorts a batch of records into matches. This is the one definition of "the same match".

Two records are one match unless something shows them to be two. `transcripts` compares two
transcripts, and `pairing` a result with a transcript. Two results are two matches, since a final
may be several, unless they are one player's bye in one round or a site's two files of one match.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from blotbook.analysis.identity.names import look_alike, near_duplicates
from blotbook.analysis.identity.occasions import (
    Occasion,
    OccasionIndex,
    may_be_one_event,
    occasions_of,
)
from blotbook.analysis.identity.pairing import Entry, pair_off
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.identity.transcripts import Copy, Transcripts

MOST_COMPARED = 64
"""Bounds the work for a log in which every match is in round 1."""


class OneMatch(NamedTuple):
    """All the records of a match, by their numbers in the batch. The fullest is the first."""

    records: list[int]
    # That record, with whatever names and tags the others give better.
    summary: MatchSummary
    occasion: Occasion

    def is_at(self, other: "OneMatch") -> bool:
        """Whether both may be of one event, on one occasion."""
        events = self.summary.event, other.summary.event
        return self.occasion.agrees_with(other.occasion) and may_be_one_event(*events)


def _fullness(record: MatchSummary) -> tuple[int, ...]:
    is_played_out = record.is_transcript and record.winner is not None
    length = sum(record.score), record.is_transcript, len(record.games)
    return record.has_sure_result, is_played_out, *length, -record.errors


def is_crossed(first: MatchSummary, second: MatchSummary) -> bool:
    """Whether White in one record of a match is Black in the other."""
    for is_same in (str.__eq__, look_alike):
        straight = any(map(is_same, first.keys, second.keys))
        if straight != any(map(is_same, first.keys, second.keys[::-1])):
            return not straight
    return None not in (first.victor, second.victor) and first.victor is not second.victor


class Matches:
    def __init__(
        self, records: Iterable[MatchSummary], on_roster: Callable[[str], object] | None = None
    ) -> None:
        """With a roster, names that look alike are never taken for one player."""
        self.records, self._on_roster = [*records], on_roster
        self.occasions = occasions_of(self.records)
        # How each later record repeats an earlier one of its own kind.
        self.copies: list[tuple[int, Copy]] = []
        self._joined_to: dict[int, int] = {}
        self._records_of = {number: [number] for number in range(len(self.records))}

        self._join_transcripts()
        self._join_results()
        # For a bare result, the fullest of its transcripts.
        self.transcript_of: dict[int, int] = {}
        self._pair_off(lambda record: [record])
        if not on_roster:
            self._pair_off(self._respelled)
        self.matches = [*map(self._merged, sorted(self._records_of.values(), key=min))]

    def _match_of(self, number: int) -> int:
        while number in self._joined_to:
            number = self._joined_to[number]
        return number

    def _join(self, first: int, second: int) -> bool:
        """False if they were one match already."""
        both = {self._match_of(first), self._match_of(second)}
        if len(both) == 2:
            lesser, fuller = sorted(both, key=lambda n: (_fullness(self.records[n]), -n))
            self._joined_to[lesser] = fuller
            self._records_of[fuller] += self._records_of.pop(lesser)
        return len(both) == 2

    def _join_transcripts(self) -> None:
        transcripts = Transcripts()
        for number, record in enumerate(self.records):
            for copy in transcripts.add(record):
                if self._join(number, copy.original):
                    self.copies.append((number, copy))

    def _join_results(self) -> None:
        index = OccasionIndex(self.occasions)
        for number, (record, occasion) in enumerate(zip(self.records, self.occasions, strict=True)):
            key: Hashable
            if occasion.match_id and not (record.is_transcript or record.is_row):
                key = record.players, occasion.match_id
            elif occasion.round and record.is_bye:
                key = *(record.keys[player] for player, _ in record.named_players), occasion.round
            else:
                continue
            earlier = zip(range(MOST_COMPARED), index.find(key, occasion), strict=False)
            alike = (n for _, n in earlier if may_be_one_event(record.event, self.records[n].event))
            if (original := next(alike, None)) is None:
                index.add(key, occasion, number)
            else:
                self._join(number, original)
                self.copies.append((number, Copy(original, {}, [])))

    def _occasion(self, numbers: list[int]) -> Occasion:
        occasion = self.occasions[numbers[0]]
        for number in numbers[1:]:
            occasion = occasion.filled_from(self.occasions[number])
        return occasion

    def _pair_off(self, spellings: Callable[[MatchSummary], Iterable[MatchSummary]]) -> None:
        results, transcripts = list[int](), list[int]()
        for match, numbers in self._records_of.items():
            if not any(number in self.transcript_of for number in numbers):
                (transcripts if self.records[match].is_transcript else results).append(match)
        if not (results and transcripts):
            return
        # Copies may spell the players otherwise, or give another round.
        written = [
            Entry(match, record, self._occasion([number, *self._records_of[match]]))
            for match in transcripts
            for number in self._records_of[match][:MOST_COMPARED]
            for record in spellings(self.records[number])
            if len(record.named_players) == 2
        ]
        pairs = pair_off([Entry(n, self.records[n], self.occasions[n]) for n in results], written)
        self.transcript_of |= pairs
        for result, transcript in pairs.items():
            self._join(result, transcript)

    @cached_property
    def _look_alikes(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for first, second in self.look_alikes(key for each in self.records for key in each.keys):
            found[first].append(second)
            found[second].append(first)
        return found

    def _respelled(self, record: MatchSummary) -> Iterator[MatchSummary]:
        choices = ([key, *self._look_alikes.get(key, ())] for key in record.keys)
        for white, black in product(*choices):
            if (white, black) != record.keys:
                yield record._replace(names=(white, black))

    @cached_property
    def _seats(self) -> dict[str, dict[str, list[tuple[str, OneMatch]]]]:
        """By a player and then by round, the opponent in each record."""
        seats: dict[str, dict[str, list[tuple[str, OneMatch]]]] = defaultdict(dict)
        for number, (record, occasion) in enumerate(zip(self.records, self.occasions, strict=True)):
            for name, opponent in (record.keys, record.keys[::-1]):
                seat = opponent, OneMatch([number], record, occasion)
                seats[name].setdefault(occasion.round, []).append(seat)
        return seats

    def _are_two_people(self, first: str, second: str) -> bool:
        """Nobody plays against themselves, or against two others in one round."""
        ours, theirs = self._seats[first], self._seats[second]
        if any(opponent == second for seats in ours.values() for opponent, _ in seats):
            return True
        return any(
            match.is_at(other) and not look_alike(opponent, other_opponent)
            for name in ours.keys() & theirs.keys() - {""}
            for opponent, match in ours[name][:MOST_COMPARED]
            for other_opponent, other in theirs[name][:MOST_COMPARED]
        )

    def look_alikes(self, keys: Iterable[str]) -> Iterator[tuple[str, str]]:
        """The pairs of these names that may be one player."""
        return (pair for pair in near_duplicates(keys) if not self._are_two_people(*pair))

    @cached_property
    def _uses(self) -> Counter[tuple[str, bool]]:
        return Counter((key, each.is_transcript) for each in self.records for key in each.keys)

    def _authority(self, record: MatchSummary) -> tuple[int, ...]:
        """Names come from the roster, or else from the results, or else by their commonest use."""
        listed = sum(bool(self._on_roster(name)) for name in record.names) if self._on_roster else 0
        uses = (sum(self._uses[key, kind] for key in record.keys) for kind in (False, True))
        return listed, len(record.named_players), *uses

    def _merged(self, numbers: list[int]) -> OneMatch:
        summary, *others = records = [self.records[number] for number in numbers]
        if others:
            named = max(records, key=self._authority)
            summary = summary._replace(
                names=named.names[::-1] if is_crossed(summary, named) else named.names,
                event=next((each.event for each in records if each.event), ""),
                round=next((each.round for each in records if each.round), ""),
            )
        return OneMatch(numbers, summary, self._occasion(numbers))
