"""Who met whom in each round, and who has no result in it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from blotbook.analysis.tournament.names import is_unknown, name_key
from blotbook.analysis.tournament.summary import MatchSummary
from blotbook.notation.records import Player, Score


def round_name(written: str) -> str:
    """`Round 2`, `R2` and `02` are all round 2."""
    key = name_key(written)
    numbered = re.fullmatch(r"(?:round|rd|r)?\W*0*(\d+)\.?", key)
    return numbered[1] if numbered else key.removeprefix("round").strip()


class Meeting(NamedTuple):
    """A match as one of its players had it."""

    # None for a bye.
    opponent: str | None
    # "win", "loss", "draw", "bye" or "not counted".
    result: str
    # The player's own points first. A bye or a forfeit has none.
    score: Score | None


class Rounds:
    def __init__(self) -> None:
        # By round and then by player. A match without a round is under "".
        self.meetings: dict[str, dict[str, list[Meeting]]] = defaultdict(lambda: defaultdict(list))

    def add(self, match: MatchSummary, *, counted: bool) -> None:
        for player, name in zip(Player, match.names, strict=True):
            other = player.opponent
            if is_unknown(name, player):
                continue
            result = {player: "win", other: "loss", None: "draw"}[match.victor]
            result = ("bye" if match.is_bye else result) if counted else "not counted"
            scored = counted and not (match.walkover or match.is_bye)
            self.meetings[round_name(match.round)][name].append(
                Meeting(
                    None if is_unknown(match.names[other], other) else match.names[other],
                    result,
                    (match.points[player], match.points[other]) if scored else None,
                )
            )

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
