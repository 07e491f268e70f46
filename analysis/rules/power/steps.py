"""A turn of Dice Power Transfer, one step at a time. Rule numbers are those of docs/rules.md."""

from collections.abc import Iterator
from typing import NamedTuple

from blotbook.analysis.rules.position import (
    BUTTON_KIND,
    BUTTON_NAMES,
    POINTS,
    Hop,
    Lift,
    Position,
    Shift,
    Side,
    Step,
    fits,
    opposite,
)
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.rulings import Foul, on_place
from blotbook.notation.actions import BAR, IN, OFF, Charge, Piece, Roll
from blotbook.notation.diagnostics import Code
from blotbook.notation.wording import counted

LETTERS = "ab"
SENDS, RECEIVES = -1, 1


class Thrown(NamedTuple):
    """A thrown die: what its current set shows, and how many sets it has yet to play."""

    value: int
    sets: int
    thrown: int
    red: bool = False
    direction: int = 0
    # The current set has traded pips, and so must be played (P21).
    bound: bool = False

    def spent(self) -> "Thrown":
        return Thrown(self.thrown, self.sets - 1, self.thrown, self.red, self.direction)


def without(stack: tuple[int, ...], face: int) -> tuple[int, ...]:
    index = stack.index(face)
    return stack[:index] + stack[index + 1 :]


def find(us: Side, piece: Piece) -> Piece:
    """The die that a written piece names, with its face filled in."""
    place, face = piece
    stack = us.faces[place] if place < IN else ()
    if not stack:
        raise Foul(Code.NO_PIECE, f"{{us}} has no die in play {on_place(place)}")
    if face in stack:
        return piece
    if not face and stack[0] == stack[-1]:
        return Piece(place, stack[0])
    shown = " ".join(map(str, stack))
    if face:
        raise Foul(Code.NO_PIECE, f"{{us}} has no {face} {on_place(place)}, only {shown}")
    message = f"{{us}} has {shown} {on_place(place)}: say which, as in {Piece(place, stack[-1])}"
    raise Foul(Code.AMBIGUOUS_MOVE, message)


def refaced(us: Side, piece: Piece, change: int, house: House) -> Side:
    """Our side after a die gains or loses pips, less the buttons that this answers (P26)."""
    face = piece.face + change
    if not 1 <= face <= 6:
        bound = "above six" if change > 0 else "below one"
        raise Foul(Code.TRANSFER_RANGE, f"the die {on_place(piece.place)} cannot go {bound}")
    stack = (*without(us.faces[piece.place], piece.face), face)
    us = us.with_stack(piece.place, stack)
    if us.charges and not house.declared_answers:
        left = (c for c in us.charges if c.point != piece.place or not fits(stack, c.button))
        us = us._replace(charges=tuple(left))
    return us


def carried(position: Position, hop: Hop) -> Position:
    """The position after a hop, whatever the thrown dice show. A stronger stack still blocks."""
    us, them = position
    if hop.source == IN:
        if not us.counts[IN]:
            raise Foul(Code.NO_PIECE, "{us}'s boneyard is empty")
        us = us.with_count(IN, -1)
    else:
        us = us.with_stack(hop.source, without(us.faces[hop.source], hop.face))
    group = [hop.face]
    for piece in hop.pickups:
        place, face = find(us, piece)
        us = us.with_stack(place, without(us.faces[place], face))
        group.append(face)
    if hop.target == OFF:
        return Position(us.with_count(OFF, len(group)), them)
    point = opposite(hop.target)
    if stack := them.faces[point]:
        if sum(group) < sum(stack):
            if len(group) > 1:
                power = f"{'+'.join(map(str, sorted(group)))} is {sum(group)}"
            else:
                power = f"the power is only a {hop.face}"
            message = f"{power} against a stack of {sum(stack)} on the {hop.target}-point"
            raise Foul(Code.BLOCKED, message)
        them = them.with_stack(point, ()).with_stack(BAR, them.faces[BAR] + stack)
        them = them._replace(charges=tuple(c for c in them.charges if c.point != point))
    return Position(us.with_stack(hop.target, (*us.faces[hop.target], *group)), them)


