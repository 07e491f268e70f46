"""Runs tasks on several cores, in order, with a progress bar."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import click

from blotbook.cli.runtime.files import Failure

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Windows can wait for no more processes at once.
_MOST_ON_WINDOWS = 61


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
    """Leaves Ctrl-C to the parent, and ends when it does, even if it is killed."""
    import multiprocessing

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def in_order(
    work: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int
) -> Iterator[Outcome]:
    """Like `map`. Only a few tasks are in hand at a time, so memory does not grow with a batch."""
    if jobs == 1:
        yield from map(work, tasks)
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    # Flushed now, or a forked worker would print its copy of the buffer when it ends.
    sys.stdout.flush()
    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    pending: deque[Future[Outcome]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > 3 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise Failure(
            "a worker was killed, perhaps for lack of memory: try fewer --jobs"
        ) from error
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


class Progress:
    """A bar on standard error that results can be printed past. It shows only on a terminal."""

    def __init__(self, advance: Callable[[int], None], *, shown: bool) -> None:
        self.advance = advance
        self._shown = shown

    def echo(self, text: str, *, err: bool = False) -> None:
        self.clear()
        click.echo(text, err=err)

    def clear(self) -> None:
        if self._shown:
            sys.stderr.write("\r\033[K")
            sys.stderr.flush()


@contextmanager
def progress(label: str, length: int, *, wanted: bool = True) -> Iterator[Progress]:
    shown = wanted and length > 0 and sys.stderr.isatty()
    with click.progressbar(length=length, label=label, file=sys.stderr, hidden=not shown) as bar:
        meter = Progress(bar.update, shown=shown)
        try:
            yield meter
        finally:
            meter.clear()
