"""The options that say who plays, for `record` and `play`."""

from typing import NamedTuple

import click

from blotbook.analysis.play.engine_session import WEAKER
from blotbook.cli.options.common import LEVELS, Command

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
