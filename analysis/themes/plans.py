"""The kind of game that a position is, in the words that players use."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from blotbook.analysis.rules.checkers.family import CHECKERS
from blotbook.analysis.rules.family import Family
from blotbook.analysis.rules.position import HOME, Position, Side, opposite
from blotbook.analysis.rules.power.family import POWER
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, IN, OFF
from blotbook.notation.boards import SETUPS

PLAYING, AGAINST, BOTH = SIDES = ("playing", "against", "both")
# The last point on a player's own side of the board.
_OUTER = 12
# In pips.
_CLEAR_LEAD = 20


class Plan(NamedTuple):
    name: str
    # Whether it is the player's own plan or the opponent's. None where both have the same.
    side: str | None = None

    def __str__(self) -> str:
        return f"against {self.name}" if self.side == AGAINST else self.name


class _Features:
    """What the plans ask of one side, in its own numbering."""

    __slots__ = ("back", "counts", "made", "pips", "rear", "side")

    def __init__(self, side: Side) -> None:
        counts = self.counts = side.counts
        occupied = [place for place, count in enumerate(counts) if count]
        self.side, self.rear = side, occupied[-1]
        self.made = [place for place in occupied if counts[place] > 1 and OFF < place < BAR]
        self.pips = sum([min(place, BAR) * counts[place] for place in occupied])
        # The pieces in the opponent's home board or on the bar.
        self.back = sum(counts[opposite(HOME) : IN])

    @property
    def home_points(self) -> int:
        return sum(point <= HOME for point in self.made)

    @property
    def anchors(self) -> list[int]:
        """In the opponent's home board or on their bar point."""
        return [point for point in self.made if point >= 18]

    def has_prime(self, other: "_Features") -> bool:
        """Four points in a row, or five of six, in front of the other's last checker."""
        ahead = [point for point in self.made if max(opposite(other.rear), 1) < point <= 11]
        fours = any(high - low == 3 for low, high in zip(ahead, ahead[3:], strict=False))
        return fours or any(high - low <= 5 for low, high in zip(ahead, ahead[4:], strict=False))


_Test = Callable[[_Features, _Features], bool]
"""Whether the first side is playing a plan."""


def _has_hit_late(us: _Features, them: _Features) -> bool:
    return us.rear > HOME and them.counts[OFF] > 0 and them.rear > _OUTER


def _contains(us: _Features, them: _Features) -> bool:
    """A straggler that only waits for a last shot is not being contained."""
    far, outside = sum(them.counts[_OUTER + 1 :]), sum(them.counts[HOME + 1 :])
    is_straggling = them.rear >= 18 and far <= 2 and outside <= 4 and not them.anchors
    is_kept = not us.counts[BAR] and (us.pips > them.pips or us.has_prime(them))
    return _has_hit_late(us, them) or (us.rear > HOME and is_straggling and is_kept)


def _plays_a_backgame(us: _Features, them: _Features) -> bool:
    anchors = [point for point in us.anchors if point >= 20]
    return len(anchors) > 1 and us.pips >= them.pips + 50


def _bears_off(us: _Features, them: _Features) -> bool:
    return us.rear <= (_OUTER if us.counts[OFF] else HOME)


def _blitzes(us: _Features, them: _Features) -> bool:
    if max(them.anchors, default=0) > 18 or HOME not in us.made:
        return False
    zone, barred = sum(us.counts[1:12]), them.counts[BAR]
    if barred > 1 and us.home_points > 2:
        return True
    if barred:
        return zone >= 9 and us.home_points + barred >= (4 if them.back > 1 else 5)
    # The attack goes on after the checkers have come in.
    is_strong = zone >= 10 and us.home_points > 2 and not us.counts[BAR]
    return is_strong and them.back > 1 and not us.has_prime(them)


def _has_a_high_anchor(us: _Features, them: _Features) -> bool:
    return them.rear < 18 and min(us.anchors, default=24) <= 22


def _holds(us: _Features, them: _Features) -> bool:
    """It is the side behind in the race that waits for a shot."""
    if _has_a_high_anchor(us, them):
        return us.pips >= them.pips
    return _has_a_high_anchor(them, us) and us.pips >= them.pips + _CLEAR_LEAD


def _breaks_contact(us: _Features, them: _Features) -> bool:
    return us.rear < 18 or _has_a_high_anchor(us, them)


def _holds_a_low_anchor(us: _Features, them: _Features) -> bool:
    return them.rear < 18 and min(us.anchors, default=0) >= 23


def _is_one_back(us: _Features, them: _Features) -> bool:
    ours, theirs = sum(us.counts[18:]), sum(them.counts[18:])
    return ours == 1 and theirs != 1 and (them.rear < 18 or bool(them.anchors))


class _Rule(NamedTuple):
    name: str
    test: _Test
    # Both sides must pass the test.
    is_mutual: bool = False


# In each family, the first rule that fits names the plan.
_RULES: dict[Family, tuple[_Rule, ...]] = {
    CHECKERS: (
        _Rule("containment", _contains),
        _Rule("backgame", _plays_a_backgame),
        _Rule("bearing off against contact", _bears_off),
        _Rule("blitz", _blitzes),
        _Rule("prime against prime", _Features.has_prime, is_mutual=True),
        _Rule("holding game", _holds),
        _Rule("low anchor game", _holds_a_low_anchor),
        _Rule("priming game", _Features.has_prime),
        _Rule(
            "mutual holding game", lambda us, _: min(us.anchors, default=24) <= 21, is_mutual=True
        ),
        _Rule("breaking contact", _breaks_contact, is_mutual=True),
        _Rule("one checker back", _is_one_back),
    ),
    POWER: (
        _Rule("containment", _has_hit_late),
        _Rule("bearing off against contact", _bears_off),
        _Rule("attack", lambda _, them: them.counts[BAR] > 1),
        _Rule("charging game", lambda _, them: bool(them.side.charges)),
        # Players keep their last two dice in the boneyard for long.
        _Rule("opening", lambda us, _: us.counts[IN] > 2, is_mutual=True),
    ),
}
_EVERY_RULE = [rule for rules in _RULES.values() for rule in rules]
PHASES = ("opening", "middle game", "race", "bear-off")
"""The plans that any game may have. The others are kinds of middle game and of ending."""
PLANS = tuple(dict.fromkeys(("opening", *(rule.name for rule in _EVERY_RULE), *PHASES)))
ONE_SIDED = {rule.name for rule in _EVERY_RULE if not rule.is_mutual}
# In the opening, neither side's pip count is further than this from where it started.
_OPENING_PIPS = 40


def _is_opening(sides: tuple[_Features, _Features], start: int) -> bool:
    return all(abs(each.pips - start) <= _OPENING_PIPS and each.home_points < 3 for each in sides)


def _plan(position: Position, family: Family, start: int) -> Plan:
    us, them = sides = _Features(position.us), _Features(position.them)
    if us.rear + them.rear <= BAR:
        return Plan("bear-off" if us.rear <= HOME else "race")
    for name, test, is_mutual in _RULES[family]:
        ours, theirs = test(us, them), test(them, us)
        if ours and theirs:
            return Plan(name)
        if (ours or theirs) and not is_mutual:
            return Plan(name, PLAYING if ours else AGAINST)
    return Plan("opening" if _is_opening(sides, start) else "middle game")


def plan_of(situation: Situation) -> Plan:
    """For the player on turn."""
    rules = situation.rules
    return _plan(situation.position, rules.family, _starting_pips(rules.setup))


@cache
def _starting_pips(setup: str) -> int:
    return sum(min(place, BAR) * count for place, count in SETUPS[setup].items())
