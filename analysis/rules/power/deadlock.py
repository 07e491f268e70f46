"""Whether neither player could move a die with any throw (P30)."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import product

from blotbook.analysis.rules.position import FITS, POINTS, Hop, Position, Side, opposite
from blotbook.analysis.rules.power.house import House
from blotbook.analysis.rules.power.plays import next_moves, next_shifts
from blotbook.analysis.rules.power.steps import Throw, red_choices, throw
from blotbook.notation.actions import BAR, IN, OFF, Piece, Roll

# A position that takes more states than this to decide is not called a deadlock.
_MOST_STATES = 20_000


def is_deadlocked(position: Position, house: House) -> bool:
    views = position, position.flipped()
    singles = (state for view in views for state in _singles(view, house))
    if position.us.all_off or position.them.all_off or any(state.owed() for state in singles):
        return False
    return all(_is_shut_out(view, house) for view in views)


def _singles(position: Position, house: House) -> Iterator[Throw]:
    return (throw(position, Roll((value,)), house) for value in range(1, 7))


@lru_cache(maxsize=64)
def _is_shut_out(position: Position, house: House) -> bool:
    hops = (hop for state in _singles(position, house) for hop in state.plain_hops())
    places = {place for hop in hops for place in _helping_places(position, hop, house)}
    if not places:
        return True
    search = _Search(position, house)
    if search.could_move(places):
        return False
    # A move that could be begun may need pips from elsewhere for the other die's sake.
    return not (search.began and search.could_move((BAR, *POINTS)))


def _could_free(us: Side, point: int, pips: int, house: House) -> bool:
    """Whether this many pips might answer every button on a point."""
    if point == IN:
        return True
    stack = us.faces[point]
    buttons = {c.button for c in us.charges if c.point == point and not house.declared_answers}
    needs = {
        button: sum(min(abs(face - fitting) for fitting in FITS[button]) for face in stack)
        for button in buttons
    }
    # Every die has to change between answering one side of a button and the other.
    sides = (pair for pair in (("high", "low"), ("even", "odd")) if buttons.issuperset(pair))
    turned = (min(needs[one], needs[other]) + len(stack) for one, other in sides)
    return max([0, *needs.values(), *turned]) <= (0 if us.counts[BAR] else pips)


def _helping_places(position: Position, hop: Hop, house: House) -> list[int]:
    """Where transfers might make a move possible. Nowhere, if even all the pips could not."""
    us, them = position
    pips = 24 if house.last_pip else 10
    if hop.target == OFF and not us.all_home:
        return []
    if not all(_could_free(us, end, pips, house) for end in (hop.source, hop.target)):
        return []
    defence = sum(them.faces[opposite(hop.target)]) if hop.target else 0
    between = range(hop.target + 1, min(hop.source, BAR)) if defence else ()
    passed = [point for point in between if _could_free(us, point, pips, house)]
    faces = [hop.face, *(face for point in passed for face in us.faces[point])]
    # A die on the bar is the only one that can gain pips, and one that enters gains none.
    first = 1 if hop.source == IN else 0
    gaining = faces[:1] if us.counts[BAR] else faces[first:]
    if sum(faces) + min(sum(6 - face for face in gaining), pips) < defence:
        return []
    return [hop.source, hop.target, *passed]


class _Search:
    """Looks through every throw for a whole legal turn in which a die moves."""

    def __init__(self, position: Position, house: House) -> None:
        rolls = (Roll((a, b)) for a, b in product(range(1, 7), repeat=2) if a >= b)
        marked = (each for roll in rolls for each in red_choices(position, roll))
        self.starts = [throw(position, roll, house) for roll in marked]
        self.began = False

    def could_move(self, places: Collection[int]) -> bool:
        """Before the first move, pips are traded only with these places."""
        waiting = [(state, False) for state in self.starts]
        seen = set(waiting)
        while waiting and len(seen) < _MOST_STATES:
            state, moved = waiting.pop()
            self.began |= moved
            if moved and state.may_end():
                return True
            shifts = (
                shift
                for shift in next_shifts(state)
                if moved or all(end.place in places for end in shift if type(end) is Piece)
            )
            for step in (*shifts, *next_moves(state)):
                if after := state.allows(step):
                    reached = after, moved or type(step) is Hop
                    if reached not in seen:
                        seen.add(reached)
                        waiting.append(reached)
        return bool(waiting)
