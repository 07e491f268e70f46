"""Runs tasks on several cores, in order."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

from blotbook.analysis.running.failures import Failure
from blotbook.analysis.running.host import host
from blotbook.analysis.running.windows import ignore_ctrl_c, is_windows

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

# Windows can wait for no more processes at once.
_MOST_ON_WINDOWS = 61
# A job of fewer seconds than this would be over before a spawned worker could help.
_WORTH_SPAWNING = 1.5


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_jobs() -> int:
    return core_count() if host().may_spawn or _start_method() == "fork" else 1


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


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """For starting workers, who would print a traceback if it came before they ignore it."""
    if is_windows():
        ignore_ctrl_c(True)
    else:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if is_windows():
            ignore_ctrl_c(False)
        else:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _start_method() -> str:
    """A forked worker has the engine already. Only on Linux is that safe."""
    from multiprocessing import get_start_method

    return get_start_method(allow_none=True) or ("fork" if sys.platform == "linux" else "spawn")


def in_order(
    work: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int
) -> Iterator[Outcome]:
    """Like `map`. Only a few tasks are in hand at a time, so memory does not grow with a batch.

    `work` may be done twice for a task, so it must change nothing.
    """
    tasks, began = iter(tasks), time.monotonic()
    for task in tasks:
        # An empty task would not make spawned workers load what they need.
        is_long = bool(task) and time.monotonic() > began + _WORTH_SPAWNING
        if jobs > 1 and (is_long or _start_method() == "fork"):
            yield from _in_workers(work, task, tasks, jobs)
        else:
            yield work(task)


def _in_workers(
    work: Callable[[Task], Outcome], first: Task, others: Iterator[Task], jobs: int
) -> Iterator[Outcome]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    def submit(task: Task) -> Future[Outcome]:
        with _ctrl_c_held_back():
            return pool.submit(work, task)

    # Flushed now, or a forked worker would print its copy of the buffer when it ends.
    sys.stdout.flush()
    jobs = min(jobs, _MOST_ON_WINDOWS) if is_windows() else jobs
    method = _start_method()
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context(method), _start_worker)
    pending: deque[Future[Outcome]] = deque()
    is_done = False
    try:
        # Until spawned workers have loaded what a task needs, this process goes on alone.
        warming = [] if method == "fork" else [submit(first) for _ in range(jobs)]
        for task in chain([first], others):
            if not all(each.done() for each in warming):
                yield work(task)
                continue
            pending.append(submit(task))
            if len(pending) > 3 * jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        is_done = all(each.done() for each in warming)
    except BrokenExecutor as error:
        raise Failure(
            "a worker was killed, perhaps for lack of memory: try fewer --jobs"
        ) from error
    finally:
        if not is_done:
            for worker in multiprocessing.active_children():
                worker.terminate()
        pool.shutdown(cancel_futures=True)
