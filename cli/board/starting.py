"""Starts each match at the board, from the command's options or the page's form, in its file."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any, Self

import click

from blotbook.analysis.rules.variants import Variant
from blotbook.analysis.running.failures import Failure, as_failure
from blotbook.cli.board.sitting import Sitting
from blotbook.cli.interactive.open_record import BusyError, OpenRecord, open_record
from blotbook.cli.interactive.sessions import resumed, session_of, started
from blotbook.cli.options.playing import OPPONENTS, Players
from blotbook.cli.options.tags import given_tags, new_match
from blotbook.cli.render.text import printable

HOUSES = {
    "": ("", 156),
    "last-pip": ("A thrown die may give its last pip away, and then does not move.", 140),
    "enter-24": ("Entries count from point 24, so a 2 lands on 22.", 253),
    "free-tandem": ("A move may pick dice up without hitting.", 125),
    "free-pass": ("A die may be turned to a face that has no move, and left unplayed.", 154),
    "declared-answers": ("A button comes off when its owner says that it is answered.", 109),
}
"""Each house rule, with the mean turns of a game under it in the benchmark `power-houses`."""
_NEEDS_TWO_PEOPLE = "declared-answers"


class Starter(ExitStack):
    """Holds the locks on the files until the command ends."""

    def __init__(self, path: Path | None, options: dict[str, Any], players: Players) -> None:
        super().__init__()
        self.options, self.players, self._path = options, players, path
        self._last_form: dict[str, Any] = {}

    def __enter__(self) -> Self:
        self.file = (
            self.enter_context(open_record(self._path)) if self._path else self._dated(Path())
        )
        return self

    def _dated(self, folder: Path) -> OpenRecord:
        for number in count(1):
            path = folder / f"blotbook-{date.today()}{f'-{number}' if number > 1 else ''}.blot"
            if not path.exists():
                with suppress(BusyError):
                    return self.enter_context(open_record(path))
        raise AssertionError

    def first(self) -> Sitting | None:
        """The match that the command has asked for, unless the page is to ask."""
        if self.file.data.strip():
            recording = resumed(self.file, given_tags(self.options))
            if recording.game.recovery.lost:
                raise Failure(f"{self.file.path} has lost the position, so no board can show it")
        elif self.players.engine:
            recording = started(self.options, self.players)
            if recording.game.rules.house.declared_answers:
                raise Failure(
                    f"the engine cannot know what an answer costs under {_NEEDS_TWO_PEOPLE}, and "
                    "would never charge: leave that rule out, or let two people play"
                )
        else:
            # Options that do not go together are refused now, and not by the page.
            new_match({**self.options, "variant": self.form["variant"]})
            click.echo(f"The match will be saved in {printable(self.file.path.resolve())}")
            return None
        return self._seated(Sitting(session_of(recording, self.players, at_board=True), self.file))

    def _seated(self, sitting: Sitting) -> Sitting:
        sitting.change(lambda: None)
        click.echo(f"The match is saved in {printable(self.file.path.resolve())}")
        sitting.settle()
        return sitting

    @property
    def form(self) -> dict[str, Any]:
        """What the page's form starts out with."""
        given = {name: value for name, value in self.options.items() if value is not None}
        usual = {"variant": "power-transfer" if "house" in given else "triple-choice", "length": 0}
        usual |= {"mode": "engine", "level": self.players.level or "casual"}
        return usual | given | self._last_form

    def start(self, form: Mapping[str, str]) -> Sitting:
        """Each new match has its own file, so that any of them can be resumed."""
        with as_failure():
            variant = Variant.named(form.get("variant", ""))
        mode, level = form.get("mode", ""), form.get("level", "")
        if (
            mode not in ("engine", "two-players", "own-dice", "transcribe")
            or level not in OPPONENTS
        ):
            raise Failure("the form names no way to play")
        is_money, has_tiles = form.get("length") == "0", bool(form.get("dice"))
        # The form also sends the fields that it hides.
        applies = {
            **dict.fromkeys(("variant", "length", "cube"), True),
            "white": mode != "engine" or form.get("side") != "B",
            "black": mode != "engine" or form.get("side") == "B",
            "setup": not variant.own_setup,
            "dice": variant.pairs,
            "stock": variant.pairs and has_tiles,
            "crawford": not is_money,
            **dict.fromkeys(("jacoby", "beavers"), is_money),
        }
        chosen = {name: form.get(name, "").strip() if on else "" for name, on in applies.items()}
        house = [rule for rule in variant.family.house_rules if rule in form]
        if mode == "engine" and _NEEDS_TWO_PEOPLE in house:
            house.remove(_NEEDS_TWO_PEOPLE)
        chosen["house"] = ", ".join(house)
        options = self.options | {name: value or None for name, value in chosen.items()}
        options["date"] = options["date"] or (None if mode == "transcribe" else str(date.today()))
        engine = "W" if form.get("side") == "B" else "B"
        players = Players(engine, level) if mode == "engine" else Players()
        players = players._replace(seed=self.players.seed)
        try:
            recording = started(
                options, players, mode if mode in ("two-players", "own-dice") else ""
            )
        except click.UsageError as error:
            raise Failure(error.message) from error
        length = recording.game.rules.length
        self._last_form = {**form, "length": length, "house": chosen["house"]}
        if self.file.data.strip():
            self.file = self._dated(self.file.path.parent)
        return self._seated(Sitting(session_of(recording, Players(), at_board=True), self.file))