def charged(position: Position, charge: Charge, house: House) -> Position:
    """The position after a button is put on an opposing stack (P23, P24)."""
    us, them = position
    point, kind = opposite(charge.point), BUTTON_KIND[charge.button]
    if not them.faces[point]:
        raise Foul(Code.BAD_CHARGE, f"{{them}} has no dice on the {charge.point}-point to charge")
    if not us.buttons[kind]:
        raise Foul(Code.NO_BUTTON, f"{{us}} has used all three {BUTTON_NAMES[kind]} buttons")
    high_low, even_odd = us.buttons
    us = us._replace(buttons=(high_low, even_odd - 1) if kind else (high_low - 1, even_odd))
    if house.declared_answers or not fits(them.faces[point], charge.button):
        them = them._replace(charges=(*them.charges, Charge(charge.button, point)))
    return Position(us, them)


def lifted(position: Position, point: int, house: House) -> Position:
    """The position after the oldest button on one of our points is declared answered."""
    us, them = position
    if not house.declared_answers:
        raise Foul(Code.BAD_CHARGE, "a charge is answered by transfers, and that is not written")
    oldest = next((i for i, charge in enumerate(us.charges) if charge.point == point), None)
    if oldest is None:
        raise Foul(Code.BAD_CHARGE, f"there is no button on {{us}}'s {point}-point to answer")
    return Position(us._replace(charges=us.charges[:oldest] + us.charges[oldest + 1 :]), them)


