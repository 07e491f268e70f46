"""The faults that only show between records.

A disagreement is an error if it could change who has how many wins, and otherwise a warning.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from blotbook.analysis.identity.matches import MOST_COMPARED, Matches, OneMatch, is_crossed
from blotbook.analysis.identity.names import name_key
from blotbook.analysis.identity.notes import Note, Place, grouped
from blotbook.analysis.identity.occasions import OccasionIndex, may_be_one_event
from blotbook.analysis.identity.pairing import could_lead_to
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.identity.transcripts import Copy
from blotbook.notation.diagnostics import Code, Diagnostic, Severity
from blotbook.notation.wording import listed

_MEND_OR_PART = "mend one of them, or give each its own Round or Date if they are two matches"
_GIVE_ROUNDS = "give both the same Round if they are one match, and each its own if they are two"
_MEND_OR_ADD = "mend one of them, or add a result for the transcript if it is another match"
# Fewer results than this may well recur in another week's table.
_FEWEST_COPIED = 3
# Among fewer players than this, it is no sign of anything that two have played less.
_SMALLEST_FIELD = 5


class Fault(NamedTuple):
    record: int
    code: Code
    note: Note


def _fault(record: int, code: Code, *words: str, advice: str = "") -> Fault:
    return Fault(record, code, Note(words, advice, code.severity is Severity.ERROR))


def _grouped(faults: list[Fault]) -> Iterator[Fault]:
    notes = grouped([fault.note for fault in faults])
    return (fault._replace(note=note) for fault, note in zip(faults, notes, strict=False))


def _seen_from(record: MatchSummary, other: MatchSummary) -> MatchSummary:
    """Another record of the match, with the first one's names and colours."""
    if not is_crossed(record, other):
        return other._replace(names=record.names)
    winner = None if other.winner is None else other.winner.opponent
    return other._replace(names=record.names, score=other.score[::-1], winner=winner)


def _score(record: MatchSummary) -> str:
    return "{}-{}".format(*record.points)


def _result_key(record: MatchSummary) -> Hashable:
    return frozenset(record.points_by_name.items()), record.winners_key


def _differences(result: MatchSummary, played: MatchSummary) -> tuple[list[tuple[str, str]], int]:
    """What each says where they differ, and how many slips of the pen that would take."""
    said, slips = [], 0
    if result.has_score and result.points != played.points and result.score != played.score:
        said.append((_score(result), _score(played)))
        figures = sum(a != b for a, b in zip(result.points, played.points, strict=True))
        # As in chess, 1-0 may only say who won.
        slips += 1 if sum(result.score) == 1 else figures
    if result.walkover and played.winner is not None:
        said.append(("a forfeit", "a match that was played out"))
    if result.length and result.length != played.length:
        said.append((f"a length of {result.length}", str(played.length)))
        slips += 1
    if result.states_variant and result.variant != played.variant:
        said.append((result.variant, played.variant))
        slips += 1
    return said, slips


