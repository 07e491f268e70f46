"""Positions to and from `has` lines."""

from blotbook.analysis.rules.position import POINTS, Side, fits, opposite
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.actions import IN, OFF, Charge
from blotbook.notation.boards import SETUPS
from blotbook.notation.diagnostics import Code
from blotbook.notation.records import NOWHERE, Has, Player

Sides = tuple[Side, Side]
"""White's side and Black's."""


def _impossible(message: str) -> Foul:
    return Foul(Code.BAD_POSITION, message)


def read_side(rules: Rules, has: Has) -> Side:
    """The pieces and buttons of one line. Its charges lie on the other side: see `join`."""
    counts = [0] * (IN + 1)
    for piece, count in has.pieces:
        counts[piece.place] += count
    stated, counts[OFF] = sum(counts), rules.piece_count - sum(counts[1:])
    side = rules.family.side(tuple(counts), has)
    if counts[IN] and IN not in SETUPS[rules.setup]:
        raise _impossible("pieces wait to enter only in Backgammon Race and power-transfer")
    if stated > rules.piece_count:
        pieces = rules.family.pieces
        raise _impossible(f"{{us}} has {stated} {pieces} here, but a side has {rules.piece_count}")
    if side.all_off:
        raise _impossible("{us} has no pieces left, so the game is over")
    return side


def join(rules: Rules, us: Side, them: Side, placed: tuple[Charge, ...]) -> Side:
    """The other side with our charges on it, once the two sides are seen to fit one board."""
    for point in POINTS:
        if us.counts[point] and them.counts[opposite(point)]:
            message = (
                f"both players are on {{us}}'s {point}-point, which is {{them}}'s {opposite(point)}"
            )
            raise _impossible(message)
    charges = []
    for button, point in placed:
        stack = them.faces[opposite(point)]
        if not stack:
            raise _impossible(f"{button}@{point} lies on a point where {{them}} has no dice")
        if rules.house.declared_answers or not fits(stack, button):
            charges.append(Charge(button, opposite(point)))
    return them._replace(charges=tuple(charges))


def has_line(rules: Rules, sides: Sides, player: Player) -> Has:
    us, them = sides[player], sides[player.opponent]
    placed = tuple(Charge(button, opposite(point)) for button, point in them.charges)
    spent = sum(us.buttons) + len(placed) < 2 * rules.family.buttons
    return Has(NOWHERE, player, us.pieces(), placed, us.buttons if spent else (None, None))
