"""The names of a power-transfer net's inputs, and where each lies."""

from typing import NamedTuple

from blotbook.analysis.engine.nets.layout import Layout, offsets
from blotbook.analysis.rules.power.house import HOUSE_RULES
from blotbook.analysis.rules.variants import Variant


class _Stack(NamedTuple):
    """One side's dice on one point."""

    occupied: int = 1
    more_dice: int = 1
    power: int = 1
    # No single die can hit it.
    strong: int = 1
    more_power: int = 1
    danger: int = 1
    charged: int = 1
    answer_pips: int = 1


class _Side(NamedTuple):
    """The mover comes first."""

    stacks: int = 24 * sum(_Stack())
    worst_loss: int = 1
    exposed: int = 1
    wall: int = 1
    strong_points: int = 1
    home_power: int = 1
    faces: int = 6
    spare_pips: int = 1
    on_bar: int = 1
    two_on_bar: int = 1
    more_on_bar: int = 1
    bar_power: int = 1
    in_boneyard: int = 1
    two_in_boneyard: int = 1
    boneyard: int = 1
    any_off: int = 1
    off: int = 1
    nearly_off: int = 1
    even_off: int = 1
    pips: int = 1
    few_pips: int = 1
    outside: int = 1
    rearmost: int = 1
    # Each for High/Low, and then for Even/Odd.
    buttons: int = 2
    any_buttons: int = 2
    charges: int = 1
    # The pips that the answers take, by the way that they must go.
    answers_up: int = 1
    answers_down: int = 1
    answers_either: int = 1
    worst_answer: int = 1


class _Table(NamedTuple):
    contact: int = 1
    # Each in a race, and then with contact.
    lead: int = 2
    lead_with_faces: int = 2
    spare: int = 3


class _Way(NamedTuple):
    """What lies in one side's way."""

    # Entry points that its strongest waiting die can land on: as it is, and with all possible help.
    entries: int = 1
    helped_entries: int = 1
    shut_out: int = 1
    weakest_entry: int = 1
    # In the six points ahead of its rearmost die on the board.
    strong_ahead: int = 1
    power_ahead: int = 1


class _House(NamedTuple):
    rules: int = len(HOUSE_RULES)
    spare: int = 3


class _Shots(NamedTuple):
    """The hits that one side threatens. Each figure is weighted by the chance of the hit."""

    chances: int = 24
    # The likeliest hit that sends back at least so many pips, and so many dice.
    by_pips: int = 5
    by_dice: int = 3
    all_pips: int = 1
    # The most dangerous hit.
    pips: int = 1
    dice: int = 1
    direct: int = 1
    in_home: int = 1
    # The same once the bar is clear.
    latent: int = 1
    # The pips that its dice can still take.
    room: int = 1


class _Entry(NamedTuple):
    """How near one side is to being shut out."""

    # Its entry points: with its own free stack, empty, open to one die, and open to a pick-up.
    own: int = 1
    empty: int = 1
    weak: int = 1
    forced: int = 1
    carried: int = 1
    # Whether the opponent, with all its buttons, could close them in at most 0, 1, 2 and 4 moves.
    closing: int = 4
    closing_on_bar: int = 4
    closing_if_hit: int = 4
    # The chance of entering with both dice, and the pips that the dice on the bar can take.
    both: int = 1
    bar_room: int = 1


STACK, STACK_SIZE = offsets(_Stack()), sum(_Stack())
OWN, OWN_SIZE = offsets(_Side()), sum(_Side())
TABLE, TABLE_AT = offsets(_Table()), 2 * OWN_SIZE
WAY, WAY_SIZE, WAY_AT = offsets(_Way()), sum(_Way()), TABLE_AT + sum(_Table())
HOUSE_AT = WAY_AT + 2 * WAY_SIZE
SHOT, SHOT_SIZE, SHOT_AT = offsets(_Shots()), sum(_Shots()), HOUSE_AT + sum(_House())
ENTRY, ENTRY_SIZE, ENTRY_AT = offsets(_Entry()), sum(_Entry()), SHOT_AT + 2 * SHOT_SIZE


def layout(variant: Variant) -> Layout:
    position = _Side(), _Side(), _Table(), _Way(), _Way(), _House()
    return Layout.of(*position, _Shots(), _Shots(), _Entry(), _Entry())
