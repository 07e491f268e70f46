"""The options that say who plays, and where the board is served."""

from typing import NamedTuple

import click

from blotbook.analysis.play import WEAKER
from blotbook.cli.options.common import LEVELS, Command, Number

OPPONENTS = (*WEAKER, *LEVELS)


class Players(NamedTuple):
    # The engine's letter, if it plays.
    engine: str | None = None
    level: str | None = None
    seed: int | None = None


def playing_options(command: Command) -> Command:
    seed = click.option("--seed", type=int, help="The same seed gives the same dice.")
    level = click.option(
        "--level",
        type=click.Choice(OPPONENTS),
        help="How well the engine plays. The first three err on purpose.  [default: normal]",
    )
    engine = click.option(
        "--engine",
        type=click.Choice(("W", "B"), case_sensitive=False),
        callback=lambda _, __, side: side and side.upper(),
        metavar="[W|B]",
        help="Let the engine play White or Black. The program then rolls the dice.",
    )
    return engine(level(seed(command)))


def server_options(command: Command) -> Command:
    meaning = "The board's port.  [default: any that is free]"
    port = click.option("--port", type=Number(0, 65535), default=0, help=meaning)
    return port(click.option("--no-browser", is_flag=True, help="Only print its link.")(command))
