"""Who met whom in each round, and who has no result in it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from blotbook.analysis.identity.names import is_unknown
from blotbook.analysis.identity.occasions import round_name
from blotbook.analysis.identity.summary import MatchSummary
from blotbook.notation.records import Score


class Meeting(NamedTuple):
    """A match as one of its players had it."""

    # None for a bye.
    opponent: str | None
    # "win", "loss", "draw", "bye" or "not counted".
    result: str
    # The player's own points first. A bye or a forfeit has none, nor has a win without a score.
    score: Score | None
    forfeit: bool
    # The place of its transcript, if it has one.
    transcript: str


class Rounds:
    def __init__(self) -> None:
        # By round and then by player. A match without a round is under "".
        self.meetings: dict[str, dict[str, list[Meeting]]] = defaultdict(lambda: defaultdict(list))

    def add(self, match: MatchSummary, transcript: str, *, counted: bool) -> None:
        victor, is_bye = match.victor, match.is_bye
        points = match.points if counted and match.has_score else None
        for player, name in match.named_players:
            other = player.opponent
            result = "bye" if is_bye else {player: "win", other: "loss", None: "draw"}[victor]
            meeting = Meeting(
                None if is_unknown(match.names[other], other) else match.names[other],
                result if counted else "not counted",
                (points[player], points[other]) if points else None,
                match.walkover,
                transcript,
            )
            self.meetings[round_name(match.round)][name].append(meeting)

    @property
    def names(self) -> list[str]:
        """Numbered rounds in order, and then the others as they came."""
        numbered = sorted(filter(str.isdecimal, self.meetings), key=lambda name: (len(name), name))
        others = (name for name in self.meetings if not name.isdecimal())
        return numbered + sorted(others, key=lambda name: not name)

    def of(self, player: str, name: str) -> list[Meeting]:
        return self.meetings[name].get(player, [])

    def without_result(self, players: Iterable[str]) -> dict[str, list[str]]:
        """For each round that has any, the players of whom it counts no match."""
        everyone = [*players]
        missing = {
            name: [p for p in everyone if all(m.result == "not counted" for m in self.of(p, name))]
            for name in filter(None, self.names)
        }
        return {name: some for name, some in missing.items() if some}
