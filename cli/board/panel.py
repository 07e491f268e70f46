"""What the board asks of a person, with the buttons for all that they may do.

An action is taken only if it is on offer, so nothing else needs checking.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Offer(NamedTuple):
    name: str
    label: str
    do: Callable[[], object]
    # The key that does the same, as browsers name it.
    key: str = ""
    # "first" for the usual next step, "on" for a choice that is in force, or "die".
    style: str = ""
    # The dice that are drawn on it.
    faces: tuple[int, ...] = ()


class Panel(NamedTuple):
    prompt: str
    # The buttons that finish a step, and those that choose among dice or meanings.
    main: Sequence[Offer] = ()
    choices: Sequence[Offer] = ()
    # What can be done beside the next step, and what is seldom wanted.
    tools: Sequence[Offer] = ()
    settings: Sequence[Offer] = ()

    @property
    def offers(self) -> list[Offer]:
        return [*self.main, *self.choices, *self.tools, *self.settings]
