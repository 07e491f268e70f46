"""A command that runs in a real terminal."""

import os
import select
import subprocess
import sys
import time

import pytest


class Terminal:
    def __init__(self, *arguments):
        pty = pytest.importorskip("pty")
        self.fd, child = pty.openpty()
        self.unread = b""
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        command = [sys.executable, "-m", "blotbook.cli", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, stdin=child, stdout=child, stderr=child, env=environment
        )
        os.close(child)

    def send(self, keys, then):
        """Types, then reads until some text appears."""
        os.write(self.fd, keys.encode())
        deadline = time.monotonic() + 120
        while then.encode() not in self.unread:
            ready, _, _ = select.select([self.fd], [], [], max(deadline - time.monotonic(), 0))
            assert ready, self.unread
            self.unread += os.read(self.fd, 4096)
        seen, _, self.unread = self.unread.partition(then.encode())
        return seen.decode(errors="replace")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.fd)
