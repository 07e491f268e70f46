"""Bear-offs whose winner is already certain from the pairs in view."""

from blotbook.analysis.engine.checkers.kinds import is_race
from blotbook.analysis.engine.checkers.moves import loss_multiple, rearmost
from blotbook.analysis.engine.checkers.state import HAND, HAND_SIZE, HIGH, LOW, NO_PAIR, SIDE
from blotbook.analysis.engine.compiling import Array, kernel
from blotbook.notation.actions import OFF

# A side is packed into one integer, four bits for each of its last twelve points.
_PACKED_POINTS = 12
_NEVER = 99


@kernel
def _after_pair(packed: int, pair: int) -> int:
    """Moves the rearmost checker with each die, which finishes in one turn if anything does."""
    high, low = HIGH[pair], LOW[pair]
    for move in range(4 if high == low else 2):
        die = low if move % 2 else high
        if packed and die:
            rear = _PACKED_POINTS
            while not packed >> 4 * rear:
                rear -= 1
            packed -= 1 << 4 * rear
            if rear > die:
                packed += 1 << 4 * (rear - die)
    return packed


@kernel
def _fewest_moves(state: Array, side: int) -> int:
    """How many sixes would bear everything off."""
    moves = 0
    for point in range(1, 27):
        moves += state[side + point] * ((point + 5) // 6)
    return moves


@kernel
def _turns_at_most(state: Array, side: int) -> int:
    """In how many turns the pairs in view are sure to bear everything off."""
    if rearmost(state, side) > _PACKED_POINTS:
        return _NEVER
    packed, moves = 0, _fewest_moves(state, side)
    for point in range(1, _PACKED_POINTS + 1):
        packed += int(state[side + point]) << 4 * point
    for index in range(side + HAND, side + HAND + HAND_SIZE):
        if state[index] != NO_PAIR:
            moves -= 4 if HIGH[state[index]] == LOW[state[index]] else 2
    if moves > 0:
        return _NEVER
    fewest = _NEVER
    for first in range(HAND_SIZE):
        for direction in (1, 2):
            left, turns = packed, 0
            for turn in range(HAND_SIZE):
                pair = state[side + HAND + (first + direction * turn) % HAND_SIZE]
                if left and pair != NO_PAIR:
                    left, turns = _after_pair(left, pair), turns + 1
            if not left:
                fewest = min(fewest, turns)
    return fewest


@kernel
def _turns_at_least(state: Array, side: int, first_moves: int) -> int:
    """How many turns it takes even with double sixes after the first."""
    return 1 + max(_fewest_moves(state, side) - first_moves + 3, 0) // 4


@kernel
def certain_points(after: Array) -> int:
    """The mover's result, 1 to 3 or as much below zero, if no dice can change it. Otherwise 0."""
    if not after[OFF] and not after[SIDE + OFF]:
        return 0
    our_rear, their_rear = rearmost(after, 0), rearmost(after, SIDE)
    if not our_rear:
        return loss_multiple(after, SIDE)
    if our_rear + their_rear > 25:
        return 0
    if after[SIDE + HAND] == NO_PAIR:
        # With no dice in view, only three pips are sure to come off.
        pips = after[SIDE + 1] + 2 * after[SIDE + 2] + 3 * after[SIDE + 3]
        return (
            -loss_multiple(after, 0) if their_rear <= 3 and pips <= 3 and after[SIDE + 1] < 3 else 0
        )
    theirs = _turns_at_most(after, SIDE)
    if theirs == 1:
        return -loss_multiple(after, 0)
    if after[OFF] and theirs <= _turns_at_least(after, 0, 4):
        return -1
    first_moves = 2
    for i in range(SIDE + HAND, SIDE + HAND + HAND_SIZE):
        if after[i] != NO_PAIR and HIGH[after[i]] == LOW[after[i]]:
            first_moves = 4
    soonest = _turns_at_least(after, SIDE, first_moves)
    if their_rear <= _PACKED_POINTS:
        soonest = max(soonest, 2)
    return 1 if after[SIDE + OFF] and _turns_at_most(after, 0) < soonest else 0


@kernel
def is_ending(after: Array) -> bool:
    """Whether contact is over and one side needs only a few more turns."""
    if not rearmost(after, 0) or not is_race(after):
        return False
    return min(_turns_at_least(after, 0, 4), _turns_at_least(after, SIDE, 4)) <= 2
