"""Tells a power-transfer turn one action at a time."""

from collections import Counter

from blotbook.analysis.rules.position import Hop, Lift, Shift, opposite
from blotbook.analysis.rules.power.plays import Stage
from blotbook.analysis.rules.power.steps import LETTERS, Throw
from blotbook.notation.actions import BAR, IN, OFF, Piece
from blotbook.notation.wording import counted, listed

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def _where(place: int) -> str:
    return "on the bar" if place == BAR else f"on {place}"


def _dice(piece: Piece, count: int = 1) -> str:
    if count == 1:
        return f"the {piece.face} {_where(piece.place)}"
    number = _NUMBERS[count - 2] if count <= 10 else count
    return f"{number} {piece.face}s {_where(piece.place)}"


def _transfer(stage: Stage, shift: Shift) -> str:
    (source, target), pips = shift, len(stage.steps)
    amount = counted(pips, "pip")
    giver, taker = (LETTERS[end] if isinstance(end, int) else _dice(end) for end in shift)
    if isinstance(source, Piece):
        text = f"{taker} takes {amount} from {giver}, making it a {source.face - pips}"
    else:
        face = target.face + pips if isinstance(target, Piece) else stage.after.dice[target].value
        text = f"{giver} sends {amount} to {taker}, making it a {face}"
    if stage.spends_a_set:
        text += ", and has no pip left to move with"
    answered = Counter(stage.before.position.us.charges) - Counter(stage.after.position.us.charges)
    if buttons := [charge.button.title() for charge in answered.elements()]:
        text += f". That answers the {listed(buttons)} button{'s' * (len(buttons) > 1)}"
    return text


def _move(stage: Stage, hop: Hop) -> str:
    letter, mover = LETTERS[hop.die], _dice(Piece(hop.source, hop.face))
    if hop.target == OFF:
        return f"{letter} bears off {mover}"
    text = f"{letter} moves {mover} to {hop.target}"
    if hop.source == IN:
        text = f"{letter} enters on {hop.target} as a {hop.face}"
    if hop.pickups:
        text += f", picking up {listed(_dice(*each) for each in Counter(hop.pickups).items())}"
    if stage.hits:
        stack = stage.before.position.them.faces[opposite(hop.target)]
        power = hop.face + sum(piece.face for piece in hop.pickups)
        hit = counted(len(stack), "die", "dice")
        text += f". Its power of {power} against {sum(stack)} sends {hit} to the bar"
    return text


def sentence(stage: Stage) -> str:
    step = stage.steps[0]
    if isinstance(step, Shift):
        return f"{_transfer(stage, step)}."
    if isinstance(step, Hop):
        return f"{_move(stage, step)}."
    if isinstance(step, Lift):
        return f"The oldest button on {step.point} is declared answered."
    wasted = stage.after.position.them.charges == stage.before.position.them.charges
    text = f"A button showing {step.button.title()} charges the stack on {step.point}"
    return f"{text}{', which already fits it' * wasted}."


def thrown_text(state: Throw) -> str:
    """What the thrown dice show, and which are played."""
    facts = (
        f"{letter}{' (red)' * die.red} shows {die.value}"
        + f", and then a second {die.thrown}" * (die.sets > 1)
        if die.sets
        else f"{letter} is played"
        for letter, die in zip(LETTERS, state.dice, strict=False)
    )
    return "; ".join(facts)
