from contextlib import ExitStack

import pytest

from blotbook.cli.board.app import App
from blotbook.cli.board.starting import Starter
from blotbook.cli.commands.play import play
from blotbook.cli.options.playing import Players
from tests.boards import Page


class Patient(App):
    """Lets the engine finish after each action, unless it is told to sleep."""

    is_asleep = False

    def work(self):
        while not self.is_asleep and (job := self._job()):
            self._do(job)

    def act(self, form):
        done = super().act(form)["done"]
        self.work()
        return self.view() | {"done": done and not self._refusal}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "m.blot"


@pytest.fixture
def board(path):
    """Opens the board with no server, on a record if one is given. The last one is closed."""
    with ExitStack() as files:

        def board(text=None, *arguments, asleep=False):
            files.close()
            if text is not None:
                path.write_text(text, "utf-8")
            options = play.make_context("play", ["--no-store", "--seed=1", *arguments])
            options.close()
            given = {
                k: v for k, v in options.params.items() if k not in ("path", "port", "no_browser")
            }
            players = Players(*map(given.pop, Players._fields))
            app = Patient(starter := files.enter_context(Starter(path, given, players)))
            app.is_asleep = asleep
            app.open(starter.first())
            app.work()
            return Page(app)

        yield board
