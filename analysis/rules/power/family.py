"""The family of Dice Power Transfer, whose pieces are dice."""

from collections.abc import Iterator, Sequence
from itertools import islice

from blotbook.analysis.rules.family import Actions, Family
from blotbook.analysis.rules.position import BUTTON_KIND, BUTTONS, Play, Position, Shift, Side
from blotbook.analysis.rules.power.deadlock import is_deadlocked
from blotbook.analysis.rules.power.house import HOUSE_RULES, House
from blotbook.analysis.rules.power.judge import completions, judge
from blotbook.analysis.rules.power.plays import legal_plays, notate
from blotbook.analysis.rules.power.steps import red_choices
from blotbook.analysis.rules.rulings import Foul, on_place
from blotbook.notation.actions import BAR, IN, OFF, Charge, Move, Roll
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import Has


def _same_moves(first: Play, second: Play) -> bool:
    return all(a.counts == b.counts for a, b in zip(first.after, second.after, strict=True))


def _same_but_charges(first: Play, second: Play) -> bool:
    same_dice = all(a.faces == b.faces for a, b in zip(first.after, second.after, strict=True))
    return same_dice and sorted(first.after.us.charges) == sorted(second.after.us.charges)


def _unused(has: Has, kind: int) -> int:
    left = BUTTONS - sum(BUTTON_KIND[charge.button] == kind for charge in has.charges)
    stated = has.buttons[kind]
    if left < (stated or 0):
        message = "{us} has only three buttons of each kind, placed and unused together"
        raise Foul(Code.BAD_POSITION, message)
    return left if stated is None else stated


class _PowerDice(Family):
    name, pieces, waiting = "power", "dice", "in the boneyard"
    buttons, red_dice, house_rules = BUTTONS, True, HOUSE_RULES
    most_listed, compared, runners_up, has_transfers = 200, 2, 6, True
    # Rollouts find that half of the smaller losses are no loss at all.
    least_doubtful = 0.08
    loss_parts = ("transfer", "move", "charge")
    nearest_first = (
        ("charge", _same_but_charges),
        ("transfer", _same_moves),
        ("move", lambda a, b: True),
    )

    is_deadlocked = staticmethod(is_deadlocked)
    judge = staticmethod(judge)
    legal_plays = staticmethod(legal_plays)
    notate = staticmethod(notate)
    next_moves = staticmethod(completions)

    def side(self, counts: tuple[int, ...], has: Has) -> Side:
        faces: list[list[int]] = [[] for _ in range(BAR + 1)]
        for (place, face), count in has.pieces:
            if not face and place not in (OFF, IN):
                message = f"the die {on_place(place)} needs its face, as in 4@13"
                raise Foul(Code.BAD_POSITION, message)
            if face and place != IN:
                faces[place] += [face] * count
        stacks = tuple(tuple(sorted(stack)) for stack in faces)
        return Side(counts, stacks, (), (_unused(has, 0), _unused(has, 1)))

    def forgets_waiting(self, side: Side, has: Has) -> bool:
        stated = any(piece.place in (IN, OFF) for piece, _ in has.pieces)
        return side.counts[OFF] > 0 and not (side.all_home or stated)

    def plain_roll(self, roll: Roll) -> Roll:
        """The order tells a from b."""
        return roll

    def marked_roll(self, position: Position, roll: Roll) -> Roll:
        return red_choices(position, roll)[0]

    def may_be_stuck(self, position: Position) -> bool:
        return bool(position.us.counts[BAR] or position.us.charges)

    def rewrites(
        self, position: Position, roll: Roll, written: Actions, house: House
    ) -> Iterator[Actions]:
        """There are too many turns to try them all, so this only adds or replaces one move."""
        moves = [index for index, action in enumerate(written) if isinstance(action, Move)]
        for index in (len(written), *moves):
            for move in self.next_moves(position, roll, written[:index], house):
                yield (*written[:index], move, *written[index + 1 :])

    def worth_listing(self, ranked: Sequence[Play], count: int) -> list[int]:
        """Turns that move differently, and the best without transfers and without charges."""
        chosen: list[int] = []
        for index, play in enumerate(ranked):
            if len(chosen) < count and not any(_same_moves(play, ranked[i]) for i in chosen):
                chosen.append(index)
        for kind in (Shift, Charge):
            chosen += islice((i for i, p in enumerate(ranked) if kind not in map(type, p.steps)), 1)
        return sorted(set(chosen))


POWER = _PowerDice()
