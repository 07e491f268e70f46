"""Whoever runs a long job, and hears how it goes."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]


class Host:
    """A program that calls the library. The command line has its own, which shows progress."""

    # A spawned worker runs the main module again, which few scripts are ready for.
    may_spawn = False

    def progress(self, label: str, length: int) -> AbstractContextManager[Advance]:
        return nullcontext(lambda steps: None)

    def compiling(self, under_way: int) -> None:
        """Hears how many of the engine's functions are being compiled, whenever that changes."""


_host = ContextVar("host", default=Host())  # noqa: B039


def host() -> Host:
    return _host.get()


@contextmanager
def hosted_by(new: Host) -> Iterator[None]:
    token = _host.set(new)
    try:
        yield
    finally:
        _host.reset(token)
