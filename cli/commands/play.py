"""`blotbook play`"""

from pathlib import Path
from typing import Any

import click

from blotbook.cli.board.app import App
from blotbook.cli.board.server import run
from blotbook.cli.board.starting import Starter
from blotbook.cli.options.common import store_option
from blotbook.cli.options.playing import Players, playing_options, server_options
from blotbook.cli.options.tags import rule_options


@click.command()
@click.argument(
    "path", metavar="[FILE]", required=False, type=click.Path(dir_okay=False, path_type=Path)
)
@rule_options
@playing_options
@store_option
@server_options
def play(path: Path | None, port: int, no_browser: bool, **options: Any) -> None:
    """Play, learn or transcribe on a board in the browser.

    Each confirmed turn is saved at once. An existing FILE is resumed, and without FILE a dated one
    is made in this folder.
    """
    players = Players(*map(options.pop, Players._fields))
    with Starter(path, options, players) as starter:
        run(App(starter), starter.first, port, no_browser)
