"""Sorts a batch of records into matches, and finds the faults that only show between them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from blotbook.analysis.identity.names import name_key
from blotbook.analysis.identity.occasions import Occasion, OccasionIndex
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.identity.transcripts import Copy, Transcripts
from blotbook.notation.dates import read_date
from blotbook.notation.diagnostics import Code, Diagnostic

_CONFLICT = "the two records conflict: the other player wins this match"
# What another winner in the same round conflicts with. Two bare results or two transcripts may
# be two matches, as in a final, but a forfeit leaves no second one.
_RIVALS = {
    "forfeit": ("forfeit", "result", "transcript", "both"),
    "result": ("forfeit", "transcript"),
    "transcript": ("forfeit", "result"),
    "both": ("forfeit",),
}


def _winner(match: MatchSummary) -> str | None:
    return None if match.victor is None else name_key(match.names[match.victor])


def _scores(match: MatchSummary) -> list[Hashable]:
    """Points past the match length may be written or left off."""
    names = [*map(name_key, match.names)]
    scores = (match.score, tuple(match.points)) if match.has_score else ()
    return [frozenset(zip(names, score, strict=True)) for score in dict.fromkeys(scores)]


def _is_named(match: MatchSummary) -> bool:
    return match.is_bye or len(match.named_players) == 2


def _contradict(first: MatchSummary, second: MatchSummary) -> bool:
    winners = {_winner(first), _winner(second)} - {None}
    # The lead in a money session may change after one record of it stops.
    comparable = first.length or len(first.games) == len(second.games)
    return bool(comparable) and len(winners) == 2 and first.players == second.players


class Matches:
    """A record is known by its number in the batch, and a match by that of its fullest record."""

    def __init__(self, records: Iterable[MatchSummary]) -> None:
        self.records = [*records]
        self.records_of = {number: [number] for number in range(len(self.records))}
        self.faults: dict[int, list[Diagnostic]] = defaultdict(list)
        # For a record, one that names another winner.
        self.conflicts: dict[int, int] = {}
        # For a bare result, its transcript.
        self.transcript_of: dict[int, int] = {}

        days = {day for text in {each.date for each in self.records} if (day := read_date(text))}
        self._occasions = [Occasion.of(record, days) for record in self.records]
        self._join_transcripts()
        self._pair_off_results()
        self._find_conflicts()
        self._find_repeated_results()
        self._find_double_bookings()

    def _report(self, number: int, code: Code, message: str) -> None:
        self.faults[number].append(Diagnostic(code, self.records[number].span, message))

    def _join(self, match: int, other: int) -> None:
        self.records_of[match] += self.records_of.pop(other)
        facts = zip(self._occasions[match], self._occasions[other], strict=True)
        self._occasions[match] = Occasion(*(ours or theirs for ours, theirs in facts))

    def _index(self) -> OccasionIndex:
        return OccasionIndex(self._occasions)

    def _named(self) -> list[tuple[int, MatchSummary, Occasion]]:
        """Each match that says who played it."""
        found = ((n, self.records[n], self._occasions[n]) for n in sorted(self.records_of))
        return [each for each in found if _is_named(each[1])]

    def _report_copy(self, number: int, copy: Copy) -> None:
        original = self.records[copy.original]
        if _contradict(self.records[number], original):
            self.conflicts |= {number: copy.original, copy.original: number}
            self._report(number, Code.CONFLICTING_RESULTS, f"{_CONFLICT} at {original.place}")
        else:
            self._report(number, Code.DUPLICATE_MATCH, copy.describe(original))

    def _join_transcripts(self) -> None:
        transcripts, joined_to = Transcripts(), dict[int, int]()

        def match_of(number: int) -> int:
            while number in joined_to:
                number = joined_to[number]
            return number

        def fullness(number: int) -> tuple[int, ...]:
            record = self.records[number]
            return record.victor is not None, len(record.games), -record.errors, -number

        for number, record in enumerate(self.records):
            for copy in transcripts.add(record):
                if len(both := {match_of(number), match_of(copy.original)}) == 2:
                    self._report_copy(number, copy)
                    lesser, fuller = sorted(both, key=fullness)
                    joined_to[lesser] = fuller
                    self._join(fuller, lesser)

    def _pair_off_results(self) -> None:
        index, taken, bare = self._index(), set[int](), []
        for number, match, occasion in self._named():
            if not match.is_transcript:
                bare.append(number)
                continue
            # Its copies may spell the players otherwise.
            for copy in (self.records[each] for each in self.records_of[number]):
                for score in (*_scores(copy), None):
                    index.add((copy.players, _winner(copy), score), occasion, number)
            index.add((match.players, occasion.round, match.victor is None), occasion, number)

        def by_result(match: MatchSummary, _: Occasion) -> list[Hashable]:
            scores = _scores(match) or ([] if match.victor is None else [None])
            return [(match.players, _winner(match), score) for score in scores]

        def by_round(match: MatchSummary, occasion: Occasion) -> list[Hashable]:
            """Where one of the two has no result, as a pairing or half a transcript."""
            unfinished = (True, False) if match.victor is None else (True,)
            return [(match.players, occasion.round, u) for u in unfinished if occasion.round]

        # A result that says more has fewer transcripts to choose from, so it chooses first.
        bare.sort(key=lambda n: (self._occasions[n].count(""), not self.records[n].has_score))
        for keys in (by_result, by_round):
            for number in (each for each in bare if each not in self.transcript_of):
                occasion = self._occasions[number]
                sought = keys(self.records[number], occasion)
                found = (index.find(key, occasion, taken) for key in sought)
                transcript = next((each for each in found if each is not None), None)
                if transcript is not None:
                    taken.add(transcript)
                    self.transcript_of[number] = transcript
        for number, transcript in self.transcript_of.items():
            if self.records[transcript].victor is None and self.records[number].victor is not None:
                self._join(number, transcript)
            else:
                self._join(transcript, number)

    def _kind(self, number: int) -> str:
        if self.records[number].walkover:
            return "forfeit"
        if not self.records[number].is_transcript:
            return "result"
        results = (self.records[n] for n in self.records_of[number] if n in self.transcript_of)
        return "both" if any(each.victor is not None for each in results) else "transcript"

    def _find_conflicts(self) -> None:
        index = self._index()
        decided = [each for each in self._named() if each[2].round and each[1].victor is not None]
        for number, match, occasion in decided:
            key = match.players, occasion.round, _winner(match), self._kind(number)
            index.add(key, occasion, number)
        for number, match, occasion in decided:
            for loser in match.players - {_winner(match)}:
                for kind in _RIVALS[self._kind(number)]:
                    rival = index.find((match.players, occasion.round, loser, kind), occasion)
                    if rival is not None and number not in self.conflicts:
                        self.conflicts[number] = rival
                        if rival < number:
                            message = f"{_CONFLICT} at {self.records[rival].place}"
                            self._report(number, Code.CONFLICTING_RESULTS, message)

    def _find_repeated_results(self) -> None:
        index = self._index()
        alone = [n for n, match, _ in self._named() if not match.is_transcript]
        for number in dict.fromkeys([*self.transcript_of, *alone]):
            match, occasion = self.records[number], self._occasions[number]
            if match.victor is None and not match.has_score:
                continue
            key = match.players, _winner(match), *_scores(match)[-1:]
            other = index.find(key, occasion)
            if other is not None and number not in self.transcript_of:
                message = f"this result may be the one at {self.records[other].place}"
                self._report(number, Code.DUPLICATE_MATCH, message)
            index.add(key, occasion, number)

    def _find_double_bookings(self) -> None:
        index = self._index()
        for number in sorted(self.records_of):
            match, occasion = self.records[number], self._occasions[number]
            is_repeat = number in self.faults and not match.is_transcript
            explained = number in self.conflicts or is_repeat
            if not occasion.round:
                continue
            for _, name in match.named_players:
                other = index.find((name_key(name), occasion.round), occasion)
                if other is not None and other != number and not explained:
                    where = f"round {match.round or occasion.round}, at {self.records[other].place}"
                    self._report(number, Code.DOUBLE_BOOKED, f"{name} already plays in {where}")
                index.add((name_key(name), occasion.round), occasion, number)
