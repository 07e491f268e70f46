"""Tells a power-transfer turn one action at a time."""

from collections import Counter
from typing import NamedTuple

from blotbook.analysis.rules.position import Hop, Lift, Play, Shift, opposite
from blotbook.analysis.rules.power.plays import Stage, stages
from blotbook.analysis.rules.power.steps import LETTERS, Throw, Thrown
from blotbook.analysis.rules.situation import Situation
from blotbook.notation.actions import BAR, IN, OFF, Piece
from blotbook.notation.wording import counted, listed

_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class Narrator(NamedTuple):
    # The reader sees the board from the other side, and so numbers the points the other way.
    turned: bool = False
    # What comes before a thrown die's letter. Running text needs it, where a list does not.
    die: str = ""

    def _point(self, place: int) -> int:
        return opposite(place) if self.turned else place

    def _thrown(self, index: int) -> str:
        return f"{self.die} {LETTERS[index]}".lstrip()

    def _dice(self, piece: Piece, count: int = 1) -> str:
        where = "on the bar" if piece.place == BAR else f"on {self._point(piece.place)}"
        if count == 1:
            return f"the {piece.face} {where}"
        number = _NUMBERS[count - 2] if count <= 10 else count
        return f"{number} {piece.face}s {where}"

    def _transfer(self, stage: Stage, shift: Shift) -> str:
        (source, target), pips = shift, len(stage.steps)
        amount = counted(pips, "pip")
        giver, taker = (self._thrown(e) if isinstance(e, int) else self._dice(e) for e in shift)
        if isinstance(source, Piece):
            text = f"{taker} takes {amount} from {giver}, making it a {source.face - pips}"
        elif isinstance(target, Piece):
            text = f"{giver} sends {amount} to {taker}, making it a {target.face + pips}"
        else:
            text = (
                f"{giver} sends {amount} to {taker}, making it a {stage.after.dice[target].value}"
            )
        if stage.spends_a_set:
            text += ", and has no pip left to move with"
        had, has = (Counter(each.position.us.charges) for each in (stage.before, stage.after))
        if buttons := [charge.button.title() for charge in (had - has).elements()]:
            text += f". That answers the {listed(buttons)} {'buttons' if buttons[1:] else 'button'}"
        return text

    def _move(self, stage: Stage, hop: Hop) -> str:
        letter, mover = self._thrown(hop.die), self._dice(Piece(hop.source, hop.face))
        if hop.target == OFF:
            return f"{letter} bears off {mover}"
        text = f"{letter} moves {mover} to {self._point(hop.target)}"
        if hop.source == IN:
            text = f"{letter} enters on {self._point(hop.target)} as a {hop.face}"
        if hop.pickups:
            picked = (self._dice(*each) for each in Counter(hop.pickups).items())
            text += f", picking up {listed(picked)}"
        if stage.hits:
            stack = stage.before.position.them.faces[opposite(hop.target)]
            power = hop.face + sum(piece.face for piece in hop.pickups)
            hit = counted(len(stack), "die", "dice")
            text += f". Its power of {power} against {sum(stack)} sends {hit} to the bar"
        return text

    def sentence(self, stage: Stage) -> str:
        step = stage.steps[0]
        if isinstance(step, Shift | Hop):
            text = self._move(stage, step) if isinstance(step, Hop) else self._transfer(stage, step)
            return f"{text[0].upper()}{text[1:]}." if self.die else f"{text}."
        if isinstance(step, Lift):
            return f"The oldest button on {self._point(step.point)} is declared answered."
        wasted = stage.after.position.them.charges == stage.before.position.them.charges
        side, point = step.button.title(), self._point(step.point)
        text = f"A button showing {side} charges the stack on {point}"
        return f"{text}, which already fits it." if wasted else f"{text}."


sentence = Narrator().sentence


def turn_text(situation: Situation, play: Play, *, turned: bool = False) -> str:
    """A sentence for each action, one to a line."""
    narrator, found = Narrator(turned), stages(situation.position, play, situation.rules.house)
    lines = [f"  {number}. {narrator.sentence(each)}" for number, each in enumerate(found, 1)]
    return "\n".join(lines) or "  Nothing can move."


def _die_text(letter: str, die: Thrown) -> str:
    if not die.sets:
        return f"{letter} is played"
    text = f"{letter} (red) shows {die.value}" if die.red else f"{letter} shows {die.value}"
    return f"{text}, and then a second {die.thrown}" if die.sets > 1 else text


def thrown_text(state: Throw) -> str:
    """What the thrown dice show, and which are played."""
    return "; ".join(map(_die_text, LETTERS, state.dice))
