"""`blotbook lsp`"""

import os
import sys
from importlib.util import find_spec

import click

from blotbook.analysis.running.failures import Failure


@click.command()
# Some editors add this to any server's command.
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)
def lsp() -> None:
    """Check a record in your editor as you type.

    This is a language server. The editor starts this command, and talks to it on standard input
    and output.
    """
    if not find_spec("pygls"):
        raise Failure('the server needs pygls: in a clone of blotbook, run pip install ".[lsp]"')
    from blotbook.cli.lsp.server import server, was_shut_down

    # Or a keystroke would wait for the thread that seeks repairs, at each step of its way.
    sys.setswitchinterval(0.0005)
    # The server closes the stream that it is given.
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    # The protocol asks for this status.
    sys.exit(0 if was_shut_down.is_set() else 1)
