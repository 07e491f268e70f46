"""Which decisions somebody is asking for. All but their loss is known without the engine."""

from dataclasses import dataclass
from datetime import date
from itertools import accumulate

from blotbook.analysis.decisions import LEAST_LOSS, Decision
from blotbook.analysis.replay.results import Event, MatchReplay
from blotbook.analysis.rules.position import Position, Side, opposite
from blotbook.analysis.rules.situation import Situation
from blotbook.analysis.themes.kinds import (
    KINDS,
    aways_of,
    kind_of,
    kinds_of,
    pick_of,
    score_kind,
    table_for,
)
from blotbook.analysis.themes.plans import BOTH, plan_of
from blotbook.notation.actions import OFF, Pair
from blotbook.notation.dates import read_date
from blotbook.notation.records import Call, CubeAction, Has

DECISIONS = ("play", "cube", "double", "take")
MISTAKES = tuple(kind for kind in KINDS if kind not in DECISIONS)
OWNERS = ("centred", "own", "opponent")
# The kind of decision in which each mistake is made.
_MADE_IN = {
    **dict.fromkeys(("missed double", "wrong double"), "double"),
    **dict.fromkeys(("wrong take", "wrong pass"), "take"),
    **dict.fromkeys(("pair", "transfer", "charge"), "play"),
}


def owner_of(situation: Situation) -> str:
    owner = situation.cube.owner
    return "centred" if owner is None else "own" if owner is situation.player else "opponent"


def _shows(pattern: Has, side: Side, other: Side) -> bool:
    """A count is the least that must be there, but a count of 0 means that none may be."""
    for (place, face), wanted in pattern.pieces:
        count = side.counts[place]
        if face:
            count = side.faces[place].count(face) if OFF < place < len(side.faces) else 0
        if count < wanted or (count and not wanted):
            return False
    return all((button, opposite(point)) in other.charges for button, point in pattern.charges)


def distance(one: Position, other: Position) -> int:
    """The pips that the pieces would have to be moved, either way, to turn one into the other."""
    total = 0
    for first, second in zip(one, other, strict=True):
        surplus = (a - b for a, b in zip(first.counts[:0:-1], second.counts[:0:-1], strict=True))
        total += sum(map(abs, accumulate(surplus)))
    return total


@dataclass(frozen=True)
class Filter:
    """An empty field asks for nothing. Any value of a tuple will do, but all pairs must be held."""

    variants: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    kinds: tuple[str, ...] = ()
    plans: tuple[str, ...] = ()
    side: str | None = None
    away: tuple[int | None, int | None] | None = None
    scores: tuple[str, ...] = ()
    cube_owner: str | None = None
    rolls: tuple[Pair, ...] = ()
    picks: tuple[str, ...] = ()
    holds: tuple[Pair, ...] = ()
    opponent_holds: tuple[Pair, ...] = ()
    has: Has | None = None
    opponent_has: Has | None = None
    min_loss: float = 0.0

    @property
    def needs_a_date(self) -> bool:
        return bool(self.since or self.until)

    @property
    def needs_a_loss(self) -> bool:
        return bool(self.min_loss) or not {*self.kinds}.isdisjoint(MISTAKES)

    @property
    def decisions(self) -> tuple[str, ...]:
        """The kinds, with the decision in which it is made for each kind of mistake."""
        return tuple(dict.fromkeys(_MADE_IN.get(each, each) for each in self.kinds))

    def lacks_its_date(self, replay: MatchReplay) -> bool:
        return self.needs_a_date and bool(replay.games) and not read_date(replay.match.tag("Date"))

    def takes_match(self, replay: MatchReplay) -> bool:
        if self.variants and replay.rules.variant.name not in self.variants:
            return False
        if not self.needs_a_date:
            return True
        day = read_date(replay.match.tag("Date"))
        return day is not None and (self.since or day) <= day <= (self.until or day)

    def _takes_kind(self, kind: str) -> bool:
        """One of "play", "double" and "take"."""
        if (self.rolls or self.picks) and kind != "play":
            return False
        wanted = self.decisions
        return not wanted or kind in wanted or (kind != "play" and "cube" in wanted)

    def _takes_action(self, event: Event) -> bool:
        if isinstance(event.statement, CubeAction):
            return self._takes_kind("double" if event.statement.call is Call.DOUBLES else "take")
        if self.rolls and not (event.play and event.play.roll.pair in self.rolls):
            return False
        if self.picks and pick_of(event) not in self.picks:
            return False
        # A turn may also be a decision not to double.
        return self._takes_kind("play") or (self._takes_kind("double") and event.before.may_double)

    def _takes_stakes(self, table: Situation) -> bool:
        if self.away:
            if not (aways := aways_of(table)):
                return False
            if any(each not in (None, away) for each, away in zip(self.away, aways, strict=True)):
                return False
        if self.scores and score_kind(table) not in self.scores:
            return False
        return not self.cube_owner or self.cube_owner == owner_of(table)

    def _takes_board(self, table: Situation) -> bool:
        (us, them), theirs = table.position, table.holdings.hands[table.player.opponent]
        for wanted, hand in ((self.holds, table.hand), (self.opponent_holds, theirs)):
            if wanted and any(hand.count(pair) < wanted.count(pair) for pair in wanted):
                return False
        if self.has and not _shows(self.has, us, them):
            return False
        if self.opponent_has and not _shows(self.opponent_has, them, us):
            return False
        if not (self.plans or self.side):
            return True
        name, side = plan_of(table)
        return (not self.plans or name in self.plans) and self.side in (None, side or BOTH)

    def takes_event(self, event: Event) -> bool:
        """Whether it may hold a decision that is wanted."""
        table = table_for(event)
        return self._takes_action(event) and self._takes_stakes(table) and self._takes_board(table)

    def takes(self, decision: Decision) -> bool:
        """For a decision of an event that is taken, whatever it loses."""
        return self._takes_kind(kind_of(decision))

    def takes_loss(self, decision: Decision) -> bool:
        if round(decision.loss, 4) < self.min_loss:
            return False
        kind = kind_of(decision)
        if not self.kinds or kind in self.kinds or decision.kind in self.kinds:
            return True
        losses, least = kinds_of(decision), max(self.min_loss, LEAST_LOSS)
        return any(round(losses.get(each, 0), 4) >= least for each in self.kinds)
