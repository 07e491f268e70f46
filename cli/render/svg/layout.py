"""Where things lie on the SVG board."""

from blotbook.analysis.rules.position import Side
from blotbook.notation.actions import BAR, IN, OFF
from blotbook.notation.records import Player

POINT = 44
LEFT_TRAY = 32
LEFT = 62
BAR_X = LEFT + 6 * POINT + POINT // 2
RIGHT = LEFT + 13 * POINT
RIGHT_TRAY = RIGHT + 30
WIDTH = RIGHT_TRAY + LEFT_TRAY

TOP, BOTTOM = 76, 496
MIDDLE = (TOP + BOTTOM) // 2
HEIGHT = BOTTOM + TOP

Spot = tuple[float, float]


def column(place: int, player: Player) -> tuple[int, int]:
    """The centre line of a player's place, and the way that its stack grows: 1 is down."""
    own_half = 1 if player else -1
    if place == OFF:
        return RIGHT_TRAY, own_half
    if place in (BAR, IN):
        return BAR_X if place == BAR else RIGHT_TRAY, -own_half
    point = 25 - place if player else place
    from_right = point - 1 if point <= 12 else 24 - point
    return RIGHT - POINT // 2 - POINT * (from_right + (from_right > 5)), -1 if point <= 12 else 1


def slot(place: int, player: Player, index: int, count: int, *, dice: bool = False) -> Spot:
    """The centre of one piece in a stack. More than four dice lie in two files, drawn smaller."""
    x, inwards = column(place, player)
    edge = TOP if inwards > 0 else BOTTOM
    if place == BAR and not dice:
        edge += inwards * 50
    if place == OFF:
        return x, edge + inwards * (6 + 8 * index)
    if place == IN:
        # Beside the points of entry, and past the other side's pieces that are off.
        return x, MIDDLE - inwards * 21
    if dice and count > 4:
        return x + (10.5 if index % 2 else -10.5), edge + inwards * (12 + 21.5 * (index // 2))
    return x, edge + inwards * (19.5 + (36 if dice else 38) * min(index, 3 if place == BAR else 4))


def strip(player: Player) -> int:
    """The centre line of the band that has a player's name and pairs."""
    return 25 if player else HEIGHT - 27


def hand_place(player: Player, index: int, count: int) -> tuple[int, int]:
    return WIDTH - 42 - 82 * (count - 1 - index), strip(player)


def roll_place(player: Player, index: int) -> tuple[int, int]:
    """Rolled dice lie off the board, where no arrow can cross them."""
    return WIDTH - 190 + 42 * index, strip(player)


def thrown_place(player: Player, index: int) -> tuple[int, int]:
    """Thrown dice lie off the board, where no stack can reach them."""
    return 304 + 82 * index, strip(player)


def die_scale(count: int) -> float:
    return 1 if count <= 4 else 0.6


def top_of(side: Side, place: int, player: Player) -> float:
    """Where a stack of dice ends, without its total and its buttons."""
    count, inwards = side.counts[place], column(place, player)[1]
    y = slot(place, player, max(count - 1, 0), count, dice=True)[1]
    return y + inwards * 17 * die_scale(count) if count else y
