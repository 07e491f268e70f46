"""Signs that records which count as two matches are one, or that a player is in two at once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from blotbook.analysis.identity.matches import MOST_COMPARED, Matches, OneMatch
from blotbook.analysis.identity.names import name_key
from blotbook.analysis.identity.notes import Fault, Place, conflict, grouped
from blotbook.analysis.identity.occasions import OccasionIndex, may_be_one_event
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.notation.diagnostics import Code

_MEND_OR_ADD = "mend one of them, or add a result for the transcript if it is another match"
# Fewer results than this may well recur in another week's table.
_FEWEST_COPIED = 3


def _result_key(record: MatchSummary) -> Hashable:
    return frozenset(record.points_by_name.items()), record.winners_key


def _grouped(faults: list[Fault]) -> Iterator[Fault]:
    notes = grouped([fault.note for fault in faults])
    return (fault._replace(note=note) for fault, note in zip(faults, notes, strict=False))


class Clashes:
    def __init__(self, matches: Matches) -> None:
        self._matches, self._records = matches, matches.records

    def faults(self) -> list[Fault]:
        return [*self._of_rounds(), *self._of_unknown_rounds(), *self._of_repeats()]

    @cached_property
    def _unpaired(self) -> list[OneMatch]:
        """The matches with a winner that have only results, or only transcripts."""
        paired = self._matches.transcript_of
        alone = (m for m in self._matches.matches if not any(n in paired for n in m.records))
        return [match for match in alone if match.summary.victor is not None]

    def _of_rounds(self) -> Iterator[Fault]:
        """A player has one opponent in a round."""
        seats: dict[Hashable, list[OneMatch]] = defaultdict(list)
        harmless = []
        for match in (each for each in self._matches.matches if each.occasion.round):
            clash = None
            for player, name in match.summary.named_players:
                earlier = seats[match.summary.keys[player], match.occasion.round]
                for other in earlier[-MOST_COMPARED:]:
                    if match.is_at(other) and not (clash and clash.note.is_error):
                        found = self._clash(name, match, other)
                        clash = found if found and (found.note.is_error or not clash) else clash
                earlier.append(match)
            if clash and clash.note.is_error:
                yield clash
            elif clash:
                harmless.append(clash)
        yield from _grouped(harmless)

    @cached_property
    def _loose_ends(self) -> tuple[set[int], set[tuple[str, bool]]]:
        """The unpaired matches, and their players with whether the match has a transcript."""
        played = [match for match in self._unpaired if not match.summary.is_bye]
        return {match.records[0] for match in played}, {
            (key, match.summary.is_transcript) for match in played for key in match.summary.keys
        }

    def _clash(self, name: str, match: OneMatch, other: OneMatch) -> Fault | None:
        ours, theirs, number = match.summary, other.summary, match.records[0]
        where = f"round {match.occasion.round}, at ", Place(other.summary.place)
        words = f"{name} already plays in ", *where
        if ours.players == theirs.players:
            # A final may be several matches, but a forfeit leaves no second one.
            winners = {ours.winners_key, theirs.winners_key} - {None}
            if (ours.walkover or theirs.walkover) and len(winners) == 2:
                return conflict(number, other.records[0], theirs.place)
            is_twice = ours.is_transcript and theirs.is_transcript
            return Fault.of(number, Code.DOUBLE_BOOKED, *words) if is_twice else None
        if ours.is_bye or theirs.is_bye:
            words = f"{name} has both a bye and a match in ", *where
            advice = "remove the bye, or mend the round of one"
            return Fault.of(number, Code.UNCERTAIN_MATCH, *words, advice=advice)
        # A slip in a name or a round would keep a result from its transcript.
        unpaired, players = self._loose_ends
        for each in (match, other):
            if (
                each.records[0] in unpaired
                and (name_key(name), not each.summary.is_transcript) in players
            ):
                more = ", so a slip in a round or a name may have made one match count twice"
                return Fault.of(number, Code.UNCERTAIN_MATCH, *words, more, advice=_MEND_OR_ADD)
        return Fault.of(number, Code.DOUBLE_BOOKED, *words)

    def _of_unknown_rounds(self) -> Iterator[Fault]:
        """The results may call a round `Final`, and its transcript `4`."""
        listed_rounds = {
            occasion.round
            for record, occasion in zip(self._records, self._matches.occasions, strict=True)
            if not record.is_transcript
        }
        strays = [m for m in self._unpaired if m.occasion.round not in {"", *listed_rounds}]
        if not strays:
            return
        results = {_result_key(m.summary): m for m in self._unpaired if not m.summary.is_transcript}
        for match in strays:
            other = results.get(_result_key(match.summary))
            if not other or (match.occasion.round + other.occasion.round).isdecimal():
                continue
            if match._replace(occasion=match.occasion._replace(round="")).is_at(other):
                said = f"no result is of round {match.summary.round}, so this may be the match at "
                words = said, Place(other.summary.place)
                yield Fault.of(match.records[0], Code.UNCERTAIN_MATCH, *words, advice=_MEND_OR_ADD)

    def _of_repeats(self) -> Iterator[Fault]:
        """Results that are alike all count. A whole table of them is more likely a second copy."""
        index, occasions = OccasionIndex(self._matches.occasions), self._matches.occasions
        copies = {number for number, _ in self._matches.copies}
        repeats, sizes, shared = list[tuple[int, int]](), Counter[str](), Counter[tuple[str, str]]()
        for number, record in enumerate(self._records):
            if record.is_transcript or number in copies or record.victor is None:
                continue
            sizes[record.path] += 1
            key = _result_key(record)
            other = next(index.find(key, occasions[number]), None)
            if other is not None and may_be_one_event(record.event, self._records[other].event):
                repeats.append((number, other))
                shared[record.path, self._records[other].path] += 1
            index.add(key, occasions[number], number)
        faults, reported = [], set[tuple[str, str]]()
        for number, other in repeats:
            files = ours, theirs = self._records[number].path, self._records[other].path
            smaller = min(sizes[ours], sizes[theirs])
            if ours == theirs or shared[files] < max(_FEWEST_COPIED, 0.8 * smaller):
                words = (
                    "this result may be the one at ",
                    Place(self._records[other].place),
                    ", and is counted too",
                )
                faults.append(Fault.of(number, Code.DUPLICATE_MATCH, *words))
            elif files not in reported:
                reported.add(files)
                words = f"{shared[files]:,} results of this file are also in ", Place(theirs), ""
                advice = (
                    "remove one file, or give the results their dates if they are other matches"
                )
                yield Fault.of(number, Code.UNCERTAIN_MATCH, *words, advice=advice)
        yield from _grouped(faults)
