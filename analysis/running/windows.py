"""What Windows leaves to each program: wildcards, colours, and keeping Ctrl-C from a child."""

import glob
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

_OUTPUT_HANDLES, _ESCAPE_CODES = (-11, -12), 0x0004


def is_windows() -> bool:
    return sys.platform == "win32"


def _kernel() -> Any:
    import ctypes

    return getattr(ctypes, "windll").kernel32  # noqa: B009


def expanded(path: str) -> Iterator[str]:
    """Only `*` and `?` are wildcards. No name can have those, but many have brackets."""
    path = os.path.expanduser(path)  # noqa: PTH111
    pattern = path.replace("[", "[[]")
    found = glob.glob(pattern, recursive=True) if re.search(r"[*?]", path) else []  # noqa: PTH207
    yield from sorted(found) or [path]


def enable_colours() -> bool:
    """The classic console prints escape codes as they are, until it is told otherwise."""
    from ctypes import byref, c_ulong

    with suppress(AttributeError):
        for handle in map(_kernel().GetStdHandle, _OUTPUT_HANDLES):
            mode = c_ulong()
            is_console = _kernel().GetConsoleMode(handle, byref(mode))
            if is_console and not _kernel().SetConsoleMode(handle, mode.value | _ESCAPE_CODES):
                return False
        return True
    return False


def ignore_ctrl_c(ignored: bool) -> None:
    """A process that is started meanwhile ignores it for good."""
    with suppress(AttributeError):
        _kernel().SetConsoleCtrlHandler(None, ignored)
