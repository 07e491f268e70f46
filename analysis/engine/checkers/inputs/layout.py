"""The names of a checkers net's inputs, and where each lies."""

from typing import NamedTuple

from blotbook.analysis.engine.checkers.state import HAND_SIZE, TILES
from blotbook.analysis.engine.nets.layout import Layout, offsets
from blotbook.analysis.rules.variants import Variant


class _Board(NamedTuple):
    """One side's checkers. The mover's come first."""

    # On each point: one, two, three or more, and how many beyond three.
    points: int = 4 * 24
    on_bar: int = 1
    two_on_bar: int = 1
    more_on_bar: int = 1
    any_waiting: int = 1
    waiting: int = 1
    any_off: int = 1
    off: int = 1
    nearly_off: int = 1
    odd_left: int = 1
    pips: int = 1
    few_pips: int = 1
    pips_to_home: int = 1
    outside: int = 1
    home_points: int = 1
    prime: int = 1
    # Only where there is contact.
    blocked_rolls: int = 1
    rearmost: int = 1
    anchor: int = 1
    exposed: int = 1
    unused: int = 1


class _Shots(NamedTuple):
    """What the 36 rolls do for the side whose next dice are not yet known."""

    hits: int = 1
    pips_won: int = 1
    double_hits: int = 1
    points_on: int = 1
    covers: int = 1
    pips_lost: int = 1
    dances: int = 1
    unused: int = 1


class _Table(NamedTuple):
    contact: int = 1
    # Each in a race, and then with contact.
    lead: int = 2
    lead_with_pairs: int = 2
    unused: int = 1
    dominoes: int = 1
    blanks: int = 1
    discard: int = 1
    stock_pips: int = 1
    stock_doubles: int = 1
    stock_size: int = 1
    spare: int = 4


class _Ranked(NamedTuple):
    """One held pair."""

    pips: int = 1
    pips_lost: int = 1
    pips_won: int = 1
    makes_point: int = 1


class _Held(NamedTuple):
    """What one side's held pairs are and can do."""

    pairs: int = TILES
    hit_points: int = 24
    made_points: int = 24
    # The largest pair first.
    ranked: int = HAND_SIZE * sum(_Ranked())
    hitting: int = 1
    dancing: int = 1
    any_double_hit: int = 1
    any_points_on: int = 1
    any_moves: int = 1
    any_hits: int = 1
    pips_won: int = 1
    pips: int = 1


class _Comeback(NamedTuple):
    """What one side's held pairs do after the other side's next play."""

    # From the bar, if a pair in view hits it.
    entering: int = 1
    any_enters: int = 1
    any_played_whole: int = 1
    hits_the_hitter: int = 1
    pips_won: int = 1
    # If every point that the pairs in view could make were made.
    shut_out: int = 1
    pips_shut_out: int = 1
    hits_anyway: int = 1


class _Race(NamedTuple):
    one_pair: int = 1
    two_pairs: int = 1
    # Once both sides are home, by the one-sided table.
    bearing_off: int = 1
    turns: int = 2
    turns_ahead: int = 1
    wins: int = 1
    odds: int = 1


BOARD, BOARD_SIZE = offsets(_Board()), sum(_Board())
SHOTS, SHOTS_AT = offsets(_Shots()), 2 * BOARD_SIZE
TABLE, TABLE_AT = offsets(_Table()), SHOTS_AT + sum(_Shots())
HELD, HELD_SIZE, HELD_AT = offsets(_Held()), sum(_Held()), TABLE_AT + sum(_Table())
RANKED, RANKED_SIZE = offsets(_Ranked()), sum(_Ranked())
COMEBACK, COMEBACK_SIZE = offsets(_Comeback()), sum(_Comeback())
COMEBACK_AT = HELD_AT + 2 * HELD_SIZE
RACE, RACE_AT = offsets(_Race()), COMEBACK_AT + 2 * COMEBACK_SIZE
CHOICE_SIZE = RACE_AT + sum(_Race())


def layout(variant: Variant) -> Layout:
    held = (_Held(), _Held(), _Comeback(), _Comeback(), _Race()) if variant.pairs else ()
    return Layout.of(_Board(), _Board(), _Shots(), _Table(), *held)
