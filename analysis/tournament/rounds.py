"""Who met whom in each round, and who has no result in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain, groupby
from typing import NamedTuple

from blotbook.analysis.identity.names import is_unknown
from blotbook.analysis.identity.round_names import round_name
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.analysis.tournament.knockout import Field, awaited, is_knockout, out_of_lives
from blotbook.analysis.tournament.order import Phase, in_order, slots_of
from blotbook.notation.records import Score


class Meeting(NamedTuple):
    """A match as one of its players had it."""

    # None for a bye.
    opponent: str | None
    # "win", "loss", "draw", "bye" or "not counted".
    result: str
    # The points that count, the player's own first. A bye, a forfeit and a bare win have none.
    score: Score | None
    forfeit: bool
    # The place of its transcript, if it has one.
    transcript: str
    # The same score with any points beyond the match length.
    full_score: Score | None


class Tie(NamedTuple):
    """A match of the event, however many records it has."""

    summary: MatchSummary
    # It counts, and is neither a bye nor a forfeit.
    is_played: bool
    # By player.
    meetings: dict[str, Meeting]

    @classmethod
    def of(cls, match: MatchSummary, transcript: str, *, counts: bool) -> "Tie":
        victor, is_bye, meetings = match.victor, match.is_bye, {}
        points = match.points if counts and match.has_score else None
        for player, name in match.named_players:
            other = player.opponent
            result = "bye" if is_bye else {player: "win", other: "loss", None: "draw"}[victor]
            meetings[name] = Meeting(
                None if is_unknown(match.names[other], other) else match.names[other],
                result if counts else "not counted",
                (points[player], points[other]) if points else None,
                match.walkover,
                transcript,
                (match.score[player], match.score[other]) if points else None,
            )
        return cls(match, counts and not (is_bye or match.walkover), meetings)

    @property
    def round(self) -> str:
        return round_name(self.summary.round)


def _field(meetings: Iterable[tuple[str, Meeting]]) -> Field:
    lead, finished = Counter[str](), set()
    for player, meeting in meetings:
        lead[player] += (meeting.result == "win") - (meeting.result == "loss")
        if meeting.result != "not counted":
            finished.add(player)
    return Field({*lead}, finished, {player for player in lead if lead[player] < 0})


class Rounds:
    """Each is known by its `round_name`. A match without a round is under the empty name."""

    def __init__(self, ties: Sequence[Tie], days: Sequence[date | None]) -> None:
        self._meetings: dict[tuple[str, str], list[Meeting]] = defaultdict(list)
        self._ties: dict[str, list[Tie]] = defaultdict(list)
        self.days: dict[str, set[date]] = defaultdict(set)
        for tie, day in zip(ties, days, strict=True):
            self._ties[tie.round].append(tie)
            self.days[tie.round] |= {day} if day else set()
            for player, meeting in tie.meetings.items():
                self._meetings[player, tie.round].append(meeting)
        self._fields = {name: self._field_of([name]) for name in self._ties}
        self._slots = slots_of(self._fields)
        self.names = in_order(self._fields, self._slots, self.days)

    def _field_of(self, names: Iterable[str]) -> Field:
        return _field(chain(*(tie.meetings.items() for name in names for tie in self._ties[name])))

    def of(self, player: str, name: str) -> list[Meeting]:
        return self._meetings.get((player, name), [])

    def spelling(self, name: str) -> str:
        """As the records most often write it, or the bare number of a numbered round."""
        if self._slots[name].phase in (Phase.NUMBERED, Phase.NO_ROUND):
            return name
        written = Counter(" ".join(tie.summary.round.split()) for tie in self._ties[name])
        return written.most_common(1)[0][0]

    def _steps(self) -> list[list[str]]:
        """The rounds of the main event. `QF 1` and `QF 2` are one step."""
        main = (name for name in self.names if name and not self._slots[name].is_aside)
        stages = {name: slot for name, slot in self._slots.items() if slot.phase is Phase.STAGE}
        return [[*names] for _, names in groupby(main, lambda name: stages.get(name, name))]

    def without_result(self, players: Iterable[str]) -> dict[str, list[str]]:
        """For each round that has any, the players who belong in it and have no counted match."""
        everyone, steps = [*players], self._steps()
        fields = [*map(self._field_of, steps)]
        if is_knockout(fields):
            expected = [*awaited(fields)]
            # Only a roster shows somebody who has not played at all.
            absent = {*everyone}.difference(*(each.players for each in self._fields.values()))
            expected[:1] = (each | absent for each in expected[:1])
        else:
            # Play-offs may follow a league, and the results do not show who has qualified.
            league = sum(self._slots[step[0]].phase < Phase.STAGE for step in steps)
            expected = [{*everyone} - out for out in out_of_lives(fields[:league])]
            expected += awaited(fields[league:])
        lacking = {name: each.players - each.finished for name, each in self._fields.items()}
        for step, field, some in zip(steps, fields, expected, strict=True):
            lacking[step[-1]] |= some - field.players
        return {
            name: [player for player in everyone if player in lacking[name]]
            for name in self.names
            if name and not lacking[name].isdisjoint(everyone)
        }
