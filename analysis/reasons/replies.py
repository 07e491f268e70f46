"""What the opponent does after a poor play, and could not do after the better one.

The replies are the engine's. Every point is numbered as the player who decides sees it.
"""

from collections import Counter
from typing import NamedTuple

from blotbook.analysis.engine.advice import Reply
from blotbook.analysis.rules.position import HOME, Play, Position, opposite
from blotbook.analysis.themes.prospects import KEY_POINTS, has_contact, has_escaped
from blotbook.notation.actions import BAR, OFF, Pair, pair_name
from blotbook.notation.wording import counted, listed, the_points

# A few rolls are blamed if they account for this share of the loss.
_MOST_OF_IT = 0.6
_MOST_NAMED = 4
# What a reply can achieve, the weightiest first, with the words to use where no point is named.
_KINDS = {
    "wins": "bears off the rest",
    "hits": "hits",
    "attacks": "attacks",
    "enters": "enters",
    "anchors": "anchors",
    "points": "makes a key point",
    "escapes": "escapes",
    "saves": "saves the gammon",
}


def effects(before: Position, reply: Play) -> dict[str, str]:
    """What a reply achieves, by kind, the weightiest first. `before` is as the replier sees it."""
    after, found = reply.after, {}
    if after.us.all_off:
        found["wins"] = _KINDS["wins"]
    # A hit in the replier's own home costs the other few pips, and so is of another kind.
    if hits := before.points_hit_in(after):
        kind = "hits" if max(hits) > HOME else "attacks"
        found[kind] = f"hits on {the_points([*map(opposite, hits)])}"
    if not has_contact(before):
        return found
    if before.us.counts[BAR] and not after.us.counts[BAR]:
        found["enters"] = _KINDS["enters"]
    # In power-transfer a point is held by its power, and not by two pieces.
    if before.us.faces:
        return found
    made = [point for point in KEY_POINTS if before.us.counts[point] < 2 <= after.us.counts[point]]
    if anchors := [point for point in made if point >= opposite(HOME + 1)]:
        found["anchors"] = f"anchors on {the_points([opposite(anchors[0])])}"
    elif made:
        found["points"] = f"makes {the_points([opposite(made[0])])}"
    if has_escaped(after) and not has_escaped(before):
        found["escapes"] = _KINDS["escapes"]
    if after.us.counts[OFF] > before.us.counts[OFF] == 0 and before.them.counts[OFF]:
        found["saves"] = _KINDS["saves"]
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

    def share_of(self, kind: str) -> float:
        """Of the replies that have an effect of this kind."""
        doing = (each.weight for each in self.replies if kind in effects(self.faced, each.play))
        return sum(doing) / max(sum(each.weight for each in self.replies), 1)


class _Roll(NamedTuple):
    pair: Pair
    # Its chances in 36, and what it adds to the difference between the two plays.
    ways: float
    cost: float
    # The effects after the poor play, and after the better one.
    does: dict[str, str]
    would_do: dict[str, str]


def _rolls(better: Line, poor: Line) -> list[_Roll]:
    """The one that costs the poor play most comes first."""
    whole, rolls = sum(reply.weight for reply in poor.replies), []
    for one, other in zip(poor.replies, better.replies, strict=True):
        share = one.weight / whole
        does = effects(poor.faced, one.play), effects(better.faced, other.play)
        cost = share * (one.equity - other.equity)
        rolls.append(_Roll(one.play.roll.pair, 36 * share, cost, *does))
    return sorted(rolls, key=lambda roll: -roll.cost / roll.ways)


def _names(rolls: list[_Roll]) -> list[str]:
    """Such as "any 6", "51" and "42"."""
    pairs = [*dict.fromkeys(roll.pair for roll in rolls)]
    dice = [d for d in range(6, 0, -1) if all((max(d, e), min(d, e)) in pairs for e in range(1, 7))]
    rest = [pair_name(pair) for pair in pairs if {*pair}.isdisjoint(dice)]
    return [*(f"any {die}" for die in dice), *rest]


def _more_often(kind: str, rolls: list[_Roll], total: float) -> str:
    """A clause, if the poor play allows more effects of this kind, and they explain its loss."""
    new = [roll for roll in rolls if kind in roll.does and kind not in roll.would_do]
    lost = [roll for roll in rolls if kind in roll.would_do and kind not in roll.does]
    more = sum(roll.ways for roll in new) - sum(roll.ways for roll in lost)
    if more <= 0 or sum(roll.cost for roll in new + lost) < total * max(0.5, 1.5 * more / 36):
        return ""
    doing = [roll for roll in rolls if kind in roll.does]
    places = {roll.does[kind] for roll in doing}
    effect = places.pop() if len(places) == 1 else _KINDS[kind]
    ways = sum(roll.ways for roll in doing)
    often, names = f"{counted(round(ways), 'roll')} in 36", _names(new)
    if otherwise := round(ways - more):
        return f"{effect} with {often} instead of {otherwise}, among them {listed(names[:3])}"
    if len(names) > _MOST_NAMED:
        return f"{effect} with {often}, such as {listed(names[:3])}"
    return f"{effect} with {listed(names, 'or')}, which is {often}"


def telling_rolls(better: Line, poor: Line, opponent: str, loss: float) -> str:
    """Names the rolls that make most of the difference, to follow "After the poor play,"."""
    if not (poor.replies and better.replies):
        return ""
    rolls = _rolls(better, poor)
    total = sum(roll.cost for roll in rolls)
    # If the replies account for little of the loss, they do not explain it.
    if total < loss / 3:
        return ""
    for kind in _KINDS:
        # To enter is no gain for an opponent whom only the poor play has hit.
        if kind == "enters" and poor.faced.us.counts[BAR] > better.faced.us.counts[BAR]:
            continue
        if clause := _more_often(kind, rolls, total):
            return f"{opponent} {clause}"
    lost = sum(max(roll.cost, 0.0) for roll in rolls)
    for count in range(1, _MOST_NAMED + 1):
        few = rolls[:count]
        if sum(roll.cost for roll in few) >= _MOST_OF_IT * max(lost, loss):
            return f"most of the loss comes when {opponent} rolls {listed(_names(few), 'or')}"
    return ""
