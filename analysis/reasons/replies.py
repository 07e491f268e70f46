"""What the opponent does after a poor play, and could not do after the better one."""

from collections import Counter
from typing import NamedTuple

from blotbook.analysis.engine.advice import Reply
from blotbook.analysis.reasons.claims import FAIR_PART, Claim, Sequel
from blotbook.analysis.rules.position import HOME, Play, Position, opposite
from blotbook.analysis.themes.prospects import KEY_POINTS, Deed, has_contact, has_escaped
from blotbook.notation.actions import BAR, OFF, Pair

# A few rolls are blamed if they account for this share of the loss.
_MOST_OF_IT = 0.6
MOST_NAMED = 4
# Something is said to happen more often only if this share of the rolls that do it are new.
_CLEARLY_MORE = 0.2


def effects(before: Position, reply: Play) -> dict[Deed, tuple[int, ...]]:
    """What a reply achieves and where, the weightiest first. `before` is as the replier sees it."""
    after, found = reply.after, dict[Deed, tuple[int, ...]]()
    if after.us.all_off:
        found[Deed.WIN] = ()
    if hits := before.points_hit_in(after):
        found[Deed.HIT if max(hits) > HOME else Deed.ATTACK] = tuple(map(opposite, hits))
    if not has_contact(before):
        return found
    if before.us.counts[BAR] and not after.us.counts[BAR]:
        found[Deed.ENTER] = ()
    # In power-transfer a point is held by its power, and not by two pieces.
    if before.us.faces:
        return found
    made = [point for point in KEY_POINTS if before.us.counts[point] < 2 <= after.us.counts[point]]
    if anchors := [point for point in made if point >= opposite(HOME + 1)]:
        found[Deed.ANCHOR] = (opposite(anchors[0]),)
    elif made:
        found[Deed.MAKE] = (opposite(made[0]),)
    if has_escaped(after) and not has_escaped(before):
        found[Deed.ESCAPE] = ()
    if after.us.counts[OFF] > before.us.counts[OFF] == 0 and before.them.counts[OFF]:
        found[Deed.SAVE_GAMMON] = ()
    return found


class Line(NamedTuple):
    """A play with the engine's replies: one for each roll, or for each of the player's re-rolls."""

    play: Play
    replies: list[Reply]

    @property
    def faced(self) -> Position:
        """As the opponent sees it."""
        return self.play.after.flipped()

    @property
    def likeliest(self) -> Play | None:
        """Where the opponent's dice are in view: the reply that is best after most re-rolls."""
        weights, plays = Counter[tuple[Pair, Position]](), {}
        for weight, play, _ in self.replies:
            plays[play.roll.pair, play.after] = play
            weights[play.roll.pair, play.after] += int(weight)
        return plays[weights.most_common(1)[0][0]] if plays else None

    @property
    def reached(self) -> Position:
        """The player's position after the likeliest reply."""
        reply = self.likeliest
        return reply.after.flipped() if reply else self.play.after

    def share_of(self, deed: Deed) -> float:
        doing = (each.weight for each in self.replies if deed in effects(self.faced, each.play))
        return sum(doing) / max(sum(each.weight for each in self.replies), 1)


class _Roll(NamedTuple):
    pair: Pair
    # Its chances in 36, and what it adds to the difference between the two plays.
    ways: float
    cost: float
    # The effects after the poor play, and after the better one.
    does: dict[Deed, tuple[int, ...]]
    would_do: dict[Deed, tuple[int, ...]]


def _rolls(better: Line, poor: Line) -> list[_Roll]:
    """The one that costs the poor play most comes first."""
    whole, rolls = sum(reply.weight for reply in poor.replies), []
    for one, other in zip(poor.replies, better.replies, strict=True):
        share = one.weight / whole
        does = effects(poor.faced, one.play), effects(better.faced, other.play)
        cost = share * (one.equity - other.equity)
        rolls.append(_Roll(one.play.roll.pair, 36 * share, cost, *does))
    return sorted(rolls, key=lambda roll: -roll.cost / roll.ways)


def _pairs(rolls: list[_Roll]) -> tuple[Pair, ...]:
    return tuple(dict.fromkeys(roll.pair for roll in rolls))


def _more_often(deed: Deed, rolls: list[_Roll], total: float) -> Claim | None:
    """If the poor play allows this deed more often, and that explains its loss."""
    new = [roll for roll in rolls if deed in roll.does and deed not in roll.would_do]
    lost = [roll for roll in rolls if deed in roll.would_do and deed not in roll.does]
    more = sum(roll.ways for roll in new) - sum(roll.ways for roll in lost)
    if more < 0.5 or sum(roll.cost for roll in new + lost) < total * max(0.5, 1.5 * more / 36):
        return None
    doing = [roll for roll in rolls if deed in roll.does]
    places, ways = {roll.does[deed] for roll in doing}, sum(roll.ways for roll in doing)
    if more < _CLEARLY_MORE * ways:
        return None
    points, counts = places.pop() if len(places) == 1 else (), (round(ways), round(ways - more))
    return Claim(Sequel.MORE_ROLLS, points, *counts, pairs=_pairs(new), deed=deed)


def telling_rolls(better: Line, poor: Line, loss: float) -> Claim | None:
    """The rolls that make most of the difference."""
    if not (poor.replies and better.replies):
        return None
    rolls = _rolls(better, poor)
    total = sum(roll.cost for roll in rolls)
    if total < FAIR_PART * loss:
        return None
    for deed in Deed:
        # To enter is no gain for an opponent whom only the poor play has hit.
        if deed is Deed.ENTER and poor.faced.us.counts[BAR] > better.faced.us.counts[BAR]:
            continue
        if claim := _more_often(deed, rolls, total):
            return claim
    lost = sum(max(roll.cost, 0.0) for roll in rolls)
    for count in range(1, MOST_NAMED + 1):
        if sum(roll.cost for roll in rolls[:count]) >= _MOST_OF_IT * max(lost, loss):
            return Claim(Sequel.COSTLY_ROLLS, pairs=_pairs(rolls[:count]))
    return None
