"""What goes to the terminal besides a command's report: progress, notes and failures."""

import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from blotbook.analysis.running.host import Advance, Host, host
from blotbook.cli.render.text import printable

_COMPILING = "Compiling a part of the engine for its first use. This takes up to half a minute."


def _blank_line() -> str:
    """Clears the terminal's line without an escape code, which not every console knows."""
    return f"\r{' ' * (shutil.get_terminal_size().columns - 1)}\r"


class Console(Host):
    """Shows progress on standard error, if that is a terminal."""

    may_spawn = True

    def __init__(self) -> None:
        self._has_bar, self._compiled, self._under_way = False, 0, 0

    @contextmanager
    def progress(self, label: str, length: int) -> Iterator[Advance]:
        self._has_bar = length > 0 and sys.stderr.isatty()
        shown = click.progressbar(
            length=length, label=label, file=sys.stderr, hidden=not self._has_bar
        )
        with shown as bar:
            try:
                yield bar.update
            finally:
                self.clear()
                self._has_bar = False

    def clear(self) -> None:
        if self._has_bar:
            click.echo(_blank_line(), err=True, nl=False)

    def compiling(self, under_way: int) -> None:
        if self._compiled == self._under_way == 0:
            click.echo(_COMPILING, err=True)
        self._compiled += under_way < self._under_way
        self._under_way = under_way
        if sys.stderr.isatty():
            # The line is left empty at the end, for whatever is printed next.
            count = f"{self._compiled} functions compiled" if under_way else ""
            click.echo(_blank_line() + count, err=True, nl=False)


def clear_bar() -> None:
    if isinstance(console := host(), Console):
        console.clear()


def echo(text: str, *, err: bool = False) -> None:
    """Prints past any progress bar."""
    clear_bar()
    click.echo(text, err=err)


def tell(text: object, label: str = "") -> None:
    """One line on standard error, which may have the user's words in it."""
    echo(printable(f"{label}: {text}" if label else text), err=True)


def note(text: str) -> None:
    tell(text, "note")


def emit(texts: Iterable[str]) -> None:
    """Prints a record whole or not at all. A terminal gets only plain text."""
    with tempfile.SpooledTemporaryFile(1 << 20, "w+", encoding="utf-8", newline="\n") as spool:
        for text in texts:
            spool.write(text)
        spool.seek(0)
        plain = (printable(line.removesuffix("\n")) + "\n" for line in spool)
        sys.stdout.writelines(plain if sys.stdout.isatty() else spool)
    sys.stdout.flush()
