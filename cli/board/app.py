"""What all tabs share. Clicks are taken one at a time, while the engine thinks beside them."""

import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from blotbook.analysis.play.recording import RefusedError
from blotbook.analysis.play.session import InputError
from blotbook.analysis.review.grading import start_engine
from blotbook.analysis.rules.rulings import Foul
from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.host import Host, hosted_by
from blotbook.cli.board.boards import film
from blotbook.cli.board.drilling import Drilling
from blotbook.cli.board.lesson import LESSONS, Lesson
from blotbook.cli.board.offers import panel_of
from blotbook.cli.board.panel import Offer, Panel
from blotbook.cli.board.sitting import Job, Sitting
from blotbook.cli.board.starting import Starter
from blotbook.cli.board.targets import ENDS
from blotbook.cli.board.view import Refusal, game_regions, start_regions

_STARTING = "The engine is starting."
_COMPILING = (
    "The engine is compiling for its first use, which takes up to a minute. "
    "Only its own moves and its advice have to wait."
)
_REFUSALS = (Foul, RefusedError, InputError, Failure)


class App(Host):
    def __init__(self, starter: Starter | None = None) -> None:
        """Without a starter, it has no form for a new game."""
        self._starter, self._changed = starter, threading.Condition()
        # The match, and what the board shows: that match, a guided game, or nothing but the form.
        self._match: Sitting | None = None
        self._shown: Sitting | None = None
        self._version, self._status = 0, ""
        self._refusal: Refusal | None = None
        # The record could not be saved, so the engine waits to be asked again.
        self._is_stuck = False

    def open(self, first: Sitting | None) -> None:
        with self._changing():
            self._match = self._shown = first

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._changed:
            try:
                yield
            finally:
                self._version += 1
                self._changed.notify_all()

    @property
    def _step(self) -> str:
        return str(self._shown.step if self._shown else 0)

    def _show(self, sitting: Sitting | None) -> None:
        self._shown = sitting

    def _panel(self) -> Panel:
        sitting, new_game = self._shown, Offer("new", "New game", partial(self._show, None))
        if isinstance(sitting, Lesson | Drilling):
            return sitting.panel(new_game)
        if sitting:
            panel = panel_of(sitting, new_game)
            if self._is_stuck and not (panel.main or panel.choices):
                return panel._replace(main=[Offer("retry", "Try again", sitting.settle)])
            return panel
        back = Offer("resume", "Back to the match", partial(self._show, self._match))
        lessons = (Offer(f"learn-{n}", LESSONS[n], partial(self._learn, n)) for n in LESSONS)
        return Panel("", [back] if self._match else [], [*lessons])

    def _learn(self, name: str) -> None:
        self._shown = Lesson(name)

    def view(self, after: int | None = None, patience: float = 20) -> dict[str, object]:
        """With `after`, it waits for a later version."""
        with self._changed:
            self._changed.wait_for(lambda: self._version != after, patience)
            panel, sitting = self._panel(), self._shown
            if sitting:
                regions = game_regions(sitting, panel, self._refusal, self._status)
            else:
                assert self._starter
                regions = start_regions(self._starter.form, panel, self._refusal)
            last = max((number for number, _ in sitting.film), default=0) if sitting else 0
            return {"version": self._version, "step": self._step, "film": last, "regions": regions}

    def film(self, after: int) -> dict[str, object]:
        with self._changed:
            return {"frames": film(self._shown, after) if self._shown else []}

    def _start(self, form: Mapping[str, str]) -> None:
        assert self._starter
        self._match = self._shown = self._starter.start(form)

    def _action(self, form: Mapping[str, str]) -> Callable[[], object] | None:
        name, value, sitting = form["act"], form.get("value", ""), self._shown
        if offer := next((each for each in self._panel().offers if each.name == name), None):
            return offer.do
        if sitting is None:
            return partial(self._start, form) if name == "start" else None
        entry = sitting.entry
        pointing = {"point": entry.point, "lift": entry.lift, "drop": entry.drop}
        if name in pointing and value in ENDS and sitting.takes_pointing:
            return partial(pointing[name], ENDS[value])
        if name == "release":
            return partial(entry.go_to, entry.turn)
        if (
            name == "view"
            and sitting.file
            and value in map(str, range(len(sitting.recording.events)))
        ):
            return partial(sitting.view, int(value))
        return partial(sitting.note, value) if name == "note" and sitting.file else None

    def act(self, form: Mapping[str, str]) -> dict[str, object]:
        """An action counts only for the table that it was made at, so none is taken twice."""
        with self._changing():
            action = self._action(form) if form.get("step") == self._step else None
            if action:
                self._refusal, self._is_stuck = None, False
                self._attempt(action)
            is_done = bool(action) and not self._refusal
        return self.view() | {"done": is_done}

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except _REFUSALS as error:
            self._refusal, self._is_stuck = (
                Refusal.of(error, self._shown),
                isinstance(error, Failure),
            )

    def _say(self, status: str) -> None:
        if status != self._status:
            with self._changing():
                self._status = status

    def compiling(self, under_way: int) -> None:
        if under_way:
            self._say(_COMPILING)

    def _job(self) -> Job | None:
        sitting = self._shown
        if sitting is None or self._is_stuck or not sitting.needs_engine:
            return None
        if sitting.is_engine_ready:
            return sitting.job()
        self._say(_STARTING)
        start = partial(start_engine, sitting.recording.game.rules.variant, sitting.session.level)
        return Job(start, lambda _: setattr(sitting, "is_engine_ready", True))

    def think(self) -> None:
        """Does the engine's work, until it is interrupted."""
        # A click would otherwise wait 5 ms for the interpreter, many times over.
        sys.setswitchinterval(0.0005)
        with hosted_by(self):
            while True:
                with self._changed:
                    # With no timeout, Ctrl-C would not end the wait on Windows.
                    job = self._changed.wait_for(self._job, 0.5)
                if job:
                    self._do(job)

    def _do(self, job: Job) -> None:
        result = job.work()
        with self._changing():
            self._status = ""
            self._attempt(partial(job.then, result))
