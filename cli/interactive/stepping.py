"""Shows a power-transfer turn that is entered one action at a time."""

from textwrap import fill

from blotbook.analysis.play.partial_turn import PartialTurn
from blotbook.cli.render.narration import thrown_text
from blotbook.cli.render.terminal.board import draw_board
from blotbook.cli.render.text import columns
from blotbook.notation.actions import Charge, Move, Transfer
from blotbook.notation.wording import listed

_MOST_LISTED = 30


def choices_text(turn: PartialTurn) -> str:
    """The thrown dice, and what can be done next."""
    state, actions = turn.state, turn.next_actions
    assert state
    charges = [each for each in actions if isinstance(each, Charge)]
    sides = dict.fromkeys(f"{side}@" for side, _ in charges)
    stacks = sorted({point for _, point in charges}, reverse=True)
    kinds = {
        "Move": [str(each) for each in actions if isinstance(each, Move)],
        "Pass a pip": [str(each) for each in actions if isinstance(each, Transfer)],
        "Charge": [f"{listed(sides, 'or')} and then {listed(stacks, 'or')}"] if charges else [],
    }
    lines = [f"Dice: {thrown_text(state)}."]
    for kind, texts in kinds.items():
        shown = [*texts[:_MOST_LISTED], "and more"] if len(texts) > _MOST_LISTED else texts
        if shown:
            lines.append(fill(f"{kind}: {'  '.join(shown)}", columns(), subsequent_indent="    "))
    return "\n".join(lines)


def turn_so_far(turn: PartialTurn, names: tuple[str, str]) -> str:
    state = turn.state
    assert state
    board = draw_board(turn.situation.with_position(state.position), names)
    if turn.is_whole:
        then = "Enter ends the turn, and `undo` takes the last action back."
    elif any(not isinstance(each, Charge) for each in turn.next_actions):
        then = "Type the next action, or `undo` to take the last one back."
    else:
        then = "No legal turn goes on from here, so `undo` the last action."
    return f"\n{board}\n{choices_text(turn)}\n{then}"
