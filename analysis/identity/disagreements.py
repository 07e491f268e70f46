"""The faults that only show between records, such as two scores for one match.

A disagreement is an error if it could change who has how many wins, and otherwise a warning.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from blotbook.analysis.identity.clashes import Clashes
from blotbook.analysis.identity.matches import Matches, is_crossed
from blotbook.analysis.identity.names import name_key
from blotbook.analysis.identity.notes import Fault, Place, conflict
from blotbook.analysis.identity.occasions import may_be_one_event
from blotbook.analysis.identity.pairing import could_lead_to
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.identity.transcripts import Copy
from blotbook.notation.diagnostics import Code, Diagnostic
from blotbook.notation.wording import listed

_GIVE_ROUNDS = "give both the same Round if they are one match, and each its own if they are two"
# Among fewer players than this, it is no sign of anything that two have played less.
_SMALLEST_FIELD = 5


def _seen_from(record: MatchSummary, other: MatchSummary) -> MatchSummary:
    """Another record of the match, with the first one's names and colours."""
    if not is_crossed(record, other):
        return other._replace(names=record.names)
    winner = None if other.winner is None else other.winner.opponent
    return other._replace(names=record.names, score=other.score[::-1], winner=winner)


def _score(record: MatchSummary) -> str:
    return "{}-{}".format(*record.points)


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
        found = chain(
            (self._of_copy(*each) for each in matches.copies),
            *(self._of_result(*each) for each in matches.transcript_of.items()),
            self._of_events(),
            Clashes(matches).faults(),
        )
        self.faults = sorted(found, key=lambda fault: fault.record)
        # The records of matches that have no one winner.
        self.undecided = {number for fault in self.faults for number in fault.undecided}

    def diagnostics(self) -> Iterator[tuple[str, Diagnostic]]:
        """Each with the path of its file."""
        for number, code, note, _ in self.faults:
            record = self._records[number]
            yield record.path, Diagnostic(code, record.span, note.message)

    def _of_copy(self, number: int, copy: Copy) -> Fault:
        ours, original = self._records[number], self._records[copy.original]
        theirs = _seen_from(ours, original)
        # The lead in a money session may change after one record of it stops.
        is_comparable = ours.length or len(ours.games) == len(theirs.games)
        if is_comparable and {ours.victor, theirs.victor} >= {0, 1}:
            return conflict(number, copy.original, original.place)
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
            yield conflict(number, transcript, written.place)
        elif result.has_score and is_reversed and not is_open:
            how = f", since that has reached {_score(played)}, and {_score(result)} may be"
            yield conflict(number, transcript, written.place, f"{how} the wrong way round")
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
        result, place = self._records[number], Place(self._records[transcript].place)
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
            yield Fault.of(number, Code.UNCERTAIN_MATCH, *words, doubt, advice=_GIVE_ROUNDS)
        elif said:
            yield Fault.of(number, Code.RECORDS_DIFFER, *words)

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
                place = Place(self._records[other].place)
                words = f"{ours} is taken to be the event that ", place, f" calls {theirs}"
                yield Fault.of(number, Code.RECORDS_DIFFER, *words)