class Throw(NamedTuple):
    """A turn in progress. Each step returns the next state or raises `Foul`."""

    position: Position
    dice: tuple[Thrown, ...]
    house: House

    def take(self, step: Step) -> "Throw":
        if type(step) is Hop:
            return self.hop(step)
        if type(step) is Shift:
            return self.shift(step)
        if isinstance(step, Lift):
            return self._replace(position=lifted(self.position, step.point, self.house))
        assert isinstance(step, Charge)
        self._require_clear_bar("placing a charge")
        return self._replace(position=charged(self.position, step, self.house))

    def _require_clear_bar(self, doing: str) -> None:
        if count := self.position.us.counts[BAR]:
            dice = counted(count, "die", "dice")
            raise Foul(Code.BAR_FIRST, f"{{us}} must enter {dice} from the bar before {doing}")

    def shift(self, shift: Shift) -> "Throw":
        us, them = self.position
        dice = list(self.dice)
        ends = ((shift.source, SENDS), (shift.target, RECEIVES))
        for end, direction in ends:
            if isinstance(end, int):
                self._check_partner(end, direction)
            elif end.place != BAR:
                self._require_clear_bar("a transfer with the board")
        for end, direction in ends:
            if isinstance(end, int):
                dice[end] = self._turned(end, direction)
            else:
                us = refaced(us, end, direction, self.house)
        return Throw(Position(us, them), tuple(dice), self.house)

    def _check_partner(self, index: int, direction: int) -> None:
        if index >= len(self.dice):
            raise Foul(Code.DIE_SPENT, "only one die was thrown, so there is no b")
        die, letter = self.dice[index], LETTERS[index]
        if not die.sets:
            raise Foul(Code.DIE_SPENT, f"die {letter} has already been played")
        if die.direction == -direction:
            did, does = ("received", "send") if direction == SENDS else ("sent", "receive")
            message = f"die {letter} has {did} pips this turn, so it cannot {does} any"
            raise Foul(Code.TRANSFER_DIRECTION, message)

    def _turned(self, index: int, direction: int) -> Thrown:
        value, sets, thrown, red, _, _ = self.dice[index]
        die = Thrown(value + direction, sets, thrown, red, direction, not self.house.free_pass)
        if die.value == 0 and self.house.last_pip:
            return die.spent()
        if not 1 <= die.value <= 6:
            bound = "above six" if die.value else "below one"
            raise Foul(Code.TRANSFER_RANGE, f"die {LETTERS[index]} cannot go {bound}")
        return die

    def target(self, source: int, value: int) -> int:
        """Where a value takes a die from a place. Beyond the last point it is zero or less."""
        return (source if source < BAR else BAR - self.house.enter_24) - value

    def hop(self, hop: Hop) -> "Throw":
        """Plays a thrown die's current set. The hop's target must be where that leads."""
        us, them = self.position
        die = self.dice[hop.die]
        if hop.source != BAR:
            self._require_clear_bar("any other move")
        if hop.source == IN and die.red and us.counts[IN]:
            message = f"die {LETTERS[hop.die]} is red: it may lend its move, but never enters"
            raise Foul(Code.RED_DIE, message)
        if hop.target == OFF:
            self._check_bear_off(hop, die.value)
        for place, _ in hop.pickups:
            if not hop.target < place < min(hop.source, BAR):
                message = f"a die {on_place(place)} is not between this move's start and landing"
                raise Foul(Code.BAD_PICKUP, message)
        if us.charges:
            touched = (hop.source, hop.target, *(piece.place for piece in hop.pickups))
            for button, point in us.charges:
                if point in touched:
                    message = f"the {button} charge on {{us}}'s {point}-point is not answered"
                    raise Foul(Code.CHARGED_POINT, message)
        after = carried(self.position, hop)
        if hop.pickups and after.them is them and not self.house.free_tandem:
            message = (
                f"a move with pick-ups must hit, and {{them}} is not on the {hop.target}-point"
            )
            raise Foul(Code.BAD_PICKUP, message)
        dice = (die.spent(), *self.dice[1:]) if hop.die == 0 else (self.dice[0], die.spent())
        return Throw(after, dice, self.house)

    def _check_bear_off(self, hop: Hop, value: int) -> None:
        us = self.position.us
        if not us.all_home:
            where = "in the boneyard" if us.counts[IN] else on_place(us.rearmost)
            raise Foul(Code.BAD_BEAR_OFF, f"{{us}} cannot bear off with a die {where}")
        if hop.pickups:
            raise Foul(Code.BAD_BEAR_OFF, "dice are borne off one at a time, without pick-ups")
        if value > hop.source < us.rearmost:
            message = (
                f"a {value} cannot bear off from the {hop.source}-point "
                f"while {{us}} has a die {on_place(us.rearmost)}"
            )
            raise Foul(Code.BAD_BEAR_OFF, message)

    def plain_hops(self) -> Iterator[Hop]:
        """The hops without pick-ups that the current sets reach, legal or not."""
        us = self.position.us
        for index, die in enumerate(self.dice):
            if not die.sets:
                continue
            for source in (BAR,) if us.counts[BAR] else (IN, *POINTS):
                if us.counts[source]:
                    target = max(self.target(source, die.value), OFF)
                    for face in (die.value,) if source == IN else dict.fromkeys(us.faces[source]):
                        yield Hop(source, target, face, (), index)

    def allows(self, step: Step) -> "Throw | None":
        try:
            return self.take(step)
        except Foul:
            return None

    def owed(self) -> Hop | None:
        """A move that keeps the turn from ending here, if there is one (P21)."""
        return next((hop for hop in self.plain_hops() if self.allows(hop)), None)

    def dodged(self) -> list[int]:
        """The thrown dice whose sets have traded pips, and have yet to be played (P21)."""
        bound = [index for index, die in enumerate(self.dice) if die.bound]
        return [] if bound and self.position.us.all_off else bound

    def may_end(self) -> bool:
        return not (self.dodged() or self.owed())


def red_choices(position: Position, roll: Roll) -> list[Roll]:
    """The roll with its red dice marked, in each way that the record leaves open (P3)."""
    boneyard = position.us.counts[IN]
    shortfall = max(len(roll.dice) - boneyard, 0)
    if len(roll.red) > shortfall:
        dice = counted(boneyard, "die", "dice")
        red = "only one thrown die is" if shortfall else "no thrown die is"
        raise Foul(Code.RED_DIE, f"{{us}} has {dice} in the boneyard, so {red} red")
    if not boneyard:
        return [Roll(roll.dice)]
    if shortfall and not roll.red:
        return [Roll(roll.dice, (1,)), Roll(roll.dice, (0,))]
    return [roll]


def throw(position: Position, roll: Roll, house: House) -> Throw:
    """The start of a turn. With an empty boneyard nothing enters, so red needs no mark."""
    sets = 2 if roll.is_double else 1
    dice = tuple(Thrown(value, sets, value, i in roll.red) for i, value in enumerate(roll.dice))
    return Throw(position, dice, house)
