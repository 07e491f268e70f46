"""`blotbook play`"""

import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from blotbook.cli.board.app import App
from blotbook.cli.board.server import serving
from blotbook.cli.board.starting import Starter
from blotbook.cli.options.common import Number, store_option
from blotbook.cli.options.playing import Players, playing_options
from blotbook.cli.options.tags import rule_options


@click.command()
@click.argument(
    "path", metavar="[FILE]", required=False, type=click.Path(dir_okay=False, path_type=Path)
)
@rule_options
@playing_options
@store_option
@click.option("--port", type=Number(0, 65535), default=0, help="[default: any that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def play(path: Path | None, port: int, no_browser: bool, **options: Any) -> None:
    """Play, learn or transcribe on a board in the browser.

    Each confirmed turn is saved at once. An existing FILE is resumed, and without FILE a dated one
    is made in this folder.
    """
    players = Players(*map(options.pop, Players._fields))
    with Starter(path, options, players) as starter:
        app = App(starter)
        with serving(app, port) as link:
            app.open()
            click.echo(f"The board is at {link}")
            click.echo("Press Ctrl-C here to stop.")
            if not no_browser:
                # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
            with suppress(KeyboardInterrupt):
                app.think()