class Disagreements:
    def __init__(self, matches: Matches) -> None:
        self._matches, self._records = matches, matches.records
        # The records of matches that have no one winner.
        self.undecided: set[int] = set()
        found = chain(
            (self._of_copy(*each) for each in matches.copies),
            *(self._of_result(*each) for each in matches.transcript_of.items()),
            self._of_events(),
            self._of_rounds(),
            self._of_unknown_rounds(),
            self._of_repeats(),
        )
        self.faults = sorted(found, key=lambda fault: fault.record)

    def diagnostics(self) -> Iterator[tuple[str, Diagnostic]]:
        """Each with the path of its file."""
        for number, code, note in self.faults:
            record = self._records[number]
            yield record.path, Diagnostic(code, record.span, note.message)

    def _place(self, number: int) -> Place:
        return Place(self._records[number].place)

    def _conflict(self, number: int, other: int, how: str = "") -> Fault:
        self.undecided |= {number, other}
        words = "this match conflicts with ", self._place(other), f" about who won{how}"
        return _fault(number, Code.CONFLICTING_RESULTS, *words, advice=_MEND_OR_PART)

    def _of_copy(self, number: int, copy: Copy) -> Fault:
        ours, original = self._records[number], self._records[copy.original]
        theirs = _seen_from(ours, original)
        # The lead in a money session may change after one record of it stops.
        is_comparable = ours.length or len(ours.games) == len(theirs.games)
        if is_comparable and {ours.victor, theirs.victor} >= {0, 1}:
            return self._conflict(number, copy.original)
        differences = [*copy.differences]
        if ours.players != original.players:
            differences.append("the names")
        if not self._matches.occasions[number].agrees_with(self._matches.occasions[copy.original]):
            differences.append("when it was played")
        if ours.winner is not None and theirs.winner is not None and ours.points != theirs.points:
            differences.append(f"the score ({_score(ours)} here, {_score(theirs)} there)")
        note = copy._replace(differences=differences).note(original)
        return Fault(number, Code.DUPLICATE_MATCH, note)

    def _of_result(self, number: int, transcript: int) -> Iterator[Fault]:
        result, written = self._records[number], self._records[transcript]
        played = _seen_from(result, written)
        is_other_winner = written.has_sure_result and {result.victor, played.victor} >= {0, 1}
        played = played._replace(length=played.length or result.length)
        is_open = result.has_score and could_lead_to(played, result)
        is_reversed = could_lead_to(played, result._replace(score=result.score[::-1]))
        if is_other_winner and not is_open:
            yield self._conflict(number, transcript)
        elif result.has_score and is_reversed and not is_open:
            how = f", since that has reached {_score(played)}, and {_score(result)} may be"
            yield self._conflict(number, transcript, f"{how} the wrong way round")
        else:
            said, slips = _differences(
                result, played._replace(score=result.score) if is_open else played
            )
            if result.players != written.players:
                said.append((" v ".join(result.names), " v ".join(written.names)))
            yield from self._of_differences(number, transcript, said, slips)

    def _of_differences(
        self, number: int, transcript: int, said: list[tuple[str, str]], slips: int
    ) -> Iterator[Fault]:
        """One slip of the pen explains one difference. More point to a rematch."""
        result, place = self._records[number], self._place(transcript)
        words: tuple[str, ...] = "this result is taken to be the match at ", place
        if said:
            here, there = map(listed, zip(*said, strict=True))
            words = f"this result has {here}, and its transcript at ", place, f" has {there}"
        if slips and not may_be_one_event(result.event, self._records[transcript].event):
            slips += 1
        doubt = ", so they may be two matches" if slips > 1 else ""
        if result.players == self._short_of_a_match:
            doubt = ", but only these two players then lack a match, so there may have been two"
        occasions = self._matches.occasions
        if doubt and not occasions[number].pins_down(occasions[transcript]):
            yield _fault(number, Code.UNCERTAIN_MATCH, *words, doubt, advice=_GIVE_ROUNDS)
        elif said:
            yield _fault(number, Code.RECORDS_DIFFER, *words)

    @cached_property
    def _short_of_a_match(self) -> set[str]:
        """The players who have fewer matches than all the others have."""
        summaries = (match.summary for match in self._matches.matches)
        played = Counter(each.keys[side] for each in summaries for side, _ in each.named_players)
        most = max(played.values())
        short = {key for key, count in played.items() if count < most}
        return (
            short if len(played) >= _SMALLEST_FIELD and min(played.values()) == most - 1 else set()
        )

    def _of_events(self) -> Iterator[Fault]:
        """Each two spellings once, however many matches have them."""
        seen = set()
        for number, other in self._matches.transcript_of.items():
            ours, theirs = self._records[number].event, self._records[other].event
            keys = frozenset(name_key(each).strip("?") for each in (ours, theirs))
            if len(keys - {""}) == 2 and keys not in seen:
                seen.add(keys)
                words = (
                    f"{ours} is taken to be the event that ",
                    self._place(other),
                    f" calls {theirs}",
                )
                yield _fault(number, Code.RECORDS_DIFFER, *words)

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
        where = f"round {match.occasion.round}, at ", self._place(other.records[0])
        words = f"{name} already plays in ", *where
        if ours.players == theirs.players:
            # A final may be several matches, but a forfeit leaves no second one.
            winners = {ours.winners_key, theirs.winners_key} - {None}
            if (ours.walkover or theirs.walkover) and len(winners) == 2:
                return self._conflict(number, other.records[0])
            is_twice = ours.is_transcript and theirs.is_transcript
            return _fault(number, Code.DOUBLE_BOOKED, *words) if is_twice else None
        if ours.is_bye or theirs.is_bye:
            words = f"{name} has both a bye and a match in ", *where
            advice = "remove the bye, or mend the round of one"
            return _fault(number, Code.UNCERTAIN_MATCH, *words, advice=advice)
        # A slip in a name or a round would keep a result from its transcript.
        unpaired, players = self._loose_ends
        for each in (match, other):
            if (
                each.records[0] in unpaired
                and (name_key(name), not each.summary.is_transcript) in players
            ):
                more = ", so a slip in a round or a name may have made one match count twice"
                return _fault(number, Code.UNCERTAIN_MATCH, *words, more, advice=_MEND_OR_ADD)
        return _fault(number, Code.DOUBLE_BOOKED, *words)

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
                words = said, self._place(other.records[0])
                yield _fault(match.records[0], Code.UNCERTAIN_MATCH, *words, advice=_MEND_OR_ADD)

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
                words = "this result may be the one at ", self._place(other), ", and is counted too"
                faults.append(_fault(number, Code.DUPLICATE_MATCH, *words))
            elif files not in reported:
                reported.add(files)
                words = f"{shared[files]:,} results of this file are also in ", Place(theirs), ""
                advice = (
                    "remove one file, or give the results their dates if they are other matches"
                )
                yield _fault(number, Code.UNCERTAIN_MATCH, *words, advice=advice)
        yield from _grouped(faults)
