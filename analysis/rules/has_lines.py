"""Positions to and from `has` lines."""

from blotbook.analysis.rules.position import BUTTON_KIND, BUTTONS, POINTS, Side, fits, opposite
from blotbook.analysis.rules.rulings import Foul, on_place
from blotbook.analysis.rules.variants import Rules
from blotbook.notation.actions import BAR, IN, OFF, Charge
from blotbook.notation.boards import SETUPS
from blotbook.notation.diagnostics import Code, Span
from blotbook.notation.records import Has, Player

Sides = tuple[Side, Side]
"""White's side and Black's."""


def _impossible(message: str) -> Foul:
    return Foul(Code.BAD_POSITION, message)


def read_side(rules: Rules, has: Has) -> Side:
    """The pieces and buttons of one line. Its charges lie on the other side: see `join`."""
    have_faces = rules.variant.pieces.have_faces
    counts = [0] * (IN + 1)
    faces: list[list[int]] = [[] for _ in range(BAR + 1)]
    for (place, face), count in has.pieces:
        if have_faces and not face and place not in (OFF, IN):
            raise _impossible(f"the die {on_place(place)} needs its face, as in 4@13")
        counts[place] += count
        if face and place != IN:
            faces[place] += [face] * count
    if not have_faces and (any(faces) or has.charges or has.buttons != (None, None)):
        raise _impossible('faces, charges and buttons need [Variant "power-transfer"]')
    if counts[IN] and IN not in SETUPS[rules.setup]:
        raise _impossible("pieces wait to enter only in Backgammon Race and power-transfer")
    if sum(counts) > rules.piece_count:
        pieces = rules.variant.pieces.name
        raise _impossible(
            f"{{us}} has {sum(counts)} {pieces} here, but a side has {rules.piece_count}"
        )
    counts[OFF] = rules.piece_count - sum(counts[1:])
    if not any(counts[1:]):
        raise _impossible("{us} has no pieces left, so the game is over")
    if not have_faces:
        return Side(tuple(counts))
    stacks = tuple(tuple(sorted(stack)) for stack in faces)
    return Side(tuple(counts), stacks, (), (_unused(has, 0), _unused(has, 1)))


def _unused(has: Has, kind: int) -> int:
    left = BUTTONS - sum(BUTTON_KIND[charge.button] == kind for charge in has.charges)
    stated = has.buttons[kind]
    if left < (stated or 0):
        raise _impossible("{us} has only three buttons of each kind, placed and unused together")
    return left if stated is None else stated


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


def lacks_boneyard(side: Side, has: Has) -> bool:
    """Whether a power-transfer line has probably forgotten its `in(n)`."""
    stated = any(piece.place in (IN, OFF) for piece, _ in has.pieces)
    return bool(side.faces and side.counts[OFF]) and not (side.all_home or stated)


def has_line(span: Span, player: Player, sides: Sides) -> Has:
    us, them = sides[player], sides[player.opponent]
    placed = tuple(Charge(button, opposite(point)) for button, point in them.charges)
    spent = us.faces and sum(us.buttons) + len(placed) < 2 * BUTTONS
    return Has(span, player, us.pieces(), placed, us.buttons if spent else (None, None))
