"""Draws the board for a terminal, from the side of the player on turn."""

from click import style

from blotbook.analysis.rules.position import Side, opposite
from blotbook.analysis.rules.situation import Situation
from blotbook.cli.render.text import printable
from blotbook.notation.actions import BAR, IN, OFF, pair_name
from blotbook.notation.records import Player

_ROWS = 5
_CELL = 3
_COLOURS = ("bright_yellow", "bright_cyan")
_BUTTONS = {"high": "hi", "low": "lo", "even": "ev", "odd": "od"}
_TOP, _BOTTOM = range(13, 25), range(12, 0, -1)


def _stack(side: Side, place: int, player: Player) -> list[str]:
    """The cells of a stack, from the edge of the board inwards."""
    count = side.counts[place]
    if side.faces:
        cells = [f"{player.letter}{face}" for face in reversed(side.faces[place])]
    elif count > _ROWS:
        cells = [*player.letter * (_ROWS - 1), str(count)]
    else:
        cells = [*player.letter * count]
    buttons = [_BUTTONS[button] for button, point in side.charges if point == place]
    return [
        *(style(f"{cell:>2} ", fg=_COLOURS[player], bold=True) for cell in cells),
        *(style(f"{button} ", fg="bright_red") for button in buttons),
    ]


def _half(situation: Situation, points: range, barred: Player) -> list[str]:
    us, them = situation.position
    player = situation.player
    stacks = [
        _stack(us, point, player) or _stack(them, opposite(point), player.opponent)
        for point in points
    ]
    stacks.insert(6, _stack(situation.sides[barred], BAR, barred))
    rows = []
    for row in range(max(_ROWS, *map(len, stacks))):
        empty = style(" . ", dim=True) if row == 0 else " " * _CELL
        cells = [stack[row] if row < len(stack) else empty for stack in stacks]
        bar = cells[6] if row < len(stacks[6]) else " " * _CELL
        rows.append(f"|{''.join(cells[:6])}|{bar}|{''.join(cells[7:])}|")
    return rows


def _numbers(points: range) -> str:
    labels = [f"{point:>2} " for point in points]
    return f" {''.join(labels[:6])}     {''.join(labels[6:])}".rstrip()


def side_facts(situation: Situation, player: Player) -> list[str]:
    """What there is to know about a player, beyond the pieces on the points."""
    side, family = situation.sides[player], situation.rules.family
    counts = [f"{side.pips} pips"]
    if side.counts[IN]:
        counts.append(f"{side.counts[IN]} {family.waiting}")
    if side.counts[OFF]:
        counts.append(f"{side.counts[OFF]} off")
    facts = [", ".join(counts)]
    if hand := situation.holdings.hands[player]:
        facts.append(f"holds {' '.join(map(pair_name, hand))}")
    if family.buttons:
        facts.append(f"buttons: {side.buttons[0]} High/Low, {side.buttons[1]} Even/Odd")
    return facts


def cube_fact(situation: Situation, names: tuple[str, str]) -> str:
    value, owner = situation.cube
    if situation.crawford:
        return "Crawford game"
    if not situation.rules.cube:
        return "no cube"
    return f"cube {value}, {'centred' if owner is None else f'owned by {names[owner]}'}"


def _panel(situation: Situation, names: tuple[str, str], player: Player) -> list[str]:
    goal = f" of {situation.rules.length}" if situation.rules.length else ""
    name = style(f"{player.letter} {printable(names[player])}", fg=_COLOURS[player], bold=True)
    return [f"{name}, score {situation.score[player]}{goal}", *side_facts(situation, player)]


def draw_board(situation: Situation, names: tuple[str, str]) -> str:
    player = situation.player
    edge = f"+{'-' * 6 * _CELL}+{'-' * _CELL}+{'-' * 6 * _CELL}+"
    top = _half(situation, _TOP, player)
    bottom = _half(situation, _BOTTOM, player.opponent)[::-1]
    middle = f"|{' ' * 6 * _CELL}|bar|{' ' * 6 * _CELL}|"
    theirs, ours = _panel(situation, names, player.opponent), _panel(situation, names, player)
    beside = [
        *theirs,
        *[""] * (len(top) - len(theirs)),
        printable(cube_fact(situation, names)),
        *[""] * (len(bottom) - len(ours)),
        *ours,
    ]
    rows = zip([*top, middle, *bottom], beside, strict=True)
    body = [f"{row}  {text}".rstrip() for row, text in rows]
    return "\n".join([_numbers(_TOP), edge, *body, edge, _numbers(_BOTTOM)])
